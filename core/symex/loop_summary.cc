// Rounds are numbered from 0, modulo 2^64. The summary is the state after round `last`.
#include "hone/core/symex/loop_summary.h"

#include <algorithm>
#include <map>
#include <memory>

#include <absl/container/flat_hash_set.h>

namespace hone::symex {
namespace {

constexpr std::uint32_t kRoundBits = 64;

/// The indices `first + round * stride`, counted in their lowest bits.
struct Stripe {
  Id first;
  Id index;  ///< As the round computes it.
  Id element;
};

struct Sweep {
  Word stride = 0;  ///< Without its sign.
  bool descends = false;
  std::vector<Stripe> stripes = {};
};

/// The arrays of a summary keep it alive, since they work out an element only when that is read.
class ClosedForms : public std::enable_shared_from_this<ClosedForms> {
 public:
  ClosedForms(Dag& dag, Arrays& arrays, Round round) : dag_(dag), arrays_(arrays), round_(std::move(round)) {
    for (const Round::Change& change : round_.changes) {
      if (change.sort.is_array()) starts_.emplace(change.before, change.start);
      if (!change.sort.is_bit_vector() || change.sort.width() > kRoundBits) continue;
      const Id step = dag_.apply(Op::BvSub, change.after, change.before);
      if (dag_.is_constant(step)) counters_.emplace(change.before, Counter{change.start, step});
    }
  }

  Summary summary() {
    const Id last = dag_.symbol(kRoundBits);
    std::map<ArrayId, Sweep> sweeps;
    for (const Round::Change& change : round_.changes) {
      if (auto sweep = change.sort.is_array() ? find_sweep(change) : std::nullopt)
        sweeps.emplace(change.before, std::move(*sweep));
    }
    sweeps_ = std::move(sweeps);
    Instance final_round{last};
    Summary result{{}, in(final_round, round_.completes), kNo};
    for (const Id earlier : turning_points()) {
      Instance instance{earlier};
      const Id completes = in(instance, round_.completes);
      result.holds = dag_.both(result.holds, dag_.either(dag_.below(last, earlier), completes));
    }
    for (const Round::Change& change : round_.changes) {
      const auto sweep = change.sort.is_array() ? sweeps_.find(change.before) : sweeps_.end();
      if (sweep != sweeps_.end()) {
        result.fails = dag_.either(result.fails, strays(sweep->second, final_round));
        result.values.push_back(swept(change.start, sweep->second, last));
      } else {
        result.values.push_back(change.sort.is_array() ? arrays_.any(change.sort)
                                                       : in(final_round, change.after));
      }
    }
    return result;
  }

 private:
  struct Counter {
    Id start;
    Id step;
  };
  struct Instance {
    Id round;
    absl::flat_hash_map<Id, Id> values = {};
  };

  Id round_number(Word value) { return dag_.constant(kRoundBits, value); }

  /// What a value of the executed round is in the round of an instance.
  Id in(Instance& instance, Id value) {
    const auto of = [&](Id id) {
      return id < round_.first_node || dag_.is_constant(id) ? id : instance.values.at(id);
    };
    post_order(
        dag_, value,
        [&](Id id) { return id < round_.first_node || dag_.is_constant(id) || instance.values.contains(id); },
        [&](Id id) {
          const Dag::Node node = dag_[id];
          std::array<Id, 3> arguments{};
          for (std::size_t i = 0; i < node.arity; ++i) arguments.at(i) = of(node.arguments.at(i));
          Id result = kNo;
          if (node.kind == Dag::Kind::Symbol) {
            result = counters_.contains(id) ? counted(counters_.at(id), instance.round)
                                            : unknown(id, instance.round);
          } else if (node.kind == Dag::Kind::Read) {
            result = element(id, arguments[0], instance.round);
          } else if (node.kind == Dag::Kind::Cases) {
            std::vector cases(dag_.cases(id).begin(), dag_.cases(id).end());
            for (Case& each : cases) each.condition = of(each.condition);
            result = dag_.one_of(std::move(cases));
          } else {
            result = dag_.apply_like(dag_, id, std::span(arguments).first(node.arity));
          }
          instance.values.emplace(id, result);
        });
    return of(value);
  }

