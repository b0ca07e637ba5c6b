// CBMC's `forall` and `exists`. One that is asserted for all, or assumed for some, needs just one arbitrary
// value. Any other is a loop over the range that its guard gives.
#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

void add_operands(const Expr* node, clang::BinaryOperatorKind junction, std::vector<const Expr*>& operands) {
  for (std::vector open{node}; !open.empty();) {
    const Expr* next = open.back()->IgnoreParens();
    open.pop_back();
    const auto* binary = dyn_cast<clang::BinaryOperator>(next);
    if (binary != nullptr && binary->getOpcode() == junction) {
      open.insert(open.end(), {binary->getRHS(), binary->getLHS()});
    } else {
      operands.push_back(next);
    }
  }
}

/// The conjuncts outside which the formula has no say: those of `guard ==> p` under `forall`.
std::vector<const Expr*> guard_of(const Expr* formula, bool is_universal) {
  std::vector<const Expr*> parts;
  if (is_universal) {
    add_operands(formula, clang::BO_LOr, parts);
    const auto* negated = dyn_cast<clang::UnaryOperator>(std::exchange(parts, {})[0]);
    if (negated == nullptr || negated->getOpcode() != clang::UO_LNot) return {};
    formula = negated->getSubExpr();
  }
  add_operands(formula, clang::BO_LAnd, parts);
  return parts;
}

bool mentions(const Expr* node, const clang::VarDecl& variable) {
  bool found = false;
  visit_all(node, [&](const clang::Stmt& part) {
    const auto* use = dyn_cast<clang::DeclRefExpr>(&part);
    found = found || (use != nullptr && use->getDecl() == &variable);
  });
  return found;
}

}  // namespace

std::vector<const Expr*> conjuncts_of(const Expr& formula) {
  std::vector<const Expr*> parts;
  // Around anything but a condition, a cast reads or converts.
  add_operands(isa<clang::BinaryOperator>(formula.IgnoreParenImpCasts()) &&
                       cast<clang::BinaryOperator>(formula.IgnoreParenImpCasts())->isLogicalOp()
                   ? formula.IgnoreParenImpCasts()
                   : &formula,
               clang::BO_LAnd, parts);
  return parts;
}

Value Body::claimed(const Expr& formula, Claim claim) {
  for (std::vector<std::pair<const Expr*, bool>> open{{&formula, claim == Claim::Asserted}}; !open.empty();) {
    const Expr* next = open.back().first->IgnoreParenImpCasts();
    const bool must_hold = open.back().second;
    open.pop_back();
    const auto* unary = dyn_cast<clang::UnaryOperator>(next);
    const auto* binary = dyn_cast<clang::BinaryOperator>(next);
    if (unary != nullptr && unary->getOpcode() == clang::UO_LNot)
      open.emplace_back(unary->getSubExpr(), !must_hold);
    // A weaker left side would let the right one be evaluated where the program does not.
    if (binary != nullptr && binary->isLogicalOp()) open.emplace_back(binary->getRHS(), must_hold);
    if (builtin_called(next) != (must_hold ? "forall" : "exists")) continue;
    witnessed_.insert(next);
    const auto* inside =
        dyn_cast<clang::StmtExpr>(cast<clang::CallExpr>(next)->getArg(0)->IgnoreParenImpCasts());
    if (const auto* body = inside ? dyn_cast<Expr>(inside->getSubStmt()->getStmtExprResult()) : nullptr)
      open.emplace_back(body, must_hold);
  }
  Value holds = condition(&formula);
  witnessed_.clear();
  return holds;
}

