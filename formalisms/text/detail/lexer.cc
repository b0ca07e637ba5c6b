#include "hone/formalisms/text/detail/lexer.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>

namespace hone::detail {
namespace {

constexpr std::size_t kLongestSymbol = 3;
constexpr std::string_view kDigits = "0123456789";

bool is_ascii(char c) { return absl::ascii_isascii(static_cast<unsigned char>(c)); }

/// The size of the blank that `text` starts with, or 0.
std::size_t blank_size(std::string_view text) {
  // These come along when text is pasted from a document or a web page.
  constexpr auto wide_blanks =
      std::to_array<std::string_view>({"\u00a0", "\u2009", "\u200b", "\u202f", "\u3000", "\ufeff"});
  if (is_ascii(text[0])) return absl::ascii_isspace(static_cast<unsigned char>(text[0])) ? 1 : 0;
  const auto* found =
      std::ranges::find_if(wide_blanks, [&](std::string_view blank) { return text.starts_with(blank); });
  return found == wide_blanks.end() ? 0 : found->size();
}

}  // namespace

/// Of what starts with `//`. A `//*` that is never closed ends with its line, as a row of stars does.
std::size_t Lexer::note_size() {
  if (lexicon_->kerml_tokens && may_close_note_ && rest_.starts_with("//*")) {
    if (const std::size_t end = rest_.find("*/", 3); end != std::string_view::npos) return end + 2;
    may_close_note_ = false;
  }
  return std::min(rest_.find('\n'), rest_.size());
}

/// Of what starts with `/*`, or 0 if it is never closed.
std::size_t Lexer::comment_size() const {
  std::size_t depth = 1;
  for (std::size_t at = 2; at + 1 < rest_.size(); ++at) {
    if (rest_[at] == '*' && rest_[at + 1] == '/') {
      if (--depth == 0) return at + 2;
      ++at;
    } else if (lexicon_->nests_comments && rest_[at] == '/' && rest_[at + 1] == '*') {
      ++depth;
      ++at;
    }
  }
  return 0;
}

void Lexer::skip_blanks() {
  comment_end_ = 0;
  while (!rest_.empty()) {
    std::size_t size = blank_size(rest_);
    if (rest_.starts_with("//")) size = note_size();
    const bool is_comment = rest_.starts_with("/*");
    if (is_comment) size = comment_size();
    if (lexicon_->joins_lines && rest_[0] == '\\' && is_one_of(rest_.find_first_not_of(" \t", 1), "\n"))
      size = 1;
    if (size == 0) return;
    rest_.remove_prefix(size);
    if (is_comment && comment_end_ == 0) comment_end_ = offset();
  }
}

bool Lexer::is_one_of(std::size_t at, std::string_view these) const {
  return at < rest_.size() && these.find(rest_[at]) != std::string_view::npos;
}

std::size_t Lexer::end_of_word(std::size_t from) const {
  const auto in_word = [&](char c) {
    return absl::ascii_isalnum(static_cast<unsigned char>(c)) || c == '_' || !is_ascii(c) ||
           lexicon_->name_characters.find(c) != std::string_view::npos;
  };
  while (from < rest_.size() && in_word(rest_[from]) && blank_size(rest_.substr(from)) == 0) ++from;
  return from;
}

std::size_t Lexer::offset() const {
  if (excerpt_ == nullptr) return source_->text().size() - rest_.size();
  return rest_.empty() ? excerpt_->end : excerpt_->offsets[excerpt_->text.size() - rest_.size()];
}

Token Lexer::take(Token::Kind kind, std::size_t size) {
  const Token token{kind, rest_.substr(0, size), source_, offset(), comment_end_};
  rest_.remove_prefix(token.text.size());
  return token;
}

Token Lexer::number() {
  const std::size_t digits = std::min(rest_.find_first_not_of(kDigits), rest_.size());
  const std::string_view after = rest_.substr(digits);
  if (after.starts_with("'d-") || after.starts_with("'d+"))
    return take(Token::Kind::Bits, end_of_word(digits + 3));
  if (after.starts_with("'b") || after.starts_with("'d") || after.starts_with("'x")) {
    return take(Token::Kind::Bits, end_of_word(digits + 2));
  }
  const std::size_t exponent = digits + (is_one_of(digits + 1, "+-") ? 2 : 1);
  if (lexicon_->has_exponents && is_one_of(digits, "eE") && is_one_of(exponent, kDigits))
    return take(Token::Kind::Integer, std::min(rest_.find_first_not_of(kDigits, exponent), rest_.size()));
  return take(Token::Kind::Integer, digits);
}

Token Lexer::quoted(Token::Kind kind, bool within_line) {
  for (std::size_t end = 1; end < rest_.size(); end += rest_[end] == '\\' ? 2 : 1) {
    if (rest_[end] == rest_[0]) return take(kind, end + 1);
    if (within_line && rest_[end] == '\n') break;
  }
  return take(Token::Kind::Invalid, 1);
}

std::optional<Token> Lexer::c_literal() {
  if (is_one_of(0, "'\"")) return quoted(Token::Kind::Quoted, /*within_line=*/false);
  if (!is_one_of(rest_[0] == '.' ? 1 : 0, kDigits)) return std::nullopt;
  const std::string_view exponents = is_one_of(1, "xX") ? "pP" : "eE";
  std::size_t end = end_of_word(1);
  while (is_one_of(end, ".") || (is_one_of(end, "+-") && is_one_of(end - 1, exponents)))
    end = end_of_word(end + 1);
  return take(Token::Kind::Integer, end);
}

std::optional<Token> Lexer::kerml_literal() {
  if (rest_[0] == '\'') return quoted(Token::Kind::Name, /*within_line=*/true);
  if (rest_[0] == '"') return quoted(Token::Kind::Quoted, /*within_line=*/false);
  const auto after_digits = [&](std::size_t from) {
    return std::min(rest_.find_first_not_of(kDigits, from), rest_.size());
  };
  std::size_t end = after_digits(0);
  // A point needs a digit after it, or `1..2` would be no range.
  if (is_one_of(end, ".") && is_one_of(end + 1, kDigits)) end = after_digits(end + 1);
  if (end == 0) return std::nullopt;
  const std::size_t exponent = end + (is_one_of(end + 1, "+-") ? 2 : 1);
  if (is_one_of(end, "eE") && is_one_of(exponent, kDigits)) end = after_digits(exponent);
  return take(Token::Kind::Integer, end);
}

Token Lexer::next() {
  skip_blanks();
  if (rest_.empty()) return take(Token::Kind::End, 0);
  if (rest_.starts_with("/*")) return take(Token::Kind::Invalid, rest_.size());
  if (const auto literal = lexicon_->c_literals ? c_literal() : std::nullopt) return *literal;
  if (const auto literal = lexicon_->kerml_tokens ? kerml_literal() : std::nullopt) return *literal;
  if (kDigits.find(rest_[0]) != std::string_view::npos) return number();
  if (const std::size_t size = end_of_word(0); size > 0) {
    return take(lexicon_->fixed.contains(rest_.substr(0, size)) ? Token::Kind::Fixed : Token::Kind::Name,
                size);
  }
  for (std::size_t size = kLongestSymbol; size > 0; --size) {
    if (lexicon_->fixed.contains(rest_.substr(0, size))) return take(Token::Kind::Fixed, size);
  }
  return take(Token::Kind::Invalid, 1);
}

std::string_view first_word(const Source& source) {
  const Lexicon plain;
  return Lexer(source, plain).next().text;
}

bool has_phrase(const Source& source, std::string_view word, std::string_view next_word) {
  const Lexicon plain;
  Lexer lexer(source, plain);
  std::string_view previous;
  for (Token token = lexer.next(); token.kind != Token::Kind::End; token = lexer.next()) {
    if (std::exchange(previous, token.text) == word && token.text == next_word) return true;
  }
  return false;
}

}  // namespace hone::detail
