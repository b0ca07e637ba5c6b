#include "hone/checkers/portfolio/progress_log.h"

#include <array>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <nlohmann/json.hpp>

#include "hone/core/print.h"

namespace hone::detail {

using Level = Settings::LogLevel;

std::string ProgressLog::counts() const {
  const auto& counts = session_.stats.counts;
  const auto count = [&](const char* name) { return counts.contains(name) ? counts.at(name) : 0; };
  if (count("zones.expanded") > 0) return absl::StrCat(count("zones.expanded"), " expanded");
  if (count("cegar.iterations") + count("arg.added") == 0) return "";
  return absl::StrCat("iteration ", count("cegar.iterations"), ", ",
                      count("arg.added") - count("arg.removed"), " nodes");
}

void ProgressLog::refresh_status() {
  constexpr std::chrono::milliseconds interval(200);
  const auto now = Clock::now();
  if (now - last_status_ < interval) return;
  last_status_ = now;
  const std::string counted = counts();
  lines_.status(absl::StrCat(std::chrono::floor<std::chrono::seconds>(now - start_).count(),
                             " s: ", activity_, counted.empty() ? "" : ", ", counted));
}

void ProgressLog::on_progress(const Report& report) {
  activity_ = report.unconfirmed ? "checking the evidence" : report.engine;
  if (level_ >= Level::Iterations) lines_.log(activity_ + " (" + report.configuration + ")");
  refresh_status();
}

void ProgressLog::on_iteration(std::size_t number) {
  if (next_ != nullptr) next_->on_iteration(number);
  if (level_ >= Level::Iterations) {
    const std::string counted = counts();
    lines_.log(counted.empty() ? absl::StrCat("iteration ", number) : counted);
  }
  refresh_status();
}

void ProgressLog::on_node(const NodeEvent& event) {
  if (next_ != nullptr) next_->on_node(event);
  constexpr std::array verbs{"added", "expanded", "covered", "removed"};
  if (level_ >= Level::Nodes)
    lines_.log(absl::StrCat("  node ", event.node, " at location ", event.location, " ",
                            verbs[static_cast<std::size_t>(event.kind)]));
  if (event.kind == NodeEvent::Kind::Expanded) refresh_status();
}

std::vector<std::string> ProgressLog::lessons(const RefinementEvent& event) const {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < event.hints.size(); ++i) {
    const Hint& hint = event.hints[i];
    if (hint.variables.empty()) continue;
    std::string text = hint.formula.is_true() ? "track" : to_text(session_.ctx, hint.formula);
    if (hint.formula.is_true()) {
      for (const Term variable : hint.variables) text += " " + session_.ctx.name(variable);
    }
    texts.push_back(absl::StrCat(i, ": ", text));
  }
  return texts;
}

void ProgressLog::on_refinement(const RefinementEvent& event) {
  if (next_ != nullptr) next_->on_refinement(event);
  constexpr std::size_t most_kept = 500;
  if (keeps_history_ && ++refinements_ <= most_kept) {
    const nlohmann::ordered_json entry{
        {"seconds", Seconds(std::chrono::round<std::chrono::microseconds>(Clock::now() - start_)).count()},
        {"state", counts()},
        {"steps", event.hints.size() - 1},
        {"first_wrong", event.first_wrong},
        {"lessons", lessons(event)}};
    history_.push_back(entry.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
  }
  if (level_ < Level::Refinements) return;
  lines_.log(absl::StrCat("  spurious path of ", event.hints.size() - 1, " steps, first wrong at ",
                          event.first_wrong));
  if (level_ < Level::Hints) return;
  for (const std::string& lesson : lessons(event)) lines_.log("    " + lesson);
}

std::string ProgressLog::refinements() const {
  if (history_.empty()) return "";
  return absl::StrCat(R"({"count":)", refinements_, R"(,"kept":[)", absl::StrJoin(history_, ","), "]}");
}

}  // namespace hone::detail
