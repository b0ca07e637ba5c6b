#include "hone/formalisms/c/detail/flat.h"

#include <algorithm>
#include <map>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>

#include "hone/core/diagnostics.h"
#include "hone/core/graph.h"
#include "hone/formalisms/c/detail/procedures.h"
#include "hone/formalisms/c/detail/threads/flat_builder.h"
#include "hone/formalisms/c/detail/threads/joins.h"

namespace hone::c::detail {
namespace {

using Operator = ir::Expression::Op;
using InstructionKind = ir::Instruction::Kind;
using ObjectKind = Flat::Object::Kind;

void visit_escapes(const ir::Expression& expression, bool accessed,
                   const std::function<void(ir::ObjectId)>& visit) {
  if (expression.op == Operator::Address && !accessed) visit(expression.number);
  for (std::size_t i = 0; i < expression.operands.size(); ++i) {
    const bool passes_on = i == 0 && expression.is_derived_pointer();
    visit_escapes(*expression.operands[i], expression.op == Operator::Load || (passes_on && accessed), visit);
  }
}

bool starts_threads(const ir::Unit& unit) {
  return std::ranges::any_of(unit.functions, [](const ir::Function& function) {
    return std::ranges::count(function.edges, InstructionKind::Spawn,
                              [](const ir::Function::Edge& edge) { return edge.instruction.kind; }) > 0;
  });
}

class Flattener {
 public:
  explicit Flattener(const ir::Unit& unit)
      : unit_(unit),
        pointer_{ir::Type::Kind::Pointer, unit.pointer_bits},
        is_procedure_(starts_threads(unit) ? std::vector<bool>(unit.functions.size())
                                           : choose_procedures(unit)),
        escapes_(unit.objects.size()),
        is_declared_(unit.objects.size()),
        locals_(unit.functions.size()) {
    for (const ir::Function& function : unit.functions) {
      for (const ir::Function::Edge& edge : function.edges) {
        for_each_escape(unit, edge.instruction, [&](ir::ObjectId id) { escapes_[id] = true; });
        if (edge.instruction.kind == InstructionKind::Declare) is_declared_[edge.instruction.number] = true;
      }
    }
    for (ir::ObjectId id = 0; id < unit.objects.size(); ++id) {
      if (const auto function = unit.objects[id].function) locals_[*function].push_back(id);
    }
    add_object({ObjectKind::External, {"outside"}});
  }

  Flat run() {
    instantiate(0, {.depth = 1}, true);
    if (starts_threads(unit_)) add_thread("main", 0, false);
    for (InstanceId id = 0; id < flat_.instances.size(); ++id) copy_body(id);
    end_lives();
    if (!flat_.threads.empty()) resolve_joins(flat_, unit_.pointer_bits);
    const std::vector<std::uint32_t> distances = distances_from(flat_.flow(true), std::array{0U});
    std::erase_if(flat_.edges,
                  [&](const Flat::Edge& edge) { return distances[edge.source] == kUnreachable; });
    mark_repeated_lives();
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
    return add_object({.kind = kind,
                       .shown = {.instance = instance, .shape = ir::scalar_object(type, {}, {}).shape},
                       .size = type.bytes(),
                       .depth = {Flat::kProcedureDepth, 0}});
  }

  InstanceId instantiate(ir::FunctionId function, Lowered::Instance instance, bool is_root) {
    const auto id = static_cast<InstanceId>(flat_.instances.size());
    instance.function = function;
    if (is_root) instance.procedure = id;
    flat_.instances.push_back(std::move(instance));
    first_nodes_.push_back(flat_.node_count);
    flat_.node_count += unit_.functions[function].node_count;
    ends_.emplace_back();
    return id;
  }

  ir::NodeId node(InstanceId instance, ir::NodeId own) const { return first_nodes_[instance] + own; }
  const ir::Function& function_of(InstanceId instance) const {
    return unit_.functions[flat_.instances[instance].function];
  }
  ir::Type type_of(ir::ObjectId scalar) const { return unit_.objects[scalar].shape->scalar.value(); }

  /// A stack saves values, not addresses, so a local of a procedure that has its address taken is allocated.
  bool is_allocated(InstanceId instance, ir::ObjectId id) const {
    const ir::Object& declared = unit_.objects[id];
    return escapes_[id] && (declared.function || declared.is_thread_local) && has_many_lives(instance);
  }

