#include "hone/checkers/report.h"

namespace hone {

std::string_view to_string(Verdict verdict) {
  if (verdict == Verdict::Unknown) return "unknown";
  return verdict == Verdict::Safe ? "safe" : "unsafe";
}

void Report::give_up(std::string_view why) {
  verdict = Verdict::Unknown;
  reason = why;
  if (!progress.empty() && why.find(progress) == std::string_view::npos) reason += "; " + progress;
  if (unconfirmed)
    reason += "; the verdict '" + std::string(to_string(*unconfirmed)) + "' was proposed but not confirmed";
}

std::optional<bool> PropertyReport::holds() const {
  if (report.verdict == Verdict::Unknown) return std::nullopt;
  return !meets_error && (report.verdict == Verdict::Unsafe) == property.holds_by_trace();
}

std::optional<bool> holds(std::span<const PropertyReport> properties) {
  const bool all_advise =
      std::ranges::all_of(properties, [](const PropertyReport& each) { return each.property.is_advisory; });
  const auto has = [&](std::optional<bool> answer) {
    return std::ranges::any_of(properties, [&](const PropertyReport& each) {
      return each.holds() == answer && each.property.is_advisory == all_advise;
    });
  };
  if (has(false)) return false;
  return has(std::nullopt) ? std::nullopt : std::optional(true);
}

const PropertyReport& deciding(std::span<const PropertyReport> properties) {
  const auto rank = [](const PropertyReport& each) {
    if (each.report.verdict == Verdict::Unsafe) return each.holds() == false ? 0 : 1;
    if (each.report.verdict == Verdict::Unknown) return each.is_ill_formed ? 2 : 3;
    return each.holds() == false ? 4 : 5;
  };
  return *std::ranges::min_element(properties, {}, [&](const PropertyReport& each) {
    return std::pair(each.property.is_advisory, rank(each));
  });
}

std::vector<std::shared_ptr<const QueryEvidence>> evidence_of(std::span<const PropertyReport> properties) {
  std::vector<std::shared_ptr<const QueryEvidence>> distinct;
  for (const PropertyReport& each : properties) {
    if (each.evidence && std::ranges::count(distinct, each.evidence) == 0) distinct.push_back(each.evidence);
  }
  return distinct;
}

std::span<const PropertyReport> ProblemReport::of_query(std::size_t query) const {
  return std::ranges::equal_range(properties, query, {}, &PropertyReport::query);
}

}  // namespace hone
