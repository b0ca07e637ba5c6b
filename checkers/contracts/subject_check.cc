#include "hone/checkers/contracts/subject_check.h"

#include "hone/checkers/options/settings.h"
#include "hone/checkers/portfolio/c_contest.h"
#include "hone/checkers/prover.h"
#include "hone/core/encoding.h"
#include "hone/formalisms/c/c_text.h"

namespace hone::detail {

using c::Integers;

SubjectCheck::SubjectCheck(Session& session, Verifier& verifier, const Options& options, c::detail::Goal goal,
                           TestCalls& tests)
    : session_(session),
      verifier_(verifier),
      options_(options),
      goal_(std::move(goal)),
      tests_(tests),
      open_(goal_.keys()) {}

void SubjectCheck::note_if_vacuous(ContractReport& report) {
  if (!goal_.subject().has_contract || !Prover(session_).prove(goal_.assumptions(), kFalse).vacuous) return;
  report.vacuous.push_back(
      {.position = goal_.position(),
       .function = goal_.subject().name,
       .message = "no call can meet the contract of " + goal_.subject().name + ", so its proof is vacuous"});
}

c::Model SubjectCheck::model(Integers integers, const Keys& asked) {
  const Stopwatch stopwatch(session_.stats.seconds["lowering"]);
  const c::Model whole = goal_.model(integers, asked);
  return construct_ ? whole.without_unsupported() : whole;
}

SubjectCheck::Answer SubjectCheck::take(const c::Model& model, const Run& run, ContractReport& report) {
  if (const auto construct = model.unsupported_at(run)) {
    construct_ = "unsupported: " + *construct;
    return Answer::Progress;
  }
  const auto key = goal_.violated_by(model, run);
  c::Diagnostic& diagnostic = report.violations.emplace_back(goal_.diagnostic(key));
  diagnostic.counterexample = goal_.counterexample(model, run, c::detail::short_literal);
  if (!options_.settings().tests_file.empty()) tests_.add_witness(goal_, model, run, diagnostic);
  open_.erase(key);
  return Answer::Progress;
}

SubjectCheck::Answer SubjectCheck::ask(const Keys& asked, Effort effort, ContractReport& report) {
  std::vector models{model(Integers::Mathematical, asked)};
  const Program& program = models[0].program();
  if (distances_to_error(program)[program.initial] == kUnreachable) return Answer::Holds;
  constexpr std::size_t combinations = 64;
  const Finding attacked =
      Prover(session_).attack(program, inputs_of(goal_), goal_.assumptions(), combinations);
  std::ranges::copy(attacked.rejections, std::back_inserter(report.rejections));
  if (attacked.run) return take(models[0], *attacked.run, report);

  Options options = options_;
  const bool needs_bits = models[0].needs_bits();
  if (effort == Effort::Quick && !models[0].has_procedures()) {
    const bool has_loops = !topological_order(control_flow(program));
    options.set("portfolio", has_loops ? "engine=pdr guess-invariants=signs; engine=pdr guess-invariants=on; "
                                         "engine=kind guess-invariants=on"
                                       : "engine=bmc");
    if (needs_bits) models = {model(Integers::BitVectors, asked)};
  } else {
    models.push_back(model(Integers::BitVectors, asked));
  }
  const CReport result = contest(session_, models, options, [&](auto forms, auto configurations) {
    return verifier_.check(forms, configurations);
  });
  const Report& found = result.report;
  std::ranges::copy(found.rejections, std::back_inserter(report.rejections));
  if (found.verdict == Verdict::Safe) return Answer::Holds;
  if (found.verdict == Verdict::Unsafe)
    return take(result.model, std::get<Run>(found.evidence.value_or(Run())), report);
  reason_ = found.reason;
  return session_.budget.exhausted() || effort == Effort::Quick ? Answer::NoTime : Answer::NoWay;
}

SubjectCheck::Answer SubjectCheck::settle(Keys asked, Seconds turn, Effort effort, ContractReport& report) {
  Answer answer = Answer::Progress;
  while (answer == Answer::Progress && !asked.empty()) {
    try {
      const Budget::Narrowed share(session_.budget, turn);
      answer = ask(asked, effort, report);
    } catch (const Interrupted& limit) {
      reason_ = limit.what();
      answer = Answer::NoTime;
    } catch (const Unsupported& unsupported) {
      reason_ = unsupported.what();
      answer = Answer::NoWay;
    }
    std::erase_if(asked, [&](const auto& key) { return !open_.contains(key); });
  }
  if (answer != Answer::Holds && !asked.empty()) return answer;
  for (const auto& key : asked) {
    open_.erase(key);
    if (construct_) report.undecided.push_back(goal_.diagnostic(key, *construct_));
  }
  report.proved += construct_ ? 0 : asked.size();
  return Answer::Holds;
}

bool SubjectCheck::search(Seconds turn, Effort effort, ContractReport& report) {
  if (effort == Effort::Quick) {
    const Budget::Narrowed share(session_.budget, turn);
    note_if_vacuous(report);
  }
  const Answer together = settle(open_, turn, effort, report);
  if (together == Answer::Holds || effort == Effort::Quick) return open_.empty();
  const Keys left = open_.size() > 1 ? open_ : Keys();
  bool time_would_help = left.empty() && together == Answer::NoTime;
  for (const auto& key : left) {
    const Seconds share = std::max(2 * turn / left.size(), turn / 8);
    if (open_.contains(key) && settle({key}, share, effort, report) == Answer::NoTime) time_would_help = true;
  }
  if (!time_would_help) give_up(report);
  return !time_would_help;
}

void SubjectCheck::give_up(ContractReport& report) const {
  for (const auto& key : open_)
    report.undecided.push_back(goal_.diagnostic(key, construct_.value_or(reason_)));
}

}  // namespace hone::detail
