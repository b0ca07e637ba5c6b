#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace hone {

/// A place in a source text, counted from 1 in lines and characters. Line 0 means none.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  bool operator==(const Position&) const = default;
};

/// Bad input or usage. `what()` is the whole report, ready to print.
class InputError : public std::runtime_error {
 public:
  /// `file:line:column: error: message`, then the line and a caret.
  InputError(std::string_view file, Position position, std::string_view line_text, std::string_view message);
  /// `subject: error: message`, for a fault of a whole file or of an option.
  InputError(std::string_view subject, std::string_view message);

  Position position() const { return position_; }

 private:
  Position position_;
};

/// Valid input that hone cannot handle. It ends in `unknown`, with `what()` as the reason.
class Unsupported : public std::runtime_error {
 public:
  explicit Unsupported(std::string_view feature, Position position = {});

  const std::string& feature() const { return *feature_; }

  Position position() const { return position_; }

 private:
  Position position_;
  std::shared_ptr<const std::string> feature_;  // Copying an exception must not throw.
};

}  // namespace hone
