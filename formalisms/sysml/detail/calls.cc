#include <algorithm>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

using Keyword = Element::Keyword;
using DatumKind = Datum::Kind;

constexpr int kMostCalls = 100;

std::vector<std::size_t> parameters_of(const Shape& shape) {
  const bool is_function = shape.has(Keyword::Calc) || shape.has(Keyword::Constraint);
  std::vector<std::size_t> directed;
  std::vector<std::size_t> attributes;
  for (std::size_t i = 0; i < shape.features.size(); ++i) {
    const Elements& elements = shape.features[i].elements;
    const auto takes_a_value = [](const Element* at) {
      return at->direction == Element::Direction::In || at->direction == Element::Direction::InOut;
    };
    if (std::ranges::any_of(elements, takes_a_value)) directed.push_back(i);
    if (shape.features[i].first().role == Element::Role::None) attributes.push_back(i);
  }
  return is_function && !directed.empty() ? directed : attributes;
}

bool is_higher_order(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>(
      {"collect", "select", "selectOne", "reject", "forAll", "exists", "reduce", "minimize", "maximize"});
  return std::ranges::count(names, name) > 0;
}

}  // namespace

/// A constraint holds only if those that it specialises do.
Datum Elaborator::with_inherited_bodies(Instance& instance, const Element& body) {
  Datum own = evaluate(*body.result, {&instance, &body});
  for (const Element* general : instance.shape->lineage) {
    if (general == &body || general->result == nullptr) continue;
    if (!instance.shape->has(Keyword::Constraint)) {
      const Gap second(general->result->span,
                       "a calculation that inherits this result has another of its own");
      own.fault = algebra_.any({own.fault, algebra_.caveat(second)});
      continue;
    }
    if (std::ranges::count(trail_.uses, general) == 0) trail_.uses.push_back(general);
    own = algebra_.expect(DatumKind::Boolean, own, body.result->span);
    const Datum inherited = evaluate(DatumKind::Boolean, *general->result, {&instance, general});
    own =
        Datum::boolean(algebra_.all({own.term, inherited.term}), algebra_.any({own.fault, inherited.fault}));
  }
  return own;
}

Datum Elaborator::body_of(Instance& instance, const Span& at) {
  const Shape& shape = *instance.shape;
  for (const Feature& feature : shape.features) {
    const Keyword keyword = feature.first().keyword;
    if (keyword == Keyword::Assign || keyword == Keyword::If || keyword == Keyword::Loop)
      throw Gap(feature.first().span, "steps within a calculation have no meaning here");
  }
  const Element* body = shape.with(&Element::result);
  const std::optional<std::size_t> returned = shape.feature_with(Element::Role::Return);
  const Element* definition = body;
  if (body == nullptr && returned) {
    const Element* valued = shape_of(shape.features[*returned].elements).with(&Element::value);
    definition = valued == nullptr ? nullptr : valued->owner;
  }
  if (definition == nullptr) {
    if (!shape.unresolved.empty()) throw unresolved(*shape.unresolved[0]);
    throw Gap(at, "there is no expression to evaluate here");
  }
  if (std::ranges::count(trail_.uses, definition) == 0) trail_.uses.push_back(definition);
  if (body == nullptr) return value({&instance, returned.value_or(0)});
  Datum computed = with_inherited_bodies(instance, *body);
  if (const Element* valued =
          returned ? shape_of(shape.features[*returned].elements).with(&Element::value) : nullptr;
      valued != nullptr && valued->binds != Element::Binds::ByDefault)
    computed.fault =
        algebra_.any({computed.fault, algebra_.caveat(Gap(valued->span, "this is a second result"))});
  return returned ? conformed({&instance, *returned}, computed, body->result->span) : computed;
}

/// What a constraint asserts within itself is part of it. In a calculation it is a precondition.
Datum Elaborator::result(Instance& instance, const Span& at) {
  const Shape& shape = *instance.shape;
  const Descent descent(depth_, kMostLevels, at);
  Datum asserted = Datum::boolean(kTrue);
  for (std::size_t i = 0; i < shape.features.size(); ++i) {
    if (!shape.features[i].has_role(Element::Role::Assert)) continue;
    const Element& usage = shape.features[i].first();
    const Datum inner = algebra_.expect(DatumKind::Object, structure({&instance, i}), usage.span);
    for (const Element* read : inner.options[0].instance->shape->lineage) parts_.mark_read(read);
    const Datum truth =
        algebra_.expect(DatumKind::Boolean, result(*inner.options[0].instance, usage.span), usage.span);
    asserted = Datum::boolean(algebra_.all({asserted.term, is_denied(*inner.options[0].instance->shape)
                                                               ? algebra_.ctx().negate(truth.term)
                                                               : truth.term}),
                              algebra_.any({asserted.fault, truth.fault}));
  }
  const bool has_asserts = shape.feature_with(Element::Role::Assert).has_value();
  const bool is_constraint = shape.has(Keyword::Constraint);
  Datum own = has_asserts && is_constraint && shape.with(&Element::result) == nullptr ? Datum::boolean(kTrue)
                                                                                      : body_of(instance, at);
  if (!shape.unresolved.empty())
    own.fault = algebra_.any({own.fault, algebra_.caveat(unresolved(*shape.unresolved[0]))});
  own.fault = algebra_.any({own.fault, override_caveat(instance)});
  if (!has_asserts) return own;
  if (is_constraint) {
    own = algebra_.expect(DatumKind::Boolean, own, at);
    own.term = algebra_.all({own.term, asserted.term});
  }
  const Term unmet = is_constraint ? kFalse
                                   : algebra_.hazard(algebra_.ctx().negate(asserted.term), at,
                                                     "an assert of this calculation is false");
  own.fault = algebra_.any({own.fault, asserted.fault, unmet});
  return own;
}

