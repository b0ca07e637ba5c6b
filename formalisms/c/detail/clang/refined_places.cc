// Contracts: reads and writes of refined variables, fields and elements, by name and through pointers.

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/ScopeExit.h>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

bool is_local(const clang::Decl* decl) {
  const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(decl);
  return variable != nullptr && variable->hasLocalStorage();
}

}  // namespace

std::string Body::prefix_of(const clang::MemberExpr& access) const {
  const Expr& base = *access.getBase();
  const std::string text = phrase(base).text;
  return (isa<clang::ParenExpr>(base.IgnoreImpCasts()) ? "(" + text + ")" : text) +
         (access.isArrow() ? "->" : ".");
}

/// `hold` makes an address last, if the values are needed in another function.
decltype(Surroundings::names) Body::locals(std::function<Value(const Value&)> hold) {
  return [this, hold = std::move(hold)](const Refinement& refinement,
                                        const std::string& name) -> std::optional<Operand> {
    const auto own = llvm::find_if(scope_, [&](const Name& each) { return each.variable == refinement.on; });
    for (auto each = own; is_local(refinement.on) && each != scope_.begin();) {
      if (--each; each->variable == nullptr || each->variable->getName() != name || !each->object) continue;
      Operand found = predicates().at(hold ? hold(address(*each->object)) : address(*each->object),
                                      each->variable->getType(), name);
      found.variable = each->variable;
      return found;
    }
    return std::nullopt;
  };
}

/// That of a parameter is about the call, so its own function may give it any value of its type.
Refinements Body::refinements_of(const Place& place) {
  if (place.type->isArrayType()) return {};
  const bool is_own = place.decl != nullptr && !isa<clang::ParmVarDecl>(place.decl);
  return Annotations::joined(notes().of(place.type), is_own ? notes().of(*place.decl) : Refinements());
}

Surroundings Body::around(const Place& place, const ir::Phrase& name) {
  Operand self =
      predicates().at(place.pointer, place.type, "", llvm::dyn_cast_or_null<clang::FieldDecl>(place.decl));
  self.phrase = name;
  return {self, locals(), place.record, place.prefix};
}

/// Its own refinements, and those that read it.
std::vector<Meaning> Body::duties(const Place& place, const Surroundings& own) {
  std::vector<Meaning> all;
  for (const Refinement& each : refinements_of(place)) {
    if (!is_put_off(each)) all.push_back(predicates().meaning(each, own));
  }
  for (const Refinement& each : place.decl ? predicates().depending_on(*place.decl) : Refinements()) {
    const auto& other = *cast<clang::ValueDecl>(each.on);
    const auto* field = dyn_cast<clang::FieldDecl>(&other);
    const auto object = field ? std::nullopt : linker_.global(cast<clang::VarDecl>(other));
    if ((!field && !object) || is_put_off(each)) continue;
    const Value pointer = field ? offset(place.record, bit_offset(*field) / 8) : address(*object);
    const Operand self = predicates().at(pointer, other.getType(),
                                         (field ? place.prefix : "") + other.getNameAsString(), field);
    Meaning& meaning =
        all.emplace_back(predicates().meaning(each, {self, nullptr, place.record, place.prefix}));
    meaning.facts.push_back(meaning.assumed);
  }
  return all;
}

/// A local that has a name holds exactly what was written to it, and a union whatever was written to any
/// member.
void Body::trust(const Place& place) {
  if ((is_local(place.decl) && !place.decl->getType()->isArrayType()) || is_in_union(place)) return;
  // It may be the struct that is being filled in, by another name.
  if (filling_ && filling_->is_unsettled && (place.prefix == filling_->prefix || !filling_->is_new) &&
      place.decl != nullptr && place.decl->getDeclContext() == filling_->record)
    return;
  for (const Refinement& each : refinements_of(place)) {
    if (predicates().is_stable(each)) take_for_granted({each}, around(place, {}));
  }
}

/// After a violation the place gets a value that it may have, so that one fault is reported once.
void Body::require_of(const Place& place, const std::vector<Meaning>& all, const Given& subject) {
  require(all, subject, [&] {
    const auto type = layout_.scalar(place.type);
    if (!type) return;
    write(place, produce({Kind::Input}, *type));
    for (const Meaning& each : all) assume(granted(each.assumed));
  });
}

