#include "hone/formalisms/smtlib/detail/terms.h"

#include <algorithm>
#include <array>

#include <absl/strings/str_cat.h>

#include "hone/core/datatypes.h"
#include "hone/core/print.h"
#include "hone/core/walk.h"
#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/smtlib/detail/literals.h"

namespace hone::detail::smtlib {
namespace {

/// Valid SMT-LIB, or Z3's additions to it, that core has no operator for.
bool is_unsupported(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>({"lambda",
                                                          "update-field",
                                                          "^",
                                                          "fp.to_real",
                                                          "fp.to_ieee_bv",
                                                          "sbv_to_int",
                                                          "bvnego",
                                                          "bvuaddo",
                                                          "bvsaddo",
                                                          "bvumulo",
                                                          "bvsmulo",
                                                          "bvusubo",
                                                          "bvssubo",
                                                          "bvsdivo",
                                                          "bvredor",
                                                          "bvredand",
                                                          "bit2bool",
                                                          "map",
                                                          "as-array",
                                                          "default",
                                                          "bvumul_noovfl",
                                                          "bvsmul_noovfl",
                                                          "bvsmul_noudfl",
                                                          "mkbv",
                                                          "sin",
                                                          "cos",
                                                          "tan",
                                                          "asin",
                                                          "acos",
                                                          "atan",
                                                          "exp",
                                                          "pi",
                                                          "real.pi",
                                                          "root-obj",
                                                          "int.pow2",
                                                          "iand"});
  return std::ranges::count(names, name) > 0 || name.starts_with("str.") || name.starts_with("re.") ||
         name.starts_with("seq.") || (name.starts_with("bv") && name.ends_with("_i"));
}

bool is_quantifier(const SExpr& list) { return list.starts_with("forall") || list.starts_with("exists"); }

/// The name in the head of an application, which may be qualified, or indexed as in `((_ extract 7 0) x)`.
const SExpr& function_name(const SExpr& application) {
  const SExpr& first = application[0];
  const SExpr& head = first.starts_with("as") && first.size == 3 ? first[1] : first;
  return head.starts_with("_") && head.size > 2 ? head[1] : head;
}

void require_pairs(const Source& source, const SExpr& list, std::string_view shape) {
  if (!list.is_list()) throw source.error(list.offset, "expected a list of " + std::string(shape));
  for (const SExpr& pair : list.items()) {
    if (pair.size != 2 || !pair[0].is_symbol())
      throw source.error(pair.offset, "expected " + std::string(shape));
  }
}

}  // namespace

void TermReader::define(const Source& source, const SExpr& name, Definition definition) {
  if (!name.is_symbol()) throw source.error(name.offset, "expected a name");
  if (name.is("true") || name.is("false") || definitions_.contains(name.text) ||
      unsupported_.contains(name.text)) {
    throw source.error(name.offset, in_quotes(name.text) + " is declared already");
  }
  definitions_[name.text] = std::move(definition);
}

void TermReader::define_unsupported(const Source& source, const SExpr& name, std::string feature) {
  define(source, name, {});
  definitions_.erase(name.text);
  unsupported_[name.text] = std::move(feature);
}

Definition TermReader::read_definition(const Source& source, const SExpr& parameters, const SExpr& result,
                                       const SExpr& body) {
  source_ = &source;
  Definition definition{bind(parameters, &Context::variable), kTrue};
  definition.body = read(source, body, sorts_.read(source, result));
  variables_.close();
  open_binders_ -= definition.parameters.empty() ? 0 : 1;
  return definition;
}

Term TermReader::read(const Source& source, const SExpr& term, Sort sort) {
  source_ = &source;
  values_.clear();
  enter(term);
  while (!frames_.empty()) {
    if (const SExpr* subterm = next_subterm(frames_.back())) {
      enter(*subterm);
      continue;
    }
    const Frame frame = frames_.back();
    frames_.pop_back();
    const Term value = located(source, frame.list->offset, [&] {
      return finish(*frame.list, std::span(values_).subspan(frame.first_value));
    });
    values_.resize(frame.first_value);
    values_.push_back(value);
  }
  return require_sort(term, values_[0], sort);
}

/// Reads a term without subterms, or checks the shape of one with subterms and starts its frame.
void TermReader::enter(const SExpr& term) {
  if (term.kind == SExpr::Kind::String) throw Unsupported("a string", source_->position(term.offset));
  if (term.is_symbol()) {
    values_.push_back(read_symbol(term));
  } else if (term.kind == SExpr::Kind::Literal || term.starts_with("_")) {
    const auto read_constant = term.is_list() ? read_indexed_literal : read_literal;
    values_.push_back(located(*source_, term.offset, [&] { return read_constant(*ctx_, *source_, term); }));
  } else if (term.starts_with("as")) {
    values_.push_back(read_qualified(term));
  } else if (term.size == 0 || (term.starts_with("!") && term.size < 2)) {
    throw source_->error(term.offset, "expected a term");
  } else {
    open_list(term);
  }
}

void TermReader::open_list(const SExpr& term) {
  frames_.push_back({&term, values_.size()});
  if (is_unsupported(term[0].text) && !definitions_.contains(term[0].text) &&
      !sorts_.has_function(term[0].text))
    refuse_name(term[0]);
  if (term.starts_with("match") && (term.size != 3 || term[2].size == 0))
    throw source_->error(term.offset, "expected (match term ((pattern term) ...))");
  if (!term.starts_with("let") && !is_quantifier(term)) return;
  if (term.size != 3)
    throw source_->error(term.offset, in_quotes(term[0].text) + " takes a list of variables and one term");
  if (is_quantifier(term)) {
    std::ranges::copy(bind(term[1], &Context::bound_variable), std::back_inserter(values_));
  } else {
    require_pairs(*source_, term[1], "(name term)");
  }
}

const SExpr* TermReader::next_subterm(Frame& frame) {
  const SExpr& list = *frame.list;
  const std::size_t step = frame.next++;
  if (list.starts_with("let")) return next_of_let(frame, step);
  if (list.starts_with("match")) return next_of_match(frame, step);
  if (is_quantifier(list)) return step == 0 ? &list[2] : nullptr;
  if (list.starts_with("!")) return step == 0 ? &list[1] : nullptr;
  if (step == 0 && rounding_of(list)) ++frame.next;
  return frame.next < list.size ? &list[frame.next] : nullptr;
}

/// The bindings of one `let` are parallel, so its scope opens only after the last of them is read.
const SExpr* TermReader::next_of_let(const Frame& frame, std::size_t step) {
  const SExpr& bindings = (*frame.list)[1];
  if (step < bindings.size) return &bindings[step][1];
  if (step > bindings.size) return nullptr;
  variables_.open();
  for (std::size_t i = 0; i < bindings.size; ++i) declare(bindings[i][0], values_[frame.first_value + i]);
  return &(*frame.list)[2];
}

/// Each case has a scope, with the fields that its pattern names, or with the whole.
const SExpr* TermReader::next_of_match(const Frame& frame, std::size_t step) {
  const SExpr& cases = (*frame.list)[2];
  if (step == 0) return &(*frame.list)[1];
  if (step > 1) variables_.close();
  if (step > cases.size) return nullptr;
  const SExpr& one = cases[step - 1];
  const Term whole = values_[frame.first_value];
  const Sort sort = ctx_->sort(whole);
  if (!sort.is_datatype())
    throw source_->error((*frame.list)[1].offset,
                         "expected a term of a datatype, not of " + sort.to_string());
  if (one.size != 2) throw source_->error(one.offset, "expected (pattern term)");
  const SExpr& pattern = one[0];
  const std::span<const SExpr> words = pattern.is_list() ? pattern.items() : std::span(&pattern, 1);
  const auto constructor = words.empty() ? std::nullopt : constructor_named(sort, words[0].text);
  variables_.open();
  if (pattern.is_symbol() && !constructor) {
    declare(pattern, whole);
    return &one[1];
  }
  if (!constructor || words.size() != sort.constructors()[*constructor].selectors.size() + 1 ||
      !std::ranges::all_of(words, &SExpr::is_symbol))
    throw source_->error(pattern.offset,
                         "expected a constructor of " + sort.to_string() + " with a name for each field");
  for (std::uint32_t field = 0; field + 1 < words.size(); ++field) {
    if (!words[field + 1].is("_")) declare(words[field + 1], field_of(*ctx_, whole, *constructor, field));
  }
  return &one[1];
}

Term TermReader::finish_match(const SExpr& list, std::span<Term> values) {
  const Sort sort = ctx_->sort(values[0]);
  terms_->promote_alike(values.subspan(1));
  std::vector<bool> is_covered(sort.constructors().size());
  Term result = values.back();
  for (std::size_t i = list[2].size; i-- > 0;) {
    const SExpr& pattern = list[2][i][0];
    const auto constructor = constructor_named(sort, (pattern.is_list() ? pattern[0] : pattern).text);
    if (constructor)
      is_covered[*constructor] = true;
    else
      is_covered.assign(is_covered.size(), true);
    result = ctx_->ite(constructor ? test_of(*ctx_, values[0], *constructor) : kTrue, values[i + 1], result);
  }
  if (const auto missing = std::ranges::find(is_covered, false); missing != is_covered.end())
    throw source_->error(
        list.offset, "no case matches " + in_quotes(sort.constructors()[missing - is_covered.begin()].name));
  return result;
}

Term TermReader::finish(const SExpr& list, std::span<Term> values) {
  if (list.starts_with("match")) return finish_match(list, values);
  if (list.starts_with("!")) {
    name_term(list, values[0]);
    return values[0];
  }
  if (!list.starts_with("let") && !is_quantifier(list)) return apply(list, values);
  variables_.close();
  if (list.starts_with("let")) return values.back();
  open_binders_ -= values.size() == 1 ? 0 : 1;
  require_sort(list[2], values.back(), Sort::boolean());
  return values.size() == 1 ? values[0]
                            : ctx_->make(list.starts_with("forall") ? Op::Forall : Op::Exists, values);
}

/// The other attributes are hints to a solver.
void TermReader::name_term(const SExpr& annotated, Term term) {
  for (std::size_t i = 2; i < annotated.size; ++i) {
    if (annotated[i].kind != SExpr::Kind::Keyword || annotated[i].text != ":named") continue;
    if (i + 1 == annotated.size) throw source_->error(annotated[i].offset, "expected a name after ':named'");
    const SExpr& name = annotated[i + 1];
    if (open_binders_ == 0) {
      define(*source_, name, {{}, term});
    } else if (!unsupported_.contains(name.text)) {
      define_unsupported(*source_, name, "the name " + in_quotes(name.text) + " of a term within a binder");
    }
  }
}

Term TermReader::read_symbol(const SExpr& symbol) {
  if (symbol.is("true") || symbol.is("false")) return Term::truth(symbol.is("true"));
  if (const Term* variable = variables_.find(symbol.text)) return *variable;
  if (const auto found = definitions_.find(symbol.text); found != definitions_.end())
    return expand(symbol, found->second, {});
  if (const auto constructed = located(*source_, symbol.offset,
                                       [&] { return sorts_.functions().apply(*terms_, symbol.text, {}); }))
    return *constructed;
  if (symbol.text == "true" || symbol.text == "false") return Term::truth(symbol.text == "true");
  // Strictly `-1` is a symbol, but Z3 reads it as a number and people rely on that.
  if (const auto number = Number::parse(symbol.text); number && symbol.kind == SExpr::Kind::Symbol) {
    return symbol.text.find_first_of("./") == std::string_view::npos ? ctx_->integer(*number)
                                                                     : ctx_->real(*number);
  }
  refuse_name(symbol);
}

Term TermReader::read_qualified(const SExpr& term) {
  if (term.size != 3 || !term[1].is_symbol()) throw source_->error(term.offset, "expected (as name sort)");
  const Sort sort = sorts_.read(*source_, term[2]);
  // Evidence writes each constructor so, whatever its variables are called.
  const bool is_hidden = terms_->open_results() != TermFactory::OpenResults::AsInCore &&
                         variables_.find(term[1].text) != nullptr;
  if (const auto constructed =
          is_hidden ? std::nullopt : sorts_.functions().apply(*terms_, term[1].text, {}, sort))
    return *constructed;
  if (!sort.is_enum()) return require_sort(term[1], read_symbol(term[1]), sort);
  const auto literals = sort.literals();
  const std::string quoted_name = "|" + std::string(term[1].text) + "|";
  const auto found = std::ranges::find_if(literals, [&](const std::string& literal) {
    const std::string spelt = smtlib_symbol(literal);
    return spelt == term[1].text || spelt == quoted_name;
  });
  if (found == literals.end())
    throw source_->error(term[1].offset, sort.enum_name() + " has no literal " + in_quotes(term[1].text));
  return ctx_->constant(sort, found - literals.begin());
}

/// Opens a scope with a new variable for each `(name sort)`.
std::vector<Term> TermReader::bind(const SExpr& sorted_names, Term (Context::*make)(std::string, Sort)) {
  require_pairs(*source_, sorted_names, "(name sort)");
  variables_.open();
  std::vector<Term> variables;
  for (const SExpr& pair : sorted_names.items()) {
    variables.push_back((ctx_->*make)(std::string(pair[0].text), sorts_.read(*source_, pair[1])));
    declare(pair[0], variables.back());
  }
  open_binders_ += variables.empty() ? 0 : 1;
  return variables;
}

void TermReader::declare(const SExpr& name, Term meaning) {
  if (name.text == "true" || name.text == "false")
    throw source_->error(name.offset, in_quotes(name.text) + " cannot name a variable");
  if (!variables_.declare(name.text, meaning))
    throw source_->error(name.offset, in_quotes(name.text) + " is bound twice");
}

std::optional<Rounding> TermReader::rounding_of(const SExpr& application) const {
  if (application.size < 3 || !application[1].is_symbol()) return std::nullopt;
  const std::string_view name = function_name(application).text;
  return theories_.rounds(name) && !definitions_.contains(name) ? rounding_named(application[1].text)
                                                                : std::nullopt;
}

Term TermReader::apply(const SExpr& application, std::span<Term> operands) {
  const SExpr& head = application[0];
  if (head.starts_with("as") && head.size == 3 && head[1].is("const") && operands.size() == 1 &&
      !sorts_.read(*source_, head[2]).is_datatype()) {
    const Sort array = sorts_.read(*source_, head[2]);
    return ctx_->constant_array(
        array, array.is_array() ? terms_->promote(operands[0], array.element()) : operands[0]);
  }
  if (!head.starts_with("as")) return apply_named(application, head, operands);
  if (head.size != 3) throw source_->error(head.offset, "expected (as name sort)");
  const Sort sort = sorts_.read(*source_, head[2]);
  if (const auto applied = sorts_.functions().apply(*terms_, head[1].text, operands, sort)) return *applied;
  return require_sort(application, apply_named(application, head[1], operands), sort);
}

std::optional<Term> TermReader::apply_on_datatype(const SExpr& head, std::span<const Term> operands) {
  std::vector<Sort> given;
  for (const Term operand : operands) given.push_back(ctx_->sort(operand));
  if (head.is_symbol()) sorts_.instantiate_for(*source_, head.text, given);
  if (const auto applied =
          head.is_symbol() ? sorts_.functions().apply(*terms_, head.text, operands) : std::nullopt)
    return applied;
  if (operands.size() != 1 || !ctx_->sort(operands[0]).is_datatype()) return std::nullopt;
  const Sort sort = ctx_->sort(operands[0]);
  const bool is_tester = head.starts_with("_") && head.size == 3 && head[1].is("is");
  if (is_tester || head.text.starts_with("is-")) {
    // Z3 writes the constructor with its signature.
    const std::string_view name = !is_tester ? head.text.substr(3)
                                  : head[2].size > 0
                                      ? head[2][head[2].starts_with("as") && head[2].size > 1 ? 1 : 0].text
                                      : head[2].text;
    if (const auto constructor = constructor_named(sort, name))
      return test_of(*ctx_, operands[0], *constructor);
    throw SortError(sort.to_string() + " has no constructor " + in_quotes(name));
  }
  // Only evidence speaks of measures.
  for (const Measure measure : {Measure::Size, Measure::Sum, Measure::Depth}) {
    if (terms_->open_results() == TermFactory::OpenResults::AsInCore &&
        measure_symbol(sort, measure) == "|" + std::string(head.text) + "|")
      return measure_of(*ctx_, operands[0], measure);
  }
  return std::nullopt;
}

/// `head` is a name, or an indexed one.
Term TermReader::apply_named(const SExpr& application, const SExpr& head, std::span<Term> operands) {
  const SExpr& name = function_name(application);
  if (!name.is_symbol()) throw source_->error(head.offset, "expected the name of a function");
  if (const auto found = definitions_.find(name.text); found != definitions_.end() && head.is_symbol()) {
    // A selector may have the name of a predicate, but not its sorts.
    const auto sort_of = [&](Term term) { return ctx_->sort(term); };
    if (!sorts_.functions().has(name.text) ||
        std::ranges::equal(found->second.parameters, operands, {}, sort_of, sort_of))
      return expand(name, found->second, operands);
  }
  if (const auto applied = apply_on_datatype(head, operands)) return *applied;
  if (!theories_.has(name.text) || unsupported_.contains(name.text)) refuse_name(name);
  Call call{.name = name.text, .rounding = rounding_of(application), .operands = operands};
  for (std::size_t i = 2; i < head.size; ++i) call.indices.push_back(read_index(*source_, head[i]));
  if (const auto result = theories_.apply(call)) return *result;
  throw Unsupported(in_quotes(name.text) + " of a number that is no literal", source_->position(name.offset));
}

Term TermReader::expand(const SExpr& name, const Definition& definition, std::span<const Term> operands) {
  if (operands.size() != definition.parameters.size()) {
    throw source_->error(name.offset,
                         absl::StrCat("wrong number of arguments: ", in_quotes(name.text), " takes ",
                                      definition.parameters.size(), ", not ", operands.size()));
  }
  if (operands.empty()) return definition.body;
  TermMap<Term> replacements;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Sort wanted = ctx_->sort(definition.parameters[i]);
    const Term operand = terms_->promote(operands[i], wanted);
    if (ctx_->sort(operand) != wanted) {
      throw source_->error(name.offset,
                           absl::StrCat("argument ", i + 1, " of ", in_quotes(name.text), " must be ",
                                        wanted.to_string(), ", not ", ctx_->sort(operand).to_string()));
    }
    replacements.emplace(definition.parameters[i], operand);
  }
  // Each use gets quantifiers of its own, so that each can have its own witness.
  const std::vector<Term> copied = subterms(*ctx_, {&definition.body, 1});
  expanded_ += copied.size();
  if (constexpr std::size_t most = 5'000'000; expanded_ > most)
    throw Unsupported(absl::StrCat("definitions that expand to over ", most, " terms"),
                      source_->position(name.offset));
  for (const Term term : copied) {
    if (ctx_->op(term) == Op::Bound)
      replacements.emplace(term, ctx_->bound_variable(ctx_->name(term), ctx_->sort(term)));
  }
  return Substitution(*ctx_, std::move(replacements))(definition.body);
}

