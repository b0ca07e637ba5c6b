#include "hone/formalisms/sysml/detail/problem.h"

#include <algorithm>

#include "hone/formalisms/sysml/spelling.h"

namespace hone::sysml::detail {
namespace {

constexpr std::string_view kOtherText = "other ";

std::optional<Number> index_of_text(const Problem& problem, std::string_view text) {
  if (text.size() >= 2 && text.starts_with('"') && text.ends_with('"'))
    text = text.substr(1, text.size() - 2);
  const auto known = std::ranges::find(problem.texts, text);
  if (known != problem.texts.end()) return known - problem.texts.begin();
  if (text.starts_with(kOtherText)) {
    const std::string_view digits = text.substr(kOtherText.size(), text.find('+') - kOtherText.size());
    Number index = Number::parse(digits).value_or(0).floor() + std::ssize(problem.texts) - 1;
    if (index >= std::ssize(problem.texts) && text_at(problem, index) == text) return index;
  }
  // Any other string has a number of its own, far from those that a search tries.
  Number index = Number::power_of_two(64);
  for (const char letter : text) index = index * 256 + static_cast<unsigned char>(letter);
  return index;
}

}  // namespace

std::string text_at(const Problem& problem, const Number& index) {
  if (index >= 0 && index < std::ssize(problem.texts))
    return problem.texts[static_cast<std::size_t>(index.to_int64().value_or(0))];
  std::string other = std::string(kOtherText) + (index - std::ssize(problem.texts) + 1).to_string();
  while (std::ranges::count(problem.texts, other) > 0) other += '+';
  return other;
}

Measure measure_of(const Problem& problem, const Input& input, const Number& value) {
  Measure measure{input.name, value, input.unit};
  if (input.kind == Input::Kind::Boolean) measure.value = value != 0;
  if (input.kind == Input::Kind::String) measure.value = '"' + text_at(problem, value) + '"';
  if (!input.literals.empty()) measure.value = std::string(name_of(input.literal(value)));
  return measure;
}

std::optional<Number> value_of(const Problem& problem, const Input& input, const Measure& measure) {
  if (const bool* truth = std::get_if<bool>(&measure.value))
    return input.kind == Input::Kind::Boolean ? std::optional<Number>(*truth ? 1 : 0) : std::nullopt;
  if (const Number* number = std::get_if<Number>(&measure.value)) {
    const bool fits = input.is_number() && (input.kind == Input::Kind::Real || number->is_integer()) &&
                      *number >= input.least.value_or(*number) && *number <= input.most.value_or(*number);
    return fits && (measure.unit.empty() || measure.unit == input.unit) ? std::optional(*number)
                                                                        : std::nullopt;
  }
  const auto& text = std::get<std::string>(measure.value);
  if (input.kind == Input::Kind::String) return index_of_text(problem, text);
  const auto literal =
      std::ranges::find(input.literals, text, [](const Element* at) { return name_of(*at); });
  return literal == input.literals.end() ? std::nullopt
                                         : std::optional<Number>(literal - input.literals.begin());
}

Term is_well_typed(Context& ctx, const Input& input) {
  std::vector<Term> facts;
  if (input.least) facts.push_back(ctx.le(ctx.integer(*input.least), input.variable));
  if (input.most) facts.push_back(ctx.le(input.variable, ctx.integer(*input.most)));
  if (!input.literals.empty()) {
    facts.push_back(ctx.le(ctx.integer(0), input.variable));
    facts.push_back(ctx.lt(input.variable, ctx.integer(std::ssize(input.literals))));
  }
  return ctx.all(facts);
}

}  // namespace hone::sysml::detail
