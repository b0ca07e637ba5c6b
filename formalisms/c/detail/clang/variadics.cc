// Variable arguments. The caller puts them into an object with a slot for each, and a `va_list` holds a
// pointer into that. A slot says which kind of value it has, and has a place for each kind, so that no cell
// has two types.

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

constexpr std::uint64_t kSlotBytes = 64;

/// Where in a slot a value goes. That number also stands for its kind, and 0 for the end of the arguments.
std::uint64_t place_in_slot(Type type, bool is_aggregate) {
  if (is_pointer(type)) return is_aggregate ? 48 : 24;
  if (type.bits > 64) return 32;
  if (is_float(type)) return 16;
  return type.bits == 64 ? 8 : 4;
}

}  // namespace

Value Body::kind_of_slot(std::uint64_t place, QualType type) {
  return integer(
      static_cast<std::int64_t>(place + (type->isRecordType() ? kSlotBytes * layout_.id(type) : 0)), kInt);
}

Value Body::pack(std::span<const Argument> arguments) {
  const ObjectId slots = unnamed(file_->VoidTy);
  end_with_expression(slots);
  linker_.unit.objects[slots].size = kSlotBytes * (arguments.size() + 1);
  emit({.kind = Kind::Declare, .number = slots, .zeroed = true});
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    const std::uint64_t place = place_in_slot(argument.value->type, argument.type->isRecordType());
    const Value slot = offset(address(slots), i * kSlotBytes);
    store(offset(slot, place),
          argument.type->isRecordType() ? pin_whole(argument.value, argument.type) : argument.value);
    store(slot, kind_of_slot(place, argument.type));
  }
  return address(slots);
}

Value Body::next_argument(const clang::VAArgExpr& node) {
  if (modular_ != nullptr && definition_ != nullptr && notes().has_contract(*definition_))
    unsupported("va_arg in a function with a contract, which cannot promise such an argument");
  const Value list = pin(value(node.getSubExpr()));
  const Value slot = pin(load(list, pointer_type()));
  const Type type = layout_.held_as(node.getType());
  if (type.bits < kInt.bits || (is_float(type) && type.bits == kInt.bits))
    defined_if(integer(0, kBool), ir::Fault::Library, "va_arg of a type that is promoted");
  const std::uint64_t place = place_in_slot(type, node.getType()->isRecordType());
  defined_if(compare(Op::Equal, load(slot, kInt), kind_of_slot(place, node.getType())), ir::Fault::Library,
             "va_arg finds no argument of its type");
  store(list, offset(slot, kSlotBytes));
  return pin(load(offset(slot, place), type));
}

/// Whatever a `va_list` is on the target, an argument that is one evaluates to its address.
Value Body::variadic_model(llvm::StringRef name, const Call& call) {
  if (name == "va_start" && variadic_arguments_) {
    store(call.arguments[0].value, load(variadic_arguments_, pointer_type()));
  } else if (name == "va_copy") {
    store(call.arguments[0].value, load(call.arguments[1].value, pointer_type()));
  } else if (name == "va_end") {
    store(call.arguments[0].value, integer(0, pointer_type()));
  } else {
    return nullptr;
  }
  return nothing();
}

}  // namespace hone::c::front
