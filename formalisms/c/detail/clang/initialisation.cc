// Contracts: a struct that is filled in field by field has to meet a predicate only once its last field is
// written.

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

using clang::Stmt;
using llvm::dyn_cast_or_null;
using llvm::isa_and_nonnull;

bool contains(const Stmt* code, llvm::function_ref<bool(const Stmt&)> test) {
  bool found = false;
  visit_all(code, [&](const Stmt& node) { found = found || test(node); });
  return found;
}

/// Whether it uses the variable in any way but to read a number out of a field.
bool lets_out(const Stmt* code, const clang::VarDecl* variable) {
  if (code == nullptr || isa<clang::UnaryExprOrTypeTraitExpr>(code)) return false;
  if (const auto* use = dyn_cast<clang::DeclRefExpr>(code)) return use->getDecl() == variable;
  const auto* read = dyn_cast<clang::ImplicitCastExpr>(code);
  const auto* access = read && read->getCastKind() == clang::CK_LValueToRValue
                           ? dyn_cast<clang::MemberExpr>(read->getSubExpr())
                           : nullptr;
  if (access != nullptr && access->getType()->isArithmeticType() &&
      variable_in(access->getBase()) == variable)
    return false;
  return llvm::any_of(code->children(), [&](const Stmt* child) { return lets_out(child, variable); });
}

bool calls(const Expr* node, llvm::StringRef names) {
  const auto* call = node ? dyn_cast<clang::CallExpr>(node->IgnoreParenCasts()) : nullptr;
  return call != nullptr && call->getDirectCallee() != nullptr &&
         listed(names, call->getDirectCallee()->getName());
}

const clang::BinaryOperator* assignment_in(const Stmt* statement) {
  const auto* assignment = dyn_cast<clang::BinaryOperator>(statement);
  return assignment != nullptr && assignment->isAssignmentOp() ? assignment : nullptr;
}

const clang::MemberExpr* assigned_field(const Stmt* statement) {
  const clang::BinaryOperator* assignment = assignment_in(statement);
  return assignment ? dyn_cast<clang::MemberExpr>(assignment->getLHS()->IgnoreParens()) : nullptr;
}

/// The `p` of `p` or `*p`.
const clang::VarDecl* pointer_in(const Expr* node) {
  const auto* unary = dyn_cast<clang::UnaryOperator>(node->IgnoreParenImpCasts());
  return variable_in(unary && unary->getOpcode() == clang::UO_Deref ? unary->getSubExpr() : node);
}

/// The variable that a path starts at, if no write to a field can make it lead elsewhere.
const clang::VarDecl* root_of(const Expr* path) {
  path = path->IgnoreParenImpCasts();
  if (const auto* access = dyn_cast<clang::MemberExpr>(path))
    return access->isArrow() ? pointer_in(access->getBase()) : root_of(access->getBase());
  const auto* element = dyn_cast<clang::ArraySubscriptExpr>(path);
  if (element == nullptr) return variable_in(path);
  const Expr* base = element->getBase()->IgnoreParenImpCasts();
  const Expr* index = element->getIdx()->IgnoreParenImpCasts();
  const auto* counter = dyn_cast<clang::MemberExpr>(index);
  const bool is_steady = counter != nullptr && root_of(counter) != nullptr &&
                         counter->getMemberDecl()->getDeclContext() != element->getType()->getAsRecordDecl();
  if (!is_steady && !isa<clang::DeclRefExpr, clang::IntegerLiteral>(index)) return nullptr;
  return base->getType()->isArrayType() ? root_of(base) : variable_in(base);
}

/// Whether it is `p`, `!p` or a comparison of `p` with null.
bool tests_for_null(const Stmt* code, const clang::VarDecl* pointer) {
  const Expr* test = isa_and_nonnull<Expr>(code) ? cast<Expr>(code)->IgnoreParenImpCasts() : nullptr;
  if (const auto* negated = dyn_cast_or_null<clang::UnaryOperator>(test))
    return negated->getOpcode() == clang::UO_LNot && tests_for_null(negated->getSubExpr(), pointer);
  if (const auto* equal = dyn_cast_or_null<clang::BinaryOperator>(test))
    return equal->isEqualityOp() &&
           (variable_in(equal->getLHS()) == pointer || variable_in(equal->getRHS()) == pointer);
  return test != nullptr && variable_in(test) == pointer;
}

