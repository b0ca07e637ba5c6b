// Which model a function without a body gets, the models that cannot be written in C, and the list of the
// functions that must not be guessed. Those that can are in formalisms/c/library.

#include <algorithm>
#include <cerrno>

#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>

#include "hone/formalisms/c/detail/clang/body.h"
#include "hone/formalisms/c/detail/clang/numerics.h"

namespace hone::c::front {
namespace {

using clang::FunctionDecl;
using llvm::StringRef;

constexpr StringRef kAssertionFailures =
    "__assert_fail __assert_perror_fail __assert __assert_rtn __assert_func";
/// In SV-COMP, what these are given matters only to the safety of memory, and to races.
constexpr StringRef kOutput =
    "printf fprintf dprintf wprintf __printf_chk __fprintf_chk puts fputs putchar putc fputc _IO_putc perror "
    "fflush";

/// Headers whose functions compute their results or change the flow of control.
constexpr StringRef kExactHeaders =
    "math.h mathcalls* cmathcalls.h complex.h fenv.h string.h strings.h ctype.h wchar.h wctype.h inttypes.h "
    "setjmp.h signal.h ucontext.h pthread.h threads.h semaphore.h stdarg.h search.h malloc.h regex.h "
    "libgen.h";
/// Such functions that are in other headers, or that a preprocessed file may declare with no sign of a
/// header.
constexpr StringRef kExactFunctions =
    "__builtin_* __VERIFIER_* __CPROVER_* __sync_* __atomic_* __c11_* __ctype_* __sigsetjmp __longjmp_chk "
    "__sysv_signal "
    "mtx_* cnd_* tss_* call_once sem_init sem_wait sem_post fork vfork clone execl execle execlp execv "
    "execve "
    "execvp syscall signal sigaction raise kill alarm ualarm pause sigsuspend sigwait setitimer "
    "setjmp _setjmp sigsetjmp longjmp _longjmp siglongjmp "
    "getcontext setcontext makecontext swapcontext at_quick_exit on_exit realloc setlocale uselocale "
    "aligned_alloc posix_memalign memalign valloc mmap munmap sbrk strtold asprintf vasprintf vscanf vfscanf "
    "vsscanf "
    "scanf fscanf sscanf __isoc* __sprintf_chk __snprintf_chk mblen mbtowc wctomb mbstowcs wcstombs difftime "
    "mktime "
    "gmtime strftime fesetround fegetround fesetenv fegetenv feholdexcept feupdateenv feclearexcept "
    "feraiseexcept "
    "fetestexcept j0 j1 jn y0 y1 yn gamma exp10 exp10f drem scalb significand sincos sincosf __fpclassify* "
    "__isnan* __isinf* __signbit* __finite* __issignaling* isnan isinf";

const clang::StringLiteral* literal_in(const Expr* node) {
  const auto* literal = dyn_cast<clang::StringLiteral>(node->IgnoreParenCasts());
  return literal && literal->getCharByteWidth() == 1 ? literal : nullptr;
}

}  // namespace

bool Body::takes(const Call& call, StringRef kinds) {
  return std::ranges::equal(call.arguments, kinds, [](const Argument& argument, char kind) {
    return kind == 'p' ? argument.type->isPointerType() : argument.type->isIntegerType();
  });
}

bool Body::is_assertion_failure(StringRef name) { return listed(kAssertionFailures, name); }

bool Body::ignores_arguments(StringRef name) const {
  name.consume_front("__builtin_");
  return is_assertion_failure(name) ||
         (is_competition() && linker_.task.property != Property::ValidMemsafety &&
          linker_.task.property != Property::NoDataRace && listed(kOutput, name));
}

bool Body::needs_model(const FunctionDecl& callee) {
  if (listed(kExactFunctions, callee.getName())) return true;
  const clang::ASTContext& file = callee.getASTContext();
  if (const unsigned builtin = callee.getIdentifier()->getBuiltinID()) {
    const char* header = file.BuiltinInfo.getHeaderName(builtin);
    if (!header || listed(kExactHeaders, header)) return true;
  }
  const clang::SourceManager& sources = file.getSourceManager();
  const clang::SourceLocation place = sources.getExpansionLoc(callee.getFirstDecl()->getLocation());
  return place.isValid() && sources.isInSystemHeader(place) &&
         listed(kExactHeaders, llvm::sys::path::filename(sources.getPresumedLoc(place).getFilename()));
}

Value Body::call_library(StringRef name, std::vector<Value> operands, StringRef as) {
  return call_function(*linker_.library_function(name), std::move(operands), as);
}

Value Body::model(const FunctionDecl& callee, const Call& given) {
  StringRef name = callee.getName();
  if (linker_.is_library(*file_) && name.consume_front("__hone_")) return intrinsic_model(name, given);
  if (Value result = thread_model(name, given)) return result;
  if (Value refusal = heed_thread_safety(name)) return refusal;
  Call call = given;
  for (Argument& argument : call.arguments) argument.value = pin_if_shared(argument.value);
  if (Value result = atomic_builtin(name, call)) return result;
  if (name.consume_front("__CPROVER_")) return cbmc_model(name, callee, call);

  const bool builtin = name.consume_front("__builtin_");
  if (listed("getc_unlocked getchar_unlocked fgetc_unlocked fgets_unlocked fputs_unlocked fread_unlocked "
             "fwrite_unlocked",
             name))
    name.consume_back("_unlocked");
  if (!name.consume_front("__isoc99_")) name.consume_front("__isoc23_");
  if (Value result = builtin ? builtin_model(name, call) : nullptr) return result;
  if (Value result = verification_model(name, callee, call)) return result;
  if (Value result = ending_model(name, call)) return result;
  if (ignores_arguments(name)) return call.used ? finish_external(callee, call) : nothing();
  if (Value result = memory_model(name, call)) return result;
  if (name == "__errno_location") return address(linker_.error_number());
  if (Value result = math_model(name, call)) return result;
  if (Value result = input_model(name, callee, call)) return result;
  if (Value result = format_model(name, call)) return result;
  Value result = builtin ? model_in_c("__hone_builtin_" + name.str(), call) : nullptr;
  return result || name.starts_with("__hone_") ? result : model_in_c(name, call);
}

/// Null unless the call cannot be modelled among threads.
Value Body::heed_thread_safety(StringRef name) {
  if (!linker_.thread_set_up || is_competition() || linker_.is_library(*file_)) return nullptr;
  if (linker_.prefers_writers && listed("pthread_rwlock_rdlock pthread_rwlock_tryrdlock", name))
    return unsupported("a read-write lock that prefers writers");
  if (name.ends_with("_unlocked"))
    return unsupported("the function " + name.str() + ", in a program with threads");
  const auto state_of = [&](const std::string& what) {
    return linker_.ghost(StringRef(ir::kLibraryState).drop_front(std::strlen(ir::kGhost)).str() + what,
                         file_->BoolTy);
  };
  if (listed("getenv secure_getenv", name)) pin(load(state_of("the environment"), kBool));
  if (listed("setenv unsetenv putenv clearenv", name)) store(state_of("the environment"), integer(1, kBool));
  if (listed("drand48 lrand48 mrand48 srand48 seed48 lcong48", name))
    store(state_of("drand48"), integer(1, kBool));
  return nullptr;
}

Value Body::math_model(StringRef name, const Call& call) {
  if (const auto type = layout_.scalar(call.source->getType());
      type && is_float(*type) && listed("nan nanf nanl", name))
    return floating(llvm::APFloat::getQNaN(file_->getFloatTypeSemantics(call.source->getType())), *type);
  std::vector<Value> values;
  for (const Argument& argument : call.arguments) values.push_back(argument.value);
  if (listed("sqrt sqrtf sqrtl", name) && file_->getLangOpts().MathErrno && values.size() == 1 &&
      is_float(values[0]->type))
    set_errno_if(compare(Op::Less, values[0], integer(0, values[0]->type)), EDOM);
  return numeric_model(*this, name, values);
}

/// A program may give one of these names to an outside function of its own, with other parameters.
Value Body::model_in_c(StringRef name, const Call& call) {
  const FunctionDecl* model = linker_.library_function(name);
  if (model == nullptr || !accepts(*model, call, false)) return nullptr;
  for (unsigned i = 0; i < call.arguments.size(); ++i) {
    const bool is_alike = i < model->getNumParams()
                              ? is_pointer(call.arguments[i].value->type) ==
                                        is_pointer(layout_.held_as(model->getParamDecl(i)->getType())) ||
                                    is_zero(call.arguments[i].value)
                              : model->isVariadic();
    if (!is_alike) return nullptr;
  }
  const QualType closed = name == "fclose"
                              ? call.arguments[0].source->IgnoreParenCasts()->getType()->getPointeeType()
                              : QualType();
  if (!closed.isNull() && !closed->isRecordType() && !closed->isVoidType())
    return unsupported("fclose of what is no stream");
  linker_.has_exit_handlers = linker_.has_exit_handlers || name == "atexit";
  Value result = call_defined(*model, call);
  const bool is_any_of_its_sign = listed("memcmp bcmp strcmp strncmp strcoll strcasecmp strncasecmp", name) &&
                                  call.used && !function.is_library &&
                                  !tested_for_sign_.contains(call.source);
  return is_any_of_its_sign ? call_library("__hone_any_of_sign", {result}, name) : result;
}

/// Where nothing but the sign of a result matters, it takes no choice.
void Body::note_sign_tests(const clang::Stmt& node) {
  const Expr* tested = nullptr;
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(&node);
      unary && unary->getOpcode() == clang::UO_LNot)
    tested = unary->getSubExpr();
  if (const auto* branch = dyn_cast<clang::IfStmt>(&node)) tested = branch->getCond();
  const auto* binary = dyn_cast<clang::BinaryOperator>(&node);
  const auto* bound =
      binary && binary->isComparisonOp() ? dyn_cast<clang::IntegerLiteral>(binary->getRHS()) : nullptr;
  if (bound != nullptr && bound->getValue() == 0) tested = binary->getLHS();
  if (tested) tested_for_sign_.insert(tested->IgnoreParens());
}