  bool has_many_lives(InstanceId instance) const {
    return flat_.instances[instance].procedure != 0 ||
           (!flat_.threads.empty() && flat_.threads[flat_.instances[instance].thread].is_replicated);
  }

  ir::ObjectId object(InstanceId instance, ir::ObjectId id) {
    const ir::Object& declared = unit_.objects[id];
    const ThreadId thread = flat_.instances[instance].thread;
    const auto owner = declared.function                         ? std::optional(instance)
                       : declared.is_thread_local && thread != 0 ? std::optional(roots_[thread])
                                                                 : std::nullopt;
    const auto [place, added] = objects_.try_emplace({owner, id});
    if (!added) return place->second;
    if (is_allocated(instance, id))
      return place->second = add_scalar(ObjectKind::Variable, pointer_, instance);
    const bool is_parameter = owner && std::ranges::count(function_of(instance).parameters, id) > 0;
    const bool is_result = owner && function_of(instance).result == id;
    return place->second =
               add_object({ObjectKind::Variable,
                           {.name = declared.name,
                            .declared = id,
                            .instance = owner,
                            .shape = declared.shape,
                            .is_hidden = declared.where.line == 0 && declared.name != "errno"},
                           declared.size,
                           declared.alignment,
                           {declared.function ? flat_.instances[instance].depth : 0, declared.depth},
                           owner && has_many_lives(instance) ? ir::Object::Linkage::None : declared.linkage,
                           declared.is_literal,
                           declared.file_scope,
                           declared.is_defined_elsewhere,
                           is_parameter || (declared.name.empty() && !is_result),
                           false,
                           escapes_[id]});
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
      if (added) place->second = add_object({ObjectKind::Function, {unit_.functions[value->number].name}, 1});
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
    const ir::ObjectId site = add_object({.kind = ObjectKind::Stack,
                                          .shown = {.name = declared.name, .shape = declared.shape},
                                          .alignment = declared.alignment,
                                          .depth = {Flat::kProcedureDepth, declared.depth}});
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
      if (!is_allocated(callee, id)) continue;
      if (!is_declared_[id]) {
        append(allocation(callee, id, nullptr, false), step);
      } else {
        append({InstructionKind::Store, {address(object(callee, id)), null_}}, step);
      }
    }
    for (std::size_t i = 0; i < function.parameters.size(); ++i)
      append({InstructionKind::Store, {address(callee, function.parameters[i]), arguments[i]}}, step);
    append({}, step, node(callee, ir::Function::kEntry));
  }

  /// From the exit of an instance. What it ends is known once all bodies have been copied.
  void leave(InstanceId callee, const Lowered::Step& step) {
    at_ = node(callee, ir::Function::kExit);
    ends_[callee].edges.push_back(flat_.edges.size());
    append({InstructionKind::End}, step);
  }

  void add_to_end(ir::Instruction& end, InstanceId instance, ir::ObjectId id) {
    if (is_allocated(instance, id)) {
      end.operands.push_back(address(instance, id));
    } else {
      end.objects.push_back(object(instance, id));
    }
  }

  void end_lives() {
    for (InstanceId instance = 1; instance < ends_.size(); ++instance) {
      // With `main`, the other threads end too.
      if (!flat_.threads.empty() && flat_.instances[instance].caller == 0)
        ends_[instance].edges.erase(ends_[instance].edges.begin());
      for (const std::size_t edge : ends_[instance].edges) end_lives(instance, flat_.edges[edge].instruction);
    }
  }

  void end_lives(InstanceId instance, ir::Instruction& end) {
    end.objects = ends_[instance].allocated;
    for (ir::ObjectId id = 0; id < unit_.objects.size() && std::ranges::count(roots_, instance) > 0; ++id) {
      if (unit_.objects[id].is_thread_local && escapes_[id] && objects_.contains({instance, id}))
        add_to_end(end, instance, id);
    }
    for (const ir::ObjectId id : locals_[flat_.instances[instance].function]) {
      const ir::Object& declared = unit_.objects[id];
      if (objects_.contains({instance, id}) &&
          (!declared.name.empty() || !declared.shape->scalar || escapes_[id]))
        add_to_end(end, instance, id);
    }
  }

