#include "hone/formalisms/evidence/detail/formulas.h"

#include <ranges>

#include "hone/core/applications.h"
#include "hone/core/evaluator.h"
#include "hone/core/print.h"
#include "hone/core/statement_uses.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/formalisms/evidence/schema.h"

namespace hone::detail::evidence {
namespace {

using smtlib::SExpr;

/// Terms among whose subterms every sort of the model occurs.
std::vector<Term> roots_of(const Context& ctx, const Form& form) {
  std::vector<Term> terms;
  StatementUses uses;
  for (const Variable& variable : variables_of(form)) terms.push_back(variable.term);
  if (const Program* program = code_of(form)) {
    for (const Program::Edge& edge : program->edges) uses.add(edge.statement);
  } else if (const auto* system = std::get_if<TransitionSystem>(&form)) {
    terms.insert(terms.end(), {system->init, system->constraint, system->bad});
    for (const auto& transition : system->transitions) uses.add(transition.statement);
  } else if (const auto* horn = std::get_if<HornSystem>(&form)) {
    std::ranges::copy(all_terms(ctx, *horn), std::back_inserter(terms));
  }
  std::ranges::copy(uses.conditions, std::back_inserter(terms));
  for (const Update& assignment : uses.assignments) terms.push_back(assignment.value);
  return terms;
}

/// The message of an error in a text, without its place in that text and the excerpt.
std::string message_of(const std::exception& error) {
  constexpr std::string_view marker = "error: ";
  std::string_view message = error.what();
  if (const std::size_t start = message.find(marker); start != std::string_view::npos)
    message.remove_prefix(start + marker.size());
  return std::string(message.substr(0, message.find('\n')));
}

/// The evaluator would remember every array along a chain of stores, which takes quadratic space.
Value evaluate_literal(const Context& ctx, Term term) {
  Evaluator evaluate(ctx, [&](Term variable) -> Value {
    throw SortError("a value cannot mention '" + ctx.name(variable) + "'");
  });
  std::vector<Term> stores;
  for (; ctx.op(term) == Op::Store; term = ctx.argument(term, 0)) stores.push_back(term);
  Value value = ctx.is_constant(term) ? ctx.value(term) : evaluate(term);
  for (const Term store : std::views::reverse(stores)) {
    value = value.store(ctx.sort(store), evaluate(ctx.argument(store, 1)), evaluate(ctx.argument(store, 2)));
  }
  return value;
}

}  // namespace

std::string symbol_text(std::string_view name) {
  const std::string symbol = smtlib_symbol(name);
  return symbol.starts_with('|') ? symbol.substr(1, symbol.size() - 2) : symbol;
}

FormulaReader::FormulaReader(Context& ctx, const Form& form)
    : ctx_(&ctx), factory_(ctx, TermFactory::OpenResults::AsInCore), terms_(factory_) {
  for (const Variable& variable : variables_of(form)) declare(variable.term);
  for (const Term term : subterms(ctx, roots_of(ctx, form))) name_sorts(ctx.sort(term));
}

void FormulaReader::declare(Term variable) {
  terms_.variables().declare(symbols_.emplace_back(symbol_text(ctx_->name(variable))), variable);
}

void FormulaReader::name_sorts(Sort sort) {
  if (known_sorts_.contains(sort)) return;
  for (const Sort part : sort.parts()) {
    if (!known_sorts_.insert(part).second) continue;
    if (part.is_enum()) terms_.sorts().name(symbols_.emplace_back(symbol_text(part.enum_name())), part);
    if (!part.is_datatype()) continue;
    terms_.sorts().know(part);
    for (const Sort argument : part.arguments()) name_sorts(argument);
  }
}

template <class Read>
auto FormulaReader::parse(const Field& field, Read read) {
  const std::string& text = field.text();
  bool well_formed = false;
  try {
    const Source source("", text);
    smtlib::SExprReader reader(source);
    const auto expression = reader.next();
    if (!expression || !reader.rest().empty()) throw InputError("", "expected exactly one term");
    well_formed = true;
    return read(source, *expression);
  } catch (const InputError& error) {
    if (!well_formed) throw field.error("is not SMT-LIB: " + message_of(error));
    throw EvidenceMismatch(field.place() + ": " + message_of(error));
  } catch (const Unsupported& error) {
    throw EvidenceMismatch(field.place() + ": " + error.what());
  } catch (const SortError& error) {
    throw EvidenceMismatch(field.place() + ": " + error.what());
  }
}

Term FormulaReader::formula(const Field& field) {
  return parse(field, [&](const Source& source, const SExpr& term) {
    return terms_.read(source, term, Sort::boolean());
  });
}

Value FormulaReader::value(const Field& field, Sort sort) {
  return parse(field, [&](const Source& source, const SExpr& term) {
    return evaluate_literal(*ctx_, terms_.read(source, term, sort));
  });
}

std::pair<std::string, smtlib::Definition> FormulaReader::definition(const Field& field, bool is_formula) {
  return parse(field, [&](const Source& source, const SExpr& command) {
    if (!command.starts_with("define-fun") || command.size != 5 || !command[1].is_symbol() ||
        command[3].is("Bool") != is_formula) {
      throw source.error(0, is_formula ? "expected (define-fun name (parameters) Bool formula)"
                                       : "expected (define-fun name (parameters) sort number)");
    }
    return std::pair(std::string(command[1].text),
                     terms_.read_definition(source, command[2], command[3], command[4]));
  });
}

}  // namespace hone::detail::evidence
