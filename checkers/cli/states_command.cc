#include "hone/checkers/certifier/diagram_checker.h"
#include "hone/checkers/cli/commands.h"
#include "hone/checkers/cli/job.h"
#include "hone/checkers/cli/reading.h"
#include "hone/checkers/output/json.h"
#include "hone/checkers/portfolio/state_space.h"
#include "hone/solver/all_solutions.h"
#include "hone/solver/backends/backends.h"

namespace hone::cli {
namespace {

constexpr int kStatesVersion = 1;

std::string states_output(const Settings& settings, const std::optional<Number>& states,
                          const std::string& reason, const Statistics& stats, bool is_certified = false) {
  if (!settings.json)
    return (states ? states->to_string() : "unknown\n" + reason) + "\n" +
           (settings.stats ? stats_text(stats) : "");
  Json json{{"version", kStatesVersion}, {"states", states ? Json(states->to_string()) : Json()}};
  json["certified"] = is_certified;
  if (!states) json["reason"] = reason;
  json["stats"] = stats_json(stats);
  return dump(json) + "\n";
}

/// Why the states are not exactly the reachable ones.
Fault check_count(Session& session, const TransitionSystem& system, ReachableStates& states) {
  const Stopwatch stopwatch(session.stats.seconds["certification"]);
  const std::unique_ptr<Backend> z3 = make_backend("z3", session);
  const auto checker = detail::DiagramChecker::of(session.ctx, system, states.invariant(), session.budget,
                                                  all_solutions_by(*z3));
  if (Fault fault = checker ? checker->fault() : "it is no decision diagram") return fault;
  return checker->exact_count() == states.count() ? Fault() : "the diagram has a state that no run reaches";
}

}  // namespace

ExitStatus count_states(const Options& options) {
  const Settings& settings = options.settings();
  const auto work = [&](Session& session, const Messenger& messenger) {
    const std::unique_ptr<Backend> backend = make_backend(settings.solver, session);
    const TransitionSystem system =
        detail::with_all_states(session, read_form(session, messenger, options, PropertyUse::Ignored));
    ReachableStates states(*backend, system, settings.mdd);
    const Number count = states.count();
    const bool is_checked = settings.certify && !system.variables.empty();
    if (const Fault fault = is_checked ? check_count(session, system, states) : Fault()) {
      messenger.answer(Undecided,
                       states_output(settings, std::nullopt, "evidence rejected: " + *fault, session.stats));
    } else {
      messenger.answer(Holds, states_output(settings, count, "", session.stats, is_checked));
    }
  };
  return run_job(settings, {work, [&](const Report& report, const Statistics& stats) {
                              return states_output(settings, std::nullopt, report.reason, stats);
                            }});
}

}  // namespace hone::cli
