#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/core/diagnostics.h"
#include "hone/formalisms/c/detail/evaluation_order.h"
#include "hone/formalisms/c/detail/expressions.h"
#include "hone/formalisms/c/detail/loop_names.h"
#include "hone/formalisms/c/detail/memory/frames.h"
#include "hone/formalisms/c/detail/memory/outside.h"
#include "hone/formalisms/c/detail/threads/concurrency.h"

namespace hone::c::detail {
namespace {

using InstructionKind = ir::Instruction::Kind;
using StepKind = Lowered::Step::Kind;
using Condition = Effect::Condition;

/// Whether an instruction is often without any effect, and of no interest to those who read a trace.
bool is_bookkeeping(InstructionKind kind) {
  return kind == InstructionKind::Begin || kind == InstructionKind::End ||
         kind == InstructionKind::Unordered || kind == InstructionKind::Operand ||
         kind == InstructionKind::Evaluate || kind == InstructionKind::Require ||
         kind == InstructionKind::Lock || kind == InstructionKind::Unlock;
}

class Lowering {
 public:
  Lowering(Context& ctx, Lowered start)
      : ctx_(ctx),
        result_(std::move(start)),
        checks_(result_.semantics, result_.property),
        memory_model_(memory_model_for(*result_.unit, result_.semantics, checks_)),
        analysed_(*result_.unit, checks_, result_.semantics.malloc_may_fail, memory_model_.get()),
        flat_(analysed_.flat),
        arithmetic_(ctx, result_.integers),
        variables_(arithmetic_, result_),
        memory_(arithmetic_, variables_, analysed_, checks_, result_),
        outside_(arithmetic_, variables_, memory_),
        open_orders_(
            find_open_orders(flat_, memory_.points_to(),
                             {checks_.has(ir::Fault::Lost),
                              !result_.is_modular && !checks_.is_competition() && flat_.threads.empty(),
                              !checks_.is_competition(), result_.is_for_termination})),
        frames_(flat_) {}

  Lowered run() {
    add_locations();
    Effect start(ctx_);
    memory_.start(start);
    outside_.start(start);
    add_procedures(start);
    add_shortcuts();
    add_edge(result_.program.initial, place_functions(), start, {});
    if (memory_.leaks().looks_for_lost_memory()) look_for_leaks_in_loops();
    for (const Flat::Edge& edge : flat_.edges) {
      if (edge.instruction.joins_next) rest_of_step_.emplace(edge.target, nullptr);
    }
    for (const Flat::Edge& edge : flat_.edges) {
      if (rest_of_step_.contains(edge.source)) rest_of_step_[edge.source] = &edge;
    }
    for (const Flat::Edge& edge : flat_.edges) {
      if (!rest_of_step_.contains(edge.source)) lower(edge);
    }
    if (!flat_.threads.empty()) result_.threads = concurrency_of(memory_, result_, origins_, memory_model_);
    result_.checkpoints = flat_.checkpoints;
    bypass_idle_edges();
    result_.instances = flat_.instances;
    result_.loops = flat_.loops;
    result_.program.loops = name_loops(flat_, result_);
    result_.rivals = std::move(open_orders_.rivals);
    result_.needs_bits = arithmetic_.needs_bits();
    return std::move(result_);
  }

 private:
  void add_locations() {
    Program& program = result_.program;
    program.locations.reserve(flat_.node_count + 3);
    program.edges.reserve(flat_.edges.size() + 1);
    result_.steps.reserve(flat_.edges.size() + 1);
    for (ir::NodeId node = 0; node < flat_.node_count; ++node) add_location();
    for (const Flat::Edge& edge : flat_.edges) program.locations[edge.source].origin = position_of(edge.step);
    for (const Lowered::Loop& loop : flat_.loops)
      program.locations[loop.head].origin = {loop.loop->where.line, loop.loop->where.column};
    program.initial = program.add_location("start");
    failure_ = program.add_error_location("failure");
    result_.unsupported = program.add_error_location("unsupported");
  }

  LocationId add_location() {
    return result_.program.add_location(absl::StrCat("n", result_.program.locations.size()));
  }

