// What is settled about the predicates before any function is translated.

#include "hone/formalisms/c/detail/clang/predicates.h"

namespace hone::c::front {

using llvm::dyn_cast;
using llvm::isa;
using Node = ir::Predicate::Node;

std::string wrong_arity(const Node& call, std::size_t wanted) {
  return "'" + call.word + "' takes " + std::to_string(wanted) + (wanted == 1 ? " argument" : " arguments") +
         ", not " + std::to_string(call.children.size());
}

const clang::FunctionDecl* function_of(const Refinement& refinement) {
  if (!refinement.prototype.empty()) return nullptr;
  return isa<clang::ParmVarDecl>(refinement.on)
             ? dyn_cast<clang::FunctionDecl>(refinement.on->getDeclContext())
             : dyn_cast<clang::FunctionDecl>(refinement.on);
}

llvm::ArrayRef<clang::ParmVarDecl*> parameters_of(const Refinement& refinement) {
  const clang::FunctionDecl* function = function_of(refinement);
  return function ? function->parameters() : refinement.prototype;
}

Predicates::Predicates(Linker& linker, Annotations& annotations)
    : linker_(linker), annotations_(annotations) {
  for (const auto& [name, id] : annotations.contracts.aliases) check_alias(id);
  for (const Refinement& refinement : annotations.all) check(refinement);
}

void Predicates::check_name(std::uint32_t id, const Node& node) {
  const ir::Predicate& alias = annotations_.contracts.predicates[id];
  const Annotations::Macro macro = annotations_.macro(id, node.word);
  const bool is_name = llvm::is_contained(alias.parameters, node.word) ||
                       annotations_.lookup(id, node.word) != nullptr ||
                       llvm::is_contained({"true", "false", "NULL"}, node.word);
  if (!macro.value && !macro.text && (node.kind == Node::Kind::Call ? node.word != "extent" : !is_name))
    throw annotations_.fault(
        id, node.word_at,
        (node.kind == Node::Kind::Call ? "unknown alias '" : "unknown name '") + node.word + "'");
}

void Predicates::check_alias(std::uint32_t id) {
  const ir::Contracts& contracts = annotations_.contracts;
  const ir::Predicate& alias = contracts.predicates[id];
  const auto is_sizeof = [](const Node& node) { return node.word == "sizeof"; };
  for (const Node& node : alias.nodes) {
    const auto other = node.kind == Node::Kind::Call ? contracts.aliases.find({alias.scope, node.word})
                                                     : contracts.aliases.end();
    if (other != contracts.aliases.end()) {
      const std::size_t wanted = contracts.predicates[other->second].parameters.size();
      if (wanted != node.children.size())
        throw annotations_.fault(id, node.word_at, wrong_arity(node, wanted));
    } else if ((node.kind == Node::Kind::Call || node.kind == Node::Kind::Name) &&
               llvm::none_of(alias.nodes, is_sizeof)) {
      check_name(id, node);
    }
  }
}

void Predicates::check(const Refinement& refinement) {
  const auto* variable = dyn_cast<clang::VarDecl>(refinement.on);
  const clang::FunctionDecl* function = function_of(refinement);
  if (variable != nullptr && variable->hasLocalStorage() && parameters_of(refinement).empty()) return;
  const auto* field = dyn_cast<clang::FieldDecl>(refinement.on);
  if (field && field->getParent()->isUnion())
    throw annotations_.fault(refinement.predicate, 0, "a member of a union cannot be refined");
  if (const auto* given = dyn_cast<clang::ParmVarDecl>(refinement.on);
      given != nullptr && given->getOriginalType()->isArrayType())
    throw annotations_.fault(
        refinement.predicate, 0,
        "this parameter is a pointer: write it as one, or refine its elements with a typedef");
  const Value somewhere = load(integer(0, {Type::Kind::Pointer, linker_.unit.pointer_bits}),
                               {Type::Kind::Pointer, linker_.unit.pointer_bits});
  const auto* named = dyn_cast<clang::TypedefNameDecl>(refinement.on);
  QualType type = named ? named->getUnderlyingType() : llvm::cast<clang::ValueDecl>(refinement.on)->getType();
  if (refinement.on == function) type = function->getReturnType();
  const auto parameter = [&](const Refinement& /*same*/, const std::string& name) -> std::optional<Operand> {
    for (const clang::ParmVarDecl* each : parameters_of(refinement)) {
      if (each->getName() == name) return at(somewhere, each->getType(), name);
    }
    return std::nullopt;
  };
  const Operand self = type->isVoidType() ? Operand() : at(somewhere, element_of(type), "_");
  const Meaning found = meaning(refinement, {self, parameter, somewhere}, false);
  if (function == nullptr && refinement.prototype.empty())
    classify(refinement, found.footprint, type->isArrayType());
}

void Predicates::classify(const Refinement& refinement, const Footprint& found, bool is_on_array) {
  const auto* variable = dyn_cast<clang::VarDecl>(refinement.on);
  Footprint& read = footprints_[refinement.predicate] = found;
  const bool reads_more = !read.variables.empty() || !read.siblings.empty();
  if (read.has_parts || (variable == nullptr && !read.variables.empty()) || (is_on_array && reads_more)) {
    unstable_.push_back(refinement);
    // Its own parts can be written through a pointer.
    if (variable != nullptr && !read.fields.empty()) read.variables.insert(&linker_.resolve(*variable));
    return;
  }
  stable_.insert(refinement.predicate);
  for (const clang::Decl* each : variable ? read.variables : read.siblings)
    dependants_[each].push_back(refinement);
}

Refinements Predicates::depending_on(const clang::ValueDecl& decl) const {
  const auto* variable = dyn_cast<clang::VarDecl>(&decl);
  const auto found =
      dependants_.find(variable && !variable->hasLocalStorage() ? &linker_.resolve(*variable) : &decl);
  return found == dependants_.end() ? Refinements() : found->second;
}

Operand Predicates::at(const Value& pointer, QualType type, const std::string& text,
                       const clang::FieldDecl* field) const {
  const auto scalar = linker_.layout.scalar(type);
  if (!scalar) return {pointer, type, {text, text}};
  const unsigned width = field ? bit_width(*field) : 0;
  const auto byte_at = [&](unsigned index) { return load(offset(pointer, index), kByte); };
  return {width > 0 ? load_bits(byte_at, bit_offset(*field) % 8, width, *scalar) : load(pointer, *scalar),
          type,
          {text, text}};
}

}  // namespace hone::c::front
