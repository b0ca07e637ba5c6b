#include "hone/checkers/sysml/detail/tiers.h"

namespace hone::sysml::detail {
namespace {

using Test = std::function<bool(const Number&)>;

/// Halves the gap between a value that passes the test and one that does not, on a grid of `step`.
Number nearest_passing(Number passing, Number failing, const Number& step, const Test& test) {
  while ((passing - failing).abs() > step) {
    const Number middle = ((passing + failing) / (2 * step)).floor() * step;
    if (middle == passing || middle == failing || (middle < passing) == (middle < failing)) break;
    (test(middle) ? passing : failing) = middle;
  }
  return passing;
}

Number simplified(const Number& value, const Ground& ground, bool is_real, const Test& test) {
  constexpr int most_digits = 24;
  constexpr int small_steps = 4;
  Number origin = ground.simplest();
  if (value == origin || test(origin)) return origin;
  Number step = 1;
  for (int digits = 0; digits <= (is_real ? most_digits : 0); ++digits, step = step / 10) {
    const Number start = (origin / step).floor() * step;
    std::vector<Number> tries;
    for (int i = 1; i <= small_steps; ++i)
      tries.insert(tries.end(), {start + (step * i), start - (step * i)});
    tries.insert(tries.end(), {(value / step).floor() * step, (value / step).ceil() * step});
    for (const Number& near : tries) {
      if (test(near)) return nearest_passing(near, start, step, test);
    }
  }
  return value;
}

/// To nine decimals, or to nine digits if it is small.
Number rounded(const Number& value) {
  constexpr std::int64_t billion = 1'000'000'000;
  Number scale = billion;
  for (int i = 0; i < 9 && value.abs() * scale < billion / 1000; ++i) scale *= 10;
  return ((value * scale) + (Number(1) / 2)).floor() / scale;
}

Number just_past(const Number& inside, const Number& limit, Input::Kind kind) {
  const Number margin = kind == Input::Kind::Real ? (inside.abs() + 1) / Number::power_of_two(36) : 1;
  return inside < limit ? std::min(inside + margin, limit) : std::max(inside - margin, limit);
}

}  // namespace

Configuration shrunk(Inquiry& inquiry, Configuration configuration,
                     const std::function<bool(const Configuration&)>& keeps) {
  constexpr int most_rounds = 8;
  const std::vector<Input>& inputs = inquiry.problem().inputs;
  Configuration before;
  for (int round = 0; round < most_rounds && before != configuration; ++round) {
    before = configuration;
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      Ground ground = inquiry.grounds()[at];
      // A solver's model may lie beyond the fallback.
      ground.outer_lo = std::min(ground.outer_lo, configuration[at].floor());
      ground.outer_hi = std::max(ground.outer_hi, configuration[at].ceil());
      Configuration varied = configuration;
      configuration[at] = simplified(
          configuration[at], ground, inputs[at].kind == Input::Kind::Real, [&](const Number& value) {
            inquiry.session().budget.poll();
            varied[at] = value;
            return value >= ground.outer_lo && value <= ground.outer_hi && keeps(varied);
          });
    }
  }
  return configuration;
}

void add_boundaries(Inquiry& inquiry, std::size_t check, const Configuration& violating,
                    const std::vector<std::vector<Number>>& edges) {
  constexpr int most_flips = 4;
  constexpr int fine_bits = 64;
  const std::string& name = inquiry.problem().checks[check].name;
  std::vector<Boundary>& boundaries = inquiry.report().boundaries;
  for (std::size_t at = 0; at < edges.size(); ++at) {
    const Input& input = inquiry.problem().inputs[at];
    if (!input.is_number()) continue;
    Configuration varied = violating;
    const auto outcome = [&](const Number& value) {
      inquiry.session().budget.poll();
      varied[at] = value;
      return inquiry.oracle().judge(varied)[check];
    };
    const Test violates = [&](const Number& value) { return outcome(value) == Outcome::Violated; };
    std::set<Number> probes(edges[at].begin(), edges[at].end());
    probes.insert({violating[at], input.usual.value_or(violating[at])});
    const Number step = input.kind == Input::Kind::Real ? Number::power_of_two(-fine_bits) : 1;
    int flips = 0;
    for (auto low = probes.begin(), high = std::next(low); high != probes.end() && flips < most_flips;
         low = high++) {
      const bool starts_low = violates(*low);
      if (starts_low == violates(*high)) continue;
      const Number inside =
          nearest_passing(starts_low ? *low : *high, starts_low ? *high : *low, step, violates);
      // Where an assumption or the arithmetic ends, the check itself does not flip.
      const Number outside = just_past(inside, starts_low ? *high : *low, input.kind);
      const Boundary found{input.name, rounded(inside), input.unit, name};
      const auto is_same = [&](const Boundary& other) {
        return other.attribute == found.attribute && other.value == found.value && other.violated == name;
      };
      if (outcome(outside) != Outcome::Pass || std::ranges::any_of(boundaries, is_same)) continue;
      boundaries.push_back(found);
      ++flips;
    }
  }
}

}  // namespace hone::sysml::detail
