// Contracts: a struct that is filled in field by field has to meet a predicate only once its last field is
// written.

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

using clang::Stmt;

bool contains(const Stmt* code, llvm::function_ref<bool(const Stmt&)> test) {
  bool found = false;
  visit_all(code, [&](const Stmt& node) { found = found || test(node); });
  return found;
}

bool mentions(const Stmt* code, const clang::VarDecl* variable) {
  return contains(code, [&](const Stmt& node) {
    return isa<clang::DeclRefExpr>(node) && cast<clang::DeclRefExpr>(node).getDecl() == variable;
  });
}

bool calls(const Expr* node, llvm::StringRef names) {
  const auto* call = node ? dyn_cast<clang::CallExpr>(node->IgnoreParenCasts()) : nullptr;
  return call != nullptr && call->getDirectCallee() != nullptr &&
         listed(names, call->getDirectCallee()->getName());
}

const clang::BinaryOperator* plain_assignment(const Stmt* statement) {
  const auto* assignment = dyn_cast<clang::BinaryOperator>(statement);
  return assignment != nullptr && assignment->getOpcode() == clang::BO_Assign ? assignment : nullptr;
}

const clang::MemberExpr* assigned_field(const Stmt* statement) {
  const clang::BinaryOperator* assignment = plain_assignment(statement);
  return assignment ? dyn_cast<clang::MemberExpr>(assignment->getLHS()->IgnoreParens()) : nullptr;
}

/// The variable that a path of members and subscripts starts at.
const clang::VarDecl* root_of(const Expr* path) {
  path = path->IgnoreParenCasts();
  if (const auto* access = dyn_cast<clang::MemberExpr>(path)) return root_of(access->getBase());
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(path)) return root_of(element->getBase());
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(path)) return root_of(unary->getSubExpr());
  return variable_in(path);
}

/// As in `if (!p) return 0;`.
bool is_null_check(const Stmt* statement, const clang::VarDecl* pointer) {
  const auto* check = dyn_cast<clang::IfStmt>(statement);
  if (check == nullptr || check->getElse() != nullptr) return false;
  const Expr* condition = check->getCond()->IgnoreParenImpCasts();
  if (const auto* negated = dyn_cast<clang::UnaryOperator>(condition))
    return negated->getOpcode() == clang::UO_LNot && variable_in(negated->getSubExpr()) == pointer;
  const auto* equal = dyn_cast<clang::BinaryOperator>(condition);
  const auto is_null = [&](const Expr* side) {
    return side->isNullPointerConstant(pointer->getASTContext(), Expr::NPC_NeverValueDependent) !=
           Expr::NPCK_NotNull;
  };
  return equal != nullptr && equal->getOpcode() == clang::BO_EQ &&
         ((variable_in(equal->getLHS()) == pointer && is_null(equal->getRHS())) ||
          (variable_in(equal->getRHS()) == pointer && is_null(equal->getLHS())));
}

/// How the statement that a struct's initialisation starts with leaves it.
struct Beginning {
  const clang::VarDecl* root = nullptr;
  std::string prefix = {};
  bool is_new = false;  ///< No other code can see it yet.
  bool is_blank = false;
};

Beginning new_struct(const clang::VarDecl* variable, const Expr* value) {
  if (variable == nullptr || !variable->hasLocalStorage()) return {};
  const std::string name = variable->getNameAsString();
  if (variable->getType()->isStructureType() && (value == nullptr || isa<clang::InitListExpr>(value)))
    return {variable, name + ".", true, value == nullptr};
  return calls(value, "malloc calloc") ? Beginning{variable, name + "->", true, calls(value, "malloc")}
                                       : Beginning();
}

