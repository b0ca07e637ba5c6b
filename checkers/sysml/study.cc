#include "hone/checkers/sysml/study.h"

#include "hone/checkers/sysml/detail/questions.h"
#include "hone/checkers/sysml/detail/runner.h"
#include "hone/checkers/sysml/detail/tiers.h"
#include "hone/formalisms/sysml/datum.h"

namespace hone::sysml {
namespace {

using Judged = Judgement::Check::Outcome;

detail::Problem problem_of(Session& session, detail::Catalogue& catalogue, const Options& options) {
  if (options.settings().sysml.scope.empty()) throw InputError("--scope", "a study needs a scope");
  detail::Question question = detail::questions_for(catalogue, options).at(0);
  question.runs_machines = catalogue.contents(*question.scope).machine;
  try {
    return lower(session.ctx, session.budget, catalogue, question);
  } catch (const detail::Gap& gap) {
    throw Unsupported(gap.what());
  }
}

/// Over several states, the worst outcome counts.
Judged worse(Judged so_far, detail::Outcome next) {
  constexpr std::array from_the_least{Judged::Absent, Judged::Vacuous, Judged::Passed, Judged::Unknown,
                                      Judged::Violated};
  constexpr std::array as_judged{Judged::Absent, Judged::Vacuous, Judged::Passed, Judged::Violated,
                                 Judged::Unknown};
  return std::max(so_far, as_judged.at(static_cast<std::size_t>(next)), [&](Judged a, Judged b) {
    return std::ranges::find(from_the_least, a) < std::ranges::find(from_the_least, b);
  });
}

}  // namespace

class Study::State {
 public:
  State(Session& session, Model of, const Options& given)
      : model(std::move(of)),
        options(given),
        catalogue(model),
        problem(problem_of(session, catalogue, options)),
        report{given.settings().sysml.scope},
        inquiry(session, options, problem, report, tally) {}

  detail::Configuration configuration(const std::vector<Measure>& bindings) {
    detail::Configuration values = inquiry.usual();
    for (const Measure& binding : bindings) {
      const auto input = std::ranges::find(problem.inputs, binding.name, &detail::Input::name);
      if (input == problem.inputs.end()) throw InputError(report.scope, "'" + binding.name + "' is not free");
      const std::optional<Number> value = value_of(problem, *input, binding);
      if (!value) throw InputError(report.scope, "'" + binding.name + "' cannot be " + value_text(binding));
      values[static_cast<std::size_t>(input - problem.inputs.begin())] = *value;
    }
    return values;
  }

  detail::Passage passage(const std::vector<Measure>& bindings, const std::vector<Event>& events) {
    if (problem.machine)
      return detail::Runner(inquiry, *problem.machine).replay(configuration(bindings), events);
    if (!events.empty()) throw InputError(report.scope, "there is no state machine to take events");
    return {{configuration(bindings)}, true};
  }

  Model model;
  Options options;
  detail::Catalogue catalogue;
  detail::Problem problem;
  Report report;
  detail::Tally tally;
  detail::Inquiry inquiry;
};

Study::Study(Session& session, const Model& model, const Options& options)
    : state_(std::make_unique<State>(session, model, options)) {}
Study::Study(Study&& other) noexcept = default;
Study& Study::operator=(Study&& other) noexcept = default;
Study::~Study() = default;

Judgement Study::judge(const std::vector<Measure>& bindings, const std::vector<Event>& events) {
  detail::Inquiry& inquiry = state_->inquiry;
  const detail::Problem& problem = state_->problem;
  inquiry.forget_errors();
  const detail::Passage passage = state_->passage(bindings, events);
  Judgement judgement;
  for (const detail::Check& check : problem.checks)
    judgement.checks.push_back({check.name, passage.has_come_to_rest ? Judged::Absent : Judged::Unknown});
  for (const detail::Configuration& state : passage.states) {
    const std::vector<detail::Outcome>& outcomes = inquiry.judge(state);
    for (std::size_t i = 0; i < outcomes.size(); ++i)
      judgement.checks[i].outcome = worse(judgement.checks[i].outcome, outcomes[i]);
  }
  for (std::size_t i = 0; i < problem.checks.size(); ++i) {
    Judgement::Check& check = judgement.checks[i];
    if (check.outcome == Judged::Passed &&
        detail::mentions(inquiry.ctx(), problem.checks[i].fault, problem.caveats))
      check.outcome = Judged::Unknown;
    if (check.outcome == Judged::Violated && std::ranges::count(judgement.violations, check.name) == 0)
      judgement.violations.push_back(check.name);
  }
  for (const std::string& name : problem.unchecked) judgement.checks.push_back({name});
  if (!passage.states.empty())
    judgement.values = inquiry.oracle().measure(problem.attributes, passage.states.back());
  judgement.errors = state_->report.errors;
  return judgement;
}

std::vector<Domain> Study::domains() {
  state_->inquiry.grounds();
  return state_->report.domains;
}

std::vector<Event> Study::events() {
  const std::optional<detail::Machine>& machine = state_->problem.machine;
  if (!machine) return {};
  std::vector<Event> events = detail::Runner(state_->inquiry, *machine).signals();
  events.insert(events.end(), machine->durations.begin(), machine->durations.end());
  return events;
}

std::vector<Boundary> Study::boundaries(const std::vector<Measure>& bindings) {
  detail::Inquiry& inquiry = state_->inquiry;
  const detail::Problem& problem = state_->problem;
  detail::Configuration from = state_->configuration(bindings);
  from.resize(variables_of(problem).size());
  const std::vector<std::vector<Number>> edges = edge_values(inquiry);
  for (std::size_t check = 0; check < problem.checks.size(); ++check) {
    const Term passing = passes(inquiry.ctx(), problem.checks[check]);
    if (!problem.machine || !detail::mentions(inquiry.ctx(), passing, problem.machine->variables))
      add_boundaries(inquiry, check, from, edges);
  }
  return std::exchange(state_->report.boundaries, {});
}

std::vector<std::string> Study::gaps() const { return state_->problem.gaps; }

}  // namespace hone::sysml
