// CBMC's contracts of functions and loops, after cbmc_syntax.h has made statements of their clauses.
#include <llvm/ADT/SetVector.h>

#include "hone/formalisms/c/detail/clang/body.h"
#include "hone/formalisms/c/detail/clang/cbmc_syntax.h"

namespace hone::c::front {
namespace {

using clang::CallExpr;
using clang::Stmt;

std::vector<const CallExpr*> clauses_named(llvm::StringRef name, const Stmt& clauses) {
  std::vector<const CallExpr*> found;
  for (const Stmt* clause : clauses.children()) {
    if (builtin_called(clause) == name)
      found.push_back(cast<CallExpr>(cast<Expr>(clause)->IgnoreParenImpCasts()));
  }
  return found;
}

/// Whether each load in it has an object to read.
Value is_readable(const Value& value) {
  Value all = integer(1, kBool);
  for (const Value& operand : value->operands) all = both(all, is_readable(operand));
  if (value->op == Op::Bounded) {
    const Type natural{Type::Kind::Unsigned, 64};
    return both(all,
                compare(Op::Less, convert(value->operands[0], natural), integer(value->number, natural)));
  }
  if (value->op != Op::Load || value->operands[0]->op == Op::Address) return all;
  return both(all, is_accessible(value->operands[0], integer(value->type.bytes(), kInt)));
}

/// The variable that a target just names, which is known to be there; or null.
const clang::VarDecl* variable_named(const Expr& target, llvm::StringRef kind) {
  const auto* address = kind == "assigns" ? dyn_cast<clang::UnaryOperator>(target.IgnoreParens()) : nullptr;
  return address != nullptr ? variable_in(address->getSubExpr()) : nullptr;
}

/// What a statement assigns to, or else null.
const Expr* assigned_by(const Stmt& node) {
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(&node))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  const auto* unary = dyn_cast<clang::UnaryOperator>(&node);
  return unary != nullptr && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
}

/// The lvalues that it writes, or gives to a callee that may.
std::vector<const Expr*> written_in(const Stmt& loop) {
  std::vector<const Expr*> found;
  visit_all(&loop, [&](const Stmt& node) {
    if (const Expr* assigned = assigned_by(node)) found.push_back(assigned);
    const auto* call = builtin_called(&node).empty() ? dyn_cast<CallExpr>(&node) : nullptr;
    for (unsigned i = 0; call != nullptr && i < call->getNumArgs(); ++i) {
      const auto* address = dyn_cast<clang::UnaryOperator>(call->getArg(i)->IgnoreParenImpCasts());
      const QualType target = call->getArg(i)->getType()->getPointeeType();
      if (address != nullptr && address->getOpcode() == clang::UO_AddrOf && !target.isNull() &&
          !target.isConstQualified())
        found.push_back(address->getSubExpr());
    }
  });
  return found;
}

/// An lvalue without its subscripts of arrays; or else the pointer that it is reached through.
const Expr* fixed_part_of(const Expr* lvalue) {
  const Expr* fixed = lvalue->IgnoreParens();
  for (const Expr* part = fixed;
       isa<clang::MemberExpr, clang::ArraySubscriptExpr, clang::UnaryOperator>(part);) {
    const auto* element = dyn_cast<clang::ArraySubscriptExpr>(part);
    const Expr* base = element != nullptr ? element->getBase() : cast<Expr>(*part->child_begin());
    const bool is_array = base->IgnoreParenImpCasts()->getType()->isArrayType();
    if (base->getType()->isPointerType() && !is_array) return base;
    part = base->IgnoreParenImpCasts();
    if (is_array) fixed = part;
  }
  return fixed;
}

/// The variable that an lvalue is a part of, or that points to it.
const Expr* root_of(const Expr* part) {
  for (part = part->IgnoreParenImpCasts();
       isa<clang::MemberExpr, clang::ArraySubscriptExpr, clang::UnaryOperator>(part);)
    part = cast<Expr>(*part->child_begin())->IgnoreParenImpCasts();
  return part;
}

bool is_jumped_into(const Stmt& loop, const Stmt& function) {
  std::set<const Stmt*> inside;
  visit_all(&loop, [&](const Stmt& node) { inside.insert(&node); });
  bool found = false;
  visit_all(&function, [&](const Stmt& node) {
    if (inside.contains(&node)) return;
    if (const auto* jump = dyn_cast<clang::GotoStmt>(&node))
      found = found || inside.contains(jump->getLabel()->getStmt());
    const auto* choice = dyn_cast<clang::SwitchStmt>(&node);
    for (const auto* each = choice ? choice->getSwitchCaseList() : nullptr; each != nullptr;
         each = each->getNextSwitchCase())
      found = found || inside.contains(each);
  });
  return found;
}

}  // namespace

