// Contracts: the obligations of calls and returns, and how one is drawn.

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

using clang::FunctionDecl;

/// Lets a refinement of a function see its parameters, by the names of the declaration that it is written on.
auto parameters(std::vector<Operand> values) {
  return [values = std::move(values)](const Refinement& refinement,
                                      const std::string& name) -> std::optional<Operand> {
    const llvm::ArrayRef<clang::ParmVarDecl*> named = parameters_of(refinement);
    for (unsigned i = 0; i < named.size() && i < values.size(); ++i) {
      if (named[i]->getName() == name) return values[i];
    }
    return std::nullopt;
  };
}

std::string name_of(const FunctionDecl& function, unsigned index) {
  for (const FunctionDecl* each : function.redecls()) {
    if (index < each->getNumParams() && !each->getParamDecl(index)->getName().empty())
      return each->getParamDecl(index)->getNameAsString();
  }
  return "argument" + std::to_string(index + 1);
}

}  // namespace

ir::Phrase Body::phrase(const Expr& node) const {
  const clang::SourceManager& sources = file_->getSourceManager();
  const Expr& bare = *node.IgnoreParenImpCasts();
  std::string text = clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(bare.getSourceRange()),
                                                 sources, file_->getLangOpts())
                         .str();
  if (text.empty()) {
    llvm::raw_string_ostream stream(text);
    bare.printPretty(stream, nullptr, file_->getPrintingPolicy());
  }
  return {text,
          "<" + text + ">" + (bare.HasSideEffects(*file_) ? bare.getBeginLoc().printToString(sources) : "")};
}

std::vector<ir::Claim> Body::known_of(const Expr& node) {
  const Expr& bare = *node.IgnoreParenImpCasts();
  const Value somewhere = load(integer(0, pointer_type()), pointer_type());
  Surroundings where{predicates().at(somewhere, bare.getType(), ""), locals(), somewhere};
  where.self.phrase = phrase(bare);
  Refinements found =
      bare.isGLValue() && !bare.getType()->isArrayType() ? notes().of(bare.getType()) : Refinements();
  const auto* call = dyn_cast<clang::CallExpr>(&bare);
  const clang::VarDecl* variable = variable_in(&bare);
  if (const auto* parameter = llvm::dyn_cast_or_null<clang::ParmVarDecl>(variable);
      parameter && definition_) {
    if (!changed_.contains(parameter))
      found = notes().of_parameter(*definition_, parameter->getFunctionScopeIndex());
    where.names = parameters(own_parameters());
  } else if (variable != nullptr && !bare.getType()->isArrayType()) {
    found = Annotations::joined(found, notes().of(*variable));
  } else if (const auto* access = dyn_cast<clang::MemberExpr>(&bare);
             access != nullptr && !bare.getType()->isArrayType()) {
    found = Annotations::joined(notes().of(bare.getType()), notes().of(*access->getMemberDecl()));
    where.prefix = prefix_of(*access);
  } else if (call && call->getDirectCallee()) {
    const FunctionDecl& callee = linker_.resolve(*call->getDirectCallee());
    std::vector<Operand> arguments;
    for (const Expr* argument : call->arguments())
      arguments.emplace_back(predicates().at(somewhere, argument->getType(), "")).phrase = phrase(*argument);
    if (arguments.size() >= callee.getNumParams()) found = notes().of_result(callee);
    where.names = parameters(arguments);
  }
  std::vector<ir::Claim> claims;
  for (const Refinement& each : found) claims.push_back(predicates().meaning(each, where, false).claim);
  return claims;
}

/// A constant goes by the `name` of where it is put.
Body::Given Body::given(const Value& value, QualType type, const Expr* source, const std::string& name) {
  Given result{{value, type, {name, "<put in " + name + ">"}}};
  if (source == nullptr) return result;
  result.source = source;
  result.where = locate(*source);
  const clang::VarDecl* variable = variable_in(source);
  const bool stays = variable != nullptr && variable->isLocalVarDecl() && variable->hasInit() &&
                     !changed_.contains(variable);
  Expr::EvalResult constant;
  const Expr& plain = *(stays ? variable->getInit() : source);
  const bool is_known = plain.getType()->isArithmeticType() && plain.EvaluateAsRValue(constant, *file_) &&
                        !constant.HasSideEffects && !constant.HasUndefinedBehavior;
  if (variable || !is_known) result.operand.phrase = phrase(*source);
  if (is_known)
    result.known = result.operand.phrase.text + " == " +
                   (constant.Val.isInt() ? llvm::toString(constant.Val.getInt(), 10) : phrase(plain).text);
  return result;
}

