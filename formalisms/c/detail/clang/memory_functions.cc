// `malloc`, `memcpy` and their kin. They are not written in C, since the types of their arguments say in
// which pieces to move bytes so that the objects can keep typed cells.

#include <cerrno>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

/// The integer that has the bytes of a scalar, unless that is a pointer.
Type as_bits(Type type) {
  return is_integer(type) && type != kBool ? type : Type{Type::Kind::Unsigned, 8 * type.bytes()};
}

/// What a scalar is when each of its bytes is `byte`.
Value filled(const Value& byte, Type type) {
  if (is_zero(byte)) return integer(0, type);
  const Type bits{Type::Kind::Unsigned, 8 * type.bytes()};
  const Value ones = integer(llvm::APSInt(llvm::APInt::getSplat(bits.bits, llvm::APInt(8, 1))), bits);
  return convert(binary(Op::Multiply, convert(byte, bits), ones), as_bits(type));
}

}  // namespace

bool Body::is_multiple(const Value& bytes, std::uint64_t size) {
  if (const auto number = known(bytes)) return number->urem(size) == 0;
  if (bytes->op == Op::Convert && is_integer(bytes->operands[0]->type))
    return is_multiple(bytes->operands[0], size);
  return size == 1 || (bytes->op == Op::Multiply &&
                       (is_multiple(bytes->operands[0], size) || is_multiple(bytes->operands[1], size)));
}

Body::Elements Body::elements(const Argument& pointer, const Value& bytes) {
  const QualType type = element_of(pointer.type->getPointeeType());
  const auto size = static_cast<std::int64_t>(layout_.size(type).value_or(0));
  if (size == 0 || !is_multiple(bytes, size)) return {{}, pin(bytes)};
  const Value each = integer(size, size_type());
  if (!known(bytes) && !llvm::isPowerOf2_64(size))
    refuse_if(truth(binary(Op::Remainder, bytes, each)), "a size that has wrapped around");
  return {type, pin(size == 1 ? bytes : binary(Op::Divide, bytes, each))};
}

void Body::require_span(const Value& pointer, const Value& bytes, bool writes, bool is_typed) {
  Value span = make(Op::Span, pointer_type(), {pointer, bytes}, is_typed ? 0 : 1);
  discard(writes ? make(Op::Writable, pointer_type(), {span, bytes}) : span);
}

void Body::require_apart(const Value& a, const Value& a_bytes, const Value& b, const Value& b_bytes) {
  // A contract cannot say that two buffers from outside are apart.
  const auto variable = [](const ir::Expression& base) {
    return base.op == Op::Load && base.operands[0]->op == Op::Address ? base.operands[0]->number : -1;
  };
  const std::int64_t trusts =
      modular_ && (variable(a->base()) < 0 || variable(a->base()) != variable(b->base())) ? 1 : 0;
  const Value apart = either(make(Op::Precedes, kBool, {offset(a, a_bytes, 1), b}, trusts),
                             make(Op::Precedes, kBool, {offset(b, b_bytes, 1), a}, trusts));
  if (!is_competition())
    defined_if(either(negation(both(truth(a_bytes), truth(b_bytes))), apart), ir::Fault::Overlap);
}

void Body::require_same_or_apart(const Place& target, const Value& source) {
  const ir::Expression& from = source->base();
  const bool is_plain =
      from.op == Op::Address && (target.is_named ? from.number != target.pointer->base().number
                                                 : linker_.unit.objects[from.number].name.empty());
  if (is_plain || is_competition() || modular_) return;
  const Value same = both(make(Op::Precedes, kBool, {target.pointer, source}),
                          make(Op::Precedes, kBool, {source, target.pointer}));
  const auto is_before = [&](const Value& a, const Value& b) {
    return make(Op::Precedes, kBool, {offset(a, layout_.size(target.type).value_or(0)), b});
  };
  defined_if(either(same, either(is_before(target.pointer, source), is_before(source, target.pointer))),
             ir::Fault::Overlap);
}

Value Body::copy_memory(const Call& call, bool may_overlap) {
  Value target = pin(call.arguments[0].value);
  const Value source = pin(call.arguments[1].value);
  const Value given = convert(call.arguments[2].value, size_type());
  const Value bytes = pin(given);
  require_span(source, bytes, false);
  require_span(target, bytes, true);
  if (!may_overlap) require_apart(call.arguments[0].value, bytes, call.arguments[1].value, bytes);
  const bool is_target_typed = layout_.size(element_of(call.arguments[0].type->getPointeeType())) > 1;
  const Elements all = elements(call.arguments[is_target_typed ? 0 : 1], given);
  if (!may_overlap) {
    copy_each(target, source, all.type, all.count);
    return target;
  }
  block([&] {
    const ObjectId buffer = unnamed(file_->VoidTy);
    if (known(bytes)) linker_.unit.objects[buffer].size = known(bytes)->getZExtValue();
    emit({Kind::Declare, {bytes}, buffer});
    copy_each(address(buffer), source, all.type, all.count);
    copy_each(target, address(buffer), all.type, all.count);
  });
  return target;
}

Value Body::set_memory(const Argument& target, const Value& value, const Value& bytes) {
  Value pointer = pin(target.value);
  const Value byte = pin(convert(value, kByte));
  require_span(pointer, bytes, true);
  const Elements all = elements(target, bytes);
  each_scalar({pointer}, all.type, all.count, [&](std::span<const Value> pointers, Type leaf) {
    emit({.kind = Kind::Store, .operands = {pointers[0], filled(byte, leaf)}, .is_checked = true});
  });
  return pointer;
}

