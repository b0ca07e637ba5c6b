// The atomic operations of C11, and GCC's builtins for them.
#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

using ir::Order;

std::optional<Op> operator_named(llvm::StringRef name) {
  for (const auto& [word, op] : {std::pair{"add", Op::Add},
                                 {"sub", Op::Subtract},
                                 {"and", Op::BitAnd},
                                 {"or", Op::BitOr},
                                 {"xor", Op::BitXor}}) {
    if (name == word) return op;
  }
  return std::nullopt;
}

/// By GCC's numbers. Compilers take `consume` for `acquire`.
constexpr std::array kOrders{Order::Relaxed, Order::Acquire,        Order::Acquire,
                             Order::Release, Order::AcquireRelease, Order::Sequential};

}  // namespace

Value wrapping(Op op, const Value& left, const Value& right) {
  const Type natural{Type::Kind::Unsigned, left->type.bits};
  return convert(binary(op, convert(left, natural), convert(right, natural)), left->type);
}

void Body::emit_atomic(std::vector<ir::Instruction> parts, Order order, bool is_update) {
  for (ir::Instruction& part : parts) {
    part.order = order;
    part.is_update = is_update;
    part.joins_next = &part != &parts.back();
    emit(std::move(part));
  }
}

/// An order that is not a constant may be any.
void Body::with_order(const Value& order, llvm::function_ref<void(Order)> draw) {
  if (const auto number = known(order)) {
    draw(kOrders.at(std::min<std::uint64_t>(number->getLimitedValue(), kOrders.size() - 1)));
    return;
  }
  const NodeId after = node();
  for (std::size_t i = 0; i + 1 < kOrders.size(); ++i) {
    when(compare(Op::Equal, order, integer(static_cast<std::int64_t>(i), order->type)), [&] {
      draw(kOrders.at(i));
      jump(after, node());
    });
  }
  draw(Order::Sequential);
  enter(after);
}

Value Body::atomic_load(const Value& pointer, Type type, Order order) {
  const Value result = temporary(type);
  emit_atomic({{Kind::Store, {result, load(pointer, type)}}}, order, false);
  return load(result, type);
}

void Body::atomic_store(const Value& pointer, const Value& value, Order order) {
  emit_atomic({{.kind = Kind::Store, .operands = {pointer, value}, .is_store = true}}, order, false);
}

/// Gives the old value. `next` must draw nothing.
Value Body::atomic_update(const Value& pointer, Type type, Order order,
                          llvm::function_ref<Value(const Value&)> next) {
  const Value old = temporary(type);
  emit_atomic(
      {{Kind::Store, {old, load(pointer, type)}}, {Kind::Store, {pointer, next(load(pointer, type))}}}, order,
      true);
  return load(old, type);
}

void Body::compare_and_exchange(const Exchange& exchange, Order on_success, Order on_failure) {
  const auto& [pointer, expected, desired, is_weak, found, succeeds] = exchange;
  const Value now = load(pointer, expected->type);
  if (is_float(expected->type)) {
    unsupported("a compare-and-exchange of floats, which compares their bits");
    return;
  }
  const Value is_expected = compare(Op::Equal, now, expected);
  const NodeId source = at;
  emit_atomic({{Kind::Assume, {is_expected}}, {Kind::Store, {found, now}}, {Kind::Store, {pointer, desired}}},
              on_success, true);
  store(succeeds, integer(1, kBool));
  const NodeId after = std::exchange(at, source);
  emit_atomic({{Kind::Assume, {either(is_weak, negation(is_expected))}}, {Kind::Store, {found, now}}},
              on_failure, false);
  store(succeeds, integer(0, kBool));
  enter(after);
}

