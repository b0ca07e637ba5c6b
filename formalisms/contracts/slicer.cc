#include "hone/formalisms/contracts/slicer.h"

#include <algorithm>

#include "hone/formalisms/c/detail/flat.h"
#include "hone/formalisms/contracts/freed_parameters.h"

namespace hone::c::detail {
namespace {

using InstructionKind = ir::Instruction::Kind;
using Operator = ir::Expression::Op;

/// The object that a pointer plainly points into.
std::optional<ir::ObjectId> base_of(const ir::Expression& pointer) {
  return pointer.base().op == Operator::Address ? std::optional<ir::ObjectId>(pointer.base().number)
                                                : std::nullopt;
}

bool may_point(const ir::Shape& shape) {
  return shape.scalar ? shape.scalar->kind == ir::Type::Kind::Pointer
                      : (shape.element && may_point(*shape.element)) ||
                            std::ranges::any_of(shape.members,
                                                [](const auto& member) { return may_point(*member.shape); });
}

/// For a call, its result might be one.
bool moves_a_pointer(const ir::Instruction& write) {
  return write.kind == InstructionKind::Call ||
         (write.kind == InstructionKind::Store && write.operands[1]->type.kind == ir::Type::Kind::Pointer);
}

/// Whether the two are into one object, and the first can be used to reach where the second points, or
/// beyond.
ir::Value reaches_past(const ir::Value& pointer, const ir::Value& other) {
  const auto make = [](Operator op, ir::Type type, std::vector<ir::Value> operands, std::int64_t number) {
    return std::make_shared<const ir::Expression>(ir::Expression{op, type, std::move(operands), number});
  };
  const ir::Value extent =
      make(Operator::Extent, {ir::Type::Kind::Unsigned, pointer->type.bits}, {pointer}, 0);
  const ir::Value end = make(Operator::Offset, pointer->type, {pointer, extent}, 1);
  return make(Operator::Not, ir::kBool, {make(Operator::Precedes, ir::kBool, {end, other}, 1)}, 0);
}

/// Adds the instructions as a path.
void add_path(ir::Function& function, ir::Function::Edge edge, std::vector<ir::Instruction> instructions) {
  const ir::NodeId end = edge.target;
  if (instructions.empty()) instructions.emplace_back();
  for (ir::Instruction& instruction : instructions) {
    edge.target = &instruction == &instructions.back() ? end : function.node_count++;
    edge.instruction = std::move(instruction);
    function.edges.push_back(edge);
    edge.source = edge.target;
  }
}

}  // namespace

class Slicer::Cut {
 public:
  Cut(const Slicer& whole, const ir::Subject& subject) : whole_(whole), subject_(subject) {
    reach(subject.start);
    for (const ir::Watch& watch : whole.contracts_.watches) {
      if (!statics_.contains(watch.ghost)) continue;
      watches_.push_back(watch);
      for (const ir::ObjectId object : whole.usages_[watch.recheck].mentions) reach_static(object);
    }
  }

  bool is_needed() const {
    return subject_.has_contract || whole_.obligation_counts_[subject_.function] > 0 || !watches_.empty();
  }

  ir::Unit make() {
    const ir::Unit& unit = whole_.unit_;
    result_ = {.pointer_bits = unit.pointer_bits, .is_modular = true, .heap_alignment = unit.heap_alignment};
    copy_objects();
    for (const ir::Unit::File& file : unit.files) result_.files.push_back({file.path, {}});
    result_.functions.resize(unit.functions.size());
    for (const ir::FunctionId id : functions_) {
      ir::Function made = expanded(id);
      result_.functions[id] = std::move(made);
    }
    add_path(result_.functions[0], {ir::Function::kEntry, ir::Function::kExit}, beginning());
    return std::move(result_);
  }

 private:
  /// The locals of other functions keep their numbers, but nothing that costs time to copy.
  void copy_objects() {
    std::vector<bool> is_used(whole_.unit_.functions.size());
    is_used[0] = true;
    for (const ir::FunctionId id : functions_) is_used[id] = true;
    for (const ir::Watch& watch : watches_)
      is_used[watch.recheck] = is_used[watch.trust] = is_used[watch.kept] = true;
    result_.objects.reserve(whole_.unit_.objects.size() + 1);
    for (const ir::Object& object : whole_.unit_.objects) {
      if (!object.function || is_used[*object.function]) {
        result_.objects.push_back(object);
      } else {
        result_.objects.emplace_back().function = object.function;
      }
    }
  }

