#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/core/diagnostics.h"
#include "hone/core/graph.h"
#include "hone/formalisms/c/detail/expressions.h"
#include "hone/formalisms/c/detail/fixed_pointers.h"

namespace hone::c::detail {
namespace {

using InstructionKind = ir::Instruction::Kind;
using StepKind = Lowered::Step::Kind;
using Condition = Effect::Condition;

bool ends_the_run(InstructionKind kind) {
  return kind == InstructionKind::Fail || kind == InstructionKind::Exit ||
         kind == InstructionKind::Unsupported;
}

/// So that code which is never run costs no variables, and cannot blur the points-to analysis.
Flat without_dead_code(Flat flat) {
  Graph flow(flat.node_count);
  for (const Flat::Edge& edge : flat.edges) {
    if (!ends_the_run(edge.instruction.kind)) flow[edge.source].push_back(edge.target);
    if (edge.instruction.kind == InstructionKind::Call)
      flow[edge.source].push_back(flat.procedures[edge.instruction.number].entry);
  }
  const std::vector<std::uint32_t> distances = distances_from(flow, std::array{0U});
  std::erase_if(flat.edges, [&](const Flat::Edge& edge) { return distances[edge.source] == kUnreachable; });
  return flat;
}

class Lowering {
 public:
  Lowering(Context& ctx, std::shared_ptr<const ir::Unit> unit, const Semantics& semantics, Integers integers)
      : ctx_(ctx),
        semantics_(semantics),
        result_{.unit = std::move(unit), .integers = integers},
        flat_(with_fixed_pointers(without_dead_code(flatten(*result_.unit)), semantics)),
        arithmetic_(ctx, integers),
        variables_(ctx, result_),
        memory_(arithmetic_, variables_, *result_.unit, flat_, result_) {}

  Lowered run() {
    add_locations();
    Effect start;
    memory_.start(start);
    add_procedures(start);
    add_edge(result_.program.initial, 0, start, {});
    for (const Flat::Edge& edge : flat_.edges) lower(edge);
    result_.instances = flat_.instances;
    result_.loops = flat_.loops;
    result_.needs_bits = arithmetic_.needs_bits();
    return std::move(result_);
  }

 private:
  void add_locations() {
    Program& program = result_.program;
    for (ir::NodeId node = 0; node < flat_.node_count; ++node) program.add_location(absl::StrCat("n", node));
    for (const Flat::Edge& edge : flat_.edges) program.locations[edge.source].origin = position_of(edge.step);
    for (const Lowered::Loop& loop : flat_.loops)
      program.locations[loop.head].origin = {loop.loop->where.line, loop.loop->where.column};
    program.initial = program.add_location("start");
    failure_ = program.add_error_location("failure");
    result_.unsupported = program.add_error_location("unsupported");
  }

  static Position position_of(const Lowered::Step& step) {
    return step.edge == nullptr ? Position() : Position{step.edge->where.line, step.edge->where.column};
  }

  void add_edge(LocationId source, LocationId target, const Relation& relation, Lowered::Step step) {
    if (relation.guard().is_false()) return;
    result_.program.add_edge(source, target, relation, position_of(step), step.text);
    result_.steps.push_back(std::move(step));
  }

  /// A condition that is checked or that hone needs gets an edge of its own, for when it is the first to
  /// fail.
  void add_edge(LocationId source, LocationId target, const Effect& effect, const Lowered::Step& step) {
    std::vector<Term> guard;
    for (const auto& [kind, holds, text, check] : effect.conditions) {
      if (std::ranges::count(guard, holds) > 0) continue;
      const bool checked = check && semantics_.checks.contains(*check);
      if (kind == Condition::Kind::Defined && !checked) result_.left_out.insert(text);
      const Term broken = ctx_.all({ctx_.all(guard), ctx_.negate(holds)});
      if ((checked || kind == Condition::Kind::Supported) && guarded_.emplace(source, broken).second) {
        add_edge(source, checked ? failure_ : result_.unsupported, Relation(broken, {}, effect.choices),
                 {checked ? StepKind::Failure : StepKind::Unsupported, step.instance, step.edge, text});
      }
      if (holds.is_false()) return;
      guard.push_back(holds);
    }
    std::vector<Update> updates;
    for (const auto& [variable, value] : effect.updates) updates.push_back({variable, value});
    add_edge(source, target, Relation(ctx_.all(guard), std::move(updates), effect.choices), step);
  }