const Stmt* contract_of_loop(const Stmt* body) {
  const auto* marker = llvm::dyn_cast_or_null<clang::IfStmt>(body);
  const auto* inside = marker ? dyn_cast<clang::StmtExpr>(marker->getCond()->IgnoreParenImpCasts()) : nullptr;
  return inside != nullptr && builtin_called(inside->getSubStmt()->getStmtExprResult()) == "loop_contract"
             ? inside->getSubStmt()
             : nullptr;
}

/// With `from_elsewhere`, the pointers in it may have been made by code that is not followed.
void Body::assume_claim(const Expr& formula, bool from_elsewhere) {
  for (const Expr* part : conjuncts_of(formula)) {
    assume(claimed(*part, Claim::Assumed));
    for (std::vector<const Stmt*> open{part}; !open.empty();) {
      const Stmt* next = open.back();
      open.pop_back();
      if (isa<clang::BinaryOperator, CallExpr>(next)) learn_targets(*cast<Expr>(next), from_elsewhere);
      if (!isa<clang::StmtExpr>(next)) open.insert(open.end(), next->child_begin(), next->child_end());
    }
  }
}

/// A pointer leads only where it has been made to. So one that is assumed to be in the object of another is
/// given the value that it has, by way of the other.
void Body::learn_targets(const Expr& fact, bool from_elsewhere) {
  const Expr* plain = fact.IgnoreParenImpCasts();
  const auto* equality = dyn_cast<clang::BinaryOperator>(plain);
  std::array<const Expr*, 2> sides{};
  if (equality != nullptr && equality->isEqualityOp()) sides = {equality->getLHS(), equality->getRHS()};
  if (builtin_called(plain) == "same_object" && cast<CallExpr>(plain)->getNumArgs() == 2)
    sides = {cast<CallExpr>(plain)->getArg(0), cast<CallExpr>(plain)->getArg(1)};
  for (std::size_t side = 0; side < 2 && sides[0] != nullptr; ++side) {
    const Expr* pointer = sides.at(side)->IgnoreParenCasts();
    const Expr* other = sides.at(1 - side);
    const clang::VarDecl* variable = variable_in(root_of(pointer));
    const bool is_unset = from_elsewhere || variable_in(pointer) == nullptr ||
                          (variable != nullptr && variable->isLocalVarDecl() && !variable->hasInit());
    if (!is_unset || !pointer->isLValue() || !pointer->getType()->isPointerType() ||
        !other->getType()->isPointerType() || pointer->HasSideEffects(*file_) ||
        other->HasSideEffects(*file_) ||
        other->isNullPointerConstant(const_cast<clang::ASTContext&>(*file_), Expr::NPC_NeverValueDependent) !=
            Expr::NPCK_NotNull)
      continue;
    const Piece held = detached([&] { return place(pointer).pointer; });
    const Piece known_one = detached([&] { return value(other); });
    if (!held.empty() || !known_one.empty()) continue;
    const Value own = load(held.value, pointer_type());
    const Value is_there =
        both(both(is_readable(own), is_readable(known_one.value)),
             equality != nullptr
                 ? both(same_object(own, known_one.value),
                        compare(Op::Equal, offset_in_object(own), offset_in_object(known_one.value)))
                 : both(same_object(own, known_one.value),
                        compare(Op::LessEqual, convert(offset_in_object(own), size_type()),
                                convert(size_of_object(known_one.value), size_type()))));
    const Value same = equality != nullptr
                           ? marked(Op::Cast, known_one.value, -1)
                           : offset(start_of_object(known_one.value), offset_in_object(own), 1);
    when(is_there,
         [&] { emit({.kind = Kind::Store, .operands = {held.value, same}, .text = ir::kSameValue}); });
  }
}

void Body::remember_history(const Stmt& clauses, llvm::StringRef marker) {
  visit_all(&clauses, [&](const Stmt& node) {
    const auto* comma = dyn_cast<clang::BinaryOperator>(&node);
    if (comma == nullptr || !comma->isCommaOp() || builtin_called(comma->getLHS()) != marker) return;
    obey_pragmas(node);
    where = locate(node);
    const QualType type = comma->getType();
    if (comma->getRHS()->IgnoreParenImpCasts()->getType()->isArrayType())
      unsupported("the earlier value of a whole array");
    const ObjectId earlier = unnamed(type);
    emit({Kind::Declare, {}, earlier});
    // A clause may guard its use of what could not be read then.
    const Value now = value(comma->getRHS());
    const Value can_be_read = now->op == Op::Span ? both(is_readable(now->operands[0]),
                                                         is_accessible(now->operands[0], now->operands[1]))
                                                  : is_readable(now);
    when(can_be_read, [&] { write({address(earlier), type}, now); });
    evaluated_[comma] =
        type->isRecordType() ? address(earlier) : load(address(earlier), layout_.held_as(type));
  });
}