/// For an operator on an `_Atomic` object. It gives the old value and the new one.
std::pair<Value, Value> Body::update_atomic(const Place& target, clang::BinaryOperatorKind kind,
                                            const Argument& operand) {
  const QualType type = target.type->castAs<clang::AtomicType>()->getValueType();
  const Value pointer = pin(for_writing(target).pointer);
  const std::map<clang::BinaryOperatorKind, Op> operators{{clang::BO_Add, Op::Add},
                                                          {clang::BO_Sub, Op::Subtract},
                                                          {clang::BO_And, Op::BitAnd},
                                                          {clang::BO_Or, Op::BitOr},
                                                          {clang::BO_Xor, Op::BitXor}};
  const bool is_plain = type->isPointerType() ? layout_.size(type->getPointeeType()).has_value()
                                              : type->isIntegerType() && !type->isBooleanType();
  if (!operators.contains(kind) || !is_plain || !operand.type->isIntegerType())
    return {unsupported("this operator on an atomic object"), nothing()};
  const Value amount = pin(operand.value);
  const auto next = [&](const Value& old) {
    return type->isPointerType() ? advance(old, type->getPointeeType(), amount, kind == clang::BO_Sub)
                                 : wrapping(operators.at(kind), old, amount);
  };
  const Value old = atomic_update(pointer, layout_.held_as(type), Order::Sequential, next);
  return {old, next(old)};
}

/// What the operation reads: stored through `holder` if there is one, and otherwise returned.
Value Body::atomic_result(const Value& holder, Type held, const Value& order,
                          llvm::function_ref<Value(Order)> operation) {
  const Value result = holder ? holder : temporary(held);
  with_order(order, [&](Order each) { store(result, operation(each)); });
  return holder ? nothing() : load(result, held);
}

Value Body::atomic_operation(const clang::AtomicExpr& node) {
  llvm::StringRef name = node.getOpAsString();
  const bool is_of_c11 = name.consume_front("__c11_atomic_");
  const QualType type = node.getValueType();
  if ((!is_of_c11 && !name.consume_front("__atomic_")) || !layout_.scalar(type))
    return unsupported("this atomic operation", node);
  std::vector<Piece> pieces;
  for (const clang::Stmt* operand : node.children())
    pieces.push_back(detached([&] { return pin(value(cast<Expr>(operand))); }));
  const std::vector<Value> values = attach_unordered(pieces);
  const auto operand = [&](const Expr* source) {
    return values.at(llvm::find(llvm::ArrayRef(node.getSubExprs(), node.getNumSubExprs()), source) -
                     node.getSubExprs());
  };
  // The builtins without `_n` take their values through pointers.
  const bool is_indirect = !is_of_c11 && !name.consume_back("_n") && !name.contains("fetch");
  const Type held = layout_.held_as(type);
  const auto given = [&](const Expr* source) {
    return pin(is_indirect ? load(operand(source), held) : convert(operand(source), held));
  };
  const Value place = aligned(operand(node.getPtr()), type, true);
  const Value pointer = name == "load" ? place : for_writing({place, type}).pointer;
  if (name == "init") {
    store(pointer, given(node.getVal1()));
    return nothing();
  }
  const Value order = operand(node.getOrder());
  if (node.isCmpXChg()) {
    const Value result = temporary(held);
    const Value holder = aligned(operand(node.getVal1()), type, true);
    const Value is_weak =
        is_of_c11 ? integer(static_cast<int>(name.ends_with("weak")), kBool) : truth(operand(node.getWeak()));
    const Exchange exchange{pointer, pin(load(holder, held)), given(node.getVal2()), is_weak,
                            result,  temporary(kBool)};
    with_order(order, [&](Order on_success) {
      with_order(operand(node.getOrderFail()),
                 [&](Order on_failure) { compare_and_exchange(exchange, on_success, on_failure); });
    });
    when(negation(load(exchange.succeeds, kBool)),
         [&] { store(for_writing({holder, type}).pointer, load(result, held)); });
    return load(exchange.succeeds, kBool);
  }
  if (name == "load") {
    return atomic_result(is_indirect ? operand(node.getVal1()) : nullptr, held, order,
                         [&](Order each) { return atomic_load(pointer, held, each); });
  }
  if (name == "store") {
    const Value stored = given(node.getVal1());
    with_order(order, [&](Order each) { atomic_store(pointer, stored, each); });
    return nothing();
  }
  if (name == "exchange") {
    const Value stored = given(node.getVal1());
    return atomic_result(is_indirect ? operand(node.getVal2()) : nullptr, held, order, [&](Order each) {
      return atomic_update(pointer, held, each, [&](const Value& /*old*/) -> const Value& { return stored; });
    });
  }
  const bool gives_new = name.consume_back("_fetch");
  name.consume_front("fetch_");
  return fetch_and_apply(name, {pointer, is_of_c11 || !type->isPointerType() ? type : file_->VoidPtrTy},
                         operand(node.getVal1()), order, gives_new);
}

