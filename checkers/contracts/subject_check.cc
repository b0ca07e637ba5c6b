#include "hone/checkers/contracts/subject_check.h"

#include "hone/checkers/portfolio/executors.h"
#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/prover.h"
#include "hone/core/encoding.h"
#include "hone/formalisms/c/c_text.h"
#include "hone/formalisms/c/query.h"

namespace hone::detail {

using c::Integers;

SubjectCheck::SubjectCheck(Searcher& searcher, c::detail::Goal goal, TestCalls& tests)
    : session_(searcher.session()),
      searcher_(searcher),
      options_(searcher.options()),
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
  const auto query = std::make_shared<const c::ProgramQuery>(session_.ctx, std::move(models), nullptr,
                                                             Property{goal_.subject().name});
  const Report found = searcher_.search(query, options);
  std::ranges::copy(found.rejections, std::back_inserter(report.rejections));
  if (found.verdict == Verdict::Safe) return Answer::Holds;
  if (found.verdict == Verdict::Unsafe)
    return take(query->model(found.form), std::get<Run>(found.evidence.value_or(Run())), report);
  reason_ = found.reason;
  return session_.budget.exhausted() || effort == Effort::Quick ? Answer::NoTime : Answer::NoWay;
}

SubjectCheck::Answer SubjectCheck::settle(Keys asked, Effort effort, ContractReport& report) {
  Answer answer = Answer::Progress;
  while (answer == Answer::Progress && !asked.empty()) {
    try {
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

bool SubjectCheck::search(ContractReport& report) {
  if (!std::exchange(has_had_a_turn_, true)) {
    note_if_vacuous(report);
    settle(open_, Effort::Quick, report);
    return open_.empty();
  }
  const Answer together = [&] {
    const Budget::Narrowed share(session_.budget, part_of(session_.budget, open_.size() > 1 ? 0.4 : 1));
    return settle(open_, Effort::Full, report);
  }();
  if (together == Answer::Holds) return open_.empty();
  const std::vector left =
      open_.size() > 1 ? std::vector(open_.begin(), open_.end()) : std::vector<Keys::value_type>();
  std::size_t hopeless = 0;
  take_turns(session_.budget, left.size(), {.shortest_share = Seconds(0.15)}, [&](std::size_t i) {
    const Answer answer = open_.contains(left[i]) ? settle({left[i]}, Effort::Full, report) : Answer::Holds;
    hopeless += answer == Answer::NoWay ? 1 : 0;
    return answer != Answer::NoTime;
  });
  const bool time_would_help = left.empty() ? together == Answer::NoTime : hopeless < open_.size();
  if (!time_would_help) give_up(report);
  return !time_would_help;
}

void SubjectCheck::give_up(ContractReport& report) const {
  for (const auto& key : open_)
    report.undecided.push_back(goal_.diagnostic(key, construct_.value_or(reason_)));
}

}  // namespace hone::detail
