// The whole program: the function that starts it, and the search for all that it uses.

#include <deque>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {

Body::Body(Linker& linker, FunctionId id, const clang::ASTContext& file, const Modular* modular)
    : Graph(linker.unit, id),
      linker_(linker),
      layout_(linker.layout),
      file_(&file),
      modular_(modular),
      sets_up_statics_(id == 0) {
  function = linker.unit.functions[id];
  where = function.where;
  has_threads = linker.thread_set_up.has_value();
}

Body::Level::Level(const Body& body, const clang::Stmt& node, unsigned& depth, unsigned limit)
    : depth_(depth) {
  if (++depth <= limit) return;
  throw failure_at(Failure::Kind::Unsupported, body.file_->getSourceManager(), node.getBeginLoc(),
                   std::string(isa<Expr>(node) ? "an expression" : "a statement") + " nested more than " +
                       std::to_string(limit) + " deep");
}

Value Body::unsupported(const std::string& feature) {
  stop(Kind::Unsupported, feature);
  return integer(0, pointer_type());
}

Value Body::unsupported(const std::string& feature, const clang::Stmt& node) {
  const ir::Where outer = std::exchange(where, locate(node.getBeginLoc()));
  Value result = unsupported(feature);
  where = outer;
  return result;
}

void Body::call_hooks(std::span<const clang::FunctionDecl* const> hooks) {
  for (const clang::FunctionDecl* hook : hooks) {
    where = linker_.where(*hook);
    if (hook->getNumParams() > 0 || hook->isVariadic() || hook->getReturnType()->isRecordType()) {
      unsupported("a constructor or destructor that takes or returns something");
    } else {
      call_function(*hook, {});
    }
  }
}

Value Body::arguments_of_main(const Value& count) {
  const ObjectId vector = linker_.object("argv[]", where, file_->VoidTy, id());
  linker_.unit.objects[vector].alignment = pointer_type().bytes();
  linker_.object("argument", where, file_->VoidTy, id());
  const Type wide{Type::Kind::Signed, 64};
  const Value cells = binary(Op::Add, convert(count, wide), integer(1, wide));
  emit({Kind::Arguments, {binary(Op::Multiply, cells, integer(pointer_type().bytes(), wide))}, vector});
  return address(vector);
}

/// A pointer is null or leads to one of what it points to.
Value Body::entry_argument(const clang::ParmVarDecl& parameter) {
  const ObjectId object = local(parameter);
  const auto type = layout_.scalar(parameter.getType());
  if (!type) {
    emit({Kind::Declare, {}, object});
    let_point_outside(address(object), "the caller");
    return address(object);
  }
  const QualType target = parameter.getType()->getPointeeType();
  emit({.kind = Kind::Input,
        .operands = {address(object)},
        .number = static_cast<std::int64_t>(target.isNull() ? 0 : layout_.size(target).value_or(0)),
        .type = *type});
  return load(address(object), *type);
}

void Body::start(const clang::FunctionDecl& entry) {
  at = run_ = node();
  if (linker_.thread_set_up) emit({Kind::Call, {}, *linker_.thread_set_up});
  call_hooks(linker_.constructors);
  for (const clang::FunctionDecl* hook : linker_.destructors) linker_.call(*hook);
  where = linker_.where(entry);
  std::vector<Value> operands;
  if (entry.getReturnType()->isRecordType()) operands.push_back(scratch(entry.getReturnType()));
  for (const clang::ParmVarDecl* parameter : entry.parameters()) {
    if (entry.isMain() && parameter->getType()->isPointerType()) {
      // Any use of the environment is refused.
      const bool is_argv = parameter->getFunctionScopeIndex() == 1 && parameter->isUsed();
      operands.push_back(is_argv ? arguments_of_main(operands.back()) : integer(0, pointer_type()));
    } else {
      const Value& given = operands.emplace_back(entry_argument(*parameter));
      if (entry.isMain()) assume(compare(Op::LessEqual, integer(0, given->type), given));
    }
  }
  if (entry.isVariadic()) unsupported("an entry function with variable arguments");
  emit({Kind::Call, std::move(operands), linker_.call(linker_.called_for(entry, nullptr))});
  where = linker_.where(entry.getASTContext(), entry.getBodyRBrace());
  exit_program();
  at = initialisers_ = node();
}

