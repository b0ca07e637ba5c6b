// Statements.

#include <algorithm>

#include <clang/AST/Attr.h>

#include "hone/formalisms/c/detail/clang/body.h"
#include "hone/formalisms/c/detail/clang/cbmc_syntax.h"

namespace hone::c::front {

using clang::Stmt;

namespace {

bool does_something(const Stmt& node) {
  const auto* declarations = dyn_cast<clang::DeclStmt>(&node);
  if (declarations == nullptr)
    return !isa<clang::NullStmt, clang::CompoundStmt, clang::SwitchCase, clang::LabelStmt,
                clang::AttributedStmt>(node);
  return llvm::any_of(declarations->decls(), [](const clang::Decl* decl) {
    return isa<clang::VarDecl>(decl) && cast<clang::VarDecl>(decl)->hasLocalStorage() &&
           cast<clang::VarDecl>(decl)->hasInit();
  });
}

}  // namespace

void visit_all(const Stmt* node, llvm::function_ref<void(const Stmt&)> visit) {
  std::vector<const Stmt*> open{node};
  while (!open.empty()) {
    const Stmt* next = open.back();
    open.pop_back();
    if (next == nullptr) continue;
    visit(*next);
    const std::size_t size = open.size();
    llvm::append_range(open, next->children());
    std::reverse(open.begin() + static_cast<std::ptrdiff_t>(size), open.end());
  }
}

const clang::VarDecl* variable_in(const Expr* node) {
  const auto* use = dyn_cast<clang::DeclRefExpr>(node->IgnoreParenImpCasts());
  return use ? dyn_cast<clang::VarDecl>(use->getDecl()) : nullptr;
}

void Body::define(const clang::FunctionDecl& definition) {
  definition_ = &definition;
  find_addressed();
  const QualType result = definition.getReturnType();
  if (result->isRecordType()) {
    function.parameters.push_back(temporary(pointer_type())->number);
  } else if (const auto type = layout_.scalar(result)) {
    function.result = temporary(*type)->number;
    linker_.unit.objects[*function.result].depth = 0;
  }
  for (const clang::ParmVarDecl* parameter : definition.parameters()) {
    const ObjectId object = local(*parameter);
    scope_.push_back({parameter, object});
    if (layout_.scalar(parameter->getType())) {
      function.parameters.push_back(object);
      if (addressed_.contains(parameter)) emit({Kind::Begin, {}, object});
    } else {
      const Value original = temporary(pointer_type());
      function.parameters.push_back(original->number);
      emit({Kind::Declare, {}, object});
      copy(address(object), load(original, pointer_type()), parameter->getType());
      if (const clang::RecordDecl* record = parameter->getType()->getAsRecordDecl())
        forget_padding(address(object), *record);
    }
    evaluate_lengths(parameter->getOriginalType());
  }
  if (definition.isVariadic())
    function.parameters.push_back((variadic_arguments_ = temporary(pointer_type()))->number);
  if (modular_) begin_contract();
  if (const bool enforces = definition.getName().starts_with(kEnforcer);
      enforces || definition.getName().starts_with(kReplacer)) {
    define_by_contract(enforces);
    return;
  }
  // CBMC takes the parts of a predicate about memory from left to right.
  if (linker_.has_memory_predicates) {
    has_fixed_orders = llvm::any_of(
        definition.parameters(), [&](const auto* parameter) { return linker_.is_given_value(*parameter); });
    visit_all(definition.getBody(), [&](const Stmt& node) {
      has_fixed_orders =
          has_fixed_orders || listed("is_fresh pointer_equals pointer_in_range_dfcc", builtin_called(&node));
    });
  }
  // The parameters and the outermost locals end together, when the function returns.
  statements(*definition.getBody());
  where = locate(definition.getBodyRBrace());
  return_statement(nullptr);
  join_jumps();
}

void Body::obey_pragmas(const Stmt& node) {
  const auto found = linker_.pragmas.find(file_);
  if (found == linker_.pragmas.end() || modular_ != nullptr) return;
  const CheckPragmas::State state = found->second->at(file_->getSourceManager(), node.getBeginLoc());
  constexpr ir::Faults usual = ir::set_of(ir::Fault::TooLarge) - 1;
  demanded_ = (linker_.task.demanded_faults | state.enabled) & ~state.disabled & ~usual;
  disabled = state.disabled | (linker_.task.demanded_faults & usual);
  if ((state.enabled & disabled) != 0)
    unsupported("a pragma that enables a standard check, which the options have turned off");
}

void Body::statement(const Stmt* node) {
  if (!node) return;
  const Level level(*this, *node, statement_depth_, kMaxStatementDepth);
  where = locate(*node);
  obey_pragmas(*node);
  if (linker_.task.marks_lines && where.line != 0 && does_something(*node)) {
    function.statements.push_back(where);
    emit({Kind::Line});
  }
  if (const auto* expression = dyn_cast<Expr>(node)) {
    full_expression([&] { effect(expression); });
    return;
  }
  switch (node->getStmtClass()) {
    case Stmt::NullStmtClass: break;
    case Stmt::CompoundStmtClass:
      block([&] {
        statements(*node);
        where = locate(node->getEndLoc());
      });
      break;
    case Stmt::DeclStmtClass:
      for (const clang::Decl* decl : cast<clang::DeclStmt>(node)->decls())
        full_expression([&] { declaration(*decl); });
      break;
    case Stmt::AttributedStmtClass: statement(cast<clang::AttributedStmt>(node)->getSubStmt()); break;
    case Stmt::IfStmtClass: block([&] { if_statement(*cast<clang::IfStmt>(node)); }); break;
    case Stmt::WhileStmtClass:
      block([&] {
        loop(*node, cast<clang::WhileStmt>(node)->getCond(), cast<clang::WhileStmt>(node)->getBody(),
             nullptr);
      });
      break;
    case Stmt::DoStmtClass:
      block([&] {
        loop(*node, cast<clang::DoStmt>(node)->getCond(), cast<clang::DoStmt>(node)->getBody(), nullptr);
      });
      break;
    case Stmt::ForStmtClass: {
      const auto* counted = cast<clang::ForStmt>(node);
      block([&] {
        statement(counted->getInit());
        loop(*node, counted->getCond(), counted->getBody(), counted->getInc());
      });
      break;
    }
    case Stmt::SwitchStmtClass: block([&] { switch_statement(*cast<clang::SwitchStmt>(node)); }); break;
    case Stmt::CaseStmtClass:
    case Stmt::DefaultStmtClass:
      label(*node);
      statement(cast<clang::SwitchCase>(node)->getSubStmt());
      break;
    case Stmt::LabelStmtClass:
      label(*node);
      statement(cast<clang::LabelStmt>(node)->getSubStmt());
      break;
    case Stmt::GotoStmtClass: go_to(cast<clang::GotoStmt>(node)->getLabel()->getStmt()); break;
    case Stmt::BreakStmtClass: leave_for(break_); break;
    case Stmt::ContinueStmtClass: leave_for(continue_); break;
    case Stmt::ReturnStmtClass: return_statement(cast<clang::ReturnStmt>(node)->getRetValue()); break;
    case Stmt::IndirectGotoStmtClass: unsupported("a computed goto"); break;
    case Stmt::GCCAsmStmtClass: assembly(*cast<clang::GCCAsmStmt>(node)); break;
    default: unsupported(std::string("a statement of the kind ") + node->getStmtClassName());
  }
}

/// It is a block of its own, also without braces.
void Body::substatement(const Stmt* node) {
  if (node == nullptr || !isa<Expr>(node)) {
    statement(node);
  } else {
    block([&] { statement(node); });
  }
}

void Body::statements(const Stmt& compound) {
  const std::vector<const Stmt*> all(compound.child_begin(), compound.child_end());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::size_t taken = modular_ ? initialisation(std::span(all).subspan(i)) : 0;
    if (taken == 0) statement(all[i]);
    i += std::max<std::size_t>(taken, 1) - 1;
  }
}

