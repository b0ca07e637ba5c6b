// Contracts: writes to refined places through pointers whose types do not say so.
//
// Where such a pointer is made, a run may choose to watch that one place. After each write through a pointer,
// a watched place that has changed must meet its refinements. Since the choice is free, every place is
// covered.

#include <clang/Basic/SourceManager.h>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

std::string pointee_name(const std::string& pointer, bool is_array) {
  if (pointer.starts_with('&')) return pointer.substr(1);
  return (is_array ? "" : "*") +
         (pointer.find_first_of("+?(") == std::string::npos ? pointer : "(" + pointer + ")");
}

}  // namespace

Value Body::add_ghost(Type type) {
  linker_.unit.objects.push_back(ir::scalar_object(type, where, std::nullopt));
  return address(linker_.unit.objects.size() - 1);
}

FunctionId Body::add_function(llvm::function_ref<void(Body&)> draw) {
  const FunctionId made = linker_.add_function("", where);
  Body body(linker_, made, *file_, modular_);
  draw(body);
  body.jump(ir::Function::kExit, body.node());
  linker_.unit.functions[made] = body.finish();
  return made;
}

void Body::watch(Place place, const std::string& name) {
  const auto type = layout_.scalar(place.type);
  if (!type || place.type.isConstQualified() ||
      (duties(place, around(place, {})).empty() && enclosing(place).empty()))
    return;
  const auto hold = [&](const Value& pointer) {
    const Value ghost = add_ghost(pointer_type());
    store(ghost, pointer);
    return load(ghost, pointer_type());
  };
  const Value before = add_ghost(*type);
  Surroundings own;
  std::vector<Meaning> all;
  when(both(truth(place.record ? place.record : place.pointer), produce({Kind::Input}, kBool)), [&] {
    place = held(place, hold);
    own = around(place, {name, name});
    own.names = locals(hold);
    all = duties(place, own);
    trust(place);
    for (auto& [refinement, surroundings] : enclosing(place)) {
      surroundings.names = own.names;
      assume(granted(all.emplace_back(predicates().meaning(refinement, surroundings, false)).assumed));
    }
    store(before, own.self.value);
  });
  if (all.empty()) return;
  Value holds = integer(1, kBool);
  ir::Obligation obligation{where, 0, {}};
  for (const Meaning& each : all) {
    holds = both(holds, each.holds);
    obligation.expected.push_back(each.claim);
  }
  const Value is_watched = truth(place.pointer);
  const Value is_fine = either(compare(Op::Equal, own.self.value, load(before, *type)), holds);
  const auto recheck = [&](Body& body) {
    obligation.function = body.id();
    for (const Meaning& each : all) {
      if (!each.assumed.unexpanded.empty()) body.when(is_watched, [&] { body.allow_for_recursion(each); });
    }
    body.require(obligation, either(negation(is_watched), is_fine), {own.self}, [&] {
      body.write(place, body.produce({Kind::Input}, *type));
      for (const Meaning& each : all) body.assume(body.granted(each.assumed));
    });
  };
  const auto kept = [&](Body& body) {
    const Value pointer = body.temporary(pointer_type());
    body.function.parameters.push_back(pointer->number);
    const Value start = place.record ? place.record : place.pointer;
    const auto is = [&](const Value& other) {
      return compare(Op::Equal, load(pointer, pointer_type()), other);
    };
    body.refuse_if(both(is_watched, either(is(place.pointer), is(start))),
                   "keeping the address of " + name + " where writes to it cannot be checked");
  };
  const ir::Watch made{static_cast<ObjectId>(place.pointer->operands[0]->number), add_function(recheck),
                       add_function([&](Body& body) { body.assume(either(negation(is_watched), is_fine)); }),
                       add_function(kept)};
  notes().contracts.watches.push_back(made);
}

