#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/print.h"
#include "hone/formalisms/evidence/detail/schema.h"
#include "hone/formalisms/evidence/detail/story.h"
#include "hone/formalisms/evidence/detail/timed_story.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone {
namespace {

namespace schema = detail::evidence;

std::string at_line(std::uint32_t line) { return line == 0 ? "" : absl::StrCat(" (line ", line, ")"); }

std::string explain_story(const schema::Story& story) {
  std::string text = story.initial.empty() ? "" : "initially: " + absl::StrJoin(story.initial, ", ") + "\n";
  std::size_t told = 0;
  for (const schema::Story::Step& step : story.steps) {
    if (step.number > told + 1)
      absl::StrAppend(&text, "... steps ", told + 1, " to ", step.number - 1,
                      " are left out; the evidence file has them\n");
    absl::StrAppend(&text, "step ", step.number, at_line(step.line), ": ", step.action);
    if (!step.changes.empty()) absl::StrAppend(&text, ": ", absl::StrJoin(step.changes, ", "));
    if (!step.premises.empty())
      absl::StrAppend(&text, step.premises.size() == 1 ? " from step " : " from steps ",
                      absl::StrJoin(step.premises, ", "));
    text += '\n';
    told = step.number;
  }
  if (story.fault) return text + "this counterexample does not replay: " + *story.fault + "\n";
  if (!story.conclusion.empty()) return text + story.conclusion + "\n";
  return story.steps.empty() ? text + "the initial state violates the property\n" : text;
}

std::string explain_induction(Induction induction) {
  if (induction.is_plain()) return "";
  if (induction.step == Induction::Step::NoLongerRun)
    return absl::StrCat("no run that could still fail takes ", induction.depth,
                        " steps, and no shorter one fails\n");
  return absl::StrCat("by induction over ", induction.depth, " steps",
                      induction.step == Induction::Step::SimplePaths ? " without a repeated state\n" : "\n");
}

std::string explain_invariant(const Context& ctx, const Program& program,
                              const Program::Invariant& invariant) {
  if (invariant.at.empty()) return "no path leads to an error, and no loop needs an invariant\n";
  std::string text;
  for (const auto& [id, formula] : invariant.at) {
    const Program::Location& location = program.locations[id];
    absl::StrAppend(&text, "invariant at ", location.name, at_line(location.origin.line), ": ",
                    to_text(ctx, formula), "\n");
  }
  return text + explain_induction(invariant.induction);
}

std::string explain_definitions(const Context& ctx, const HornSystem& system,
                                const HornSystem::Invariant& invariant) {
  if (system.predicates.empty()) return "the clauses have no predicates, and each of them holds\n";
  std::string text;
  for (std::size_t i = 0; i < system.predicates.size(); ++i) {
    absl::StrAppend(&text, schema::definition_text(ctx, system.predicates[i], invariant.definitions[i]),
                    "\n");
  }
  return text;
}

std::string conclusion_of_proof(const Form& form) {
  const auto* network = std::get_if<TimedNetwork>(&form);
  return network == nullptr ? "" : schema::conclusion_of_proof(*network);
}

}  // namespace

std::string explain(const Context& ctx, const Form& form, const Evidence& evidence) {
  schema::require_fit(form, evidence);
  return std::visit(Overloaded{[&](const Program::Invariant& invariant) {
                                 return explain_invariant(ctx, std::get<Program>(form), invariant);
                               },
                               [&](const TransitionSystem::Invariant& invariant) {
                                 return "invariant: " + to_text(ctx, invariant.formula) + "\n" +
                                        explain_induction(invariant.induction) + conclusion_of_proof(form);
                               },
                               [&](const TimedNetwork::Invariant& zones) {
                                 return schema::explain_zones(ctx, std::get<TimedNetwork>(form), zones) +
                                        conclusion_of_proof(form);
                               },
                               [&](const HornSystem::Invariant& invariant) {
                                 return explain_definitions(ctx, std::get<HornSystem>(form), invariant);
                               },
                               [&](const auto& /*counterexample*/) {
                                 return explain_story(schema::tell(ctx, form, evidence));
                               }},
                    evidence);
}

}  // namespace hone