/// Whether it does no more with the pointer than `assert(p)` or `if (!p) goto out;` does.
bool only_tests(const Stmt* code, const clang::VarDecl* pointer) {
  if (code == nullptr || isa<clang::UnaryExprOrTypeTraitExpr>(code)) return true;
  const auto* check = dyn_cast<clang::IfStmt>(code);
  const auto* choice = dyn_cast<clang::ConditionalOperator>(code);
  const Stmt* condition = check ? check->getCond() : choice ? choice->getCond() : nullptr;
  if (isa<clang::DeclRefExpr>(code)) return cast<clang::DeclRefExpr>(code)->getDecl() != pointer;
  return llvm::all_of(code->children(), [&](const Stmt* child) {
    return (child == condition && tests_for_null(child, pointer)) || only_tests(child, pointer);
  });
}

bool jumps(const Stmt* code) {
  return contains(code, [](const Stmt& node) {
    return isa<clang::GotoStmt, clang::LabelStmt, clang::SwitchCase, clang::BreakStmt, clang::ContinueStmt>(
        node);
  });
}

/// As in `if (!p) goto out;`, where there is no struct to leave unfinished.
bool is_taken_on_null(const Stmt* code, const clang::VarDecl* pointer) {
  const auto* check = dyn_cast<clang::IfStmt>(code);
  const Expr* test = check && check->getElse() == nullptr ? check->getCond()->IgnoreParenImpCasts() : nullptr;
  const auto* equal = dyn_cast_or_null<clang::BinaryOperator>(test);
  return tests_for_null(test, pointer) &&
         (equal ? equal->getOpcode() == clang::BO_EQ : isa<clang::UnaryOperator>(test));
}

/// The block of `if (p) { ... }`, or null.
const clang::CompoundStmt* block_unless_null(const Stmt* code, const clang::VarDecl* pointer) {
  const auto* check = dyn_cast<clang::IfStmt>(code);
  const Expr* test = check ? check->getCond()->IgnoreParenImpCasts() : nullptr;
  const auto* unequal = dyn_cast_or_null<clang::BinaryOperator>(test);
  const bool fits = tests_for_null(test, pointer) &&
                    (unequal ? unequal->getOpcode() == clang::BO_NE : isa<clang::DeclRefExpr>(test));
  return fits ? dyn_cast<clang::CompoundStmt>(check->getThen()) : nullptr;
}

bool is_like_malloc(const clang::CallExpr& call) {
  return call.getType()->isVoidPointerType() && llvm::all_of(call.arguments(), [](const Expr* given) {
           return given->getType()->isArithmeticType();
         });
}

bool has_effects(const Stmt* code) {
  return contains(code, [](const Stmt& node) {
    const auto* call = dyn_cast<clang::CallExpr>(&node);
    const auto* binary = dyn_cast<clang::BinaryOperator>(&node);
    const auto* unary = dyn_cast<clang::UnaryOperator>(&node);
    return isa<clang::StmtExpr>(node) || (binary && binary->isAssignmentOp()) ||
           (unary && unary->isIncrementDecrementOp()) ||
           (call != nullptr && !is_like_malloc(*call) && !calls(call, "strlen strdup"));
  });
}

/// Whether the arguments of a call from the `first` on multiply to the size of one struct.
bool covers_one(const clang::CallExpr& call, unsigned first, QualType type, const clang::ASTContext& file) {
  std::int64_t bytes = 1;
  for (unsigned i = first; i < call.getNumArgs(); ++i) {
    const auto number = call.getArg(i)->getIntegerConstantExpr(file);
    if (!number || number->getActiveBits() > 30) return false;
    bytes *= number->getExtValue();
  }
  return !type.isNull() && !type->isIncompleteType() && bytes == file.getTypeSizeInChars(type).getQuantity();
}

}  // namespace

