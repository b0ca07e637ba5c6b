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

void Body::start(const clang::FunctionDecl& entry) {
  at = run_ = node();
  for (const clang::FunctionDecl* hook : linker_.uncalled) {
    where = linker_.where(*hook);
    unsupported("a constructor or destructor function");
  }
  where = linker_.where(entry);
  std::vector<Value> operands;
  if (entry.getReturnType()->isRecordType()) operands.push_back(scratch(entry.getReturnType()));
  for (const clang::ParmVarDecl* parameter : entry.parameters()) {
    const ObjectId object = local(*parameter);
    const auto type = layout_.scalar(parameter->getType());
    if (!type) {
      emit({Kind::Declare, {}, object});
      emit({.kind = Kind::Clobber, .operands = {address(object)}, .text = "the caller"});
      operands.push_back(address(object));
    } else if (entry.isMain() && is_pointer(*type)) {
      operands.push_back(integer(0, *type));  // Any use of it is refused.
    } else {
      emit({.kind = Kind::Input, .operands = {address(object)}, .type = *type});
      operands.push_back(load(address(object), *type));
      if (entry.isMain()) assume(compare(Op::LessEqual, integer(0, *type), operands.back()));
    }
  }
  emit({Kind::Call, std::move(operands), linker_.call(entry)});
  initialisers_ = node();
  jump(ir::Function::kExit, initialisers_);
}

void Body::set_up(const Linker::Static& object) {
  const clang::VarDecl* variable = object.variable;
  where = linker_.unit.objects[object.object].where;
  const bool defined =
      variable == nullptr || variable->isThisDeclarationADefinition() != clang::VarDecl::DeclarationOnly;
  std::swap(at, declared_);
  emit({.kind = Kind::Declare, .number = object.object, .zeroed = defined});
  std::swap(at, declared_);
  if (!variable) {
    initialise_string(address(object.object), object.string->getType(), *object.string);
  } else if (variable->hasInit()) {
    file_ = &variable->getASTContext();
    initialise({address(object.object), variable->getType()}, variable->getInit());
  }
}

void Body::close_start() {
  where = {};
  jump(run_, declared_);
  enter(initialisers_);
}

ir::Unit translate(const Task& task, const std::vector<clang::ASTContext*>& files) {
  Linker linker(task, files);
  const clang::FunctionDecl& entry = linker.entry();
  std::deque<Body> bodies;
  Body& first = bodies.emplace_back(linker, 0, entry.getASTContext());
  first.start(entry);
  while (!linker.called.empty() || !linker.statics.empty()) {
    for (; !linker.called.empty(); linker.called.pop_front()) {
      const clang::FunctionDecl& next = *linker.called.front();
      bodies.emplace_back(linker, linker.id(next), next.getASTContext()).define(next);
    }
    for (; !linker.statics.empty(); linker.statics.pop_front()) first.set_up(linker.statics.front());
    for (Body& body : bodies) body.extend_indirect_calls();
  }
  first.close_start();
  for (Body& body : bodies) {
    body.close_indirect_calls();
    linker.unit.functions[body.id()] = body.finish();
  }
  return std::move(linker.unit);
}

}  // namespace hone::c::front
