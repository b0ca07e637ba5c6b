// `hone states`, and `hone check --ctl`.

#include "hone/analysis/edge_lts.h"
#include "hone/checkers/cli/commands.h"
#include "hone/checkers/cli/job.h"
#include "hone/checkers/cli/reading.h"
#include "hone/checkers/output/json.h"
#include "hone/core/bits/finite_system.h"
#include "hone/formalisms/property_source.h"
#include "hone/formalisms/temporal.h"
#include "hone/solver/backends/backends.h"

namespace hone::cli {
namespace {

constexpr int kStatesVersion = 1;

TransitionSystem system_of(Session& session, const Messenger& messenger, const Options& options) {
  const Form form =
      read_without_property(session, messenger, Source::from_file(options.settings().model), options);
  if (const auto* system = std::get_if<TransitionSystem>(&form)) return *system;
  const auto* program = std::get_if<Program>(&form);
  if (program == nullptr)
    throw Unsupported("the states of Horn clauses or of timed automata, as a decision diagram");
  return bits::to_finite_system(session.ctx,
                                detail::EdgeLts(session.ctx, *program, session.budget).relations(), true)
      .form;
}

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
        ReachableStates(*backend, system_of(session, messenger, options), settings.mdd).count();
    messenger.answer(Holds, states_output(settings, states, "", session.stats));
  };
  return run_job(settings, {work, [&](const Report& report, const Statistics& stats) {
                              return states_output(settings, std::nullopt, report.reason, stats);
                            }});
}

ExitStatus check_ctl(const Options& options) {
  const Settings& settings = options.settings();
  for (const char* name :
       {"property", "ltl", "hoa", "evidence", "witness", "vcd", "cex", "draw", "draw-arg", "html"}) {
    if (options.is_set(name)) throw InputError(std::string("--") + name, "it does not go with --ctl");
  }
  const auto work = [&](Session& session, const Messenger& messenger) {
    const std::unique_ptr<Backend> backend = make_backend(settings.solver, session);
    TransitionSystem system = system_of(session, messenger, options);
    const Temporal formula = read_formula(session.ctx, detail::property_source(settings.ctl, "--ctl"),
                                          system.variables, Logic::Ctl);
    const bool holds = ReachableStates(*backend, std::move(system), settings.mdd).satisfies(formula);
    const Report report{.verdict = holds ? Verdict::Safe : Verdict::Unsafe, .engine = "mdd"};
    const std::vector<std::string> notes{"an answer for CTL has no evidence, and is not certified"};
    messenger.answer(exit_status(report.verdict),
                     format_report(settings, report, "", session.stats, {notes}));
  };
  const auto unanswered = [&](const Report& report, const Statistics& stats) {
    return format_report(settings, report, "", stats);
  };
  return run_job(settings, {.work = work, .unanswered = unanswered, .lists_inputs = true});
}

}  // namespace hone::cli
