// Starting, joining and ending threads. The rest of <pthread.h> and <threads.h> is in the library.
#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

const clang::FunctionDecl* function_in(const Expr* node) {
  node = node->IgnoreParenCasts();
  if (const auto* address = dyn_cast<clang::UnaryOperator>(node);
      address != nullptr && address->getOpcode() == clang::UO_AddrOf)
    node = address->getSubExpr()->IgnoreParenCasts();
  const auto* use = dyn_cast<clang::DeclRefExpr>(node);
  return use != nullptr ? dyn_cast<clang::FunctionDecl>(use->getDecl()) : nullptr;
}

const Expr* initialiser_or_itself(const Expr* node) {
  const auto* use = dyn_cast<clang::DeclRefExpr>(node->IgnoreParenImpCasts());
  const auto* variable = use != nullptr ? dyn_cast<clang::VarDecl>(use->getDecl()) : nullptr;
  return variable != nullptr && variable->getAnyInitializer() != nullptr ? variable->getAnyInitializer()
                                                                         : node;
}

/// The first value of a loop's counter, if it is a constant.
std::optional<std::int64_t> first_value(const clang::Stmt* start, const clang::ASTContext& file) {
  const auto* declared = llvm::dyn_cast_or_null<clang::DeclStmt>(start);
  const auto* counter = declared != nullptr && declared->isSingleDecl()
                            ? dyn_cast<clang::VarDecl>(declared->getSingleDecl())
                            : nullptr;
  const auto* assigned = llvm::dyn_cast_or_null<clang::BinaryOperator>(start);
  const Expr* first = counter != nullptr    ? counter->getInit()
                      : assigned != nullptr ? assigned->getRHS()
                                            : nullptr;
  Expr::EvalResult result;
  return first != nullptr && first->EvaluateAsInt(result, file) ? result.Val.getInt().tryExtValue()
                                                                : std::nullopt;
}

}  // namespace

/// It is a guess. A run that starts more threads than that is not modelled.
std::uint32_t Body::usual_rounds(const clang::Stmt& loop, const Expr* condition) const {
  constexpr std::int64_t most = 1000;
  const auto* counted = dyn_cast<clang::ForStmt>(&loop);
  const auto* test =
      condition != nullptr ? dyn_cast<clang::BinaryOperator>(condition->IgnoreParenImpCasts()) : nullptr;
  Expr::EvalResult limit;
  if (isa<clang::DoStmt>(loop) && condition->EvaluateAsInt(limit, *file_) && limit.Val.getInt() == 0)
    return 1;
  if (test == nullptr || !test->isComparisonOp() ||
      !initialiser_or_itself(test->getRHS())->EvaluateAsInt(limit, *file_))
    return 0;
  const std::int64_t first = std::clamp(
      counted != nullptr ? first_value(counted->getInit(), *file_).value_or(most) : 0, -most, most);
  const std::int64_t last = std::clamp(limit.Val.getInt().tryExtValue().value_or(most), -most, most);
  const bool is_inclusive = test->getOpcode() == clang::BO_LE || test->getOpcode() == clang::BO_GE;
  return counted == nullptr && test->getOpcode() != clang::BO_LT
             ? 0
             : static_cast<std::uint32_t>(std::abs(last - first) + (is_inclusive ? 1 : 0));
}

