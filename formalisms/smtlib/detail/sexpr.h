#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "hone/formalisms/source.h"

namespace hone::detail::smtlib {

/// An s-expression. It points into its `Source` and its `SExprReader`.
struct SExpr {
  enum class Kind : std::uint8_t { List, Symbol, QuotedSymbol, Keyword, Literal, String };

  Kind kind = Kind::List;
  std::size_t offset = 0;
  std::string_view text = {};  ///< Of a quoted symbol, without its bars.
  const SExpr* first = nullptr;
  std::size_t size = 0;

  std::span<const SExpr> items() const { return {first, size}; }
  const SExpr& operator[](std::size_t i) const { return items()[i]; }
  bool is_list() const { return kind == Kind::List; }
  bool is_symbol() const { return kind == Kind::Symbol || kind == Kind::QuotedSymbol; }
  /// Whether it is `word` without bars, which would make a reserved word an ordinary symbol.
  bool is(std::string_view word) const { return kind == Kind::Symbol && text == word; }
  bool starts_with(std::string_view word) const { return size > 0 && first->is(word); }
};

/// Reads s-expressions of any depth, one at a time.
class SExprReader {
 public:
  explicit SExprReader(const Source& source) : source_(&source), text_(source.text()) {}

  /// Nothing at the end of the text.
  std::optional<SExpr> next();
  /// Skips blanks and comments, and gives the text after them.
  std::string_view rest();

 private:
  SExpr atom();
  std::string_view delimited(char delimiter, std::string_view what);
  SExpr list(std::size_t offset, std::span<const SExpr> items);

  const Source* source_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::pmr::monotonic_buffer_resource pool_;
};

}  // namespace hone::detail::smtlib
