#include "hone/analysis/domains/write_tracking.h"

#include "hone/core/simplifier.h"
#include "hone/core/specialise.h"

namespace hone::detail {
namespace {

constexpr std::size_t kMostWrites = 64;  // For each array.

Term read_of(Context& ctx, const Write& write) { return ctx.make(Op::Select, {write.memory, write.address}); }

/// Says terms over the state before a step in terms of the state after it.
class Carrier {
 public:
  Carrier(const Context& ctx, const Relation& step)
      : ctx_(ctx), lost_(step.locals().begin(), step.locals().end()) {
    for (const Update& update : step.updates()) {
      lost_.insert(update.variable);
      holders_.emplace(update.value, update.variable);
    }
  }

  std::optional<Term> operator()(Term term) const {
    if (std::ranges::none_of(variables_of(ctx_, term),
                             [&](Term variable) { return lost_.contains(variable); }))
      return term;
    const auto holder = holders_.find(term);
    return holder == holders_.end() ? std::nullopt : std::optional(holder->second);
  }

 private:
  const Context& ctx_;
  TermSet lost_;
  TermMap<Term> holders_;
};

/// What stands in `memory` once it is given `contents`: the stores on top, and the writes to what is below
/// them.
void collect(Context& ctx, Term memory, Term contents, const std::vector<Write>& before, const Carrier& carry,
             std::vector<Write>& after) {
  Simplifier simplify(ctx);
  std::vector<Term> later;
  const std::size_t most = after.size() + kMostWrites;
  const auto keep = [&](Term address, Term value) {
    const auto is_apart = [&](Term other) { return simplify(ctx.eq(address, other)).is_false(); };
    if (after.size() == most || !std::ranges::all_of(later, is_apart)) return;
    const auto new_address = carry(address);
    const auto new_value = carry(value);
    if (new_address && new_value) after.push_back({memory, *new_address, *new_value});
  };
  for (; ctx.op(contents) == Op::Store; contents = ctx.argument(contents, 0)) {
    keep(ctx.argument(contents, 1), ctx.argument(contents, 2));
    later.push_back(ctx.argument(contents, 1));
  }
  for (const Write& write : before) {
    if (write.memory == contents) keep(write.address, write.value);
  }
}

}  // namespace

Term formula_of(Context& ctx, const std::vector<Write>& writes) {
  std::vector<Term> equations;
  equations.reserve(writes.size());
  for (const Write& write : writes) equations.push_back(ctx.eq(read_of(ctx, write), write.value));
  return ctx.all(equations);
}

std::vector<Write> writes_after(Context& ctx, const Relation& action, Term known,
                                const std::vector<Write>& writes, const SortedTerms& tracked) {
  if (tracked.size() == 0) return {};
  // What is read from memory is not put in, or a counter in memory would make states without end.
  const Relation step = specialise_under(ctx, action, known);
  const Carrier carry(ctx, step);
  std::vector<Write> after;
  for (const Term memory : tracked) {
    const auto update = std::ranges::find(step.updates(), memory, &Update::variable);
    collect(ctx, memory, update == step.updates().end() ? memory : update->value, writes, carry, after);
  }
  std::ranges::sort(after);
  after.erase(std::ranges::unique(after).begin(), after.end());
  return after;
}

}  // namespace hone::detail