/// Its parameters are the thread's number, the function, and the argument of that.
void Body::define_thread(const clang::FunctionDecl* start, bool is_of_c11) {
  function.is_library = true;
  function.name = start != nullptr ? start->getNameAsString() : "a thread";
  std::vector<Value> given;
  for (const Type type : {kInt, pointer_type(), pointer_type()}) {
    function.parameters.push_back(temporary(type)->number);
    given.push_back(load(address(function.parameters.back()), type));
  }
  emit({Kind::Call, {}, linker_.thread_set_up.value()});
  call_library("__hone_begin_thread", {given[0]}, "");
  if (start != nullptr &&
      (!linker_.is_defined(*start) || start->getNumParams() > 1 || start->isVariadic() ||
       start->getReturnType()->isRecordType() ||
       (start->getNumParams() == 1 && !start->getParamDecl(0)->getType()->isIntegerType() &&
        !start->getParamDecl(0)->getType()->isPointerType()))) {
    unsupported("a thread that runs " + start->getNameAsString() +
                ", which has no body or is of another type");
    return;
  }
  const Value result =
      start == nullptr
          ? call_library(is_of_c11 ? "__hone_run_thrd" : "__hone_run_pthread", {given[1], given[2]}, "")
          : call_function(*start, start->getNumParams() == 0 ? std::vector<Value>() : std::vector{given[2]});
  stop_thread(is_float(result->type) ? nothing() : result);
}

void Body::stop_thread(const Value& result) {
  emit({Kind::ExitThread, {convert(result, pointer_type())}});
  at = node();
}

Value Body::start_thread(const Call& call, bool is_of_c11) {
  const Argument& code = call.arguments[is_of_c11 ? 1 : 2];
  const QualType handle = call.arguments[0].type->getPointeeType();
  if (!handle->isIntegerType() || layout_.held_as(handle).bits < kInt.bits)
    return unsupported("threads whose handles are no integers");
  const clang::FunctionDecl* named = function_in(code.source);
  const clang::FunctionDecl* start =
      named != nullptr ? &linker_.called_for(linker_.resolve(*named), definition_) : nullptr;
  const FunctionId thread = add_function([&](Body& body) { body.define_thread(start, is_of_c11); });
  const Value holder = pin(call.arguments[0].value);
  const Value function_pointer = start != nullptr ? integer(0, pointer_type()) : pin(code.value);
  const Value argument = pin(convert(call.arguments.back().value, pointer_type()));
  emit({.kind = Kind::Spawn,
        .operands = {holder, function_pointer, argument},
        .number = thread,
        .type = layout_.held_as(handle)});
  if (!is_of_c11 && !is_competition() && !is_zero(call.arguments[1].value))
    call_library("__hone_apply_attributes",
                 {convert(load(holder, layout_.held_as(handle)), size_type()), call.arguments[1].value},
                 "pthread_create");
  return nothing();
}

Value Body::join_thread(const Call& call) {
  const Argument& holder = call.arguments[1];
  if (!is_competition())
    call_library("__hone_give_up_thread", {convert(call.arguments[0].value, size_type())}, "pthread_join");
  if (is_zero(holder.value)) {
    emit({Kind::Join, {call.arguments[0].value}});
    return nothing();
  }
  const Value place = pin(holder.value);
  const Value result = temporary(pointer_type());
  emit({Kind::Join, {call.arguments[0].value, result}});
  const QualType wanted = holder.type->getPointeeType();
  when(truth(place), [&] {
    store(place,
          convert(load(result, pointer_type()),
                  !wanted.isNull() && wanted->isIntegerType() ? layout_.held_as(wanted) : pointer_type()));
  });
  return nothing();
}

Value Body::thread_model(llvm::StringRef name, const Call& call) {
  const std::size_t count = call.arguments.size();
  const bool is_of_c11 = name.consume_front("thrd_");
  if (modular_ != nullptr || (!is_of_c11 && !name.consume_front("pthread_")) || count == 0) return nullptr;
  const bool has_handle = call.arguments[0].type->isIntegerType();
  if (name == "create" && linker_.thread_set_up && count == (is_of_c11 ? 3 : 4) &&
      call.arguments[0].type->isPointerType())
    return start_thread(call, is_of_c11);
  if (name == "join" && linker_.thread_set_up && count == 2 && has_handle) return join_thread(call);
  if (name != "exit" || count != 1 || !linker_.thread_set_up) return nullptr;
  const Value result = pin(call.arguments[0].value);
  if (!is_competition())
    call_library("__hone_leave_thread", {integer(linker_.destructors.empty() ? 0 : 1, kBool)},
                 "pthread_exit");
  stop_thread(result);
  return nothing();
}

