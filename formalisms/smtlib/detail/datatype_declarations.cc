// The part of `SortReader` that reads datatypes. One with parameters is a new sort for each list of
// arguments.

#include <algorithm>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/smtlib/detail/sorts.h"

namespace hone::detail::smtlib {

void SortReader::declare_datatype(const Source& source, const SExpr& name, const SExpr& declaration) {
  add_datatype(source, name, declaration);
  complete(source, {&name, 1});
}

void SortReader::declare_datatypes(const Source& source, const SExpr& heads, const SExpr& declarations) {
  if (!heads.is_list() || !declarations.is_list())
    throw source.error(heads.offset, "expected a list of datatypes, and one of their declarations");
  std::vector<SExpr> names;
  // Before version 2.6, the first list had the parameters of all, and each declaration began with its name.
  if (std::ranges::all_of(heads.items(), &SExpr::is_symbol)) {
    for (SExpr declaration : declarations.items()) {
      if (declaration.size == 0) throw source.error(declaration.offset, "expected (name constructors)");
      names.push_back(*std::exchange(declaration.first, &declaration[0] + 1));
      --declaration.size;
      add_family(source, names.back(), {heads, declaration, true, declarations});
    }
  } else {
    if (heads.size != declarations.size)
      throw source.error(declarations.offset, "expected one declaration for each datatype");
    for (const SExpr& head : heads.items()) {
      if (head.size != 2) throw source.error(head.offset, "expected (name arity)");
      add_datatype(source, head[0], declarations[names.size()]);
      if (families_.at(names.emplace_back(head[0]).text).parameters.size != read_index(source, head[1]))
        throw source.error(head[1].offset, "the declaration of " + in_quotes(head[0].text) +
                                               " has another number of parameters");
    }
  }
  complete(source, names);
}

void SortReader::add_datatype(const Source& source, const SExpr& name, const SExpr& declaration) {
  const bool has_parameters = declaration.starts_with("par") && declaration.size == 3;
  add_family(
      source, name,
      {has_parameters ? declaration[1] : SExpr(), has_parameters ? declaration[2] : declaration, true});
}

void SortReader::complete(const Source& source, std::span<const SExpr> names) {
  for (const SExpr& name : names) {
    const Family& family = families_.at(name.text);
    if (family.parameters.size == 0) instantiate(source, name, {}, 0);
    for (const SExpr& constructor :
         family.is_datatype&& family.parameters.size > 0 ? family.body.items() : std::span<const SExpr>()) {
      if (constructor.size > 1) generic_[constructor[0].text].emplace_back(name, constructor);
    }
  }
}

void SortReader::infer(const SExpr& pattern, Sort given, const Family& family,
                       std::vector<std::optional<Sort>>& arguments) const {
  const std::vector<Sort> inner = given.is_array() ? std::vector{given.index(), given.element()}
                                  : given.is_datatype()
                                      ? std::vector(given.arguments().begin(), given.arguments().end())
                                      : std::vector<Sort>();
  const bool is_of_group =
      pattern.is_symbol() && std::ranges::any_of(family.older_group.items(), [&](const SExpr& member) {
        return member[0].text == pattern.text;
      });
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    // Of an integer and a real, the real is what both can be.
    if (pattern.is_symbol() && pattern.text == family.parameters[i].text &&
        (!arguments[i] || given.is_real()))
      arguments[i] = given;
    if (is_of_group && i < inner.size()) arguments[i] = inner[i];
  }
  for (std::size_t i = 0; i < inner.size() && pattern.size == inner.size() + 1; ++i)
    infer(pattern[i + 1], inner[i], family, arguments);
}

void SortReader::instantiate_for(const Source& source, std::string_view constructor,
                                 std::span<const Sort> operands) {
  const auto known = generic_.find(constructor);
  if (known == generic_.end()) return;
  for (const auto& [name, declaration] : known->second) {
    const Family& family = families_.at(name.text);
    std::vector<std::optional<Sort>> found(family.parameters.size);
    for (std::size_t i = 0; i < operands.size() && declaration.size == operands.size() + 1; ++i) {
      if (declaration[i + 1].size == 2) infer(declaration[i + 1][1], operands[i], family, found);
    }
    std::vector<Sort> arguments;
    for (const std::optional<Sort>& argument : found) {
      if (argument) arguments.push_back(*argument);
    }
    if (arguments.size() == found.size()) instantiate(source, name, arguments, 0);
  }
}

void SortReader::know(Sort datatype) {
  Family& family = families_.try_emplace(datatype.name()).first->second;
  family.instances.emplace(std::vector(datatype.arguments().begin(), datatype.arguments().end()), datatype);
  functions_.add(datatype);
}

Sort SortReader::make_datatype(const Source& source, const SExpr& name, const std::vector<Sort>& arguments,
                               const NameMap<Sort>& parameters, int depth) {
  Family& family = families_.at(name.text);
  const Sort sort = family.instances[arguments] = ctx_->datatype_sort(std::string(name.text), arguments);
  const SExpr body = family.body;
  if (!body.is_list()) throw source.error(body.offset, "expected a list of constructors");
  const std::size_t place = undefined_.size();
  undefined_.emplace_back(sort, std::vector<Constructor>());
  const SExpr outer = std::exchange(older_group_, family.older_group);
  const std::vector<Sort> outer_arguments = std::exchange(older_arguments_, arguments);
  for (const SExpr& item : body.items()) {
    const SExpr& constructor = item.size > 0 ? item[0] : item;
    if (!constructor.is_symbol())
      throw source.error(item.offset, "expected (constructor (selector sort) ...)");
    std::vector<Selector> selectors;
    for (const SExpr& field : item.items().subspan(item.size > 0 ? 1 : 0)) {
      if (field.size != 2 || !field[0].is_symbol())
        throw source.error(field.offset, "expected (selector sort)");
      selectors.push_back({std::string(field[0].text), read(source, field[1], parameters, depth + 1)});
    }
    undefined_[place].second.push_back({std::string(constructor.text), std::move(selectors)});
  }
  older_group_ = outer;
  older_arguments_ = outer_arguments;
  if (place > 0) return sort;
  try {
    located(source, name.offset, [&] { ctx_->define_datatypes(undefined_); });
  } catch (const Unsupported& unsupported) {
    throw Unsupported(unsupported.feature(), source.position(name.offset));
  }
  for (const auto& [made, constructors] : std::exchange(undefined_, {})) functions_.add(made);
  return sort;
}

}  // namespace hone::detail::smtlib
