#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace hone::detail {

/// The word, comment, string or other character at the start of some Verilog.
std::string_view first_token(std::string_view text);
bool is_comment(std::string_view token);
/// Whether Yosys skips the text after a comment, for `translate_off`.
bool skips_after(std::string_view comment, bool skipped_before);
bool is_identifier(std::string_view token);
bool is_one_of(std::string_view token, std::initializer_list<std::string_view> words);

/// Preprocessed Verilog that Yosys has parsed, without its spaces, comments and marks of files, and
/// without what Yosys skips after `translate_off`.
class VerilogTokens {
 public:
  explicit VerilogTokens(std::string_view text);

  std::size_t size() const { return tokens_.size(); }
  /// Before the first and after the last, it is `;`.
  std::string_view operator[](std::size_t index) const { return index < size() ? tokens_[index] : ";"; }
  /// The spaces and comments before a token. With `size()`, those at the end.
  std::string_view gap_before(std::size_t index) const;
  /// These tokens, each with the gap before it.
  std::string text_between(std::size_t start, std::size_t end) const;
  /// The next token, or the one after the closing bracket if this one opens a bracket.
  std::size_t after(std::size_t index) const { return index < size() ? ends_[index] : index; }
  /// Of a closing bracket.
  std::size_t opening(std::size_t index) const { return openings_[index]; }
  /// From `index` on and outside further brackets, the first that is among the `words`, a `;` or a closing
  /// bracket. The `:` of a `?` does not count.
  std::size_t find(std::size_t index, std::initializer_list<std::string_view> words) const;
  bool is_within_brackets(std::size_t index) const { return index < size() && is_enclosed_[index]; }
  bool is_colon_of_choice(std::size_t index) const { return index < size() && is_of_choice_[index]; }

  /// Throws `Unsupported`, with the position of the token, or of the last.
  [[noreturn]] void refuse(std::string_view what, std::size_t index) const;

 private:
  void pair_up();

  std::string_view text_;
  std::vector<std::string_view> tokens_;
  std::vector<std::size_t> ends_;
  std::vector<std::size_t> openings_;
  std::vector<bool> is_of_choice_;
  std::vector<bool> is_enclosed_;
};

}  // namespace hone::detail