  void add_shortcuts() {
    for (const auto& [start, operand, end] : open_orders_.shortcuts) {
      const auto [known, is_new] = is_ahead_.try_emplace(start);
      if (is_new) known->second = variables_.add("@ahead", Sort::boolean());
      const Term is_ahead = known->second;
      if (Lowered::Procedure* owner = is_new ? procedure_of(start->step.instance) : nullptr) {
        owner->locals.push_back(is_ahead);
        stacks_[is_ahead] = add_stack(ctx_.name(is_ahead), Sort::boolean());
      }
      if (end != nullptr) is_ahead_.emplace(end, is_ahead);
      add_edge(start->source, operand, Relation(kTrue, {{is_ahead, kTrue}}), start->step);
    }
  }

  /// The value of an operand is used only later, so a run that has gone ahead to it evaluates that here.
  void note_shortcut(const Flat::Edge& edge, Term is_ahead, Effect& effect) {
    if (edge.instruction.kind == InstructionKind::Unordered) {
      effect.updates[is_ahead] = kFalse;
      return;
    }
    effect.under(is_ahead, [&] {
      return Expressions(arithmetic_, memory_, effect).value(edge.instruction.operands[0]);
    });
    effect.given(ctx_.negate(is_ahead));
  }

  /// What follows such undefined behaviour is not modelled.
  static void refuse_disabled(ir::Faults disabled, Effect& effect) {
    for (Condition& condition : effect.conditions) {
      if (condition.kind == Condition::Kind::Defined && (disabled & ir::set_of(condition.fault)) != 0)
        condition = {
            Condition::Kind::Supported, condition.holds,
            absl::StrCat("going on after ", info(condition.fault).text, ", whose check is disabled")};
    }
  }

  /// Gives them their addresses, on the way to node 0. Returns where that way starts.
  LocationId place_functions() {
    LocationId first = 0;
    for (ir::ObjectId id = 0; id < flat_.objects.size(); ++id) {
      if (flat_.objects[id].kind != Flat::Object::Kind::Function || !analysed_.usage.objects[id].is_exposed)
        continue;
      Effect effect(ctx_);
      memory_.create(id, std::nullopt, Memory::Contents::Kept, effect);
      const LocationId before = add_location();
      add_edge(before, std::exchange(first, before), effect, {});
    }
    return first;
  }

  /// A run that never ends passes the head of a loop or the entry of a procedure again and again.
  void look_for_leaks_in_loops() {
    std::vector<bool> is_head = loop_heads(flat_.flow(true), 0);
    for (const Flat::Edge& edge : flat_.edges) {
      if (!is_head[edge.source]) continue;
      is_head[edge.source] = false;
      Effect effect(ctx_);
      memory_.leaks().require_none_lost(edge.source, edge.step.instance, effect);
      add_failures(edge.source, effect, edge.step);
    }
  }

  /// A run also ends where it fails or is left out. The competition's tasks violate one property only.
  void look_for_leaks_before(const Flat::Edge& edge) {
    if (!memory_.leaks().looks_for_lost_memory() || checks_.is_competition()) return;
    Effect effect(ctx_);
    memory_.leaks().require_none_lost(edge.source, edge.step.instance, effect);
    add_failures(edge.source, effect, edge.step);
  }

  void bypass_idle_edges() {
    const auto advance = [&](LocationId& location) {
      while (idle_.contains(location)) location = idle_.at(location);
    };
    for (Program::Edge& edge : result_.program.edges) advance(edge.target);
    for (Lowered::Checkpoint& checkpoint : result_.checkpoints) advance(checkpoint.location);
    if (result_.threads) {
      for (ConcurrentProgram::Thread& thread : result_.threads->threads) advance(thread.start);
    }
  }

  static Position position_of(const Lowered::Step& step) { return {step.where.line, step.where.column}; }

  void add_edge(LocationId source, LocationId target, const Relation& relation, Lowered::Step step) {
    if (relation.guard().is_false()) return;
    result_.program.add_edge(source, target, relation, position_of(step), step.text);
    result_.steps.push_back(std::move(step));
    origins_.push_back(origin_);
  }

  static Lowered::Step as(StepKind kind, const Lowered::Step& step, std::string text) {
    return {kind, step.instance, step.edge, std::move(text), step.where};
  }

  Lowered::Step failure(const Condition& condition, const Lowered::Step& step) const {
    Lowered::Step result = as(StepKind::Failure, step, info(condition.fault).text);
    if (!condition.text.empty()) absl::StrAppend(&result.text, ": ", condition.text);
    const std::string& library_function = flat_.instances[step.instance].called_as;
    if (!library_function.empty() && condition.fault < ir::Fault::Lost &&
        condition.fault != ir::Fault::RaceSomewhere)
      absl::StrAppend(&result.text, " in ", library_function);
    result.fault = condition.fault;
    result.culprit = condition.culprit;
    return result;
  }

