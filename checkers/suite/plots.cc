#include "hone/checkers/suite/plots.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "hone/checkers/suite/chart.h"

namespace hone::cli::suite {
namespace {

/// Okabe and Ito's colours, which stay apart for the colour-blind. The dashes keep them apart in grey.
constexpr std::array kColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999"};
constexpr std::array kDashes{"none", "8 4", "1 4", "8 4 1 4", "4 4"};

struct Marker {
  const char* name;
  const char* outline;  ///< Path data around the origin.
  const char* colour;
};
constexpr std::array kMarkers{Marker{"safe", "m-3 0a3 3 0 0 0 6 0a3 3 0 0 0-6 0", "#0072b2"},
                              Marker{"unsafe", "m0-4l3.5 6h-7z", "#e69f00"},
                              Marker{"solved by neither", "m-2.5-2.5h5v5h-5z", "#999999"},
                              Marker{"wrong or conflicting", "m-4-4l8 8m0-8l-8 8", "#d50000"}};

std::string stroke(const char* colour, double width, const char* dashes = "none") {
  return absl::StrFormat(R"(stroke="%s" stroke-width="%g" stroke-dasharray="%s")", colour, width, dashes);
}

Axis time_axis(std::string title, std::span<const Totals* const> shown, bool has_infinity) {
  double least = HUGE_VAL;
  double most = 0;
  for (const Totals* totals : shown) {
    for (const Record* run : totals->runs) {
      if (run == nullptr) continue;
      if (run->is_solved()) least = std::min(least, run->cpu);
      most = std::max({most, run->limits.cpu, run->is_solved() ? run->cpu : 0});
    }
  }
  return Axis::of_seconds(std::move(title), least, most, has_infinity);
}

std::string curve_of(const Totals& totals, const Chart& chart) {
  std::vector<double> times;
  for (const Record* run : totals.runs) {
    if (run != nullptr && run->is_solved()) times.push_back(run->cpu);
  }
  std::ranges::sort(times);
  std::vector<std::string> points;
  for (std::size_t i = 0; i < times.size(); ++i)
    points.push_back(chart.point(static_cast<double>(i + 1), times[i]));
  points.erase(std::ranges::unique(points).begin(), points.end());
  // The last step, of no length, makes a dot of a single point.
  return points.empty() ? "" : "M" + absl::StrJoin(points, "L") + "h0";
}

const Marker& marker_for(const Record& one, const Record& other) {
  const bool conflict = one.is_solved() && other.is_solved() && one.verdict != other.verdict;
  if (conflict || one.outcome == Outcome::Wrong || other.outcome == Outcome::Wrong) return kMarkers[3];
  if (!one.is_solved() && !other.is_solved()) return kMarkers[2];
  return kMarkers[(one.is_solved() ? one : other).verdict == Verdict::Safe ? 0 : 1];
}

}  // namespace

std::string cactus_plot(const Summary& summary) {
  const std::vector<const Totals*> rows = summary.rows();
  std::size_t most = 0;
  for (const Totals* totals : rows) most = std::max(most, totals->safe + totals->unsafe);
  Chart chart(Axis::of_counts("tasks solved", most), time_axis("CPU seconds", rows, false), 440);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::string style = i == summary.configurations.size()
                                  ? stroke("#000", 1)
                                  : stroke(kColours[i % kColours.size()], 2, kDashes[i % kDashes.size()]);
    const std::string curve = curve_of(*rows[i], chart);
    if (!curve.empty()) chart.add_path(curve, R"(class="curve" )" + style, rows[i]->name);
    chart.add_legend("m-16 0h32", style,
                     absl::StrCat(rows[i]->name, " (", rows[i]->safe + rows[i]->unsafe, ")"));
  }
  return chart.svg();
}

std::string scatter_plot(const Totals& across, const Totals& up) {
  const auto axis = [&](const Totals& totals) {
    return time_axis(totals.name + ", CPU seconds", std::array{&across, &up}, true);
  };
  const auto time = [](const Record& run) { return run.is_solved() ? run.cpu : HUGE_VAL; };
  Chart chart(axis(across), axis(up), 300);
  chart.add_path("M" + chart.point(0, 0) + "L" + chart.point(HUGE_VAL, HUGE_VAL), stroke("#888", 1));
  std::map<const Marker*, std::size_t> counts;
  std::set<std::string> drawn;
  for (std::size_t task = 0; task < across.runs.size(); ++task) {
    if (across.runs[task] == nullptr || up.runs[task] == nullptr) continue;
    const Record& one = *across.runs[task];
    const Record& other = *up.runs[task];
    const Marker& marker = marker_for(one, other);
    ++counts[&marker];
    const std::string data = "M" + chart.point(time(one), time(other)) + marker.outline;
    if (drawn.insert(data).second)
      chart.add_path(data, R"(class="task" )" + stroke(marker.colour, 1.2), one.title());
  }
  for (const auto& [marker, count] : counts)
    chart.add_legend(marker->outline, stroke(marker->colour, 1.2),
                     absl::StrCat(marker->name, " (", count, ")"));
  return chart.svg();
}

}  // namespace hone::cli::suite
