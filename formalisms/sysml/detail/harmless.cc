#include "hone/formalisms/sysml/detail/harmless.h"

#include <algorithm>
#include <set>

#include <absl/strings/str_split.h>

#include "hone/formalisms/sysml/detail/standard_library.h"

namespace hone::sysml::detail {
namespace {

/// The tree has a field for what each of these says, or the elaborator asks for the word.
constexpr const char* kModelledWords =
    "def defined typed by specializes subsets redefines references default "
    "attribute enum occurrence item part port action state calc constraint requirement concern viewpoint "
    "case analysis verification use connection interface allocation connect allocate flow from to of bind "
    "binding "
    "in out inout end ref abstract constant const variation variant snapshot timeslice return private "
    "subject actor stakeholder objective assert not assume require frame satisfy verify perform include "
    "exhibit "
    "entry do exit parallel transition succession first then if else accept via at after when "
    "assign while loop until for fork join merge decide terminate "
    "feature step expr bool inv true false datatype behavior function predicate type classifier class struct "
    "assoc "
    "connector interaction";

/// These restrict what is valid, or say how a thing is shown or sent. Any event may come at any time anyway.
constexpr const char* kHarmlessWords =
    "public protected derived ordered nonunique individual event crosses => composite var "
    "send message view rendering render package library standard namespace metadata metaclass";

const std::set<std::string, std::less<>>& known_words() {
  static const auto words = [] {
    std::set<std::string, std::less<>> all;
    for (const char* list : {kModelledWords, kHarmlessWords}) {
      for (const auto word : absl::StrSplit(list, ' ')) all.emplace(word.data(), word.size());
    }
    return all;
  }();
  return words;
}

}  // namespace

bool is_accounted_for(const Element& element, std::string_view word) {
  // Before a type it conjugates a port. KerML also has it as a relationship of its own.
  return word == "~" ? !element.types.empty() : known_words().contains(word);
}

bool is_harmless_annotation(Names& names, const Element& annotation) {
  using enum Element::Keyword;
  if (annotation.says("language")) {
    const Element& owner = *annotation.owner;
    return owner.result != nullptr || (owner.keyword < Calc || owner.keyword > Action);
  }
  return std::ranges::all_of(annotation.types, [&](const Path& type) {
    if (is_library_metadata(type.segments.back())) return true;
    const Element* definition = names.resolve(type, annotation.owner).element;
    const auto has_base_type = [](const Element* general) {
      return std::ranges::count(general->members, "baseType",
                                [](const Element* at) { return declared_name(*at); }) > 0;
    };
    return definition != nullptr && std::ranges::none_of(names.lineage(*definition), has_base_type);
  });
}

bool is_harmless_to_lack(const Element& element, const Path& general) {
  using enum Element::Keyword;
  const std::string& name = general.segments.back();
  const auto ends_it = [&](std::string_view ending) { return name.ends_with(ending); };
  if (is_standard_package(general.segments[0]) ||
      std::ranges::any_of(std::array{"Value", "Unit", "DateTime"}, ends_it))
    return true;
  const bool is_a_type =
      std::ranges::any_of(element.types, [&](const Path& type) { return &type == &general; });
  const bool is_a_value = element.keyword == Attribute || element.keyword == None;
  return is_self(element) || (element.kind == Element::Kind::Usage && is_a_value && !is_a_type);
}

}  // namespace hone::sysml::detail
