#include "hone/checkers/portfolio/selection.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "hone/checkers/portfolio/plans.h"

namespace hone::detail {
namespace {

[[noreturn]] void refuse(const std::string& conflict) {
  throw InputError("hone", "these options do not go together: " + conflict);
}

bool is_portfolio(const std::string& engine) { return engine == "auto" || engine == "own"; }

/// What the rung chooses, without what the user has chosen instead.
std::string left_open(const Rung& rung, const Options& options) {
  const auto is_open = [&](auto setting) {
    const std::string name(setting.substr(0, setting.find('=')));
    return name == "engine" || !options.is_set(name);
  };
  return absl::StrJoin(absl::StrSplit(rung.options, ' ', is_open), " ");
}

Settings own_settings(const std::string& text) {
  Options options;
  for (const auto setting : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    const std::vector<std::string> parts = absl::StrSplit(setting, absl::MaxSplits('=', 1));
    options.set(parts[0], parts.size() > 1 ? parts[1] : "true");
  }
  return options.settings();
}

/// The engine that the user names, or that their other choices need.
std::string wanted_engine(const Options& options, OwnParts own) {
  const std::string& named = options.settings().engine;
  const bool tunes_cegar = own.domain || own.refuter || options.is_set("domain") ||
                           options.is_set("refinement") || options.is_set("abstractor");
  if (tunes_cegar && named == "zones") refuse("the zone engine keeps data explicit, and refines nothing");
  return tunes_cegar && is_portfolio(named) ? "cegar" : named;
}

bool is_wanted(const Rung& rung, const std::string& wanted) {
  const std::string engine = own_settings(rung.options).engine;
  return is_portfolio(wanted) ? rung.weight > 0 && (wanted == "auto" || engine != "z3-spacer")
                              : engine == wanted;
}

bool search_alike(const Settings& a, const Settings& b) {
  const auto parts = [](const Settings& of) {
    return std::tie(of.engine, of.cegar, of.pdr, of.bits, of.liveness, of.mdd, of.guessing, of.simplification,
                    of.reverse, of.array_cells, of.max_depth);
  };
  return parts(a) == parts(b);
}

/// Leaves out configurations that conflict with the user's options, or that these make the same as an earlier
/// one.
struct Selection {
  void add(const Configuration& configuration, const Options& options, OwnParts own) {
    const Settings settings = settings_of(configuration, options);
    if (const auto why =
            settings.engine == "cegar" && !own.domain ? find_conflict(settings.cegar) : std::nullopt) {
      conflict = why;
      return;
    }
    const auto is_same = [&](const Configuration& other) {
      return other.form == configuration.form && search_alike(settings, settings_of(other, options));
    };
    if (std::ranges::none_of(chosen, is_same)) chosen.push_back(configuration);
  }

  std::vector<Configuration> chosen;
  std::optional<std::string> conflict;
};

std::vector<Configuration> listed(std::size_t forms, const Options& options) {
  std::vector<Configuration> chosen;
  for (const auto text : absl::StrSplit(options.settings().portfolio, ';', absl::SkipWhitespace())) {
    for (std::size_t form = 0; form < forms; ++form)
      chosen.push_back({std::string(absl::StripAsciiWhitespace(text)), 1, form});
    if (const auto conflict = find_conflict(settings_of(chosen.back(), options).cegar)) refuse(*conflict);
  }
  if (chosen.empty()) throw InputError("--portfolio", "it lists no configuration");
  return chosen;
}

std::span<const Rung> rungs_for(unsigned features, const std::string& wanted) {
  if ((features & Live) != 0) return liveness_rungs();
  if (!is_portfolio(wanted)) return default_rungs();
  if ((features & FromC) != 0) return c_rungs();
  if ((features & Circuit) != 0) return circuit_rungs();
  return (features & Counters) != 0 ? net_rungs() : default_rungs();
}

/// `--search` orders zones too.
ZoneOptions::Order zone_order(CegarOptions::Search search) {
  switch (search) {
    case CegarOptions::Search::BreadthFirst: return ZoneOptions::Order::BreadthFirst;
    case CegarOptions::Search::DepthFirst: return ZoneOptions::Order::DepthFirst;
    default: refuse("zones are searched in the orders of --zone-order only");
  }
}

}  // namespace

Settings settings_of(const Configuration& configuration, const Options& options) {
  const Settings own = own_settings(configuration.options);
  Settings settings = options.over(own);
  if (is_portfolio(settings.engine)) settings.engine = own.engine;
  if (is_portfolio(settings.engine))
    throw InputError("hone", "the configuration '" + configuration.options + "' names no engine");
  if (settings.engine == "zones" && options.is_set("search") && !options.is_set("zone-order"))
    settings.zones.order = zone_order(settings.cegar.search);
  return settings;
}

std::vector<Configuration> schedule(std::span<const unsigned> forms, const Options& options, OwnParts own) {
  if (options.is_set("portfolio")) return listed(forms.size(), options);
  const std::string wanted = wanted_engine(options, own);
  const bool fixed =
      wanted == "cegar" && (own.domain || options.is_set("domain") || options.is_set("abstractor"));
  Selection selection;
  for (const Rung& rung : fixed ? refinement_rungs() : rungs_for(forms[0], wanted)) {
    for (std::size_t form = 0; form < forms.size(); ++form) {
      if ((forms[form] & rung.with) == rung.with && (forms[form] & rung.without) == 0 &&
          is_wanted(rung, wanted))
        selection.add({left_open(rung, options), rung.weight > 0 ? rung.weight : 1, form}, options, own);
    }
  }
  if (selection.chosen.empty() && selection.conflict) refuse(*selection.conflict);
  // The engine itself then says why it cannot take the model.
  return selection.chosen.empty() ? std::vector<Configuration>{{"engine=" + wanted}} : selection.chosen;
}

}  // namespace hone::detail