bool Body::is_put_off(const Refinement& refinement) {
  if (!filling_ || !filling_->applies) return false;
  const auto is_unwritten = [&](const clang::Decl* field) { return filling_->unwritten.contains(field); };
  const Footprint& read = predicates().footprint(refinement);
  const bool waits = is_unwritten(refinement.on) || llvm::any_of(read.siblings, is_unwritten) ||
                     llvm::any_of(read.fields, is_unwritten);
  filling_->has_put_off = filling_->has_put_off || waits;
  return waits;
}

/// Whether it is a field of a local of this block that has not been used yet.
bool Body::is_untouched(const clang::MemberExpr& access) const {
  const clang::VarDecl* local = access.isArrow() ? nullptr : variable_in(access.getBase());
  return local != nullptr && local->isLocalVarDecl() && local->hasLocalStorage() && !local->hasInit() &&
         !mentioned_.contains(local) && llvm::any_of(scope_, [&](const Name& name) {
           return name.variable == local && name.block == blocks_.back();
         });
}

Body::Filling Body::filling_after_wipe(const clang::CallExpr& wipe) const {
  const Expr* target = wipe.getArg(0)->IgnoreParenCasts();
  const auto* taken = dyn_cast<clang::UnaryOperator>(target);
  const bool is_address = taken != nullptr && taken->getOpcode() == clang::UO_AddrOf;
  const clang::VarDecl* root = variable_in(is_address ? taken->getSubExpr() : target);
  if (root == nullptr ||
      !covers_one(wipe, wipe.getNumArgs() - 1, target->getType()->getPointeeType(), *file_))
    return {};
  return {root, root->getNameAsString() + (is_address ? "." : "->")};
}

/// It has no root unless the statement makes a struct, wipes one, or writes a field.
Body::Filling Body::filling_from(const Stmt* statement) {
  if (const auto* access = assigned_field(statement)) {
    const clang::VarDecl* root = root_of(access);
    if (goes_on_inside_ && goes_on_inside_->prefix == prefix_of(*access))
      return *std::exchange(goes_on_inside_, {});
    return {root, prefix_of(*access), is_untouched(*access), is_untouched(*access)};
  }
  if (const auto* call = dyn_cast<clang::CallExpr>(statement);
      calls(call, "memset bzero") && call->getNumArgs() > 1) {
    return filling_after_wipe(*call);
  }
  const auto* declaration = dyn_cast<clang::DeclStmt>(statement);
  const clang::BinaryOperator* assignment = assignment_in(statement);
  const clang::VarDecl* root = assignment ? variable_in(assignment->getLHS()) : nullptr;
  if (declaration && declaration->isSingleDecl())
    root = dyn_cast<clang::VarDecl>(declaration->getSingleDecl());
  const Expr* value = assignment ? assignment->getRHS() : root ? root->getInit() : nullptr;
  if (root == nullptr || value == nullptr || !root->hasLocalStorage()) return {};
  if (root->getType()->isStructureType() && isa<clang::InitListExpr>(value) && !has_effects(value))
    return {root, root->getNameAsString() + ".", true};
  const bool is_blank = calls(value, "malloc");
  const bool is_one = calls(value, "calloc") && covers_one(*cast<clang::CallExpr>(value->IgnoreParenCasts()),
                                                           0, root->getType()->getPointeeType(), *file_);
  return is_blank || is_one ? Filling{root, root->getNameAsString() + "->", true, is_blank} : Filling();
}

