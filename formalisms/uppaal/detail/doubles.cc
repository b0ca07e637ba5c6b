// The part of `Elaborator` that leaves out doubles, as long as nothing else depends on them.

#include "hone/formalisms/uppaal/detail/elaborator.h"

namespace hone::detail::uppaal {

bool Elaborator::is_untracked(const Operand& operand) {
  const auto* place = std::get_if<Place>(&operand);
  return place == nullptr ? std::holds_alternative<Untracked>(operand)
                          : place->type->kind == Type::Kind::Double;
}

void Elaborator::refuse_double(const Token& at) {
  unsupported(at, "a double or a hybrid clock that a guard, a query or another variable depends on");
}

bool Elaborator::is_floating(const Token& name, const Scope& scope) {
  return scope.find(name.text) == nullptr &&
         (name.text.starts_with("random_") ||
          is_listed(
              name.text,
              "M_PI M_PI_2 M_PI_4 M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 "
              "M_SQRT1_2 FLT_MIN FLT_MAX DBL_MIN DBL_MAX acos acosh asin asinh atan atan2 atanh cbrt ceil "
              "copysign cos cosh erf erfc exp exp2 expm1 fabs fdim fint floor fma fmax fmin fmod "
              "fpclassify hypot ilogb isfinite isinf isnan isnormal isunordered ldexp lgamma ln log log10 "
              "log1p log2 logb nextafter pow random round signbit sin sinh sqrt tan tanh tgamma trunc"));
}

bool Elaborator::tests_double(const Phrases& test, const Scope& scope) {
  if (test.size() != 1) return false;
  bool found = false;
  for_each_phrase(*test[0], [&](const Syntax& part) {
    const Symbol* symbol = shape(part) == Shape::Name ? scope.find(part.start.text) : nullptr;
    const Type* type = nullptr;
    if (const auto* place = std::get_if<Place>(symbol)) type = place->type.get();
    if (const auto* callable = std::get_if<Callable>(symbol)) type = callable->result.get();
    while (type != nullptr && type->element) type = type->element.get();
    found = found || shape(part) == Shape::Fraction ||
            (type != nullptr && type->kind == Type::Kind::Double) ||
            (shape(part) == Shape::Name && is_floating(part.start, scope));
  });
  return found && !may_assign(*test[0], scope);
}

void Elaborator::lower_operands(const Syntax& phrase, const Scope& scope) {
  const Nesting nesting(depth_, phrase.start);
  const bool only_combines = shape(phrase) == Shape::Parentheses ||
                             (shape(phrase) >= Shape::Not && shape(phrase) <= Shape::Conditional &&
                              shape(phrase) != Shape::Arithmetic);
  if (!only_combines) {
    value(phrase, scope);
    return;
  }
  for (const Syntax* operand : phrase.children) lower_operands(*operand, scope);
}

void Elaborator::pass_over(const Syntax& phrase, const Scope& scope) {
  const std::size_t known = hazards();
  code_->collect([&] { lower_operands(phrase, scope); });
  if (may_assign(phrase, scope) || hazards() != known) refuse_double(phrase.start);
}

Operand Elaborator::chosen_by_double(const Syntax& conditional, const Scope& scope) {
  pass_over(conditional, scope);
  return Untracked();
}

// `lower_body` drops all code of the function, or refuses it.
void Elaborator::lower_on_double(const Statement& statement, const Scope& scope) {
  pass_over(*statement.expressions[0], scope);
  for (const Statement& part : statement.parts) {
    if (!lower_apart(part, scope).empty() && !frames_.back().test_of_double)
      frames_.back().test_of_double = statement.expressions[0]->start;
  }
}

}  // namespace hone::detail::uppaal
