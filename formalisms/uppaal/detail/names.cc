#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/uppaal/detail/elaborator.h"

namespace hone::detail::uppaal {
namespace {

Token member_name(const Syntax& member) {
  Token name = member.tokens.empty() ? member.sign : member.tokens[0];
  if (member.tokens.empty()) name.text = "sum";
  return name;
}

}  // namespace

/// The variables and locations of `P` or `P(1)`, or null if the phrase names no process.
const Scope* Elaborator::process(const Syntax& phrase, const Scope& scope) {
  const bool has_arguments = shape(phrase) == Shape::Call;
  if (shape(has_arguments ? *phrase.children[0] : phrase) != Shape::Name) return nullptr;
  const auto* family = std::get_if<Family>(scope.find(phrase.start.text));
  if (family == nullptr) return nullptr;
  const Phrases arguments = has_arguments ? items(phrase) : Phrases();
  if (arguments.size() != family->arguments.size()) {
    throw phrase.start.error(absl::StrCat("expected ", family->arguments.size(), " arguments for ",
                                          in_quotes(phrase.start.text), ", found ", arguments.size()));
  }
  if (family->processes.empty()) throw phrase.start.error(in_quotes(phrase.start.text) + " has no process");
  std::int64_t index = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Range& range = family->arguments[i];
    const Token& at = arguments[i]->start;
    const Integer given = integer(*arguments[i], scope);
    if (!given.is_constant()) unsupported(at, "a process argument that is not constant");
    // As in `i > 0 imply P(i - 1).idle`, a quantifier may name a process that it then passes over.
    if (!range.contains(given.range) && !is_dead_)
      throw at.error(
          absl::StrCat("there is no such process: ", given.range.low, " is outside ", range.to_string()));
    index = index * range.count() + std::clamp(given.range.low, range.low, range.high) - range.low;
  }
  return family->processes[index];
}

/// What a name or a member of a process stands for. Null for any other phrase.
const Symbol* Elaborator::symbol(const Syntax& phrase, const Scope& scope) {
  if (shape(phrase) == Shape::Name) {
    const Symbol* found = scope.find(phrase.start.text);

    if (found == nullptr) throw phrase.start.error("unknown name " + in_quotes(phrase.start.text));
    return found;
  }
  const Scope* owner = shape(phrase) == Shape::Member ? process(*phrase.children[0], scope) : nullptr;
  if (owner == nullptr) return nullptr;
  const Token name = member_name(phrase);
  const Symbol* found = owner->find_own(name.text);
  if (found == nullptr)
    throw name.error(in_quotes(phrase.start.text) + " has no location or variable " + in_quotes(name.text));
  return found;
}

Operand Elaborator::named(const Syntax& phrase, const Scope& scope) {
  if (shape(phrase) == Shape::Name && is_floating(phrase.start, scope)) return Untracked();
  if (const Symbol* found = symbol(phrase, scope)) {
    if (const auto* place = std::get_if<Place>(found)) return *place;
    if (const auto* location = std::get_if<Formula>(found)) return *location;
    throw phrase.start.error("expected a value, found a type, a function or a process");
  }
  const Operand owner = value(*phrase.children[0], scope);
  const Place* record = compound(owner);
  if (record == nullptr || record->type->kind != Type::Kind::Struct)
    throw mismatch(phrase.start, "a struct", owner);
  const Token name = member_name(phrase);
  const auto& fields = record->type->fields;
  const auto found = std::ranges::find(fields, name.text, &Type::Field::name);
  if (found == fields.end()) throw name.error("the struct has no field " + in_quotes(name.text));
  return Storage::field(*record, found - fields.begin());
}

Operand Elaborator::element(const Syntax& phrase, const Scope& scope) {
  const Operand owner = value(*phrase.children[0], scope);
  const Place* found = compound(owner);
  if (found == nullptr || found->type->kind != Type::Kind::Array)
    throw mismatch(phrase.start, "an array", owner);
  const Syntax& index = *phrase.children[1];
  const Place array = may_assign(index, scope) ? storage_->pinned(*found) : *found;
  return storage_->element(array, integer(index, scope), index.start);
}

bool Elaborator::may_assign(const Syntax& phrase, const Scope& scope) {
  bool result = false;
  std::int64_t size = 0;
  for_each_phrase(phrase, [&](const Syntax& part) {
    const auto* callable =
        shape(part) == Shape::Call ? std::get_if<Callable>(scope.find(part.start.text)) : nullptr;
    result = result || is_update(part) || (callable != nullptr && !callable->pure);
    ++size;
  });
  // Looking costs far less than lowering.
  code_->spend(phrase.start, size / 16);
  return result;
}

}  // namespace hone::detail::uppaal
