#include "hone/formalisms/smtlib/detail/sorts.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::smtlib {
namespace {

constexpr int kMaxDepth = 200;
constexpr std::array<std::string_view, 6> kUnsupportedSorts{"RoundingMode", "String", "RegLan",
                                                            "Seq",          "Set",    "List"};

[[noreturn]] void refuse(const Source& source, const SExpr& name) {
  if (std::ranges::count(kUnsupportedSorts, name.text) > 0) {
    throw Unsupported("the sort " + std::string(name.text), source.position(name.offset));
  }
  throw source.error(name.offset,
                     name.is_symbol() ? "unknown sort " + in_quotes(name.text) : "expected a sort");
}

Sort read_indexed(const Source& source, const SExpr& sort) {
  if (sort.size == 3 && sort[1].is("BitVec")) return Sort::bit_vector(read_index(source, sort[2]));
  if (sort.size == 4 && sort[1].is("FloatingPoint")) {
    const std::uint32_t exponent_bits = read_index(source, sort[2]);
    return Sort::floating(exponent_bits, read_index(source, sort[3]));
  }
  if (sort.size == 3 && sort[1].is("FiniteDomain"))
    throw Unsupported("the sort FiniteDomain", source.position(sort.offset));
  throw source.error(sort.offset, "expected (_ BitVec width) or (_ FloatingPoint exponent significand)");
}

}  // namespace

std::uint32_t read_index(const Source& source, const SExpr& index) {
  std::uint32_t value = 0;
  const char* end = std::to_address(index.text.end());
  const auto parsed = std::from_chars(std::to_address(index.text.begin()), end, value);
  if (index.kind != SExpr::Kind::Literal || parsed.ec != std::errc() || parsed.ptr != end) {
    throw source.error(index.offset, "expected a numeral below 2^32");
  }
  return value;
}

std::vector<Sort> SortReader::read_list(const Source& source, const SExpr& sorts) {
  if (!sorts.is_list()) throw source.error(sorts.offset, "expected a list of sorts");
  std::vector<Sort> result;
  for (const SExpr& sort : sorts.items()) result.push_back(read(source, sort));
  return result;
}

void SortReader::define(const Source& source, const SExpr& name, const SExpr& parameters, const SExpr& body) {
  add_family(source, name, {parameters, body});
  complete(source, {&name, 1});
}

void SortReader::add_family(const Source& source, const SExpr& name, const Family& family) {
  const SExpr parameters = family.parameters;
  if (!name.is_symbol()) throw source.error(name.offset, "expected the name of a sort");
  if (named_.contains(name.text) || families_.contains(name.text) || name.text == "Array") {
    throw source.error(name.offset, "the sort " + in_quotes(name.text) + " exists already");
  }
  if (!parameters.is_list() || !std::ranges::all_of(parameters.items(), &SExpr::is_symbol)) {
    throw source.error(parameters.offset, "expected a list of parameter names");
  }
  families_.emplace(name.text, family);
}

Sort SortReader::read(const Source& source, const SExpr& sort, const NameMap<Sort>& parameters, int depth) {
  if (depth > kMaxDepth)
    throw source.error(sort.offset, absl::StrCat("sorts nest at most ", kMaxDepth, " deep"));
  if (sort.is_symbol())
    return parameters.contains(sort.text) ? parameters.at(sort.text) : read_name(source, sort, depth);
  if (sort.starts_with("_")) return located(source, sort.offset, [&] { return read_indexed(source, sort); });
  if (sort.size < 2) refuse(source, sort);
  std::vector<Sort> arguments;
  for (const SExpr& argument : sort.items().subspan(1))
    arguments.push_back(read(source, argument, parameters, depth + 1));
  return instantiate(source, sort[0], arguments, depth);
}

Sort SortReader::read_name(const Source& source, const SExpr& name, int depth) {
  if (const auto found = named_.find(name.text); found != named_.end()) return found->second;
  const bool is_of_group = std::ranges::any_of(
      older_group_.items(), [&](const SExpr& member) { return member[0].text == name.text; });
  return instantiate(source, name, is_of_group ? older_arguments_ : std::vector<Sort>(), depth);
}

Sort SortReader::instantiate(const Source& source, const SExpr& name, const std::vector<Sort>& arguments,
                             int depth) {
  if (name.text == "Array") {
    if (arguments.size() > 2)
      throw Unsupported("an array with several indices", source.position(name.offset));
    if (arguments.size() < 2) throw source.error(name.offset, "expected (Array index element)");
    return located(source, name.offset, [&] { return ctx_->array_sort(arguments[0], arguments[1]); });
  }
  const auto found = families_.find(name.text);
  if (!name.is_symbol() || found == families_.end()) refuse(source, name);
  Family& family = found->second;
  if (const auto known = family.instances.find(arguments); known != family.instances.end())
    return known->second;
  if (family.parameters.size != arguments.size()) {
    throw source.error(name.offset,
                       absl::StrCat(in_quotes(name.text), " takes ", family.parameters.size, " sorts"));
  }
  NameMap<Sort> parameters;
  for (std::size_t i = 0; i < arguments.size(); ++i)
    parameters.emplace(family.parameters[i].text, arguments[i]);
  if (family.is_datatype) return make_datatype(source, name, std::vector(arguments), parameters, depth);
  const Sort instance = read(source, family.body, parameters, depth + 1);
  family.instances.emplace(arguments, instance);
  return instance;
}

}  // namespace hone::detail::smtlib