Term TermReader::require_sort(const SExpr& term, Term value, Sort sort) {
  value = terms_->promote(value, sort);
  if (ctx_->sort(value) != sort) {
    throw source_->error(term.offset, absl::StrCat("expected a term of sort ", sort.to_string(), ", not ",
                                                   ctx_->sort(value).to_string()));
  }
  return value;
}

void TermReader::refuse_name(const SExpr& name) const {
  if (const auto found = unsupported_.find(name.text); found != unsupported_.end())
    throw Unsupported(found->second, source_->position(name.offset));
  if (is_unsupported(name.text)) throw Unsupported(in_quotes(name.text), source_->position(name.offset));
  if (rounding_named(name.text))
    throw Unsupported("a rounding mode as a value", source_->position(name.offset));
  if (sorts_.functions().has(name.text))
    throw source_->error(
        name.offset,
        in_quotes(name.text) +
            " does not apply to these arguments; a datatype with parameters may need (as name sort)");
  if (variables_.find(name.text) != nullptr)
    throw source_->error(name.offset, in_quotes(name.text) + " is no function");
  throw source_->error(name.offset, theories_.has(name.text) ? in_quotes(name.text) + " needs arguments"
                                                             : "unknown name " + in_quotes(name.text));
}

}  // namespace hone::detail::smtlib