void Body::add_naming(const Place& target, std::vector<Said>& at_stake) {
  for (Said& each : naming(&target, Scope::All)) {
    const auto is_same = [&](const Said& other) {
      return other.refinement.predicate == each.refinement.predicate;
    };
    if (!isa<clang::VarDecl>(each.refinement.on) ||
        (llvm::none_of(at_stake, is_same) && !is_put_off(each.refinement)))
      at_stake.push_back(std::move(each));
  }
}

Value Body::assign_modular(Place target, Value value, bool used, const Expr& left, const Expr* right) {
  // What the library has written is checked once it returns.
  if (function.is_library) return assign(target, value, used);
  const bool is_filling = filling_ && filling_->target == &left;
  const bool is_unsettled = is_filling && filling_->is_unsettled;
  const bool did_apply = filling_ && std::exchange(filling_->applies, is_filling);
  const auto restore = llvm::make_scope_exit([&] {
    if (filling_) filling_->applies = did_apply;
  });
  const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(target.decl);
  const bool is_plain = target.is_named && !is_in_union(target) && variable != nullptr &&
                        !addressed_.contains(variable) && !variable->getType()->isArrayType();
  const bool is_refined = !refinements_of(target).empty() ||
                          (target.decl != nullptr && !predicates().depending_on(*target.decl).empty());
  target = held(target, [&](const Value& pointer) { return pin(pointer); });
  if (layout_.scalar(target.type)) value = pin(value);
  std::vector<Said> at_stake = enclosing(target);
  const std::size_t unconditional = is_unsettled ? at_stake.size() : 0;
  add_naming(target, at_stake);
  if (!is_refined && is_plain && at_stake.empty() && !target.type->isPointerType())
    return assign(target, value, used);
  Given subject = given(value, target.type, right, phrase(left).text);
  if (right == nullptr) subject.where = locate(left.getBeginLoc());
  const std::vector<Meaning> all = duties(target, around(target, subject.operand.phrase));
  for (const Meaning& each : is_unsettled ? std::span<const Meaning>() : all)
    llvm::for_each(each.facts, [&](const Assumption& fact) { assume(granted(fact)); });
  preserve(at_stake, unconditional, [&] {
    if (layout_.scalar(target.type) && target.width == 0) {
      store(for_writing(target).pointer, value);
    } else {
      write(for_writing(target), value);
    }
    require_of(target, all, subject);
  });
  if (!is_plain || !at_stake.empty()) emit({Kind::Recheck});
  watch_extent(target, subject.operand.phrase);
  note_pointer(target, right);
  return used ? read(target) : nothing();
}

/// With addresses that stay as they are.
Body::Place Body::held(Place place, llvm::function_ref<Value(const Value&)> hold) {
  place.pointer = hold(place.pointer);
  if (place.record) place.record = hold(place.record);
  if (place.whole && !enclosing(place).empty())
    place.whole = std::make_shared<const Place>(held(*place.whole, hold));
  return place;
}

/// What a union holds has to be shown before it goes where it is taken for granted.
void Body::check_parts(const Place& place, const std::string& name) {
  Place whole = place;
  whole.whole = nullptr;
  each_part(whole, name, nullptr, [&](const Place& part, const std::string& path, const Expr* /*none*/) {
    std::vector<Meaning> all;
    for (const Refinement& each : refinements_of(part))
      all.push_back(predicates().meaning(each, around(part, {path, path}), false));
    require_of(part, all, {{nullptr, part.type, {path, path}}});
  });
}

void Body::note_pointer(const Place& target, const Expr* source) {
  if (source == nullptr || !target.type->isPointerType()) return;
  const Value pointer = load(target.pointer, pointer_type());
  hand_over(pointer, *source, target.type, true);
  const ir::Expression* base = &target.pointer->base();
  const bool stays_here = base->op == Op::Address && linker_.unit.objects[base->number].function;
  const QualType pointee = target.type->getPointeeType();
  if (!stays_here && !pointee.isConstQualified() && !notes().is_refined_within(pointee))
    emit({Kind::Keep, {pointer}});
}

