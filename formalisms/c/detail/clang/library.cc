// Models of the standard library's functions and of SV-COMP's, and the list of those that must not be
// guessed.

#include <algorithm>

#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>

#include "hone/formalisms/c/detail/clang/body.h"
#include "hone/formalisms/c/detail/clang/numerics.h"

namespace hone::c::front {
namespace {

using clang::FunctionDecl;
using llvm::StringRef;

/// Whether `word` is among the words of a list, where one that ends in `*` is a prefix.
bool listed(StringRef list, StringRef word) {
  while (!list.empty()) {
    auto [each, rest] = list.split(' ');
    if (each.consume_back("*") ? word.starts_with(each) : word == each) return true;
    list = rest;
  }
  return false;
}

constexpr StringRef kAssertionFailures =
    "__assert_fail __assert_perror_fail __assert __assert_rtn __assert_func";
constexpr StringRef kExits = "abort exit _exit _Exit quick_exit trap";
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
    "__builtin_* __sync_* __atomic_* __c11_* __ctype_* __errno_location __sigsetjmp __longjmp_chk "
    "__sysv_signal "
    "mtx_* cnd_* tss_* call_once sem_init sem_wait sem_post fork vfork clone execl execle execlp execv "
    "execve "
    "execvp syscall signal sigaction raise kill alarm setjmp _setjmp sigsetjmp longjmp _longjmp siglongjmp "
    "getcontext setcontext makecontext swapcontext atexit at_quick_exit on_exit qsort bsearch realloc "
    "reallocarray aligned_alloc posix_memalign memalign valloc mmap munmap sbrk getline getdelim atoi atol "
    "atoll "
    "atof strtol strtoll strtoul strtoull strtod strtof strtold strtoimax strtoumax div ldiv lldiv sprintf "
    "snprintf vsprintf vsnprintf asprintf sscanf vsscanf __isoc99_sscanf __sprintf_chk __snprintf_chk mblen "
    "mbtowc wctomb mbstowcs wcstombs htonl htons ntohl ntohs difftime mktime gmtime strftime fesetround "
    "fegetround fesetenv fegetenv feholdexcept feupdateenv feclearexcept feraiseexcept fetestexcept strnlen "
    "strcoll strsep strtok_r strlcpy strlcat strcasestr memccpy memmem memrchr stpcpy stpncpy ffs ffsl ffsll "
    "isascii toascii j0 j1 jn y0 y1 yn gamma exp10 exp10f drem scalb significand sincos sincosf "
    "__fpclassify* "
    "__isnan* __isinf* __signbit* __finite* __issignaling* isnan isinf";

const clang::StringLiteral* literal_in(const Expr* node) {
  const auto* literal = dyn_cast<clang::StringLiteral>(node->IgnoreParenCasts());
  return literal && literal->getCharByteWidth() == 1 ? literal : nullptr;
}

/// Whether a call of `printf` may have a `%n`, which writes.
bool may_count(const Body::Call& call) {
  bool formatted = false;
  for (const Body::Argument& argument : call.arguments) {
    const QualType target = argument.type->getPointeeType();
    if (const auto* literal = literal_in(argument.source); literal && !formatted) {
      for (StringRef rest = literal->getString(); rest.contains('%'); rest = rest.substr(1)) {
        rest = rest.split('%').second.ltrim("0123456789$#-+ .*'hljzt");
        if (rest.starts_with("n")) return true;
      }
      return false;
    }
    if (formatted && !target.isNull() && target->isIntegerType() && !target->isCharType()) return true;
    formatted = formatted || (!target.isNull() && target->isCharType());
  }
  return false;
}

/// Whether the arguments are of the kinds that `kinds` spells: `p` for a pointer and `i` for an integer.
bool takes(const Body::Call& call, StringRef kinds) {
  return std::ranges::equal(call.arguments, kinds, [](const Body::Argument& argument, char kind) {
    return kind == 'p' ? argument.type->isPointerType() : argument.type->isIntegerType();
  });
}

}  // namespace

bool Body::ignores_arguments(StringRef name) {
  name.consume_front("__builtin_");
  return listed(kAssertionFailures, name) || listed(kOutput, name);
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

Value Body::model(const FunctionDecl& callee, const Call& call) {
  StringRef name = callee.getName();
  const bool builtin = name.consume_front("__builtin_");
  if (builtin && listed("expect expect_with_probability", name)) return call.arguments[0].value;
  if (builtin && listed("assume unreachable", name)) {
    assume(name == "assume" ? truth(call.arguments[0].value) : integer(0, kBool));
    return nothing();
  }
  if (Value result = verification_model(name, callee, call)) return result;
  if (listed(kOutput, name)) return output_model(callee, call);
  if (Value result = memory_model(name, call)) return result;
  if (Value result = string_model(name, call)) return result;
  if (const auto type = layout_.scalar(call.source->getType());
      type && is_float(*type) && listed("nan nanf nanl", name))
    return floating(llvm::APFloat::getQNaN(file_->getFloatTypeSemantics(call.source->getType())), *type);
  std::vector<Value> values;
  for (const Argument& argument : call.arguments) values.push_back(argument.value);
  if (Value result = numeric_model(*this, name, values)) return result;

  // Inputs that have a range.
  const bool random = listed("rand random lrand48", name);
  if ((!random && !listed("getchar getc fgetc _IO_getc", name)) ||
      !callee.getReturnType()->isSignedIntegerType())
    return nullptr;
  linker_.note_external(callee);
  const Value input = any_result(callee, callee.getReturnType());
  assume(both(compare(Op::LessEqual, integer(random ? 0 : -1, input->type), input),
              compare(Op::LessEqual, input, integer(random ? INT32_MAX : 255, input->type))));
  return input;
}

void Body::fail_assertion(const std::string& text) {
  if (linker_.task.assertions) {
    stop(Kind::Fail, "assert(" + text + ")");
  } else {
    stop(Kind::Exit);
  }
}

Value Body::verification_model(StringRef name, const FunctionDecl& callee, const Call& call) {
  const bool has_condition = call.arguments.size() == 1 && call.arguments[0].type->isScalarType();
  if (name.starts_with("__VERIFIER_nondet_")) {
    linker_.note_external(callee);
    return any_result(callee, call.source->getType());
  }
  if (name == "__VERIFIER_assume" && has_condition) {
    linker_.note_external(callee);
    assume(truth(call.arguments[0].value));
  } else if (listed("assert __VERIFIER_assert", name) && has_condition) {
    linker_.note_external(callee);
    std::string text;
    llvm::raw_string_ostream stream(text);
    call.arguments[0].source->printPretty(stream, nullptr, file_->getPrintingPolicy());
    when(negation(truth(call.arguments[0].value)), [&] { fail_assertion(text); });
  } else if (listed(kAssertionFailures, name)) {
    const bool text_last = name == "__assert_rtn" || name == "__assert_func";
    const auto* literal = call.arguments.empty()
                              ? nullptr
                              : literal_in((text_last ? call.arguments.back() : call.arguments[0]).source);
    fail_assertion(literal ? literal->getString().str() : "0");
  } else if (listed(kExits, name) && (name != "trap" || callee.getName() != name)) {
    for (const Argument& argument : call.arguments) discard(argument.value);
    stop(Kind::Exit);
  } else {
    return nullptr;
  }
  return nothing();
}

Value Body::output_model(const FunctionDecl& callee, const Call& call) {
  if (callee.getName().contains("printf") && may_count(call)) return unsupported("%n in a format");
  if (!call.used) return nothing();
  linker_.note_external(callee);
  return any_result(callee, call.source->getType());
}

Value Body::memory_model(StringRef name, const Call& call) {
  const auto size = [&](std::size_t i) { return convert(call.arguments[i].value, size_type()); };
  const auto allocate = [&](const Value& bytes) {
    return produce(
        {.kind = Kind::Allocate, .operands = {bytes}, .zeroed = name == "calloc", .text = name.str()},
        pointer_type());
  };
  if (listed("malloc alloca", name) && takes(call, "i")) return allocate(size(0));
  if (name == "calloc" && takes(call, "ii")) {
    const Value count = known(size(0)) ? size(1) : size(0);
    const Value each = known(size(0)) ? size(0) : size(1);
    const Value most = binary(Op::Divide, integer(-1, size_type()), each);
    const Piece refused = detached([&] { return integer(0, pointer_type()); });
    const Piece granted = detached([&] { return allocate(binary(Op::Multiply, count, each)); });
    return select(both(truth(each), compare(Op::Less, most, count)), refused, granted, true);
  }
  if (name == "realloc" && takes(call, "pi")) {
    const Value old = pin(as_bytes(call.arguments[0]));
    const Value bytes = pin(size(1));
    refuse_if(both(truth(old), negation(truth(bytes))), "realloc to no bytes");
    Value moved = pin(allocate(bytes));
    when(both(truth(old), truth(moved)), [&] {
      const Value had = make(Op::Size, size_type(), {old});
      copy(moved, old, {}, choose(compare(Op::Less, had, bytes), had, bytes));
      emit({Kind::Free, {old}});
    });
    return moved;
  }
  if (name == "free" && (takes(call, "p") || takes(call, "i"))) {
    emit({Kind::Free, {convert(call.arguments[0].value, pointer_type())}});
    return nothing();
  }
  if (listed("memcpy memmove", name) && takes(call, "ppi")) return copy_memory(call, name == "memmove");
  if (name == "memset" && takes(call, "pii")) return set_memory(call);
  // With arguments of other kinds, these must not pass for functions that do nothing.
  return listed("malloc alloca calloc free", name) ? unsupported("this call of " + name.str()) : nullptr;
}

Value Body::string_model(StringRef name, const Call& call) {
  if (name == "strcmp" && takes(call, "pp")) return comparison_model(call, true);
  if (listed("strncmp memcmp", name) && takes(call, "ppi")) return comparison_model(call, name == "strncmp");
  const Type character = layout_.held_as(file_->CharTy);
  const auto at_index = [&](const Value& text, const Value& i) {
    return load(offset(text, i, 1), character);
  };
  if (name == "strlen" && takes(call, "p")) {
    const Value text = as_bytes(call.arguments[0]);
    return count_while([&](const Value& i) { return truth(at_index(text, i)); }, [](const Value&) {});
  }
  if (name != "strcpy" || !takes(call, "pp")) return nullptr;
  Value target = pin(as_bytes(call.arguments[0]));
  const Value source = pin(as_bytes(call.arguments[1]));
  const auto step = [&](const Value& i) {
    store(offset(target, i, 1), at_index(source, i));
    return truth(at_index(source, i));
  };
  count_while(step, [](const Value&) {});
  return target;
}

Value Body::comparison_model(const Call& call, bool ends_at_zero) {
  // Copies leave padding out, so it may differ here where it would not in a real run.
  for (const Argument& argument : std::span(call.arguments).first(2)) {
    if (layout_.has_padding(argument.type->getPointeeType()))
      return unsupported("comparing the padding of a struct");
  }
  const Value left = as_bytes(call.arguments[0]);
  const Value right = as_bytes(call.arguments[1]);
  const auto byte = [&](const Value& text, const Value& i) {
    return convert(convert(load(offset(text, i, 1), layout_.held_as(file_->CharTy)), kByte), kInt);
  };
  const auto within = [&](const Value& i) {
    if (call.arguments.size() == 2) return integer(1, kBool);
    return compare(Op::Less, i, convert(call.arguments[2].value, size_type()));
  };
  const auto goes_on = [&](const Value& i) {
    const Value same = both(within(i), compare(Op::Equal, byte(left, i), byte(right, i)));
    return ends_at_zero ? both(same, truth(byte(left, i))) : same;
  };
  const Value end = count_while(goes_on, [](const Value&) {});
  return choose(within(end), binary(Op::Subtract, byte(left, end), byte(right, end)), integer(0, kInt));
}

}  // namespace hone::c::front
