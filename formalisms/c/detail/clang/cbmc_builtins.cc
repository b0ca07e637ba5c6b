// The functions of CBMC's dialect. Quantifiers and contracts have files of their own.
#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

using Aspect = ir::Expression::Aspect;
constexpr Type kOffset{Type::Kind::Signed, 64};

Value inspect(Aspect aspect, const Value& pointer) {
  return make(Op::Inspect, aspect >= Aspect::IsAlive ? kBool : kOffset, {pointer},
              static_cast<std::int64_t>(aspect));
}

}  // namespace

Value offset_in_object(const Value& pointer) { return inspect(Aspect::Offset, pointer); }
Value size_of_object(const Value& pointer) { return inspect(Aspect::Size, pointer); }
Value start_of_object(const Value& pointer) {
  return offset(marked(Op::Cast, pointer, -1), offset_in_object(pointer), -1);
}
Value same_object(const Value& a, const Value& b) {
  return compare(Op::Equal, inspect(Aspect::Identity, a), inspect(Aspect::Identity, b));
}

Value is_accessible(const Value& pointer, const Value& bytes) {
  const Type natural{Type::Kind::Unsigned, 64};
  const Value place = convert(offset_in_object(pointer), natural);
  const Value size = convert(size_of_object(pointer), natural);
  return both(inspect(Aspect::IsAlive, pointer),
              both(compare(Op::LessEqual, place, size),
                   compare(Op::LessEqual, convert(bytes, natural), binary(Op::Subtract, size, place))));
}

Value is_new(const Value& pointer) { return inspect(Aspect::IsNew, pointer); }

Value is_freeable(const Value& pointer) {
  const Value is_whole =
      both(inspect(Aspect::IsAllocated, pointer), negation(truth(offset_in_object(pointer))));
  return either(negation(truth(pointer)), both(is_whole, inspect(Aspect::IsAlive, pointer)));
}

llvm::StringRef builtin_called(const clang::Stmt* node) {
  const auto* expression = llvm::dyn_cast_or_null<Expr>(node);
  const auto* call = expression ? dyn_cast<clang::CallExpr>(expression->IgnoreParenImpCasts()) : nullptr;
  llvm::StringRef name = call && call->getDirectCallee() ? call->getDirectCallee()->getName() : "";
  return name.consume_front("__CPROVER_") ? name : "";
}

void Body::fail_unless(const Value& holds, const std::string& text) {
  if (linker_.task.assertions) note_assertion();
  when(negation(holds), [&] { linker_.task.assertions ? stop(Kind::Fail, text) : stop(Kind::Exit); });
}

Value Body::cbmc_statement(llvm::StringRef name, const clang::CallExpr& call) {
  const unsigned count = call.getNumArgs();
  if (count == 0 || !call.getArg(0)->getType()->isScalarType()) return nullptr;
  if (listed("forall exists", name)) return quantifier(call, name == "forall");
  if (name == "assume" && count == 1) {
    assume_claim(*call.getArg(0), false);
  } else if (name == "cover" && count == 1) {
    const std::string text =
        function.covers.emplace_back(where, "cover(" + text_of(*call.getArg(0)) + ")").second;
    when(condition(call.getArg(0)), [&] { emit({.kind = Kind::Cover, .text = text}); });
  } else if (listed("assert precondition postcondition", name) && count == 2) {
    const auto* message = dyn_cast<clang::StringLiteral>(call.getArg(1)->IgnoreParenCasts());
    if (message == nullptr) effect(call.getArg(1));
    const bool has_message =
        message != nullptr && message->getCharByteWidth() == 1 && message->getLength() > 0;
    const std::string text =
        has_message ? message->getString().str() : "assert(" + text_of(*call.getArg(0)) + ")";
    for (const Expr* part : conjuncts_of(*call.getArg(0))) fail_unless(claimed(*part, Claim::Asserted), text);
  } else {
    return nullptr;
  }
  return nothing();
}

std::string Body::text_of(const Expr& node) const {
  std::string text;
  llvm::raw_string_ostream stream(text);
  node.printPretty(stream, nullptr, file_->getPrintingPolicy());
  std::ranges::replace(text, '\n', ' ');
  return text;
}