  void add_failure(LocationId source, const Relation& broken, const Condition& condition,
                   const Lowered::Step& step) {
    if (!guarded_.emplace(source, broken.guard()).second) return;
    if (condition.kind == Condition::Kind::Defined) {
      add_edge(source, failure_, broken, failure(condition, step));
    } else {
      add_edge(source, result_.unsupported, broken, as(StepKind::Unsupported, step, condition.text));
    }
  }

  /// The conditions of an effect so far: all of them, and those that cannot hide a failure. The conditions of
  /// accesses to memory do not hide each other, since one access has several.
  struct Guards {
    std::vector<Term> whole;
    std::vector<Term> unhiding;
    std::vector<Term> unhiding_for_access;
  };

  /// A condition that is checked or that hone needs gets an edge of its own, for when it is the first to
  /// fail. Returns when none does.
  Term add_failures(LocationId source, const Effect& effect, const Lowered::Step& step) {
    Guards guards;
    TermSet known;
    for (const Condition& condition : effect.conditions) {
      const bool is_fault = condition.kind == Condition::Kind::Defined;
      if ((is_fault && !checks_.stops_at(condition.fault)) || !known.insert(condition.holds).second) continue;
      const bool can_hide = add_condition(source, condition, guards, effect, step);
      guards.whole.push_back(condition.holds);
      if (!can_hide) guards.unhiding.push_back(condition.holds);
      if (!can_hide || is_of_access(condition)) guards.unhiding_for_access.push_back(condition.holds);
      if (condition.holds.is_false() && !can_hide) return kFalse;
    }
    return ctx_.all(guards.whole);
  }

  static bool is_of_access(const Condition& condition) {
    return condition.kind == Condition::Kind::Defined && condition.fault >= ir::Fault::Index &&
           condition.fault <= ir::Fault::Alignment;
  }

  /// Returns whether the runs that break it are left out, and so can hide a failure.
  bool add_condition(LocationId source, const Condition& condition, const Guards& before,
                     const Effect& effect, const Lowered::Step& step) {
    const auto broken = [&](Term guard) {
      return Relation(ctx_.all({guard, ctx_.negate(condition.holds)}), {}, effect.choices);
    };
    if (condition.kind == Condition::Kind::Supported)
      add_failure(source, broken(ctx_.all(before.whole)), condition, step);
    if (condition.kind != Condition::Kind::Defined) return false;
    if (checks_.has(condition.fault)) {
      add_failure(source, broken(ctx_.all(before.whole)), condition, step);
      const std::vector<Term>& unhiding =
          is_of_access(condition) ? before.unhiding_for_access : before.unhiding;
      if (unhiding.size() < before.whole.size())
        add_hidden_failure(source,
                           broken(ctx_.all({ctx_.all(unhiding), ctx_.negate(ctx_.all(before.whole))})), step);
      if (!condition.holds.is_true()) note_check(source, step);
      return false;
    }
    if (condition.fault == ir::Fault::TooLarge && !checks_.is_competition()) return false;
    result_.left_out.insert(info(condition.fault).text);
    if (checks_.is_competition() || result_.is_modular) return false;
    note_cut(source, broken(ctx_.all(before.whole)), step);
    return true;
  }

  /// A run is left out at undefined behaviour that is not checked. In another order it might have failed
  /// first.
  void add_hidden_failure(LocationId source, const Relation& broken, const Lowered::Step& step) {
    add_edge(
        source, result_.unsupported, broken,
        as(StepKind::Unsupported, step,
           "the order of operands, of which one has unchecked undefined behaviour and another may fail"));
  }

  void note_cut(LocationId source, const Relation& broken, const Lowered::Step& step) {
    if (hides_failures_) {
      add_hidden_failure(source, broken, step);
    } else if (checks_.has_any()) {
      cuts_[{step.instance, step.where}].emplace_back(source, broken);
    }
  }

  /// The edges of a statement are lowered in the order in which they run.
  void note_check(LocationId source, const Lowered::Step& step) {
    const auto earlier = cuts_.find({step.instance, step.where});
    if (earlier == cuts_.end()) return;
    std::erase_if(earlier->second, [&](const std::pair<LocationId, Relation>& cut) {
      if (cut.first != source) add_hidden_failure(cut.first, cut.second, step);
      return cut.first != source;
    });
  }