void Body::apply_clauses(std::span<const CallExpr* const> clauses, Claim claim, const std::string& text) {
  const Value is_assuming = linker_.ghost("assuming", file_->BoolTy);
  const bool were_fixed = std::exchange(has_fixed_orders, true);
  if (linker_.has_memory_predicates) {
    store(is_assuming, integer(claim == Claim::Assumed ? 1 : 0, kBool));
    call_library("__hone_forget_fresh", {}, "is_fresh");
  }
  for (const CallExpr* clause : clauses) {
    obey_pragmas(*clause);
    where = locate(*clause);
    if (clause->getNumArgs() != 1) unsupported("a clause that is not one formula");
    for (const Expr* formula : clause->arguments()) {
      note_required(*formula);
      if (claim == Claim::Assumed) assume_claim(*formula, true);
      for (const Expr* part : claim == Claim::Asserted ? conjuncts_of(*formula) : std::vector<const Expr*>())
        fail_unless(claimed(*part, claim), text);
    }
  }
  if (linker_.has_memory_predicates) store(is_assuming, integer(0, kBool));
  has_fixed_orders = were_fixed;
}

void Body::add_target(const CallExpr& clause, const Value& applies, std::vector<Target>& targets) {
  const llvm::StringRef kind = builtin_called(&clause);
  if (clause.getNumArgs() == 0 || !listed("assigns frees object_*", kind)) return;
  obey_pragmas(clause);
  where = locate(clause);
  const Expr* first = clause.getArg(0);
  if (!listed("assigns frees object_whole object_from object_upto", kind) ||
      !first->getType()->isPointerType() || clause.getNumArgs() != (kind == "object_upto" ? 2 : 1)) {
    unsupported("this use of __CPROVER_" + kind.str());
    return;
  }
  const Value start = temporary(pointer_type());
  const Value bytes = temporary(size_type());
  store(start, integer(0, pointer_type()));
  store(bytes, integer(0, size_type()));
  when(applies, [&] {
    const Value pointer = pin(value(first));
    store(start, kind == "object_whole" ? start_of_object(pointer) : pointer);
    if (kind == "assigns") store(bytes, size_of(first->getType()->getPointeeType()));
    if (kind == "object_upto") store(bytes, convert(value(clause.getArg(1)), size_type()));
    if (listed("object_whole object_from", kind))
      store(bytes, binary(Op::Subtract, convert(size_of_object(pointer), size_type()),
                          convert(offset_in_object(load(start, pointer_type())), size_type())));
  });
  const Value is_null = same_object(load(start, pointer_type()), integer(0, pointer_type()));
  if (kind != "frees" && variable_named(*first, kind) == nullptr)
    when(negation(either(is_null, is_accessible(load(start, pointer_type()), load(bytes, size_type())))),
         [&] { stop(Kind::Fail, "the target of an assigns clause is valid or null"); });
  const Target::Kind how = kind == "frees"          ? Target::Freed
                           : kind == "assigns"      ? Target::Typed
                           : kind == "object_whole" ? Target::Whole
                                                    : Target::Bytes;
  const bool is_variable = known(applies) && variable_named(*first, kind) != nullptr;
  targets.push_back({how, is_variable ? value(first) : load(start, pointer_type()), load(bytes, size_type()),
                     first->getType()});
}

void Body::add_targets(const Stmt& clauses, const Value& applies, std::vector<Target>& targets) {
  for (const Stmt* clause : clauses.children()) {
    if (const auto* group = dyn_cast<clang::IfStmt>(clause)) {
      add_targets(*group->getThen(), pin(condition(group->getCond())), targets);
    } else if (isa<clang::CompoundStmt>(clause)) {
      add_targets(*clause, applies, targets);
    } else if (const auto* call = dyn_cast<CallExpr>(clause)) {
      add_target(*call, applies, targets);
    }
  }
}