Beginning beginning_at(const Stmt* statement) {
  if (const auto* declaration = dyn_cast<clang::DeclStmt>(statement);
      declaration && declaration->isSingleDecl()) {
    const auto* variable = dyn_cast<clang::VarDecl>(declaration->getSingleDecl());
    return new_struct(variable, variable ? variable->getInit() : nullptr);
  }
  if (const auto* assignment = plain_assignment(statement))
    return new_struct(variable_in(assignment->getLHS()), assignment->getRHS());
  const auto* call = dyn_cast<clang::CallExpr>(statement);
  if (!calls(call, "memset bzero") || call->getNumArgs() == 0) return {};
  const Expr* target = call->getArg(0)->IgnoreParenCasts();
  const auto* taken = dyn_cast<clang::UnaryOperator>(target);
  const bool is_address = taken != nullptr && taken->getOpcode() == clang::UO_AddrOf;
  const clang::VarDecl* variable = variable_in(is_address ? taken->getSubExpr() : target);
  return variable ? Beginning{variable, variable->getNameAsString() + (is_address ? "." : "->")}
                  : Beginning();
}

/// Whether code that comes between the writes can neither see the struct nor keep them from happening.
bool is_apart(const Stmt* code, const Beginning& start) {
  return !mentions(code, start.root) && !contains(code, [&](const Stmt& node) {
    if (isa<clang::GotoStmt, clang::LabelStmt, clang::SwitchCase, clang::BreakStmt, clang::ContinueStmt>(
            node))
      return true;
    const auto* call = dyn_cast<clang::CallExpr>(&node);
    const auto* binary = dyn_cast<clang::BinaryOperator>(&node);
    const auto* unary = dyn_cast<clang::UnaryOperator>(&node);
    const auto* access = dyn_cast<clang::MemberExpr>(&node);
    const bool acts = isa<clang::ReturnStmt>(node) || (binary && binary->isAssignmentOp()) ||
                      (unary && unary->isIncrementDecrementOp()) ||
                      (call && !calls(call, "malloc calloc strlen strdup")) || (access && access->isArrow());
    return acts && !start.is_new;
  });
}

}  // namespace

bool Body::is_put_off(const Refinement& refinement) {
  const auto is_unwritten = [&](const clang::Decl* field) { return unwritten_.contains(field); };
  if (unwritten_.empty()) return false;
  const Footprint& read = predicates().footprint(refinement);
  const bool waits = is_unwritten(refinement.on) || llvm::any_of(read.siblings, is_unwritten) ||
                     llvm::any_of(read.fields, is_unwritten);
  has_put_off_ = has_put_off_ || waits;
  return waits;
}

/// Draws the statements of one, if the first starts it, and says how many they are.
std::size_t Body::initialisation(std::span<const Stmt* const> statements) {
  Beginning start = beginning_at(statements[0]);
  if (const auto* first = assigned_field(statements[0]); first && !first->HasSideEffects(*file_))
    start = {root_of(first), prefix_of(*first)};
  if (start.root == nullptr || is_initialising_) return 0;
  std::vector<const clang::FieldDecl*> written;
  std::size_t count = 0;
  for (const Stmt* each : statements) {
    const clang::MemberExpr* access = assigned_field(each);
    const bool writes = access != nullptr && prefix_of(*access) == start.prefix &&
                        (written.empty() || is_apart(plain_assignment(each)->getRHS(), start));
    const bool is_harmless =
        written.empty() || (start.is_new && (is_null_check(each, start.root) || is_apart(each, start)));
    if (!writes && !is_harmless) break;
    written.push_back(writes ? cast<clang::FieldDecl>(access->getMemberDecl()) : nullptr);
    if (writes) count = written.size();
  }
  if (count < 2 || written[count - 1]->getParent()->isUnion()) return 0;
  is_initialising_ = true;
  bool is_unsettled = start.is_new;
  for (std::size_t i = 0; i < count; ++i) {
    for (const clang::FieldDecl* field : i == 0 || written[i] ? written[count - 1]->getParent()->fields()
                                                              : clang::RecordDecl::field_range({}, {})) {
      const bool is_still_blank =
          start.is_blank && !llvm::is_contained(std::span(written).first(i + 1), field);
      if (is_still_blank || llvm::is_contained(std::span(written).subspan(i + 1), field))
        unwritten_.insert(field);
    }
    is_unsettled_ = is_unsettled && written[i] != nullptr;
    statement(statements[i]);
    is_unsettled = std::exchange(has_put_off_, false) || is_unsettled;
    unwritten_.clear();
  }
  is_initialising_ = is_unsettled_ = false;
  return count;
}

}  // namespace hone::c::front
