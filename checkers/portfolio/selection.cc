#include "hone/checkers/portfolio/selection.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/portfolio/options/spelling.h"
#include "hone/checkers/portfolio/plans.h"

namespace hone::detail {
namespace {

template <class Row>
const Row& row_named(const std::vector<Row>& rows, const std::string& name) {
  const auto found = std::ranges::find(rows, name, &Row::name);
  if (found == rows.end()) throw InputError("hone", "this checker has nothing by the name '" + name + "'");
  return *found;
}

bool is_portfolio(const std::string& engine) { return engine == "auto" || engine == "own"; }

/// The engine that the user names, or that their other choices need.
std::string wanted_engine(const Options& options, Features features) {
  const std::string& named = options.settings().engine;
  const bool tunes_cegar = std::ranges::any_of(
      std::array{"domain", "refinement", "abstractor", "load-precision", "save-precision"},
      [&](const char* name) { return options.is_set(name); });
  const ReadOptions::ForC& for_c = options.settings().read.c;
  if (is_portfolio(named) && !for_c.semantics.most_rounds.empty() && !for_c.ignores_bounds)
    return (features & feature::Threads) != 0 ? "ordering" : "symex";
  if (is_portfolio(named)) return tunes_cegar ? "cegar" : named;
  if (const EngineRow& engine = engine_of(options); tunes_cegar && engine.on_timed && !engine.uses_refuter)
    refuse_conflict("the engine " + named + " keeps data explicit, and refines nothing");
  return named;
}

bool search_alike(const Configuration& a, const Configuration& b) {
  const auto parts = [](const Settings& of) {
    return std::tie(of.engine, of.domain, of.refinement, of.cegar, of.pdr, of.bits, of.liveness, of.mdd,
                    of.guessing, of.threads, of.simplification, of.reverse, of.array_cells, of.measures,
                    of.words_as_integers, of.loop_powers, of.reduces_net, of.max_depth, of.read.values);
  };
  return a.form == b.form && parts(a.options.settings()) == parts(b.options.settings());
}

std::optional<std::string> conflict_in(const Configuration& member) {
  return engine_of(member.options).uses_domain ? find_conflict(member.options) : std::nullopt;
}

std::vector<Configuration> listed(std::size_t forms, const Options& options) {
  std::vector<Configuration> chosen;
  for (const auto text : absl::StrSplit(options.settings().portfolio, ';', absl::SkipWhitespace())) {
    Configuration member = configure({text.data(), text.size()}, options);
    if (const auto conflict = conflict_in(member)) refuse_conflict(*conflict);
    for (member.form = 0; member.form < forms; ++member.form) chosen.push_back(member);
  }
  if (chosen.empty()) throw InputError("--portfolio", "it lists no configuration");
  return chosen;
}

bool is_wanted(const PlanRow& row, const std::string& wanted, const Registry& registry) {
  if (!is_portfolio(wanted)) return row.engine == wanted;
  return row.weight > 0 && (wanted == "auto" || !row_named(registry.engines, row.engine).is_foreign);
}

/// Leaves out the rows that conflict with the user's options, or that these make the same as an earlier one.
std::vector<Configuration> planned(std::span<const Features> forms, const Options& options) {
  const std::string wanted = wanted_engine(options, forms[0]);
  std::vector<Configuration> chosen;
  std::optional<std::string> conflict;
  const bool has_domain = wanted == "cegar" && (options.is_set("domain") || options.is_set("abstractor"));
  for (const PlanRow& row : plan_for(forms[0], is_portfolio(wanted), has_domain, options.registry())) {
    if (!is_wanted(row, wanted, options.registry())) continue;
    for (std::size_t form = 0; form < forms.size(); ++form) {
      if ((forms[form] & row.needs) != row.needs || (forms[form] & row.excludes) != 0) continue;
      Configuration member = configure(absl::StrCat("engine=", row.engine, " ", row.options), options);
      member.weight = row.weight > 0 ? row.weight : 1;
      member.form = form;
      if (const auto why = conflict_in(member)) {
        conflict = why;
      } else if (std::ranges::none_of(
                     chosen, [&](const Configuration& other) { return search_alike(member, other); })) {
        chosen.push_back(std::move(member));
      }
    }
  }
  if (chosen.empty() && conflict) refuse_conflict(*conflict);
  if (chosen.empty() && is_portfolio(wanted))
    throw InputError("hone", "this checker has no engine for such a model");
  // The engine itself then says why it cannot take the model.
  if (chosen.empty()) chosen.push_back(configure("engine=" + wanted, options));
  return chosen;
}

/// hone's own parts may be set for just those members that have use for them. Someone else's must run.
void require_use_of_extensions(std::span<const Configuration> members, const Options& options) {
  const auto require = [&](const char* option, const std::string& name, const auto& builtin,
                           bool EngineRow::* uses) {
    if (std::ranges::any_of(builtin, [&](const auto& row) { return row.name == name; })) return;
    if (std::ranges::none_of(members,
                             [&](const Configuration& member) { return engine_of(member.options).*uses; }))
      refuse_conflict(absl::StrCat("no engine that is chosen would use the ", option, " ", name));
  };
  if (options.is_set("domain"))
    require("domain", options.settings().domain, Options().registry().domains, &EngineRow::uses_domain);
  if (options.is_set("refinement"))
    require("refinement", options.settings().refinement, Options().registry().refuters,
            &EngineRow::uses_refuter);
}

}  // namespace

void refuse_conflict(const std::string& conflict) {
  throw InputError("hone", "these options do not go together: " + conflict);
}

const EngineRow& engine_of(const Options& options) {
  return row_named(options.registry().engines, options.settings().engine);
}
const DomainRow& domain_of(const Options& options) {
  return row_named(options.registry().domains, options.settings().domain);
}
const RefuterRow& refuter_of(const Options& options) {
  return row_named(options.registry().refuters, options.settings().refinement);
}

bool uses_spacer(const Options& options) {
  const CegarOptions::Interpolation method = options.settings().cegar.interpolation;
  return engine_of(options).is_foreign || method == CegarOptions::Interpolation::HornEngine ||
         method == CegarOptions::Interpolation::Chain;
}

Configuration configure(std::string_view text, const Options& options) {
  Options member = options.cleared();
  std::vector<std::string> kept;
  for (const std::string& setting :
       std::vector<std::string>(absl::StrSplit(std::string(text), ' ', absl::SkipWhitespace()))) {
    const std::vector<std::string> parts = absl::StrSplit(setting, absl::MaxSplits('=', 1));
    member.set(parts[0], parts.size() > 1 ? parts[1] : "true");
    if (!is_spelled({"engine", "algorithm"}, parts[0]) && !options.is_set(parts[0])) kept.push_back(setting);
  }
  const std::string own_engine = member.settings().engine;
  member.set_all(options);
  if (is_portfolio(member.settings().engine)) member.set("engine", own_engine);
  const Settings& settings = member.settings();
  if (is_portfolio(settings.engine))
    throw InputError("hone", "the configuration '" +
                                 std::string(absl::StripAsciiWhitespace(std::string(text))) +
                                 "' names no engine");
  // The parts that the user has chosen are named too, where they run.
  const EngineRow& engine = engine_of(member);
  const bool is_impact = settings.cegar.abstractor == CegarOptions::Abstractor::Impact;
  std::vector<std::string> words{"engine=" + engine.name};
  if (engine.uses_domain && is_impact && options.is_set("abstractor"))
    words.emplace_back("abstractor=impact");
  if (engine.uses_domain && !is_impact && options.is_set("domain"))
    words.push_back("domain=" + settings.domain);
  if (engine.uses_refuter && options.is_set("refinement"))
    words.push_back("refinement=" + settings.refinement);
  words.insert(words.end(), kept.begin(), kept.end());
  return {std::move(member), absl::StrJoin(words, " ")};
}

std::optional<std::string> find_conflict(const Options& options) {
  const Settings& settings = options.settings();
  const CegarOptions& cegar = settings.cegar;
  const RefuterRow& refuter = refuter_of(options);
  if (cegar.abstractor == CegarOptions::Abstractor::Impact) {
    if (settings.domain != Settings().domain || cegar.initial_precision != InitialPrecision::Empty ||
        !settings.precision_file.empty() || !settings.known_precision_file.empty())
      return "Impact has no domain and no precision: it labels nodes with interpolants";
    if (refuter.gives != RefuterRow::Gives::EachFormula)
      return "Impact needs a formula for every state of a path, which this refinement does not give";
    if (refuter.takes_all_paths || cegar.stop_after.value_or(1) != 1)
      return "Impact unwinds a tree that has no end until it is refined, so it must stop at the first "
             "counterexample";
    if (cegar.pruning == Pruning::Full)
      return "Impact keeps all that it has learnt in its graph, so it cannot prune fully";
    return std::nullopt;
  }
  if (!domain_of(options).needs_formulas) return std::nullopt;
  if (refuter.gives == RefuterRow::Gives::Variables)
    return "this refinement finds variables to track, but a predicate domain needs formulas";
  if (cegar.initial_precision == InitialPrecision::AllVariables ||
      cegar.initial_precision == InitialPrecision::ControlVariables)
    return "this initial precision lists variables to track, but a predicate domain needs formulas";
  return std::nullopt;
}

std::vector<Configuration> select_portfolio(std::span<const Features> forms, const Options& options) {
  std::vector<Configuration> members =
      options.is_set("portfolio") ? listed(forms.size(), options) : planned(forms, options);
  require_use_of_extensions(members, options);
  return members;
}

}  // namespace hone::detail
