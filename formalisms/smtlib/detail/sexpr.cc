#include "hone/formalisms/smtlib/detail/sexpr.h"

#include <algorithm>
#include <memory>

#include <absl/strings/ascii.h>

namespace hone::detail::smtlib {
namespace {

bool is_blank(char c) { return absl::ascii_isspace(static_cast<unsigned char>(c)); }
bool ends_atom(char c) { return is_blank(c) || c == '(' || c == ')' || c == ';' || c == '|' || c == '"'; }

}  // namespace

std::string_view SExprReader::rest() {
  while (at_ < text_.size() && (is_blank(text_[at_]) || text_[at_] == ';')) {
    at_ = text_[at_] == ';' ? std::min(text_.find('\n', at_), text_.size()) : at_ + 1;
  }
  return text_.substr(at_);
}

std::optional<SExpr> SExprReader::next() {
  struct OpenList {
    std::size_t offset;
    std::size_t first_item;
  };
  std::vector<OpenList> open;
  std::vector<SExpr> items;
  while (!rest().empty()) {
    if (text_[at_] == '(') {
      open.push_back({at_++, items.size()});
      continue;
    }
    if (text_[at_] == ')') {
      if (open.empty()) throw source_->error(at_, "this ')' closes nothing");
      const SExpr closed = list(open.back().offset, std::span(items).subspan(open.back().first_item));
      items.resize(open.back().first_item);
      items.push_back(closed);
      open.pop_back();
      ++at_;
    } else {
      items.push_back(atom());
    }
    if (open.empty()) return items[0];
  }
  if (!open.empty()) throw source_->error(open[0].offset, "this '(' is never closed");
  return std::nullopt;
}

SExpr SExprReader::list(std::size_t offset, std::span<const SExpr> items) {
  SExpr* stored = std::pmr::polymorphic_allocator<SExpr>(&pool_).allocate(items.size());
  std::ranges::uninitialized_copy(items, std::span(stored, items.size()));
  return {.offset = offset, .first = stored, .size = items.size()};
}

SExpr SExprReader::atom() {
  const std::size_t start = at_;
  const char lead = text_[start];
  if (lead == '|') return {SExpr::Kind::QuotedSymbol, start, delimited('|', "symbol")};
  // A doubled quote inside a string makes it read as two, which does no harm: no string has a meaning here.
  if (lead == '"') return {SExpr::Kind::String, start, delimited('"', "string")};
  while (at_ < text_.size() && !ends_atom(text_[at_])) ++at_;
  const std::string_view text = text_.substr(start, at_ - start);
  if (lead == '#' || absl::ascii_isdigit(static_cast<unsigned char>(lead)))
    return {SExpr::Kind::Literal, start, text};
  return {lead == ':' ? SExpr::Kind::Keyword : SExpr::Kind::Symbol, start, text};
}

std::string_view SExprReader::delimited(char delimiter, std::string_view what) {
  const std::size_t start = at_ + 1;
  const std::size_t end = text_.find(delimiter, start);
  if (end == std::string_view::npos)
    throw source_->error(at_, "this " + std::string(what) + " is never closed");
  at_ = end + 1;
  return text_.substr(start, end - start);
}

}  // namespace hone::detail::smtlib
