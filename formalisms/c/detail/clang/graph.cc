#include "hone/formalisms/c/detail/clang/graph.h"

#include <algorithm>
#include <numeric>

namespace hone::c::front {
namespace {

Value& destination(ir::Instruction& instruction) {
  return instruction.kind == Kind::Call ? instruction.operands.back() : instruction.operands.front();
}

bool is_harmless(const Value& value) {
  switch (value->op) {
    case Op::Constant:
    case Op::Address:
    case Op::Function: return true;
    case Op::Load: return value->operands[0]->op == Op::Address;
    case Op::Convert: return !is_float(value->operands[0]->type) && is_harmless(value->operands[0]);
    case Op::Field:
    case Op::Member:
    case Op::Cast:
    case Op::Whole:
    case Op::Not: return is_harmless(value->operands[0]);
    default: return false;
  }
}

}  // namespace

void Graph::emit(ir::Instruction instruction) {
  instruction.usual_times = usual_times;
  const NodeId next = node();
  function.edges.push_back({at, next, std::move(instruction), where, {}, disabled});
  at = next;
}

void Graph::stop(Kind kind, std::string text) {
  emit({.kind = kind, .text = std::move(text)});
  at = node();
}

void Graph::jump(NodeId target, NodeId next) {
  function.edges.push_back({at, target, {}, where});
  at = next;
}

void Graph::branch(const Value& condition, NodeId then, NodeId otherwise, Decision keyword) {
  for (const bool holds : {true, false}) {
    const Value guard = holds ? condition : negation(condition);
    if (is_zero(guard)) continue;
    function.edges.push_back({at, holds ? then : otherwise, {Kind::Assume, {guard}}, where, {}, disabled});
    if (keyword) function.edges.back().decision = {*keyword, holds};
  }
  at = then;
}

void Graph::when(const Value& condition, llvm::function_ref<void()> then) {
  const NodeId after = node();
  branch(condition, node(), after);
  then();
  enter(after);
}

void Graph::refuse_if(const Value& condition, const std::string& feature) {
  when(condition, [&] { stop(Kind::Unsupported, feature); });
}

void Graph::defined_if(const Value& condition, ir::Fault fault, std::string text) {
  if (known(condition) && !is_zero(condition)) return;
  emit({.kind = Kind::Require,
        .operands = {condition},
        .number = static_cast<std::int64_t>(fault),
        .text = std::move(text)});
}

Value Graph::count_while(llvm::function_ref<Value(const Value&)> goes_on,
                         llvm::function_ref<void(const Value&)> body) {
  const Value counter = temporary(size_type());
  Value index = load(counter, size_type());
  store(counter, integer(0, size_type()));
  const NodeId head = node();
  const NodeId after = node();
  enter(head);
  const Value condition = goes_on(index);
  branch(condition, node(), after);
  body(index);
  store(counter, binary(Op::Add, index, integer(1, size_type())));
  jump(head, after);
  return index;
}

void Graph::repeat(const Value& count, std::uint64_t unroll, llvm::function_ref<void(const Value&)> body) {
  if (const auto number = known(count); number && number->ule(unroll)) {
    for (std::int64_t i = 0; *number > i; ++i) body(integer(i, size_type()));
    return;
  }
  const Value limit = pin(count);
  count_while([&](const Value& index) { return compare(Op::Less, index, limit); }, body);
}

Graph::Piece Graph::detached(llvm::function_ref<Value()> draw) {
  const NodeId before = at;
  const NodeId begin = at = node();
  Value value = draw();
  return {begin, std::exchange(at, before), std::move(value)};
}

Value Graph::attach(const Piece& piece) {
  if (!piece.empty()) jump(piece.begin, piece.end);
  return piece.value;
}

std::vector<Value> Graph::attach_unordered(std::span<const Piece> pieces,
                                           llvm::function_ref<Value(std::size_t, const Value&, bool)> hold) {
  std::size_t effects_end = pieces.size();
  while (effects_end > 0 && pieces[effects_end - 1].empty()) --effects_end;
  const auto can_interfere = [&](const Piece& piece) {
    return !piece.empty() || piece.value->op != Op::Constant;
  };
  const auto is_address = [&](const Piece& piece) {
    return !hold && piece.empty() && piece.value->op == Op::Address;
  };
  const bool may_matter =
      !has_fixed_orders && effects_end > 0 &&
      std::ranges::count_if(pieces, can_interfere) - std::ranges::count_if(pieces, is_address) > 1;
  const std::int64_t group = at;
  if (may_matter) emit({Kind::Unordered, {}, group});
  std::vector<Value> values;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    Value value = attach(pieces[i]);
    const bool must_last = i + 1 < effects_end;
    if (hold && effects_end > 0) {
      value = hold(i, value, must_last);
    } else if (must_last) {
      value = pin(value);
    }
    if (may_matter)
      emit({.kind = Kind::Operand,
            .operands = {value},
            .number = group,
            .text = i + 1 == pieces.size() ? "last" : ""});
    values.push_back(std::move(value));
  }
  return values;
}