/// For a loop without an `assigns` clause: what it assigns by name, and the objects that it writes through
/// pointers.
std::vector<Body::Target> Body::guess_targets(const Stmt& loop) {
  std::vector<Target> targets;
  for (const Expr* written : written_in(loop)) {
    const Expr* part = fixed_part_of(written);
    bool is_visible = !part->HasSideEffects(*file_);
    visit_all(part, [&](const Stmt& node) {
      const clang::VarDecl* variable =
          isa<clang::DeclRefExpr>(node) ? variable_in(cast<Expr>(&node)) : nullptr;
      const auto is_it = [&](const Name& name) { return name.variable == variable; };
      is_visible = is_visible && !isa<clang::CompoundLiteralExpr>(node) &&
                   (variable == nullptr || !variable->hasLocalStorage() || llvm::any_of(scope_, is_it));
    });
    if (!is_visible || part->refersToBitField()) continue;
    if (part->isLValue()) {
      const QualType type = part->getType();
      targets.push_back({Target::Typed, pin(place(part).pointer), size_of(type),
                         const_cast<clang::ASTContext*>(file_)->getPointerType(type)});
      continue;
    }
    const Value source = value(part);
    const Value pointer = pin(choose(is_readable(source), source, integer(0, pointer_type())));
    targets.push_back({Target::Whole, pin(start_of_object(pointer)),
                       pin(convert(size_of_object(pointer), size_type())), part->getType()});
  }
  return targets;
}

/// A clause cannot name the static locals of a function and its callees, so they count as listed.
std::vector<Body::Target> Body::static_locals_under(const clang::FunctionDecl& callee) {
  std::vector<Target> targets;
  llvm::SetVector<const clang::FunctionDecl*> functions;
  functions.insert(&callee);
  const auto note = [&](const Stmt& node) {
    const auto* use = dyn_cast<clang::DeclRefExpr>(&node);
    if (use == nullptr) return;
    if (const auto* called = dyn_cast<clang::FunctionDecl>(use->getDecl()))
      functions.insert(&linker_.resolve(*called));
    const auto* variable = dyn_cast<clang::VarDecl>(use->getDecl());
    if (variable == nullptr || !variable->isStaticLocal() ||
        variable->getType().isConstant(variable->getASTContext()))
      return;
    const std::optional<ObjectId> object = linker_.global(*variable);
    if (object)
      targets.push_back({Target::Typed, address(*object), size_of(variable->getType()),
                         variable->getASTContext().getPointerType(variable->getType())});
  };
  for (std::size_t next = 0; next < functions.size();) {
    const clang::FunctionDecl& reached = *functions[next++];
    if (linker_.is_defined(reached)) visit_all(reached.getBody(), note);
  }
  return targets;
}

void Body::forget_targets(std::span<const Target> targets) {
  for (const Target& target : targets) {
    if (target.kind == Target::Freed) continue;
    const QualType type = target.type->getPointeeType().getUnqualifiedType();
    when(target.start->op == Op::Address ? integer(1, kBool) : is_accessible(target.start, target.bytes),
         [&] {
           if (target.kind == Target::Whole) {
             emit({Kind::Havoc, {target.start}});
           } else if (target.kind == Target::Bytes || !layout_.size(type)) {
             fill_with_input({marked(Op::Cast, target.start, -1), target.type, nullptr}, target.bytes,
                             "system");
           } else {
             full_expression([&] {
               const Value any = scratch(type);
               write({target.start, type}, layout_.scalar(type) ? load(any, layout_.held_as(type)) : any);
             });
           }
         });
  }
}

void Body::within_frame(std::span<const Target> targets, ir::Instruction::Framed framed,
                        llvm::function_ref<void()> draw) {
  ir::Instruction start{.kind = Kind::Frame, .number = at, .depth = depth, .framed = framed};
  for (const Target& target : targets)
    start.operands.insert(start.operands.end(),
                          {target.start, target.kind == Target::Freed ? target.start : target.bytes});
  const std::int64_t number = start.number;
  emit(std::move(start));
  draw();
  emit({.kind = Kind::EndOfFrame, .number = number});
}

void Body::call_enforced(const clang::FunctionDecl& callee, const Value& result) {
  if (!linker_.is_defined(callee) || callee.isVariadic()) {
    unsupported("enforcing the contract of " + callee.getNameAsString() +
                ", which has no body or takes variable arguments");
    return;
  }
  ir::Instruction call{.kind = Kind::Call,
                       .number = linker_.call(callee),
                       .text = callee.getNameAsString(),
                       .framed = ir::Instruction::Framed::Call};
  if (callee.getReturnType()->isRecordType()) call.operands.push_back(result);
  for (const clang::ParmVarDecl* parameter : definition_->parameters()) {
    const Value place = address(locals_.at(parameter));
    call.operands.push_back(
        layout_.scalar(parameter->getType()) ? load(place, layout_.held_as(parameter->getType())) : place);
  }
  if (layout_.scalar(callee.getReturnType())) call.operands.push_back(result);
  emit(std::move(call));
}