  Transfer transfer_of(ir::FunctionId id) {
    if (const auto known = transfers_.find(id); known != transfers_.end()) return known->second;
    const ir::Function& function = unit_.functions[id];
    const InstanceId instance = instantiate(id, {.depth = Flat::kProcedureDepth}, true);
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
    leave(instance, step);
    if (const auto result = function.result) {
      transfer.result = add_scalar(ObjectKind::Result, type_of(*result), instance);
      append({InstructionKind::Store,
              {address(*transfer.result), load(address(instance, *result), type_of(*result))}},
             step);
    }
    procedure.exit = at_;
    at_ = caller;
    flat_.procedures.push_back(procedure);
    return transfers_[id] = transfer;
  }

  void copy_call(const ir::Instruction& call, const Lowered::Step& step, ir::NodeId target) {
    const auto id = static_cast<ir::FunctionId>(call.number);
    const ir::Function& function = unit_.functions[id];
    ir::Value result;
    if (!flat_.threads.empty() && is_too_deep(id, step.instance)) {
      append({.kind = InstructionKind::Unsupported, .text = "a deep recursion, in a program with threads"},
             step, target);
      return;
    }
    if (is_procedure_[id]) {
      const Transfer transfer = transfer_of(id);
      for (std::size_t i = 0; i < transfer.arguments.size(); ++i)
        append({InstructionKind::Store, {address(transfer.arguments[i]), call.operands[i]}}, step);
      append({InstructionKind::Call, {}, transfer.index}, step);
      if (transfer.result) result = address(*transfer.result);
    } else {
      const Lowered::Instance& caller = flat_.instances[step.instance];
      Lowered::Instance inner{.procedure = caller.procedure,
                              .depth = caller.depth + 1,
                              .caller = step.instance,
                              .thread = caller.thread};
      if (function.is_library) {
        inner.called_at = step.where;
        inner.called_as = caller.called_as.empty() ? call.text : caller.called_as;
      }
      const InstanceId callee = instantiate(id, std::move(inner), false);
      if (!flat_.threads.empty()) times_[callee] = times_of(step);
      if (call.framed == ir::Instruction::Framed::Call || enforced_.contains(step.instance))
        enforced_.insert(callee);
      append({}, {Lowered::Step::Kind::Enter, step.instance, step.edge, "", step.where, callee});
      enter(callee, call.operands, step);
      leave(callee, step);
      append({}, {Lowered::Step::Kind::Leave, step.instance, step.edge, "", step.where, callee});
      if (function.result) result = address(callee, *function.result);
    }
    const bool stores = function.result && call.operands.size() > function.parameters.size();
    append(stores ? ir::Instruction{InstructionKind::Store,
                                    {call.operands.back(), load(result, type_of(*function.result))}}
                  : ir::Instruction(),
           step, target);
  }

  bool is_too_deep(ir::FunctionId function, InstanceId caller) const {
    constexpr std::size_t most_copies = 3;
    constexpr std::size_t most_edges = 1'000'000;
    if (flat_.edges.size() > most_edges)
      throw Unsupported("a program with threads that has over a million steps once its calls are inlined");
    std::size_t copies = 0;
    for (; caller != 0; caller = flat_.instances[caller].caller)
      copies += flat_.instances[caller].function == function ? 1 : 0;
    return copies >= most_copies;
  }

  /// How often one thread is likely to take an edge; 0 if there is no telling.
  std::uint32_t times_of(const Lowered::Step& step) {
    const ir::FunctionId id = flat_.instances[step.instance].function;
    if (!components_.contains(id)) {
      Graph flow(unit_.functions[id].node_count);
      for (const ir::Function::Edge& edge : unit_.functions[id].edges) {
        if (!ends_the_run(edge.instruction.kind)) flow[edge.source].push_back(edge.target);
      }
      components_.emplace(id, strong_components(flow));
    }
    const bool repeats = components_.at(id)[step.edge->source] == components_.at(id)[step.edge->target];
    const std::uint32_t guess = step.edge->instruction.usual_times;
    const std::uint32_t own = !repeats ? 1 : guess == 1 ? 0 : guess;
    return std::min<std::uint32_t>(own * (times_.contains(step.instance) ? times_.at(step.instance) : 1),
                                   UINT16_MAX);
  }