Datum Elaborator::invoke(const Element& callee, const Frame& frame, const std::vector<Datum>& arguments,
                         std::span<const Path> argument_names, const Span& at) {
  const Descent nested(calls_, kMostCalls, at);
  const Descent hidden(trail_.depth, kMostLevels, at);
  Instance& call = instantiate({&callee}, frame.instance, {});
  if (call.shape->has(Keyword::Requirement)) throw Gap(at, "a requirement cannot be called here");
  call.is_call = true;
  call.reached = reached_;
  const std::vector<std::size_t> parameters = parameters_of(*call.shape);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool is_named = !argument_names.empty();
    if (is_named && !call.shape->by_name.contains(argument_names[i].segments.back()))
      throw unresolved(argument_names[i]);
    if (!is_named && i >= parameters.size()) throw Gap(at, "'" + text_of(at) + "' has too many arguments");
    const Place place{&call,
                      is_named ? call.shape->by_name.at(argument_names[i].segments.back()) : parameters[i]};
    Datum argument = conformed(place, arguments[i], at);
    argument.present = kTrue;
    pin(place, std::move(argument));
  }
  const Datum made = Datum::object(call);
  const bool is_function =
      callee.name.empty() || call.shape->has(Keyword::Calc) || call.shape->has(Keyword::Constraint);
  return is_function ? result(call, at) : made;
}

Datum Elaborator::apply_to(const Expression& function, const std::vector<Datum>& arguments,
                           const Frame& frame) {
  if (function.kind == Expression::Kind::Body)
    return invoke(*function.body, frame, arguments, {}, function.span);
  if (function.kind != Expression::Kind::Name) throw Gap(function.span, "this is no function");
  const Target target = names_.resolve(function.name, frame.scope);
  if (auto built_in = call_builtin(algebra_, target.builtin, arguments, function.span)) return *built_in;
  if (target.element == nullptr) throw unresolved(function.name);
  return invoke(*target.element, frame, arguments, {}, function.span);
}

Datum Elaborator::map_over(std::string_view function, const Expression& expression, const Frame& frame) {
  const Span& at = expression.span;
  Context& ctx = algebra_.ctx();
  Datum input = algebra_.sequence({evaluate(*expression.operands[0], frame)});
  const Expression& body = *expression.operands[1];
  std::vector<Datum> results{Datum{.fault = input.fault, .uncounted = input.uncounted}};
  if (function == "reduce") {
    if (input.items.empty()) return input;
    if (!std::ranges::all_of(input.items, &Term::is_true, &Datum::present))
      throw Gap(at, "reduce needs a sequence of fixed length");
    Datum reduced = input.items[0];
    for (const Datum& item : std::span(input.items).subspan(1))
      reduced = apply_to(body, {reduced, item}, frame);
    reduced.fault = ctx.any({input.fault, reduced.fault, count_caveat(algebra_, input, at)});
    return reduced;
  }
  const bool filters = function.starts_with("select") || function == "reject";
  for (Datum item : input.items) {
    const Term present = std::exchange(item.present, kTrue);
    Datum mapped = apply_to(body, {item}, frame);
    mapped.present = present;
    if (filters) {
      mapped = algebra_.expect(DatumKind::Boolean, mapped, body.span);
      const Term test = mapped.term;
      results.push_back({.fault = mapped.fault, .present = present});
      mapped = item;
      mapped.present = ctx.all({present, function == "reject" ? ctx.negate(test) : test});
    }
    results.push_back(std::move(mapped));
  }
  Datum joined = algebra_.sequence(results);
  const std::map<std::string_view, std::string_view> folds{{"forAll", "allTrue"},
                                                           {"exists", "anyTrue"},
                                                           {"minimize", "min"},
                                                           {"maximize", "max"},
                                                           {"selectOne", "head"}};
  if (!folds.contains(function)) return joined;
  return call_builtin(algebra_, folds.at(function), {joined}, at).value_or(joined);
}

Datum Elaborator::call(const Expression& expression, const Frame& frame) {
  const Target target = names_.resolve(expression.name, frame.scope);
  if (is_higher_order(target.builtin) && expression.operands.size() == 2)
    return map_over(target.builtin, expression, frame);
  std::vector<Datum> arguments;
  arguments.reserve(expression.operands.size());
  for (const Expression* operand : expression.operands) arguments.push_back(evaluate(*operand, frame));
  if (!target.builtin.empty() && expression.name.segments[0] == "CollectionFunctions")
    throw Gap(expression.span, "the functions of collections have no meaning here");
  if (expression.operand_names.empty() || arguments.size() == 1) {
    if (auto built_in = call_builtin(algebra_, target.builtin, arguments, expression.span)) return *built_in;
  }
  if (target.element == nullptr) throw unresolved(expression.name);
  Frame holder = frame;
  // In `engine.power(...)`, the calculation reads the features of that engine.
  if (target.element->kind == Element::Kind::Usage && expression.name.segments.size() > 1) {
    const Datum callee = follow(expression.name, frame);
    if (callee.options.size() != 1) throw Gap(expression.span, "the calculation to call is not fixed");
    holder.instance = callee.options[0].instance->parent;
    return invoke(*callee.options[0].instance->shape->lineage[0], holder, arguments, expression.operand_names,
                  expression.span);
  }
  const std::optional<Place> place = locate(*target.element, frame.instance);
  if (place) holder.instance = place->owner;
  return invoke(place ? place->declared().first() : *target.element, holder, arguments,
                expression.operand_names, expression.span);
}

}  // namespace hone::sysml::detail
