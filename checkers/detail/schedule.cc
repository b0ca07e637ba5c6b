#include "hone/checkers/detail/schedule.h"

#include <algorithm>
#include <array>

#include <absl/strings/str_split.h>

namespace hone::detail {
namespace {

/// What kind of model a rung is for.
enum Suits : std::uint8_t { Arithmetic = 1, Bits = 2, Any = Arithmetic | Bits };

struct Rung {
  Suits suits;
  double weight;
  const char* options;
};

constexpr auto kLadder = std::to_array<Rung>({
    {Bits, 1, "domain=pred-cart refinement=ucb granularity=local"},
    {Arithmetic, 2, "domain=pred-cart refinement=seq-itp interpolation=projection granularity=local"},
    {Any, 1, "domain=expl initprec=allvars"},
});

/// For a domain that the user has chosen.
constexpr auto kRefinementLadder = std::to_array<Rung>({
    {Bits, 1, "refinement=ucb"},
    {Any, 1, "refinement=seq-itp"},
    {Arithmetic, 1, "refinement=ucb"},
});

bool has_bits(Sort sort) {
  return sort.is_array() ? has_bits(sort.index()) || has_bits(sort.element())
                         : sort.is_bit_vector() || sort.is_float();
}

Settings settings_of(const Rung& rung) {
  Options options;
  for (const auto setting : absl::StrSplit(rung.options, ' ')) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(setting, '=');
    options.set(parts.first, parts.second);
  }
  return options.settings();
}

}  // namespace

std::vector<Configuration> schedule(const Context& ctx, const Program& program, const Options& options,
                                    bool own_domain) {
  const bool bits = std::ranges::any_of(
      program.variables, [&](const Variable& variable) { return has_bits(ctx.sort(variable.term)); });
  const bool fixed = own_domain || options.is_set("domain") || options.is_set("abstractor");
  std::vector<Configuration> chosen;
  std::optional<std::string> conflict;
  for (const Rung& rung : fixed ? std::span<const Rung>(kRefinementLadder) : kLadder) {
    if ((rung.suits & (bits ? Bits : Arithmetic)) == 0) continue;
    const CegarOptions cegar = options.over(settings_of(rung)).cegar;
    if (const auto why = own_domain ? std::nullopt : find_conflict(cegar)) {
      conflict = why;
    } else if (std::ranges::count(chosen, cegar, &Configuration::options) == 0) {
      chosen.push_back({rung.options, cegar, rung.weight});
    }
  }
  if (chosen.empty()) throw InputError("hone", "these options do not go together: " + conflict.value_or(""));
  return chosen;
}

}  // namespace hone::detail
