#include "hone/analysis/guessed/detail/sampled_states.h"

#include <algorithm>
#include <array>

#include "hone/analysis/engines/detail/sampler.h"
#include "hone/analysis/guessed/detail/block_flow.h"
#include "hone/core/encoding.h"
#include "hone/core/passes/blocks.h"
#include "hone/core/tape.h"

namespace hone::detail {
namespace {

/// Unlike a `Walker`, which hunts for the edges of types, this wants many different ordinary states.
class StateSampler {
 public:
  StateSampler(const Context& ctx, const Program& blocks, std::span<const std::vector<Term>> live,
               const SamplingLimits& limits, std::uint64_t seed)
      : ctx_(ctx),
        blocks_(blocks),
        live_(live),
        limits_(limits),
        outgoing_(blocks.outgoing()),
        components_(strong_components(control_flow(blocks))),
        edge_values_(ctx, terms_of_blocks(blocks)),
        random_(seed),
        seen_(blocks.locations.size()),
        result_{std::vector<std::vector<SampledStates::State>>(blocks.locations.size()), std::nullopt} {
    for (const Program::Edge& edge : blocks.edges) steps_.push_back(compile(edge));
  }

  SampledStates run(const Budget& budget) && {
    for (std::size_t i = 0; i < limits_.walks && !result_.failure; ++i) walk(budget);
    return std::move(result_);
  }

 private:
  /// Both take the live variables of the source, and then the locals.
  struct Step {
    Tape guard;
    Tape successor;
  };

  Step compile(const Program::Edge& edge) const {
    const Relation& relation = relation_of(edge);
    std::vector<Term> inputs = live_[edge.source];
    inputs.insert(inputs.end(), relation.locals().begin(), relation.locals().end());
    TermMap<Term> values;
    for (const Update& update : relation.updates()) values[update.variable] = update.value;
    std::vector<Term> outputs = live_[edge.target];
    for (Term& output : outputs) output = values.contains(output) ? values.at(output) : output;
    return {Tape(ctx_, inputs, std::array{relation.guard()}), Tape(ctx_, inputs, outputs)};
  }

  Value draw(Sort sort, bool is_hard) {
    if (sort.is_array())
      return Value::filled(limits_.has_garbage && sort.element().is_int() ? kGarbage
                                                                          : draw(sort.element(), false));
    if (!sort.is_int()) return edge_values_.draw(sort, random_);
    if (random_() % odds_of_zero_ == 0) return 0;
    const auto small = static_cast<std::int64_t>(1 + (random_() % magnitude_));
    if (limits_.has_garbage && random_() % 2 == 0) return kGarbage;
    if (is_hard && random_() % 2 == 0) return edge_values_.draw(sort, random_).number() + small - 1;
    return random_() % 16 == 0 ? -small : small;
  }

  bool try_step(EdgeId edge, SampledStates::State& state, bool is_hard, Run& run) {
    auto& [guard, successor] = steps_[edge];
    std::vector<Value> choices;
    for (const Term local : relation_of(blocks_.edges[edge]).locals())
      choices.push_back(draw(ctx_.sort(local), is_hard));
    const auto evaluate = [&](Tape& tape) {
      for (std::size_t i = 0; i < state.size(); ++i) tape.input(i) = state[i];
      for (std::size_t i = 0; i < choices.size(); ++i) tape.input(state.size() + i) = choices[i];
      tape.run();
    };
    evaluate(guard);
    if (!guard.output(0).is_true()) return false;
    evaluate(successor);
    state.resize(live_[blocks_.edges[edge].target].size());
    for (std::size_t i = 0; i < state.size(); ++i) state[i] = successor.output(i);
    run.steps.push_back({edge, std::move(choices)});
    return true;
  }

