#include "hone/checkers/certifier/detail/boxes.h"

#include <algorithm>

#include "hone/solver/box_paths.h"

namespace hone::detail {
namespace {

std::vector<Term> cases_of(const Context& ctx, Term claim) {
  if (claim.is_false()) return {};
  if (ctx.op(claim) != Op::Or) return {claim};
  return {ctx.arguments(claim).begin(), ctx.arguments(claim).end()};
}

/// A claim as boxes over the variables that it mentions.
class BoxUnion {
 public:
  using Box = std::vector<Range>;

  /// Nothing unless each case is exactly a box.
  static std::optional<BoxUnion> of(const Context& ctx, Term claim, const BoxPaths& paths,
                                    const Budget& budget) {
    BoxUnion result;
    const std::vector<Term> variables = variables_of(ctx, claim);
    for (const Term variable : variables) {
      result.places_.push_back(paths.place_of(variable));
      result.sorts_.push_back(ctx.sort(variable));
    }
    for (const Term one : cases_of(ctx, claim)) {
      budget.poll();
      IntervalSearch search(ctx, one, variables);
      std::optional<Box> box = search.hull(0);
      if (!box || !search.holds_throughout(*box)) return std::nullopt;
      if (result.known_.insert(*box).second) result.boxes_.push_back(std::move(*box));
    }
    return result;
  }

  std::size_t size() const { return boxes_.size(); }

  BoxPaths::Box among_all_variables(std::size_t index, BoxPaths::Box states) const {
    for (std::size_t i = 0; i < places_.size(); ++i) states[places_[i]] = boxes_[index][i];
    return states;
  }

  bool includes(const BoxPaths::Box& states) const {
    constexpr std::size_t most_pieces = 2000;
    std::vector<Box> left(1);
    for (const std::size_t place : places_) left[0].push_back(states[place]);
    if (known_.contains(left[0])) return true;
    for (const Box& box : boxes_) {
      if (std::ranges::none_of(left, [&](const Box& piece) { return overlap(piece, box); })) continue;
      for (const Box& piece : std::exchange(left, {})) add_difference(piece, box, left);
      if (left.empty() || left.size() > most_pieces) break;
    }
    return left.empty();
  }

 private:
  static bool overlap(const Box& a, const Box& b) {
    return std::ranges::equal(a, b, [](const Range& x, const Range& y) { return !x.meet(y).is_empty(); });
  }

  /// Adds boxes that have all of `piece` that is outside `box`.
  void add_difference(Box piece, const Box& box, std::vector<Box>& out) const {
    if (!overlap(piece, box)) {
      out.push_back(std::move(piece));
      return;
    }
    for (std::size_t i = 0; i < piece.size(); ++i) {
      const Range own = piece[i];
      const Range common = own.meet(box[i]);
      const auto add = [&](const Range& outside) { out.emplace_back(piece)[i] = outside; };
      if (own.nan && !common.nan) add({.nan = true});
      if (own.has_numbers() && !common.has_numbers()) add({own.low, own.high});
      if (common.has_numbers() && own.low < common.low) add({own.low, next_in(sorts_[i], common.low, false)});
      if (common.has_numbers() && own.high > common.high)
        add({next_in(sorts_[i], common.high, true), own.high});
      piece[i] = common;
    }
  }

  std::vector<std::size_t> places_;
  std::vector<Sort> sorts_;
  std::vector<Box> boxes_;
  absl::flat_hash_set<Box> known_;
};

}  // namespace

bool is_closed_union_of_boxes(Context& ctx, const Program& program, const Regions& regions,
                              absl::FunctionRef<Term(LocationId)> claim_at, const Budget& budget) {
  // Below these, and without floats, a solver is as quick, and it shares no code with an engine.
  constexpr std::size_t fewest_cases = 8;
  constexpr std::size_t fewest_edges = 2000;
  std::vector<bool> ends(program.locations.size());
  std::vector<LocationId> sources;
  std::size_t cases = 0;
  for (const LocationId location : regions.order()) {
    ends[location] = regions.is_cut_point(location);
    if (!ends[location] && location != program.initial) continue;
    sources.push_back(location);
    if (ctx.op(claim_at(location)) == Op::Or) cases += ctx.arguments(claim_at(location)).size();
  }
  const auto is_float = [&](const Variable& variable) { return ctx.sort(variable.term).is_float(); };
  if (cases < fewest_cases && program.edges.size() < fewest_edges &&
      std::ranges::none_of(program.variables, is_float))
    return false;

  BoxPaths paths(ctx, program, std::move(ends), budget);
  std::map<LocationId, BoxUnion> unions;
  for (const LocationId location : sources) {
    std::optional<BoxUnion> boxes = BoxUnion::of(ctx, claim_at(location), paths, budget);
    if (!boxes) return false;
    unions.emplace(location, std::move(*boxes));
  }
  const auto is_claimed = [&](LocationId end, const BoxPaths::Box& states, std::span<const EdgeId> /*path*/) {
    return unions.at(end).includes(states);
  };
  for (const auto& [source, boxes] : unions) {
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      if (!paths.follow(source, boxes.among_all_variables(i, paths.all_states()), is_claimed)) return false;
    }
  }
  return true;
}

}  // namespace hone::detail
