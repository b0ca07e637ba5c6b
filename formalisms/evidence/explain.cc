#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "hone/core/ctl.h"
#include "hone/core/liveness.h"
#include "hone/core/print.h"
#include "hone/core/rank_monitor.h"
#include "hone/formalisms/evidence/commentary.h"
#include "hone/formalisms/evidence/detail/story.h"
#include "hone/formalisms/evidence/detail/timed_story.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/formalisms/evidence/execution.h"
#include "hone/formalisms/evidence/ranks.h"
#include "hone/formalisms/evidence/schema.h"

namespace hone {
namespace {

namespace schema = detail::evidence;

std::string at_line(std::uint32_t line) { return line == 0 ? "" : absl::StrCat(" (line ", line, ")"); }

std::string step_text(const schema::Story::Step& step) {
  std::string text = absl::StrCat("step ", step.number, at_line(step.line), ": ", step.action);
  if (!step.changes.empty()) absl::StrAppend(&text, ": ", absl::StrJoin(step.changes, ", "));
  if (!step.premises.empty())
    absl::StrAppend(&text, step.premises.size() == 1 ? " from step " : " from steps ",
                    absl::StrJoin(step.premises, ", "));
  return text;
}

void explain_story(const schema::Story& story, Commentary& out) {
  if (!story.initial.empty()) out.add("initially: " + absl::StrJoin(story.initial, ", "));
  std::size_t told = 0;
  for (const schema::Story::Step& step : story.steps) {
    if (step.number > told + 1)
      out.add(absl::StrCat("... steps ", told + 1, " to ", step.number - 1,
                           " are left out; the evidence file has them"));
    out.add(step_text(step), step.line == 0 ? step.lines_of_moves : std::vector{step.line});
    told = step.number;
  }
  if (story.fault) {
    out.add("this counterexample does not replay: " + *story.fault);
  } else {
    const bool is_silent = story.conclusion.empty() && story.steps.empty();
    out.add(is_silent ? "the initial state violates the property" : story.conclusion);
  }
}

std::string explain_induction(Induction induction) {
  if (induction.is_plain()) return "";
  if (induction.step == Induction::Step::NoLongerRun)
    return absl::StrCat("no run that could still fail takes ", induction.depth,
                        " steps, and no shorter one fails");
  return absl::StrCat("by induction over ", induction.depth, " steps",
                      induction.step == Induction::Step::SimplePaths ? " without a repeated state" : "");
}

void explain_unwinding(const Program& program, const Unwinding& unwinding, Commentary& out) {
  std::map<LocationId, std::string> names;
  for (const Program::Loop& loop : program.loops) names.emplace(loop.head, loop.name);
  // The copies of a function share their names.
  std::map<std::string, Unwinding::Bound> joined;
  for (const auto& [head, bound] : unwinding.bounds) {
    Unwinding::Bound& known =
        joined[names.contains(head) ? names.at(head) : "the loop at " + program.locations.at(head).name];
    known = {std::max(known.rounds, bound.rounds), known.is_summarised || bound.is_summarised};
  }
  for (const auto& [name, bound] : joined) {
    out.add(bound.is_summarised ? name + " is summarised, for any number of rounds"
                                : absl::StrCat(name, " takes at most ", bound.rounds,
                                               bound.rounds == 1 ? " round" : " rounds"));
  }
  out.add(joined.empty() ? "no run fails, and none that still could goes round a loop"
                         : "no run fails, and none that still could takes more rounds");
}

void explain_invariant(const Context& ctx, const Program& model, const Program::Invariant& invariant,
                       Commentary& out) {
  if (invariant.unwinding) {
    explain_unwinding(model, *invariant.unwinding, out);
    return;
  }
  const Ranking ranking = invariant.ranking.value_or(Ranking());
  for (const Ranking::Point& point : ranking.points) {
    const Program::Location& location = model.locations[point.at];
    out.add(
        absl::StrCat("the accepting steps to ", location.name, at_line(location.origin.line), " end because ",
                     schema::why_it_ends(ctx, point, [&](Term term) { return to_text(ctx, term); })),
        {location.origin.line});
  }
  if (has_accepting_edges(model) && !invariant.ranking)
    out.add(absl::StrCat("no run takes more than ", invariant.acceptances,
                         " accepting steps; #n marks a location after n of them"));
  const Program program = outline_for(model, invariant);
  for (const auto& [id, formula] : invariant.at) {
    const Program::Location& location = program.locations[id];
    out.add(absl::StrCat("invariant at ", location.name, at_line(location.origin.line), ": ",
                         to_text(ctx, formula)),
            {location.origin.line});
  }
  out.add(invariant.at.empty() ? "no path leads to an error, and no loop needs an invariant"
                               : explain_induction(invariant.induction));
}

void explain_definitions(const Context& ctx, const HornSystem& system, const HornSystem::Invariant& invariant,
                         Commentary& out) {
  if (system.predicates.empty()) out.add("the clauses have no predicates, and each of them holds");
  const std::vector<HornSystem::Predicate> predicates = schema::predicates_for(system, invariant.ranking);
  for (std::size_t i = 0; i < predicates.size(); ++i) {
    const HornSystem::Predicate& predicate = predicates[i];
    out.add(schema::definition_text(ctx, predicate, invariant.definitions[i]), {predicate.origin.line});
  }
}

void explain_threads(const ConcurrentProgram& program, const ConcurrentProgram::Invariant& invariant,
                     Commentary& out) {
  if (const auto* bounded = std::get_if<ConcurrentProgram::Bounded>(&invariant.proof)) {
    explain_unwinding(program.code, schema::as_unwinding(*bounded), out);
    out.remarks.back().text =
        absl::StrCat("no execution fails under ",
                     program.memory_model ? program.memory_model->name : "sequential consistency",
                     "; rounds that only wait, and loops of a fixed length, need no bound");
  } else if (const auto* all = std::get_if<ConcurrentProgram::Interleavings>(&invariant.proof)) {
    out.add(absl::StrCat("no interleaving fails, by ", all->invariant.unwinding ? "bounds" : "invariants",
                         " over ", all->moving.size(), " combinations of the threads' locations"));
  } else {
    out.add("no interleaving fails: each thread has invariants that no step of another breaks");
  }
}

void explain_system(const Context& ctx, const Form& form, const TransitionSystem::Invariant& invariant,
                    Commentary& out) {
  if (invariant.stubborn_steps) {
    out.add(absl::StrCat("no marking violates the property: a search by stubborn sets ends after ",
                         invariant.stubborn_steps->size(), " firings"));
    return;
  }
  out.add("invariant: " + schema::invariant_text(ctx, schema::variables_of(form), invariant.formula));
  out.add(explain_induction(invariant.induction));
}

void explain_labelling(const Context& ctx, const TransitionSystem& system,
                       const TransitionSystem::Labelling& labelling, Commentary& out) {
  if (!labelling.invariant.is_true())
    out.add("invariant: " + schema::invariant_text(ctx, system.variables, labelling.invariant));
  const std::vector<CtlPart> parts = existential_form(system.ctl.value());
  for (const auto& [place, value] : labelling.constants)
    out.add((value ? "always: " : "never: ") + to_text(ctx, parts.at(place).atom));
  constexpr std::size_t most_told = 20;
  std::vector<std::string> names;
  for (const auto& [from, transition] :
       std::span(labelling.steps).first(std::min(most_told, labelling.steps.size())))
    names.push_back(absl::StrCat(system.transitions.at(transition).label, " from state ", from));
  if (!names.empty())
    out.add(absl::StrCat("explored: ", absl::StrJoin(names, ", "),
                         labelling.steps.size() > most_told
                             ? absl::StrCat(", and ", labelling.steps.size() - most_told, " more steps")
                             : ""));
  out.add(labelling.holds ? "the formula holds at the start" : "the formula fails at the start");
}

void add_lines(const std::string& text, Commentary& out) {
  for (const auto line : absl::StrSplit(text, '\n')) out.add(std::string(line));
}

}  // namespace

Commentary comment_on(const Context& ctx, const Form& form, const Evidence& evidence) {
  schema::require_fit(form, evidence);
  if (const ConcurrentProgram* program = under_memory_model(form);
      program != nullptr && !is_invariant(evidence))
    return comment_on_execution(ctx, *program, std::get<Run>(evidence));
  Commentary out;
  std::visit(
      Overloaded{
          [&](const Program::Invariant& invariant) {
            explain_invariant(ctx, std::get<Program>(form), invariant, out);
          },
          [&](const TransitionSystem::Invariant& invariant) { explain_system(ctx, form, invariant, out); },
          [&](const TransitionSystem::Labelling& labelling) {
            explain_labelling(ctx, std::get<TransitionSystem>(form), labelling, out);
          },
          [&](const TimedNetwork::Invariant& zones) {
            add_lines(schema::explain_zones(ctx, std::get<TimedNetwork>(form), zones), out);
          },
          [&](const ConcurrentProgram::Invariant& invariant) {
            explain_threads(std::get<ConcurrentProgram>(form), invariant, out);
          },
          [&](const HornSystem::Invariant& invariant) {
            explain_definitions(ctx, std::get<HornSystem>(form), invariant, out);
          },
          [&](const auto& /*counterexample*/) { explain_story(schema::tell(ctx, form, evidence), out); }},
      evidence);
  if (const auto* network = std::get_if<TimedNetwork>(&form); network != nullptr && is_invariant(evidence))
    add_lines(schema::conclusion_of_proof(*network), out);
  return out;
}

std::string explain(const Context& ctx, const Form& form, const Evidence& evidence) {
  return comment_on(ctx, form, evidence).text();
}

}  // namespace hone
