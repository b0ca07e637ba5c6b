#include "hone/checkers/suite/chart.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

namespace hone::cli::suite {
namespace {

constexpr double kLeft = 60;
constexpr double kTop = 12;
constexpr double kBottom = 312;
constexpr double kLineHeight = 16;
constexpr double kMostTicks = 8;

/// XML has no way to write control characters, U+FFFE or U+FFFF.
std::string xml_text(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return absl::ascii_iscntrl(c); }, ' ');
  return absl::StrReplaceAll(
      text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\xEF\xBF\xBE", "?"}, {"\xEF\xBF\xBF", "?"}});
}

std::string translation(double x, double y) { return absl::StrFormat("translate(%.1f %.1f)", x, y); }

}  // namespace

Axis Axis::of_counts(std::string title, std::size_t most) {
  Axis axis;
  axis.title = std::move(title);
  std::size_t step = 1;
  // It goes through 1, 2, 5, 10, 20 and so on.
  for (int i = 0; static_cast<double>(most) > kMostTicks * static_cast<double>(step); ++i)
    step = i % 3 == 1 ? step / 2 * 5 : step * 2;
  for (std::size_t tick = 0; tick < std::max<std::size_t>(most, 1) + step; tick += step)
    axis.ticks.emplace_back(tick, std::to_string(tick));
  axis.high_ = axis.ticks.back().first;
  return axis;
}

Axis Axis::of_seconds(std::string title, double least, double most, bool has_infinity) {
  // Runs are timed to the millisecond.
  constexpr double shortest = 0.001;
  Axis axis;
  axis.title = std::move(title);
  axis.is_logarithmic_ = true;
  axis.high_ = std::log10(std::clamp(most, 10 * shortest, 1e9));
  axis.low_ = std::floor(std::min(std::log10(std::max(least, shortest)), axis.high_ - 1) + 1e-9);
  for (int power = static_cast<int>(axis.low_); power <= axis.high_ + 1e-9; ++power)
    axis.ticks.emplace_back(std::pow(10, power), absl::StrCat(std::pow(10, power)));
  if (has_infinity) {
    axis.high_ += (axis.high_ - axis.low_) / kMostTicks;
    axis.ticks.emplace_back(HUGE_VAL, "none");
  }
  return axis;
}

double Axis::share(double value) const {
  if (is_logarithmic_) value = value > 0 ? std::log10(value) : low_;
  return std::clamp((value - low_) / (high_ - low_), 0.0, 1.0);
}

Chart::Chart(Axis across, Axis up, double width)
    : across_(std::move(across)),
      up_(std::move(up)),
      plot_width_(width),
      width_(kLeft + width + 24),
      height_(kBottom + 3 * kLineHeight) {
  std::string grid;
  for (const auto& [value, text] : across_.ticks) {
    absl::StrAppendFormat(&grid, "M%.1f %.1fV%.1f", x(value), kTop, kBottom);
    add_text(translation(x(value), kBottom + kLineHeight), "middle", text);
  }
  for (const auto& [value, text] : up_.ticks) {
    absl::StrAppendFormat(&grid, "M%.1f %.1fh%.1f", kLeft, y(value), width);
    add_text(translation(kLeft - 8, y(value) + 4), "end", text);
  }
  add_path(grid, R"(stroke="#ddd")");
  add_path(absl::StrFormat("M%.1f %.1fV%.1fh%.1f", kLeft, kTop, kBottom, width), R"(stroke="#000")");
  add_text(translation(kLeft + width / 2, kBottom + 2.25 * kLineHeight), "middle", across_.title);
  add_text(translation(14, (kTop + kBottom) / 2) + " rotate(-90)", "middle", up_.title);
}

double Chart::x(double value) const { return kLeft + across_.share(value) * plot_width_; }
double Chart::y(double value) const { return kBottom - up_.share(value) * (kBottom - kTop); }

std::string Chart::point(double across, double up) const {
  return absl::StrFormat("%.1f %.1f", x(across), y(up));
}

void Chart::add_path(const std::string& data, const std::string& style, const std::string& title) {
  absl::StrAppendFormat(&body_, "<path d=\"%s\" fill=\"none\" %s%s\n", data, style,
                        title.empty() ? "/>" : "><title>" + xml_text(title) + "</title></path>");
}

void Chart::add_text(const std::string& place, const char* anchor, const std::string& text) {
  absl::StrAppendFormat(&body_, "<text transform=\"%s\" text-anchor=\"%s\">%s</text>\n", place, anchor,
                        xml_text(text));
}

void Chart::add_legend(const std::string& sample, const std::string& style, const std::string& text) {
  constexpr double wide_character = 7.5;
  constexpr double start = kLeft + 40;
  add_path(absl::StrFormat("M%.1f %.1f%s", kLeft + 16, height_ + 6, sample), style);
  add_text(translation(start, height_ + 10), "start", text);
  height_ += kLineHeight;
  width_ = std::max(width_, start + wide_character * static_cast<double>(text.size()));
}

std::string Chart::svg() const {
  return absl::StrFormat(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="%1$.0f" height="%2$.0f" viewBox="0 0 %1$.0f %2$.0f" )"
      "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" stroke-linecap=\"round\" "
      "stroke-linejoin=\"round\">\n"
      "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%3$s</svg>\n",
      width_, height_ + 4, body_);
}

}  // namespace hone::cli::suite