/// Both ends are within the variable's type, unless the range is empty.
std::pair<Value, Value> Body::range_of(const clang::VarDecl& variable, std::span<const Expr* const> guard) {
  const Type type = layout_.held_as(variable.getType());
  const bool is_unsigned = type.kind == Type::Kind::Unsigned;
  const Type wide{Type::Kind::Signed, std::max(type.bits, 64U) + 2};
  Value low = integer(llvm::APSInt::getMinValue(type.bits, is_unsigned), wide);
  Value high = integer(llvm::APSInt::getMaxValue(type.bits, is_unsigned), wide);
  for (const Expr* part : guard) {
    const auto* order = dyn_cast<clang::BinaryOperator>(part);
    if (order == nullptr || !order->isRelationalOp() || !order->getLHS()->getType()->isIntegerType()) break;
    const bool is_on_left = variable_in(order->getLHS()) == &variable;
    const Expr* bound = is_on_left ? order->getRHS() : order->getLHS();
    if ((!is_on_left && variable_in(order->getRHS()) != &variable) || mentions(bound, variable) ||
        bound->HasSideEffects(*file_))
      break;
    // As an unsigned number, a negative one is large.
    const bool may_be_negative = !known(low) || known(low)->isNegative();
    if ((may_be_negative && bound->getType()->isUnsignedIntegerType()) ||
        layout_.held_as(bound->getType()).bits >= wide.bits)
      break;
    const clang::BinaryOperatorKind op =
        is_on_left ? order->getOpcode() : clang::BinaryOperator::reverseComparisonOp(order->getOpcode());
    // `&&` evaluates it only if some value meets the bounds before it.
    const Piece given = detached([&] { return convert(value(bound), wide); });
    const Value reached = known(given.value) ? attach(given)
                                             : select(compare(Op::LessEqual, low, high), given,
                                                      detached([&] { return integer(0, wide); }), true);
    const int inward = static_cast<int>(op == clang::BO_GT) - static_cast<int>(op == clang::BO_LT);
    const Value limit = pin(binary(Op::Add, reached, integer(inward, wide)));
    if (op == clang::BO_LT || op == clang::BO_LE) {
      high = choose(compare(Op::Less, limit, high), limit, high);
    } else {
      low = choose(compare(Op::Less, low, limit), limit, low);
    }
  }
  return {pin(low), pin(high)};
}

Value Body::quantifier(const clang::CallExpr& call, bool is_universal) {
  const auto* inside = dyn_cast<clang::StmtExpr>(call.getArg(0)->IgnoreParenImpCasts());
  const clang::CompoundStmt* parts = inside ? inside->getSubStmt() : nullptr;
  const auto* declared =
      parts && parts->size() >= 2 ? dyn_cast<clang::DeclStmt>(parts->body_front()) : nullptr;
  const auto* variable =
      declared && declared->isSingleDecl() ? dyn_cast<clang::VarDecl>(declared->getSingleDecl()) : nullptr;
  if (variable == nullptr || variable->hasInit() || !variable->hasLocalStorage() ||
      !variable->getType()->isIntegerType() || parts->getStmtExprResult() != parts->body_begin()[1] ||
      !isa<Expr>(parts->getStmtExprResult()))
    return unsupported("a quantifier that is not over one integer and one formula", call);
  const auto* formula = cast<Expr>(parts->getStmtExprResult());
  const Value result = temporary(kBool);
  block([&] {
    declaration(*variable);
    if (witnessed_.contains(&call)) {
      store(result, condition(formula));
      return;
    }
    const Value place = address(locals_.at(variable));
    const Value current = load(place, layout_.held_as(variable->getType()));
    const auto [low, high] = range_of(*variable, guard_of(formula->IgnoreParenImpCasts(), is_universal));
    const NodeId head = node();
    const NodeId after = node();
    store(result, integer(is_universal ? 1 : 0, kBool));
    branch(compare(Op::LessEqual, low, high), node(), after);
    store(place, convert(low, current->type));
    enter(head);
    store(result, condition(formula));
    const Value is_open = is_universal ? load(result, kBool) : negation(load(result, kBool));
    branch(both(is_open, compare(Op::Less, convert(current, high->type), high)), node(), after);
    store(place,
          convert(binary(Op::Add, convert(current, high->type), integer(1, high->type)), current->type));
    jump(head, after);
  });
  return load(result, kBool);
}

}  // namespace hone::c::front
