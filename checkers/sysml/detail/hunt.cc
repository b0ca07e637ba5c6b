#include <random>

#include "hone/checkers/enumerator/search.h"
#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/sysml/detail/tiers.h"

namespace hone::sysml::detail {
namespace {

std::vector<Number> constants_in(Context& ctx, const Problem& problem, const Input& input) {
  constexpr std::size_t most = 16;
  std::vector<Number> constants;
  for (const Check& check : problem.checks) {
    const std::vector<Term> parts = subterms(ctx, std::array{check.assumed, check.holds});
    if (std::ranges::count(parts, input.variable) == 0) continue;
    for (const Term part : parts) {
      if (!ctx.is_constant(part) || !ctx.sort(part).is_numeric() || constants.size() == most) continue;
      const Number value =
          input.kind == Input::Kind::Real ? ctx.value(part).number() : ctx.value(part).number().floor();
      if (std::ranges::count(constants, value) == 0) constants.push_back(value);
    }
  }
  return constants;
}

/// The standard distributions differ between libraries, and a seed must give the same report everywhere.
class Sampler {
 public:
  explicit Sampler(std::uint64_t seed) : engine_(seed) {}

  Number draw(const Input& input, const Ground& ground) {
    constexpr std::int64_t outside_one_in = 8;
    constexpr std::int64_t steps = 1'000'000;
    const bool is_outside = input.is_number() && below(outside_one_in) == 0;
    const Number& lo = is_outside ? ground.outer_lo : ground.lo;
    const Number& hi = is_outside ? ground.outer_hi : ground.hi;
    const Number fraction = Number(below(steps)) / steps;
    const Number span = input.kind == Input::Kind::Real ? hi - lo : hi - lo + 1;
    Number value = lo + (span * fraction);
    if (input.is_number() && below(2) == 0) {
      // In a wide range, an even draw would never come near zero.
      constexpr std::int64_t magnitudes = 30;
      const Number offset = span * (2 * fraction - 1) / Number::power_of_two(below(magnitudes));
      const Number centre = std::clamp(Number(0), lo, hi);
      value = std::clamp(centre + offset < lo || centre + offset > hi ? centre - offset : centre + offset, lo,
                         hi);
    }
    return input.kind == Input::Kind::Real ? value : value.floor();
  }

 private:
  std::int64_t below(std::int64_t limit) {
    return static_cast<std::int64_t>(engine_() % static_cast<std::uint64_t>(limit));
  }

  std::mt19937_64 engine_;
};

class Hunt {
 public:
  explicit Hunt(Inquiry& inquiry)
      : inquiry_(inquiry),
        problem_(inquiry.problem()),
        edges_(edge_values(inquiry)),
        catches_(problem_.checks.size()) {}

  void run() {
    try_edges();
    Sampler sampler(inquiry_.report().seed);
    Configuration sample(edges_.size());
    for (std::uint64_t i = 0; i < inquiry_.settings().max_examples && !sample.empty(); ++i) {
      for (std::size_t at = 0; at < sample.size(); ++at)
        sample[at] = sampler.draw(problem_.inputs[at], inquiry_.grounds()[at]);
      attempt(sample);
    }
    for (std::size_t i = 0; i < problem_.requirements.size() && !sample.empty(); ++i) {
      if (inquiry_.has_applied(i)) continue;
      const Requirement& missed = problem_.requirements[i];
      const Queries::Result ground =
          inquiry_.queries().solve(inquiry_.ctx().all({missed.applies, missed.assumed}));
      if (ground.answer == Answer::Sat) attempt(ground.model);
    }
    for (std::size_t check = 0; check < catches_.size(); ++check) {
      if (const auto& caught = catches_[check]) add_boundaries(inquiry_, check, *caught, edges_);
    }
  }

 private:
  void try_edges() {
    const Configuration usual = inquiry_.usual();
    attempt(usual);
    std::vector<std::size_t> sizes;
    for (std::size_t at = 0; at < edges_.size(); ++at) {
      sizes.push_back(edges_[at].size());
      Configuration varied = usual;
      for (const Number& edge : edges_[at]) {
        varied[at] = edge;
        attempt(varied);
      }
    }
    if (sizes.size() < 2) return;
    Configuration combined = usual;
    witness::find_combination(sizes, witness::kDefaultBound, [&](std::span<const std::size_t> places) {
      for (std::size_t at = 0; at < places.size(); ++at) combined[at] = edges_[at][places[at]];
      attempt(combined);
      return false;
    });
  }

  void attempt(const Configuration& configuration) {
    const std::vector<Outcome> outcomes = inquiry_.judge(configuration);
    for (std::size_t check = 0; check < outcomes.size(); ++check) {
      if (outcomes[check] != Outcome::Violated || catches_[check]) continue;
      const Configuration simplest = shrunk(inquiry_, configuration, [&](const Configuration& simpler) {
        return inquiry_.oracle().judge(simpler)[check] == Outcome::Violated;
      });
      inquiry_.record(simplest, Tier::Hunt);
      catches_[check] = simplest;
    }
  }

  Inquiry& inquiry_;
  const Problem& problem_;
  std::vector<std::vector<Number>> edges_;
  std::vector<std::optional<Configuration>> catches_;
};

}  // namespace

std::vector<std::vector<Number>> edge_values(Inquiry& inquiry) {
  std::vector<std::vector<Number>> all;
  for (const Input& input : inquiry.problem().inputs) {
    const Ground& ground = inquiry.grounds()[all.size()];
    std::vector<Number>& values = all.emplace_back();
    const auto add = [&](const Number& value) {
      if (value >= ground.outer_lo && value <= ground.outer_hi && std::ranges::count(values, value) == 0)
        values.push_back(value);
    };
    for (Number index = 0; !input.is_number() && index <= ground.hi; index += 1) add(index);
    if (!input.is_number()) continue;
    const witness::Candidates<Number> plain = witness::integer_classes(witness::Range<Number>{-1, 1});
    const std::vector<Number> constants = constants_in(inquiry.ctx(), inquiry.problem(), input);
    for (const auto& edge : witness::candidates(witness::Range{ground.lo, ground.hi}, plain)) add(edge.value);
    const Number hair = input.kind == Input::Kind::Real ? Number(1) / 1'000'000 : 1;
    for (const Number& outside : {ground.lo - hair, ground.hi + hair, ground.lo - 1, ground.hi + 1})
      add(outside);
    for (const auto& edge :
         witness::candidates(witness::Range{ground.outer_lo, ground.outer_hi}, plain, constants))
      add(edge.value);
  }
  return all;
}

void hunt(Inquiry& inquiry) { Hunt(inquiry).run(); }

}  // namespace hone::sysml::detail