void Body::require(const std::vector<Meaning>& meanings, const Given& subject,
                   llvm::function_ref<void()> repair) {
  if (meanings.empty()) return;
  ir::Obligation obligation{subject.where.value_or(where), id(), {}, {}, subject.known};
  if (subject.source) obligation.found = known_of(*subject.source);
  Value holds = integer(1, kBool);
  std::vector<Operand> shown;
  for (const Meaning& each : meanings) {
    allow_for_recursion(each);
    holds = both(holds, each.holds);
    obligation.expected.push_back(each.claim);
    llvm::append_range(shown, each.names);
  }
  visit_all(subject.source, [&](const clang::Stmt& node) {
    const auto* use = dyn_cast<clang::DeclRefExpr>(&node);
    const auto* named = use ? dyn_cast<clang::VarDecl>(use->getDecl()) : nullptr;
    if (named && (locals_.contains(named) || !named->hasLocalStorage()) &&
        named->getType()->isArithmeticType())
      shown.push_back(predicates().at(variable(*use), named->getType(), named->getNameAsString()));
  });
  require(std::move(obligation), holds, shown, repair);
}

void Body::require(ir::Obligation obligation, const Value& holds, const std::vector<Operand>& shown,
                   llvm::function_ref<void()> repair) {
  std::vector<ir::Obligation>& all = notes().contracts.obligations;
  const ir::Where outer = std::exchange(where, obligation.where);
  when(negation(holds), [&] {
    for (const Operand& each : shown) {
      // The parts of a sum say more than its value.
      const bool is_place = each.phrase.text.find_first_of(" =<+/%?|") == std::string::npos;
      if (!is_place || each.type.isNull() || !layout_.scalar(each.type)) continue;
      const Value copy = temporary(each.value->type);
      store(copy, each.value);
      obligation.shown.push_back({each.phrase.text, static_cast<ObjectId>(copy->number)});
    }
    emit({Kind::Violate, {}, std::ssize(all)});
    const std::size_t before = function.edges.size();
    if (repair) repair();
    // The program does not make these writes, so they order nothing.
    for (ir::Function::Edge& edge : std::span(function.edges).subspan(before))
      edge.instruction.initialises = true;
  });
  all.push_back(std::move(obligation));
  where = outer;
}

Value Body::granted(const Assumption& assumption) {
  if (!assumption.unexpanded.empty())
    emit({.kind = Kind::Excess, .text = "the recursion of the alias " + assumption.unexpanded});
  return assumption.condition;
}

void Body::allow_for_recursion(const Meaning& meaning) {
  if (!meaning.assumed.unexpanded.empty()) when(meaning.recurses, [&] { granted(meaning.assumed); });
}

std::vector<Meaning> Body::meanings(const Refinements& refinements, const Surroundings& where) {
  std::vector<Meaning> all;
  for (const Refinement& each : refinements) {
    for (const Assumption& fact : all.emplace_back(predicates().meaning(each, where)).facts)
      assume(granted(fact));
  }
  return all;
}

void Body::take_for_granted(const Refinements& refinements, const Surroundings& where) {
  for (const Meaning& each : meanings(refinements, where)) assume(granted(each.assumed));
}

std::vector<Operand> Body::own_parameters() {
  std::vector<Operand> values;
  for (const clang::ParmVarDecl* parameter : definition_->parameters())
    values.push_back(
        predicates().at(address(locals_.at(parameter)), parameter->getType(), parameter->getNameAsString()));
  return values;
}

void Body::assume_contract(const FunctionDecl& function) {
  definition_ = &function;
  const std::vector<Operand> values = own_parameters();
  for (unsigned i = 0; i < values.size(); ++i)
    take_for_granted(notes().of_parameter(function, i), {values[i], parameters(values)});
}

void Body::begin_contract() {
  visit_all(definition_->getBody(), [&](const clang::Stmt& node) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(&node);
    const auto* unary = dyn_cast<clang::UnaryOperator>(&node);
    if (binary && binary->isAssignmentOp()) changed_.insert(variable_in(binary->getLHS()));
    if (unary && (unary->isIncrementDecrementOp() || unary->getOpcode() == clang::UO_AddrOf))
      changed_.insert(variable_in(unary->getSubExpr()));
  });
  if (notes().of_result(*definition_).empty()) return;
  on_entry_ = own_parameters();
  for (unsigned i = 0; i < on_entry_.size(); ++i) {
    Operand& parameter = on_entry_[i];
    if (parameter.type->isRecordType() || changed_.contains(definition_->getParamDecl(i)))
      parameter.value = pin_whole(parameter.value, parameter.type);
  }
}

void Body::check_result(const Expr* result) {
  check_dangling();
  const QualType type = definition_->getReturnType();
  Value value = function.result ? load(address(*function.result), layout_.held_as(type)) : nullptr;
  if (type->isRecordType()) value = load(address(function.parameters.front()), pointer_type());
  if (result && type->isPointerType()) {
    hand_over(value, *result, type);
    if (!notes().is_refined_within(type->getPointeeType())) emit({Kind::Return, {value}});
  }
  const Given subject = given(value, type, value ? result : nullptr, "result");
  const std::vector<Meaning> all =
      meanings(notes().of_result(*definition_), {subject.operand, parameters(on_entry_)});
  require(all, subject);
  if (!all.empty() && result == nullptr && value) notes().contracts.obligations.back().is_written = false;
}

