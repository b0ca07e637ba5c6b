// GCC's atomic builtins. A program has one thread, so they are plain accesses.
#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

std::optional<Op> operator_named(llvm::StringRef name) {
  name.consume_front("fetch_");
  name.consume_back("_fetch");
  for (const auto& [word, op] : {std::pair{"add", Op::Add},
                                 {"sub", Op::Subtract},
                                 {"and", Op::BitAnd},
                                 {"or", Op::BitOr},
                                 {"xor", Op::BitXor}}) {
    if (name == word) return op;
  }
  return std::nullopt;
}

}  // namespace

Value Body::atomic_operation(const clang::AtomicExpr& node) {
  llvm::StringRef name = node.getOpAsString();
  const QualType type = node.getValueType();
  const bool is_builtin = name.consume_front("__atomic_") && layout_.scalar(type);
  const std::optional<Op> op =
      type->isIntegerType() && !type->isBooleanType() ? operator_named(name) : std::nullopt;
  if (!is_builtin || (!op && !listed("load_n store_n exchange_n compare_exchange_n", name)))
    return unsupported("an atomic operation", node);
  std::vector<Piece> pieces;
  for (const clang::Stmt* operand : node.children())
    pieces.push_back(detached([&] { return pin(value(cast<Expr>(operand))); }));
  const std::vector<Value> values = attach_unordered(pieces);
  const auto operand = [&](const Expr* source) {
    return values.at(llvm::find(llvm::ArrayRef(node.getSubExprs(), node.getNumSubExprs()), source) -
                     node.getSubExprs());
  };
  const Place target{aligned(operand(node.getPtr()), type, true), type};
  const Value old = name == "store_n" ? nothing() : pin(read(target));
  if (name == "load_n") return old;
  if (name == "compare_exchange_n") {
    const Place expected{aligned(operand(node.getVal1()), type, true), type.getUnqualifiedType()};
    const Value may_succeed = either(negation(truth(operand(node.getWeak()))), any_truth());
    const Value succeeds = pin(both(compare(Op::Equal, old, read(expected)), may_succeed));
    when(succeeds, [&] { assign(target, operand(node.getVal2()), false); });
    when(negation(succeeds), [&] { assign(expected, old, false); });
    return succeeds;
  }
  Value next = operand(node.getVal1());
  if (op) {
    const Type wrapping{Type::Kind::Unsigned, old->type.bits};
    next = pin(convert(binary(*op, convert(old, wrapping), convert(next, wrapping)), old->type));
  }
  assign(target, next, false);
  return name.ends_with("_fetch") ? next : old;
}

}  // namespace hone::c::front
