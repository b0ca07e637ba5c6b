#include "hone/formalisms/c/detail/flat.h"

#include <algorithm>
#include <map>

#include <absl/strings/str_cat.h>

#include "hone/core/graph.h"
#include "hone/formalisms/c/detail/procedures.h"

namespace hone::c::detail {
namespace {

using Operator = ir::Expression::Op;
using InstructionKind = ir::Instruction::Kind;
using ObjectKind = Flat::Object::Kind;

void visit_escapes(const ir::Expression& expression, bool accessed,
                   const std::function<void(ir::ObjectId)>& visit) {
  if (expression.op == Operator::Address && !accessed) visit(expression.number);
  for (std::size_t i = 0; i < expression.operands.size(); ++i) {
    const bool passes_on = i == 0 && (expression.op == Operator::Offset || expression.op == Operator::View);
    visit_escapes(*expression.operands[i], expression.op == Operator::Load || (passes_on && accessed), visit);
  }
}

class Flattener {
 public:
  explicit Flattener(const ir::Unit& unit)
      : unit_(unit),
        pointer_{ir::Type::Kind::Pointer, unit.pointer_bits},
        is_procedure_(choose_procedures(unit)),
        escapes_(unit.objects.size()),
        locals_(unit.functions.size()) {
    for (const ir::Function& function : unit.functions) {
      for (const ir::Function::Edge& edge : function.edges)
        for_each_escape(unit, edge.instruction, [&](ir::ObjectId id) { escapes_[id] = true; });
    }
    for (ir::ObjectId id = 0; id < unit.objects.size(); ++id) {
      if (const auto function = unit.objects[id].function) locals_[*function].push_back(id);
    }
    add_object({ObjectKind::External, {"outside"}});
  }

  Flat run() {
    instantiate(0, std::nullopt);
    for (InstanceId id = 0; id < flat_.instances.size(); ++id) copy_body(id);
    mark_repeated_allocations();
    return std::move(flat_);
  }

 private:
  struct Transfer {
    std::uint32_t index;
    std::vector<ir::ObjectId> arguments;
    std::optional<ir::ObjectId> result;
  };

  ir::ObjectId add_object(Flat::Object object) {
    flat_.objects.push_back(std::move(object));
    return flat_.objects.size() - 1;
  }

  ir::ObjectId add_scalar(ObjectKind kind, ir::Type type, InstanceId instance) {
    return add_object({kind, {.name = "", .instance = instance}, type.bytes(), {{"", 0, type}}});
  }

  InstanceId instantiate(ir::FunctionId function, std::optional<InstanceId> procedure) {
    const auto id = static_cast<InstanceId>(flat_.instances.size());
    flat_.instances.push_back({function, procedure.value_or(id)});
    first_nodes_.push_back(flat_.node_count);
    flat_.node_count += unit_.functions[function].node_count;
    return id;
  }

  ir::NodeId node(InstanceId instance, ir::NodeId own) const { return first_nodes_[instance] + own; }
  const ir::Function& function_of(InstanceId instance) const {
    return unit_.functions[flat_.instances[instance].function];
  }
  ir::Type type_of(ir::ObjectId scalar) const { return unit_.objects[scalar].leaves.at(0).type; }

  /// A stack saves values, not addresses, so a local of a procedure that has its address taken is allocated.
  bool is_allocated(InstanceId instance, ir::ObjectId id) const {
    return escapes_[id] && unit_.objects[id].function && flat_.instances[instance].procedure != 0;
  }

  ir::ObjectId object(InstanceId instance, ir::ObjectId id) {
    const ir::Object& declared = unit_.objects[id];
    const auto owner = declared.function ? std::optional(instance) : std::nullopt;
    const auto [place, added] = objects_.try_emplace({owner, id});
    if (!added) return place->second;
    if (is_allocated(instance, id))
      return place->second = add_scalar(ObjectKind::Variable, pointer_, instance);
    const bool is_parameter = owner && std::ranges::count(function_of(instance).parameters, id) > 0;
    const bool is_result = owner && function_of(instance).result == id;
    return place->second = add_object({ObjectKind::Variable,
                                       {declared.name, id, owner},
                                       declared.size,
                                       declared.leaves,
                                       is_parameter || (declared.name.empty() && !is_result)});
  }

  ir::Value address(ir::ObjectId flat) const {
    return std::make_shared<const ir::Expression>(ir::Expression{Operator::Address, pointer_, {}, flat});
  }

