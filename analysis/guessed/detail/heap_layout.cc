#include "hone/analysis/guessed/detail/heap_layout.h"

#include <algorithm>

#include "hone/analysis/guessed/detail/block_flow.h"
#include "hone/core/linear.h"
#include "hone/core/passes/blocks.h"

namespace hone::detail {
namespace {

bool is_field(Sort sort) {
  return sort.is_array() && sort.index().is_int() && (sort.element().is_int() || sort.element().is_bool());
}

}  // namespace

std::optional<Term> underlying_array(const Context& ctx, Term array) {
  while (ctx.op(array) == Op::Store || ctx.op(array) == Op::Ite) {
    const bool skips_first = ctx.op(array) == Op::Ite && ctx.op(ctx.argument(array, 1)) == Op::ConstArray;
    array = ctx.argument(array, ctx.op(array) == Op::Store ? 0 : skips_first ? 2 : 1);
  }
  return ctx.is_variable(array) ? std::optional(array) : std::nullopt;
}

HeapLayout::HeapLayout(const Context& ctx, const Program& blocks) : ctx_(ctx) {
  const std::vector<Term> model = subterms(ctx, terms_of_blocks(blocks));
  for (const Term term : model) relate_arguments(term);
  for (const Program::Edge& edge : blocks.edges) {
    for (const Update& update : relation_of(edge).updates()) relate(update.variable, update.value);
  }
  find_sites(model);
  find_frontiers(model);
  for (const auto& [term, constant] : met_constants_) constants_[kind_of(term)].insert(constant);
}

bool HeapLayout::has_links() const {
  const auto is_link = [&](Term field) {
    return std::ranges::any_of(
        sites_, [&](const Site& site) { return site.base > 0 && site.pointers == kind_of(field); });
  };
  return std::ranges::any_of(sites_,
                             [&](const Site& site) { return std::ranges::any_of(site.fields, is_link); });
}

Term HeapLayout::kind_of(Term term) const {
  while (parents_.contains(term)) term = parents_.at(term);
  return term;
}

const std::set<Number>& HeapLayout::constants_of(Term kind) const {
  return constants_.contains(kind) ? constants_.at(kind) : no_constants_;
}

void HeapLayout::relate(Term term, Term other) {
  if (ctx_.is_constant(term)) std::swap(term, other);
  if (ctx_.op(other) == Op::ConstArray) other = ctx_.argument(other, 0);
  const Sort sort = ctx_.sort(term);
  if (ctx_.is_constant(term) || !(sort.is_array() ? sort.element() : sort).is_int()) return;
  if (ctx_.is_constant(other)) {
    met_constants_.emplace_back(term, ctx_.value(other).number());
  } else if (const Term a = kind_of(term), b = kind_of(other); a != b) {
    parents_[std::max(a, b)] = std::min(a, b);
  }
}

void HeapLayout::relate_arguments(Term term) {
  const auto arguments = ctx_.arguments(term);
  switch (ctx_.op(term)) {
    case Op::Eq:
    case Op::Le:
    case Op::Lt: relate(arguments[0], arguments[1]); break;
    case Op::Select: relate(term, arguments[0]); break;
    case Op::Store:
    case Op::Ite:
      relate(term, arguments[ctx_.op(term) == Op::Store ? 0 : 1]);
      relate(term, arguments[2]);
      break;
    case Op::Add:
    case Op::Sub:
    case Op::Neg:
    case Op::Mul:
      for (const Term argument : arguments) {
        if (!ctx_.is_constant(argument)) relate(term, argument);
      }
      break;
    default: break;
  }
}

void HeapLayout::find_sites(std::span<const Term> model) {
  // Bases lie far apart, so an index that is a few cells off still names its own.
  const Number spacing = Number::power_of_two(16);
  std::map<Term, std::pair<Number, std::vector<Term>>> accesses;
  for (const Term term : model) {
    if (ctx_.op(term) != Op::Select && ctx_.op(term) != Op::Store) continue;
    const std::optional<Term> array = underlying_array(ctx_, ctx_.argument(term, 0));
    const Term index = ctx_.argument(term, 1);
    if (!array || !is_field(ctx_.sort(*array)) || ctx_.is_constant(index)) continue;
    auto& [base, indices] = accesses[*array];
    base = std::max(base, (spacing / 2 - LinearSum::of(ctx_, index).constant).div(spacing) * spacing);
    indices.push_back(index);
  }
  for (const auto& [array, access] : accesses) {
    const auto& [base, indices] = access;
    auto site = std::ranges::find(sites_, base, &Site::base);
    if (site == sites_.end()) site = sites_.insert(site, {base, {}, indices[0]});
    site->fields.push_back(array);
    for (const Term index : indices) relate(site->pointers, index);
  }
  for (Site& site : sites_) site.pointers = kind_of(site.pointers);
}

/// Pointers to whole objects are never added to, but for these.
void HeapLayout::find_frontiers(std::span<const Term> model) {
  for (const Term term : model) {
    if (ctx_.op(term) != Op::Add) continue;
    const LinearSum sum = LinearSum::of(ctx_, term);
    if (sum.constant != 1 || sum.coefficients.size() != 1) continue;
    const Term counter = sum.coefficients.begin()->first;
    const auto is_its_site = [&](const Site& site) {
      return site.base > 0 && site.pointers == kind_of(counter);
    };
    if (ctx_.is_variable(counter) && std::ranges::any_of(sites_, is_its_site)) frontiers_.push_back(counter);
  }
}

}  // namespace hone::detail
