#include "hone/formalisms/pnml/detail/harmless.h"

#include <algorithm>
#include <array>

#include "hone/formalisms/detail/xml_file.h"

namespace hone::detail::pnml {
namespace {

struct HarmlessParts {
  std::string_view owners;  // Empty for any.
  std::string_view parts;
};

constexpr auto kHarmlessParts = std::to_array<HarmlessParts>({
    // Names, comments and layout.
    {"", "name description comment graphics @name @version"},
    {"pnml net page", "labels note"},
    {"page arc inputArc outputArc inhibitorArc transportArc", "@id"},
    {"", "orientation @positionX @positionY @nameOffsetX @nameOffsetY @markingOffsetX @markingOffsetY"},
    {"place transition", "@displayName @angle @x @y placeHolder"},
    {"arc inputArc outputArc inhibitorArc transportArc", "arcpath"},
    {"token", "@red @green @blue @locked @lockCount"},
    {"org.pnml.tool", "tokengraphics"},
    {"Petri.NET", "textalign textvisible interface important abnormal"},
    {"WoPeD",
     "bounds scale treeWidth treeWidthRight treeHeightOverview treePanelVisible overviewPanelVisible "
     "verticalLayout displayProbabilityOn displayProbabilityPosition"},
    {"ProM", "@localNodeID @activity logevent spline"},
    {"PIPE", "@rateDefinition @markingDefinition"},
    {"transition", "@invisible"},

    // Questions that an editor has stored, and facts about the net.
    {"pnml", "query k-bound"},
    {"net page", "finalmarkings stategroup"},
    {"place", "finalMarking"},
    {"nupn", "size structure"},
    // The net beside it already has a transition for each way through an operator.
    {"WoPeD", "operator"},

    // Who does a task, and how long and how often, as the editor's own analysis of the net leaves them out.
    {"WoPeD", "trigger time timeUnit transitionResource resources simulations probability partnerLinks"},
    {"Yasper", "emitor collector roles role processingTime cost connectionWeight"},
    {"transition shared-transition", "infiniteServer @infiniteServer @player player"},
    {"feature", "@isGame @isTimed"},
    // Urgency and these delays of TAPAAL's act only in a net with time or chance, which is refused.
    {"transition shared-transition", "@urgent @distribution @value @weight @firingMode"},

    // Sorts and data, which matter only through colours and guards.
    {"pnml net page", "declaration"},
    {"net page WoPeD", "variables"},
    {"transition", "readVariable writeVariable"},
    {"Petri.NET", "command"},
});

}  // namespace

bool is_harmless(std::string_view owner, std::string_view part) {
  return std::ranges::any_of(kHarmlessParts, [&](const HarmlessParts& row) {
    return (row.owners.empty() || is_listed(owner, row.owners)) && is_listed(part, row.parts);
  });
}

}  // namespace hone::detail::pnml
