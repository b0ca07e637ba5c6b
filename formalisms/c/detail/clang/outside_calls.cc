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

/// Functions of the system that can give 0, and can fail with -1.
constexpr llvm::StringRef kSucceedOrFail =
    "open openat creat close dup unlink rmdir mkdir rename remove access chdir chmod fsync ftruncate lseek "
    "fcntl ioctl "
    "socket bind listen accept connect setsockopt shutdown stat fstat lstat usleep nanosleep gettimeofday "
    "clock_gettime system";

/// Whether it is a result that the function can surely give.
Value is_plain_result(llvm::StringRef function, const Value& result) {
  if (is_pointer(result->type)) return truth(result);
  const auto is_within = [&](std::int64_t low, std::int64_t high) {
    return both(compare(Op::LessEqual, integer(low, result->type), result),
                compare(Op::LessEqual, result, integer(high, result->type)));
  };
  if (listed("time clock getpid", function)) return is_within(1, INT32_MAX);
  return listed(kSucceedOrFail, function) ? is_within(-1, 0) : integer(0, kBool);
}

/// A token stands in the file also if it is part of an argument of a macro. One from a macro's body does not.
clang::SourceLocation written_at(const clang::SourceManager& sources, clang::SourceLocation token) {
  while (sources.isMacroArgExpansion(token)) token = sources.getImmediateSpellingLoc(token);
  return token.isFileID() ? token : clang::SourceLocation();
}

}  // namespace

bool is_stream(QualType target) {
  const clang::RecordDecl* record = target.isNull() ? nullptr : target->getAsRecordDecl();
  return record != nullptr && listed("_IO_FILE __dirstream", record->getName());
}

/// Pointers that were merely indeterminate could not be followed.
void Body::let_point_outside(const Value& aggregate, const std::string& function) {
  emit({.kind = Kind::Clobber, .operands = {aggregate}, .number = 1, .text = function});
}

Value Body::any_result(const FunctionDecl& callee, const clang::CallExpr& call) {
  const QualType type = call.getType();
  if (type->isRecordType()) {
    Value result = scratch(type);
    if (has_pointer(type)) let_point_outside(result, callee.getNameAsString());
    return result;
  }
  const auto scalar = layout_.scalar(callee.getReturnType());
  if (!scalar)
    return type->isVoidType() ? nothing() : unsupported("the result of " + callee.getNameAsString());
  const ir::Where end = locate(written_at(file_->getSourceManager(), call.getRParenLoc()));
  const Value result =
      produce({.kind = Kind::Input, .text = callee.getNameAsString(), .call_end = end}, *scalar);
  return type->isVoidType() ? nothing() : converted(result, callee.getReturnType(), type);
}

Value Body::finish_external(const FunctionDecl& callee, const Call& call) {
  if (callee.isNoReturn()) {
    stop(Kind::Exit);
    return nothing();
  }
  linker_.note_external(callee);
  Value result = any_result(callee, *call.source);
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
    const auto& [value, type, source, passed_as] = call.arguments[i];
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
  const bool repeats_itself = instruction.reach == Reach::Nothing && !is_competition() && modular_ == nullptr;
  emit(std::move(instruction));
  if (repeats_itself && call.used)
    allow_more_unless(integer(0, kBool), "whether " + name + ", which has no effect, gives one result twice");
  return finish_external(callee, call);
}

void Body::allow_more_unless(const Value& is_real, const std::string& what) {
  when(negation(is_real), [&] { emit({.kind = Kind::Excess, .text = what}); });
}

void Body::fill_from_system(const Argument& target, const Value& bytes, const std::string& function) {
  const Value is_zeroed = produce({.kind = Kind::Input, .text = "system"}, kBool);
  if (function != "time")
    allow_more_unless(listed("gettimeofday clock_gettime", function) ? is_zeroed : integer(0, kBool),
                      "what " + function + " can write");
  fill_with_input(target, bytes, "system");
  when(is_zeroed, [&] { set_memory(target, integer(0, kByte), bytes); });
}

/// How much it reads or writes through a pointer has to be known, or its overflows would go unseen.
void Body::give_to_system(const Argument& argument, QualType target, const std::string& function) {
  const bool is_pointer_free = !has_pointer(argument.type) && pointer_in_integer(argument.source) == nullptr;
  if (is_stream(target)) {
    call_library("__hone_use_stream", {argument.value}, function);
  } else if (!target.isNull() && target->isCharType() && target.isConstQualified()) {
    refuse_if(negation(truth(argument.value)), "null given to " + function);
    call_library("strlen", {argument.value}, function);
  } else if (is_pointer_free || is_zero(argument.value)) {
    discard(argument.value);
  } else if (const auto size = target.isNull() ? std::nullopt : layout_.size(target);
             size && listed(kFillOne, function)) {
    const Value bytes = integer(static_cast<std::int64_t>(*size), size_type());
    when(truth(argument.value), [&] {
      target.isConstQualified() ? require_span(argument.value, bytes, false)
                                : fill_from_system(argument, bytes, function);
    });
  } else {
    unsupported("the function " + function);
  }
}

/// A function of the system knows nothing of the program's globals.
Value Body::call_standard(const FunctionDecl& callee, const Call& call) {
  const std::string name = callee.getNameAsString();
  const std::size_t count = check_printed(callee, call);
  for (unsigned i = 0; i < count; ++i)
    give_to_system(
        call.arguments[i],
        i < callee.getNumParams() ? callee.getParamDecl(i)->getType()->getPointeeType() : QualType(), name);
  if (callee.isNoReturn()) exit_program();
  if (listed("error error_at_line", name)) when(truth(call.arguments[0].value), [&] { exit_program(); });
  Value result = finish_external(callee, call);
  if (name == "time" && takes(call, "p"))
    when(truth(call.arguments[0].value), [&] { store(call.arguments[0].value, result); });
  if (call.used) allow_more_unless(is_plain_result(name, result), "what " + name + " can return");
  if (linker_.reads_errno && !callee.hasAttr<clang::ConstAttr>()) {
    const Value has_failed = listed(kSucceedOrFail, name)
                                 ? compare(Op::Less, result, integer(0, result->type))
                                 : integer(0, kBool);
    set_errno_if(either(has_failed, produce({.kind = Kind::Input, .text = "system"}, kBool)));
  }
  return result;
}

}  // namespace hone::c::front
