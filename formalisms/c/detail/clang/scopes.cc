// Declarations, the lives of locals, and jumps into and out of their scopes.

#include <algorithm>

#include <clang/AST/Attr.h>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

/// The variable that an lvalue is a part of, if no pointer leads there.
const clang::ValueDecl* whole_of(const Expr* part) {
  while (true) {
    part = part->IgnoreParenImpCasts();
    if (const auto* use = dyn_cast<clang::DeclRefExpr>(part)) return use->getDecl();
    if (const auto* access = dyn_cast<clang::MemberExpr>(part)) {
      part = access->getBase();
    } else if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(part)) {
      part = element->getBase();
    } else {
      return nullptr;
    }
  }
}

/// C does not say which parts of the variable have their values by then.
bool reads_itself(const Expr& initialiser, const clang::VarDecl& variable) {
  for (std::vector<const clang::Stmt*> open{&initialiser}; !open.empty();) {
    const clang::Stmt* node = open.back();
    open.pop_back();
    if (node == nullptr || isa<clang::UnaryExprOrTypeTraitExpr>(node)) continue;
    const auto* read = dyn_cast<clang::ImplicitCastExpr>(node);
    if (read != nullptr && read->getCastKind() == clang::CK_LValueToRValue && whole_of(read) == &variable)
      return true;
    open.insert(open.end(), node->child_begin(), node->child_end());
  }
  return false;
}

}  // namespace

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
    const clang::FunctionDecl& callee =
        linker_.called_for(linker_.resolve(*attribute->getFunctionDecl()), definition_);
    if (!linker_.is_defined(callee) || linker_.is_removed(callee) || callee.isVariadic() ||
        callee.getReturnType()->isRecordType() || (modular_ != nullptr && notes().has_contract(callee))) {
      const std::string feature = "this use of " + callee.getNameAsString() + " to clean up";
      modular_ ? leave_undecided(feature) : stop(Kind::Unsupported, feature);
    } else {
      call_function(callee, {address(*name.object)});
    }
  }
}

void Body::end_lives(std::span<const Name> names) {
  ir::Instruction end{Kind::End};
  for (const Name& name : names) {
    if (name.variable == nullptr || name.variable->hasLocalStorage()) end.objects.push_back(*name.object);
  }
  if (!end.objects.empty()) emit(std::move(end));
}

void Body::end_with_expression(ObjectId latest) {
  ++linker_.unit.objects[latest].depth;
  scope_.back().ends_with_expression = true;
}

Value Body::full_value(llvm::function_ref<Value()> draw) {
  const std::size_t outer = scope_.size();
  Value result;
  full_expression([&] {
    result = draw();
    if (scope_.size() > outer) result = pin(result);
  });
  return result;
}

void Body::full_expression(llvm::function_ref<void()> draw) {
  const auto outer = std::ssize(scope_);
  draw();
  const auto temporaries = std::stable_partition(scope_.begin() + outer, scope_.end(),
                                                 [](const Name& name) { return !name.ends_with_expression; });
  end_lives({temporaries, scope_.end()});
  scope_.erase(temporaries, scope_.end());
}

void Body::leave_for(Exit exit) {
  if (exit.node == ir::Function::kEntry) unsupported("a jump out of the head of a loop");
  clean_up(std::span(scope_).subspan(exit.names));
  end_lives(std::span(scope_).subspan(exit.names));
  if (has_labels_) {
    const auto left = std::span(blocks_).subspan(std::min(exit.blocks, blocks_.size()));
    exits_.push_back({{at, {}, where, {left.begin(), left.end()}}, exit.node});
    at = node();
  } else {
    jump(exit.node, node());
  }
}

void Body::label(const clang::Stmt& node) {
  enter(this->node());
  labels_[&node] = {at, scope_, where, blocks_};
  is_evaluated_again_ = is_evaluated_again_ || isa<clang::LabelStmt>(node);
}

void Body::go_to(const clang::Stmt* target) {
  // A loop that is made of jumps has one that leads back.
  if (const auto earlier = labels_.find(target); earlier != labels_.end())
    add_checkpoint(earlier->second.node, *target->stripLabelLikeStatements(), earlier->second.scope, true);
  jumps_.emplace_back(Point{at, scope_, where, blocks_}, target);
  at = node();
}

