#include "hone/checkers/detail/schedule.h"

#include <algorithm>
#include <array>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

namespace hone::detail {
namespace {

/// What kind of model a rung is for. A discrete one is of either other kind too.
enum Suits : std::uint8_t { Arithmetic = 1, Bits = 2, Discrete = 4, Any = Arithmetic | Bits };

struct Rung {
  Suits suits;
  double weight;
  const char* options;
};

// Explicit search could fill any memory on an infinite model, and take the other rungs down with it.
constexpr auto kAllValues = "domain=expl initprec=allvars refinement=unsat-core max-nodes=4000000";

constexpr auto kLadder = std::to_array<Rung>({
    {Discrete, 2, kAllValues},
    {Bits, 1, "domain=pred-cart refinement=ucb granularity=local"},
    {Any, 2, "domain=pred-cart refinement=pivot-itp granularity=local guess-invariants=on"},
    {Any, 1, kAllValues},
    {Arithmetic, 1, "domain=expl-pred-cart refinement=pivot-itp granularity=local guess-invariants=on"},
    {Bits, 1, "domain=expl-pred-cart refinement=ucb"},
    {Arithmetic, 1, "domain=pred-cart refinement=seq-itp granularity=local interpolation=farkas"},
});

/// For a domain that the user has chosen.
constexpr auto kRefinementLadder = std::to_array<Rung>({
    {Bits, 1, "refinement=ucb"},
    {Any, 2, "refinement=seq-itp"},
    {Any, 1, "refinement=pivot-itp"},
    {Arithmetic, 1, "refinement=ucb"},
});

bool has_bits(Sort sort) {
  return sort.is_array() ? has_bits(sort.index()) || has_bits(sort.element())
                         : sort.is_bit_vector() || sort.is_float();
}

unsigned kind_of(const Context& ctx, const Program& program) {
  const auto count = [&](auto has_property) {
    return std::ranges::count_if(program.variables, has_property,
                                 [&](const Variable& variable) { return ctx.sort(variable.term); });
  };
  const auto small = count([](Sort sort) { return sort.is_bool() || sort.is_enum(); });
  return (count(has_bits) > 0 ? Bits : Arithmetic) |
         (2 * small > std::ssize(program.variables) ? Discrete : 0);
}

/// What the rung chooses, without what the user has chosen instead.
std::string name_of(const Rung& rung, const Options& options) {
  const auto is_left_open = [&](auto setting) {
    return !options.is_set(std::string(setting.substr(0, setting.find('='))));
  };
  return absl::StrJoin(absl::StrSplit(rung.options, ' ', is_left_open), " ");
}

[[noreturn]] void refuse(const std::string& conflict) {
  throw InputError("hone", "these options do not go together: " + conflict);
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
  const unsigned kind = kind_of(ctx, program);
  const bool fixed = own_domain || options.is_set("domain") || options.is_set("abstractor");
  std::vector<Configuration> chosen;
  std::optional<std::string> conflict;
  for (const Rung& rung : fixed ? std::span<const Rung>(kRefinementLadder) : kLadder) {
    if ((rung.suits & kind) == 0) continue;
    const CegarOptions cegar = options.over(settings_of(rung)).cegar;
    if (const auto why = own_domain ? std::nullopt : find_conflict(cegar)) {
      conflict = why;
    } else if (std::ranges::count(chosen, cegar, &Configuration::options) == 0) {
      chosen.push_back({name_of(rung, options), cegar, rung.weight});
    }
  }
  if (chosen.empty()) refuse(conflict.value_or(""));
  return chosen;
}

bool abstracts_data(const Options& options, bool own_parts) {
  const bool asked =
      own_parts || options.is_set("domain") || options.is_set("refinement") || options.is_set("abstractor");
  if (asked && options.settings().engine == "zones")
    refuse("the zone engine keeps data explicit, and refines nothing");
  return asked || options.settings().engine == "cegar";
}

CegarOptions timed_configuration(const Options& options) {
  const CegarOptions cegar = options.over(Options{{"refinement", "pivot-itp"}}.settings()).cegar;
  if (const auto conflict = find_conflict(cegar)) refuse(*conflict);
  return cegar;
}

ZoneOptions zone_configuration(const Options& options) {
  ZoneOptions zones = options.settings().zones;
  if (!options.is_set("search") || options.is_set("zone-order")) return zones;
  switch (options.settings().cegar.search) {
    case CegarOptions::Search::BreadthFirst: zones.order = ZoneOptions::Order::BreadthFirst; break;
    case CegarOptions::Search::DepthFirst: zones.order = ZoneOptions::Order::DepthFirst; break;
    default: refuse("zones are searched in the orders of --zone-order only");
  }
  return zones;
}

}  // namespace hone::detail
