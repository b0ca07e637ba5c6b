#include <array>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/uppaal/detail/elaborator.h"

namespace hone::detail::uppaal {
namespace {

using TypeKind = Type::Kind;

constexpr Range kIntRange{-32768, 32767};

/// What stands between braces. After `field: value`, the fields go on from that one.
Phrases in_order_of_fields(const Syntax& braces, const Type& type) {
  const Syntax& list = *braces.children[0];
  const Phrases given = shape(list) == Shape::List ? list.children : Phrases{&list};
  Phrases parts(given.size());
  std::size_t next = 0;
  for (const Syntax* item : given) {
    if (shape(*item) == Shape::NamedItem) {
      const Syntax& name = *item->children[0]->children[0];
      next = std::ranges::find(type.fields, name.start.text, &Type::Field::name) - type.fields.begin();
      if (shape(name) != Shape::Name || next == type.fields.size())
        throw name.start.error("expected the name of a field");
    }
    if (next >= parts.size()) throw item->start.error("each field needs one value");
    if (parts[next] != nullptr) throw item->start.error("this field has a value already");
    parts[next++] = item->children.back();
  }
  return parts;
}

}  // namespace

void Elaborator::declare_built_ins(Scope& scope) {
  struct Width {
    std::string_view type;
    std::string_view least;
    std::string_view most;
    Range range;
  };
  constexpr auto widths = std::to_array<Width>({{"int8_t", "INT8_MIN", "INT8_MAX", {-128, 127}},
                                                {"uint8_t", "", "UINT8_MAX", {0, 255}},
                                                {"int16_t", "INT16_MIN", "INT16_MAX", kIntRange},
                                                {"uint16_t", "", "UINT16_MAX", {0, 65535}},
                                                {"int32_t", "INT32_MIN", "INT32_MAX", kWordRange}});
  scope.declare({.text = "double"}, share({TypeKind::Double}));
  for (const auto& [type, least, most, range] : widths) {
    scope.declare({.text = type}, range_type(range));
    if (!least.empty()) bind({.text = least}, range, range.low, scope);
    bind({.text = most}, range, range.high, scope);
  }
}

void Elaborator::bind(const Token& name, const Range& range, std::int64_t value, Scope& scope) {
  constexpr std::int64_t steps = 10;
  code_->spend(name, steps);
  scope.declare(name, storage_->alias(range_type(range), name.text, code_->constant(value)));
}

std::vector<std::int64_t> Elaborator::compute(const Token& at,
                                              absl::FunctionRef<std::vector<Integer>()> build) {
  const Storage::Accesses before = storage_->accesses();
  const auto not_constant = [&] { return at.error("expected a constant, but this depends on a variable"); };
  try {
    return code_->compute(at, [&] {
      std::vector<Integer> results = build();
      if (storage_->accesses().reads != before.reads || storage_->accesses().writes != before.writes)
        throw not_constant();
      return results;
    });
  } catch (const std::out_of_range&) {
    throw not_constant();
  }
}

std::int64_t Elaborator::constant(const Syntax& phrase, const Scope& scope) {
  return compute(phrase.start, [&] { return std::vector{integer(phrase, scope)}; })[0];
}

TypeRef Elaborator::base_type(const Syntax& phrase, const Scope& scope) {
  switch (shape(phrase)) {
    case Shape::IntType: return share({TypeKind::Int, kIntRange});
    case Shape::BoolType: return share({.kind = TypeKind::Bool, .range = kBoolRange, .bounded = true});
    case Shape::ClockType: return share({TypeKind::Clock});
    case Shape::ChannelType: return share({TypeKind::Channel});
    case Shape::VoidType: return share({TypeKind::Void});
    case Shape::Name: {
      const auto* type = std::get_if<TypeRef>(scope.find(phrase.start.text));
      if (type == nullptr) throw phrase.start.error("unknown type " + in_quotes(phrase.start.text));
      return *type;
    }
    default: break;
  }
  const std::int64_t first = constant(*phrase.children[0], scope);
  Range range = shape(phrase) == Shape::ScalarType ? Range{0, first - 1}
                                                   : Range{first, constant(*phrase.children[1], scope)};
  range.set = static_cast<std::uint32_t>(phrase.start.offset());
  return range_type(range);
}

TypeRef Elaborator::type_of(const TypeSyntax& syntax, const Scope& scope) {
  const Nesting nesting(depth_, syntax.start);
  Type type{TypeKind::Int,
            kWordRange};  // A constant needs no room in a state, so a plain `int` does not bound it.
  if (!syntax.fields.empty()) {
    std::vector<Type::Field> fields;
    Names seen;
    for (const Declarator& field : syntax.fields) {
      if (!seen.insert(field.name.text).second)
        throw field.name.error(in_quotes(field.name.text) + " is declared twice");
      fields.push_back({field.name.text, type_of(field, scope)});
    }
    type = *struct_type(std::move(fields), syntax.start);
  } else if (syntax.base != nullptr && (!syntax.constant || shape(*syntax.base) != Shape::IntType)) {
    type = *base_type(*syntax.base, scope);
  }
  if (syntax.hybrid) type = {TypeKind::Double};
  if ((syntax.urgent || syntax.broadcast) && type.kind != TypeKind::Channel)
    throw syntax.start.error("only a channel can be urgent or broadcast");
  if (syntax.constant && !type.only_numbers) throw syntax.start.error(describe(type) + " cannot be constant");
  type.constant = type.constant || syntax.constant;
  type.urgent = type.urgent || syntax.urgent;
  type.broadcast = type.broadcast || syntax.broadcast;
  return share(std::move(type));
}

Range Elaborator::values_of(const Syntax& type, const Scope& scope) {
  const TypeRef found = base_type(type, scope);
  if (!found->bounded)
    throw type.start.error("expected a type with bounds, such as int[0,3], found " + describe(*found));
  if (found->range.count() > kMaxCount)
    unsupported(type.start, absl::StrCat("going through more than ", kMaxCount, " values"));
  return found->range;
}

Range Elaborator::indices(const Syntax& dimension, const Scope& scope) {
  const bool is_named_type =
      shape(dimension) == Shape::Name && std::get_if<TypeRef>(scope.find(dimension.start.text)) != nullptr;
  if (is_named_type || shape(dimension) >= Shape::IntType) return values_of(dimension, scope);
  const std::int64_t size = constant(dimension, scope);
  if (size < 1) throw dimension.start.error(absl::StrCat("an array cannot have ", size, " elements"));
  return {0, size - 1};
}

TypeRef Elaborator::type_of(const Declarator& declarator, const Scope& scope) {
  TypeRef type = type_of(*declarator.type, scope);
  if (type->kind == TypeKind::Void) throw declarator.name.error("only a function can be void");
  for (std::size_t i = declarator.dimensions.size(); i-- > 0;)
    type = array_type(indices(*declarator.dimensions[i], scope), type, declarator.name);
  return type;
}

void Elaborator::for_each_part(const Place& place, const Syntax& initialiser,
                               absl::FunctionRef<void(const Place&, const Syntax&)> visit) {
  if (shape(initialiser) != Shape::Braces) {
    visit(place, initialiser);
    return;
  }
  const Type& type = *place.type;
  if (!type.is_compound()) throw initialiser.start.error("expected " + describe(type) + ", found a list");
  const Phrases parts = in_order_of_fields(initialiser, type);
  const std::int64_t wanted = type.kind == TypeKind::Array ? type.range.count() : std::ssize(type.fields);
  if (std::ssize(parts) != wanted)
    throw initialiser.start.error(absl::StrCat("expected ", wanted, " values, found ", parts.size()));
  for (std::int64_t i = 0; i < wanted; ++i) {
    for_each_part(type.kind == TypeKind::Array
                      ? storage_->element(place, code_->constant(type.range.low + i), initialiser.start)
                      : Storage::field(place, i),
                  *parts[i], visit);
  }
}

void Elaborator::preset(const Place& place, const Syntax& initialiser, const Scope& scope) {
  for_each_part(place, initialiser, [&](const Place& part, const Syntax& phrase) {
    if (part.type->kind == TypeKind::Clock) {
      if (constant(phrase, scope) != 0) unsupported(phrase.start, "a clock that does not start at 0");
      return;
    }
    const std::vector<std::int64_t> values =
        compute(phrase.start, [&] { return numbers(value(phrase, scope), *part.type, phrase.start); });
    const std::vector<Place> cells = storage_->cells(part, phrase.start);
    for (std::size_t i = 0; i < cells.size(); ++i) Storage::preset(cells[i], values[i], phrase.start);
  });
}

TypeRef Elaborator::variable_type(const Declarator& declarator, const Scope& scope) {
  TypeRef type = type_of(declarator, scope);
  if (declarator.names_type && declarator.initialiser != nullptr)
    throw declarator.initialiser->start.error("a type has no initial value");
  if (!declarator.names_type && type->constant && declarator.initialiser == nullptr)
    throw declarator.name.error("the constant " + in_quotes(declarator.name.text) + " needs a value");
  return type;
}

void Elaborator::declare(const Declaration& declaration, Scope& scope, const std::string& prefix) {
  if (const auto* function = std::get_if<Function>(&declaration)) {
    declare_function(*function, scope);
    return;
  }
  const auto& declarator = std::get<Declarator>(declaration);
  const Token& name = declarator.name;
  const TypeRef type = variable_type(declarator, scope);
  if (declarator.names_type) {
    scope.declare(name, type);
    return;
  }
  const Column::Role role = type->constant ? Column::Role::Table : Column::Role::State;
  scope.declare(name,
                storage_->create(type, prefix + std::string(name.text), role, name, [&](const Place& place) {
                  if (declarator.initialiser != nullptr) {
                    preset(place, *declarator.initialiser, scope);
                  } else {
                    for (const Place& cell : storage_->cells(place, name)) Storage::preset_default(cell);
                  }
                }));
}

void Elaborator::declare_local(const Declarator& declarator, Scope& scope) {
  const Token& name = declarator.name;
  const TypeRef type = variable_type(declarator, scope);
  if (declarator.names_type) {
    scope.declare(name, type);
    return;
  }
  if (!type->only_numbers) throw name.error("a function cannot declare a clock or a channel");
  const Syntax* initialiser = declarator.initialiser;
  if (initialiser != nullptr && shape(*initialiser) != Shape::Braces) {
    const Operand initial = value(*initialiser, scope);
    const bool stays = type->constant || !frames_.back().callable->function->written.contains(name.text);
    const bool is_stable = stays && type->is_number() && integer(initial, name).is_constant();
    scope.declare(name, local(type, name, initial, initialiser->start, is_stable));
    return;
  }
  Place place =
      storage_->create(type, std::string(name.text), Column::Role::Local, name, [&](const Place& made) {
        if (initialiser == nullptr)
          std::ranges::for_each(storage_->cells(made, name), Storage::preset_default);
      });
  if (initialiser != nullptr) {
    for_each_part(place, *initialiser, [&](const Place& part, const Syntax& phrase) {
      assign(part, value(phrase, scope), phrase.start);
    });
  } else {
    for (const Place& cell : storage_->cells(place, name)) storage_->write_default(cell);
  }
  place.read_only = type->constant;
  scope.declare(name, place);
}

}  // namespace hone::detail::uppaal