  Scalar input(const ir::Instruction& instruction, Effect& effect) {
    const ir::Type type = instruction.type;
    const Term chosen = effect.choose(ctx_, "input", arithmetic_.sort(type));
    effect.given(arithmetic_.is_value(type, chosen));
    if (type.kind != ir::Type::Kind::Pointer) return arithmetic_.any(type, chosen);
    const Scalar outside =
        memory_.pointer(arithmetic_.any(kAddress, effect.choose(ctx_, "offset", ctx_.sort(chosen))), chosen);
    if (instruction.text.empty() && !result_.unit->is_modular)
      effect.given(ctx_.any({ctx_.eq(chosen, memory_.null().target),
                             ctx_.eq(chosen, memory_.address(Flat::kExternal).target)}));
    return arithmetic_.choose(ctx_.eq(chosen, memory_.null().target), memory_.null(), outside);
  }

  Effect effect_of(const ir::Instruction& instruction) {
    Effect effect;
    Expressions in(arithmetic_, memory_, effect);
    const std::vector<ir::Value>& operands = instruction.operands;
    const auto store = [&](const Scalar& value) { memory_.store(in.place(operands[0]), value, effect); };
    switch (instruction.kind) {
      case InstructionKind::Assume: effect.given(in.value(operands[0]).term); break;
      case InstructionKind::Store: store(in.value(operands[1])); break;
      case InstructionKind::Input: store(input(instruction, effect)); break;
      case InstructionKind::Declare:
        memory_.create(instruction.number,
                       operands.empty() ? std::nullopt : std::optional(in.value(operands[0])),
                       instruction.zeroed, effect);
        break;
      case InstructionKind::Allocate: {
        const bool may_fail = semantics_.malloc_may_fail && instruction.text != "alloca";
        const Term fails = may_fail ? effect.choose(ctx_, "fails", Sort::boolean()) : kFalse;
        store(arithmetic_.choose(
            fails, memory_.null(),
            memory_.create(instruction.number, in.value(operands[1]), instruction.zeroed, effect)));
        break;
      }
      case InstructionKind::Free: memory_.free(in.place(operands[0]), effect); break;
      default: break;
    }
    return effect;
  }

  void lower(const Flat::Edge& edge) {
    const ir::Instruction& instruction = edge.instruction;
    Lowered::Step step = edge.step;
    if (instruction.kind == InstructionKind::Fail || instruction.kind == InstructionKind::Unsupported) {
      const bool fails = instruction.kind == InstructionKind::Fail;
      add_edge(
          edge.source, fails ? failure_ : result_.unsupported, Relation(),
          {fails ? StepKind::Failure : StepKind::Unsupported, step.instance, step.edge, instruction.text});
    } else if (instruction.kind == InstructionKind::Call) {
      add_call(edge);
    } else if (instruction.kind == InstructionKind::Clobber) {
      add_clobber(edge);
    } else if (instruction.kind != InstructionKind::Exit) {
      if (instruction.kind == InstructionKind::Input) step.kind = StepKind::Input;
      add_edge(edge.source, edge.target, effect_of(instruction), step);
    }
  }

  /// Where it is not known exactly what a function can reach, one edge writes too little and one too much.
  void add_clobber(const Flat::Edge& edge) {
    Effect most;
    const Memory::Place place = Expressions(arithmetic_, memory_, most).place(edge.instruction.operands[0]);
    Lowered::Step step = edge.step;
    if (!memory_.reach_is_exact(place)) {
      Effect least = most;
      memory_.clobber_surely(place, least);
      add_edge(edge.source, edge.target, least, step);
      step.kind = StepKind::Excess;
      step.text = "what " + edge.instruction.text + " can reach through pointers";
    }
    memory_.clobber(place, most);
    add_edge(edge.source, edge.target, most, step);
  }

  Term add_stack(const std::string& name, Sort element) {
    const Sort sort = ctx_.array_sort(arithmetic_.sort(kAddress), element);
    return result_.stack.emplace_back(variables_.add(name + "@stack", sort, {}, false));
  }