  Id counted(Counter counter, Id round) {
    return dag_.apply(Op::BvAdd, counter.start,
                      dag_.apply(Op::BvMul, dag_.resize(round, dag_.width(counter.step)), counter.step));
  }

  /// A value that each round has of its own.
  Id unknown(Id node, Id round) {
    const auto [place, is_new] = unknowns_.try_emplace(node);
    if (is_new) place->second = arrays_.anonymous();
    return dag_.read(place->second, round, dag_.width(node));
  }

  Id element(Id read, Id index, Id round) {
    const ArrayId array = dag_[read].detail;
    if (array < round_.first_array) return dag_.read(array, index, dag_.width(read));
    const auto sweep = sweeps_.find(array);
    if (sweep == sweeps_.end()) return unknown(read, round);
    Id is_written = kNo;
    for (const Stripe& stripe : sweep->second.stripes) {
      const auto [writer, is_hit] = writer_of(sweep->second, stripe, index);
      is_written = dag_.either(is_written, dag_.both(is_hit, dag_.below(writer, round)));
    }
    const Id untouched = arrays_.read(starts_.at(array), index);
    return dag_.ite(is_written, unknown(read, round), untouched);
  }

  /// The last rounds before a counter would wrap around. A loop that gets past one has completed it, which is
  /// how most loops are seen not to get that far.
  std::vector<Id> turning_points() {
    absl::flat_hash_set<Id> seen;
    post_order(
        dag_, round_.completes, [&](Id id) { return id < round_.first_node || seen.contains(id); },
        [&](Id id) { seen.insert(id); });
    std::vector<Id> points;
    for (const auto& [unknown, counter] : counters_) {
      const std::uint32_t width = dag_.width(unknown);
      const Word sign = Word{1} << (width - 1);
      const bool descends = dag_[counter.step].low >= sign;
      const Id stride = descends ? dag_.apply(Op::BvNeg, counter.step, counter.step) : counter.step;
      for (const Word edge : seen.contains(unknown) ? std::vector{Word{0}, sign} : std::vector<Word>()) {
        const Id room = descends ? dag_.apply(Op::BvSub, counter.start, dag_.constant(width, edge))
                                 : dag_.apply(Op::BvSub, dag_.constant(width, edge - 1), counter.start);
        points.push_back(dag_.resize(dag_.apply(Op::BvUdiv, room, stride), kRoundBits));
      }
    }
    return points;
  }

  /// Only a guess: what it is if all unknowns are 0.
  Word sample(Id value) {
    absl::flat_hash_map<Id, Id> values;
    post_order(
        dag_, value, [&](Id id) { return values.contains(id); },
        [&](Id id) {
          const Dag::Node node = dag_[id];
          std::vector<Id> arguments;
          for (std::size_t i = 0; i < node.arity; ++i) arguments.push_back(values.at(node.arguments.at(i)));
          Id result = node.kind == Dag::Kind::Constant ? id : dag_.constant(node.width, node.low);
          if (node.kind == Dag::Kind::Operator) result = dag_.apply_like(dag_, id, arguments);
          values.emplace(id, result);
        });
    return dag_[values.at(value)].low;
  }

  Id lowest_bits(Id index) { return dag_.resize(index, kRoundBits); }