  static ir::Value load(ir::Value from, ir::Type type) {
    return std::make_shared<const ir::Expression>(ir::Expression{Operator::Load, type, {std::move(from)}});
  }

  ir::Value address(InstanceId instance, ir::ObjectId id) {
    const ir::Value own = address(object(instance, id));
    return is_allocated(instance, id) ? load(own, pointer_) : own;
  }

  ir::Value copy(InstanceId instance, const ir::Value& value) {
    if (value->op == Operator::Address) return address(instance, value->number);
    if (value->op == Operator::Function) {
      const auto [place, added] = functions_.try_emplace(value->number);
      if (added) place->second = add_object({ObjectKind::Function, {unit_.functions[value->number].name}, 0});
      return address(place->second);
    }
    if (value->operands.empty()) return value;
    ir::Expression result = *value;
    for (ir::Value& operand : result.operands) operand = copy(instance, operand);
    return std::make_shared<const ir::Expression>(std::move(result));
  }

  /// Adds an edge from `at_`, to a new node unless one is given.
  void append(ir::Instruction instruction, Lowered::Step step, std::optional<ir::NodeId> target = {}) {
    const ir::NodeId next = target ? *target : flat_.node_count++;
    flat_.edges.push_back({std::exchange(at_, next), next, std::move(instruction), std::move(step)});
  }

  ir::Instruction allocation(InstanceId instance, ir::ObjectId id, ir::Value size, bool zeroed) {
    const ir::Object& declared = unit_.objects[id];
    if (!size) {
      size = std::make_shared<const ir::Expression>(
          ir::Expression{Operator::Constant,
                         {ir::Type::Kind::Unsigned, unit_.pointer_bits},
                         {},
                         0,
                         absl::StrCat(declared.size.value_or(0))});
    }
    const ir::ObjectId site =
        add_object({.kind = ObjectKind::Allocation, .shown = {declared.name}, .many = true});
    return {InstructionKind::Allocate,
            {address(object(instance, id)), std::move(size)},
            site,
            {},
            zeroed,
            "alloca"};
  }

  /// From `at_` to the start of an instance.
  void enter(InstanceId callee, std::span<const ir::Value> arguments, const Lowered::Step& step) {
    const ir::Function& function = function_of(callee);
    for (const ir::ObjectId id : locals_[flat_.instances[callee].function]) {
      if (is_allocated(callee, id)) append(allocation(callee, id, nullptr, false), step);
    }
    for (std::size_t i = 0; i < function.parameters.size(); ++i)
      append({InstructionKind::Store, {address(callee, function.parameters[i]), arguments[i]}}, step);
    append({}, step, node(callee, ir::Function::kEntry));
  }

  Transfer transfer_of(ir::FunctionId id) {
    if (const auto known = transfers_.find(id); known != transfers_.end()) return known->second;
    const ir::Function& function = unit_.functions[id];
    const InstanceId instance = instantiate(id, std::nullopt);
    const Lowered::Step step{.instance = instance};
    Transfer transfer{static_cast<std::uint32_t>(flat_.procedures.size()), {}, {}};
    const ir::NodeId caller = std::exchange(at_, flat_.node_count++);
    Lowered::Procedure procedure{instance, at_, node(instance, ir::Function::kExit)};
    std::vector<ir::Value> arguments;
    for (const ir::ObjectId parameter : function.parameters) {
      transfer.arguments.push_back(add_scalar(ObjectKind::Argument, type_of(parameter), instance));
      arguments.push_back(load(address(transfer.arguments.back()), type_of(parameter)));
    }
    enter(instance, arguments, step);
    if (const auto result = function.result) {
      transfer.result = add_scalar(ObjectKind::Result, type_of(*result), instance);
      at_ = procedure.exit;
      append({InstructionKind::Store,
              {address(*transfer.result), load(address(instance, *result), type_of(*result))}},
             step);
      procedure.exit = at_;
    }
    at_ = caller;
    flat_.procedures.push_back(procedure);
    return transfers_[id] = transfer;
  }

