#include "hone/checkers/sysml/detail/inquiry.h"

#include <absl/strings/str_join.h>

#include "hone/checkers/sysml/detail/individuals.h"

namespace hone::sysml::detail {
namespace {

void add_new(std::vector<std::string>& to, const std::string& text) {
  if (std::ranges::count(to, text) == 0) to.push_back(text);
}

}  // namespace

Inquiry::Inquiry(Session& session, const Options& options, const Problem& problem, Report& report,
                 Tally& tally)
    : session_(session),
      options_(options),
      problem_(problem),
      report_(report),
      tally_(tally),
      oracle_(session.ctx, problem),
      queries_(session, options, problem, report.rejections),
      applied_(problem.requirements.size()),
      first_applied_(tally.applied.size()),
      errors_explained_(problem.checks.size()) {
  for (const std::string& message : problem.gaps) give_up(message);
  if (problem.checks.empty() && problem.gaps.empty() && problem.unchecked.empty())
    give_up(report.scope + " has nothing to check");
  tally.is_open |= !problem.unchecked.empty();
  for (const auto& [check, attribute] : problem.unmeasured) {
    auto known = std::ranges::find(report.unmeasured, check, &Unmeasured::check);
    if (known == report.unmeasured.end()) known = report.unmeasured.insert(known, {check, {}});
    add_new(known->attributes, attribute);
  }
  for (const Check& check : problem.checks) evaluated_.push_back(&tally.evaluated[check.name]);
  if (!problem.rules.empty() && queries_.solve(kTrue).answer == Answer::Unsat) {
    for (const Check& rule : problem.rules) add_new(report.vacuous, rule.name);
  }
  for (const Requirement& requirement : problem.requirements) {
    // One whose assumptions are a gap is undecided, not vacuous.
    const bool is_open = mentions(ctx(), requirement.assumed, problem.gap_flags);
    tally.applied.emplace_back(requirement.name, is_open || requirement.assumed.is_true());
  }
}

const std::vector<Ground>& Inquiry::grounds() {
  return grounds_ ? *grounds_ : grounds_.emplace(find_grounds(*this));
}

Configuration Inquiry::usual() {
  Configuration values;
  for (std::size_t i = 0; i < problem_.inputs.size(); ++i) {
    const Ground& ground = grounds()[i];
    values.push_back(problem_.inputs[i].usual.value_or(std::clamp(Number(0), ground.lo, ground.hi)));
  }
  return values;
}

Term Inquiry::frame_of(const Check& check) {
  if (check.requirement) return check.assumed;
  if (selected_assumptions_) return *selected_assumptions_;
  std::vector<Term> assumptions;
  for (const Requirement& requirement : problem_.requirements) {
    if (requirement.is_selected && requirement.is_outermost) assumptions.push_back(requirement.assumed);
  }
  const Term all = ctx().all(assumptions);
  return selected_assumptions_.emplace(all.is_true() || queries_.solve(all).answer == Answer::Sat ? all
                                                                                                  : kTrue);
}

const std::vector<Outcome>& Inquiry::judge(const Configuration& configuration, const Events& events) {
  constexpr int most_explanations = 8;
  session_.budget.poll();
  ++report_.evaluated;
  const std::vector<Outcome>& outcomes = oracle_.judge(configuration);
  for (std::size_t i = 0; i < applied_.size(); ++i) {
    if (!applied_[i] && oracle_.keeps_rules() && oracle_.applies(i))
      applied_[i] = tally_.applied[first_applied_ + i].second = true;
  }
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    *evaluated_[i] |= outcomes[i] == Outcome::Pass || outcomes[i] == Outcome::Violated;
    if (outcomes[i] == Outcome::Error && errors_explained_[i]++ < most_explanations)
      error(oracle_.explain(ctx().any({problem_.broken, problem_.checks[i].fault}), configuration),
            configuration, events);
  }
  return outcomes;
}