Value Body::builtin_model(StringRef name, const Call& call) {
  if (listed("expect expect_with_probability", name)) return call.arguments[0].value;
  if (listed("object_size dynamic_object_size", name)) {
    if (Value size = folded(*call.source)) return size;
    return integer(known(call.arguments[1].value).value_or(llvm::APSInt::get(0)) < 2 ? -1 : 0, size_type());
  }

  if (name == "assume_aligned" && call.arguments.size() == 2 && known(call.arguments[1].value))
    return pin(marked(Op::Aligned, call.arguments[0].value, known(call.arguments[1].value)->getExtValue()));
  if (listed("assume unreachable", name)) {
    defined_if(name == "assume" ? truth(call.arguments[0].value) : integer(0, kBool), ir::Fault::Unreachable);
    if (name == "unreachable") at = node();
  } else if (name == "trap") {
    linker_.task.assertions ? stop(Kind::Fail, "__builtin_trap()") : stop(Kind::Exit);
  } else if (name != "prefetch") {
    return name.starts_with("va_") ? variadic_model(name, call) : overflow_model(name, call);
  }
  return nothing();
}

/// The result is computed in a type that it always fits.
Value Body::overflow_model(StringRef name, const Call& call) {
  if (!name.ends_with("_overflow") || !takes(call, "iip")) return nullptr;
  const Op op = name.contains("add") ? Op::Add : name.contains("sub") ? Op::Subtract : Op::Multiply;
  const Value& a = call.arguments[0].value;
  const Value& b = call.arguments[1].value;
  const QualType target = call.source->getArg(2)->getType()->getPointeeType();
  const Type type = layout_.held_as(target);
  const std::uint32_t bits =
      op == Op::Multiply ? a->type.bits + b->type.bits : std::max(a->type.bits, b->type.bits);
  const Type wide{Type::Kind::Signed, std::max(bits + 2, type.bits + 1)};
  const Value exact = pin(binary(op, convert(a, wide), convert(b, wide)));
  const Value kept = convert(exact, type);
  assign({aligned(call.arguments[2].value, target, true), target}, kept, false);
  return negation(compare(Op::Equal, convert(kept, wide), exact));
}