/// For each statement up to the last that belongs to it, the field that it writes, or null.
std::vector<const clang::MemberExpr*> Body::writes_of(const Filling& filling,
                                                      std::span<const Stmt* const> statements) const {
  std::vector<const clang::MemberExpr*> writes;
  for (const Stmt* each : statements) {
    const clang::MemberExpr* access = assigned_field(each);
    const clang::BinaryOperator* assignment = assignment_in(each);
    const bool is_apart = assignment != nullptr && !lets_out(assignment->getRHS(), filling.root) &&
                          !jumps(each) && (filling.is_new || !has_effects(assignment->getRHS()));
    const auto* element = is_apart ? dyn_cast<clang::ArraySubscriptExpr>(assignment->getLHS()) : nullptr;
    const auto* array = element && root_of(element)
                            ? dyn_cast<clang::MemberExpr>(element->getBase()->IgnoreParenImpCasts())
                            : nullptr;
    if (access != nullptr && prefix_of(*access) == filling.prefix &&
        (is_apart || (writes.empty() && !filling.is_new))) {
      writes.push_back(access);
    } else if ((writes.empty() && access == nullptr) ||
               (array != nullptr && prefix_of(*array) == filling.prefix) ||
               (filling.is_new &&
                (is_taken_on_null(each, filling.root) || (only_tests(each, filling.root) && !jumps(each) &&
                                                          (access == nullptr || !is_untouched(*access)))))) {
      writes.push_back(nullptr);
    } else {
      break;
    }
  }
  return writes;
}

void Body::draw_filling(std::span<const Stmt* const> statements,
                        std::span<const clang::MemberExpr* const> writes) {
  const auto is_among = [](const clang::FieldDecl* field, std::span<const clang::MemberExpr* const> some) {
    return llvm::any_of(some, [&](const clang::MemberExpr* access) {
      return access != nullptr && access->getMemberDecl() == field;
    });
  };
  filling_->is_unsettled = filling_->is_new;
  for (std::size_t i = 0; i < statements.size(); ++i) {
    filling_->unwritten.clear();
    for (const clang::FieldDecl* field : filling_->record->fields()) {
      if (is_among(field, writes.subspan(i + 1)) ||
          (filling_->is_blank && !is_among(field, writes.first(i + 1))))
        filling_->unwritten.insert(field);
    }
    filling_->target = writes[i] ? assignment_in(statements[i])->getLHS() : nullptr;
    filling_->applies = i == 0 && writes[i] == nullptr;
    const bool is_elsewhere = filling_->is_new && i > 0 && writes[i] == nullptr;
    const std::optional<Filling> kept = is_elsewhere ? std::exchange(filling_, {}) : std::nullopt;
    statement(statements[i]);
    if (kept) filling_ = kept;
    filling_->is_unsettled = filling_->is_unsettled || filling_->has_put_off;
  }
}

/// Draws the statements of one, if the first starts it, and says how many they are.
std::size_t Body::initialisation(std::span<const Stmt* const> statements) {
  Filling filling = filling_ ? Filling() : filling_from(statements[0]);
  if (filling.root == nullptr) return 0;
  std::vector<const clang::MemberExpr*> writes = writes_of(filling, statements);
  std::size_t count = writes.size();
  const clang::CompoundStmt* inner = filling.is_new && count < statements.size()
                                         ? block_unless_null(statements[count], filling.root)
                                         : nullptr;
  const bool goes_inside = inner != nullptr && !inner->body_empty() &&
                           assigned_field(inner->body_front()) != nullptr &&
                           llvm::count(writes, nullptr) == std::ssize(writes);
  if (goes_inside)
    llvm::append_range(writes,
                       writes_of(filling, std::vector<const Stmt*>(inner->body_begin(), inner->body_end())));
  while (!writes.empty() && writes.back() == nullptr) writes.pop_back();
  if (writes.empty() || (writes.size() == 1 && !filling.is_new)) return 0;
  count = std::min(count, writes.size());
  filling.record = cast<clang::FieldDecl>(writes.back()->getMemberDecl())->getParent();
  if (filling.record->isUnion()) return 0;
  // What is copied in from other structs is known now, and could not be trusted later.
  for (std::size_t i = 1; i < count && !filling.is_new; ++i) {
    const Expr* source = writes[i] ? assignment_in(statements[i])->getRHS()->IgnoreParenImpCasts() : nullptr;
    if (isa_and_nonnull<clang::MemberExpr>(source) && root_of(source) != nullptr) trust(place(source));
  }
  filling_ = filling;
  draw_filling(statements.first(count), writes);
  filling_.reset();
  if (goes_inside && writes.size() > count) goes_on_inside_ = filling;
  return count;
}

}  // namespace hone::c::front
