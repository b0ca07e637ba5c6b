#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

#include "hone/formalisms/sysml/detail/grammar.h"
#include "hone/formalisms/sysml/detail/tree.h"

namespace hone::sysml::detail::parsing {

using Words = std::initializer_list<std::string_view>;

/// Whether the token is that symbol or reserved word. A name never is.
inline bool is(const Token& token, std::string_view word) {
  return token.kind == Token::Kind::Fixed && token.text == word;
}
bool is_any(const Token& token, Words words);
bool is_reserved_word(const Token& token);
/// The row whose `word` the token is, or null.
template <class Row, std::size_t Size>
const Row* row_for(const std::array<Row, Size>& table, const Token& token) {
  const auto found = std::ranges::find_if(table, [&](const Row& row) { return is(token, row.word); });
  return found == table.end() ? nullptr : &*found;
}
/// The text of a name or a string, without quotes and escapes.
std::string unquoted(const Token& token);

/// Steps through the tokens, names and paths of one file.
class Cursor {
 public:
  /// The source is KerML if its name ends in `.kerml`.
  explicit Cursor(const Source& source);

  bool is_kerml() const { return language_ == Language::KerML; }
  const Token& peek() const { return parser_.peek(); }
  Token second() const { return parser_.peek_second(); }
  bool at(std::string_view word) const { return is(peek(), word); }
  bool at_any(Words words) const { return is_any(peek(), words); }
  bool at_end() const { return parser_.at_end(); }
  bool at_name() const { return parser_.at_name(); }
  bool at_path() const { return at_name() || at("$"); }
  /// Whether a `/* ... */` comes next. Unless `comment` takes it, it is passed over.
  bool at_comment() const { return peek().comment_end != 0; }

  Token take();
  bool accept(std::string_view word) { return accept_any({word}); }
  bool accept_any(Words words);
  /// Takes `word`, if it is next, and then insists on `next_word`.
  bool accept_pair(std::string_view word, std::string_view next_word);
  void expect(std::string_view word);
  InputError expected(std::string_view what) const { return parser_.expected(what); }

  std::string name() { return unquoted(parser_.expect_name()); }
  void string();
  void comment();
  /// `a::b`
  Path reference() { return path(/*with_points=*/false); }
  /// `a::b.c`
  Path chain() { return path(/*with_points=*/true); }
  /// `a.b, c`
  std::vector<Path> chains();
  const Syntax& expression(const hone::detail::Parser::ForeignReader& read_foreign) {
    return parser_.parse("expression", read_foreign);
  }

  // These look ahead. Each part of what they pass is optional, and none holds a body, so no token is
  // looked at more than a few times.

  /// The token after `name [1]`.
  Token after_name_and_multiplicity() const;
  /// The token after `@ a::b`.
  Token after_metadata_name() const;
  /// The token after `[1] name ::> a.b`.
  Token after_connector_end() const;

  /// Up to the end of what has been taken.
  Span span_from(std::size_t begin) const;
  /// The words that have been taken from `begin` on, and that no earlier call has returned.
  std::vector<Span> claim_words(std::size_t begin);

 private:
  Path path(bool with_points);

  Language language_;
  hone::detail::Parser parser_;
  std::size_t comment_end_ = 0;
  std::vector<Span> unclaimed_words_;
};

/// How deep the tree is where the parser stands. Elements and expressions count together, since a walk
/// passes from one to the other.
class Depth {
 public:
  /// Counts one level for as long as it lives.
  class Level {
   public:
    Level(Depth& depth, const Token& at);
    ~Level() { --depth_->current_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    Depth* depth_;
  };

  /// Throws unless `levels` more fit below the current one.
  void reach(int levels, const Token& at);

  /// Calls `read`, and returns how many levels it took.
  template <class Read>
  int measure(Read read) {
    const int before = std::exchange(deepest_, current_);
    read();
    return std::exchange(deepest_, std::max(before, deepest_)) - current_;
  }

 private:
  int current_ = 0;
  int deepest_ = 0;
};

}  // namespace hone::sysml::detail::parsing