void Body::each_element(const Place& array, const std::string& name, const clang::InitListExpr* list,
                        const PartVisitor& visit) {
  Place element = array;
  element.whole = std::make_shared<const Place>(array);
  element.type = file_->getAsArrayType(array.type)->getElementType();
  const auto at_index = [&](const Value& index, const std::string& text, const Expr* initialiser) {
    element.pointer = advance(array.pointer, element.type, index);
    each_part(element, name + "[" + text + "]", initialiser, visit);
  };
  const auto* fixed = file_->getAsConstantArrayType(array.type);
  if (list == nullptr || list->isStringLiteralInit()) {
    const Value index = produce({Kind::Input}, size_type());
    when(fixed ? compare(Op::Less, index, integer(fixed->getSExtSize(), size_type())) : integer(1, kBool),
         [&] { at_index(index, "", nullptr); });
    return;
  }
  // The elements after the list are all alike.
  for (unsigned i = 0; i <= list->getNumInits() && fixed && i < fixed->getZExtSize(); ++i)
    at_index(integer(i, size_type()), std::to_string(i),
             i < list->getNumInits() ? list->getInit(i) : nullptr);
}

/// A struct that is a copy of another is as good as that one, and is not gone into.
void Body::each_part(const Place& place, const std::string& name, const Expr* initialiser,
                     const PartVisitor& visit) {
  const bool matters = notes().is_refined_within(place.type) || !enclosing(place).empty() ||
                       (place.decl != nullptr && (!notes().of(*place.decl).empty() ||
                                                  !predicates().depending_on(*place.decl).empty()));
  if (initialiser && isa<clang::ImplicitValueInitExpr>(initialiser)) initialiser = nullptr;
  const auto* list = initialiser ? dyn_cast<clang::InitListExpr>(initialiser->IgnoreParens()) : nullptr;
  if (!matters && (initialiser == nullptr || !has_pointer(place.type))) return;
  if (place.type->isArrayType()) {
    each_element(place, name, list, visit);
    return;
  }
  visit(place, name, list ? nullptr : initialiser);
  const clang::RecordDecl* record = place.type->getAsRecordDecl();
  if (record == nullptr || record->isUnion() || (initialiser && (list == nullptr || list->isTransparent())))
    return;
  unsigned next = 0;
  for (const clang::FieldDecl* field : record->fields()) {
    if (field->isUnnamedBitField()) continue;
    Place part = member(place.pointer, *field);
    part.whole = std::make_shared<const Place>(place);
    part.prefix = name.starts_with('*') ? name.substr(1) + "->" : name + ".";
    each_part(part, part.prefix + field->getNameAsString(),
              list && next < list->getNumInits() ? list->getInit(next++) : nullptr, visit);
  }
}

void Body::check_initial(const Place& place, const std::string& name, const Expr* initialiser) {
  each_part(place, name, initialiser, [&](const Place& part, const std::string& path, const Expr* source) {
    note_pointer(part, source);
    Given subject = given(nullptr, part.type, source, path);
    if (source == nullptr && initialiser == nullptr && part.type->isArithmeticType())
      subject.known = path + " == 0";
    std::vector<Meaning> all;
    for (const Refinement& each : refinements_of(part)) {
      if (!is_put_off(each)) all.push_back(predicates().meaning(each, around(part, subject.operand.phrase)));
    }
    // What is said of the other fields has yet to be shown.
    for (const Meaning& each : is_local(part.decl) ? std::span(all) : std::span<Meaning>())
      llvm::for_each(each.facts, [&](const Assumption& fact) { assume(granted(fact)); });
    require_of(part, all, subject);
  });
}

void Body::declare_modular(const clang::VarDecl& variable, ObjectId object) {
  const Place place{.pointer = address(object), .type = variable.getType(), .decl = &variable};
  if (variable.hasInit() || !variable.hasLocalStorage()) {
    check_initial(place, variable.getNameAsString(), variable.getInit());
    return;
  }
  // Nothing has to hold yet, but a faulty predicate is still an error.
  for (const Refinement& each : notes().of(variable))
    predicates().meaning(each, around({.pointer = place.pointer, .type = element_of(place.type)}, {}), false);
}

}  // namespace hone::c::front