  ThreadId add_thread(const std::string& name, InstanceId root, bool is_replicated) {
    if (flat_.threads.size() == ConcurrentProgram::kMostThreads)
      throw Unsupported("a program that starts threads at over 63 places, counting the rounds of loops");
    FlatBuilder out(flat_, unit_.pointer_bits);
    const auto thread = static_cast<ThreadId>(flat_.threads.size());
    flat_.threads.push_back({thread == 0 ? name : absl::StrCat("thread ", thread, " (", name, ")"),
                             node(root, ir::Function::kEntry),
                             out.add_node(),
                             out.add_ghost(absl::StrCat("result", thread), pointer_),
                             flat_.instances[flat_.instances[root].caller].thread,
                             {},
                             is_replicated});
    roots_.push_back(root);
    return flat_.instances[root].thread = thread;
  }

  /// From `out.at` to `target`. `counted` is part of the step that starts it.
  ThreadId start_thread(const ir::Instruction& spawn, FlatBuilder& out, bool is_replicated,
                        std::vector<ir::Instruction> counted, ir::NodeId target) {
    const ir::Function& function = unit_.functions[spawn.number];
    const InstanceId root = instantiate(
        spawn.number, {.depth = 1, .called_at = out.step.where, .caller = out.step.instance}, false);
    const ThreadId thread = add_thread(function.name, root, is_replicated);
    ir::Value handle = FlatBuilder::constant(handle_of(flat_, thread));
    if (is_replicated) {
      const ir::ObjectId number = out.add_temporary(kInstanceNumber, out.step.instance);
      out.append({.kind = InstructionKind::Input,
                  .operands = {out.address(number)},
                  .type = kInstanceNumber,
                  .text = "system"});
      handle = FlatBuilder::plus(FlatBuilder::make(Operator::Convert, kCount, {out.load(number)}),
                                 handle_of(flat_, thread));
    }
    out.append({.kind = InstructionKind::Store,
                .operands = {spawn.operands[0], FlatBuilder::make(Operator::Convert, spawn.type, {handle})},
                .number = thread,
                .text = ir::kHandle});
    for (std::size_t i = 0; i < function.parameters.size(); ++i)
      counted.push_back(
          out.store(flat_.threads[thread].parameters.emplace_back(object(root, function.parameters[i])),
                    i == 0 ? handle : spawn.operands[i]));
    counted.push_back({.kind = InstructionKind::Started, .number = thread});
    out.append_at_once(std::move(counted), ir::Order::Plain, target);
    return thread;
  }

  /// Each of the first few threads from one place gets a copy of its own. One more copy stands for all the
  /// later ones.
  void copy_spawn(const ir::Instruction& spawn, const Lowered::Step& step, ir::NodeId target) {
    constexpr std::uint32_t most_copies = 10;
    constexpr std::uint32_t copies_of_many = 2;
    FlatBuilder out(flat_, unit_.pointer_bits);
    out.at = at_;
    out.step = step;
    const std::uint32_t times = times_of(step);
    if (is_too_deep(spawn.number, step.instance)) {
      out.append({.kind = InstructionKind::Unsupported, .text = "threads that start each other without end"},
                 target);
      return;
    }
    if (has_many_lives(step.instance) || times == 1) {
      start_thread(spawn, out, has_many_lives(step.instance), {}, target);
      return;
    }
    const bool is_few = times != 0 && times <= most_copies;
    const std::uint32_t copies = is_few ? times : copies_of_many;
    const ir::ObjectId count = out.add_ghost("threads", kCount);
    std::optional<ThreadId> last;
    for (std::uint32_t i = 0; i <= copies; ++i) {
      out.at = at_;
      out.append(
          FlatBuilder::assume(FlatBuilder::test(Operator::Equal, out.load(count), FlatBuilder::constant(i))));
      if (i == copies && is_few) {
        out.append({.kind = InstructionKind::Unsupported,
                    .text = absl::StrCat("more than ", copies, " threads from this loop")},
                   target);
      } else {
        const ThreadId thread =
            start_thread(spawn, out, i == copies,
                         {out.store(count, FlatBuilder::constant(std::min(i + 1, copies)))}, target);
        flat_.threads[thread].follows = std::exchange(last, thread);
      }
    }
  }

