// Abstract interpretation with one range for each variable at each loop head. A bound that keeps growing
// jumps to the next of the program's constants or of the powers of two. Intervals are split only to exclude
// the errors.

#include <algorithm>
#include <cmath>
#include <set>

#include "hone/analysis/guessed/detail/block_flow.h"
#include "hone/analysis/guessed/engines.h"
#include "hone/core/passes/blocks.h"
#include "hone/solver/interval_search.h"

namespace hone {
namespace {

/// Closed under negation.
std::set<double> thresholds_of(const Context& ctx, const Program& blocks) {
  constexpr int greatest_power = 64;
  std::set<double> thresholds{0};
  const auto add = [&](double number) { thresholds.insert({number, -number}); };
  add(std::numeric_limits<double>::infinity());
  for (int power = -8; power <= greatest_power; ++power) add(std::ldexp(1, power));
  for (const Term term : subterms(ctx, detail::terms_of_blocks(blocks))) {
    if (ctx.is_constant(term) && Range::suits(ctx.sort(term)))
      add(Range::of(ctx.sort(term), ctx.value(term)).low);
  }
  return thresholds;
}

class FloatRangeEngine final : public Engine<Program> {
 public:
  FloatRangeEngine(Session& session, const Program& blocks)
      : ctx_(session.ctx), budget_(session.budget), blocks_(blocks) {}

  Result<Program> check() override {
    if (!has_float_arithmetic(ctx_, detail::terms_of_blocks(blocks_)))
      return Unknown{"there is no arithmetic on floats"};
    if (blocks_.locations[blocks_.initial].error) return Unknown{"the start is an error"};
    thresholds_ = thresholds_of(ctx_, blocks_);
    tracked_ = detail::live_variables(ctx_, blocks_);
    for (std::vector<Term>& variables : tracked_)
      std::erase_if(variables, [&](Term variable) { return !Range::suits(ctx_.sort(variable)); });
    // Ranges that have nearly settled when they jump do not drive each other up.
    for (const std::size_t delay : {4, 100}) {
      find_fixed_point(delay);
      if (const auto result = judge()) return *result;
      if (detail::inner_locations(blocks_).empty()) break;
    }
    return Unknown{"ranges of floats do not exclude the errors"};
  }

 private:
  static constexpr double kLongestWhole = 0x1p51;
  static constexpr std::size_t kEffortForHull = 30'000;
  static constexpr std::size_t kEffortForProof = 2'000'000;

  Term taking(const Program::Edge& edge) const {
    return ctx_.all({invariant_.at.at(edge.source), relation_of(edge).guard()});
  }

  Range widened(Sort sort, const Range& old, Range grown) const {
    if (grown.high > old.high)
      grown.high = std::max(grown.high, rounded_to(sort, *thresholds_.lower_bound(grown.high)));
    if (grown.low < old.low)
      grown.low = std::min(grown.low, -rounded_to(sort, *thresholds_.lower_bound(-grown.low)));
    if (!sort.is_float() && grown.high > kLongestWhole) grown.high = std::numeric_limits<double>::infinity();
    if (!sort.is_float() && grown.low < -kLongestWhole) grown.low = -std::numeric_limits<double>::infinity();
    return grown.meet(Range::all(sort));
  }

  /// Whether the ranges at its target grew.
  bool follow(const Program::Edge& edge, bool widens) {
    budget_.poll();
    const std::vector<Term>& variables = tracked_[edge.target];
    std::vector<Term> values = variables;
    std::ranges::transform(values, values.begin(), relation_of(edge).after(ctx_));
    const auto reached = IntervalSearch(ctx_, taking(edge), values, values).hull(kEffortForHull);
    if (!reached) return false;
    std::vector<Range>& ranges = ranges_.try_emplace(edge.target, *reached).first->second;
    std::vector<Term> bounds;
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      const Range grown = ranges[i].join((*reached)[i]);
      ranges[i] = widens ? widened(ctx_.sort(variables[i]), ranges[i], grown) : grown;
      bounds.push_back(is_within(ctx_, variables[i], ranges[i]));
    }
    return std::exchange(invariant_.at.at(edge.target), ctx_.all(bounds)) != ctx_.all(bounds);
  }

  void find_fixed_point(std::size_t delay) {
    invariant_ = detail::only_the_start(blocks_);
    ranges_.clear();
    const std::vector<EdgeId> order = detail::edges_in_flow_order(blocks_);
    bool grew = true;
    for (std::size_t round = 0; std::exchange(grew, false); ++round) {
      for (const EdgeId id : order) {
        const Program::Edge& edge = blocks_.edges[id];
        if (edge.target != blocks_.initial && !blocks_.locations[edge.target].error)
          grew = follow(edge, round >= delay) || grew;
      }
    }
  }

  /// Nothing if it stays open whether an error can be reached.
  std::optional<Result<Program>> judge() const {
    for (EdgeId id = 0; id < blocks_.edges.size(); ++id) {
      const Program::Edge& edge = blocks_.edges[id];
      if (!blocks_.locations[edge.target].error) continue;
      IntervalSearch search(ctx_, taking(edge));
      const Answer answer = search.check(kEffortForProof, budget_);
      if (answer == Answer::Unsat) continue;
      if (answer == Answer::Unknown || edge.source != blocks_.initial) return std::nullopt;
      Run run{{}, {{id, {}}}};
      for (const Variable& variable : blocks_.variables) run.initial.push_back(search.value(variable.term));
      for (const Term local : relation_of(edge).locals()) run.steps[0].choices.push_back(search.value(local));
      return Unsafe<Run>{std::move(run)};
    }
    return Safe<Proof>{invariant_};
  }

  Context& ctx_;
  const Budget& budget_;
  const Program& blocks_;
  std::set<double> thresholds_;
  std::vector<std::vector<Term>> tracked_;
  std::map<LocationId, std::vector<Range>> ranges_;
  Program::Invariant invariant_;
};

}  // namespace

std::unique_ptr<Engine<Program>> make_float_range_engine(Session& session, const Program& blocks) {
  return std::make_unique<FloatRangeEngine>(session, blocks);
}

}  // namespace hone
