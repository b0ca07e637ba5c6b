#include "hone/formalisms/evidence/detail/story.h"

#include <absl/strings/str_cat.h>

#include "hone/core/expansion.h"
#include "hone/core/print.h"
#include "hone/core/threads/replay.h"
#include "hone/formalisms/evidence/detail/timed_story.h"
#include "hone/formalisms/evidence/schema.h"

namespace hone::detail::evidence {
namespace {

/// The values that differ from those `before`, or all if that is empty.
std::vector<std::string> changes(const Context& ctx, std::span<const Variable> variables,
                                 std::span<const Value> before, std::span<const Value> after) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (variables[i].role == Variable::Role::Temporary || (!before.empty() && before[i] == after[i]))
      continue;
    texts.push_back(ctx.name(variables[i].term) + " = " + to_text(ctx.sort(variables[i].term), after[i]));
  }
  return texts;
}

std::string action_of(const StepInfo& info, std::uint32_t index) {
  if (!info.label.empty()) return info.label;
  return info.from.empty() ? absl::StrCat("transition ", index) : info.from + " -> " + info.to;
}

Story tell_run(const Context& ctx, const Form& form, const Run& run) {
  const std::vector<StepInfo> infos = step_infos(form);
  const std::vector<Variable> variables = variables_of(form);
  const std::size_t total = expanded_count(run.steps.size(), run.repetitions);
  Story story;
  std::vector<Value> before;
  const auto visit = [&](std::size_t done, const Valuation& state) {
    if (!Story::is_told(done, total) && !Story::is_told(done + 1, total)) return;
    std::vector<Value> after;
    for (const Variable& variable : variables) after.push_back(state.at(variable.term));
    if (done == 0) {
      story.initial = changes(ctx, variables, {}, after);
    } else if (Story::is_told(done, total)) {
      const std::uint32_t edge = run.steps[written_index(done - 1, run.repetitions)].edge;
      story.steps.push_back({done, infos[edge].line, action_of(infos[edge], edge), infos[edge].to,
                             changes(ctx, variables, before, after)});
    }
    before = std::move(after);
  };
  if (const auto* program = std::get_if<Program>(&form)) {
    story.start = program->locations[program->initial].name;
    story.fault = replay(ctx, *program, run, visit);
    if (run.loop_from)
      story.conclusion = absl::StrCat("the steps from step ", *run.loop_from + 1, " on repeat for ever");
    if (run.recurrent_set)
      story.conclusion +=
          ", as they can be taken whenever " + to_text(ctx, *run.recurrent_set) + ", and keep that so";
  } else if (const auto* threads = std::get_if<ConcurrentProgram>(&form)) {
    story.fault = replay(ctx, *threads, run, visit);
    const threads::Sharing sharing(ctx, *threads);
    for (Story::Step& step : story.steps)
      step.action =
          threads->threads[sharing.thread_at(threads->code.edges[run.steps[step.number - 1].edge].source)]
              .name +
          ": " + step.action;
  } else {
    story.fault = replay(ctx, std::get<TransitionSystem>(form), run, visit);
  }
  return story;
}

std::string fact_text(const Context& ctx, const HornSystem::Predicate& predicate,
                      std::span<const Value> arguments) {
  std::string text = predicate.name;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    absl::StrAppend(&text, i == 0 ? "(" : ", ", to_text(ctx.sort(predicate.parameters[i]), arguments[i]));
  }
  return arguments.empty() ? text : text + ")";
}

/// The number of the step that last derived the fact of a premise, when the written step `user` first runs.
std::size_t number_of(std::size_t premise, std::size_t user, std::span<const Repetition> loops) {
  for (const Repetition& loop : loops) {
    const std::size_t end = loop.first + (std::size_t{loop.length} * loop.written);
    if (end <= user && premise < end && premise + loop.length >= end)
      return expanded_count(end, loops) - (end - 1 - premise);
  }
  return expanded_count(premise, loops) + 1;
}

Story tell_derivation(const Context& ctx, const HornSystem& system,
                      const HornSystem::Counterexample& derivation) {
  const std::vector<Repetition>& loops = derivation.repetitions;
  const std::size_t total = expanded_count(derivation.steps.size(), loops);
  Story story;
  story.fault = replay(ctx, system, derivation, [&](std::size_t index, std::span<const Value> arguments) {
    if (index == 0) story.initial = changes(ctx, system.constants, {}, derivation.constants);
    if (!Story::is_told(index + 1, total)) return;
    const std::size_t written = written_index(index, loops);
    const HornSystem::Clause& clause = system.clauses[derivation.steps[written].clause];
    story.steps.push_back(
        {index + 1, clause.origin.line,
         clause.head ? fact_text(ctx, system.predicates[clause.head->predicate], arguments) : "false"});
    const bool repeated = index > expanded_count(written, loops);
    for (const std::uint32_t premise : derivation.steps[written].premises)
      story.steps.back().premises.push_back(repeated ? index : number_of(premise, written, loops));
  });
  return story;
}

}  // namespace

Story tell(const Context& ctx, const Form& form, const Evidence& counterexample) {
  if (const auto* run = std::get_if<TimedNetwork::Counterexample>(&counterexample))
    return tell_timed_run(ctx, std::get<TimedNetwork>(form), *run);
  try {
    if (const auto* run = std::get_if<Run>(&counterexample)) return tell_run(ctx, form, *run);
    return tell_derivation(ctx, std::get<HornSystem>(form),
                           std::get<HornSystem::Counterexample>(counterexample));
  } catch (const Unsupported& unsupported) {
    // Without the certifier, a counterexample can get here that is too long to replay.
    Story untold;
    untold.fault = unsupported.what();
    return untold;
  }
}

}  // namespace hone::detail::evidence
