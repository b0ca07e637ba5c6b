// Statements, declarations and scopes.

#include <algorithm>

#include <clang/AST/Attr.h>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {

using clang::Stmt;

void Body::define(const clang::FunctionDecl& definition) {
  definition_ = &definition;
  const QualType result = definition.getReturnType();
  if (result->isRecordType()) {
    function.parameters.push_back(temporary(pointer_type())->number);
  } else if (const auto type = layout_.scalar(result)) {
    function.result = temporary(*type)->number;
  }
  for (const clang::ParmVarDecl* parameter : definition.parameters()) {
    const ObjectId object = local(*parameter);
    scope_.push_back({parameter, object});
    if (layout_.scalar(parameter->getType())) {
      function.parameters.push_back(object);
    } else {
      const Value original = temporary(pointer_type());
      function.parameters.push_back(original->number);
      emit({Kind::Declare, {}, object});
      copy(address(object), load(original, pointer_type()), parameter->getType());
    }
    evaluate_lengths(parameter->getOriginalType());
  }
  if (modular_) begin_contract();
  statement(definition.getBody());
  where = locate(definition.getBodyRBrace());
  return_statement(nullptr);
  join_jumps();
}

void Body::statement(const Stmt* node) {
  if (!node) return;
  const Level level(*this, *node, statement_depth_, kMaxStatementDepth);
  where = locate(node->getBeginLoc());
  if (const auto* expression = dyn_cast<Expr>(node)) {
    effect(expression);
    return;
  }
  const std::size_t outer = scope_.size();
  switch (node->getStmtClass()) {
    case Stmt::NullStmtClass: break;
    case Stmt::CompoundStmtClass:
      for (const Stmt* child : node->children()) statement(child);
      scope_.resize(outer);
      break;
    case Stmt::DeclStmtClass:
      for (const clang::Decl* decl : cast<clang::DeclStmt>(node)->decls()) declaration(*decl);
      break;
    case Stmt::AttributedStmtClass: statement(cast<clang::AttributedStmt>(node)->getSubStmt()); break;
    case Stmt::IfStmtClass: if_statement(*cast<clang::IfStmt>(node)); break;
    case Stmt::WhileStmtClass:
      loop(*node, cast<clang::WhileStmt>(node)->getCond(), cast<clang::WhileStmt>(node)->getBody(), nullptr);
      break;
    case Stmt::DoStmtClass:
      loop(*node, cast<clang::DoStmt>(node)->getCond(), cast<clang::DoStmt>(node)->getBody(), nullptr);
      break;
    case Stmt::ForStmtClass: {
      const auto* counted = cast<clang::ForStmt>(node);
      statement(counted->getInit());
      loop(*node, counted->getCond(), counted->getBody(), counted->getInc());
      scope_.resize(outer);
      break;
    }
    case Stmt::SwitchStmtClass: switch_statement(*cast<clang::SwitchStmt>(node)); break;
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
    case Stmt::BreakStmtClass:
    case Stmt::ContinueStmtClass: {
      const NodeId target = isa<clang::BreakStmt>(node) ? break_ : continue_;
      if (target == ir::Function::kEntry) unsupported("a jump out of the head of a loop");
      jump(target, this->node());
      break;
    }
    case Stmt::ReturnStmtClass: return_statement(cast<clang::ReturnStmt>(node)->getRetValue()); break;
    case Stmt::IndirectGotoStmtClass: unsupported("a computed goto"); break;
    case Stmt::GCCAsmStmtClass: unsupported("inline assembly"); break;
    default: unsupported(std::string("a statement of the kind ") + node->getStmtClassName());
  }
}

void Body::test(const Expr* condition, clang::SourceLocation keyword, NodeId then, NodeId otherwise) {
  where = locate(condition ? condition->getBeginLoc() : keyword);
  if (!condition) {
    enter(then);
    return;
  }
  branch(this->condition(condition), then, otherwise, locate(keyword));
}

void Body::if_statement(const clang::IfStmt& node) {
  const NodeId otherwise = this->node();
  const NodeId after = this->node();
  test(node.getCond(), node.getIfLoc(), this->node(), otherwise);
  statement(node.getThen());
  jump(after, otherwise);
  statement(node.getElse());
  enter(after);
}

