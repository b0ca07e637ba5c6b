#include "hone/checkers/suite/judge.h"

#include <cmath>
#include <cstring>

#include <absl/strings/match.h>
#include <sys/wait.h>

#include "hone/checkers/output/exit_status.h"
#include "hone/checkers/suite/flat_json.h"
#include "hone/checkers/suite/pattern.h"

namespace hone::cli::suite {
namespace {

std::string first_line(const std::string& text) {
  constexpr std::size_t longest = 200;
  const std::size_t start = std::min(text.find_first_not_of('\n'), text.size());
  return text.substr(start, std::min(text.find('\n', start) - start, longest));
}

std::string how_it_ended(const Execution& execution) {
  const std::string ending = WIFSIGNALED(execution.status)
                                 ? strsignal(WTERMSIG(execution.status))
                                 : "exit status " + std::to_string(WEXITSTATUS(execution.status));
  return execution.err.empty() ? ending : ending + ": " + first_line(execution.err);
}

bool exited_with(const Execution& execution, int status) {
  return WIFEXITED(execution.status) && WEXITSTATUS(execution.status) == status;
}

using Members = std::map<std::string, Scalar, std::less<>>;

/// The exit status follows `holds`, and in builds without it the verdict.
ExitStatus status_for(const Members& members, Verdict verdict) {
  if (const auto holds = members.find("holds"); holds != members.end()) {
    const bool* answer = std::get_if<bool>(&holds->second);
    if (answer == nullptr) return Undecided;
    return *answer ? Holds : Violated;
  }
  if (verdict == Verdict::Unknown) return Undecided;
  return verdict == Verdict::Safe ? Holds : Violated;
}

Members read_answer(const std::string& json, std::map<std::string, double>& stats) {
  Members members;
  read_members(json, [&](std::string_view name, Scalar value) {
    for (const std::string_view group : {"stats.counts.", "stats.seconds."}) {
      if (const double* number = std::get_if<double>(&value); number != nullptr && name.starts_with(group))
        stats.emplace(name.substr(group.size()), *number);
    }
    if (name.find('.') == std::string_view::npos) members.emplace(name, std::move(value));
  });
  return members;
}

void conclude(Record& record, Outcome outcome, std::string detail) {
  record.outcome = outcome;
  record.detail = std::move(detail);
}

/// The verdict comes before the evidence, so it is found also if that was cut.
void read_hone(const Execution& execution, Record& record) {
  Members members = read_answer(execution.out, record.stats);
  const auto text = [&](const char* name) {
    const std::string* value = std::get_if<std::string>(&members[name]);
    return value == nullptr ? "" : first_line(*value);
  };
  const std::optional<Verdict> verdict = verdict_named(text("verdict"));
  record.verdict = verdict.value_or(Verdict::Unknown);
  record.certified = members["certified"] == Scalar(true);
  const std::string reason = text("reason");
  const auto names = [&](Limit limit) { return absl::StrContains(reason, std::string(describe(limit))); };
  if (exited_with(execution, BadInput)) {
    conclude(record, Outcome::Rejected, first_line(execution.err));
  } else if (!verdict || !exited_with(execution, status_for(members, *verdict))) {
    conclude(record, Outcome::Crash, how_it_ended(execution));
  } else if (members["rejected_evidence"] > Scalar(0.0)) {
    conclude(record, Outcome::Crash, "evidence was rejected, which is a bug in hone");
  } else if (verdict != Verdict::Unknown) {
    conclude(record, Outcome::Unjudged, text("engine"));
  } else {
    conclude(record,
             names(Limit::Time)     ? Outcome::Timeout
             : names(Limit::Memory) ? Outcome::OutOfMemory
                                    : Outcome::Unknown,
             reason);
  }
}

/// A line that gives up, such as `unknown`, `s UNKNOWN` or `Result: timeout (60 s)`; but not `unknown
/// option`.
constexpr const char* kGivesUp =
    "^([[:alpha:] _]+[:=]|s)?[[:blank:]]*(unknown|inconclusive|undecided|gave up|time-?out|timed out|memout|"
    "out of memory|(time|memory|resource) limit( reached| exceeded)?)[[:blank:]]*([,.:;!(].*)?$";

/// Tools differ in their exit statuses, so those count only without an answer.
void read_tool(const VerdictPatterns& patterns, const Execution& execution, Record& record) {
  const std::string output = execution.out + "\n" + execution.err;
  const auto says = [&](const std::string& pattern, bool ignores_case = false) {
    return pattern.empty() ? std::nullopt : Pattern("pattern", pattern, ignores_case).find_in(output);
  };
  const bool safe = says(patterns.safe).has_value();
  const bool unsafe = says(patterns.unsafe).has_value();
  const bool is_signalled = WIFSIGNALED(execution.status);
  std::optional<std::string> gives_up;
  if (safe != unsafe) record.verdict = safe ? Verdict::Safe : Verdict::Unsafe;
  // Some tools abort at their own time limit, but only the user can tell that from a fault.
  if (!safe && !unsafe)
    gives_up = patterns.unknown.empty() && !is_signalled ? says(kGivesUp, true) : says(patterns.unknown);
  if (gives_up) {
    conclude(record, Outcome::Unknown, first_line(*gives_up));
  } else if (is_signalled || (!safe && !unsafe && !exited_with(execution, 0))) {
    conclude(record, Outcome::Crash, how_it_ended(execution));
  } else if (safe == unsafe) {
    conclude(record, Outcome::Unknown,
             safe ? "the output matches both patterns" : "the output matches no pattern");
  } else {
    conclude(record, Outcome::Unjudged, "");
  }
}

}  // namespace

Record judge(const Request& request, const Execution& execution) {
  Record record = request.record;
  record.cpu = std::round(execution.cpu * 1e3) / 1e3;
  record.wall = std::round(execution.wall * 1e3) / 1e3;
  record.memory = std::round(execution.memory * 10) / 10;
  if (request.is_hone()) {
    read_hone(execution, record);
  } else {
    read_tool(request.patterns, execution, record);
  }
  const Limits& limits = record.limits;
  const bool is_judged = record.verdict != Verdict::Unknown && record.expected != Verdict::Unknown;
  const bool is_late =
      execution.stopped_by == Limit::Time || record.cpu > limits.cpu || record.wall > limits.wall;
  // Nothing excuses a wrong verdict.
  if (is_judged && record.verdict != record.expected) {
    record.outcome = Outcome::Wrong;
  } else if (execution.stopped_by == Limit::Memory || record.memory > limits.memory) {
    conclude(record, Outcome::OutOfMemory, std::string(describe(Limit::Memory)));
  } else if (is_late && record.outcome != Outcome::Timeout) {
    conclude(record, Outcome::Timeout, std::string(describe(Limit::Time)));
  } else if (is_judged && record.outcome == Outcome::Unjudged) {
    record.outcome = Outcome::Correct;
  }
  return record;
}

}  // namespace hone::cli::suite
