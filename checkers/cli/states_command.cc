

#include "hone/checkers/cli/commands.h"
#include "hone/checkers/cli/job.h"
#include "hone/checkers/cli/reading.h"
#include "hone/checkers/output/json.h"
#include "hone/checkers/portfolio/state_space.h"
#include "hone/solver/backends/backends.h"

namespace hone::cli {
namespace {

constexpr int kStatesVersion = 1;

std::string states_output(const Settings& settings, const std::optional<Number>& states,
                          const std::string& reason, const Statistics& stats) {
  if (!settings.json)
    return (states ? states->to_string() : "unknown\n" + reason) + "\n" +
           (settings.stats ? stats_text(stats) : "");
  Json json{{"version", kStatesVersion}, {"states", states ? Json(states->to_string()) : Json()}};
  if (!states) json["reason"] = reason;
  json["stats"] = stats_json(stats);
  return dump(json) + "\n";
}

}  // namespace

ExitStatus count_states(const Options& options) {
  const Settings& settings = options.settings();
  const auto work = [&](Session& session, const Messenger& messenger) {
    const std::unique_ptr<Backend> backend = make_backend(settings.solver, session);
    const Number states =
        ReachableStates(
            *backend,
            detail::with_all_states(session, read_form(session, messenger, options, PropertyUse::Ignored)),
            settings.mdd)
            .count();
    messenger.answer(Holds, states_output(settings, states, "", session.stats));
  };
  return run_job(settings, {work, [&](const Report& report, const Statistics& stats) {
                              return states_output(settings, std::nullopt, report.reason, stats);
                            }});
}

}  // namespace hone::cli