void Body::loop(const Stmt& node, const Expr* condition, const Stmt* body, const Expr* step) {
  const NodeId head = this->node();
  const NodeId next = this->node();
  const NodeId after = this->node();
  const bool tests_first = !isa<clang::DoStmt>(node);
  where = locate(node.getBeginLoc());
  enter(head);
  function.loops.push_back({head, where, visible()});
  // Compilers disagree on which loop a `break` in a condition or a step belongs to.
  const NodeId outer_break = std::exchange(break_, ir::Function::kEntry);
  const NodeId outer_continue = std::exchange(continue_, ir::Function::kEntry);
  if (tests_first) test(condition, node.getBeginLoc(), this->node(), after);
  break_ = after;
  continue_ = next;
  statement(body);
  break_ = continue_ = ir::Function::kEntry;
  enter(next);
  statement(step);
  if (!tests_first) test(condition, node.getBeginLoc(), this->node(), after);
  jump(head, after);
  break_ = outer_break;
  continue_ = outer_continue;
}

void Body::switch_statement(const clang::SwitchStmt& node) {
  where = locate(node.getCond()->getBeginLoc());
  const Value subject = value(node.getCond());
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
  const NodeId outer = std::exchange(break_, after);
  statement(node.getBody());
  break_ = outer;
  enter(after);
}

void Body::return_statement(const Expr* result) {
  const QualType type = definition_->getReturnType();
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
  } else {
    effect(result);
  }
  if (modular_) check_result(result);
  jump(ir::Function::kExit, node());
}

void Body::label(const Stmt& node) {
  enter(this->node());
  labels_[&node] = {at, scope_, where};
}

void Body::go_to(const Stmt* target) {
  jumps_.emplace_back(Point{at, scope_, where}, target);
  at = node();
}

void Body::join_jumps() {
  for (const auto& [from, target] : jumps_) {
    at = from.node;
    where = from.where;
    const auto found = labels_.find(target);
    if (found == labels_.end()) {
      unsupported("a jump into an expression");
      continue;
    }
    // The variables whose declarations it passes over are indeterminate.
    const std::vector<Name>& scope = found->second.scope;
    for (auto name = std::ranges::mismatch(scope, from.scope).in1; name != scope.end(); ++name) {
      if (name->object && name->variable->hasLocalStorage()) emit({Kind::Declare, {}, *name->object});
    }
    enter(found->second.node);
  }
}

Value Body::statement_expression(const clang::StmtExpr& node, bool used) {
  const ir::Where outer_where = where;
  const std::size_t outer = scope_.size();
  const clang::CompoundStmt* block = node.getSubStmt();
  const Stmt* last = used && !node.getType()->isVoidType() ? block->getStmtExprResult() : nullptr;
  Value result = nothing();
  for (const Stmt* child : block->body()) {
    if (child != last) {
      statement(child);
      continue;
    }
    for (; isa<clang::LabelStmt>(child); child = cast<clang::LabelStmt>(child)->getSubStmt()) label(*child);
    where = locate(child->getBeginLoc());
    result = isa<Expr>(child) ? value(cast<Expr>(child)) : unsupported("an attribute on a result");
  }
  scope_.resize(outer);
  where = outer_where;
  return result;
}

ObjectId Body::local(const clang::VarDecl& variable) {
  return locals_[&variable] =
             linker_.object(variable.getNameAsString(), linker_.where(variable), variable.getType(), id());
}

void Body::declaration(const clang::Decl& decl) {
  if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(&decl))
    evaluate_lengths(alias->getUnderlyingType());
  const auto* variable = dyn_cast<clang::VarDecl>(&decl);
  if (!variable) return;
  const QualType type = variable->getType();
  evaluate_lengths(type);
  if (!variable->hasLocalStorage()) {
    const bool wanted = variable->isStaticLocal() && variable->isUsed();
    scope_.push_back({variable, wanted ? linker_.global(*variable) : std::nullopt});
    return;
  }
  if (variable->hasAttr<clang::CleanupAttr>()) unsupported("the cleanup attribute");
  const ObjectId object = local(*variable);
  scope_.push_back({variable, object});
  const Expr* initialiser = variable->getInit();
  if (initialiser == nullptr || !layout_.scalar(type)) {
    declare(object, type, initialiser);
  } else {
    const Piece first = detached([&] { return value(initialiser); });
    if (mentioned_.contains(variable)) emit({Kind::Declare, {}, object});
    move(address(object), attach(first));
  }
  if (modular_) declare_modular(*variable, object);
}

std::vector<ObjectId> Body::visible() const {
  std::set<llvm::StringRef> seen = {""};
  std::vector<ObjectId> objects;
  for (const Name& name : llvm::reverse(scope_)) {
    if (seen.insert(name.variable->getName()).second && name.object) objects.push_back(*name.object);
  }
  std::ranges::reverse(objects);
  return objects;
}

}  // namespace hone::c::front