  void reach(ir::FunctionId function) {
    if (!functions_.insert(function).second) return;
    for (const ir::FunctionId callee : whole_.usages_[function].calls) reach(callee);
    for (const ir::ObjectId object : whole_.usages_[function].mentions) reach_static(object);
  }

  void reach_static(ir::ObjectId object) {
    if (statics_.insert(object).second && is_initialised(object))
      reach(static_of(object).initialiser.value_or(0));
  }

  ir::Static static_of(ir::ObjectId object) const {
    const auto found = whole_.contracts_.statics.find(object);
    return found == whole_.contracts_.statics.end() ? ir::Static() : found->second;
  }

  bool is_initialised(ir::ObjectId object) const {
    const bool is_at_the_start = (subject_.name == "main" && !whole_.contracts_.has_constructors) ||
                                 subject_.start == subject_.function;
    return static_of(object).initialiser && (is_at_the_start || whole_.never_changes(object));
  }

  ir::Value address(ir::ObjectId object) const {
    return std::make_shared<const ir::Expression>(
        ir::Expression{Operator::Address, {ir::Type::Kind::Pointer, result_.pointer_bits}, {}, object});
  }

  std::vector<ir::Instruction> beginning() {
    std::vector<ir::Instruction> steps;
    for (const ir::ObjectId object : statics_) {
      const bool is_ghost = !whole_.contracts_.statics.contains(object);
      if (!is_initialised(object)) {
        steps.push_back({.kind = InstructionKind::Declare, .number = object, .zeroed = is_ghost});
      } else if (const ir::FunctionId initialiser = static_of(object).initialiser.value_or(0);
                 initialiser != subject_.start) {
        steps.push_back({InstructionKind::Call, {}, initialiser});
      }
      // Pointers from outside may lead to it, if some other function takes its address.
      const bool is_pointed_to = whole_.escaped_.contains(object) && !whole_.never_changes(object) &&
                                 !is_ghost && !result_.objects[object].is_literal;
      result_.objects[object].linkage =
          is_pointed_to ? ir::Object::Linkage::ByName : ir::Object::Linkage::None;
    }
    steps.push_back({InstructionKind::Call, {}, subject_.start});
    return steps;
  }

  static void add_violation(ir::Function& function, ir::Function::Edge edge, bool counts) {
    if (counts) {
      edge.instruction.kind = InstructionKind::Fail;
      function.edges.push_back(edge);
    }
    edge.instruction.kind = InstructionKind::Skip;
    edge.instruction.text = counts ? kPastViolation : "";
    function.edges.push_back(edge);
  }

  /// A copy of one of a watch's functions, which fails at the place that it is called from.
  ir::FunctionId placed(ir::FunctionId id, ir::Where where) {
    ir::Function copy = whole_.unit_.functions[id];
    for (ir::Function::Edge edge : std::exchange(copy.edges, {})) {
      const InstructionKind kind = edge.instruction.kind;
      edge.where =
          kind == InstructionKind::Violate || kind == InstructionKind::Unsupported ? where : ir::Where();
      if (kind == InstructionKind::Violate) {
        add_violation(copy, edge, true);
      } else {
        copy.edges.push_back(edge);
      }
    }
    result_.functions.push_back(std::move(copy));
    return result_.functions.size() - 1;
  }

  std::vector<ir::Instruction> for_watches(ir::FunctionId ir::Watch::* which,
                                           const ir::Function::Edge& edge) {
    std::vector<ir::Instruction> calls;
    calls.reserve(watches_.size());
    for (const ir::Watch& watch : watches_)
      calls.push_back({InstructionKind::Call, edge.instruction.operands, placed(watch.*which, edge.where)});
    return calls;
  }

  /// What a function only reads, it can still return or store a pointer to.
  ir::Instruction shown_to(const ir::Instruction& call, const Usage& effects) const {
    const std::optional<ir::ObjectId> result = whole_.unit_.functions[call.number].result;
    if (!effects.stores_pointers && !(result && may_point(*whole_.unit_.objects[*result].shape))) return {};
    ir::Instruction shown{.kind = InstructionKind::Clobber, .operands = call.operands, .text = call.text};
    for (const ir::ObjectId object : statics_) {
      const bool is_seen =
          effects.mentions.contains(object) || (effects.loads_pointers && whole_.escaped_.contains(object));
      if (is_seen && whole_.holds_pointers(object)) shown.operands.push_back(address(object));
    }
    return shown;
  }