  void copy_exit(const ir::Instruction& exit, const Lowered::Step& step) {
    const ThreadId thread = flat_.instances[step.instance].thread;
    append({InstructionKind::Store, {address(flat_.threads[thread].result), exit.operands[0]}}, step);
    for (InstanceId left = step.instance; left != roots_[thread]; left = flat_.instances[left].caller) {
      ends_[left].edges.push_back(flat_.edges.size());
      append({InstructionKind::End}, step);
    }
    if (thread != 0) {
      ends_[roots_[thread]].edges.push_back(flat_.edges.size());
      append({InstructionKind::End}, step);
    }
    append({InstructionKind::ExitThread}, step, flat_.threads[thread].end);
  }

  void add_site(ir::Instruction& instruction, const Lowered::Step& step) {
    const bool on_stack = instruction.text == "alloca";
    const std::string& called_as = flat_.instances[step.instance].called_as;
    instruction.number = add_object(
        {.kind = on_stack ? ObjectKind::Stack : ObjectKind::Heap,
         .shown = {absl::StrCat(called_as.empty() ? instruction.text : called_as, "@", step.where.line)},
         .alignment = std::max<std::uint64_t>(unit_.heap_alignment, instruction.number),
         .depth = {on_stack ? flat_.instances[step.instance].depth : 0, on_stack ? 1 : 0},
         .is_new = !on_stack && enforced_.contains(step.instance)});
    if (on_stack) ends_[step.instance].allocated.push_back(instruction.number);
  }

  /// Puts flat objects in place of those that an instruction names by number.
  void name_objects(ir::Instruction& instruction, const Lowered::Step& step) {
    const auto id = static_cast<ir::ObjectId>(instruction.number);
    switch (instruction.kind) {
      case InstructionKind::Allocate: add_site(instruction, step); break;
      case InstructionKind::Arguments:
        instruction.number = object(step.instance, id);
        object(step.instance, id + 1);
        flat_.objects[instruction.number].kind = ObjectKind::Argv;
        flat_.objects[instruction.number + 1].kind = ObjectKind::Strings;
        flat_.objects[instruction.number + 1].shown.is_argument = true;
        break;
      case InstructionKind::End:
        for (const ir::ObjectId each : std::exchange(instruction.objects, {}))
          add_to_end(instruction, step.instance, each);
        break;
      case InstructionKind::Begin:
      case InstructionKind::Declare:
        if (!instruction.text.empty()) {
          instruction = {
              .kind = is_allocated(step.instance, id) ? InstructionKind::Unsupported : InstructionKind::Skip,
              .text = instruction.text};
        } else if (!is_allocated(step.instance, id)) {
          instruction.number = object(step.instance, id);
        } else if (instruction.kind == InstructionKind::Begin) {
          instruction = {};
        } else {
          instruction =
              allocation(step.instance, id, instruction.operands.empty() ? nullptr : instruction.operands[0],
                         instruction.zeroed);
        }
        break;
      default: break;
    }
  }

  void copy_body(InstanceId instance) {
    const ir::Function& function = function_of(instance);
    for (const ir::Function::Loop& loop : function.loops)
      flat_.loops.push_back({node(instance, loop.head), instance, &loop});
    for (const ir::Function::Checkpoint& checkpoint : function.checkpoints)
      flat_.checkpoints.push_back({node(instance, checkpoint.node), instance, &checkpoint});
    for (const ir::Function::Edge& edge : function.edges) {
      ir::Instruction instruction = edge.instruction;
      for (ir::Value& operand : instruction.operands) operand = copy(instance, operand);
      const Lowered::Step step{
          .instance = instance,
          .edge = &edge,
          .where = function.is_library ? flat_.instances[instance].called_at : edge.where};
      at_ = node(instance, edge.source);
      if (instruction.kind == InstructionKind::Call) {
        copy_call(instruction, step, node(instance, edge.target));
      } else if (instruction.kind == InstructionKind::Spawn) {
        copy_spawn(instruction, step, node(instance, edge.target));
      } else if (flat_.threads.empty() && (instruction.kind == InstructionKind::ExitThread ||
                                           instruction.kind == InstructionKind::Join)) {
        append({.kind = InstructionKind::Unsupported,
                .text = "joining or ending a thread, where none is started"},
               step, node(instance, edge.target));
      } else if (instruction.kind == InstructionKind::ExitThread) {
        copy_exit(instruction, step);
      } else {
        name_objects(instruction, step);
        append(std::move(instruction), step, node(instance, edge.target));
      }
    }
  }