/// With no instructions and no output that is only written, it is a barrier to the compiler alone.
void Body::assembly(const clang::GCCAsmStmt& node) {
  bool is_barrier = node.getAsmString()->getString().trim().empty() && !node.isAsmGoto();
  for (unsigned i = 0; i < node.getNumOutputs(); ++i)
    is_barrier = is_barrier && node.isOutputPlusConstraint(i);
  if (!is_barrier) unsupported("inline assembly");
  for (const Stmt* operand : node.children()) effect(cast<Expr>(operand));
}

/// Whether all that some code does is to report a failure, so that the branch into it is an assertion.
bool Body::only_fails(const Stmt* node, int depth) {
  if (node == nullptr || depth == 0) return false;
  if (const auto* label = dyn_cast<clang::LabelStmt>(node)) return only_fails(label->getSubStmt(), depth);
  if (const auto* jump = dyn_cast<clang::GotoStmt>(node))
    return only_fails(jump->getLabel()->getStmt(), depth - 1);
  if (isa<clang::CompoundStmt>(node))
    return llvm::any_of(node->children(), [&](const Stmt* child) { return only_fails(child, depth); });
  const auto* call =
      isa<Expr>(node) ? dyn_cast<clang::CallExpr>(cast<Expr>(node)->IgnoreParenCasts()) : nullptr;
  const clang::FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  return callee != nullptr && (llvm::is_contained(linker_.task.error_functions, callee->getName()) ||
                               (linker_.task.assertions && is_assertion_failure(callee->getName())) ||
                               only_fails(callee->getBody(), depth - 1));
}