void Body::define_by_contract(bool enforces) {
  const Stmt& clauses = *definition_->getBody();
  const clang::FunctionDecl& callee = linker_.subject_of(*definition_);
  Value result;
  for (const Stmt* part : clauses.children()) {
    if (!isa<clang::DeclStmt>(part)) continue;
    statement(part);
    result = address(scope_.back().object.value());
  }
  const std::string name = definition_->getName().drop_front(kEnforcer.size()).str();
  function.name = "the contract of " + name;
  obey_pragmas(clauses);
  const ir::Where own = where;
  if (enforces) {
    // An inner call would assume what the outer one is to establish, and a later one would take old objects
    // for new.
    const Value was_called = linker_.ghost("enforcing", file_->BoolTy);
    when(load(was_called, kBool),
         [&] { unsupported("a second call whose contract is enforced, of " + name); });
    store(was_called, integer(1, kBool));
  }
  const auto [before, after] =
      enforces ? std::pair(Claim::Assumed, Claim::Asserted) : std::pair(Claim::Asserted, Claim::Assumed);
  apply_clauses(clauses_named("requires", clauses), before, "precondition of " + name);
  remember_history(clauses, "old");
  std::vector<Target> targets = static_locals_under(callee);
  add_targets(clauses, integer(1, kBool), targets);
  where = own;
  if (enforces) {
    const QualType type = definition_->getReturnType().getUnqualifiedType();
    const Value returned = result ? scratch(type) : nullptr;

    within_frame(targets, ir::Instruction::Framed::Call, [&] { call_enforced(callee, returned); });

    if (result)
      write({result, type}, layout_.scalar(type) ? load(returned, layout_.held_as(type)) : returned);
  } else {
    forget_targets(targets);
    for (const Target& target : targets) {
      if (target.kind == Target::Freed)
        when(both(any_truth(), is_freeable(target.start)), [&] { emit({Kind::Free, {target.start}}); });
    }
  }
  const Value is_ensuring =
      enforces && linker_.has_memory_predicates ? linker_.ghost("ensuring", file_->BoolTy) : nullptr;
  if (is_ensuring) store(is_ensuring, integer(1, kBool));
  apply_clauses(clauses_named("ensures", clauses), after, "postcondition of " + name);
  if (is_ensuring) store(is_ensuring, integer(0, kBool));
  const QualType type = definition_->getReturnType();
  if (function.result) store(address(*function.result), load(result, layout_.held_as(type)));
  if (type->isRecordType()) copy(load(address(function.parameters.front()), pointer_type()), result, type);
  jump(ir::Function::kExit, node());
}

/// One round, from any state that meets the invariant, stands for all.
void Body::loop_by_contract(const Stmt& loop, const Stmt& clauses, llvm::function_ref<void()> draw_round) {
  const ir::Where own = where;
  const std::vector<const CallExpr*> invariants = clauses_named("loop_invariant", clauses);
  remember_history(clauses, "loop_entry");
  apply_clauses(invariants, Claim::Asserted, "the loop invariant holds at first");
  const bool is_guessed = clauses_named("assigns", clauses).empty();
  std::vector<Target> targets = is_guessed ? guess_targets(loop) : std::vector<Target>();
  add_targets(clauses, integer(1, kBool), targets);
  if (llvm::is_contained(llvm::map_range(targets, [](const Target& target) { return target.kind; }),
                         Target::Freed))
    unsupported("a frees clause of a loop");
  where = own;
  forget_targets(targets);
  apply_clauses(invariants, Claim::Assumed, "");
  std::vector<std::pair<const Expr*, Value>> measures;
  for (const CallExpr* clause : clauses_named("decreases", clauses)) {
    for (const Expr* measure : clause->arguments()) measures.emplace_back(measure, pin(value(measure)));
  }
  where = own;
  within_frame(targets, is_guessed ? ir::Instruction::Framed::GuessedLoop : ir::Instruction::Framed::Loop,
               draw_round);
  if (is_jumped_into(loop, *definition_->getBody())) unsupported("a jump into a loop with a contract");
  apply_clauses(invariants, Claim::Asserted, "a round keeps the loop invariant");
  Value falls = integer(0, kBool);
  for (const auto& [measure, before] : llvm::reverse(measures)) {
    where = locate(*measure);
    const Value after = pin(value(measure));
    falls = either(compare(Op::Less, after, before), both(compare(Op::Equal, after, before), falls));
  }
  if (!measures.empty()) fail_unless(falls, "a round lowers the measure of the loop");
  at = node();
}

}  // namespace hone::c::front
