#pragma once

#include <charconv>

#include <absl/strings/ascii.h>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail {

/// Reads a format of lines with words between blanks.
class LineCursor {
 public:
  explicit LineCursor(const Source& source) : source_(source), text_(source.text()) {}

  std::size_t offset() const { return at_; }
  /// Where the last word starts.
  std::size_t start() const { return start_; }
  bool is_at_end() const { return at_ == text_.size(); }
  InputError error(std::string_view message) const { return source_.error(start_, message); }

  /// The next character of the line, or `\n` at its end.
  char peek() {
    while (!is_at_end() && text_[at_] != '\n' && absl::ascii_isspace(text_[at_])) ++at_;
    return is_at_end() ? '\n' : text_[at_];
  }
  unsigned char take_byte() { return static_cast<unsigned char>(text_[at_++]); }

  std::string_view word(const char* expected) {
    const bool is_missing = peek() == '\n';
    start_ = at_;
    if (is_missing)
      throw error(std::string(is_at_end() ? "the file ends before " : "the line ends before ") + expected);
    while (!is_at_end() && !absl::ascii_isspace(text_[at_])) ++at_;
    return text_.substr(start_, at_ - start_);
  }

  template <class Integer>
  Integer number(const char* expected) {
    const std::string_view digits = word(expected);
    Integer value{};
    const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (fault == std::errc::result_out_of_range) throw error("this number is too large");
    if (fault != std::errc() || end != digits.data() + digits.size())
      throw error(std::string("expected ") + expected + ", but found " + in_quotes(digits));
    return value;
  }

  /// Moves to the next line.
  std::string_view rest_of_line() {
    peek();
    start_ = at_;
    const std::string_view rest = text_.substr(at_, text_.find('\n', at_) - at_);
    at_ = std::min(at_ + rest.size() + 1, text_.size());
    return rest.substr(0, rest.find_last_not_of(" \t\r") + 1);
  }

  void end_line() {
    if (!rest_of_line().empty()) throw error("expected the end of the line");
  }

 private:
  const Source& source_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t start_ = 0;
};

}  // namespace hone::detail
