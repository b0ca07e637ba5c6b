#include "hone/tests/checkers/random_options.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "hone/checkers/portfolio/options/option_table.h"
#include "hone/checkers/portfolio/selection.h"
#include "hone/solver/backends/backends.h"

namespace hone::test {
namespace {

/// Whether refinement can stall on a finite model without a bug.
bool may_stall(Choices choices, const std::string& configuration) {
  const bool values_are_lost = choices["maxenum"] == "2";
  for (const auto setting : absl::StrSplit(configuration, ' '))
    choices.insert(std::pair<std::string, std::string>(absl::StrSplit(setting, '=')));
  const std::string& domain = choices["domain"];
  // An octagon is convex, so it cannot keep the paths of one block apart.
  return (domain == "octagon" && choices["encoding"] != "sbe") || domain == "unit" || domain == "interval" ||
         (domain.starts_with("expl") && values_are_lost) || choices["interpolation"] == "horn" ||
         choices["refinement"].ends_with("bin-itp") ||
         (domain.ends_with("cart") && choices["predicate-split"] == "atoms");
}

bool is_excused(const Report& report, Choices choices, bool unsafe) {
  const auto says = [&](const char* text) { return absl::StrContains(report.reason, text); };
  const std::string& engine = report.engine;
  if (choices["array-cells"] == "on" && says("more than one element of each array")) return true;
  // No counterexample of a random model is as long as the bound, except for that of accel.
  if (says("no verdict within")) return engine == "accel" || (!unsafe && engine != "imc");
  // These look for one kind of invariant only.
  if (engine == "polynomials" || engine == "shapes" || engine == "float-ranges" || engine == "boxes")
    return !says("time limit");
  if (engine == "pd-kind" && (says("several loop heads") || says("non-linear clauses"))) return true;
  if (engine == "simulate") return says("no progress");
  if (engine == "accel") return !unsafe && says("no progress");
  return says("no progress") && may_stall(choices, report.configuration);
}

Options options_of(const Choices& choices) {
  // Each depth gives accel more loops, and loops of those, to choose from.
  const bool accelerates = choices.contains("engine") && choices.at("engine") == "accel";
  Options options{{"timeout", "20"}, {"max-depth", accelerates ? "6" : "16"}};
  for (const auto& [name, value] : choices) options.set(name, value);
  return options;
}

}  // namespace

std::vector<std::string> choices_of(const std::string& name) {
  std::vector<std::string> choices;
  for (const OptionInfo& option : Options().table()) {
    if (option.names[0] != name) continue;
    for (const OptionInfo::Choice& choice : option.choices) choices.push_back(choice.names[0]);
  }
  return choices;
}

std::vector<std::string> untimed_engines() {
  std::vector<std::string> engines = choices_of("engine");
  // Random programs have integers. The engines for finite models and for nets have testers of their own.
  std::erase_if(engines, [](const std::string& engine) {
    return engine == "zones" || engine == "mdd" || engine == "symex" || engine == "ordering" ||
           engine == "schedules" || engine == "walk" || engine == "state-equation" || engine == "stubborn" ||
           engine.starts_with("bit-");
  });
  return engines;
}

bool is_possible(const Choices& choices) { return !detail::find_conflict(options_of(choices)); }

Choices varied(Choices base, std::mt19937_64& random) {
  // Without a limit, a step would list for ever the values of a variable that an older state did not track.
  std::map<std::string, std::vector<std::string>> open{{"stop-after", {"1", "2", "0"}},
                                                       {"maxenum", {"64", "2", "256"}}};
  for (const OptionInfo& option : Options().table()) {
    if (option.group == OptionInfo::Group::Search && !option.choices.empty())
      open[option.names[0]] = choices_of(option.names[0]);
  }
  for (const char* name : {"engine", "domain", "abstractor", "threads", "measures", "loop-powers",
                           "reduce-net", "words-as-integers"})
    open.erase(name);
  // Where array cells find no proof, a portfolio would run each of its members to the end.
  if (base.contains("engine") && (base["engine"] == "auto" || base["engine"] == "own"))
    open.erase("array-cells");
  for (auto& [name, choices] : open) {
    if (name.ends_with("solver")) choices.resize(1 + backend_names().size());
    if (base.contains(name) || random() % 2 == 0) continue;
    base[name] = choices[random() % choices.size()];
    if (!is_possible(base)) base.erase(name);
  }
  // These passes bring in unbounded numbers, whose values cannot all be listed.
  const auto is = [&](const char* name, const char* value) {
    return base.contains(name) && base[name] == value;
  };
  if (is("reverse", "on") || is("array-cells", "on")) base["maxenum"] = "2";
  return base;
}

Report checked(Session& session, const Form& form, const Choices& choices, Extensions extensions) {
  try {
    Report report = Verifier(session, options_of(choices), std::move(extensions)).check(form);
    if (report.reason.starts_with("time limit")) {
      for (const auto& [phase, time] : session.stats.seconds)
        absl::StrAppend(&report.reason, "\nspent in ", phase, ": ", Seconds(time).count());
    }
    return report;
  } catch (const std::exception& error) {
    return {.reason = absl::StrCat("thrown: ", error.what())};
  }
}

std::string fault_in(const Report& report, const Choices& choices, bool unsafe) {
  const bool right = report.verdict == Verdict::Unknown ? is_excused(report, choices, unsafe)
                                                        : (report.verdict == Verdict::Unsafe) == unsafe;
  if (right && report.rejections.empty()) return "";
  return absl::StrCat(absl::StrJoin(choices, " ", absl::PairFormatter("=")), "\nwith: ", report.configuration,
                      "\ntruth: ", unsafe ? "unsafe" : "safe",
                      "\nanswer: ", std::string(to_string(report.verdict)), " ", report.reason,
                      absl::StrJoin(report.rejections, "\n"));
}

}  // namespace hone::test
