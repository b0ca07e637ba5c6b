#include "hone/analysis/zones/detail/symmetries.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "hone/core/simplifier.h"
#include "hone/core/statement_uses.h"
#include "hone/core/timed/symmetry.h"

namespace hone::detail {
namespace {

using Member = TimedNetwork::Member;
using Members = TimedNetwork::Members;
using Swap = TimedNetwork::Swap;

class SwapGuess {
 public:
  SwapGuess(const Context& ctx, const TimedNetwork& network, Member first, Member second)
      : ctx_(ctx), network_(network), first_(first), second_(second) {}

  /// It may not fit the network.
  Swap guess() const {
    Swap swap{.places = {},
              .clocks = {},
              .edges = {},
              .holders = {},
              .first = first_.value,
              .second = second_.value};
    const std::vector<Members> processes = members_of(network_.processes);
    swap.places = counterparts(processes, processes);
    if (std::ranges::count(swap.places, kAbsent) > 0) return swap;
    for (std::size_t id = 0; id < processes.size(); ++id) {
      swap.edges.push_back(counterparts(members_of(network_.processes[id].edges),
                                        members_of(network_.processes[swap.places[id]].edges)));
    }
    add_holders(swap);
    std::vector<Members> cells;
    for (const TimedNetwork::Data::Cell* cell : network_.state_cells()) cells.push_back(cell->members);
    for (const std::uint32_t cell : counterparts(cells, cells))
      swap.places.push_back(cell == kAbsent ? kAbsent : static_cast<std::uint32_t>(processes.size()) + cell);
    std::vector<Members> clocks(network_.clocks.size());
    for (const auto& [clock, members] : network_.clock_members)
      clocks.at(static_cast<std::size_t>(clock)) = members;
    swap.clocks = counterparts(clocks, clocks);
    return swap;
  }

 private:
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  static std::vector<Members> members_of(const auto& parts) {
    std::vector<Members> members;
    members.reserve(parts.size());
    for (const auto& part : parts) members.push_back(part.members);
    return members;
  }

  /// The nth part with some members goes to the nth with those members swapped.
  std::vector<std::uint32_t> counterparts(std::vector<Members> from, std::span<const Members> to) const {
    std::map<Members, std::vector<std::uint32_t>> unused;
    for (auto id = static_cast<std::uint32_t>(to.size()); id-- > 0;) unused[to[id]].push_back(id);
    std::vector<std::uint32_t> found;
    for (Members& members : from) {
      for (Member& member : members)
        member = member == first_ ? second_ : member == second_ ? first_ : member;
      std::vector<std::uint32_t>& left = unused[members];
      found.push_back(left.empty() ? kAbsent : left.back());
      if (!left.empty()) left.pop_back();
    }
    return found;
  }

  /// The variables to which the effect assigns the value, whole or in one cell.
  std::set<Term> given(const Stmt& effect, Member member) const {
    StatementUses uses;
    uses.add(effect);
    std::set<Term> variables;
    for (const auto& [variable, value] : uses.assignments) {
      const Term cell = ctx_.op(value) == Op::Store ? ctx_.argument(value, 2) : value;
      if (ctx_.is_constant(cell) && ctx_.sort(cell).is_int() && ctx_.value(cell).number() == member.value)
        variables.insert(variable);
    }
    return variables;
  }

  /// Where an edge assigns the one member and its counterpart only the other, a plain integer holds members
  /// too.
  std::set<Term> untyped_holders(const Swap& swap) const {
    std::set<Term> holders;
    for (std::size_t id = 0; id < swap.edges.size(); ++id) {
      for (std::size_t edge = 0; edge < swap.edges[id].size(); ++edge) {
        const std::set<Term> own = given(network_.processes[id].edges[edge].effect, first_);
        if (own.empty() || swap.edges[id][edge] == kAbsent) continue;
        const Stmt& other = network_.processes[swap.places[id]].edges[swap.edges[id][edge]].effect;
        const std::set<Term> same = given(other, first_);
        std::ranges::copy_if(
            given(other, second_), std::inserter(holders, holders.end()),
            [&](Term variable) { return own.contains(variable) && !same.contains(variable); });
      }
    }
    return holders;
  }

  void add_holders(Swap& swap) const {
    const std::set<Term> untyped = untyped_holders(swap);
    auto place = static_cast<std::uint32_t>(network_.processes.size());
    for (const TimedNetwork::Data& variable : network_.data) {
      for (std::size_t i = 0; i < variable.cells.size() && !variable.temporary; ++i, ++place) {
        if (variable.holds == first_.set || untyped.contains(variable.term)) swap.holders.push_back(place);
      }
    }
  }

