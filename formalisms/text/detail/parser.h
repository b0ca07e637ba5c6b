#pragma once

#include <deque>
#include <functional>
#include <string_view>
#include <vector>

#include "hone/formalisms/text/detail/grammar.h"

namespace hone::detail {

/// A phrase, as matched by one rule. It lives as long as its `Parser`, and may be of any depth.
struct Syntax {
  std::uint32_t rule = 0;
  std::uint32_t foreign = 0;  ///< What the `ForeignReader` returned, if the rule has such a phrase.
  Token start = {};
  Token sign = {};  ///< The operator; the same as `start` unless the rule extends a phrase.
  std::vector<const Syntax*> children = {};
  std::vector<Token> tokens = {};  ///< What `$name`, `$integer` and the like matched.
  std::size_t end = 0;             ///< The offset after its last token.
};

/// Reads one text. A language steps through its declarations and statements token by token, and leaves
/// what nests, such as expressions and types, to `parse`. Every fault is an `InputError`.
class Parser {
 public:
  /// Reads what a pattern calls `$$word`, and returns a number for it. It may call `parse`.
  using ForeignReader = std::function<std::uint32_t(std::string_view word)>;

  Parser(const Grammar& grammar, const Source& source);
  Parser(const Grammar& grammar, const Excerpt& excerpt);

  const Token& peek() const { return current_; }
  Token peek_second() const { return Lexer(lexer_).next(); }
  /// Yields the tokens after `peek()`.
  Lexer lookahead() const { return lexer_; }
  /// The offset after the last token taken.
  std::size_t taken_end() const { return previous_.offset() + previous_.text.size(); }
  bool at_end() const { return current_.kind == Token::Kind::End; }
  bool at_name() const { return current_.kind == Token::Kind::Name; }
  bool at(std::string_view text) const { return current_.text == text; }
  Token take();
  bool accept(std::string_view text);
  Token expect(std::string_view text);
  Token expect_name();
  /// "expected `what`, found ...", at the next token.
  InputError expected(std::string_view what) const;

  /// The longest phrase of the category, by operator precedence and without recursion.
  const Syntax& parse(std::string_view category, const ForeignReader& read_foreign = {});

 private:
  struct Frame {
    std::string_view category;
    int least_level;
    Grammar::StateId state;
    Syntax* node;
    Syntax* left = nullptr;  ///< The phrase that `node` extends.
  };

  Frame begin(std::string_view category, int least_level);
  void complete(Frame& frame);
  bool extend(Frame& frame);
  InputError stuck(const Frame& frame) const;

  const Grammar* grammar_;
  Lexer lexer_;
  Token current_;
  Token previous_;
  std::deque<Syntax> nodes_;
};

}  // namespace hone::detail