/// A jump back within a block ends only the lives of arrays of variable length.
bool Body::outlives(const Name& name, const Point& to) const {
  return llvm::is_contained(to.blocks, name.block) && !name.ends_with_expression &&
         (!name.object || linker_.unit.objects[*name.object].size);
}

void Body::join_jump(const Point& from, const Point& to, const std::vector<Name>& lingering) {
  const auto [entered, left] = std::ranges::mismatch(to.scope, from.scope);
  std::vector<Name> passed(left, from.scope.end());
  clean_up(passed);
  for (const Name& name : passed) {
    if (outlives(name, to) && name.variable && name.variable->hasLocalStorage())
      emit({.kind = Kind::Begin,
            .number = *name.object,
            .text = "a jump back over a declaration in a recursive function"});
  }
  llvm::copy_if(lingering, std::back_inserter(passed), [&](const Name& name) {
    return llvm::is_contained(from.blocks, name.block) && !llvm::is_contained(from.scope, name);
  });
  std::erase_if(passed, [&](const Name& name) { return outlives(name, to); });
  end_lives(passed);
  // The variables whose declarations it passes over are indeterminate, unless they are alive already.
  for (const Name& name : llvm::make_range(entered, to.scope.end())) {
    if (name.variable == nullptr || !name.variable->hasLocalStorage()) continue;
    const bool may_be_alive =
        llvm::is_contained(lingering, name) && llvm::is_contained(from.blocks, name.block);
    when(may_be_alive ? produce({.kind = Kind::Input, .text = "system"}, kBool) : integer(1, kBool), [&] {
      if (may_be_alive)
        emit({.kind = Kind::Excess,
              .text = "whether a jump over the declaration of " + name.variable->getNameAsString() +
                      " finds it set"});
      emit({Kind::Declare, {}, *name.object});
    });
  }
  enter(to.node);
}

void Body::join_jumps() {
  // These can be alive where they are not yet in scope.
  std::vector<Name> lingering;
  for (const auto& [from, target] : jumps_) {
    const auto to = labels_.find(target);
    if (to == labels_.end()) continue;
    for (const Name& name :
         llvm::make_range(std::ranges::mismatch(from.scope, to->second.scope).in1, from.scope.end())) {
      if (outlives(name, to->second) && !llvm::is_contained(lingering, name)) lingering.push_back(name);
    }
  }
  for (const auto& [from, target] : jumps_) {
    at = from.node;
    where = from.where;
    if (labels_.contains(target)) {
      join_jump(from, labels_.at(target), lingering);
    } else {
      unsupported("a jump into an expression");
    }
  }
  for (const auto& [from, target] : exits_) {
    at = from.node;
    where = from.where;
    std::vector<Name> ended;
    llvm::copy_if(lingering, std::back_inserter(ended),
                  [&](const Name& name) { return llvm::is_contained(from.blocks, name.block); });
    end_lives(ended);
    enter(target);
  }
}

void Body::find_addressed() {
  visit_all(definition_->getBody(), [&](const clang::Stmt& node) {
    note_sign_tests(node);
    note_enum_conversions(node);
    has_labels_ = has_labels_ || isa<clang::LabelStmt>(node);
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
  // An array of variable length can end before the rest of its block.
  linker_.unit.objects[made].depth = depth + (variable.getType()->isVariableArrayType() ? 1 : 0);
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
    if (initialiser != nullptr && isa<clang::InitListExpr>(initialiser->IgnoreParens()) &&
        reads_itself(*initialiser, *variable))
      unsupported("an initialiser that reads the object that it initialises", *initialiser);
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

void Body::add_checkpoint(NodeId node, const clang::Stmt& statement, std::span<const Name> scope,
                          bool is_label) {
  // Within a macro, there is no place that a witness could name.
  if (statement.getBeginLoc().isMacroID()) return;
  const ir::Where place = locate(statement.getBeginLoc());
  const auto is_the_same = [&](const ir::Function::Checkpoint& known) {
    return known.where == place && known.is_label == is_label;
  };
  if (place.line == 0 || (is_label && llvm::any_of(function.checkpoints, is_the_same))) return;
  std::set<llvm::StringRef> seen = {""};
  std::vector<ObjectId> visible;
  for (const Name& name : llvm::reverse(scope)) {
    if (name.variable != nullptr && seen.insert(name.variable->getName()).second && name.object)
      visible.push_back(*name.object);
  }
  function.checkpoints.push_back({node, place, std::move(visible), is_label});
}

}  // namespace hone::c::front
