#include "hone/formalisms/tchecker/detail/labels.h"

#include <absl/strings/str_join.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/tchecker/detail/language.h"

namespace hone::detail::tchecker {
namespace {

/// A label may hold any signs, so it is a run of tokens with nothing between them.
Token read_label(Parser& parser) {
  const auto at_part = [&] {
    return !parser.at_end() && parser.peek().text.find_first_of(",:@{}") == std::string_view::npos;
  };
  if (!at_part()) throw parser.expected("a label");
  Token label = parser.take();
  while (at_part() && parser.peek().offset() == label.offset() + label.text.size())
    label.text = label.source->text().substr(label.offset(), label.text.size() + parser.take().text.size());
  return label;
}

}  // namespace

void Labels::read(Parser& parser, Term holds) {
  if (parser.at(":") || parser.at("}")) return;
  holders_[read_label(parser).text].push_back(holds);
  while (parser.accept(",")) holders_[read_label(parser).text].push_back(holds);
}

TimedNetwork::Query Labels::query(Context& ctx, const Source& property) const {
  const Source text = without_comments(property);
  const Grammar words({}, {});
  Parser parser(words, text);
  std::vector<std::string> names;
  std::vector<Term> parts;
  while (names.empty() || parser.accept(",")) {
    const Token label = read_label(parser);
    const auto found = holders_.find(label.text);
    if (found == holders_.end())
      throw label.error("no location has the label " + in_quotes(label.text) + "; " + choices());
    names.emplace_back(label.text);
    parts.push_back(ctx.any(found->second));
  }
  if (!parser.at_end()) throw parser.expected("','");
  return {{ctx.all(parts)}, absl::StrJoin(names, ",")};
}

std::string Labels::choices() const {
  constexpr std::size_t most_shown = 12;
  if (holders_.empty()) return "the model has no labels";
  std::vector<std::string> names;
  for (auto next = holders_.begin(); next != holders_.end() && names.size() < most_shown; ++next)
    names.push_back(in_quotes(next->first));
  if (names.size() < holders_.size()) names.emplace_back("...");
  return "the labels are " + absl::StrJoin(names, ", ");
}

}  // namespace hone::detail::tchecker