/// See formalisms/c/library/intrinsics.inc.
Value Body::intrinsic_model(StringRef name, const Call& call) {
  const auto operand = [&](std::size_t i) { return call.arguments[i].value; };
  const auto text = [&] { return literal_in(call.arguments.back().source)->getString().str(); };
  if (Value result = thread_intrinsic(name, call)) return result;
  if (name.starts_with("any_"))
    return produce({.kind = Kind::Input, .text = "system"}, layout_.held_as(call.source->getType()));
  if (name == "assume") assume(truth(operand(0)));
  if (name == "require") defined_if(truth(operand(0)), ir::Fault::Library, text());
  if (name == "refuse") stop(Kind::Unsupported, text());
  if (name == "approximate") emit({.kind = Kind::Excess, .text = text()});
  if (name == "readable" || name == "writable") require_span(operand(0), operand(1), name == "writable");
  if (name == "apart") require_apart(operand(0), operand(1), operand(2), operand(3));
  if (name == "fill") fill_with_input(call.arguments[0], operand(1), "system");
  return nothing();
}

/// Inputs that have a range.
Value Body::input_model(StringRef name, const FunctionDecl& callee, const Call& call) {
  const bool random = listed("rand random lrand48", name);
  if ((!random && !listed("getchar getc fgetc _IO_getc", name)) ||
      !callee.getReturnType()->isSignedIntegerType())
    return nullptr;
  if (!is_competition() && takes(call, "p"))
    call_library("__hone_use_stream", {call.arguments[0].value}, name);
  const Value input = finish_external(callee, call);
  const Value has_ended =
      random || is_competition() ? integer(0, kBool) : compare(Op::Less, input, integer(0, input->type));
  if (linker_.reads_errno)
    set_errno_if(both(has_ended, produce({.kind = Kind::Input, .text = "system"}, kBool)));
  if (linker_.asks_for_end_of_file) when(has_ended, [&] { call_library("__hone_note_end", {}, name); });
  if (!call.used) return input;
  assume(both(compare(Op::LessEqual, integer(random ? 0 : -1, input->type), input),
              compare(Op::LessEqual, input, integer(random ? INT32_MAX : 255, input->type))));
  return input;
}