/// The fields of a struct are still known by their names behind the pointer.
void Body::watch_address(const Place& target, const Expr& node) {
  if (!is_pointer(target.pointer->type) || target.type->isFunctionType()) return;
  const bool says_more = is_in_union(target) || !enclosing(target).empty() ||
                         (target.decl != nullptr && !notes().of(*target.decl).empty());
  if (element_of(target.type)->isRecordType() && !says_more) return;
  // It may be about to be filled in, or about to be trusted.
  if (is_in_union(target) && notes().is_refined_within(target.type)) {
    when(produce({Kind::Input}, kBool), [&] {
      emit({.kind = Kind::Excess, .text = "whether the member of a union is read through this pointer"});
      check_parts(target, phrase(node).text);
    });
  }
  each_part(target, phrase(node).text, nullptr,
            [&](const Place& part, const std::string& name, const Expr* /*none*/) { watch(part, name); });
}

/// A pointer whose type says more than that of its source must lead to values that bear it out.
void Body::check_gain(const Value& pointer, const Expr& source, QualType before, QualType after, bool lasts) {
  const QualType from = source.IgnoreParenImpCasts()->getType();
  const auto* taken = dyn_cast<clang::UnaryOperator>(source.IgnoreParenImpCasts());
  const bool is_address =
      taken != nullptr && taken->getOpcode() == clang::UO_AddrOf && !taken->HasSideEffects(*file_);
  const auto* array = file_->getAsConstantArrayType(from);
  const QualType gained = array ? file_->getConstantArrayType(after, array->getSize(), nullptr,
                                                              clang::ArraySizeModifier::Normal, 0)
                                : after;
  when(truth(pointer), [&] {
    const Value first = array || is_address ? pointer : any_element(pointer, after);
    if (!array) trust(is_address ? place(taken->getSubExpr(), false) : Place{first, before});
    each_part({first, gained}, pointee_name(phrase(source).text, array != nullptr), nullptr,
              [&](const Place& part, const std::string& path, const Expr* /*none*/) {
                if (array) trust({part.pointer, before});
                const Given subject{
                    {nullptr, part.type, {path, path}}, nullptr, locate(source.getBeginLoc())};
                require_of(part, meanings(refinements_of(part), around(part, {path, path})), subject);
                if (lasts) watch(part, path);
              });
  });
}

/// The one that a pointer leads to, or a later one in the same object.
Value Body::any_element(const Value& pointer, QualType type) {
  const auto size = static_cast<std::int64_t>(std::max<std::uint64_t>(layout_.size(type).value_or(1), 1));
  const Value index = produce({Kind::Input}, size_type());
  const Value count =
      binary(Op::Divide, make(Op::Extent, size_type(), {pointer}), integer(size, size_type()));
  return pin(choose(compare(Op::Less, index, count), advance(pointer, type, index), pointer));
}

void Body::hand_over(const Value& pointer, const Expr& source, QualType to, bool lasts) {
  const QualType from = source.IgnoreParenImpCasts()->getType();
  if ((!from->isPointerType() && !from->isArrayType()) || !is_pointer(pointer->type)) return;
  const QualType before = from->isArrayType() ? element_of(from) : from->getPointeeType();
  const QualType after = to->getPointeeType();
  const auto are_alike = [&](QualType one, QualType other) {
    return llvm::equal(notes().of(one), notes().of(other),
                       [](const auto& a, const auto& b) { return a.predicate == b.predicate; });
  };
  if (!after.isNull() && before->isPointerType() && after->isPointerType() &&
      !are_alike(before->getPointeeType(), after->getPointeeType())) {
    leave_undecided("a conversion between pointers to pointers whose refinements differ");
    return;
  }
  if (!after.isNull() && layout_.id(before) == layout_.id(after) && are_alike(before, after)) return;

  // Raw memory and a struct that may be the head of a larger one count as coming from outside.
  const bool has_values =
      !after.isNull() &&
      (before->isRecordType() ? !before->isIncompleteType() && !layout_.are_nested(before, after)
                              : before->isArithmeticType() && (!before->isCharType() || after->isCharType()));
  if (has_values && notes().is_refined_within(after)) check_gain(pointer, source, before, after, lasts);
  const auto* taken = dyn_cast<clang::UnaryOperator>(source.IgnoreParenImpCasts());
  const bool is_address = taken != nullptr && taken->getOpcode() == clang::UO_AddrOf;
  if ((!before->isRecordType() && (from->isArrayType() || is_address)) || !notes().is_refined_within(before))
    return;
  Place lost{pointer, from->isArrayType() ? from : before};
  // It may lead into an array of any length. With no position, reading outside that is nobody's fault.
  const ir::Where outer = where;
  if (!before->isRecordType()) {
    where = {};
    lost.pointer = advance(pointer, before, produce({Kind::Input}, {Type::Kind::Signed, 32}));
  } else if (!is_address && !from->isArrayType()) {
    lost.pointer = any_element(pointer, before);
  }
  each_part(lost, pointee_name(phrase(source).text, from->isArrayType()), nullptr,
            [&](const Place& part, const std::string& path, const Expr* /*none*/) { watch(part, path); });
  where = outer;
}

