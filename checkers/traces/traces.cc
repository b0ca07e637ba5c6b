#include "hone/checkers/traces.h"

#include "hone/analysis/edge_cover.h"
#include "hone/checkers/portfolio/builtins.h"
#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/portfolio/scheduler.h"
#include "hone/checkers/portfolio/selection.h"
#include "hone/checkers/verifier.h"
#include "hone/core/interpreter.h"
#include "hone/solver/backends/backends.h"

namespace hone {
namespace {

using Goals = std::set<std::uint32_t>;

Program without_property(Program program) {
  for (Program::Location& location : program.locations) location.error = false;
  for (Program::Edge& edge : program.edges) edge.accepting = false;
  return program;
}

class Generation {
 public:
  Generation(Session& session, const Program& program, const Options& options)
      : session_(session),
        program_(without_property(program)),
        options_(options),
        by_locations_(options.settings().covers_locations) {
    // As in a check, an error ends the run.
    for (Program::Edge& edge : program_.edges) {
      if (program.locations[edge.source].error) edge.statement = Stmt::assume(kFalse);
    }
  }

  Traces run() {
    search();
    Traces traces{.reason = cover_.reason};
    std::map<std::uint32_t, int> counts;
    if (by_locations_) counts[program_.initial] = 1;
    for (const Run& run : cover_.runs) {
      for (const std::uint32_t goal : goals_of(run)) ++counts[goal];
    }
    std::ranges::sort(cover_.runs, {},
                      [](const Run& run) { return std::pair(run.steps.size(), run.steps.back().edge); });
    for (const Run& run : cover_.runs) {
      const Goals goals = goals_of(run);
      if (std::ranges::any_of(goals, [&](std::uint32_t goal) { return counts[goal] == 1; })) {
        require_replay(traces.runs.emplace_back(run));
        continue;
      }
      for (const std::uint32_t goal : goals) --counts[goal];
    }
    const Goals open = possible_goals(traces.reason);
    for (std::uint32_t goal = 0; goal < (by_locations_ ? program_.locations.size() : program_.edges.size());
         ++goal) {
      if (!counts.contains(goal))
        (open.contains(goal) ? traces.undecided : traces.unreachable).push_back(goal);
    }
    if (traces.undecided.empty()) traces.reason.clear();
    return traces;
  }

 private:
  /// It leaves some of the time to the certifier.
  void search() try {
    const Options options =
        detail::configure("engine=cegar granularity=local refinement=pivot-itp", options_).options;
    const Settings& settings = options.settings();
    if (const auto conflict = detail::find_conflict(options)) detail::refuse_conflict(*conflict);
    const std::unique_ptr<Backend> backend = make_backend(settings.solver, session_);
    const Budget::Narrowed share(session_.budget, detail::part_of(session_.budget, 0.8));
    detail::cover_edges(program_, by_locations_, settings.cegar,
                        detail::cegar_parts({options, *backend, *backend}), cover_);
  } catch (const Interrupted& interrupted) {
    cover_.reason = interrupted.what();
  } catch (const Unsupported& unsupported) {
    cover_.reason = unsupported.what();
  }

  std::uint32_t goal_of(EdgeId edge) const { return by_locations_ ? program_.edges[edge].target : edge; }

  Goals goals_of(const Run& run) const {
    Goals goals;
    for (const Run::Step& step : run.steps) goals.insert(goal_of(step.edge));
    return goals;
  }

  void require_replay(const Run& run) {
    bool& is_error = program_.locations[program_.edges[run.steps.back().edge].target].error;
    is_error = true;
    if (const Fault fault = replay(session_.ctx, program_, run))
      throw std::logic_error("a trace does not replay: " + *fault);
    is_error = false;
  }

  /// Those of the edges that are not proved unreachable.
  Goals possible_goals(std::string& reason) {
    Program failing = program_;
    const LocationId error = failing.add_error_location("@unreachable");
    for (const EdgeId edge : cover_.unreachable) failing.edges[edge].target = error;
    try {
      const Certification checked = cover_.unreachable.empty()
                                        ? Certification{Certification::Status::Accepted, ""}
                                        : Verifier(session_, options_).validate(failing, cover_.invariant);
      if (checked.status == Certification::Status::Rejected)
        throw std::logic_error("evidence rejected: " + checked.detail);
      if (checked.status == Certification::Status::Undecided) throw Unsupported(checked.detail);
    } catch (const std::runtime_error& undecided) {
      cover_.unreachable.clear();
      reason = undecided.what();
    }
    Goals goals;
    for (EdgeId edge = 0; edge < program_.edges.size(); ++edge) {
      if (!cover_.unreachable.contains(edge)) goals.insert(goal_of(edge));
    }
    return goals;
  }

  Session& session_;
  Program program_;
  const Options& options_;
  bool by_locations_;
  detail::EdgeCover cover_;
};

}  // namespace

Traces generate_traces(Session& session, const Program& program, const Options& options) {
  require_well_formed(session.ctx, program);
  const Budget::Narrowed limits(session.budget, options.settings().timeout, options.settings().memory_bytes);
  return Generation(session, program, options).run();
}

}  // namespace hone
