// Each piece of code is compared with its counterpart: running the one and then swapping must give the same
// as swapping and then running the other.

#include "hone/core/timed/symmetry.h"

#include <algorithm>

#include "hone/core/encoding.h"
#include "hone/core/statement_uses.h"
#include "hone/core/timed/detail/swap_shape.h"

namespace hone::detail {
namespace {

class Asymmetry {
 public:
  Asymmetry(Context& ctx, const TimedNetwork& network, const TimedNetwork::Swap& swap, const Budget& budget)
      : ctx_(ctx), network_(network), swap_(swap), budget_(budget) {
    for (const TimedNetwork::Process& process : network.processes)
      add_place(process.location, process.location, 0, std::ssize(process.locations) - 1);
    for (const TimedNetwork::Data& variable : network.data) {
      for (std::int64_t i = 0; i < std::ssize(variable.cells) && !variable.temporary; ++i) {
        add_place(variable.term,
                  ctx.sort(variable.term).is_int() ? variable.term
                                                   : ctx.make(Op::Select, {variable.term, ctx.integer(i)}),
                  variable.cells[i].low, variable.cells[i].high);
      }
    }
    for (const Term clock : network.clocks) {
      parts_.push_back({clock, clock, network.clocks[swap.clocks[parts_.size() - swap.places.size()]]});
      ranges_.push_back(ctx.le(ctx.real(0), clock));
    }
    for (std::uint32_t place = 0; place < swap.places.size(); ++place) {
      const Term other = parts_[swap.places[place]].value;
      parts_[place].after_swap = std::ranges::binary_search(swap.holders, place) ? exchanged(other) : other;
    }
    unchanged_.emplace(ctx, start());
    swapped_.emplace(ctx, swapped_start());
  }

  Term formula() {
    compare(network_.query.bad, network_.query.bad);
    compare(network_.before_effects, network_.before_effects, true);
    compare(network_.after_effects, network_.after_effects, true);
    for (std::uint32_t id = 0; id < network_.processes.size(); ++id) {
      // A swap undoes itself, so one direction suffices.
      if (swap_.places[id] >= id) compare_processes(id);
    }
    for (const auto& [a, b] : reordered_moves(network_, swap_).value_or(ReorderedMoves()))
      compare(in_turn(a, b), in_turn(b, a), false);
    return ctx_.all({ctx_.all(ranges_), ctx_.any(differences_)});
  }

 private:
  /// A location, a cell or a clock.
  struct Part {
    Term variable;
    Term value;
    Term after_swap = {};
  };

  void add_place(Term variable, Term value, std::int64_t low, std::int64_t high) {
    parts_.push_back({variable, value});
    ranges_.insert(ranges_.end(), {ctx_.le(ctx_.integer(low), value), ctx_.le(value, ctx_.integer(high))});
  }

  Term exchanged(Term value) {
    const Term first = ctx_.integer(swap_.first);
    const Term second = ctx_.integer(swap_.second);
    return ctx_.ite(ctx_.eq(value, first), second, ctx_.ite(ctx_.eq(value, second), first, value));
  }

  TermMap<Term> start() const {
    return {{network_.fault, ctx_.integer(0)}, {ending_, ctx_.integer(kRunning)}};
  }

  /// What a temporary holds beforehand must not matter, so the two sides do not share it.
  TermMap<Term> swapped_start() const {
    TermMap<Term> values = start();
    for (const TimedNetwork::Data& variable : network_.data) {
      if (variable.temporary) values[variable.term] = ctx_.variable("@left-over", ctx_.sort(variable.term));
    }
    for (const auto& [variable, value, after_swap] : parts_) {
      if (after_swap == value) continue;
      Term& whole = values.try_emplace(variable, variable).first->second;
      whole =
          variable == value ? after_swap : ctx_.make(Op::Store, {whole, ctx_.argument(value, 1), after_swap});
    }
    return values;
  }

  /// It never blocks, but notes in `ending_` where the statement would, and whether there was a fault by
  /// then.
  Stmt unblocked(const Stmt& statement) {
    return with_assumptions_replaced(statement, [&](Term condition) {
      const Term how = ctx_.ite(network_.no_fault(ctx_), ctx_.integer(kBlocked), ctx_.integer(kFailed));
      return Stmt::branch(ctx_.all({is(ending_, kRunning), ctx_.negate(condition)}),
                          Stmt::assign(ending_, how));
    });
  }

