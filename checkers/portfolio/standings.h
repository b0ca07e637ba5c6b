#pragma once

#include <absl/strings/str_join.h>

#include "hone/checkers/report.h"

namespace hone::detail {

/// The latest report of each member of a race, and what they come to together.
class Standings {
 public:
  explicit Standings(std::size_t members) : reports_(members) {}

  void update(std::size_t member, Report report) {
    for (std::size_t i = reports_[member].rejections.size(); i < report.rejections.size(); ++i)
      rejections_.push_back(report.rejections[i]);
    reports_[member] = std::move(report);
  }

  /// Of every member, in the order in which they came.
  const std::vector<std::string>& rejections() const { return rejections_; }

  /// The report while nobody has answered. Its reason names an unconfirmed verdict, or else a limit, or else
  /// each distinct reason.
  Report summary() const {
    const auto proposer =
        std::ranges::find_if(reports_, [](const Report& report) { return report.unconfirmed.has_value(); });
    Report whole = proposer != reports_.end() ? *proposer : reports_.front();
    whole.rejections = rejections_;
    for (const Report& report : reports_) {
      if (whole.progress.empty()) whole.progress = report.progress;
    }
    if (proposer == reports_.end()) whole.give_up(reasons());
    return whole;
  }

 private:
  std::string reasons() const {
    for (const Limit limit : {Limit::Cancelled, Limit::Time, Limit::Memory}) {
      if (std::ranges::any_of(
              reports_, [&](const Report& report) { return report.reason.starts_with(describe(limit)); }))
        return std::string(describe(limit));
    }
    std::vector<std::string> distinct;
    for (const Report& report : reports_) {
      if (!report.reason.empty() && std::ranges::count(distinct, report.reason) == 0)
        distinct.push_back(report.reason);
    }
    return absl::StrJoin(distinct, "; ");
  }

  std::vector<Report> reports_;
  std::vector<std::string> rejections_;
};

}  // namespace hone::detail