Value Body::call_by_contract(const FunctionDecl& callee, const Call& call) {
  if (!accepts(callee, call, false))
    return unsupported("a call that does not fit the declaration of " + callee.getNameAsString());
  if (llvm::any_of(call.arguments, [](const Argument& each) {
        return has_pointer(each.type->isPointerType() ? each.type->getPointeeType() : each.type);
      }))
    check_dangling();
  std::vector<Given> arguments;
  std::vector<Operand> values;
  Call pinned = call;
  for (unsigned i = 0; i < callee.getNumParams(); ++i) {
    Argument& argument = pinned.arguments[i];
    const QualType type = callee.getParamDecl(i)->getType();
    argument.value = pin_whole(argument.value, argument.type);
    if (type->isPointerType() && is_pointer(argument.value->type))
      require_usable(argument, type->getPointeeType());
    const Value value = convert(argument.value, layout_.held_as(type));
    values.push_back(
        arguments.emplace_back(given(value, type, call.source->getArg(i), name_of(callee, i))).operand);
  }
  for (unsigned i = 0; i < values.size(); ++i)
    require(meanings(notes().of_parameter(callee, i), {values[i], parameters(values)}), arguments[i]);
  const QualType type = callee.getReturnType();
  const Value result =
      linker_.is_defined(callee) ? call_summary(callee, pinned) : call_external(callee, pinned);
  after_call(callee, call);
  const Operand self{type->isVoidType() ? nullptr : convert(result, layout_.held_as(type)), type};
  const Surroundings promise{self, parameters(values)};
  const Value can_be_met =
      linker_.is_defined(callee) ? integer(1, kBool) : has_witness(notes().of_result(callee), promise);
  when(negation(can_be_met), [&] {
    emit({.kind = Kind::Excess,
          .text = "a result of " + callee.getNameAsString() + ", whose contract perhaps nothing can meet"});
  });
  when(can_be_met, [&] { take_for_granted(notes().of_result(callee), promise); });
  return result;
}

/// The refinements in the type of a function pointer speak for every function that it may lead to.
void Body::check_by_type(const Call& call) {
  const QualType callee = call.source->getCallee()->getType()->getPointeeType();
  const auto* type = callee.isNull() ? nullptr : callee->getAs<clang::FunctionProtoType>();
  if (type == nullptr || call.arguments.size() < type->getNumParams()) return;
  std::vector<Given> arguments;
  std::vector<Operand> values;
  for (unsigned i = 0; i < type->getNumParams(); ++i) {
    const QualType wanted = type->getParamType(i);
    arguments.push_back(given(convert(call.arguments[i].value, layout_.held_as(wanted)), wanted,
                              call.source->getArg(i), "argument" + std::to_string(i + 1)));
    values.push_back(arguments.back().operand);
  }
  for (unsigned i = 0; i < values.size(); ++i) {
    const Refinements wanted = Annotations::joined(notes().of(type->getParamType(i)),
                                                   notes().of_parameter(*call.source->getCallee(), i));
    require(meanings(wanted, {values[i], parameters(values)}), arguments[i]);
  }
}

Value Body::call_summary(const FunctionDecl& callee, const Call& call) {
  ir::Instruction summary{
      .kind = Kind::Summary, .number = linker_.call(callee), .text = callee.getNameAsString()};
  for (unsigned i = 0; i < call.arguments.size(); ++i) {
    const Argument& argument = call.arguments[i];
    const QualType target = argument.type->getPointeeType();
    const bool leads_on = has_pointer(target.isNull() ? argument.type : target);
    if (leads_on || (!target.isNull() && !is_read_only(callee, i))) {
      summary.operands.insert(summary.operands.begin() + static_cast<std::ptrdiff_t>(summary.writable++),
                              argument.value);
    } else if (!target.isNull()) {
      summary.operands.push_back(argument.value);
    }
  }
  emit(std::move(summary));
  if (callee.isNoReturn()) stop(Kind::Exit);
  return any_result(callee, *call.source);
}

Value Body::invoke_modular(const FunctionDecl& callee, const Call& call) {
  if (function.is_library && linker_.is_library(callee.getASTContext())) return invoke_plainly(callee, call);
  before_call(callee, call);
  const bool is_defined = linker_.is_defined(callee);
  const auto can_write = [&](const Argument& each) {
    return has_pointer(each.type) && !is_read_only(callee, &each - call.arguments.data()) &&
           !is_literal(each.value);
  };
  // A function that is defined is checked by itself, and one with a contract is trusted.
  const Scope scope = is_defined || notes().has_contract(callee) ? Scope::Locals
                      : Linker::is_standard(callee)              ? Scope::All
                                                                 : Scope::Variables;
  const bool writes = llvm::any_of(call.arguments, can_write);
  if (!is_defined && listed("free fclose realloc", callee.getName()) &&
      (takes(call, "p") || takes(call, "pi")))
    return release(callee, call);
  Value result;
  preserve(writes ? naming(nullptr, scope) : std::vector<Said>(), 0, [&] {
    result = notes().has_contract(callee) ? call_by_contract(callee, call) : invoke_plainly(callee, call);
  });
  if (!is_defined && !notes().has_contract(callee)) after_call(callee, call);
  return result;
}

}  // namespace hone::c::front