  void add_procedures(Effect& start) {
    result_.procedures = flat_.procedures;
    if (flat_.procedures.empty()) return;
    depth_ = result_.stack.emplace_back(variables_.add("@depth", arithmetic_.sort(kAddress), {}, false));
    start.updates[depth_] = arithmetic_.constant(kAddress, 0).term;
    callers_ = add_stack("@caller", arithmetic_.sort(kAddress));
    for (ir::ObjectId id = 0; id < flat_.objects.size(); ++id) {
      const Flat::Object& object = flat_.objects[id];
      Lowered::Procedure* owner = object.shown.instance ? procedure_of(*object.shown.instance) : nullptr;
      if (owner == nullptr) continue;
      for (const Term variable : memory_.variables_of(id)) {
        if (object.kind == Flat::Object::Kind::Variable) {
          owner->locals.push_back(variable);
          stacks_[variable] = add_stack(ctx_.name(variable), ctx_.sort(variable));
        } else {
          (object.kind == Flat::Object::Kind::Argument ? owner->arguments : owner->results)
              .push_back(variable);
        }
      }
    }
  }

  Lowered::Procedure* procedure_of(InstanceId instance) {
    const auto found = std::ranges::find(result_.procedures, flat_.instances[instance].procedure,
                                         &Lowered::Procedure::instance);
    return found == result_.procedures.end() ? nullptr : &*found;
  }

  /// The caller's variables wait on stacks, beside the number of the call that is to be returned to.
  void add_call(const Flat::Edge& edge) {
    const Lowered::Procedure& callee = result_.procedures[edge.instruction.number];
    const Scalar depth = arithmetic_.any(kAddress, depth_);
    const Scalar one = arithmetic_.constant(kAddress, 1);
    const Term below = arithmetic_.fitting(Arithmetic::Sum::Subtract, depth, one).term;
    const Term site = arithmetic_.constant(kAddress, std::ssize(result_.calls)).term;
    Effect enter;
    Effect leave;
    enter.updates = {{depth_, arithmetic_.fitting(Arithmetic::Sum::Add, depth, one).term},
                     {callers_, ctx_.make(Op::Store, {callers_, depth_, site})}};
    leave.updates = {{depth_, below}};
    leave.given(ctx_.eq(ctx_.make(Op::Select, {callers_, below}), site));
    for (const Term local : callee.locals)
      enter.updates[local] = enter.choose(ctx_, "any " + ctx_.name(local), ctx_.sort(local));
    if (const Lowered::Procedure* caller = procedure_of(edge.step.instance)) {
      for (const Term local : caller->locals) {
        const Term stack = stacks_.at(local);
        enter.updates[stack] = ctx_.make(Op::Store, {stack, depth_, local});
        leave.updates[local] = ctx_.make(Op::Select, {stack, below});
      }
    }
    saved_ += enter.updates.size();
    if (constexpr std::size_t most = 1'000'000; saved_ > most)
      throw Unsupported(absl::StrCat("calls that together save over ", most, " variables"),
                        position_of(edge.step));
    const auto first = static_cast<EdgeId>(result_.steps.size());
    result_.calls.push_back({static_cast<std::uint32_t>(edge.instruction.number), first, first + 1});
    add_edge(edge.source, callee.entry, enter, {StepKind::Enter, edge.step.instance, edge.step.edge});
    add_edge(callee.exit, edge.target, leave, {StepKind::Leave, edge.step.instance, edge.step.edge});
  }

  Context& ctx_;
  const Semantics& semantics_;
  Lowered result_;
  Flat flat_;
  Arithmetic arithmetic_;
  Variables variables_;
  Memory memory_;
  LocationId failure_ = 0;
  std::set<std::pair<LocationId, Term>> guarded_;
  Term depth_;
  Term callers_;
  std::map<Term, Term> stacks_;
  std::size_t saved_ = 0;
};

}  // namespace

Lowered lower(Context& ctx, std::shared_ptr<const ir::Unit> unit, const Semantics& semantics,
              Integers integers) {
  return Lowering(ctx, std::move(unit), semantics, integers).run();
}

std::string describe(const ir::Unit& unit, ir::Where where) {
  return where.line == 0 ? unit.files.at(0).path
                         : absl::StrCat(unit.files.at(where.file).path, ":", where.line, ":", where.column);
}

}  // namespace hone::c::detail
