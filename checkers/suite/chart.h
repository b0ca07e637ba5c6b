#pragma once

#include <string>
#include <utility>
#include <vector>

namespace hone::cli::suite {

/// A mapping from values to shares of a length.
class Axis {
 public:
  static Axis of_counts(std::string title, std::size_t most);
  /// Logarithmic. With `has_infinity`, the far end stands for no result.
  static Axis of_seconds(std::string title, double least, double most, bool has_infinity);

  double share(double value) const;

  std::string title;
  std::vector<std::pair<double, std::string>> ticks;

 private:
  bool is_logarithmic_ = false;
  double low_ = 0;
  double high_ = 1;
};

/// A stand-alone SVG picture with two axes, and a legend below them.
class Chart {
 public:
  Chart(Axis across, Axis up, double width);

  /// The coordinates, as path data has them.
  std::string point(double across, double up) const;
  /// `style` is markup, and `title` text.
  void add_path(const std::string& data, const std::string& style, const std::string& title = "");
  /// `sample` is path data around the origin.
  void add_legend(const std::string& sample, const std::string& style, const std::string& text);
  std::string svg() const;

 private:
  double x(double value) const;
  double y(double value) const;
  void add_text(const std::string& place, const char* anchor, const std::string& text);

  Axis across_;
  Axis up_;
  double plot_width_;
  double width_;
  double height_;
  std::string body_;
};

}  // namespace hone::cli::suite
