#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/uppaal/detail/elaborator.h"

namespace hone::detail::uppaal {
namespace {

using Role = Column::Role;

bool always_returns(const Statement& statement) {
  if (statement.kind == Statement::Kind::Block) return std::ranges::any_of(statement.parts, always_returns);
  return statement.kind == Statement::Kind::Return ||
         (statement.kind == Statement::Kind::If &&
          std::ranges::count_if(statement.parts, always_returns) == 2);
}

bool is_reference(const Declarator& parameter, const Type& type) {
  return parameter.reference || !type.only_numbers;
}

}  // namespace

void Elaborator::declare_function(const Function& function, Scope& scope) {
  const Token& name = function.result.name;
  Callable callable{&function, {&scope, scope.view().size + 1}, type_of(*function.result.type, scope), {}};
  if (!function.result.dimensions.empty() ||
      (callable.result->kind != Type::Kind::Void && !callable.result->only_numbers))
    throw name.error("a function cannot return this type");
  for (const Declarator& parameter : function.parameters)
    callable.parameters.push_back(type_of(parameter, scope));

  const std::string_view word = name.text.substr(name.text.starts_with("__") ? 2 : 0);
  if (word == "before_update" || word == "after_update") unsupported(name, word);
  const auto is_empty = [](const TypeRef& type) { return empty_range_in(*type) != nullptr; };
  if (is_empty(callable.result) || std::ranges::any_of(callable.parameters, is_empty)) {
    callable.pure = false;
    scope.declare(name, std::move(callable));
    return;
  }

  // A trial with unknown arguments finds the errors of a function that is never called, and its side effects.
  const std::size_t writes = storage_->accesses().writes;
  code_->try_out([&] {
    Scope own(scope.view());
    own.declare(name, callable);
    Scope inner(own.view());
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      const Declarator& parameter = function.parameters[i];
      const TypeRef& type = callable.parameters[i];
      Place place =
          storage_->create(type, std::string(parameter.name.text),
                           is_reference(parameter, *type) ? Role::Unknown : Role::Local, parameter.name);
      place.read_only = type->constant;
      inner.declare(parameter.name, place);
    }
    inline_body(callable, inner, name);
  });
  callable.pure = storage_->accesses().writes == writes;
  scope.declare(name, std::move(callable));
}

/// `is_stable` promises that neither the variable nor `initial` changes while the name lives.
Place Elaborator::local(const TypeRef& type, const Token& name, const Operand& initial, const Token& at,
                        bool is_stable) {
  if (is_stable && type->is_number())
    return storage_->alias(
        type, name.text,
        storage_->convert(*type, integer(initial, at), at, "the value assigned to " + in_quotes(name.text)));
  Place place = storage_->create(type, std::string(name.text), Role::Local, name);
  assign(place, initial, at);
  place.read_only = type->constant;
  return place;
}

/// `is_stable` promises that nothing outside the function changes during the call.
Place Elaborator::pass(const Callable& callable, std::size_t index, const Operand& argument, const Token& at,
                       bool is_stable) {
  const Declarator& parameter = callable.function->parameters[index];
  const TypeRef& type = callable.parameters[index];
  const auto* given = std::get_if<Place>(&argument);
  const bool takes_copy = type->constant && (given == nullptr || !same_shape(*given->type, *type));
  if (is_reference(parameter, *type) && !takes_copy) {
    const Place place = referent(argument, *type, at);
    return is_stable ? place : storage_->pinned(place);
  }
  const bool stays = !callable.function->written.contains(parameter.name.text);
  return local(type, parameter.name, argument, at,
               stays && (is_stable || (type->is_number() && integer(argument, at).is_constant())));
}

