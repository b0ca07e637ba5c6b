// Declarations, the lives of locals, and jumps into and out of their scopes.

#include <algorithm>

#include <clang/AST/Attr.h>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {

void Body::block(llvm::function_ref<void()> draw) {
  const std::size_t outer = scope_.size();
  blocks_.push_back(block_count_++);
  ++depth;
  draw();
  clean_up(std::span(scope_).subspan(outer));
  end_lives(std::span(scope_).subspan(outer));
  --depth;
  blocks_.pop_back();
  scope_.resize(outer);
}

void Body::clean_up(std::span<const Name> names) {
  const std::vector<Name> kept(names.begin(), names.end());
  for (const Name& name : llvm::reverse(kept)) {
    const auto* attribute = name.variable && name.variable->hasLocalStorage()
                                ? name.variable->getAttr<clang::CleanupAttr>()
                                : nullptr;
    if (attribute == nullptr) continue;
    const clang::FunctionDecl& callee = linker_.resolve(*attribute->getFunctionDecl());
    if (!linker_.is_defined(callee) || callee.isVariadic() || callee.getReturnType()->isRecordType() ||
        (modular_ && notes().has_contract(callee))) {
      unsupported("this use of " + callee.getNameAsString() + " to clean up");
    } else {
      call_function(callee, {address(*name.object)});
    }
  }
}

void Body::end_lives(std::span<const Name> names) {
  ir::Instruction end{Kind::End};
  for (const auto& [variable, object, block] : names) {
    if (variable == nullptr || variable->hasLocalStorage()) end.objects.push_back(*object);
  }
  if (!end.objects.empty()) emit(std::move(end));
}

void Body::leave_for(Exit exit) {
  if (exit.node == ir::Function::kEntry) unsupported("a jump out of the head of a loop");
  clean_up(std::span(scope_).subspan(exit.names));
  end_lives(std::span(scope_).subspan(exit.names));
  jump(exit.node, node());
}

void Body::label(const clang::Stmt& node) {
  enter(this->node());
  labels_[&node] = {at, scope_, where, blocks_};
}

void Body::go_to(const clang::Stmt* target) {
  jumps_.emplace_back(Point{at, scope_, where, blocks_}, target);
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
    const Point& to = found->second;
    const auto [entered, left] = std::ranges::mismatch(to.scope, from.scope);
    std::vector<Name> passed(left, from.scope.end());
    clean_up(passed);
    // A jump back within a block ends only the lives of arrays of variable length.
    std::erase_if(passed, [&](const Name& name) {
      return llvm::is_contained(to.blocks, name.block) &&
             (!name.object || linker_.unit.objects[*name.object].size);
    });
    end_lives(passed);
    // The variables whose declarations it passes over are indeterminate.
    for (const Name& name : llvm::make_range(entered, to.scope.end())) {
      if (name.variable && name.variable->hasLocalStorage()) emit({Kind::Declare, {}, *name.object});
    }
    enter(to.node);
  }
}

void Body::find_addressed() {
  visit_all(definition_->getBody(), [&](const clang::Stmt& node) {
    const auto* unary = dyn_cast<clang::UnaryOperator>(&node);
    if (unary && unary->getOpcode() == clang::UO_AddrOf) {
      addressed_.insert(variable_in(unary->getSubExpr()));
      if (const auto* access = dyn_cast<clang::MemberExpr>(unary->getSubExpr()->IgnoreParens()))
        addressed_fields_.insert(access->getMemberDecl());
    }
  });
}

ObjectId Body::local(const clang::VarDecl& variable) {
  const ObjectId made =
      linker_.object(variable.getNameAsString(), linker_.where(variable), variable.getType(), id());
  linker_.unit.objects[made].alignment = variable.getASTContext().getDeclAlign(&variable).getQuantity();
  linker_.unit.objects[made].depth = depth;
  return locals_[&variable] = made;
}

ObjectId Body::unnamed(QualType type) {
  const ObjectId made = linker_.object("", where, type, id());
  linker_.unit.objects[made].depth = depth;
  scope_.push_back({nullptr, made, blocks_.back()});
  return made;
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
    scope_.push_back({variable, wanted ? linker_.global(*variable) : std::nullopt, blocks_.back()});
    return;
  }
  if (variable->hasAttr<clang::AsmLabelAttr>()) unsupported("a variable in a named register");
  const ObjectId object = local(*variable);
  scope_.push_back({variable, object, blocks_.back()});
  const Expr* initialiser = variable->getInit();
  if (initialiser == nullptr || !layout_.scalar(type)) {
    declare(object, type, initialiser);
  } else {
    const Piece first = detached([&] { return value(initialiser); });
    if (mentioned_.contains(variable) || addressed_.contains(variable) ||
        variable->hasAttr<clang::CleanupAttr>())
      emit({Kind::Declare, {}, object});
    move(address(object), attach(first));
  }
  if (modular_) declare_modular(*variable, object);
}

std::vector<ObjectId> Body::visible() const {
  std::set<llvm::StringRef> seen = {""};
  std::vector<ObjectId> objects;
  for (const Name& name : llvm::reverse(scope_)) {
    if (name.variable && seen.insert(name.variable->getName()).second && name.object)
      objects.push_back(*name.object);
  }
  std::ranges::reverse(objects);
  return objects;
}

}  // namespace hone::c::front