  void copy_call(const ir::Instruction& call, const Lowered::Step& step, ir::NodeId target) {
    const auto id = static_cast<ir::FunctionId>(call.number);
    const ir::Function& function = unit_.functions[id];
    ir::Value result;
    if (is_procedure_[id]) {
      const Transfer transfer = transfer_of(id);
      for (std::size_t i = 0; i < transfer.arguments.size(); ++i)
        append({InstructionKind::Store, {address(transfer.arguments[i]), call.operands[i]}}, step);
      append({InstructionKind::Call, {}, transfer.index}, step);
      if (transfer.result) result = address(*transfer.result);
    } else {
      const InstanceId callee = instantiate(id, flat_.instances[step.instance].procedure);
      append({}, {Lowered::Step::Kind::Enter, step.instance, step.edge});
      enter(callee, call.operands, step);
      at_ = node(callee, ir::Function::kExit);
      append({}, {Lowered::Step::Kind::Leave, step.instance, step.edge});
      if (function.result) result = address(callee, *function.result);
    }
    const bool stores = function.result && call.operands.size() > function.parameters.size();
    append(stores ? ir::Instruction{InstructionKind::Store,
                                    {call.operands.back(), load(result, type_of(*function.result))}}
                  : ir::Instruction(),
           step, target);
  }

  void copy_body(InstanceId instance) {
    const ir::Function& function = function_of(instance);
    for (const ir::Function::Loop& loop : function.loops)
      flat_.loops.push_back({node(instance, loop.head), instance, &loop});
    for (const ir::Function::Edge& edge : function.edges) {
      ir::Instruction instruction = edge.instruction;
      for (ir::Value& operand : instruction.operands) operand = copy(instance, operand);
      const Lowered::Step step{.instance = instance, .edge = &edge};
      at_ = node(instance, edge.source);
      if (instruction.kind == InstructionKind::Call) {
        copy_call(instruction, step, node(instance, edge.target));
        continue;
      }
      if (instruction.kind == InstructionKind::Allocate) {
        instruction.number =
            add_object({ObjectKind::Allocation, {absl::StrCat(instruction.text, "@", edge.where.line)}});
      } else if (instruction.kind == InstructionKind::Declare && is_allocated(instance, instruction.number)) {
        instruction =
            allocation(instance, instruction.number,
                       instruction.operands.empty() ? nullptr : instruction.operands[0], instruction.zeroed);
      } else if (instruction.kind == InstructionKind::Declare) {
        instruction.number = object(instance, instruction.number);
      }
      append(std::move(instruction), step, node(instance, edge.target));
    }
  }

  void mark_repeated_allocations() {
    Graph flow(flat_.node_count);
    for (const Flat::Edge& edge : flat_.edges) flow[edge.source].push_back(edge.target);
    for (const Flat::Edge& edge : flat_.edges) {
      if (edge.instruction.kind != InstructionKind::Allocate) continue;
      Flat::Object& site = flat_.objects[edge.instruction.number];
      site.many = site.many || flat_.instances[edge.step.instance].procedure != 0 ||
                  distances_from(flow, {&edge.target, 1})[edge.source] != kUnreachable;
      const ir::Expression& size = *edge.instruction.operands[1];
      if (size.op == Operator::Constant) site.size = Number::parse(size.digits).value_or(0).to_int64();
    }
  }

  const ir::Unit& unit_;
  ir::Type pointer_;
  std::vector<bool> is_procedure_;
  std::vector<bool> escapes_;
  std::vector<std::vector<ir::ObjectId>> locals_;
  Flat flat_;
  std::vector<ir::NodeId> first_nodes_;
  std::map<std::pair<std::optional<InstanceId>, ir::ObjectId>, ir::ObjectId> objects_;
  std::map<ir::FunctionId, ir::ObjectId> functions_;
  std::map<ir::FunctionId, Transfer> transfers_;
  ir::NodeId at_ = 0;
};

}  // namespace

void for_each_escape(const ir::Unit& unit, const ir::Instruction& instruction,
                     const std::function<void(ir::ObjectId)>& visit) {
  const bool writes_first = instruction.kind == InstructionKind::Store ||
                            instruction.kind == InstructionKind::Input ||
                            instruction.kind == InstructionKind::Allocate;
  for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
    const bool is_result = instruction.kind == InstructionKind::Call &&
                           i == unit.functions[instruction.number].parameters.size();
    visit_escapes(*instruction.operands[i], is_result || (i == 0 && writes_first), visit);
  }
}

Flat flatten(const ir::Unit& unit) { return Flattener(unit).run(); }

}  // namespace hone::c::detail