  Term is(Term ending, int how) const { return ctx_.eq(ending, ctx_.integer(how)); }

  Relation relation_of(const Stmt& statement) {
    const Stmt note_fault =
        Stmt::branch(ctx_.all({is(ending_, kRunning), ctx_.negate(network_.no_fault(ctx_))}),
                     Stmt::assign(ending_, ctx_.integer(kFailed)));
    Relation relation = to_relation(ctx_, Stmt::sequence({unblocked(statement), note_fault}), budget_);
    if (!relation.guard().is_true() || !relation.locals().empty())
      throw Unsupported("a choice in a timed network");
    return relation;
  }

  Stmt in_turn(TimedNetwork::Move first, TimedNetwork::Move second) const {
    const auto effect = [&](TimedNetwork::Move move) {
      return network_.processes[move.process].edges[move.edge].effect;
    };
    return Stmt::sequence({effect(first), Stmt::branch(network_.no_fault(ctx_), effect(second))});
  }

  void require_same(Term where, Term a, Term b) {
    if (a != b) differences_.push_back(ctx_.all({where, ctx_.negate(ctx_.eq(a, b))}));
  }

  /// Returns where both run to their end.
  Term require_same_ending(Term a, Term b) {
    require_same(kTrue, a, b);
    return is(a, kRunning);
  }

  void compare(const TimedNetwork::Condition& own, const TimedNetwork::Condition& other) {
    const auto outcome = [&](const TimedNetwork::Condition& condition, Substitution& from) {
      if (condition.prelude.is_empty()) return std::pair(ctx_.integer(kRunning), from(condition.formula));
      Substitution after = relation_of(condition.prelude).after(ctx_);
      return std::pair(from(after(ending_)), from(after(condition.formula)));
    };
    const auto [own_ending, own_truth] = outcome(own, unchanged_.value());
    const auto [other_ending, other_truth] = outcome(other, swapped_.value());
    require_same(require_same_ending(own_ending, other_ending), own_truth, other_truth);
  }

  void compare(const Stmt& own, const Stmt& other, bool swaps) {
    if (own.is_empty() && other.is_empty()) return;
    Substitution after_own = relation_of(own).after(ctx_);
    Substitution after_other = relation_of(other).after(ctx_);
    Substitution& from = unchanged_.value();
    Substitution& other_from = swaps ? swapped_.value() : from;
    const Term where = require_same_ending(from(after_own(ending_)), other_from(after_other(ending_)));
    for (const Part& part : parts_) {
      const Term seen = swaps ? part.after_swap : part.value;
      if (after_own(seen) != seen || after_other(part.value) != part.value)
        require_same(where, from(after_own(seen)), other_from(after_other(part.value)));
    }
  }

  void compare_processes(std::uint32_t id) {
    const TimedNetwork::Process& own = network_.processes[id];
    const TimedNetwork::Process& other = network_.processes[swap_.places[id]];
    for (std::size_t i = 0; i < own.locations.size(); ++i)
      compare(own.locations[i].invariant, other.locations[i].invariant);
    for (EdgeId edge = 0; edge < own.edges.size(); ++edge) {
      budget_.poll();
      const TimedNetwork::Edge& counterpart = other.edges[swap_.edges[id][edge]];
      compare(own.edges[edge].guard, counterpart.guard);
      compare(own.edges[edge].effect, counterpart.effect, true);
    }
  }

  static constexpr int kRunning = 0;
  static constexpr int kBlocked = 1;
  static constexpr int kFailed = 2;

  Context& ctx_;
  const TimedNetwork& network_;
  const TimedNetwork::Swap& swap_;
  const Budget& budget_;
  Term ending_ = ctx_.variable("@ending", Sort::integer());
  std::vector<Part> parts_;
  std::vector<Term> ranges_;
  std::optional<Substitution> unchanged_;
  std::optional<Substitution> swapped_;
  std::vector<Term> differences_;
};

}  // namespace

Term asymmetry(Context& ctx, const TimedNetwork& network, const TimedNetwork::Swap& swap,
               const Budget& budget) {
  return Asymmetry(ctx, network, swap, budget).formula();
}

}  // namespace hone::detail