void Body::fill_with_input(const Argument& target, const Value& bytes, const std::string& function) {
  const Value pointer = pin(target.value);
  require_span(pointer, bytes, true);
  const Elements all = elements(target, bytes);
  each_scalar({pointer}, all.type, all.count, [&](std::span<const Value> pointers, Type leaf) {
    emit({.kind = Kind::Input,
          .operands = {pointers[0]},
          .type = as_bits(leaf),
          .text = function,
          .is_checked = true});
  });
}

std::int64_t Body::largest_allocation() const {
  const std::int64_t largest = ir::largest_object(pointer_type().bits);
  const std::optional<std::uint32_t> bits = linker_.task.proof.object_bits;
  return bits ? std::min(largest, std::int64_t{1} << (pointer_type().bits - *bits - 1)) : largest;
}

Value Body::allocate(const std::string& function, const Value& bytes, std::int64_t alignment) {
  const auto make_one = [&] {
    return produce({.kind = Kind::Allocate,
                    .operands = {bytes},
                    .number = alignment,
                    .zeroed = function == "calloc",
                    .text = function},
                   pointer_type());
  };
  const Value fits = compare(Op::LessEqual, bytes, integer(largest_allocation(), size_type()));
  if (function == "alloca") defined_if(fits, ir::Fault::ArraySize);
  const bool is_granted = function == "alloca" || is_competition() || (known(fits) && !is_zero(fits));
  const Value result = is_granted ? make_one()
                                  : select(fits, detached(make_one),
                                           detached([&] { return integer(0, pointer_type()); }), true);
  set_errno_if(negation(truth(result)), ENOMEM);
  return result;
}

Value Body::allocate_zeros(const Value& count, const Value& each) {
  const Value most = binary(Op::Divide, integer(-1, size_type()), each);
  const Piece refused = detached([&] {
    set_errno_if(integer(1, kBool), ENOMEM);
    return integer(0, pointer_type());
  });
  const Piece granted = detached([&] { return allocate("calloc", binary(Op::Multiply, count, each)); });
  return select(both(truth(each), compare(Op::Less, most, count)), refused, granted, true);
}

Value Body::reallocate(const Argument& pointer, const Value& bytes) {
  const Value old = pin(convert(pointer.value, pointer_type()));
  const Value wanted = pin(bytes);
  refuse_if(both(truth(old), negation(truth(wanted))), "realloc to no bytes");
  Value moved = pin(allocate("realloc", wanted));
  when(both(truth(old), truth(moved)), [&] {
    const Value had = pin(make(Op::Extent, size_type(), {marked(Op::Cast, old, -1)}));
    const QualType type = pointer.type->isPointerType() ? elements(pointer, bytes).type : QualType();
    const Value each =
        integer(type.isNull() ? 1 : static_cast<std::int64_t>(*layout_.size(type)), size_type());
    const Value kept = pin(choose(compare(Op::Less, had, wanted), had, wanted));
    // Memory from outside holds whole elements.
    if (!modular_) refuse_if(truth(binary(Op::Remainder, kept, each)), "realloc of part of an element");
    copy_each(moved, marked(Op::Cast, old, -1), type, binary(Op::Divide, kept, each));
    emit({Kind::Free, {old}});
  });
  return moved;
}

Value Body::deallocate(const Argument& pointer) {
  // The models of streams allocate them, but the program may not rely on that.
  if (pointer.source != nullptr && !linker_.is_library(*file_) &&
      is_stream(pointer.source->IgnoreParenCasts()->getType()->getPointeeType()))
    defined_if(negation(truth(pointer.value)), ir::Fault::Library, "a stream is given to free");
  emit({Kind::Free, {convert(pointer.value, pointer_type())}});
  return nothing();
}

Value Body::memory_model(llvm::StringRef name, const Call& call) {
  const auto size = [&](std::size_t i) { return convert(call.arguments[i].value, size_type()); };
  if (linker_.is_library(*file_) && listed("malloc realloc free", name) && linker_.defines(name))
    return unsupported("a library function that calls the program's own " + name.str());
  if (listed("malloc alloca", name) && takes(call, "i")) return allocate(name.str(), size(0));
  if (name == "calloc" && takes(call, "ii"))
    return known(size(0)) ? allocate_zeros(size(1), size(0)) : allocate_zeros(size(0), size(1));
  if (const auto alignment =
          listed("aligned_alloc memalign", name) && takes(call, "ii") ? known(size(0)) : std::nullopt;
      alignment && alignment->isPowerOf2() && alignment->getActiveBits() < 30)
    return allocate(name.str(), size(1), alignment->getExtValue());
  if (name == "realloc" && (takes(call, "pi") || takes(call, "ii")))
    return reallocate(call.arguments[0], size(1));
  if (name == "free" && (takes(call, "p") || takes(call, "i"))) return deallocate(call.arguments[0]);
  if (listed("memcpy memmove", name) && takes(call, "ppi")) return copy_memory(call, name == "memmove");
  if (name == "memset" && takes(call, "pii"))
    return set_memory(call.arguments[0], call.arguments[1].value, size(2));
  if (listed("bzero explicit_bzero", name) && takes(call, "pi"))
    return set_memory(call.arguments[0], integer(0, kByte), size(1));
  // With arguments of other kinds, these must not pass for functions that do nothing.
  return listed("malloc alloca calloc free", name) ? unsupported("this call of " + name.str()) : nullptr;
}

}  // namespace hone::c::front