/// A function without any obligation is not looked at, so this gives it one.
void Body::leave_undecided(const std::string& feature) {
  require({.where = where, .function = id(), .expected = {}, .is_written = false}, integer(1, kBool), {},
          nullptr);
  unsupported(feature);
}

Value Body::cast_modular(const clang::CastExpr& node, const Value& value) {
  if (!node.getType()->isPointerType()) return value;
  const QualType target = node.getType()->getPointeeType();
  const auto* call = dyn_cast<clang::CallExpr>(node.getSubExpr()->IgnoreParens());
  const bool is_zeroed =
      call != nullptr && call->getDirectCallee() != nullptr && call->getDirectCallee()->getName() == "calloc";
  if (is_zeroed) when(truth(value), [&] { check_initial({value, target}, "*calloc()", nullptr); });
  if (isa<clang::CStyleCastExpr>(node)) hand_over(value, *node.getSubExpr(), node.getType(), true);
  return value;
}

void Body::before_call(const clang::FunctionDecl& callee, const Call& call) {
  const llvm::StringRef name = callee.getName();
  const auto pointee = [&](std::size_t i) { return call.arguments[i].type->getPointeeType(); };
  const bool copies_alike =
      (name.ends_with("memcpy") || name.ends_with("memmove")) && call.arguments.size() == 3 &&
      !pointee(0).isNull() && !pointee(1).isNull() && pointee(0)->isRecordType() &&
      layout_.id(pointee(0)) == layout_.id(pointee(1)) &&
      is_multiple(call.arguments[2].value, std::max<std::uint64_t>(layout_.size(pointee(0)).value_or(1), 1));
  if (copies_alike || name == "free" || name == "realloc") return;
  for (unsigned i = 0; i < call.arguments.size(); ++i) {
    const Argument& argument = call.arguments[i];
    hand_over(argument.value, *argument.source,
              i < callee.getNumParams() ? callee.getParamDecl(i)->getType() : file_->VoidPtrTy);
  }
}

/// A callee that is checked by itself keeps the refinements that the types of its parameters tell it of.
void Body::after_call(const clang::FunctionDecl& callee, const Call& call) {
  const clang::SourceManager& sources = callee.getASTContext().getSourceManager();
  const bool is_standard = sources.isInSystemHeader(callee.getLocation()) || callee.getBuiltinID() != 0;
  if (!linker_.is_defined(callee) && !is_standard)
    emit({.kind = Kind::Summary, .number = linker_.id(callee), .text = callee.getNameAsString()});
  bool may_break = false;
  for (unsigned i = 0; i < call.arguments.size(); ++i) {
    const QualType target =
        (i < callee.getNumParams() ? callee.getParamDecl(i)->getType() : call.arguments[i].type)
            ->getPointeeType();
    if (target.isNull() || target.isConstQualified() || !is_pointer(call.arguments[i].value->type)) continue;
    may_break = may_break || i >= callee.getNumParams() ||
                (!target->isRecordType() && !notes().is_refined_within(target));
  }
  emit({may_break ? Kind::Recheck : Kind::Trust});
}

}  // namespace hone::c::front
