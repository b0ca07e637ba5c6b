// Contracts: writes to what a predicate names, where that is a part, lies behind a pointer, or belongs to no
// instance. Such a predicate is never taken for granted, so a write has to keep it true if it was.

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {

bool Body::is_in_union(const Place& place) {
  for (const Place* part = &place; part->whole; part = part->whole.get()) {
    if (part->whole->type->isUnionType()) return true;
  }
  return false;
}

std::vector<Body::Said> Body::enclosing(const Place& place) {
  std::vector<Said> found;
  for (const Place* part = &place; part->whole; part = part->whole.get()) {
    const Place& whole = *part->whole;
    const llvm::StringRef prefix = part->prefix;
    const std::string name =
        prefix.ends_with("->") ? "*" + prefix.drop_back(2).str() : prefix.rtrim('.').str();
    for (const Refinement& each : refinements_of(whole)) found.push_back({each, around(whole, {name, name})});
    for (const Refinement& each : whole.type->isRecordType() ? predicates().unstable() : Refinements()) {
      const auto* field = dyn_cast<clang::FieldDecl>(each.on);
      if (field == nullptr || !predicates().footprint(each).siblings.contains(part->decl)) continue;
      Place sibling = member(whole.pointer, *field);
      sibling.prefix = part->prefix;
      found.push_back(said_of(each, sibling, part->prefix + field->getNameAsString()));
    }
  }
  std::erase_if(found, [&](const Said& each) { return is_put_off(each.refinement); });
  return found;
}

/// Of an array, it is said of any one element.
Body::Said Body::said_of(const Refinement& refinement, Place place, const std::string& name) {
  if (place.type->isArrayType()) {
    const QualType element = element_of(place.type);
    const auto count = static_cast<std::int64_t>(
        layout_.size(place.type).value_or(0) / std::max<std::uint64_t>(layout_.size(element).value_or(1), 1));
    const Value index = binary(Op::Remainder, produce({Kind::Input}, size_type()),
                               integer(std::max<std::int64_t>(count, 1), size_type()));
    place.pointer = advance(place.pointer, element, index);
    place.type = element;
  }
  return {refinement, around(place, {name, name})};
}

/// Without a target, it is about a function that may write all that it is given.
bool Body::may_change(const Footprint& read, const Place* target) const {
  const bool follows_pointers = read.follows_pointers();
  if (target == nullptr) return follows_pointers || !read.variables.empty();
  const Place* root = target;
  while (root->whole) root = root->whole.get();
  if (const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(root->decl);
      variable && target->is_named) {
    if (read.variables.contains(variable->hasLocalStorage() ? variable : &linker_.resolve(*variable)))
      return true;
    if (variable->hasLocalStorage() && !addressed_.contains(variable)) return false;
  } else if (!read.variables.empty()) {
    return true;
  }
  const auto scalar = layout_.scalar(target->type);
  if (!scalar || (target->type->isCharType() && target->decl == nullptr)) return follows_pointers;
  const auto is_hit = [&](const clang::Decl* field) {
    return field == target->decl || (target->decl == nullptr && addressed_fields_.contains(field));
  };
  return read.pointees.contains(*scalar) || llvm::any_of(read.fields_behind_pointers, is_hit);
}

/// A field or a typedef stands for all its instances, so one is made up.
Body::Said Body::any_instance(const Refinement& refinement) {
  const auto* field = dyn_cast<clang::FieldDecl>(refinement.on);
  const clang::ASTContext& tree = refinement.on->getASTContext();
  const QualType type = field ? tree.getRecordType(field->getParent())
                              : cast<clang::TypedefNameDecl>(refinement.on)->getUnderlyingType();
  const Value instance = scratch(type);
  if (has_pointer(type)) let_point_outside(instance, "the caller");
  return said_of(refinement, field ? member(instance, *field) : Place{instance, type},
                 refinement.on->getNameAsString());
}

std::vector<Body::Said> Body::naming(const Place* target, Scope scope) {
  std::vector<Said> found;
  for (const Name& name : scope_) {
    const clang::VarDecl* local = name.variable;
    if (local == nullptr || !local->hasLocalStorage() || isa<clang::ParmVarDecl>(local) ||
        (!local->hasInit() && !mentioned_.contains(local)))
      continue;
    for (const Refinement& each : notes().of(*local)) {
      const Place own{.pointer = address(*name.object), .type = local->getType(), .decl = local};
      const Footprint read =
          predicates().meaning(each, around({own.pointer, element_of(own.type)}, {}), false).footprint;
      if (may_change(read, target)) found.push_back(said_of(each, own, local->getNameAsString()));
    }
  }
  for (const Refinement& each : scope == Scope::Locals ? Refinements() : predicates().unstable()) {
    const auto* variable = dyn_cast<clang::VarDecl>(each.on);
    const Footprint& read = predicates().footprint(each);
    const bool is_out_of_reach =
        scope == Scope::Variables && (variable == nullptr || read.follows_pointers());
    if (is_out_of_reach || !may_change(read, target)) continue;
    if (variable == nullptr) {
      found.push_back(any_instance(each));
    } else if (const auto object = linker_.global(*variable)) {
      found.push_back(said_of(each,
                              {.pointer = address(*object), .type = variable->getType(), .decl = variable},
                              variable->getNameAsString()));
    }
  }
  return found;
}

void Body::preserve(const std::vector<Said>& predicates_at_stake, std::size_t unconditional,
                    llvm::function_ref<void()> change) {
  std::vector<std::pair<Meaning, Value>> before;
  const Value chosen = predicates_at_stake.empty() ? nullptr : produce({Kind::Input}, kInt);
  for (const auto& [refinement, surroundings] : predicates_at_stake) {
    const Meaning meaning = predicates().meaning(refinement, surroundings, false);
    const Value held = temporary(kBool);
    store(held, integer(0, kBool));
    // A run looks at one of them at most, since that may follow a null pointer, which is nobody's fault.
    const ir::Where outer = std::exchange(where, {});
    when(compare(Op::Equal, chosen, integer(std::ssize(before), kInt)),
         [&] { store(held, before.size() < unconditional ? integer(1, kBool) : granted(meaning.assumed)); });
    where = outer;
    before.emplace_back(meaning, load(held, kBool));
  }
  change();
  for (const auto& [meaning, held] : before) {
    when(held, [&] {
      require({meaning}, {});
      assume(integer(0, kBool));
    });
  }
}

}  // namespace hone::c::front
