#include "hone/checkers/sysml/detail/verification.h"

#include "hone/checkers/sysml/detail/tiers.h"
#include "hone/formalisms/sysml/datum.h"

namespace hone::sysml::detail {
namespace {

bool has_input(const Problem& problem, bool variant) {
  return std::ranges::any_of(
      problem.inputs, [&](const Input& input) { return (input.kind == Input::Kind::Variant) == variant; });
}

std::vector<std::string> checks_on_the_machine(Context& ctx, const Problem& problem) {
  std::vector<std::string> names;
  for (const Check& check : problem.checks) {
    if (check.is_in_behaviour ||
        (problem.machine && mentions(ctx, passes(ctx, check), problem.machine->variables)))
      names.push_back(check.name);
  }
  return names;
}

}  // namespace

Verification::Verification(Session& session, Catalogue& catalogue, const Options& options, Question question,
                           std::function<void(const Report&)> on_violation)
    : session_(session),
      catalogue_(catalogue),
      options_(options),
      question_(std::move(question)),
      report_{qualified_name(*question_.scope), options.settings().cegar.seed, Status::Clean} {
  report_.tiers = options.settings().sysml.tiers;
  tally_.on_violation = std::move(on_violation);
}

Report Verification::run() {
  const auto stop = [&](const std::exception& reason) {
    report_.gaps.emplace_back(reason.what());
    tally_.is_open = true;
  };
  try {
    const bool has_machine = catalogue_.contents(*question_.scope).machine;
    const bool is_chosen = !report_.tiers.empty();
    if (is_chosen ? runs(Tier::Sequences) : has_machine) {
      run_machine(is_chosen);
    } else if (has_machine) {
      skip_machine();
    }
    run_configurations(is_chosen);
  } catch (const Interrupted& limit) {
    stop(limit);
    was_interrupted_ = true;
  } catch (const Gap& gap) {
    stop(gap);
  } catch (const Unsupported& unsupported) {
    stop(unsupported);
  }
  if (was_interrupted_)
    tally_.applied.clear();  // A requirement that has not applied so far is not vacuous yet.
  tally_.finish(report_, *question_.scope, catalogue_);
  const bool is_whole = !tally_.is_open && report_.errors.empty() && report_.vacuous.empty();
  report_.status = is_whole && proofs_ > 0 && open_proofs_ == 0 ? Status::Proven : Status::Clean;
  if (!report_.violations.empty()) report_.status = Status::Violated;
  report_.is_conclusive = report_.status != Status::Clean || (is_whole && tally_.has_evaluated_all(report_));
  return std::move(report_);
}

Problem Verification::lowered(bool runs_machines) {
  const Stopwatch stopwatch(session_.stats.seconds["lowering"]);
  question_.runs_machines = runs_machines;
  return lower(session_.ctx, session_.budget, catalogue_, question_);
}

void Verification::count_proof(bool is_proven, const Problem& problem) {
  ++proofs_;
  if (!is_proven || problem.checks.empty()) ++open_proofs_;
}

void Verification::run_machine(bool is_chosen) {
  Problem problem = lowered(true);
  const bool is_machine = catalogue_.keyword(*question_.scope) == Element::Keyword::State;
  // The other tiers would judge these before the machine has started.
  question_.left_out = checks_on_the_machine(session_.ctx, problem);
  question_.may_change = problem.machine_has_gaps && catalogue_.contents(*question_.scope).assignment;
  if (!is_chosen && !is_machine && question_.left_out.empty()) {
    report_.gaps = problem.gaps;
    tally_.is_open |= !problem.gaps.empty();
    return;
  }
  if (!is_chosen) report_.tiers = {Tier::Sequences};
  set_unmeasured_aside(session_, options_, problem);
  Inquiry inquiry(session_, options_, problem, report_, tally_);
  if (!problem.machine && problem.gaps.empty()) inquiry.give_up(report_.scope + " has no state machine");
  const Stopwatch stopwatch(session_.stats.seconds["sequences"]);
  count_proof(search_sequences(inquiry), problem);
}

/// The user has chosen tiers that do not run it. That leaves the checks open which it may bear on.
void Verification::skip_machine() {
  const Problem problem = lowered(true);
  if (problem.gaps.empty() && checks_on_the_machine(session_.ctx, problem).empty()) return;
  report_.gaps = problem.gaps;
  report_.gaps.emplace_back("the state machines are run only by --tier sequences");
  question_.may_change = catalogue_.contents(*question_.scope).assignment;
  tally_.is_open = true;
}

void Verification::run_configurations(bool is_chosen) {
  const bool has_run_machine = runs(Tier::Sequences);
  if (is_chosen ? report_.tiers.size() == (has_run_machine ? 1 : 0)
                : has_run_machine && !catalogue_.contents(*question_.scope).variation)
    return;
  Problem problem = lowered(false);
  if (has_run_machine && problem.checks.empty()) return;
  set_unmeasured_aside(session_, options_, problem);
  if (!is_chosen && has_input(problem, true)) report_.tiers.push_back(Tier::Cover);
  if (!is_chosen && !has_run_machine && (has_input(problem, false) || !has_input(problem, true)))
    report_.tiers.insert(report_.tiers.end(), {Tier::Hunt, Tier::Prove});
  Inquiry inquiry(session_, options_, problem, report_, tally_);
  const auto timed = [&](Tier tier, const auto& work) {
    if (!runs(tier)) return;
    const Stopwatch stopwatch(session_.stats.seconds[std::string(to_string(tier))]);
    work(inquiry);
  };
  timed(Tier::Cover, cover);
  timed(Tier::Hunt, hunt);
  timed(Tier::Prove, [&](Inquiry& at) { count_proof(prove(at), problem); });
}

}  // namespace hone::sysml::detail
