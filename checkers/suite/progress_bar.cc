#include "hone/checkers/suite/progress_bar.h"

#include <absl/strings/str_cat.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "hone/checkers/output/files.h"

namespace hone::cli::suite {
namespace {

std::string clock_text(double seconds) {
  const auto whole = static_cast<std::uint64_t>(std::ceil(seconds));
  return absl::StrCat(whole / 3600, ":", absl::Dec(whole / 60 % 60, absl::kZeroPad2), ":",
                      absl::Dec(whole % 60, absl::kZeroPad2));
}

}  // namespace

void ProgressBar::count(Outcome outcome) {
  ++done_;
  ++counts_[static_cast<std::size_t>(outcome)];
}

void ProgressBar::start_clock() {
  done_before_ = done_;
  start_ = Clock::now();
}

void ProgressBar::refresh() {
  constexpr std::size_t width = 20;
  const auto now = Clock::now();
  if (now - last_drawn_ < std::chrono::milliseconds(100) || isatty(STDERR_FILENO) == 0) return;
  last_drawn_ = now;
  const std::size_t filled = width * done_ / total_;
  std::string line =
      absl::StrCat("[", std::string(filled, '#'), std::string(width - filled, '-'), "] ", done_, "/", total_);
  if (done_ > done_before_) {
    const double each = Seconds(now - start_).count() / static_cast<double>(done_ - done_before_);
    absl::StrAppend(&line, ", ", clock_text(each * static_cast<double>(total_ - done_)), " left");
  }
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    if (counts_[i] > 0) absl::StrAppend(&line, ", ", counts_[i], " ", kOutcomeNames[i]);
  }
  // A line that wraps could not be replaced.
  if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    line.resize(std::min<std::size_t>(line.size(), size.ws_col - 1));
  process::write_all(STDERR_FILENO, "\r\x1b[K" + line);
  is_shown_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(is_shown_, false)) process::write_all(STDERR_FILENO, "\r\x1b[K");
}

void ProgressBar::say(const std::string& line) {
  clear();
  process::write_all(STDERR_FILENO, line + "\n");
}

}  // namespace hone::cli::suite