  /// Those that a function writes by name, and perhaps those that it can reach through a pointer.
  std::vector<ir::Value> changeable_statics(const Usage& effects, bool through_pointers) const {
    std::vector<ir::Value> addresses;
    for (const ir::ObjectId object : statics_) {
      if (whole_.never_changes(object) || !whole_.contracts_.statics.contains(object)) continue;
      const bool is_exposed =
          whole_.escaped_.contains(object) ||
          (may_point(*result_.objects[object].shape) && effects.mentions.contains(object));
      if (effects.writes.contains(object) || (through_pointers && is_exposed))
        addresses.push_back(address(object));
    }
    return addresses;
  }

  bool may_write_outside(const Usage& effects, bool is_given_pointers) const {
    // A static object that the subject does not name is memory from outside to it.
    const auto is_outside = [&](ir::ObjectId object) {
      return !statics_.contains(object) && whole_.escaped_.contains(object);
    };
    const bool finds_pointers = is_given_pointers || effects.loads_pointers || effects.stores_pointers ||
                                effects.hides_pointers || std::ranges::any_of(effects.mentions, is_outside);
    return (effects.writes_through_pointers && finds_pointers) ||
           std::ranges::any_of(effects.writes, is_outside);
  }

  /// Forgets what a function may write, going by its body.
  std::vector<ir::Instruction> summary(const ir::Instruction& call, const Usage& effects) const {
    ir::Instruction through_pointers{
        .kind = InstructionKind::Clobber, .operands = call.operands, .text = call.text};
    // It can write what it has promised not to only by casting `const` away.
    if (!effects.drops_const) through_pointers.operands.resize(call.writable);
    through_pointers.number = std::ssize(through_pointers.operands);
    const bool writes_outside = may_write_outside(effects, !through_pointers.operands.empty());
    through_pointers.reach = writes_outside ? ir::Instruction::Reach::Kept : ir::Instruction::Reach::Nothing;
    ir::Instruction by_name{.kind = InstructionKind::Clobber, .text = call.text};
    by_name.operands = changeable_statics(effects, effects.writes_through_pointers);
    by_name.number = std::ssize(by_name.operands);
    if (effects.stores_pointers || effects.hides_pointers)
      return {through_pointers, by_name, shown_to(call, effects)};
    // It keeps none of them, so no later call writes there.
    ir::Instruction through_arguments = writes_outside ? through_pointers : ir::Instruction();
    through_arguments.reach = ir::Instruction::Reach::Given;
    through_pointers.operands.clear();
    through_pointers.number = 0;
    return {through_pointers, by_name, through_arguments, shown_to(call, effects)};
  }

  /// No contract says whether a function frees what it can reach.
  void add_frees(ir::Function& function, const ir::Function::Edge& edge, const Usage& effects) const {
    const ir::Instruction& call = edge.instruction;
    std::vector<ir::Instruction> steps = summary(call, effects);
    steps.push_back(
        {.kind = InstructionKind::Excess, .text = "whether " + call.text + " frees what it is given"});
    ir::Instruction all{.kind = InstructionKind::Free, .operands = call.operands, .is_checked = true};
    if (whole_.frees_a_parameter_[call.number]) all.number = std::ssize(call.operands);
    std::ranges::copy(changeable_statics(effects, true), std::back_inserter(all.operands));
    if (effects.loads_pointers) all.reach = ir::Instruction::Reach::Kept;
    steps.push_back(std::move(all));
    add_path(function, edge, std::move(steps));
  }

  /// Nor does one say that two buffers must be apart, though the callee is checked as if they were.
  void add_overlaps(ir::Function& function, const ir::Function::Edge& edge, const Usage& effects) const {
    const ir::Instruction& call = edge.instruction;
    const auto refuse_overlap = [&](const ir::Value& one, const ir::Value& other) {
      add_path(function, edge,
               {{InstructionKind::Assume, {reaches_past(one, other)}},
                {InstructionKind::Assume, {reaches_past(other, one)}},
                {.kind = InstructionKind::Unsupported,
                 .text = "whether " + call.text + " can be given overlapping parts of one buffer"}});
    };
    const bool wants_them_apart = effects.takes_buffers_to_be_apart || whole_.frees_a_parameter_[call.number];
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      for (std::size_t k = i + 1; wants_them_apart && i < call.writable && k < call.operands.size(); ++k)
        refuse_overlap(call.operands[i], call.operands[k]);
      for (const ir::ObjectId object : effects.copied) {
        if (statics_.contains(object)) refuse_overlap(call.operands[i], address(object));
      }
    }
  }

