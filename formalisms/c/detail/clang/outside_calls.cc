// Calls of functions that have no body and no model.

#include <clang/AST/Attr.h>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

using clang::FunctionDecl;
using Reach = ir::Instruction::Reach;

/// Functions of the system that write one of what each of their pointers leads to, unless that is null.
constexpr llvm::StringRef kFillOne =
    "time stat fstat lstat gettimeofday clock_gettime clock_getres getrusage getrlimit uname nanosleep times "
    "wait waitpid";

/// Success or failure, which nearly any function of the system can give. Its other results are not known.
Value is_plain_result(const Value& result, QualType type) {
  if (type->isPointerType()) return truth(result);
  const Value failed =
      type->isSignedIntegerType() ? compare(Op::Equal, result, integer(-1, result->type)) : integer(0, kBool);
  return either(negation(truth(result)), failed);
}

/// A `FILE` or a `DIR`, which the program only hands back.
bool is_stream(QualType target) {
  const clang::RecordDecl* record = target.isNull() ? nullptr : target->getAsRecordDecl();
  return record != nullptr && listed("_IO_FILE __dirstream", record->getName());
}

}  // namespace

/// Pointers that were merely indeterminate could not be followed.
void Body::let_point_outside(const Value& aggregate, const std::string& function) {
  emit({.kind = Kind::Clobber, .operands = {aggregate}, .number = 1, .text = function});
}

Value Body::any_result(const FunctionDecl& callee, QualType type) {
  if (type->isRecordType()) {
    Value result = scratch(type);
    if (has_pointer(type)) let_point_outside(result, callee.getNameAsString());
    return result;
  }
  const auto scalar = layout_.scalar(callee.getReturnType());
  if (!scalar)
    return type->isVoidType() ? nothing() : unsupported("the result of " + callee.getNameAsString());
  const Value result = produce({.kind = Kind::Input, .text = callee.getNameAsString()}, *scalar);
  return type->isVoidType() ? nothing() : converted(result, callee.getReturnType(), type);
}

Value Body::finish_external(const FunctionDecl& callee, const Call& call) {
  if (callee.isNoReturn()) {
    stop(Kind::Exit);
    return nothing();
  }
  linker_.note_external(callee);
  Value result = any_result(callee, call.source->getType());
  if (callee.hasAttr<clang::ReturnsNonNullAttr>() && is_pointer(result->type)) assume(truth(result));
  return result;
}

Value Body::call_external(const FunctionDecl& callee, const Call& call) {
  const std::string name = callee.getNameAsString();
  ir::Instruction instruction{.kind = Kind::Clobber, .text = name};
  instruction.reach = is_competition() ? Reach::Given : modular_ ? Reach::Kept : Reach::Everything;
  if (callee.hasAttr<clang::PureAttr>() || callee.hasAttr<clang::ConstAttr>())
    instruction.reach = Reach::Nothing;
  for (unsigned i = 0; i < call.arguments.size(); ++i) {
    const auto& [value, type, source] = call.arguments[i];
    const auto is_function_pointer = [](QualType inner) { return inner->isFunctionPointerType(); };
    if (is_competition() && !is_zero(value) && Layout::contains(type, is_function_pointer))
      return unsupported("a function pointer given to " + name + ", which has no body");
    // A number may be an address too.
    if (value->op == Op::Constant || (type->isRecordType() && !has_pointer(type))) {
      discard(value);
      continue;
    }
    const Value held = type->isRecordType() ? pin_whole(value, type) : value;
    const bool is_written = !is_read_only(callee, i);
    instruction.operands.insert(
        is_written ? instruction.operands.begin() + instruction.number++ : instruction.operands.end(), held);
  }
  linker_.calls_outside = linker_.calls_outside || instruction.reach == Reach::Everything;
  emit(std::move(instruction));
  return finish_external(callee, call);
}

void Body::allow_more_unless(const Value& is_real, const std::string& what) {
  when(negation(is_real), [&] { emit({.kind = Kind::Excess, .text = what}); });
}

void Body::fill_from_system(const Argument& target, const Value& bytes, const std::string& function) {
  const Value is_zeroed = produce({.kind = Kind::Input, .text = "system"}, kBool);
  if (function != "time") allow_more_unless(is_zeroed, "what " + function + " can write");
  fill_with_input(target, bytes, "system");
  when(is_zeroed, [&] { set_memory(target, integer(0, kByte), bytes); });
}

/// A function of the system knows nothing of the program's globals. How much it reads or writes through a
/// pointer has to be known, or its overflows would go unseen.
Value Body::call_standard(const FunctionDecl& callee, const Call& call) {
  const std::string name = callee.getNameAsString();
  const std::size_t count = check_printed(callee, call);
  for (unsigned i = 0; i < count; ++i) {
    const Argument& argument = call.arguments[i];
    const QualType target =
        i < callee.getNumParams() ? callee.getParamDecl(i)->getType()->getPointeeType() : QualType();
    const bool is_pointer_free = !has_pointer(argument.type) && !pointer_in_integer(argument.source);
    if (is_stream(target)) {
      call_library("__hone_use_stream", {argument.value}, name);
    } else if (!target.isNull() && target->isCharType() && target.isConstQualified()) {
      refuse_if(negation(truth(argument.value)), "null given to " + name);
      call_library("strlen", {argument.value}, name);
    } else if (is_pointer_free || is_zero(argument.value)) {
      discard(argument.value);
    } else if (const auto size = target.isNull() ? std::nullopt : layout_.size(target);
               size && listed(kFillOne, name)) {
      const Value bytes = integer(static_cast<std::int64_t>(*size), size_type());
      when(truth(argument.value), [&] {
        target.isConstQualified() ? require_span(argument.value, bytes, false)
                                  : fill_from_system(argument, bytes, name);
      });
    } else {
      return unsupported("the function " + name);
    }
  }
  if (!callee.hasAttr<clang::ConstAttr>())
    emit(
        {.kind = Kind::Input, .operands = {address(linker_.error_number())}, .type = kInt, .text = "system"});
  if (callee.isNoReturn()) exit_program();
  if (listed("error error_at_line", name)) when(truth(call.arguments[0].value), [&] { exit_program(); });
  Value result = finish_external(callee, call);
  if (name == "time" && takes(call, "p"))
    when(truth(call.arguments[0].value), [&] { store(call.arguments[0].value, result); });
  if (call.used && name != "time")
    allow_more_unless(is_plain_result(result, callee.getReturnType()), "what " + name + " can return");
  return result;
}

}  // namespace hone::c::front
