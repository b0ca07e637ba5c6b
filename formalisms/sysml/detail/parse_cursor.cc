#include "hone/formalisms/sysml/detail/parse_cursor.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

namespace hone::sysml::detail::parsing {
namespace {

Language language_of(const Source& source) {
  const bool is_kerml = source.name().ends_with(".kerml") || source.name().ends_with(".kerml.gz");
  return is_kerml ? Language::KerML : Language::SysML;
}

char escaped(char letter) {
  constexpr std::string_view letters = "bfnrtv";
  constexpr std::string_view controls = "\b\f\n\r\t\v";
  const std::size_t index = letters.find(letter);
  return index == std::string_view::npos ? letter : controls[index];
}

/// Passes over tokens without taking them from the parser.
class Scout {
 public:
  explicit Scout(const hone::detail::Parser& parser) : token_(parser.peek()), lexer_(parser.lookahead()) {}

  const Token& token() const { return token_; }

  bool pass(Words words) { return pass_if(is_any(token_, words)); }
  bool pass_name() { return pass_if(token_.kind == Token::Kind::Name); }
  void pass_path() {
    while ((pass_name() || pass({"$"})) && pass({"::", "."})) {
    }
  }
  /// Gives up at what only a unit can hold, and then yields no token.
  void pass_multiplicity() {
    if (!pass({"["})) return;
    while (pass_if(token_.kind != Token::Kind::End && token_.kind != Token::Kind::Invalid &&
                   !is_any(token_, {"[", "]", "{", "}", ";"}))) {
    }
    if (!pass({"]"})) token_ = {};
  }

 private:
  bool pass_if(bool condition) {
    if (condition) token_ = lexer_.next();
    return condition;
  }

  Token token_;
  hone::detail::Lexer lexer_;
};

}  // namespace

bool is_any(const Token& token, Words words) {
  return token.kind == Token::Kind::Fixed && std::ranges::find(words, token.text) != words.end();
}

bool is_reserved_word(const Token& token) {
  return token.kind == Token::Kind::Fixed && absl::ascii_isalpha(static_cast<unsigned char>(token.text[0]));
}

std::string unquoted(const Token& token) {
  const std::string_view text = token.text;
  if (!text.starts_with('\'') && !text.starts_with('"')) return std::string(text);
  std::string result;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) result += text[i] == '\\' ? escaped(text[++i]) : text[i];
  return result;
}

Cursor::Cursor(const Source& source) : language_(language_of(source)), parser_(grammar(language_), source) {}

Token Cursor::take() {
  if (const Token& token = peek(); is_reserved_word(token) || is_any(token, {"=>", "~"}))
    unclaimed_words_.push_back({token.source, token.offset(), token.offset() + token.text.size()});
  return parser_.take();
}

void Cursor::expect(std::string_view word) {
  if (!accept(word)) parser_.expect(word);
}

std::vector<Span> Cursor::claim_words(std::size_t begin) {
  const auto first = std::ranges::lower_bound(unclaimed_words_, begin, {}, &Span::begin);
  std::vector<Span> claimed(first, unclaimed_words_.end());
  unclaimed_words_.erase(first, unclaimed_words_.end());
  return claimed;
}

bool Cursor::accept_any(Words words) {
  if (!at_any(words)) return false;
  take();
  return true;
}

bool Cursor::accept_pair(std::string_view word, std::string_view next_word) {
  if (!accept(word)) return false;
  expect(next_word);
  return true;
}

void Cursor::string() {
  if (peek().kind != Token::Kind::Quoted) throw expected("a string");
  take();
}

void Cursor::comment() {
  if (!at_comment()) throw expected("a comment between '/*' and '*/'");
  comment_end_ = peek().comment_end;
}

Path Cursor::path(bool with_points) {
  const std::size_t begin = peek().offset();
  Path result;
  result.is_global = accept_pair("$", "::");
  const auto goes_on = [&] { return at("::") ? !is_any(second(), {"*", "**"}) : with_points && at("."); };
  result.segments.push_back(name());
  while (goes_on()) {
    take();
    result.segments.push_back(name());
  }
  result.span = span_from(begin);
  return result;
}

std::vector<Path> Cursor::chains() {
  std::vector<Path> result{chain()};
  while (accept(",")) result.push_back(chain());
  return result;
}

Token Cursor::after_name_and_multiplicity() const {
  Scout scout(parser_);
  scout.pass_name();
  scout.pass_multiplicity();
  return scout.token();
}

Token Cursor::after_metadata_name() const {
  Scout scout(parser_);
  scout.pass({"@"});
  scout.pass_path();
  return scout.token();
}

Token Cursor::after_connector_end() const {
  Scout scout(parser_);
  scout.pass_multiplicity();
  scout.pass_path();
  if (scout.pass({"::>", "references"})) scout.pass_path();
  return scout.token();
}

Span Cursor::span_from(std::size_t begin) const {
  return {peek().source, begin, std::max(parser_.taken_end(), comment_end_)};
}

Depth::Level::Level(Depth& depth, const Token& at) : depth_(&depth) {
  depth.reach(1, at);
  ++depth.current_;
}

void Depth::reach(int levels, const Token& at) {
  if (current_ + levels > Tree::kMaxDepth)
    throw at.error(absl::StrCat("this is nested more than ", Tree::kMaxDepth, " levels deep"));
  deepest_ = std::max(deepest_, current_ + levels);
}

}  // namespace hone::sysml::detail::parsing