void Body::define_exit() {
  function.is_library = true;
  if (linker_.has_exit_handlers) call_library("__hone_run_exit_handlers", {}, "exit");
  call_hooks(linker_.destructors);
  if (linker_.has_exit_handlers && !linker_.destructors.empty())
    call_library("__hone_run_exit_handlers", {}, "exit");
  stop(Kind::Exit);
}

void Body::set_up(const Linker::Static& object) {
  const clang::VarDecl* variable = object.variable;
  where = linker_.unit.objects[object.object].where;
  // A contract holds in any state, not only in the first.
  const bool is_unknown = variable != nullptr &&
                          (linker_.task.proof.has_unknown_statics || !linker_.task.proof.enforced.empty()) &&
                          !variable->getType().isConstant(variable->getASTContext()) &&
                          !linker_.is_library(variable->getASTContext());
  const bool defined = variable == nullptr || (!is_unknown && variable->isThisDeclarationADefinition() !=
                                                                  clang::VarDecl::DeclarationOnly);
  std::swap(at, declared_);
  emit({.kind = Kind::Declare, .number = object.object, .zeroed = defined});
  std::swap(at, declared_);
  if (object.string) {
    initialise_string(address(object.object), object.string->getType(), *object.string);
  } else if (variable && variable->hasInit() && !is_unknown) {
    file_ = &variable->getASTContext();
    initialise({address(object.object), variable->getType()}, variable->getInit());
  }
}

void Body::close_start() {
  where = {};
  jump(run_, declared_);
  enter(initialisers_);
}

void Body::open_thread_set_up() {
  function.is_library = sets_up_statics_ = true;
  at = initialisers_ = node();
}

void Body::close_thread_set_up() {
  jump(ir::Function::kExit, declared_);
  enter(initialisers_);
}

ir::Unit translate(Linker& linker) {
  const clang::FunctionDecl& entry = linker.entry();
  std::deque<Body> bodies;
  Body& first = bodies.emplace_back(linker, 0, entry.getASTContext());
  linker.unit.has_assertions = linker.unit.has_assertions || !linker.task.proof.enforced.empty();
  first.start(entry);
  Body& per_thread = linker.thread_set_up
                         ? bodies.emplace_back(linker, *linker.thread_set_up, entry.getASTContext())
                         : first;
  if (linker.thread_set_up) per_thread.open_thread_set_up();
  const auto translate_what_is_used = [&] {
    do {
      for (; !linker.called.empty(); linker.called.pop_front()) {
        const clang::FunctionDecl& next = *linker.called.front();
        bodies.emplace_back(linker, linker.id(next), next.getASTContext()).define(next);
      }
      for (; !linker.statics.empty(); linker.statics.pop_front())
        (linker.unit.objects[linker.statics.front().object].is_thread_local ? per_thread : first)
            .set_up(linker.statics.front());
      for (Body& body : bodies) body.extend_indirect_calls();
    } while (!linker.called.empty() || !linker.statics.empty());
  };
  translate_what_is_used();
  bodies.emplace_back(linker, linker.exit_function.value(), entry.getASTContext()).define_exit();
  translate_what_is_used();
  if (linker.calls_outside) linker.find_what_callers_change();
  first.close_start();
  if (linker.thread_set_up) per_thread.close_thread_set_up();
  for (Body& body : bodies) {
    body.close_indirect_calls();
    linker.unit.functions[body.id()] = body.finish();
  }
  return std::move(linker.unit);
}

}  // namespace hone::c::front