void Body::note_assertion() {
  if (modular_) return;
  linker_.unit.has_assertions = true;
  emit({Kind::Assertion});
}

void Body::test(const Expr* condition, clang::SourceLocation keyword, NodeId then, NodeId otherwise) {
  where = condition ? locate(*condition) : locate(keyword);
  if (!condition) {
    enter(then);
    return;
  }
  obey_pragmas(*condition);
  branch(full_value([&] { return this->condition(condition); }), then, otherwise, locate(keyword));
}

void Body::if_statement(const clang::IfStmt& node) {
  const NodeId otherwise = this->node();
  const NodeId after = this->node();
  if (only_fails(node.getThen()) || only_fails(node.getElse())) note_assertion();
  test(node.getCond(), node.getIfLoc(), this->node(), otherwise);
  substatement(node.getThen());
  jump(after, otherwise);
  substatement(node.getElse());
  enter(after);
}

void Body::loop(const Stmt& node, const Expr* condition, const Stmt* body, const Expr* step) {
  const NodeId head = this->node();
  const NodeId next = this->node();
  const NodeId after = this->node();
  const bool tests_first = !isa<clang::DoStmt>(node);
  where = locate(node.getBeginLoc());
  const Stmt* clauses = contract_of_loop(body);
  if (clauses == nullptr) {
    enter(head);
    function.loops.push_back({head, where});
    bool repeats = true;
    if (!tests_first) condition->EvaluateAsBooleanCondition(repeats, *file_);
    if (repeats) add_checkpoint(tests_first ? head : next, node, scope_, false);
  }
  const std::uint32_t outer_times = std::exchange(
      usual_times, std::min<std::uint32_t>(usual_times * usual_rounds(node, condition), UINT16_MAX));
  const auto draw_round = [&] {
    // Compilers disagree on which loop a `break` in a condition or a step belongs to.
    const Exit outer_break = std::exchange(break_, {});
    const Exit outer_continue = std::exchange(continue_, {});
    const bool was_again = std::exchange(is_evaluated_again_, true);
    if (tests_first) test(condition, node.getBeginLoc(), this->node(), after);
    break_ = {after, scope_.size(), blocks_.size()};
    continue_ = {next, scope_.size(), blocks_.size()};
    substatement(clauses == nullptr ? body : cast<clang::IfStmt>(body)->getElse());
    break_ = continue_ = {};
    enter(next);
    statement(step);
    if (!tests_first) test(condition, node.getBeginLoc(), this->node(), after);
    break_ = outer_break;
    continue_ = outer_continue;
    is_evaluated_again_ = was_again;
  };
  clauses == nullptr ? draw_round() : loop_by_contract(node, *clauses, draw_round);
  usual_times = outer_times;
  jump(head, after);
}