Value Body::cbmc_pointer_model(llvm::StringRef name, const Call& call) {
  const Value pointer = convert(call.arguments[0].value, pointer_type());
  if (call.arguments.size() == 2 && name == "same_object")
    return same_object(pointer, convert(call.arguments[1].value, pointer_type()));
  const bool asks_for_room = listed("r_ok w_ok rw_ok", name) && (takes(call, "p") || takes(call, "pi"));
  if (is_checked(ir::Fault::PointerPrimitive) &&
      (asks_for_room || listed("OBJECT_SIZE DYNAMIC_OBJECT", name)))
    defined_if(either(negation(truth(pointer)), is_accessible(pointer, integer(0, kInt))),
               ir::Fault::PointerPrimitive);
  if (asks_for_room) {
    const QualType target = call.source->getArg(0)->getType()->getPointeeType();
    return is_accessible(pointer, takes(call, "pi")      ? convert(call.arguments[1].value, size_type())
                                  : target->isVoidType() ? integer(1, kInt)
                                                         : size_of(target));
  }
  if (name == "havoc_slice" && takes(call, "pi")) {
    fill_with_input(call.arguments[0], convert(call.arguments[1].value, size_type()), "system");
    return nothing();
  }
  if (call.arguments.size() != 1) return nullptr;
  if (name == "POINTER_OBJECT") return inspect(Aspect::Identity, pointer);
  if (name == "POINTER_OFFSET") return offset_in_object(pointer);
  if (name == "OBJECT_SIZE") return size_of_object(pointer);
  if (name == "DYNAMIC_OBJECT") return inspect(Aspect::IsAllocated, pointer);
  if (name == "LIVE_OBJECT") return inspect(Aspect::IsAlive, pointer);
  if (name == "is_freeable") return is_freeable(pointer);
  if (name != "havoc_object") return nullptr;
  const Value held = pin(pointer);
  require_span(start_of_object(held), choose(truth(held), size_of_object(held), integer(1, kOffset)), true);
  emit({Kind::Havoc, {held}});
  return nothing();
}

/// The operands have the type that C's operator would give them.
Value Body::cbmc_overflow_model(llvm::StringRef name, const Call& call) {
  const bool is_negation = name == "unary_minus";
  if (!takes(call, is_negation ? "i" : "ii") || !listed("plus minus mult unary_minus", name)) return nullptr;
  const Value second = call.arguments.back().value;
  const Value first = is_negation ? integer(0, second->type) : call.arguments[0].value;
  const Type type = std::max(first->type, second->type, [](Type a, Type b) {
    return std::pair(a.bits, a.kind) < std::pair(b.bits, b.kind);
  });
  const Type wide{name == "mult" ? type.kind : Type::Kind::Signed,
                  name == "mult" ? 2 * type.bits : type.bits + 2};
  const auto widened = [&](const Value& operand) { return convert(convert(operand, type), wide); };
  const Value exact = pin(binary(name == "mult"   ? Op::Multiply
                                 : name == "plus" ? Op::Add
                                                  : Op::Subtract,
                                 widened(first), widened(second)));
  return negation(compare(Op::Equal, widened(exact), exact));
}

Value Body::uninterpreted(const clang::FunctionDecl& callee, const Call& call) {
  const auto result = layout_.scalar(callee.getReturnType());
  ir::Expression application{Op::Apply, result.value_or(kInt), {}, 0, callee.getNameAsString()};
  bool is_plain = result && !is_pointer(*result) &&
                  (!callee.hasPrototype() || callee.getNumParams() == call.arguments.size());
  for (unsigned i = 0; i < call.arguments.size() && is_plain; ++i) {
    const auto type = layout_.scalar(callee.hasPrototype() ? callee.getParamDecl(i)->getType()
                                                           : call.arguments[i].passed_as);
    is_plain = type && !is_float(*type);
    if (is_plain) application.operands.push_back(convert(call.arguments[i].value, *type));
  }
  if (!is_plain)
    return unsupported(callee.getNameAsString() +
                       ", which takes a float or a struct, or gives what is no number");
  return std::make_shared<const ir::Expression>(std::move(application));
}

/// These go from a pointer to the end of its object.
Value Body::cbmc_array_model(llvm::StringRef name, const Call& call) {
  if (call.arguments.size() != 2 || !call.arguments[0].type->isPointerType()) return nullptr;
  const auto rest_of = [&](const Value& pointer) {
    return pin(make(Op::Extent, size_type(), {marked(Op::Cast, pointer, -1)}));
  };
  const QualType element = element_of(call.arguments[0].type->getPointeeType());
  const Value target = pin(marked(Op::Cast, call.arguments[0].value, -1));
  if (listed("copy replace", name) && takes(call, "pp")) {
    const Value source = pin(marked(Op::Cast, call.arguments[1].value, -1));
    const Value bytes = rest_of(name == "copy" ? target : source);
    refuse_if(compare(Op::Less, rest_of(name == "copy" ? source : target), bytes),
              "__CPROVER_array_" + name.str() + " between arrays of these sizes");
    for (const Value& pointer : {source, target})
      require_span(pointer, integer(1, size_type()), pointer == target);
    copy_memory({call.source,
                 {{target, call.arguments[0].type, nullptr},
                  {source, call.arguments[1].type, nullptr},
                  {bytes, QualType(), nullptr}},
                 false},
                true);
    return nothing();
  }
  if (name == "equal" && takes(call, "pp") && element->isIntegerType()) {
    const Value other = pin(marked(Op::Cast, call.arguments[1].value, -1));
    const Value bytes = rest_of(target);
    refuse_if(negation(compare(Op::Equal, bytes, rest_of(other))),
              "__CPROVER_array_equal of arrays of two sizes");
    return negation(truth(call_library("memcmp", {target, other, bytes}, "array_equal")));
  }
  if (name != "set" || !layout_.scalar(element) || !call.arguments[1].type->isScalarType()) return nullptr;
  const Value content = pin(convert(call.arguments[1].value, layout_.held_as(element)));
  require_span(target, size_of(element), true);
  each_scalar({target}, element, binary(Op::Divide, rest_of(target), size_of(element)),
              [&](std::span<const Value> places, Type leaf) {
                if (leaf == content->type) store(places[0], content);
              });
  return nothing();
}