void Inquiry::error(const std::string& message, const Configuration& configuration, const Events& events) {
  if (std::ranges::count(problem_.gaps, message) > 0 || !error_messages_.insert(message).second) return;
  std::vector<std::string> causes;
  for (const bool variants : {true, false}) {
    for (const Measure& input : inputs_of(configuration, variants))
      causes.push_back(input.name + " = " + value_text(input));
  }
  for (const Event& event : events ? events() : std::vector<Event>()) causes.push_back(to_string(event));
  report_.errors.push_back(causes.empty() ? message
                                          : message + " (with " + absl::StrJoin(causes, ", ") + ")");
}

void Inquiry::gap(const std::string& message) { add_new(report_.gaps, message); }

void Inquiry::give_up(const std::string& message) {
  gap(message);
  tally_.is_open = true;
}

void Inquiry::forget_errors() {
  report_.errors.clear();
  error_messages_.clear();
  std::ranges::fill(errors_explained_, 0);
}

std::vector<std::string> Inquiry::valueless_in(const Check& check) const {
  const std::vector<Term> read = hone::variables_of(ctx(), check.holds);
  std::vector<std::string> names;
  for (const Input& input : problem_.inputs) {
    const bool lacks_a_value =
        input.origin == Input::Origin::Valueless || input.origin == Input::Origin::Unmeasured;
    if (lacks_a_value && std::ranges::count(read, input.variable) > 0) names.push_back(input.name);
  }
  return names;
}

bool Inquiry::is_violated(const Check& check) const {
  return std::ranges::count(report_.violations, check.name) > 0;
}

std::vector<Measure> Inquiry::inputs_of(const Configuration& configuration, bool variants) const {
  std::vector<Measure> measures;
  for (std::size_t i = 0; i < problem_.inputs.size(); ++i) {
    const Input& input = problem_.inputs[i];
    if ((input.kind == Input::Kind::Variant) == variants)
      measures.push_back(measure_of(problem_, input, configuration[i]));
  }
  return measures;
}

bool Inquiry::record(const Configuration& configuration, Tier source, std::vector<Event> events) {
  Counterexample found{source, inputs_of(configuration, false), inputs_of(configuration, true),
                       std::move(events)};
  const std::vector<Outcome> outcomes = oracle_.judge(configuration);
  const std::size_t known = report_.violations.size();
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const Check& check = problem_.checks[i];
    if (outcomes[i] != Outcome::Violated ||
        std::ranges::count(found.violated, check.name, &Counterexample::Violation::name) > 0)
      continue;
    add_new(report_.violations, check.name);
    for (const std::string& name : valueless_in(check)) add_new(found.unmeasured, name);
    found.violated.push_back(
        {check.name, check.place, check.text, oracle_.measure(check.readings, configuration), check.notes});
  }
  const auto is_same = [&](const Counterexample& other) {
    return std::tie(other.bindings, other.selection, other.events) ==
           std::tie(found.bindings, found.selection, found.events);
  };
  if (found.violated.empty()) return false;
  // One event may lead through several states, and each may violate something else.
  const bool is_news = report_.violations.size() > known;
  if (!is_news && std::ranges::any_of(report_.counterexamples, is_same)) return true;
  found.values = oracle_.measure(problem_.attributes, configuration);
  tally_.individuals.push_back(individual_body(problem_, configuration, found));
  report_.counterexamples.push_back(std::move(found));
  if (is_news && tally_.on_violation) tally_.on_violation(report_);
  return true;
}

void Tally::finish(Report& report, const Element& scope, Catalogue& catalogue) const {
  for (const auto& [name, has_applied] : applied) {
    if (!has_applied && std::ranges::count(applied, std::pair(name, true)) == 0)
      add_new(report.vacuous, name);
  }
  report.individuals = individuals_package(scope, catalogue, individuals);
}

bool Tally::has_evaluated_all(Report& report) const {
  bool has_all = !evaluated.empty();
  for (const auto& [name, was_evaluated] : evaluated) {
    const auto proof = std::ranges::find(report.proofs, name, &Proof::check);
    if (was_evaluated || (proof != report.proofs.end() && proof->outcome == Proof::Outcome::ProvenSafe))
      continue;
    report.gaps.push_back(name + " was never evaluated");
    has_all = false;
  }
  return has_all;
}

}  // namespace hone::sysml::detail
