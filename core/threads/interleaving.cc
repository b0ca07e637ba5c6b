#include "hone/core/threads/interleaving.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/diagnostics.h"

namespace hone::threads {
namespace {

class Interleaver {
 public:
  Interleaver(const ConcurrentProgram& program, const Sharing& sharing)
      : program_(program), sharing_(sharing) {
    result_.program.variables = program.code.variables;
    location_of(initial_control(program));
    result_.too_many_threads = add_error("too many threads");
  }

  Interleaving run(Chooser choose, const Budget& budget) {
    for (LocationId source = 0; source < result_.controls.size(); ++source) {
      budget.poll();
      const Control control = result_.controls[source];
      const ThreadId alone = thread_in_section(program_, control);
      const std::uint64_t moving = control.empty() || alone != kNobody ? 0 : choose(source, control);
      result_.moving.push_back(moving);
      for (ThreadId thread = 0; thread < control.size(); ++thread) {
        const bool moves = alone == kNobody ? moving == 0 || ((moving >> thread) & 1U) != 0 : thread == alone;
        if (moves && control[thread] != kIdle) add_edges(source, control, thread);
      }
    }
    return std::move(result_);
  }

 private:
  LocationId add_error(std::string name) {
    result_.controls.emplace_back();
    return result_.program.add_error_location(std::move(name));
  }

  LocationId location_of(const Control& control) {
    constexpr std::size_t most = 200'000;
    const auto [place, is_new] = known_.try_emplace(control, result_.controls.size());
    if (!is_new) return place->second;
    if (known_.size() > most)
      throw Unsupported(absl::StrCat("threads with over ", most, " combinations of locations"));
    result_.controls.push_back(control);
    return result_.program.add_location(
        absl::StrJoin(control, ".", [](std::string* out, LocationId location) {
          absl::StrAppend(out, location == kIdle ? "-" : absl::StrCat(location));
        }));
  }

  LocationId target_of(Control control, ThreadId thread, EdgeId edge) {
    const LocationId own = program_.code.edges[edge].target;
    if (!program_.fails(edge)) {
      advance(program_, control, thread, edge);
      return location_of(control);
    }
    if (!errors_.contains(own)) errors_.emplace(own, add_error("error " + program_.code.locations[own].name));
    return errors_.at(own);
  }

  void add_edges(LocationId source, const Control& control, ThreadId thread) {
    for (const EdgeId id : sharing_.edges_from(control[thread])) {
      const Readiness state = readiness(program_, control, id);
      if (state == Readiness::Waits) continue;
      const Program::Edge& edge = program_.code.edges[id];
      result_.program.add_edge(
          source, state == Readiness::Ready ? target_of(control, thread, id) : result_.too_many_threads,
          edge.statement, edge.origin);
      result_.origins.push_back(id);
    }
  }

  const ConcurrentProgram& program_;
  const Sharing& sharing_;
  Interleaving result_{};
  absl::flat_hash_map<Control, LocationId> known_;
  std::map<LocationId, LocationId> errors_;
};

}  // namespace

Interleaving interleave(const ConcurrentProgram& program, const Sharing& sharing, Chooser choose,
                        const Budget& budget) {
  if (program.memory_model)
    throw Unsupported("the memory model " + program.memory_model->name +
                      ", for an engine that interleaves threads");
  return Interleaver(program, sharing).run(choose, budget);
}

ConcurrentProgram ignoring(Context& ctx, ConcurrentProgram program, std::span<const Term> variables) {
  const TermSet ignored(variables.begin(), variables.end());
  for (EdgeId edge = 0; edge < program.code.edges.size() && !ignored.empty(); ++edge) {
    const Relation relation = program.relation(edge);
    std::vector<Term> locals(relation.locals().begin(), relation.locals().end());
    Substitution forget(ctx, [&](Term variable) {
      return ignored.contains(variable)
                 ? locals.emplace_back(ctx.variable("any " + ctx.name(variable), ctx.sort(variable)))
                 : variable;
    });
    std::vector<Update> updates;
    for (const auto& [variable, value] : relation.updates()) {
      if (!ignored.contains(variable)) updates.push_back({variable, forget(value)});
    }
    const Term guard = forget(relation.guard());
    program.code.edges[edge].statement = Relation(guard, std::move(updates), std::move(locals));
  }
  return program;
}

Interleaving interleave(Context& ctx, const ConcurrentProgram& program,
                        const ConcurrentProgram::Interleavings& proof, const Budget& budget) {
  const ConcurrentProgram abstract = ignoring(ctx, program, proof.ignored);
  return interleave(abstract, Sharing(ctx, abstract), as_listed(proof.moving), budget);
}

}  // namespace hone::threads
