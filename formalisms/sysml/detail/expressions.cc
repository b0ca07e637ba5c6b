#include <algorithm>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

using Keyword = Element::Keyword;
using ExpressionKind = Expression::Kind;

std::optional<Place> feature_called(Instance* instance, std::string_view name) {
  if (instance == nullptr || instance->shape == nullptr) return std::nullopt;
  const auto found = instance->shape->by_name.find(name);
  return found == instance->shape->by_name.end() ? std::nullopt
                                                 : std::optional(Place{instance, found->second});
}

/// `self` and `that` are the nearest thing that is no constraint, and `this` is the part that a behaviour is
/// of.
bool is_called(const Instance& holder, std::string_view word) {
  const Shape& shape = *holder.shape;
  if (shape.has(Keyword::Constraint) || shape.lineage[0]->kind == Element::Kind::Transition) return false;
  const bool is_of_a_part =
      holder.parent != nullptr && (shape.has(Keyword::Action) || shape.has(Keyword::State));
  return word == "self" || word == "that" || (word == "this" && !is_of_a_part);
}

bool is_callable(const Datum& datum) {
  const Shape* shape = datum.options.size() == 1 ? datum.options[0].instance->shape : nullptr;
  return shape != nullptr && !shape->has(Keyword::Requirement) &&
         (shape->has(Keyword::Calc) || shape->has(Keyword::Constraint));
}

}  // namespace

std::optional<Place> Elaborator::locate(const Element& element, Instance* from) {
  if (element.kind != Element::Kind::Usage || is_variant(element)) return std::nullopt;
  for (Instance* holder = from; holder != nullptr; holder = holder->parent) {
    const auto found = holder->shape->by_element.find(&element);
    if (found != holder->shape->by_element.end()) return Place{holder, found->second};
  }
  const Descent descent(depth_, kMostLevels, element.span);
  Instance& holder = root_->shape->by_element.contains(&element) ? *root_ : static_instance(*element.owner);
  const auto found = holder.shape->by_element.find(&element);
  return found == holder.shape->by_element.end() ? std::nullopt
                                                 : std::optional(Place{&holder, found->second});
}

std::optional<Place> Elaborator::locate(const Path& path, const Frame& frame) {
  const Element* element = names_.resolve(path, frame.scope).element;
  const std::optional<Place> place = element == nullptr ? std::nullopt : locate(*element, frame.instance);
  // In `in mass = mass;` the second is the one outside.
  if (place && place->owner == frame.instance && place->feature == frame.defines &&
      path.segments.size() == 1 && frame.instance->parent != nullptr)
    return locate(path, {frame.instance->parent, frame.scope->owner});
  return place;
}

/// The features that everything has from the library.
std::optional<Datum> Elaborator::implied_name(Instance& holder, std::string_view word, const Span& at) {
  if (holder.feature && holder.shape->scalar && (word == "num" || is_called(holder, word))) {
    Datum itself = value({holder.parent, *holder.feature});
    return word == "num" ? numeric_part(itself, at) : itself;
  }
  return is_called(holder, word) ? Datum::object(holder) : library_feature(holder, word, at);
}

/// `self`, and the features of a subject, which requirements often name without it.
Datum Elaborator::unresolved_name(const Path& path, const Frame& frame) {
  const std::string& word = path.segments.back();
  if (names_.resolve(path, frame.scope).builtin == "pi") return Datum::number(algebra_.constant(pi()));
  if (path.segments.size() > 1) throw unresolved(path);
  for (Instance* holder = frame.instance; holder != nullptr; holder = holder->parent) {
    if (auto implied = implied_name(*holder, word, path.span)) return *implied;
    if (const auto place = feature_called(holder->fallback, word)) return value(*place);
    const std::optional<std::size_t> subject = holder->shape->feature_with(Element::Role::Subject);
    if (!subject || Place{holder, *subject}.slot().is_open) continue;
    const Datum object = value({holder, *subject});
    if (!object.options.empty() && feature_called(object.options[0].instance, word))
      return member(object, word, path.span);
  }
  for (Instance* holder = frame.instance; holder != nullptr; holder = holder->parent) {
    if (const auto place = feature_called(holder, word); place && !place->slot().is_open)
      return value(*place);
  }
  throw unresolved(path);
}