Operand Elaborator::call(const Syntax& phrase, const Scope& scope) {
  const Syntax& callee = *phrase.children[0];
  const Token& at = phrase.start;
  const Phrases arguments = items(phrase);
  if (shape(callee) == Shape::Name && scope.find(at.text) == nullptr) {
    if (is_floating(at, scope) || (at.text == "abs" && tests_double(arguments, scope))) {
      evaluate(arguments, scope);
      return Untracked();
    }
    if (at.text == "abs" && arguments.size() == 1) {
      const Integer number = integer(*arguments[0], scope);
      const Integer larger =
          apply(*code_, ">?", at, number, apply(*code_, "-", at, code_->constant(0), number));
      return Integer{larger.term, {std::max<std::int64_t>(larger.range.low, 0), larger.range.high}};
    }
  }
  const auto* callable = std::get_if<Callable>(symbol(callee, scope));
  if (callable == nullptr) throw at.error(in_quotes(at.text) + " is no function");
  const Function& function = *callable->function;
  if (std::ranges::any_of(frames_, [&](const Frame& frame) { return frame.callable->function == &function; }))
    unsupported(at, "recursion");
  if (arguments.size() != function.parameters.size()) {
    throw at.error(absl::StrCat("expected ", function.parameters.size(), " arguments for ",
                                in_quotes(function.result.name.text), ", found ", arguments.size()));
  }
  const bool is_stable = callable->pure && !may_assign(phrase, scope);
  Scope inner(callable->view);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (function.parameters[i].reference && !callable->parameters[i]->constant &&
        shape(*arguments[i]) == Shape::Conditional)
      unsupported(arguments[i]->sign, "a conditional as a reference");
    inner.declare(function.parameters[i].name,
                  pass(*callable, i, value(*arguments[i], scope), arguments[i]->start, is_stable));
  }
  return inline_body(*callable, inner, at);
}

void Elaborator::call_plain(const Callable& callable) {
  const Token& name = callable.function->result.name;
  if (!callable.parameters.empty()) unsupported(name, in_quotes(name.text) + " with parameters");
  Scope inner(callable.view);
  inline_body(callable, inner, name);
}

// What a function does under a test of a double is not known, so it must neither fail nor change what is
// followed.
void Elaborator::lower_body(const Callable& callable, Scope& scope) {
  const Function& function = *callable.function;
  const Token& name = function.result.name;
  const Frame& frame = frames_.back();
  const std::size_t writes = storage_->accesses().writes;
  const std::size_t known = hazards();
  const Code::Block code = code_->collect([&] { lower_block(function.body, scope); });
  if (!frame.test_of_double) {
    code_->emit(code);
    if (callable.result->kind != Type::Kind::Void &&
        function.body.parts.back().kind != Statement::Kind::Return)
      code_->require(is_nonzero(*code_, frame.jump.value()), name,
                     in_quotes(name.text) + " ends without a value");
    return;
  }
  const auto is_followed = [](const Type& type) {
    return type.kind != Type::Kind::Void && type.kind != Type::Kind::Double;
  };
  bool matters = is_followed(*callable.result) || storage_->accesses().writes != writes ||
                 hazards() != known ||
                 (callable.result->kind != Type::Kind::Void && !always_returns(function.body));
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const Type& type = *callable.parameters[i];
    matters = matters || (function.parameters[i].reference && is_followed(type) && !type.constant);
  }
  if (matters) refuse_double(*frame.test_of_double);
}

Operand Elaborator::inline_body(const Callable& callable, Scope& scope, const Token& at) {
  const Nesting nesting(depth_, at);
  const Function& function = *callable.function;
  const Token& name = function.result.name;
  const TypeRef& type = callable.result;
  const bool has_result = type->kind != Type::Kind::Void;
  if (has_result && function.returns == 0) throw name.error(in_quotes(name.text) + " returns no value");
  const bool ends_in_return =
      function.returns > 0 && function.body.parts.back().kind == Statement::Kind::Return;
  Frame& frame = frames_.emplace_back(Frame{&callable});
  if (function.returns > (ends_in_return ? 1 : 0) || function.has_breaks) {
    frame.jump = code_->temporary({0, static_cast<int>(function.has_breaks ? Jump::Continue : Jump::Return)});
    code_->assign(frame.jump->term, code_->constant(0).term);
  }
  if (has_result && (frame.jump || !type->is_number()))
    frame.result = storage_->create(type, std::string(name.text) + "()", Role::Local, at);
  lower_body(callable, scope);
  Operand result = std::move(frame.result);
  frames_.pop_back();
  if (auto* place = std::get_if<Place>(&result)) place->read_only = true;
  return result;
}

}  // namespace hone::detail::uppaal
