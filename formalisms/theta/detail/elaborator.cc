#include "hone/formalisms/theta/detail/elaborator.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/theta/detail/operations.h"

namespace hone::detail::theta {

using Shape = Construct::Shape;

Declaration parse_declaration(Parser& parser) {
  const Token name = parser.expect_name();
  parser.expect(":");
  return {name, &parser.parse(kType)};
}

std::vector<Declaration> parse_parameters(Parser& parser) {
  if (!parser.accept("(") || parser.accept(")")) return {};
  std::vector parameters{parse_declaration(parser)};
  while (parser.accept(",")) parameters.push_back(parse_declaration(parser));
  parser.expect(")");
  return parameters;
}

void Elaborator::declare(const Token& name, Term meaning) {
  if (!names_.declare(name.text, meaning)) throw name.error(in_quotes(name.text) + " is declared already");
}

Term Elaborator::add_temporary(std::vector<Variable>& model, std::string_view name, Sort sort,
                               Position origin) {
  model.push_back({ctx_->variable(variable_names_.claim(name), sort), origin, Variable::Role::Temporary});
  return model.back().term;
}

Term Elaborator::declare_variable(std::vector<Variable>& model, const Declaration& declaration,
                                  Variable::Role role) {
  const Term variable =
      add_temporary(model, declaration.name.text, type(*declaration.type), declaration.name.position());
  model.back().role = role;
  declare(declaration.name, variable);
  return variable;
}

void Elaborator::add_unspecified(std::vector<Variable>& model) const {
  model.insert(model.end(), terms_.unspecified().begin(), terms_.unspecified().end());
}

void Elaborator::declare_enumeration(const Token& name, std::span<const Token> literals) {
  // Evidence spells sorts as SMT-LIB does, so an enumeration must not pass for a built-in one.
  const bool built_in = name.text == "Bool" || name.text == "Int";
  std::vector<std::string> names;
  for (const Token& literal : literals) names.emplace_back(literal.text);
  const Sort sort = ctx_->enum_sort(std::string(name.text) + (built_in ? "#2" : ""), names);
  if (!enumerations_.emplace(name.text, sort).second)
    throw name.error("the type " + in_quotes(name.text) + " is declared already");
  for (std::size_t i = 0; i < literals.size(); ++i) {
    const Term constant = ctx_->constant(sort, static_cast<std::int64_t>(i));
    const std::string& qualified = qualified_names_.emplace_back(std::string(name.text) + "." + names[i]);
    if (!literals_.emplace(qualified, std::vector{constant}).second)
      throw literals[i].error(in_quotes(qualified) + " is declared already");
    literals_[literals[i].text].push_back(constant);
  }
}

Term Elaborator::resolve(const Token& name, std::optional<Sort> hint) const {
  const auto found = literals_.find(name.text);
  const auto candidates = found == literals_.end() ? std::span<const Term>() : found->second;
  const auto fitting =
      std::ranges::find_if(candidates, [&](Term literal) { return ctx_->sort(literal) == hint; });
  if (fitting != candidates.end()) return *fitting;
  if (const Term* meaning = names_.find(name.text)) return *meaning;
  if (candidates.empty()) throw name.error("unknown name " + in_quotes(name.text));
  if (candidates.size() == 1) return candidates[0];
  throw name.error(absl::StrCat("several types have the literal ", in_quotes(name.text),
                                "; write its type before it, as in ", ctx_->sort(candidates[0]).enum_name(),
                                ".", std::string(name.text)));
}

Sort Elaborator::type(const Syntax& syntax, std::uint32_t depth) {
  if (depth > Sort::kMaxArrayNesting)
    throw syntax.start.error(absl::StrCat("array types nest at most ", Sort::kMaxArrayNesting, " deep"));
  switch (shape(syntax)) {
    case Shape::BoolType: return Sort::boolean();
    case Shape::IntType: return Sort::integer();
    case Shape::RatType: return Sort::real();
    case Shape::BitsType: return bits_sort(syntax.tokens[0]);
    case Shape::FloatType: return float_sort(syntax.tokens[0], syntax.tokens[1]);
    case Shape::ArrayType: {
      const Sort index = type(*syntax.children[0], depth + 1);
      const Sort element = type(*syntax.children[1], depth + 1);
      return located(*syntax.start.source, syntax.start.offset(),
                     [&] { return ctx_->array_sort(index, element); });
    }
    case Shape::Function: throw Unsupported("a function type", syntax.start.position());
    default: break;
  }
  const auto found = enumerations_.find(syntax.start.text);
  if (found == enumerations_.end()) throw syntax.start.error("unknown type " + in_quotes(syntax.start.text));
  return found->second;
}

Term Elaborator::term(const Syntax& syntax, Sort sort, const NextState& next_state) {
  std::vector<Frame> frames{enter(syntax, sort)};
  Term value;
  while (!frames.empty()) {
    if (Frame& frame = frames.back(); frame.next < frame.operands.size()) {
      const std::optional<Sort> hint = hint_for_next(frame);
      frames.push_back(enter(*frame.operands[frame.next++], hint));
      continue;
    }
    value = finish(frames.back(), next_state);
    frames.pop_back();
    if (!frames.empty()) frames.back().values.push_back(value);
  }
  value = terms_.promote(value, sort);
  if (ctx_->sort(value) != sort) {
    throw syntax.start.error(absl::StrCat("expected an expression of type ", type_name(sort), ", not ",
                                          type_name(ctx_->sort(value))));
  }
  return value;
}

Elaborator::Frame Elaborator::enter(const Syntax& syntax, std::optional<Sort> hint) {
  if (shape(syntax) == Shape::Function) throw Unsupported("a function literal", syntax.start.position());
  if (shape(syntax) == Shape::Quantifier) open_scope();
  Frame frame{&syntax, hint};
  std::vector<const Syntax*> parts(syntax.children.rbegin(), syntax.children.rend());
  while (!parts.empty()) {
    const Syntax& part = *parts.back();
    parts.pop_back();
    if (language_->construct(part).rule.category == kType) {
      frame.types.push_back(type(part));
    } else if (shape(part) != Shape::Part) {
      frame.operands.push_back(&part);
    } else if (part.tokens.empty()) {
      parts.insert(parts.end(), part.children.rbegin(), part.children.rend());
    } else {
      frame.values.push_back(ctx_->bound_variable(std::string(part.tokens[0].text), type(*part.children[0])));
      declare(part.tokens[0], frame.values.back());
    }
  }
  // A literal takes its type from the other side, so that side goes first.
  frame.swapped = shape(syntax) == Shape::Equality && is_bare_literal(frame.operands[0]) &&
                  !is_bare_literal(frame.operands[1]);
  if (frame.swapped) std::ranges::reverse(frame.operands);
  return frame;
}

bool Elaborator::is_bare_literal(const Syntax* syntax) const {
  while (shape(*syntax) == Shape::Parentheses) syntax = syntax->children[0];
  const std::string_view name = syntax->start.text;
  return shape(*syntax) == Shape::Name && is_literal(name) && names_.find(name) == nullptr &&
         name.find('.') == std::string_view::npos;
}

std::optional<Sort> Elaborator::hint_for_next(const Frame& frame) const {
  const auto sort_at = [&](std::size_t i) {
    return frame.next > i ? std::optional(ctx_->sort(frame.values[i])) : std::nullopt;
  };
  const auto part_of = [](std::optional<Sort> array, bool index) -> std::optional<Sort> {
    if (!array || !array->is_array()) return std::nullopt;
    return index ? array->index() : array->element();
  };
  switch (shape(*frame.syntax)) {
    case Shape::Parentheses: return frame.hint;
    case Shape::Equality: return sort_at(0);
    case Shape::Conditional:
      if (frame.next == 0) return std::nullopt;
      return frame.next == 1 ? frame.hint : sort_at(1);
    case Shape::Access: return part_of(sort_at(0), frame.next == 1);
    case Shape::ArrayLiteral: {
      const bool index = frame.next % 2 == 0 && frame.next + 1 < frame.operands.size();
      return index && !frame.types.empty() ? frame.types[0] : part_of(frame.hint, index);
    }
    default: return std::nullopt;
  }
}

Term Elaborator::finish(Frame& frame, const NextState& next_state) {
  const Syntax& syntax = *frame.syntax;
  if (shape(syntax) == Shape::Name) return resolve(syntax.start, frame.hint);
  if (shape(syntax) == Shape::Prime) {
    if (!next_state) throw Unsupported("a prime outside a transition formula", syntax.sign.position());
    return next_state(frame.values[0], syntax.sign);
  }
  if (shape(syntax) == Shape::Quantifier) close_scope();
  if (frame.swapped) std::ranges::reverse(frame.values);
  std::vector<Term> operands = frame.values;
  try {
    return language_->construct(syntax).build({&terms_, &syntax, operands, frame.types});
  } catch (const SortError&) {
    throw mismatch(frame);
  }
}

InputError Elaborator::mismatch(const Frame& frame) const {
  constexpr std::size_t most_shown = 6;
  const Syntax& syntax = *frame.syntax;
  const bool flat = language_->construct(syntax).rule.grouping == Grouping::Flat && frame.values.size() > 2;
  std::vector<std::string> types;
  for (const Term value : std::span(frame.values).first(std::min(frame.values.size(), most_shown)))
    types.push_back(type_name(ctx_->sort(value)));
  const std::string complaint = in_quotes(syntax.sign.text) + " does not apply to ";
  // In a long chain, the place to look at is the operand that differs.
  for (std::size_t i = 1; flat && i < frame.values.size(); ++i) {
    const Sort sort = ctx_->sort(frame.values[i]);
    if (sort != ctx_->sort(frame.values[0]))
      return frame.operands[i]->start.error(absl::StrCat(complaint, types[0], ", ", type_name(sort)));
  }
  return syntax.sign.error(complaint + absl::StrJoin(types, ", ") +
                           (frame.values.size() > most_shown ? ", ..." : ""));
}

}  // namespace hone::detail::theta