  /// A loop does not count as ending if only an overflow stops it, and a run that has one shows nothing.
  Effect past_overflows(Effect effect) {
    std::erase_if(effect.conditions, [&](const Condition& condition) {
      if (condition.kind != Condition::Kind::Defined || condition.fault != ir::Fault::Overflow) return false;
      if (effect.is_real.is_true()) effect.excess = "a run that goes on past a signed overflow";
      effect.is_real = ctx_.all({effect.is_real, condition.holds});
      return true;
    });
    return effect;
  }

  void add_edge(LocationId source, LocationId target, const Effect& effect, Lowered::Step step) {
    const Term guard = add_failures(source, effect, step);
    std::vector<Update> updates;
    for (const auto& [variable, value] : effect.updates) updates.push_back({variable, value});
    step.writes = effect.writes;
    if (!effect.is_real.is_true()) {
      add_edge(source, target,
               Relation(ctx_.all({guard, ctx_.negate(effect.is_real)}), updates, effect.choices),
               as(StepKind::Excess, step, effect.excess));
    }
    add_edge(source, target, Relation(ctx_.all({guard, effect.is_real}), std::move(updates), effect.choices),
             std::move(step));
  }

  /// An argument of the entry function is null or valid. A result may be anything.
  Scalar input_pointer(const ir::Instruction& instruction, Term id, Effect& effect) {
    const Objects& objects = memory_.objects();
    Scalar pointer = memory_.any_pointer(id, effect);
    memory_.keep_among(memory_.points_to().known(), id, effect);
    memory_.lone_objects().note_input(id, effect);
    memory_.outside_nulls().note_input(kTrue, id, effect);
    const Term is_null = arithmetic_.is(arithmetic_.tag(id), 0);
    if (!instruction.text.empty() && memory_.points_to().known().integer) return pointer;
    if (instruction.text.empty()) {
      const Memory::Place place{pointer, memory_.points_to().given()};
      const Scalar least = arithmetic_.number(std::max<std::int64_t>(instruction.number, 1));
      effect.given(ctx_.any({is_null, arithmetic_.at_most(least, memory_.extent(place, effect))}));
    }
    return arithmetic_.choose(is_null, objects.null(), pointer);
  }

  void add_input(const ir::Instruction& instruction, Expressions& in, Effect& effect) {
    const ir::Type type = instruction.type;
    const Term chosen = effect.choose("input", arithmetic_.sort(type));
    effect.given(arithmetic_.is_value(type, chosen));
    const Scalar value = type.kind == ir::Type::Kind::Pointer ? input_pointer(instruction, chosen, effect)
                                                              : arithmetic_.any(type, chosen);
    memory_.store(in.followed(instruction.operands[0]), value,
                  {instruction.is_checked, [&] { return memory_.points_to().known(); }}, effect);
  }

  void add_allocation(const ir::Instruction& instruction, Expressions& in, Effect& effect) {
    const auto id = static_cast<ir::ObjectId>(instruction.number);
    const Scalar made =
        memory_.create(id, in.value(instruction.operands[1]),
                       instruction.zeroed ? Memory::Contents::Zeros : Memory::Contents::Any, effect);
    memory_.store(in.place(instruction.operands[0]), made, {false, [&] { return Targets{{{id, {}}}}; }},
                  effect);
  }

  /// A hash of an address does not keep its object from leaking, and a part of one might.
  void require_whole_address(const ir::Expression& source, const Scalar& value, Effect& effect) {
    const bool is_computed = source.op != ir::Expression::Op::Load &&
                             value.type.kind != ir::Type::Kind::Pointer && !value.target.is_true();
    if (!is_computed || !memory_.leaks().looks_for_lost_memory()) return;
    Targets targets = memory_.points_to().of(source);
    std::erase_if(targets.objects, [&](const auto& each) {
      return flat_.objects[each.first].kind != Flat::Object::Kind::Heap;
    });
    if (!targets.is_computed()) return;
    const Scalar found = memory_.addresses().look_up(value, targets, effect);
    effect.supported_if(ctx_.any({arithmetic_.is(arithmetic_.tag(value.target), 0),
                                  ctx_.negate(arithmetic_.is(arithmetic_.tag(found.target), 0))}),
                        "whether a number that is computed from an address keeps its object from leaking");
  }