Datum Elaborator::name(const Path& path, const Frame& frame) {
  const Target target = names_.resolve(path, frame.scope);
  if (target.element == nullptr || target.builtin == "pi") return unresolved_name(path, frame);
  if (is_variant(*target.element)) return literal(*target.element);
  if (target.element == root_->shape->lineage[0] && target.element->kind == Element::Kind::Usage &&
      !root_->shape->scalar)
    return Datum::object(*root_);
  if (is_self(*target.element)) return unresolved_name({{"self"}, path.span}, frame);
  if (const std::optional<Place> place = locate(path, frame)) return value(*place);
  if (target.element->kind == Element::Kind::Usage) return unresolved_name(path, frame);
  throw Gap(path.span, "'" + text_of(path.span) + "' is no value");
}

/// The segments of a binding's end are features, whichever sign joins them.
Datum Elaborator::follow(const Path& path, const Frame& frame) {
  if (path.segments.empty()) throw Gap(frame.scope->span, "a connection lacks one of its ends");
  Path head{{path.segments[0]}, path.span};
  const auto is_namespace = [&] {
    const Element* named = names_.resolve(head, frame.scope).element;
    return named != nullptr && named->kind != Element::Kind::Usage;
  };
  while (head.segments.size() < path.segments.size() && is_namespace())
    head.segments.push_back(path.segments[head.segments.size()]);
  Datum found = name(head, frame);
  for (std::size_t i = head.segments.size(); i < path.segments.size(); ++i)
    found = member(found, path.segments[i], path.span);
  return found;
}

Place Elaborator::place_of(const Expression& target, const Frame& frame) {
  std::optional<Place> place;
  if (target.kind == ExpressionKind::Name) place = locate(target.name, frame);
  if (target.kind == ExpressionKind::Member) {
    const Datum object = evaluate(Datum::Kind::Object, *target.operands[0], frame);
    if (object.options.size() == 1)
      place = feature_called(object.options[0].instance, target.name.segments.back());
  }
  if (!place) throw Gap(target.span, "'" + text_of(target.span) + "' is unresolved, or is not one attribute");
  return *place;
}

Datum Elaborator::dispatch(const Expression& expression, const Frame& frame) {
  switch (expression.kind) {
    case ExpressionKind::Boolean: return Datum::boolean(Term::truth(expression.text == "true"));
    case ExpressionKind::String: return string(expression.text);
    case ExpressionKind::Number: {
      const std::optional<Number> number = number_from(expression.text);
      if (!number) throw expression.span.source->error(expression.span.begin, "this exponent is beyond 5000");
      const bool is_whole = expression.text.find_first_of(".eE") == std::string::npos;
      Datum plain = Datum::number(is_whole ? algebra_.ctx().integer(*number) : algebra_.ctx().real(*number));
      plain.unit_factor = 1;
      return plain;
    }
    case ExpressionKind::Sequence: {
      std::vector<Datum> parts;
      parts.reserve(expression.operands.size());
      for (const Expression* operand : expression.operands) parts.push_back(evaluate(*operand, frame));
      return algebra_.sequence(parts);
    }
    case ExpressionKind::Name: return name(expression.name, frame);
    case ExpressionKind::Member: {
      const Expression& object = *expression.operands[0];
      const Descent hidden(trail_.depth, kMostLevels, expression.span);
      const bool is_named = object.kind == ExpressionKind::Name || object.kind == ExpressionKind::Member;
      const Descent descent(depth_, kMostLevels, expression.span);
      return member(is_named ? dispatch(object, frame) : evaluate(object, frame),
                    expression.name.segments.back(), expression.span);
    }
    case ExpressionKind::Call:
    case ExpressionKind::Construct: return call(expression, frame);
    case ExpressionKind::Operator: return operation(expression, frame);
    case ExpressionKind::Quantity: return quantity(expression, frame);
    case ExpressionKind::Classify: return classify(expression, frame);
    default: throw Gap(expression.span, "'" + text_of(expression.span) + "' has no value here");
  }
}

Datum Elaborator::evaluate(const Expression& expression, const Frame& frame) {
  budget_.poll();
  const Descent descent(depth_, kMostLevels, expression.span);
  Datum datum = dispatch(expression, frame);
  if (is_callable(datum)) {
    const Term fault = datum.fault;
    datum = result(*datum.options[0].instance, expression.span);
    datum.fault = algebra_.any({fault, datum.fault});
  }
  const bool is_read = expression.kind == ExpressionKind::Name || expression.kind == ExpressionKind::Member ||
                       expression.kind == ExpressionKind::Call;
  if (is_read && trail_.depth == 0) trail_.reads.emplace_back(text_of(expression.span), datum);
  return datum;
}

Datum Elaborator::evaluate(Datum::Kind kind, const Expression& expression, const Frame& frame) {
  return algebra_.expect(kind, evaluate(expression, frame), expression.span);
}

}  // namespace hone::sysml::detail