Value Graph::select(const Value& condition, const Piece& then, const Piece& otherwise, bool wanted) {
  if (known(condition)) return attach(is_zero(condition) ? otherwise : then);
  if (wanted && then.empty() && otherwise.empty()) return choose(condition, then.value, otherwise.value);
  const Type type = then.value->type;
  const Value result = wanted ? temporary(type) : nullptr;
  const NodeId after = node();
  branch(condition, then.begin, otherwise.begin);
  for (const Piece* piece : {&then, &otherwise}) {
    at = piece->end;
    if (wanted) store(result, piece->value);
    enter(after);
  }
  return wanted ? load(result, type) : integer(0, kInt);
}

Value Graph::temporary(Type type) {
  const auto object = static_cast<ObjectId>(unit_.objects.size());
  unit_.objects.push_back(ir::scalar_object(type, where, id_));
  unit_.objects.back().depth = depth;
  temporaries_.insert(object);
  return address(object);
}

bool Graph::is_stable(const Value& value) const {
  switch (value->op) {
    case Op::Constant:
    case Op::Address:
    case Op::Function: return true;
    case Op::Load:
      return value->operands[0]->op == Op::Address && temporaries_.contains(value->operands[0]->number);
    case Op::Convert:
    case Op::Field:
    case Op::Member:
    case Op::Cast:
    case Op::Whole:
    case Op::Aligned: return is_stable(value->operands[0]);
    case Op::Offset: return known(value->operands[1]) && is_stable(value->operands[0]);
    default: return false;
  }
}

Value Graph::pin(const Value& value) {
  if (is_stable(value)) return value;
  const Value copy = temporary(value->type);
  store(copy, value);
  return load(copy, value->type);
}

Value Graph::pin_if_shared(const Value& value) {
  std::vector<const ir::Expression*> open(has_threads ? 1 : 0, value.get());
  while (!open.empty()) {
    const ir::Expression& part = *open.back();
    open.pop_back();
    if (part.op == Op::Load &&
        (part.operands[0]->op != Op::Address || !unit_.objects[part.operands[0]->number].function))
      return pin(value);
    for (const Value& operand : part.operands) open.push_back(operand.get());
  }
  return value;
}

void Graph::discard(const Value& value) {
  if (!is_harmless(value) || (has_threads && !is_stable(value))) emit({Kind::Evaluate, {value}});
}

void Graph::move(const Value& pointer, const Value& value) {
  if (producer_ && value->op == Op::Load && pointer->op == Op::Address) {
    ir::Function::Edge& edge = function.edges[*producer_];
    Value& target = destination(edge.instruction);
    if (edge.target == at && target == value->operands[0]) {
      target = pointer;
      producer_.reset();
      return;
    }
  }
  store(pointer, value);
}

Value Graph::produce(ir::Instruction instruction, Type type) {
  const Value result = temporary(type);
  std::vector<Value>& operands = instruction.operands;
  operands.insert(instruction.kind == Kind::Call ? operands.end() : operands.begin(), result);
  instruction.type = type;
  producer_ = function.edges.size();
  emit(std::move(instruction));
  return load(result, type);
}

void Graph::bypass_skips() {
  std::vector<unsigned> uses(function.node_count);
  for (const auto& edge : function.edges) ++uses[edge.source];
  // These two kinds of node must stay what they are.
  ++uses[ir::Function::kEntry];
  for (const auto& loop : function.loops) ++uses[loop.head];

  std::vector<NodeId> next(function.node_count);
  std::iota(next.begin(), next.end(), 0);
  const auto last = [&](NodeId n) {
    while (next[n] != n) n = next[n] = next[next[n]];
    return n;
  };
  for (const auto& edge : function.edges) {
    if (edge.instruction.kind == Kind::Skip && uses[edge.source] == 1) next[edge.source] = last(edge.target);
  }
  for (auto& edge : function.edges) edge.target = last(edge.target);
  for (auto& checkpoint : function.checkpoints) checkpoint.node = last(checkpoint.node);
}

ir::Function Graph::finish() {
  bypass_skips();
  std::vector<std::vector<NodeId>> successors(function.node_count);
  for (const auto& edge : function.edges) successors[edge.source].push_back(edge.target);
  std::vector<std::optional<NodeId>> numbers(function.node_count);
  std::vector<NodeId> order = {ir::Function::kEntry, ir::Function::kExit};
  for (const NodeId n : order) numbers[n] = n;
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (const NodeId target : successors[order[i]]) {
      if (numbers[target]) continue;
      numbers[target] = order.size();
      order.push_back(target);
    }
  }
  std::erase_if(function.edges, [&](const auto& edge) { return !numbers[edge.source]; });
  std::erase_if(function.loops, [&](const auto& loop) { return !numbers[loop.head]; });
  std::erase_if(function.checkpoints, [&](const auto& checkpoint) { return !numbers[checkpoint.node]; });
  for (auto& edge : function.edges) {
    edge.source = *numbers[edge.source];
    edge.target = *numbers[edge.target];
  }
  for (auto& loop : function.loops) loop.head = *numbers[loop.head];
  for (auto& checkpoint : function.checkpoints) checkpoint.node = *numbers[checkpoint.node];
  function.node_count = order.size();
  return std::move(function);
}

}  // namespace hone::c::front