  void mark_repeated_lives() {
    const std::vector<std::uint32_t> components = strong_components(flat_.flow(false));
    for (const Flat::Edge& edge : flat_.edges) {
      const InstructionKind kind = edge.instruction.kind;
      if (kind != InstructionKind::Allocate && kind != InstructionKind::Declare &&
          kind != InstructionKind::Begin)
        continue;
      Flat::Object& object = flat_.objects[edge.instruction.number];
      object.repeats = object.repeats || has_many_lives(edge.step.instance) ||
                       components[edge.source] == components[edge.target];
      if (kind == InstructionKind::Allocate && edge.instruction.operands[1]->op == Operator::Constant)
        object.size = Number::parse(edge.instruction.operands[1]->digits).value_or(0).to_int64();
    }
  }

  struct End {
    std::vector<std::size_t> edges;       // The first is where it returns.
    std::vector<ir::ObjectId> allocated;  // By `alloca`.
  };

  const ir::Unit& unit_;
  ir::Type pointer_;
  std::vector<bool> is_procedure_;
  std::vector<bool> escapes_;
  std::vector<bool> is_declared_;
  std::vector<std::vector<ir::ObjectId>> locals_;
  Flat flat_;
  std::vector<ir::NodeId> first_nodes_;
  absl::flat_hash_map<std::pair<std::optional<InstanceId>, ir::ObjectId>, ir::ObjectId> objects_;
  std::map<ir::FunctionId, ir::ObjectId> functions_;
  std::map<ir::FunctionId, Transfer> transfers_;
  std::vector<InstanceId> roots_;  // For each thread.
  std::map<InstanceId, std::uint32_t> times_;
  std::map<ir::FunctionId, std::vector<std::uint32_t>> components_;
  std::set<InstanceId> enforced_;  // Those within the call of a function whose contract is enforced.
  std::vector<End> ends_;          // For each instance.
  ir::Value null_ =
      std::make_shared<const ir::Expression>(ir::Expression{Operator::Constant, pointer_, {}, 0, "0"});
  ir::NodeId at_ = 0;
};

}  // namespace

bool ends_the_run(InstructionKind kind) {
  return kind == InstructionKind::Fail || kind == InstructionKind::Exit ||
         kind == InstructionKind::Unsupported;
}

Graph Flat::flow(bool into_calls) const {
  Graph graph(node_count);
  for (const Edge& edge : edges) {
    if (!ends_the_run(edge.instruction.kind)) graph[edge.source].push_back(edge.target);
    if (into_calls && edge.instruction.kind == InstructionKind::Started)
      graph[edge.source].push_back(threads[edge.instruction.number].start);
    if (into_calls && edge.instruction.kind == InstructionKind::Call)
      graph[edge.source].push_back(procedures[edge.instruction.number].entry);
  }
  return graph;
}

bool has_destination(const ir::Instruction& instruction) {
  return instruction.kind == InstructionKind::Store || instruction.kind == InstructionKind::Input ||
         instruction.kind == InstructionKind::Allocate;
}

ir::Type type_written_by(const ir::Instruction& instruction) {
  return instruction.kind == InstructionKind::Store   ? instruction.operands[1]->type
         : instruction.kind == InstructionKind::Input ? instruction.type
                                                      : instruction.operands[0]->type;
}

void for_each_part(const ir::Expression& expression,
                   const std::function<void(const ir::Expression&)>& visit) {
  for (const ir::Value& operand : expression.operands) for_each_part(*operand, visit);
  visit(expression);
}

void for_each_escape(const ir::Unit& unit, const ir::Instruction& instruction,
                     const std::function<void(ir::ObjectId)>& visit) {
  if (instruction.kind == InstructionKind::Operand) return;
  const bool writes_first = has_destination(instruction) || instruction.kind == InstructionKind::Spawn;
  for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
    const bool is_result = instruction.kind == InstructionKind::Call &&
                           i == unit.functions[instruction.number].parameters.size();
    if (instruction.kind == InstructionKind::Join && i == 1) continue;
    visit_escapes(*instruction.operands[i],
                  is_result || instruction.kind == InstructionKind::Evaluate || (i == 0 && writes_first),
                  visit);
  }
}

Flat flatten(const ir::Unit& unit) { return Flattener(unit).run(); }

}  // namespace hone::c::detail
