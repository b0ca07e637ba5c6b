#include "hone/formalisms/c/detail/clang/annotations.h"

#include <algorithm>

#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Lexer.h>

namespace hone::c::front {

using clang::FunctionDecl;
using llvm::dyn_cast;
using llvm::isa;

namespace {

/// The parameters of the function type that a typedef, a variable or a field is written with.
llvm::ArrayRef<clang::ParmVarDecl*> prototype_in(const clang::Decl* decl) {
  const clang::TypeSourceInfo* written = nullptr;
  if (const auto* alias = llvm::dyn_cast_or_null<clang::TypedefNameDecl>(decl))
    written = alias->getTypeSourceInfo();
  if (llvm::isa_and_nonnull<clang::VarDecl, clang::FieldDecl>(decl))
    written = llvm::cast<clang::DeclaratorDecl>(decl)->getTypeSourceInfo();
  for (clang::TypeLoc type = written ? written->getTypeLoc() : clang::TypeLoc(); type;
       type = type.getNextTypeLoc()) {
    if (const auto function = type.getAs<clang::FunctionProtoTypeLoc>())
      return llvm::is_contained(function.getParams(), nullptr) ? llvm::ArrayRef<clang::ParmVarDecl*>()
                                                               : function.getParams();
  }
  return {};
}

}  // namespace

Annotations::Annotations(Linker& linker, const std::vector<Reading>& files, ir::ParsePredicate parse)
    : linker_(linker), parse_(std::move(parse)) {
  for (const Reading& file : files) {
    files_.push_back({file});
    scan(*file.tree->getTranslationUnitDecl(), files_.size() - 1);
  }
}

void Annotations::scan(const clang::DeclContext& context, std::uint32_t file) {
  for (const clang::Decl* decl : context.decls()) {
    // Parameters are scanned with their function, also where it has no body.
    if (const auto* named = dyn_cast<clang::NamedDecl>(decl); named && !isa<clang::ParmVarDecl>(named))
      scan(*named, file);
  }
}

void Annotations::scan(const clang::NamedDecl& decl, std::uint32_t file,
                       llvm::ArrayRef<clang::ParmVarDecl*> prototype) {
  for (const auto* attribute : decl.specific_attrs<clang::AnnotateAttr>()) {
    const bool is_alias = attribute->getAnnotation() == "hone.alias";
    if (attribute->isInherited() || attribute->args_size() != 1 ||
        (!is_alias && attribute->getAnnotation() != "hone.refine"))
      continue;
    const std::uint32_t predicate = add_predicate(*attribute, *attribute->args_begin(), is_alias, file);
    if (is_alias) {
      add_alias(predicate);
    } else if (isa<clang::VarDecl, FunctionDecl, clang::FieldDecl, clang::TypedefNameDecl>(decl)) {
      written_[&decl].push_back(all.emplace_back(Refinement{predicate, &decl, prototype}));
    } else {
      throw fault(predicate, 0,
                  "only a parameter, a result, a variable, a field or a typedef can be refined");
    }
  }
  const auto* variable = dyn_cast<clang::VarDecl>(&decl);
  const bool at_top = decl.getDeclContext()->isFileContext();
  if (isa<clang::EnumConstantDecl>(decl) || (at_top && (variable || isa<clang::TypedefNameDecl>(decl))))
    files_[file].names.try_emplace(decl.getNameAsString(), &decl);
  if (variable && !variable->hasLocalStorage())
    declarations_[&linker_.resolve(*variable)].push_back(variable);
  if (const auto* function = dyn_cast<FunctionDecl>(&decl)) {
    declarations_[&linker_.resolve(*function)].push_back(function);
    for (const clang::ParmVarDecl* parameter : function->parameters())
      scan(static_cast<const clang::NamedDecl&>(*parameter), file);
  }
  const llvm::ArrayRef<clang::ParmVarDecl*> pointed_to = prototype_in(&decl);
  for (const clang::ParmVarDecl* parameter : pointed_to)
    scan(static_cast<const clang::NamedDecl&>(*parameter), file, pointed_to);
  if (const auto* inner = dyn_cast<clang::DeclContext>(&decl)) scan(*inner, file);
}

std::uint32_t Annotations::add_predicate(const clang::Attr& attribute, const clang::Expr* text, bool is_alias,
                                         std::uint32_t file) {
  const auto* literal = dyn_cast<clang::StringLiteral>(text->IgnoreParenCasts());
  if (literal == nullptr || literal->getCharByteWidth() != 1) {
    throw failure_at(Failure::Kind::Input, files_[file].reading.tree->getSourceManager(),
                     attribute.getLocation(), "a contract is written as a string");
  }
  literals_.push_back(literal);
  ir::Predicate& predicate = contracts.predicates.emplace_back(parse_(literal->getString().str(), is_alias));
  predicate.scope = file;
  predicate.where = locate(*files_[file].reading.tree, attribute.getRange());
  if (predicate.fault) throw fault(literals_.size() - 1, predicate.fault->at, predicate.fault->message);
  return literals_.size() - 1;
}

void Annotations::add_alias(std::uint32_t predicate) {
  const ir::Predicate& alias = contracts.predicates[predicate];
  const ir::Predicate& first =
      contracts.predicates[contracts.aliases.try_emplace({alias.scope, alias.name}, predicate).first->second];
  if (first.text != alias.text) {
    throw fault(predicate, alias.text.find(alias.name),
                "the alias '" + alias.name + "' is already defined at " +
                    linker_.unit.files[first.where.file].path + ":" + std::to_string(first.where.line));
  }
}

ir::Where Annotations::locate(const clang::ASTContext& tree, clang::SourceRange range) {
  const ir::Where start = linker_.where(tree, range.getBegin());
  if (start.line == 0 || range.getEnd().isInvalid()) return start;
  const clang::SourceManager& sources = tree.getSourceManager();
  const clang::SourceLocation last = sources.getExpansionRange(range.getEnd()).getEnd();
  const ir::Where end =
      linker_.where(tree, clang::Lexer::getLocForEndOfToken(last, 0, sources, tree.getLangOpts()));
  if (end.file == start.file && std::pair(end.line, end.column) > std::pair(start.line, start.column))
    contracts.ends.try_emplace({start.file, start.line, start.column}, end);
  return start;
}

Failure Annotations::fault(std::uint32_t predicate, std::uint32_t at, const std::string& message) const {
  const clang::ASTContext& tree = tree_of(predicate);
  const clang::StringLiteral& literal = *literals_[predicate];
  const clang::SourceLocation place =
      literal.getLocationOfByte(std::min(at, literal.getByteLength()), tree.getSourceManager(),
                                tree.getLangOpts(), tree.getTargetInfo());
  return failure_at(Failure::Kind::Input, tree.getSourceManager(), place, message);
}

const clang::ASTContext& Annotations::tree_of(std::uint32_t predicate) const {
  return *files_[contracts.predicates[predicate].scope].reading.tree;
}

Refinements Annotations::written_on(const clang::Decl& decl) const {
  const auto found = written_.find(&decl);
  return found == written_.end() ? Refinements() : found->second;
}

Refinements Annotations::without_repeats(Refinements refinements) const {
  std::set<std::string> seen;
  std::erase_if(refinements, [&](const Refinement& each) {
    return !seen.insert(contracts.predicates[each.predicate].text).second;
  });
  return refinements;
}

Refinements Annotations::of(QualType type) const {
  Refinements found;
  for (; const auto* named = type->getAs<clang::TypedefType>(); type = named->desugar()) {
    for (const clang::Decl* each : named->getDecl()->redecls()) found = joined(written_on(*each), found);
  }
  return without_repeats(found);
}

Refinements Annotations::of(const clang::ValueDecl& decl) const {
  const auto* variable = dyn_cast<clang::VarDecl>(&decl);
  if (variable == nullptr || variable->hasLocalStorage()) return written_on(decl);
  Refinements found;
  if (const auto known = declarations_.find(&linker_.resolve(*variable)); known != declarations_.end()) {
    for (const clang::ValueDecl* each : known->second) found = joined(found, written_on(*each));
  }
  return without_repeats(found);
}

Refinements Annotations::of_result(const FunctionDecl& function) const {
  Refinements found = of(function.getReturnType());
  if (const auto known = declarations_.find(&function); known != declarations_.end()) {
    for (const clang::ValueDecl* each : known->second)
      found = joined(joined(found, of(llvm::cast<FunctionDecl>(each)->getReturnType())), written_on(*each));
  }
  return without_repeats(found);
}

Refinements Annotations::of_parameter(const FunctionDecl& function, unsigned index) const {
  const auto known = declarations_.find(&function);
  if (known == declarations_.end()) return {};
  Refinements found;
  for (const clang::ValueDecl* each : known->second) {
    const auto parameters = llvm::cast<FunctionDecl>(each)->parameters();
    if (index < parameters.size())
      found = joined(joined(found, of(parameters[index]->getType())), written_on(*parameters[index]));
  }
  return without_repeats(found);
}

Refinements Annotations::of_parameter(const clang::Expr& callee, unsigned index) const {
  std::vector<const clang::Decl*> written;
  for (const clang::Expr* path = &callee; path != nullptr;) {
    written.push_back(path->getReferencedDeclOfCallee());
    const auto* element = dyn_cast<clang::ArraySubscriptExpr>(path->IgnoreParenImpCasts());
    const auto* unary = dyn_cast<clang::UnaryOperator>(path->IgnoreParenImpCasts());
    path = element ? element->getBase() : unary ? unary->getSubExpr() : nullptr;
  }
  for (QualType type : {callee.getType(), callee.getType()->getPointeeType()}) {
    for (; const auto* named = type.isNull() ? nullptr : type->getAs<clang::TypedefType>();
         type = named->desugar())
      written.push_back(named->getDecl());
  }
  Refinements found;
  for (const clang::Decl* each : written) {
    if (const auto parameters = prototype_in(each); index < parameters.size())
      found = joined(found, written_on(*parameters[index]));
  }
  return without_repeats(found);
}

bool Annotations::has_contract(const FunctionDecl& function) const {
  for (unsigned i = 0; i < function.getNumParams(); ++i) {
    if (!of_parameter(function, i).empty()) return true;
  }
  return !of_result(function).empty();
}

bool Annotations::is_refined_within(QualType type) const {
  if (!of(type).empty()) return true;
  if (const clang::ArrayType* array = files_[0].reading.tree->getAsArrayType(type))
    return is_refined_within(array->getElementType());
  const clang::RecordDecl* record = type->getAsRecordDecl();
  return record != nullptr && llvm::any_of(record->fields(), [&](const clang::FieldDecl* field) {
           return written_.contains(field) || is_refined_within(field->getType());
         });
}

const clang::NamedDecl* Annotations::lookup(std::uint32_t predicate, const std::string& name) const {
  const auto& names = files_[contracts.predicates[predicate].scope].names;
  const auto found = names.find(name);
  return found == names.end() ? nullptr : found->second;
}

/// Only Clang knows what a macro such as `((size_t)-1)` comes to, so the file is read again with a use of
/// each.
const std::map<std::string, Value>& Annotations::constants_of(std::uint32_t file) {
  auto& [reading, names, constants] = files_[file];
  if (constants) return *constants;
  std::set<std::string> wanted;
  const std::function<void(llvm::StringRef)> want = [&](llvm::StringRef name) {
    const clang::MacroInfo* macro = reading.macros->getMacroInfo(reading.macros->getIdentifierInfo(name));
    if (macro == nullptr || !wanted.insert(name.str()).second) return;
    for (const clang::Token& token : macro->tokens()) {
      if (token.is(clang::tok::identifier)) want(token.getIdentifierInfo()->getName());
    }
  };
  for (const ir::Predicate& predicate : contracts.predicates) {
    for (const ir::Predicate::Node& node : predicate.nodes) want(node.word);
  }
  constexpr llvm::StringRef prefix = "hone_value_of_";
  std::string uses = "\n";
  for (const std::string& name : wanted)
    uses.append("void ").append(prefix).append(name).append("(void) { (").append(name).append("); }\n");
  clang::ASTContext& tree = reading.again_with(uses);
  std::map<std::string, Value>& values = constants.emplace();
  for (const clang::Decl* decl : tree.getTranslationUnitDecl()->decls()) {
    const auto* function = dyn_cast<FunctionDecl>(decl);
    const auto* body = function && function->getName().starts_with(prefix)
                           ? llvm::dyn_cast_or_null<clang::CompoundStmt>(function->getBody())
                           : nullptr;
    const auto* use = body && body->size() == 1 ? dyn_cast<clang::Expr>(body->body_front()) : nullptr;
    if (use && !use->containsErrors())
      values[function->getName().substr(prefix.size()).str()] = constant_value(*use, tree, linker_.layout);
  }
  return values;
}

Annotations::Macro Annotations::macro(std::uint32_t predicate, const std::string& name) {
  const std::uint32_t file = contracts.predicates[predicate].scope;
  clang::Preprocessor& macros = *files_[file].reading.macros;
  const clang::IdentifierInfo* identifier = macros.getIdentifierInfo(name);
  const clang::MacroInfo* last = macros.getMacroInfo(identifier);
  const clang::SourceLocation here =
      macros.getSourceManager().getExpansionLoc(literals_[predicate]->getBeginLoc());
  const clang::MacroInfo* macro = macros.getMacroDefinitionAtLoc(identifier, here).getMacroInfo();
  if (macro == nullptr) macro = last;
  if (macro == nullptr) return {};
  const bool is_plain = macro->getNumTokens() == 1;
  if (macro == last && macro->isObjectLike() && !is_plain) {
    const auto& constants = constants_of(file);
    if (const auto found = constants.find(name); found != constants.end() && found->second)
      return {found->second};
  }
  std::string text = "macro(";
  for (const clang::IdentifierInfo* parameter : macro->params())
    text += (text.ends_with('(') ? "" : ", ") + parameter->getName().str();
  text += ") {";
  for (const clang::Token& token : macro->tokens()) text += " " + macros.getSpelling(token);
  return {nullptr, parse_(text + " }", true), macro->isFunctionLike()};
}

}  // namespace hone::c::front
