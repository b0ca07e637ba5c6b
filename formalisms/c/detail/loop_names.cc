#include "hone/formalisms/c/detail/loop_names.h"

#include <absl/strings/str_cat.h>

#include "hone/formalisms/c/c_text.h"

namespace hone::c::detail {

namespace {

std::optional<std::uint32_t> bound_for(const ir::Function& function,
                                       const std::map<std::string, std::uint32_t>& given) {
  if (function.is_library) return std::nullopt;
  if (given.contains(function.name)) return given.at(function.name);
  for (const auto& [name, bound] : given) {
    // CBMC's name for a static function.
    if (name.starts_with("__CPROVER_file_local_") && name.ends_with("_" + function.name)) return bound;
  }
  return given.contains("") ? std::optional(given.at("")) : std::nullopt;
}

}  // namespace

std::vector<Program::Loop> name_loops(const Flat& flat, const Lowered& lowered) {
  const ir::Unit& unit = *lowered.unit;
  const auto function_of = [&](InstanceId instance) -> const ir::Function& {
    return unit.functions[flat.instances[instance].function];
  };
  const auto most_rounds = [&](InstanceId instance) {
    return bound_for(function_of(instance), lowered.semantics.most_rounds);
  };
  std::map<LocationId, Program::Loop> loops;
  const auto add = [&](LocationId head, InstanceId instance, ir::Where where, bool is_written) {
    const Lowered::Instance& own = flat.instances[instance];
    const std::string name = own.called_as.empty()
                                 ? "the loop at " + line_name(unit, where)
                                 : absl::StrCat(own.called_as, " at ", line_name(unit, own.called_at));
    loops.try_emplace(head, Program::Loop{head, name, is_written ? most_rounds(instance) : std::nullopt});
  };
  for (const Lowered::Loop& loop : flat.loops) add(loop.head, loop.instance, loop.loop->where, true);
  for (const Lowered::Checkpoint& checkpoint : lowered.checkpoints) {
    if (checkpoint.original->is_label)
      add(checkpoint.location, checkpoint.instance, checkpoint.original->where, true);
  }
  for (const Lowered::Procedure& procedure : flat.procedures)
    loops.try_emplace(
        procedure.entry,
        Program::Loop{procedure.entry, "the recursion of " + function_of(procedure.instance).name,
                      most_rounds(procedure.instance)});
  const std::vector<bool> is_head = loop_heads(flat.flow(true), 0);
  for (const Flat::Edge& edge : flat.edges) {
    if (is_head[edge.source]) add(edge.source, edge.step.instance, edge.step.where, false);
  }
  std::vector<Program::Loop> named;
  for (auto& [head, loop] : loops) {
    if (is_head[head] || loop.name.starts_with("the recursion")) named.push_back(std::move(loop));
  }
  return named;
}

}  // namespace hone::c::detail