  void add_effect(const ir::Instruction& instruction, Effect& effect) {
    Expressions in(arithmetic_, memory_, effect);
    const std::vector<ir::Value>& operands = instruction.operands;
    const auto first = [&] { return operands.empty() ? std::nullopt : std::optional(in.value(operands[0])); };
    switch (instruction.kind) {
      case InstructionKind::Assume:
        // No other thread can end the wait.
        if (instruction.waits && result_.is_for_termination) {
          effect.supported_if(in.value(operands[0]).term,
                              "termination, where the only thread waits for ever,");
        } else if (instruction.waits && flat_.threads.empty()) {
          effect.defined_if(in.value(operands[0]).term, ir::Fault::Deadlock);
        } else {
          effect.given(in.value(operands[0]).term);
        }
        break;
      case InstructionKind::Store: {
        const ir::Value& source = operands[1];
        const Scalar value = source->op == ir::Expression::Op::Load ? in.load(*source, instruction.is_checked)
                                                                    : in.value(source);
        require_whole_address(*source, value, effect);
        memory_.store(in.followed(operands[0]), value,
                      {instruction.is_checked, [&] { return memory_.points_to().of(*source); }}, effect);
        break;
      }
      case InstructionKind::Evaluate:
        for (const ir::Value& operand : operands) in.value(operand);
        break;
      case InstructionKind::Input: add_input(instruction, in, effect); break;
      case InstructionKind::Declare:
        memory_.create(instruction.number, first(),
                       instruction.zeroed ? Memory::Contents::Zeros : Memory::Contents::Any, effect);
        break;
      case InstructionKind::Begin:
      case InstructionKind::Arguments:
        memory_.create(instruction.number, first(), Memory::Contents::Kept, effect);
        break;
      case InstructionKind::End:
        for (const ir::ObjectId id : instruction.objects) memory_.end(id, effect);
        for (const ir::Value& pointer : operands) memory_.end(in.place(pointer), effect);
        break;
      case InstructionKind::Allocate: add_allocation(instruction, in, effect); break;
      case InstructionKind::Free: add_free(instruction, in, effect); break;
      case InstructionKind::Havoc: memory_.havoc(in.place(operands[0]), effect); break;
      case InstructionKind::Require:
        effect.defined_if(in.value(operands[0]).term, static_cast<ir::Fault>(instruction.number), {},
                          instruction.text);
        break;
      default: break;
    }
  }

  void add_free(const ir::Instruction& instruction, Expressions& in, Effect& effect) {
    if (!instruction.is_checked) {
      memory_.free(in.place(instruction.operands[0]), effect);
      return;
    }
    for (const ir::ObjectId id : reached_allocations(flat_, memory_.points_to(), instruction))
      memory_.end(id, effect);
    // Of memory from outside, only what the first so many point to.
    for (const ir::Value& pointer : std::span(instruction.operands).first(instruction.number))
      memory_.lone_objects().note_free(in.place(pointer).pointer.target, effect);
  }

  void add_exit(const Flat::Edge& edge) {
    Effect effect(ctx_);
    memory_.leaks().require_none_lost(edge.source, edge.step.instance, effect);
    memory_.leaks().require_all_freed(effect);
    add_failures(edge.source, effect, edge.step);
  }

  void add_allocation_failure(const Flat::Edge& edge) {
    Effect effect(ctx_);
    memory_.store(Expressions(arithmetic_, memory_, effect).place(edge.instruction.operands[0]),
                  memory_.objects().null(), {false, [] { return Targets(); }}, effect);
    add_edge(edge.source, edge.target, effect, edge.step);
  }