Value Body::fetch_and_apply(llvm::StringRef name, const Place& target, const Value& amount,
                            const Value& order, bool gives_new) {
  const std::optional<Op> op = operator_named(name);
  const QualType element = target.type->getPointeeType();
  const bool is_plain = element.isNull()
                            ? target.type->isIntegerType() && !target.type->isBooleanType()
                            : op <= Op::Subtract && (element->isVoidType() || layout_.size(element));
  if (!op || !is_plain || !is_integer(amount->type)) return unsupported("this atomic operation");
  const Type type = layout_.held_as(target.type);
  const auto next = [&](const Value& old) {
    return element.isNull() ? wrapping(*op, old, amount) : advance(old, element, amount, op == Op::Subtract);
  };
  const Value result = temporary(type);
  with_order(order, [&](Order each) { store(result, atomic_update(target.pointer, type, each, next)); });
  return gives_new ? next(load(result, type)) : load(result, type);
}

/// Clang has put the size at the end of the name, and has converted the arguments.
Value Body::sync_builtin(llvm::StringRef name, const Call& call) {
  if (call.arguments.empty() || !call.arguments[0].type->isPointerType()) return nullptr;
  name = name.rtrim("0123456789").rtrim('_');
  const QualType type = call.arguments[0].passed_as->getPointeeType();
  const auto held = layout_.scalar(type);
  if (!held) return nullptr;
  const Value pointer = for_writing({aligned(pin(call.arguments[0].value), type, true), type}).pointer;
  if (name == "lock_release") {
    atomic_store(pointer, integer(0, *held), Order::Release);
    return nothing();
  }
  if (call.arguments.size() < 2) return nullptr;
  const Value operand = pin(convert(call.arguments[1].value, *held));
  if (name == "lock_test_and_set")
    return atomic_update(pointer, *held, Order::Acquire,
                         [&](const Value& /*old*/) -> const Value& { return operand; });
  // The rest are full barriers, which is more than `seq_cst`.
  emit({.kind = Kind::Fence, .order = Order::Sequential});
  Value result;
  if (name.ends_with("_compare_and_swap") && call.arguments.size() > 2) {
    const Exchange exchange{pointer,           operand,          pin(convert(call.arguments[2].value, *held)),
                            integer(0, kBool), temporary(*held), temporary(kBool)};
    compare_and_exchange(exchange, Order::Sequential, Order::Sequential);
    result = name.starts_with("bool") ? load(exchange.succeeds, kBool) : load(exchange.found, *held);
  } else {
    const bool gives_new = name.consume_back("_and_fetch");
    name.consume_front("fetch_and_");
    result = fetch_and_apply(name, {pointer, type}, operand, integer(kOrders.size() - 1, kInt), gives_new);
  }
  emit({.kind = Kind::Fence, .order = Order::Sequential});
  return result;
}

Value Body::atomic_builtin(llvm::StringRef name, const Call& call) {
  const std::size_t count = call.arguments.size();
  const bool is_full_fence = listed("__sync_synchronize __CPROVER_fence", name);
  if (is_full_fence || (listed("__atomic_thread_fence __c11_atomic_thread_fence", name) && count == 1)) {
    with_order(is_full_fence ? integer(kOrders.size() - 1, kInt) : pin(call.arguments[0].value),
               [&](Order order) { emit({.kind = Kind::Fence, .order = order}); });
    return nothing();
  }
  if (listed("__atomic_signal_fence __c11_atomic_signal_fence __builtin_ia32_pause", name)) return nothing();
  if (listed("__atomic_test_and_set __atomic_clear", name) && takes(call, "pi")) {
    const Type type =
        call.arguments[0].type->getPointeeType()->isBooleanType() ? kBool : Type{Type::Kind::Unsigned, 8};
    const Value pointer = pin(call.arguments[0].value);
    const Value result = temporary(type);
    with_order(pin(call.arguments[1].value), [&](Order order) {
      name == "__atomic_clear" ? atomic_store(pointer, integer(0, type), order)
                               : store(result, atomic_update(pointer, type, order, [&](const Value& /*old*/) {
                                         return integer(1, type);
                                       }));
    });
    return name == "__atomic_clear" ? nothing() : truth(load(result, type));
  }
  return name.consume_front("__sync_") ? sync_builtin(name, call) : nullptr;
}

}  // namespace hone::c::front
