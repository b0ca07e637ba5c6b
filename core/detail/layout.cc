#include "hone/core/detail/layout.h"

#include "hone/core/walk.h"

namespace hone::detail {
namespace {

/// The subterms worth a name, arguments first.
std::vector<Term> worth_naming(const Context& ctx, Term root) {
  constexpr std::size_t largest_repeated = 12;
  TermMap<std::size_t> uses;
  std::vector<Term> order;
  post_order(
      ctx, root, [&](Term term) { return uses[term]++ > 0 || ctx.is_quantifier(term); },
      [&](Term term) { order.push_back(term); });
  TermMap<std::size_t> extra_size;
  std::vector<Term> named;
  for (const Term term : order) {
    std::size_t size = 0;
    for (const Term argument : ctx.arguments(term)) size += 1 + extra_size[argument];
    if (uses[term] > 1 && size > largest_repeated) {
      named.push_back(term);
    } else {
      extra_size[term] = size;
    }
  }
  return named;
}

std::string emit(Term root, const TermMap<std::string>& names, absl::FunctionRef<Layout(Term)> layout) {
  std::string text;
  Layout pending{root};
  while (!pending.empty()) {
    const auto piece = std::move(pending.back());
    pending.pop_back();
    if (const auto* literal = std::get_if<std::string>(&piece)) {
      text += *literal;
    } else if (const auto name = names.find(std::get<Term>(piece)); name != names.end()) {
      text += name->second;
    } else {
      Layout pieces = layout(std::get<Term>(piece));
      pending.insert(pending.end(), std::make_move_iterator(pieces.rbegin()),
                     std::make_move_iterator(pieces.rend()));
    }
  }
  return text;
}

}  // namespace

SharedText print_shared(const Context& ctx, Term root, const std::string& name_prefix,
                        absl::FunctionRef<Layout(Term)> layout) {
  SharedText result;
  TermMap<std::string> names;
  for (const Term term : worth_naming(ctx, root)) {
    const std::string name = name_prefix + std::to_string(names.size() + 1);
    result.definitions.emplace_back(name, emit(term, names, layout));
    names.emplace(term, name);
  }
  result.body = emit(root, names, layout);
  return result;
}

}  // namespace hone::detail