  void lower(const Flat::Edge& edge) {
    const ir::Instruction& instruction = edge.instruction;
    origin_ = &edge;
    Lowered::Step step = edge.step;
    hides_failures_ = !checks_.is_competition() && open_orders_.hiding.contains(&edge);
    const auto open = open_orders_.edges.find(&edge);
    if (open != open_orders_.edges.end())
      add_edge(edge.source, result_.unsupported, Relation(), as(StepKind::Unsupported, step, open->second));
    switch (instruction.kind) {
      case InstructionKind::Fail:
        look_for_leaks_before(edge);
        add_edge(edge.source, failure_, Relation(), as(StepKind::Failure, step, instruction.text));
        return;
      case InstructionKind::Unsupported:
        add_edge(edge.source, result_.unsupported, Relation(),
                 as(StepKind::Unsupported, step, instruction.text));
        return;
      case InstructionKind::Call:
      case InstructionKind::Clobber: {
        Effect refusal(ctx_);
        frames_.require(edge, arithmetic_, memory_, refusal);
        add_failures(edge.source, refusal, step);
        instruction.kind == InstructionKind::Call ? add_call(edge) : add_clobber(edge);
        return;
      }
      case InstructionKind::Exit: add_exit(edge); return;
      case InstructionKind::Excess: step = as(StepKind::Excess, step, instruction.text); break;
      case InstructionKind::Assertion: step.kind = StepKind::Assertion; break;
      case InstructionKind::Input: step.kind = StepKind::Input; break;
      case InstructionKind::Cover: step = as(StepKind::Cover, step, instruction.text); break;
      case InstructionKind::Allocate:
        if (result_.semantics.malloc_may_fail && instruction.text != "alloca" &&
            instruction.text != ir::kSureAllocation)
          add_allocation_failure(edge);
        break;
      default: break;
    }
    add_step(edge, std::move(step), open != open_orders_.edges.end());
  }

  void add_step(const Flat::Edge& edge, Lowered::Step step, bool must_stay) {
    const ir::Instruction& instruction = edge.instruction;
    Effect effect(ctx_);
    add_effect(instruction, effect);
    while (origin_->instruction.joins_next)
      add_effect((origin_ = rest_of_step_.at(origin_->target))->instruction, effect);
    if (instruction.text == ir::kForWaking && !flat_.threads.empty())
      std::erase_if(effect.conditions,
                    [](const Condition& condition) { return condition.kind == Condition::Kind::Defined; });
    if (instruction.only_fails) {
      add_failures(edge.source, effect, step);
      return;
    }
    frames_.require(edge, arithmetic_, memory_, effect);
    if (const auto flag = is_ahead_.find(&edge); flag != is_ahead_.end())
      note_shortcut(edge, flag->second, effect);
    if (step.edge != nullptr) refuse_disabled(step.edge->disabled, effect);
    if (instruction.kind == InstructionKind::Evaluate &&
        instruction.number == ir::Instruction::kOnlyLooksAhead) {
      std::erase_if(effect.conditions, [&](const Condition& condition) {
        return condition.kind == Condition::Kind::Defined && !checks_.has(condition.fault);
      });
      add_failures(edge.source, effect, step);
      if (std::ranges::any_of(effect.conditions,
                              [](const Condition& condition) { return !condition.holds.is_true(); })) {
        add_edge(edge.source, edge.target, Relation(), std::move(step));
        return;
      }
    }
    const auto matters = [&](const Condition& condition) {
      return condition.kind != Condition::Kind::Defined || checks_.stops_at(condition.fault);
    };
    const auto ends_run = [&](const Condition& condition) {
      return condition.kind == Condition::Kind::Defined && checks_.stops_at(condition.fault) &&
             !condition.holds.is_true();
    };
    if (std::ranges::any_of(effect.conditions, ends_run)) look_for_leaks_before(edge);
    const bool is_idle = is_bookkeeping(instruction.kind) && effect.updates.empty() &&
                         std::ranges::none_of(effect.conditions, matters);
    if (is_idle && !must_stay && can_be_bypassed(edge.source)) {
      idle_[edge.source] = edge.target;
    } else {
      if (result_.is_for_termination && result_.integers == Integers::Mathematical)
        effect = past_overflows(std::move(effect));
      add_edge(edge.source, origin_->target, effect, std::move(step));
    }
  }

  /// The head of a loop has to stay, also so that no cycle is bypassed whole.
  bool can_be_bypassed(ir::NodeId node) {
    if (is_head_.empty()) {
      is_head_ = loop_heads(flat_.flow(true), 0);
      for (const Lowered::Loop& loop : flat_.loops) is_head_[loop.head] = true;
      for (const Lowered::Procedure& procedure : flat_.procedures) is_head_[procedure.entry] = true;
    }
    return !is_head_[node];
  }

  void add_clobber(const Flat::Edge& edge) {
    Effect before(ctx_);
    std::vector<Memory::Place> given;
    for (const ir::Value& operand : edge.instruction.operands)
      given.push_back(Expressions(arithmetic_, memory_, before).place(operand));
    const auto [surely, perhaps, refusal] = outside_.call(edge.instruction, given, before);
    add_failures(edge.source, refusal, edge.step);
    add_edge(edge.source, edge.target, surely, edge.step);
    if (perhaps)
      add_edge(
          edge.source, edge.target, *perhaps,
          as(StepKind::Excess, edge.step, "what " + edge.instruction.text + " can reach through pointers"));
  }

