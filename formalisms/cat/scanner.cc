#include "hone/formalisms/cat/scanner.h"

#include <charconv>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

namespace hone::detail {
namespace {

bool starts_name(char letter) {
  return absl::ascii_isalpha(static_cast<unsigned char>(letter)) || letter == '_' ||
         static_cast<unsigned char>(letter) >= 0x80;
}

}  // namespace

Scanner::Level::Level(Scanner& scanner) : scanner_(scanner) {
  constexpr std::size_t deepest = 200;
  if (scanner.depth_ == deepest) throw scanner.error("this nests more than 200 deep");
  ++scanner.depth_;
}

void Scanner::skip_comment() {
  const std::size_t start = at_;
  std::size_t open = 0;
  do {
    if (rest().empty()) throw source_->error(start, "this comment does not end");
    const bool opens = rest().starts_with("(*");
    const bool closes = rest().starts_with("*)");
    open = open + (opens ? 1 : 0) - (closes ? 1 : 0);
    at_ += opens || closes ? 2 : 1;
  } while (open > 0);
}

std::size_t Scanner::offset() {
  while (!rest().empty()) {
    if (absl::ascii_isspace(static_cast<unsigned char>(rest()[0]))) {
      ++at_;
    } else if (rest().starts_with("//")) {
      at_ += std::min(rest().find('\n'), rest().size());
    } else if (is_in_c && rest().starts_with("/*")) {
      take_through("*/");
    } else if (rest().starts_with("(*") &&
               (!is_in_c || rest().starts_with("(* ") || rest().starts_with("(*\n"))) {
      skip_comment();
    } else {
      break;
    }
  }
  return at_;
}

std::string_view Scanner::take_through(std::string_view end) {
  const std::size_t found = rest().find(end);
  if (found == std::string_view::npos)
    throw source_->error(at_, "expected '" + std::string(end) + "' after this");
  const std::string_view taken = rest().substr(0, found);
  at_ += found + end.size();
  return taken;
}

std::string_view Scanner::peek_name() {
  offset();
  std::size_t size = 0;
  const auto goes_on = [&](char letter) {
    return starts_name(letter) || (size > 0 && (absl::ascii_isdigit(static_cast<unsigned char>(letter)) ||
                                                name_characters_.find(letter) != std::string_view::npos));
  };
  while (size < rest().size() && goes_on(rest()[size])) ++size;
  return rest().substr(0, size);
}

bool Scanner::is_at(std::string_view text) {
  offset();
  return starts_name(text[0]) ? peek_name() == text : rest().starts_with(text);
}

bool Scanner::accept(std::string_view text) {
  const bool is_there = is_at(text);
  if (is_there) at_ += text.size();
  return is_there;
}

void Scanner::expect(std::string_view text) {
  if (!accept(text)) throw error("expected '" + std::string(text) + "'");
}

std::string Scanner::name(std::string_view what) {
  const std::string_view found = peek_name();
  if (found.empty()) throw error("expected " + std::string(what));
  at_ += found.size();
  return std::string(found);
}

bool Scanner::is_at_number() {
  const std::size_t first = is_at("-") ? 1 : 0;
  return rest().size() > first && absl::ascii_isdigit(static_cast<unsigned char>(rest()[first]));
}

std::int64_t Scanner::number() {
  if (!is_at_number()) throw error("expected a number");
  const Position start = position();
  const bool is_negative = accept("-");
  const bool is_hexadecimal = rest().starts_with("0x");
  const std::string_view digits = rest().substr(is_hexadecimal ? 2 : 0);
  std::uint32_t value = 0;
  const auto [end, fault] =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, is_hexadecimal ? 16 : 10);
  if (fault == std::errc::result_out_of_range) throw Unsupported("a number of over 32 bits", start);
  if (fault != std::errc()) throw error("expected a number");
  at_ = static_cast<std::size_t>(end - source_->text().data());
  return is_negative ? -std::int64_t{value} : value;
}

}  // namespace hone::detail