/// Returns whether the function is one that begins or ends a section.
bool Body::mark_section(llvm::StringRef name) {
  const bool begins = listed("__VERIFIER_atomic_begin __CPROVER_atomic_begin", name);
  if (!begins && !listed("__VERIFIER_atomic_end __CPROVER_atomic_end", name)) return false;
  if (linker_.thread_set_up) emit({Kind::Section, {}, begins ? 1 : -1});
  return true;
}

bool Body::marks_destroyed_mutexes() const { return linker_.destroys_mutexes && !is_competition(); }

/// The intrinsics of the library's locks. See `intrinsics.inc`.
Value Body::thread_intrinsic(llvm::StringRef name, const Call& call) {
  const auto operand = [&](std::size_t i) { return call.arguments[i].value; };
  if (name == "has_kinds_of_mutexes") return integer(linker_.has_kinds_of_mutexes ? 1 : 0, kBool);
  if (name == "is_competition") return integer(is_competition() ? 1 : 0, kBool);
  if (name == "has_threads") return integer(has_threads ? 1 : 0, kBool);
  if (name == "marks_destroyed_mutexes") return integer(marks_destroyed_mutexes() ? 1 : 0, kBool);
  if (name == "checks_deadlock")
    return integer(linker_.task.checks_deadlock && linker_.thread_set_up ? 1 : 0, kBool);
  if (name == "locked") emit({Kind::Lock, {operand(0)}, is_zero(operand(1)) ? 0 : 1});
  if (name == "unlocking") emit({Kind::Unlock, {operand(0)}});
  if (name.consume_front("await_"))
    await(name, pin(operand(0)), pin(operand(1)));
  else if (!listed("locked unlocking", name))
    return nullptr;
  return nothing();
}

/// A lock that is not valid does not make its thread wait, so that the fault shows.
void Body::await(llvm::StringRef name, const Value& place, const Value& given) {
  const bool may_last = !name.consume_back("_in_time");
  const Value now = load(place, kInt);
  const auto is = [&](std::int32_t state) { return compare(Op::Equal, now, integer(state, kInt)); };
  if (listed("change clear", name)) {
    const Value is_woken =
        negation(name == "change" ? compare(Op::Equal, now, given) : truth(binary(Op::BitAnd, now, given)));
    emit_atomic({{.kind = Kind::Assume, .operands = {is_woken}, .text = ir::kForWaking, .waits = may_last}},
                ir::Order::Acquire, false);
    return;
  }
  const bool is_exclusive = listed("lock spin", name);
  const Value is_invalid = name == "spin"                                ? is(0)
                           : name == "lock" && marks_destroyed_mutexes() ? is(INT32_MIN)
                                                                         : nullptr;
  const Value is_free = is_exclusive ? is(name == "spin" ? 1 : 0)
                                     : compare(Op::LessEqual, integer(name == "shared" ? 0 : 1, kInt), now);
  std::vector<ir::Instruction> parts{
      {.kind = Kind::Assume,
       .operands = {is_invalid ? either(is_free, is_invalid) : is_free},
       .text = name == "token" ? "" : ir::kForLock,
       .waits = true},
      {Kind::Store, {place, is_exclusive ? given : wrapping(Op::Add, now, given)}}};
  const Value was_invalid = is_invalid ? temporary(kBool) : nullptr;
  if (is_invalid) parts.push_back({Kind::Store, {was_invalid, is_invalid}});
  emit_atomic(std::move(parts), ir::Order::Acquire, true);
  if (is_invalid)
    defined_if(negation(load(was_invalid, kBool)), ir::Fault::Library,
               "locking what is destroyed or not initialised");
}

}  // namespace hone::c::front
