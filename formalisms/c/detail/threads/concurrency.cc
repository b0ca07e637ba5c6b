#include "hone/formalisms/c/detail/threads/concurrency.h"

#include <algorithm>

#include <absl/strings/match.h>

#include "hone/core/diagnostics.h"
#include "hone/formalisms/c/detail/threads/deadlocks.h"
#include "hone/formalisms/c/detail/threads/flat_builder.h"
#include "hone/formalisms/c/detail/threads/races.h"
#include "hone/formalisms/cat/architecture.h"
#include "hone/formalisms/cat/cat.h"

namespace hone::c::detail {
namespace {

using InstructionKind = ir::Instruction::Kind;
using Action = ConcurrentProgram::Action;

/// Before all else.
void initialise_ghosts(Flat& flat, std::uint32_t pointer_bits) {
  FlatBuilder out(flat, pointer_bits);
  const ir::NodeId after = out.add_node();
  for (Flat::Edge& edge : flat.edges) {
    if (edge.source == 0) edge.source = after;
  }
  for (ir::Instruction& initialisation : std::exchange(flat.ghosts, {}))
    out.append(std::move(initialisation));
  out.append({}, after);
}

Action ordering_of(const ir::Instruction& instruction, Architecture architecture) {
  using Kind = Operation::Kind;
  static_assert(static_cast<int>(Operation::Order::Sequential) == static_cast<int>(ir::Order::Sequential));
  if (instruction.kind != InstructionKind::Started && instruction.kind != InstructionKind::Joined) {
    const Kind kind = instruction.kind == InstructionKind::Fence ? Kind::Fence
                      : instruction.is_update                    ? Kind::Update
                                                                 : Kind::Access;
    return action_for(architecture,
                      {kind, static_cast<Operation::Order>(instruction.order), instruction.is_store});
  }
  // The system calls behind these are full fences on a machine.
  const Action update = action_for(architecture, {Kind::Update, Operation::Order::AcquireRelease});
  Action action{.read_tags = update.read_tags, .write_tags = update.write_tags};
  if (architecture != Architecture::C)
    action.fence_before = action.fence_after =
        action_for(architecture, {Kind::Fence, Operation::Order::Sequential}).fence_before;
  return action;
}

Action action_of(const Flat::Edge& origin, const Lowered::Step& step, bool fails, Architecture architecture) {
  const ir::Instruction& instruction = origin.instruction;
  Action action = ordering_of(instruction, architecture);
  if (fails) return {.read_tags = action.read_tags, .needs_race = step.fault == ir::Fault::RaceSomewhere};
  if (instruction.kind == InstructionKind::Started) action.starts = static_cast<ThreadId>(instruction.number);
  if (instruction.kind == InstructionKind::Joined) action.joins = static_cast<ThreadId>(instruction.number);
  action.only_watches = step.kind == Lowered::Step::Kind::Watch;
  action.branches = instruction.kind == InstructionKind::Assume && instruction.order == ir::Order::Plain;
  return action;
}

bool is_in_pause(const ir::Unit& unit, const Flat& flat, InstanceId instance) {
  for (; instance != 0; instance = flat.instances[instance].caller) {
    const ir::Function& function = unit.functions[flat.instances[instance].function];
    if (!function.is_library || function.name == "__hone_pause") return function.is_library;
  }
  return false;
}

void add_threads(const Memory& memory, ConcurrentProgram& program) {
  const Flat& flat = memory.flat();
  for (const Flat::Thread& thread : flat.threads) {
    program.threads.push_back({thread.name, thread.start, thread.end, thread.follows, thread.is_replicated});
    if (thread.is_replicated)
      program.threads.back().identity = memory.storage(thread.parameters[0]).variables().at(0);
  }
  for (ir::ObjectId id = 0; id < flat.objects.size(); ++id) {
    const Flat::Object& object = flat.objects[id];
    if (!object.shown.instance || object.escapes || object.kind != Flat::Object::Kind::Variable ||
        object.linkage != ir::Object::Linkage::None)
      continue;
    std::ranges::copy(
        memory.variables_of(id),
        std::back_inserter(program.threads[flat.instances[*object.shown.instance].thread].locals));
  }
}

/// Even where only one thread uses them, these operations can order others.
std::set<ir::ObjectId> used_atomically(const Memory& memory) {
  std::set<ir::ObjectId> objects;
  const auto add = [&](const ir::Expression& pointer) {
    for (const auto& [id, offsets] : memory.points_to().of(pointer).objects) {
      const Lowered::Object& shown = memory.flat().objects[id].shown;
      if (!shown.name.empty() && !shown.is_hidden) objects.insert(id);
    }
  };
  for (const Flat::Edge& edge : memory.flat().edges) {
    if (edge.instruction.order == ir::Order::Plain) continue;
    if (edge.instruction.is_store) add(*edge.instruction.operands[0]);
    for (const ir::Value& operand : edge.instruction.operands) {
      for_each_part(*operand, [&](const ir::Expression& part) {
        if (part.op == ir::Expression::Op::Load) add(*part.operands[0]);
      });
    }
  }
  return objects;
}

void add_cells(const Memory& memory, const Lowered& lowered, ConcurrentProgram& program) {
  const Flat& flat = memory.flat();
  const std::set<ir::ObjectId> atomics = used_atomically(memory);
  TermSet contents;
  for (ir::ObjectId id = 0; id < flat.objects.size(); ++id) {
    const bool races = can_race(flat.objects[id]) && flat.objects[id].shown.name != "errno";
    for (std::vector<Term>& variables : memory.storage(id).cells()) {
      contents.insert(variables.begin(), variables.end());
      program.cells.push_back(
          {.variables = std::move(variables), .can_race = races, .is_always_seen = atomics.contains(id)});
    }
    // Each access reads this, so the end of a life races with one that is not ordered before it.
    if (const std::optional<Term> life = memory.objects().life_of(id)) {
      contents.insert(*life);
      program.cells.push_back({.variables = {*life}, .can_race = races});
    }
  }
  for (const Variable& variable : lowered.program.variables) {
    if (!contents.contains(variable.term))
      program.cells.push_back({.variables = {variable.term}, .can_race = false});
  }
}

/// A memory model would let each of its bytes come from another write.
void require_whole_accesses(const Memory& memory) {
  for (ir::ObjectId id = 0; id < memory.flat().objects.size(); ++id) {
    const Flat::Object& object = memory.flat().objects[id];
    if (object.is_contended && memory.storage(id).splits_an_access())
      throw Unsupported("accesses of several sizes to the shared " + object.shown.name +
                        ", under a memory model");
  }
}

}  // namespace

std::shared_ptr<const MemoryModel> memory_model_for(const ir::Unit& unit, const Semantics& semantics,
                                                    const Checks& checks) {
  if (semantics.memory_model) return *semantics.memory_model;
  const auto is_weak = [](const ir::Function::Edge& edge) {
    return edge.instruction.order != ir::Order::Plain && edge.instruction.order != ir::Order::Sequential &&
           edge.instruction.kind != InstructionKind::Fence;
  };
  const auto has_weak = [&](const ir::Function& function) {
    return !function.is_library && std::ranges::any_of(function.edges, is_weak);
  };
  // A try that fails orders nothing, yet tells its thread how far another has come.
  const auto tries = [](const ir::Function& function) {
    return function.is_library &&
           (absl::StrContains(function.name, "_try") || function.name == "sem_getvalue");
  };
  const auto has_section = [](const ir::Function& function) {
    return std::ranges::any_of(function.edges, [](const ir::Function::Edge& edge) {
      return edge.instruction.kind == InstructionKind::Section;
    });
  };
  const bool is_needed = std::ranges::any_of(unit.functions, has_weak) ||
                         (checks.has(ir::Fault::Race) && std::ranges::any_of(unit.functions, tries) &&
                          std::ranges::none_of(unit.functions, has_section));
  return is_needed && !checks.is_competition() ? memory_model_named("rc11") : nullptr;
}

Flat with_thread_checks(Flat flat, const ir::Unit& unit, const Checks& checks, const MemoryModel* model) {
  if (checks.has(ir::Fault::Lost) || checks.has(ir::Fault::NotFreed))
    throw Unsupported("leaks, in a program with threads");
  const Flat plain = flat;
  const PointsTo points_to(unit, plain, checks);
  const Synchronisation synchronisation(unit, plain, points_to);
  const RaceCheck check = !checks.has(ir::Fault::Race)       ? RaceCheck::None
                          : model != nullptr && model->races ? RaceCheck::ByMemoryModel
                                                             : RaceCheck::ByWatching;
  separate_racing_accesses(flat, points_to, synchronisation, check, unit.pointer_bits);
  if (checks.has(ir::Fault::Deadlock) && synchronisation.may_deadlock())
    watch_for_deadlocks(flat, synchronisation.may_wait_in_cycle(), unit.pointer_bits);
  initialise_ghosts(flat, unit.pointer_bits);
  return flat;
}

ConcurrentProgram concurrency_of(const Memory& memory, const Lowered& lowered,
                                 std::span<const Flat::Edge* const> origins,
                                 std::shared_ptr<const MemoryModel> model) {
  ConcurrentProgram program{.memory_model = std::move(model)};
  add_threads(memory, program);
  program.threads[0].start = lowered.program.initial;
  const std::vector<bool> is_atomic = find_atomic_nodes(memory.flat());
  for (LocationId node = 0; node < is_atomic.size(); ++node) {
    if (is_atomic[node]) program.atomic.insert(node);
  }
  if (program.memory_model && !program.atomic.empty())
    throw Unsupported("an atomic section, under a memory model");
  if (program.memory_model) require_whole_accesses(memory);
  if (program.memory_model) add_cells(memory, lowered, program);
  const Architecture architecture = program.memory_model
                                        ? architecture_of(*program.memory_model).value_or(Architecture::C)
                                        : Architecture::C;
  for (EdgeId edge = 0; edge < origins.size(); ++edge) {
    if (origins[edge] == nullptr) continue;
    const bool fails = lowered.program.locations[lowered.program.edges[edge].target].error;
    Action& action = program.actions[edge] =
        action_of(*origins[edge], lowered.steps[edge], fails, architecture);
    action.pauses = origins[edge]->step.kind != Lowered::Step::Kind::Watch &&
                    is_in_pause(*lowered.unit, memory.flat(), origins[edge]->step.instance);
  }
  return program;
}

}  // namespace hone::c::detail