  /// A loop that can be left in each round would seldom go far unless its own edges went first.
  std::vector<EdgeId> in_order_of_trial(LocationId from) {
    std::vector<EdgeId> edges = outgoing_[from];
    for (std::size_t i = edges.size(); i > 1; --i) std::swap(edges[i - 1], edges[random_() % i]);
    const bool stays = random_() % odds_of_leaving_ != 0;
    std::ranges::stable_sort(edges, {}, [&](EdgeId edge) {
      const LocationId target = blocks_.edges[edge].target;
      return std::pair(!blocks_.locations[target].error, (components_[target] == components_[from]) != stays);
    });
    return edges;
  }

  bool take_step(LocationId from, SampledStates::State& state, Run& run) {
    constexpr int easy_draws = 4;
    // The first step often has to meet assumptions on several inputs at once.
    const int rounds = run.steps.empty() ? 25 : 3;
    const std::vector<EdgeId> edges = in_order_of_trial(from);
    for (int round = 0; round < rounds; ++round) {
      for (const EdgeId edge : edges) {
        const bool is_fixed = relation_of(blocks_.edges[edge]).locals().empty();
        const int draws = blocks_.locations[blocks_.edges[edge].target].error || is_fixed ? 1 : easy_draws;
        for (int i = 0; i < draws && (round == 0 || !is_fixed); ++i) {
          if (try_step(edge, state, round > 2, run)) return true;
        }
      }
    }
    return false;
  }

  bool is_too_large(LocationId location, const SampledStates::State& state) const {
    for (std::size_t i = 0; i < state.size(); ++i) {
      const Number& number = state[i].number();
      if (ctx_.sort(live_[location][i]).is_numeric() &&
          std::max(number.numerator().bit_length(), number.denominator().bit_length()) > limits_.bits)
        return true;
    }
    return false;
  }

  /// Each state that has been met has the same chance of being kept.
  void keep(LocationId location, const SampledStates::State& state) {
    if (!seen_[location].insert(absl::HashOf(state)).second) return;
    std::vector<SampledStates::State>& kept = result_.at[location];
    if (kept.size() < limits_.states_at_a_location) {
      kept.push_back(state);
    } else if (const std::size_t place = random_() % seen_[location].size(); place < kept.size()) {
      kept[place] = state;
    }
  }

  void walk(const Budget& budget) {
    constexpr std::array<std::uint64_t, 4> magnitudes{4, 12, 30, 100};
    constexpr std::array<std::uint64_t, 4> odds{2, 3, 5, 10};
    magnitude_ = magnitudes.at(random_() % magnitudes.size());
    odds_of_zero_ = odds.at(random_() % odds.size());
    odds_of_leaving_ = odds.at(random_() % odds.size());
    LocationId location = blocks_.initial;
    Run run;
    Valuation start;
    for (const Variable& variable : blocks_.variables)
      start[variable.term] = run.initial.emplace_back(draw(ctx_.sort(variable.term), false));
    SampledStates::State state;
    for (const Term variable : live_[location]) state.push_back(start.at(variable));
    while (!blocks_.locations[location].error) {
      budget.poll();
      if (run.steps.size() == limits_.steps_of_a_walk || !take_step(location, state, run)) return;
      location = blocks_.edges[run.steps.back().edge].target;
      if (is_too_large(location, state)) return;
      keep(location, state);
    }
    result_.failure = std::move(run);
  }

  const Context& ctx_;
  const Program& blocks_;
  std::span<const std::vector<Term>> live_;
  SamplingLimits limits_;
  std::vector<std::vector<EdgeId>> outgoing_;
  std::vector<std::uint32_t> components_;
  std::vector<Step> steps_;
  Sampler edge_values_;
  Random random_;
  std::uint64_t magnitude_ = 1;
  std::uint64_t odds_of_zero_ = 1;
  std::uint64_t odds_of_leaving_ = 1;
  std::vector<absl::flat_hash_set<std::size_t>> seen_;
  SampledStates result_;
};

}  // namespace

SampledStates sample_states(const Context& ctx, const Program& blocks,
                            std::span<const std::vector<Term>> live, const SamplingLimits& limits,
                            std::uint64_t seed, const Budget& budget) {
  return StateSampler(ctx, blocks, live, limits, seed).run(budget);
}

}  // namespace hone::detail
