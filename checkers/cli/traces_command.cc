#include <absl/strings/str_cat.h>

#include "hone/checkers/cli/commands.h"
#include "hone/checkers/cli/job.h"
#include "hone/checkers/cli/reading.h"
#include "hone/checkers/output/json.h"
#include "hone/checkers/traces.h"
#include "hone/core/passes/conversions.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone::cli {
namespace {

constexpr int kTracesVersion = 1;

Program program_of(Session& session, const Messenger& messenger, const Options& options) {
  return std::visit(
      Overloaded{
          [](const TimedNetwork& /*network*/) -> Program { throw Unsupported("traces of timed automata"); },
          [](const ConcurrentProgram& /*program*/) -> Program {
            throw Unsupported("traces that cover threads");
          },
          [&](const auto& model) { return to_program(session.ctx, model, session.budget).form; }},
      read_form(session, messenger, options, PropertyUse::Shown));
}

class Listing {
 public:
  Listing(const Context& ctx, const Settings& settings, Program program)
      : ctx_(ctx), settings_(settings), program_(std::move(program)) {}

  std::string output(const Traces& traces, const Statistics& stats) const {
    return settings_.json ? json(traces, stats) : text(traces) + (settings_.stats ? stats_text(stats) : "");
  }

 private:
  Json goal(std::uint32_t number) const {
    if (settings_.covers_locations)
      return {{"location", number},
              {"name", program_.locations[number].name},
              {"line", program_.locations[number].origin.line}};
    const Program::Edge& edge = program_.edges[number];
    const std::string ends =
        program_.locations[edge.source].name + " -> " + program_.locations[edge.target].name;
    return {{"edge", number},
            {"name", edge.label.empty() ? ends : edge.label + ": " + ends},
            {"line", edge.origin.line}};
  }

  /// A run is told as a counterexample to its last location.
  Program ending_as(const Run& run) const {
    Program program = program_;
    program.locations[program.edges[run.steps.back().edge].target].error = true;
    return program;
  }

  std::string text(const Traces& traces) const {
    std::string text = absl::StrCat(
        traces.runs.size(), traces.runs.size() == 1 ? " trace; " : " traces; ", traces.unreachable.size(),
        settings_.covers_locations ? " location" : " edge", traces.unreachable.size() == 1 ? "" : "s",
        " unreachable, ", traces.undecided.size(), " undecided\n");
    for (std::size_t i = 0; i < traces.runs.size(); ++i)
      absl::StrAppend(&text, "\ntrace ", i + 1, "\n",
                      explain(ctx_, ending_as(traces.runs[i]), traces.runs[i]));
    for (const auto& [title, goals] : {std::pair(std::string("proved unreachable"), traces.unreachable),
                                       {"undecided: " + traces.reason, traces.undecided}}) {
      if (!goals.empty()) text += "\n" + title + "\n";
      for (const std::uint32_t number : goals) {
        const Json one = goal(number);
        absl::StrAppend(&text, "  ", one["name"].get<std::string>(),
                        one["line"] == 0 ? "" : " (line " + dump(one["line"]) + ")", "\n");
      }
    }
    return text;
  }

  std::string json(const Traces& traces, const Statistics& stats) const {
    Json json{{"version", kTracesVersion},
              {"cover", settings_.covers_locations ? "locations" : "edges"},
              {"traces", Json::array()}};
    for (const Run& run : traces.runs) {
      const Json whole = Json::parse(write_evidence(ctx_, program_, run));
      json["traces"].push_back({{"initial", whole["initial"]}, {"steps", whole["steps"]}});
    }
    for (const auto& [key, goals] :
         {std::pair("unreachable", traces.unreachable), {"undecided", traces.undecided}}) {
      json[key] = Json::array();
      for (const std::uint32_t number : goals) json[key].push_back(goal(number));
    }
    if (!traces.reason.empty()) json["reason"] = traces.reason;
    json["stats"] = stats_json(stats);
    return dump(json) + "\n";
  }

  const Context& ctx_;
  const Settings& settings_;
  Program program_;
};

}  // namespace

ExitStatus list_traces(const Options& options) {
  const Settings& settings = options.settings();
  const auto work = [&](Session& session, const Messenger& messenger) {
    const Program program = program_of(session, messenger, options);
    const Traces traces = generate_traces(session, program, options);
    messenger.answer(traces.undecided.empty() ? Holds : Undecided,
                     Listing(session.ctx, settings, program).output(traces, session.stats));
  };
  return run_job(settings, {work, std::bind_front(format_unanswered, std::cref(settings))});
}

}  // namespace hone::cli