  void add_summary(ir::Function& function, const ir::Function::Edge& edge) const {
    const Usage effects = whole_.effects_of(edge.instruction.number);
    add_path(function, edge, summary(edge.instruction, effects));
    if (effects.frees) add_frees(function, edge, effects);
    if (subject_.has_contract) add_overlaps(function, edge, effects);
  }

  ir::Function expanded(ir::FunctionId id) {
    ir::Function function = whole_.unit_.functions[id];
    for (const ir::Function::Edge& edge : std::exchange(function.edges, {})) {
      const ir::Instruction& instruction = edge.instruction;
      switch (instruction.kind) {
        case InstructionKind::Violate: add_violation(function, edge, id == subject_.function); break;
        case InstructionKind::Summary: add_summary(function, edge); break;
        case InstructionKind::Recheck:
          add_path(function, edge, for_watches(&ir::Watch::recheck, edge));
          break;
        case InstructionKind::Trust: add_path(function, edge, for_watches(&ir::Watch::trust, edge)); break;
        case InstructionKind::Return:
          add_path(
              function, edge,
              id == subject_.function ? for_watches(&ir::Watch::kept, edge) : std::vector<ir::Instruction>());
          break;
        case InstructionKind::Keep: add_path(function, edge, for_watches(&ir::Watch::kept, edge)); break;
        default: function.edges.push_back(edge);
      }
    }
    return function;
  }

  const Slicer& whole_;
  const ir::Subject& subject_;
  std::set<ir::FunctionId> functions_;
  std::set<ir::ObjectId> statics_;
  std::vector<ir::Watch> watches_;
  ir::Unit result_;
};

Slicer::Slicer(const ir::Unit& unit, const ir::Contracts& contracts)
    : unit_(unit),
      contracts_(contracts),
      usages_(unit.functions.size()),
      frees_a_parameter_(may_free_a_parameter(unit)),
      obligation_counts_(unit.functions.size()) {
  for (const ir::Obligation& obligation : contracts.obligations) ++obligation_counts_[obligation.function];
  for (ir::FunctionId id = 0; id < usages_.size(); ++id) {
    for (const ir::Function::Edge& edge : unit.functions[id].edges) note(edge.instruction, usages_[id]);
    usages_[id].drops_const = usages_[id].drops_const || unit.functions[id].drops_const;
    usages_[id].hides_pointers = usages_[id].hides_pointers || unit.functions[id].edges.empty();
  }
  for (ir::FunctionId id = 1; id < usages_.size(); ++id) {
    for (const auto& [object, how] : contracts.statics) {
      if (unit.functions[id].edges.empty() && (!how.is_private || escaped_.contains(object)))
        usages_[id].writes.insert(object);
    }
  }
  for (const auto& [object, how] : contracts.statics) {
    if (how.initialiser) usages_[*how.initialiser].writes.erase(object);
  }
  for (const Usage& usage : usages_) written_.insert(usage.writes.begin(), usage.writes.end());
}

void Slicer::note(const ir::Expression& part, Usage& usage) const {
  if (part.op == Operator::Address && !unit_.objects[part.number].function)
    usage.mentions.insert(part.number);
  if (part.op == Operator::Load && part.type.kind == ir::Type::Kind::Pointer) {
    const std::optional<ir::ObjectId> holder = base_of(*part.operands[0]);
    usage.loads_pointers = usage.loads_pointers || !holder || !unit_.objects[*holder].function;
  }
  if (part.op == Operator::Convert && part.type.bits >= unit_.pointer_bits &&
      (part.type.kind == ir::Type::Kind::Pointer) != (part.operands[0]->type.kind == ir::Type::Kind::Pointer))
    usage.hides_pointers = true;
  if (part.op != Operator::Precedes || part.number == 0) return;
  const std::optional<ir::ObjectId> left = base_of(*part.operands[0]);
  const std::optional<ir::ObjectId> right = base_of(*part.operands[1]);
  if (!left && !right) usage.takes_buffers_to_be_apart = true;
  if (left.has_value() != right.has_value()) usage.copied.insert(left.value_or(right.value_or(0)));
}