/// glibc's macros for `isspace` and the like index a table, as in `(*__ctype_b_loc())[c]`.
Value Body::character_table(const clang::ArraySubscriptExpr& node) {
  const auto* table = dyn_cast<clang::UnaryOperator>(node.getBase()->IgnoreParenImpCasts());
  const auto* call = table ? dyn_cast<clang::CallExpr>(table->getSubExpr()->IgnoreParenImpCasts()) : nullptr;
  StringRef name = call && call->getDirectCallee() ? call->getDirectCallee()->getName() : "";
  if (!name.consume_front("__ctype_") || !name.consume_back("_loc") || !listed("b tolower toupper", name))
    return nullptr;
  Value entry = temporary(layout_.held_as(node.getType()));
  const Value result = call_library(name == "b" ? "__hone_classes" : name, {value(node.getIdx())}, "ctype.h");
  store(entry, convert(result, layout_.held_as(node.getType())));
  return entry;
}

/// To any error, if there is no `number`. It costs nothing in a program that never looks.
void Body::set_errno_if(const Value& condition, std::optional<int> number) {
  if (!linker_.reads_errno || is_competition()) return;
  when(condition, [&] {
    const Value any =
        number ? integer(*number, kInt) : produce({.kind = Kind::Input, .text = "system"}, kInt);
    store(address(linker_.error_number()),
          choose(compare(Op::Less, integer(0, kInt), any), any, integer(EIO, kInt)));
  });
}

void Body::fail_assertion(const std::string& text) {
  if (linker_.task.assertions) {
    note_assertion();
    stop(Kind::Fail, "assert(" + text + ")");
  } else {
    stop(Kind::Exit);
  }
}

void Body::exit_program() {
  if (modular_) {
    stop(Kind::Exit);
    return;
  }
  if (!linker_.exit_function) linker_.exit_function = linker_.add_function("exit", {});
  emit({.kind = Kind::Call, .number = *linker_.exit_function, .text = "exit"});
  at = node();
}

Value Body::ending_model(StringRef name, const Call& call) {
  if (is_assertion_failure(name)) {
    const bool text_last = name == "__assert_rtn" || name == "__assert_func";
    const auto* literal = call.arguments.empty()
                              ? nullptr
                              : literal_in((text_last ? call.arguments.back() : call.arguments[0]).source);
    fail_assertion(literal ? literal->getString().str() : "0");
    return nothing();
  }
  if (!listed("abort exit _exit _Exit quick_exit reach_error __VERIFIER_error", name)) return nullptr;
  for (const Argument& argument : call.arguments) discard(argument.value);
  name == "exit" ? exit_program() : stop(Kind::Exit);
  return nothing();
}

Value Body::verification_model(StringRef name, const FunctionDecl& callee, const Call& call) {
  const bool has_condition = call.arguments.size() == 1 && call.arguments[0].type->isScalarType();
  if (name == "__VERIFIER_nondet_memory") {
    if (!takes(call, "pi")) return nullptr;
    fill_with_input(call.arguments[0], convert(call.arguments[1].value, size_type()), name.str());
  } else if (listed("__VERIFIER_loop_bound __VERIFIER_loop_begin __VERIFIER_spin_start __VERIFIER_spin_end",
                    name)) {
    // These are hints to other tools.
    for (const Argument& argument : call.arguments) discard(argument.value);
  } else if (name.starts_with("__VERIFIER_nondet_")) {
    return finish_external(callee, call);
  } else if (name == "__VERIFIER_assume" && has_condition) {
    assume(truth(call.arguments[0].value));
  } else if (listed("assert __VERIFIER_assert", name) && has_condition) {
    const std::string text = text_of(*call.arguments[0].source);
    if (linker_.task.assertions) note_assertion();
    when(negation(truth(call.arguments[0].value)), [&] { fail_assertion(text); });
  } else {
    return nullptr;
  }
  linker_.note_external(callee);
  return nothing();
}

}  // namespace hone::c::front