  /// The stripes must lie within one stride of each other, so that no two rounds write one element.
  std::optional<Sweep> find_sweep(const Round::Change& change) {
    constexpr std::size_t most_stripes = 32;
    constexpr Word longest_stride = 1U << 16U;
    const auto indices = arrays_.written(change.after, change.before);
    if (!indices || indices->empty() || indices->size() > most_stripes || change.sort.element().is_array() ||
        dag_.width(indices->front()) < kRoundBits)
      return std::nullopt;
    Instance first{round_number(0)};
    Instance second{round_number(1)};
    const Id origin = lowest_bits(in(first, indices->front()));
    const auto step = static_cast<std::int64_t>(
        sample(dag_.apply(Op::BvSub, lowest_bits(in(second, indices->front())), origin)));
    Sweep sweep{static_cast<std::uint64_t>(step < 0 ? -static_cast<Word>(step) : step), step < 0};
    std::vector<std::int64_t> offsets;
    for (const Id index : *indices) {
      const Id offset = dag_.apply(Op::BvSub, lowest_bits(in(first, index)), origin);
      if (!dag_.is_constant(offset)) return std::nullopt;
      offsets.push_back(static_cast<std::int64_t>(dag_[offset].low));
      sweep.stripes.push_back({in(first, index), index, arrays_.read(change.after, index)});
    }
    const auto [least, greatest] = std::ranges::minmax(offsets);
    const Word span = static_cast<std::uint64_t>(greatest) - static_cast<std::uint64_t>(least);
    return span < sweep.stride && sweep.stride <= longest_stride ? std::optional(sweep) : std::nullopt;
  }

  Id index_in(const Sweep& sweep, const Stripe& stripe, Id round) {
    const Id way = dag_.apply(Op::BvMul, round, round_number(sweep.stride));
    const Id low = dag_.apply(sweep.descends ? Op::BvSub : Op::BvAdd, lowest_bits(stripe.first), way);
    const std::uint32_t rest = dag_.width(stripe.first) - kRoundBits;
    return rest == 0 ? low : dag_.apply(Op::Concat, dag_.extract(stripe.first, kRoundBits, rest), low);
  }

  /// The one round that may write an element, and whether it does.
  std::pair<Id, Id> writer_of(const Sweep& sweep, const Stripe& stripe, Id index) {
    const Id first = lowest_bits(stripe.first);
    const Id way = sweep.descends ? dag_.apply(Op::BvSub, first, lowest_bits(index))
                                  : dag_.apply(Op::BvSub, lowest_bits(index), first);
    const Id round = dag_.apply(Op::BvUdiv, way, round_number(sweep.stride));
    return {round, dag_.equal(index_in(sweep, stripe, round), index)};
  }

  /// Whether a round writes elsewhere than the sweep says, or is so late that indices could repeat.
  Id strays(const Sweep& sweep, Instance& instance) {
    Id is_right = dag_.below(instance.round, round_number((ones(kRoundBits) / sweep.stride) - 1));
    for (const Stripe& stripe : sweep.stripes) {
      const Id written = in(instance, stripe.index);
      is_right = dag_.both(is_right, dag_.equal(written, index_in(sweep, stripe, instance.round)));
    }
    return dag_.negate(is_right);
  }

  ArrayId swept(ArrayId start, const Sweep& sweep, Id last) {
    return arrays_.changed(start, [self = shared_from_this(), &sweep, last](Id index, Id element) {
      Dag& dag = self->dag_;
      for (const Stripe& stripe : sweep.stripes) {
        const auto [round, is_hit] = self->writer_of(sweep, stripe, index);
        const Id is_written = dag.both(is_hit, dag.negate(dag.below(last, round)));
        Instance instance{round};
        if (is_written != kNo) element = dag.ite(is_written, self->in(instance, stripe.element), element);
      }
      return element;
    });
  }

  Dag& dag_;
  Arrays& arrays_;
  Round round_;
  std::map<Id, Counter> counters_;  // These three by the unknown of the executed round.
  std::map<ArrayId, ArrayId> starts_;
  std::map<ArrayId, Sweep> sweeps_;
  absl::flat_hash_map<Id, ArrayId> unknowns_;
};

}  // namespace

Summary summarise(Dag& dag, Arrays& arrays, Round round) {
  return std::make_shared<ClosedForms>(dag, arrays, std::move(round))->summary();
}

}  // namespace hone::symex
