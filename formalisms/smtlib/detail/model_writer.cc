#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "hone/core/applications.h"
#include "hone/core/print.h"
#include "hone/formalisms/horn_writer.h"
#include "hone/formalisms/smtlib/detail/datatype_text.h"
#include "hone/formalisms/smtlib/detail/standard_terms.h"

namespace hone {
namespace {

/// The term of SMT-LIB that `array[index]` stands for, if `UnspecifiedResults` made the array.
Term open_result(Context& ctx, Term array, Term index) {
  const std::string& name = ctx.name(array);
  for (const Op op : {Op::IntDiv, Op::Mod, Op::RealDiv}) {
    if (name == "@" + std::string(info(op).name) + "0")
      return ctx.make(op, {index, ctx.constant(ctx.sort(index), 0)});
  }
  const Sort sort = ctx.sort(index);
  for (std::uint32_t constructor = 0; sort.is_datatype() && constructor < sort.constructors().size();
       ++constructor) {
    const std::vector<Selector>& selectors = sort.constructors()[constructor].selectors;
    const auto found = std::ranges::find_if(selectors, [&](const Selector& selector) {
      return name == "@" + selector.name + " of " + sort.to_string();
    });
    if (found != selectors.end()) return field_of(ctx, index, constructor, found - selectors.begin());
  }
  const auto is_of = [&](Op op) { return name.starts_with("@" + std::string(info(op).name) + "."); };
  const std::vector<std::string> parts = absl::StrSplit(name, '.');
  if (const auto rounding = parse_rounding(parts.back());
      rounding && (is_of(Op::FpToSigned) || is_of(Op::FpToUnsigned))) {
    return ctx.make(is_of(Op::FpToSigned) ? Op::FpToSigned : Op::FpToUnsigned, {index},
                    {ctx.sort(array).element().width(), 0, *rounding});
  }
  if (!is_of(Op::FpMin) && !is_of(Op::FpMax)) throw Unsupported("the constant '" + name + "' in a model");
  // The index says whether the first zero is the negative one, and the element whether it is the result.
  const Sort format = Sort::floating(std::stoul(parts.at(2)), std::stoul(parts.at(3)));
  const Term plus = ctx.constant(format, Float::zero(format, false).bits());
  const Term minus = ctx.constant(format, Float::zero(format, true).bits());
  const Term first = ctx.ite(index, minus, plus);
  return ctx.eq(ctx.make(is_of(Op::FpMin) ? Op::FpMin : Op::FpMax, {first, ctx.ite(index, plus, minus)}),
                first);
}

/// The input has no name for the constants, so the formula must speak of the operators again.
Term without_constants(Context& ctx, Term formula, const TermSet& constants) {
  TermMap<Term> results;
  for (const Term term : subterms(ctx, {&formula, 1})) {
    std::vector<Term> arguments;
    for (const Term argument : ctx.arguments(term)) arguments.push_back(results.at(argument));
    const bool looks_up = ctx.op(term) == Op::Select && constants.contains(arguments[0]);
    results.emplace(
        term, looks_up ? open_result(ctx, arguments[0], arguments[1]) : ctx.with_arguments(term, arguments));
  }
  Term result = results.at(formula);
  for (const Term array : variables_of(ctx, result)) {
    if (!constants.contains(array)) continue;
    const Term index = ctx.bound_variable("i", ctx.sort(array).index());
    const Term agrees = ctx.eq(ctx.make(Op::Select, {array, index}), open_result(ctx, array, index));
    result = quantify(ctx, Op::Exists, {&array, 1}, ctx.all({ctx.make(Op::Forall, {index, agrees}), result}));
  }
  return result;
}

bool has_function_like_a_parameter(const Context& ctx, const HornSystem& system) {
  const auto is_like = [](const std::string& name) {
    return name.starts_with('x') && std::ranges::all_of(name.substr(1), absl::ascii_isdigit);
  };
  const auto has_one = [&](const Constructor& constructor) {
    return is_like(constructor.name) || std::ranges::any_of(constructor.selectors, is_like, &Selector::name);
  };
  return std::ranges::any_of(all_terms(ctx, system), [&](Term term) {
    return ctx.is_variable(term) && std::ranges::any_of(ctx.sort(term).parts(), [&](Sort part) {
             return part.is_datatype() && std::ranges::any_of(part.constructors(), has_one);
           });
  });
}

}  // namespace

std::string write_horn_model(Context& ctx, const HornSystem& system, const HornSystem::Invariant& invariant) {
  std::string text = "(\n" + detail::smtlib::measure_definitions(ctx, invariant.definitions);
  // The invariant holds whatever the declared constants are, so any values will do.
  TermMap<Term> values;
  for (const auto& [name, term] : system.declared_constants) {
    if (name.empty()) continue;
    const Sort sort = ctx.sort(term);
    const Term value = values[term] = ctx.is_variable(term) ? ctx.constant(sort, Value::zero(sort)) : term;
    absl::StrAppend(&text, "  (define-fun ", declared_symbol(name), " () ", smtlib_sort(sort), " ",
                    to_smtlib(ctx, detail::smtlib::StandardTerms(ctx)(value)), ")\n");
  }
  Substitution chosen(ctx, std::move(values));
  const char* const prefix = has_function_like_a_parameter(ctx, system) ? "parameter " : "x";
  for (PredicateId id = 0; id < system.predicates.size(); ++id) {
    detail::smtlib::StandardTerms standard(ctx);
    std::vector<std::string> parameters;
    for (const Term parameter : system.predicates[id].parameters) {
      const Term renamed = standard.rename(parameter, absl::StrCat(prefix, parameters.size() + 1));
      parameters.push_back("(" + to_smtlib(ctx, renamed) + " " + smtlib_sort(ctx.sort(renamed)) + ")");
    }
    TermSet constants;
    for (const Variable& constant : system.constants) constants.insert(standard(constant.term));
    const Term body = without_constants(ctx, standard(chosen(invariant.definitions.at(id))), constants);
    absl::StrAppend(&text, "  (define-fun ", declared_symbol(system.predicates[id].name), " (",
                    absl::StrJoin(parameters, " "), ") Bool\n    ", to_smtlib(ctx, body), ")\n");
  }
  return text + ")\n";
}

}  // namespace hone