void Body::switch_statement(const clang::SwitchStmt& node) {
  where = locate(*node.getCond());
  const Value subject =
      full_value([&] { return has_threads ? pin(value(node.getCond())) : value(node.getCond()); });
  const auto bound = [&](const Expr* e) { return integer(e->EvaluateKnownConstInt(*file_), subject->type); };
  std::vector<const clang::CaseStmt*> cases;
  const Stmt* fallback = nullptr;
  for (const auto* each = node.getSwitchCaseList(); each; each = each->getNextSwitchCase()) {
    if (const auto* numbered = dyn_cast<clang::CaseStmt>(each)) {
      cases.push_back(numbered);
    } else {
      fallback = each;
    }
  }
  if (cases.empty()) discard(subject);
  if (fallback && only_fails(cast<clang::SwitchCase>(fallback)->getSubStmt())) note_assertion();
  for (const clang::CaseStmt* each : llvm::reverse(cases)) {
    const Value low = bound(each->getLHS());
    const Value matches = each->getRHS() ? both(compare(Op::LessEqual, low, subject),
                                                compare(Op::LessEqual, subject, bound(each->getRHS())))
                                         : compare(Op::Equal, subject, low);
    when(matches, [&] { go_to(each); });
  }
  if (fallback) go_to(fallback);
  const NodeId after = this->node();
  jump(after, this->node());
  const Exit outer = std::exchange(break_, {after, scope_.size(), blocks_.size()});
  statement(node.getBody());
  break_ = outer;
  enter(after);
}

void Body::return_statement(const Expr* result) {
  const QualType type = definition_->getReturnType();
  if (result != nullptr && has_fixed_orders) note_required(*result);
  if (!result) {
    if (function.result && definition_->isMain()) {
      store(address(*function.result), integer(0, layout_.held_as(type)));
    } else if (function.result) {
      emit({Kind::Declare, {}, *function.result});
    }
  } else if (function.result) {
    move(address(*function.result), converted(value(result), result->getType(), type));
  } else if (type->isRecordType()) {
    copy(load(address(function.parameters.front()), pointer_type()), value(result), type);
    forget_padding(load(address(function.parameters.front()), pointer_type()), *type->getAsRecordDecl());
  } else {
    effect(result);
  }
  clean_up(scope_);
  hand_back_pointers();
  // A pointer to a local has no extent for the caller.
  if (modular_ != nullptr && (type->isPointerType() || !dangling_.empty())) end_lives(scope_);
  if (modular_) check_result(result);
  if (function.result && definition_->hasAttr<clang::ReturnsNonNullAttr>() && !is_competition())
    defined_if(truth(load(address(*function.result), pointer_type())), ir::Fault::Library,
               "null from a returns_nonnull function");
  if (definition_->isNoReturn())
    defined_if(integer(0, kBool), ir::Fault::Unreachable, "the end of a noreturn function");
  jump(ir::Function::kExit, node());
}

Value Body::statement_expression(const clang::StmtExpr& node, bool used) {
  const ir::Where outer_where = where;
  const clang::CompoundStmt* inner = node.getSubStmt();
  const Stmt* last = used && !node.getType()->isVoidType() ? inner->getStmtExprResult() : nullptr;
  // The result outlives the block.
  const Place result{last == nullptr                  ? nullptr
                     : node.getType()->isRecordType() ? scratch(node.getType())
                                                      : temporary(layout_.held_as(node.getType())),
                     node.getType().getUnqualifiedType()};
  block([&] {
    for (const Stmt* child : inner->body()) {
      if (child != last) {
        statement(child);
        continue;
      }
      for (; isa<clang::LabelStmt>(child); child = cast<clang::LabelStmt>(child)->getSubStmt()) label(*child);
      where = locate(*child);
      write(result, isa<Expr>(child) ? value(cast<Expr>(child)) : unsupported("an attribute on a result"));
    }
  });
  where = outer_where;
  if (last == nullptr) return nothing();
  return node.getType()->isRecordType() ? result.pointer
                                        : load(result.pointer, layout_.held_as(node.getType()));
}

}  // namespace hone::c::front