/// Member by member, so that padding has no say.
Value Body::are_equal(const Argument& a, const Argument& b) {
  const clang::RecordDecl* record = a.type->getAsRecordDecl();
  if (record == nullptr || layout_.id(a.type) != layout_.id(b.type))
    return unsupported("comparing " + a.type.getAsString() + " with " + b.type.getAsString());
  const Value result = temporary(kBool);
  store(result, integer(1, kBool));
  for (std::vector<std::pair<Place, Place>> open{{{pin(a.value), a.type}, {pin(b.value), a.type}}};
       !open.empty();) {
    const auto [left, right] = open.back();
    open.pop_back();
    const auto* array = file_->getAsConstantArrayType(left.type);
    if (layout_.scalar(left.type)) {
      store(result, both(load(result, kBool), compare(Op::Equal, read(left), read(right))));
    } else if (constexpr std::uint64_t most_elements = 4096;
               array != nullptr && array->getZExtSize() <= most_elements) {
      const QualType element = array->getElementType();
      for (std::int64_t i = 0; i < array->getSExtSize(); ++i)
        open.push_back({{advance(left.pointer, element, integer(i, kInt)), element},
                        {advance(right.pointer, element, integer(i, kInt)), element}});
    } else if (const clang::RecordDecl* inner = left.type->getAsRecordDecl();
               inner != nullptr && !inner->isUnion()) {
      for (const clang::FieldDecl* field : inner->fields()) {
        if (!field->isUnnamedBitField())
          open.emplace_back(member(left.pointer, *field), member(right.pointer, *field));
      }
    } else {
      unsupported("comparing structs that hold " + left.type.getAsString());
    }
  }
  return load(result, kBool);
}

Value Body::cbmc_model(llvm::StringRef name, const clang::FunctionDecl& callee, const Call& call) {
  if (name.starts_with("uninterpreted_")) return uninterpreted(callee, call);
  if (name.consume_front("overflow_")) return cbmc_overflow_model(name, call);
  if (name == "equal" && call.arguments.size() == 2) return are_equal(call.arguments[0], call.arguments[1]);
  if (name.consume_front("array_")) return cbmc_array_model(name, call);
  if (name == "allocate" && takes(call, "ii"))
    return allocate_surely(call.arguments[0].value, call.arguments[1].value);
  // They speak to CBMC's traces.
  if (listed("input output printf", name)) {
    for (const Argument& argument : call.arguments) discard(argument.value);
    return nothing();
  }
  if (call.arguments.empty() || !call.arguments[0].type->isScalarType()) return nullptr;
  const Value first = call.arguments[0].value;
  if (!is_float(first->type)) {
    const Value result = memory_predicate(name, call);
    return result ? result : cbmc_pointer_model(name, call);
  }
  return cbmc_float_model(name, first);
}

/// These have no prototype, so a `float` comes as a `double`.
Value Body::cbmc_float_model(llvm::StringRef name, const Value& argument) {
  QualType type = file_->LongDoubleTy;
  if (!name.consume_back("ld")) {
    type = name.ends_with("f") ? file_->FloatTy : file_->DoubleTy;
    if (!name.consume_back("f") && !name.consume_back("d")) return nullptr;
  }
  const Value number = convert(argument, layout_.held_as(type));
  if (name == "isnan") return make(Op::IsNan, kBool, {number});
  if (name == "isinf") return make(Op::IsInfinite, kBool, {number});
  if (name == "isnormal") return make(Op::IsNormal, kBool, {number});
  if (name != "isfinite") return nullptr;
  return negation(either(make(Op::IsNan, kBool, {number}), make(Op::IsInfinite, kBool, {number})));
}

Value Body::allocate_surely(const Value& bytes, const Value& zeroed) {
  const Value size = pin(convert(bytes, size_type()));
  assume(compare(Op::LessEqual, size, integer(largest_allocation(), size_type())));
  const auto make_one = [&](bool is_zeroed) {
    return detached([&] {
      return produce(
          {.kind = Kind::Allocate, .operands = {size}, .zeroed = is_zeroed, .text = ir::kSureAllocation},
          pointer_type());
    });
  };
  const Piece with_zeros = make_one(true);
  return select(truth(zeroed), with_zeros, make_one(false), true);
}

}  // namespace hone::c::front