void Slicer::note(const ir::Instruction& instruction, Usage& usage) {
  const auto is_static = [&](ir::ObjectId object) { return !unit_.objects[object].function; };
  for (const ir::Value& operand : instruction.operands)
    for_each_part(*operand, [&](const ir::Expression& part) { note(part, usage); });
  for_each_escape(unit_, instruction, [&](ir::ObjectId object) { escaped_.insert(object); });
  const InstructionKind kind = instruction.kind;
  if (kind == InstructionKind::Free) usage.frees = true;
  if (instruction.copies ||
      (kind == InstructionKind::Input && instruction.type.kind == ir::Type::Kind::Pointer) ||
      kind == InstructionKind::Spawn || kind == InstructionKind::Unsupported)
    usage.hides_pointers = true;
  if (kind == InstructionKind::Call) usage.calls.insert(instruction.number);
  if (kind == InstructionKind::Summary) usage.summaries.insert(instruction.number);
  ir::Value target;
  if (has_destination(instruction)) target = instruction.operands[0];
  if (kind == InstructionKind::Call &&
      instruction.operands.size() > unit_.functions[instruction.number].parameters.size())
    target = instruction.operands.back();
  const auto object = target ? base_of(*target) : std::nullopt;
  if (object && is_static(*object)) usage.writes.insert(*object);
  if (kind == InstructionKind::Clobber ||
      (target && (!object || is_static(*object)) && moves_a_pointer(instruction)))
    usage.stores_pointers = true;
  if ((target && !object) || kind == InstructionKind::Clobber) usage.writes_through_pointers = true;
  if (kind == InstructionKind::Clobber && std::cmp_less(instruction.number, instruction.operands.size()))
    usage.drops_const = true;
  // What follows is not known, so it may write anything.
  if (kind == InstructionKind::Unsupported) {
    usage.writes_through_pointers = true;
    for (const auto& [each, how] : contracts_.statics) usage.writes.insert(each);
  }
}

Slicer::Usage Slicer::effects_of(ir::FunctionId function) const {
  Usage all{.calls = {function}};
  for (std::vector open{function}; !open.empty();) {
    const Usage& usage = usages_[open.back()];
    open.pop_back();
    all.mentions.insert(usage.mentions.begin(), usage.mentions.end());
    all.writes.insert(usage.writes.begin(), usage.writes.end());
    all.copied.insert(usage.copied.begin(), usage.copied.end());
    all.writes_through_pointers = all.writes_through_pointers || usage.writes_through_pointers;
    all.drops_const = all.drops_const || usage.drops_const;
    all.frees = all.frees || usage.frees;
    all.hides_pointers = all.hides_pointers || usage.hides_pointers;
    all.loads_pointers = all.loads_pointers || usage.loads_pointers;
    all.stores_pointers = all.stores_pointers || usage.stores_pointers;
    all.takes_buffers_to_be_apart = all.takes_buffers_to_be_apart || usage.takes_buffers_to_be_apart;
    for (const auto* callees : {&usage.calls, &usage.summaries})
      std::ranges::copy_if(*callees, std::back_inserter(open),
                           [&](ir::FunctionId callee) { return all.calls.insert(callee).second; });
  }
  return all;
}

bool Slicer::holds_pointers(ir::ObjectId object) const {
  return contracts_.statics.contains(object) && !never_changes(object) &&
         may_point(*unit_.objects[object].shape);
}

bool Slicer::never_changes(ir::ObjectId object) const {
  const auto found = contracts_.statics.find(object);
  if (found == contracts_.statics.end()) return false;
  return found->second.is_constant ||
         (found->second.is_private && !written_.contains(object) && !escaped_.contains(object));
}

bool Slicer::is_needed(const ir::Subject& subject) const { return Cut(*this, subject).is_needed(); }

std::optional<ir::Unit> Slicer::slice(const ir::Subject& subject) const {
  Cut cut(*this, subject);
  return cut.is_needed() ? std::optional(cut.make()) : std::nullopt;
}

}  // namespace hone::c::detail