  const Context& ctx_;
  const TimedNetwork& network_;
  Member first_;
  Member second_;
};

bool is_symmetry(Backend& backend, Solver& solver, const TimedNetwork& network, const Swap& swap) try {
  if (!fits_network(network, swap)) return false;
  const Term difference =
      Simplifier(backend.ctx())(asymmetry(backend.ctx(), network, swap, backend.budget()));
  if (difference.is_false()) return true;
  const Scope scope(solver);
  solver.add(difference);
  return solver.check() == Answer::Unsat;
} catch (const Unsupported&) {
  return false;
}

std::vector<std::int32_t> swapped(const Swap& swap, Discrete state) {
  std::vector<std::int32_t> result;
  for (const std::uint32_t place : swap.places) result.push_back(state[place]);
  for (const std::uint32_t place : swap.holders) {
    std::int32_t& value = result[place];
    value = value == swap.first ? swap.second : value == swap.second ? swap.first : value;
  }
  return result;
}

bool set_clocks_alike(std::span<const ClockUpdate> a, std::span<const ClockUpdate> b) {
  const auto agree = [&](const ClockUpdate& update) {
    return before(a, {update.clock, {}}) == before(b, {update.clock, {}});
  };
  return std::ranges::all_of(a, agree) && std::ranges::all_of(b, agree);
}

/// What undoes all the swaps so far.
class Unswapping {
 public:
  explicit Unswapping(std::span<const Swap> swaps) : swaps_(swaps) {}

  void note(std::span<const std::uint32_t> applied) {
    applied_.insert(applied_.end(), applied.begin(), applied.end());
  }

  /// The step from the real state that mirrors this one. Its effects may run in another order.
  KeptStep real_step(KeptStep step, Discrete source, TimedSemantics& semantics) const {
    for (const std::uint32_t id : std::views::reverse(applied_)) mirror(swaps_[id], step);
    for (KeptStep& real : semantics.kept_steps(source)) {
      if (!std::ranges::is_permutation(real.moves, step.moves) || real.fault != step.fault ||
          (!real.fault && (real.target != step.target || !set_clocks_alike(real.updates, step.updates))))
        continue;
      // A guard may have several cases, and the path has chosen one.
      real.guard = std::move(step.guard);
      return std::move(real);
    }
    throw std::logic_error("a step has no mirror image");
  }

 private:
  static void mirror(const Swap& swap, KeptStep& step) {
    for (TimedNetwork::Move& move : step.moves)
      move = {swap.places[move.process], swap.edges[move.process][move.edge]};
    step.target = swapped(swap, step.target);
    const auto image = [&](Clock clock) { return Clock(swap.clocks[static_cast<std::size_t>(clock)]); };
    const auto move_over = [&](std::optional<Clock>& clock) {
      if (clock) clock = image(*clock);
    };
    for (ClockConstraint& constraint : step.guard) {
      move_over(constraint.left);
      move_over(constraint.right);
    }
    for (ClockUpdate& update : step.updates) {
      update.clock = image(update.clock);
      move_over(update.source);
    }
  }

  std::span<const Swap> swaps_;
  std::vector<std::uint32_t> applied_;
};

}  // namespace

std::vector<Swap> find_symmetries(Backend& backend, const TimedNetwork& network) {
  // A query that names some members parts them from the others. More classes than this are rare.
  constexpr std::size_t most_classes = 3;
  constexpr std::size_t most_swaps = 64;
  std::map<std::uint32_t, std::set<Member>> sets;
  for (const TimedNetwork::Process& process : network.processes) {
    for (const Member member : process.members) sets[member.set].insert(member);
  }
  const std::unique_ptr<Solver> solver = backend.make_solver();
  std::vector<Swap> swaps;
  for (const auto& [set, members] : sets) {
    std::vector<Member> last_of_class;
    for (const Member member : members) {
      const auto joined = std::ranges::find_if(std::views::reverse(last_of_class), [&](Member last) {
        Swap swap = SwapGuess(backend.ctx(), network, last, member).guess();
        if (!is_symmetry(backend, *solver, network, swap)) return false;
        swaps.push_back(std::move(swap));
        return true;
      });
      if (joined.base() != last_of_class.begin()) last_of_class.erase(joined.base() - 1);
      last_of_class.push_back(member);
      if (last_of_class.size() > most_classes || swaps.size() >= most_swaps) break;
    }
  }
  return swaps;
}

std::vector<KeptStep> unswapped_steps(TimedSemantics& semantics, std::span<const Swap> swaps,
                                      std::span<const std::uint32_t> path,
                                      std::span<const std::vector<std::uint32_t>> applied) {
  std::vector<KeptStep> real;
  Unswapping unswap(swaps);
  std::vector<std::int32_t> state;
  for (std::size_t i = 0; i < path.size(); ++i) {
    KeptStep step = semantics.kept_steps(i == 0 ? std::nullopt : std::optional<Discrete>(state)).at(path[i]);
    state = step.target;
    real.push_back(i == 0 ? std::move(step)
                          : unswap.real_step(std::move(step), real.back().target, semantics));
    unswap.note(applied[i]);
    for (const std::uint32_t id : applied[i]) state = swapped(swaps[id], state);
  }
  return real;
}

}  // namespace hone::detail