  Term add_stack(const std::string& name, Sort element) {
    const Sort sort = ctx_.array_sort(arithmetic_.sort(kAddress), element);
    return result_.stack.emplace_back(variables_.add(name + "@stack", sort));
  }

  void add_procedures(Effect& start) {
    result_.procedures = flat_.procedures;
    if (flat_.procedures.empty()) return;
    depth_ = result_.stack.emplace_back(variables_.add("@depth", arithmetic_.sort(kAddress)));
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
    Effect enter(ctx_);
    Effect leave(ctx_);
    enter.updates = {{depth_, arithmetic_.fitting(Arithmetic::Sum::Add, depth, one).term},
                     {callers_, ctx_.make(Op::Store, {callers_, depth_, site})}};
    leave.updates = {{depth_, below}};
    leave.given(ctx_.eq(ctx_.make(Op::Select, {callers_, below}), site));
    for (const Term local : callee.locals)
      enter.updates[local] = enter.choose("any " + ctx_.name(local), ctx_.sort(local));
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
    LocationId source = edge.source;
    LocationId target = edge.target;
    if (memory_.leaks().looks_for_lost_memory()) {
      Effect before(ctx_);
      Effect after(ctx_);
      memory_.leaks().note_call(edge, 1, before);
      memory_.leaks().note_call(edge, -1, after);
      add_edge(edge.source, source = add_location(), before, {.instance = edge.step.instance});
      add_edge(target = add_location(), edge.target, after, {.instance = edge.step.instance});
    }
    const auto first = static_cast<EdgeId>(result_.steps.size());
    result_.calls.push_back({static_cast<std::uint32_t>(edge.instruction.number), first, first + 1});
    result_.program.calls.push_back({first, first + 1});
    Lowered::Step step = as(StepKind::Enter, edge.step, "");
    step.callee = callee.instance;
    add_edge(source, callee.entry, enter, step);
    step.kind = StepKind::Leave;
    add_edge(callee.exit, target, leave, step);
  }

  Context& ctx_;
  Lowered result_;
  Checks checks_;
  std::shared_ptr<const MemoryModel> memory_model_;
  Analysed analysed_;
  const Flat& flat_;
  Arithmetic arithmetic_;
  Variables variables_;
  Memory memory_;
  Outside outside_;
  OpenOrders open_orders_;
  Frames frames_;
  std::map<const Flat::Edge*, Term>
      is_ahead_;  // For the edges that start operands with a shortcut, or end one.
  /// For each statement: where runs are left out, and no later check of the statement is known yet.
  std::map<std::pair<InstanceId, ir::Where>, std::vector<std::pair<LocationId, Relation>>> cuts_;
  std::map<ir::NodeId, const Flat::Edge*> rest_of_step_;  // From the nodes within a step.
  const Flat::Edge* origin_ = nullptr;                    // The last one of the step at hand.
  std::vector<const Flat::Edge*> origins_;                // For each edge.
  bool hides_failures_ = false;                           // Of the edge that is being lowered.
  absl::flat_hash_map<LocationId, LocationId> idle_;      // Where those lead that have only an idle edge.
  std::vector<bool> is_head_;
  LocationId failure_ = 0;
  absl::flat_hash_set<std::pair<LocationId, Term>> guarded_;
  Term depth_;
  Term callers_;
  std::map<Term, Term> stacks_;
  std::size_t saved_ = 0;
};

}  // namespace

Lowered lower(Context& ctx, std::shared_ptr<const ir::Unit> unit, const Semantics& semantics,
              std::optional<Property> property, Integers integers, bool is_modular, bool is_for_termination) {
  return Lowering(ctx, {.unit = std::move(unit),
                        .integers = integers,
                        .semantics = semantics,
                        .property = property,
                        .is_modular = is_modular,
                        .is_for_termination = is_for_termination})
      .run();
}

std::string describe(const ir::Unit& unit, ir::Where where) {
  return where.line == 0 ? unit.files.at(0).path
                         : absl::StrCat(unit.files.at(where.file).path, ":", where.line, ":", where.column);
}

}  // namespace hone::c::detail
