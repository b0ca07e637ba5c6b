#include "hone/formalisms/xsts/detail/statements.h"

#include <absl/strings/str_cat.h>

#include "hone/core/evaluator.h"
#include "hone/formalisms/detail/messages.h"

namespace hone::detail::xsts {
namespace {

std::optional<std::int64_t> fixed_value(const Context& ctx, Term term) {
  if (!variables_of(ctx, term).empty()) return std::nullopt;
  const Valuation none;
  return Evaluator(ctx, none)(term).number().to_int64();
}

}  // namespace

Flow StatementReader::read() {
  elaborator_->open_scope();
  Flow flow = read_in_scope();
  elaborator_->close_scope();
  return flow;
}

Flow StatementReader::read_in_scope() {
  const Token first = parser_->peek();
  if (++depth_ > Stmt::kMaxNesting)
    throw first.error(absl::StrCat("statements nest at most ", Stmt::kMaxNesting, " deep"));
  Flow flow = located(*first.source, first.offset(), [&] { return read_compound(); });
  --depth_;
  return flow;
}

Flow StatementReader::read_compound() {
  if (parser_->accept("{")) return read_block();
  if (parser_->accept("choice")) return read_choice();
  if (parser_->accept("if")) return read_if();
  if (parser_->at("for")) return read_for(parser_->take());
  Stmt simple = read_simple();
  parser_->expect(";");
  return simple;
}

Flow StatementReader::read_block() {
  elaborator_->open_scope();
  std::vector<Flow> parts;
  while (!parser_->accept("}")) parts.push_back(read_in_scope());
  elaborator_->close_scope();
  return Flow::sequence(std::move(parts));
}

Flow StatementReader::read_choice() {
  std::vector<Flow> branches;
  branches.push_back(read());
  while (parser_->accept("or")) branches.push_back(read());
  return Flow::choice(std::move(branches));
}

Flow StatementReader::read_if() {
  parser_->expect("(");
  const Term condition = read_term(Sort::boolean());
  parser_->expect(")");
  Flow then = read();
  return Flow::branch(*ctx_, condition, std::move(then), parser_->accept("else") ? read() : Flow());
}

Flow StatementReader::read_for(const Token& keyword) {
  const Token name = parser_->expect_name();
  parser_->expect("from");
  const Term from = read_term(Sort::integer());
  parser_->expect("to");
  const Term to = read_term(Sort::integer());
  parser_->expect("do");
  const Term counter = elaborator_->add_temporary(*variables_, name.text, Sort::integer(), name.position());
  elaborator_->open_scope();
  elaborator_->declare(name, counter);
  Flow body = read();
  elaborator_->close_scope();
  const auto first = fixed_value(*ctx_, from);
  const auto end = fixed_value(*ctx_, to);
  if (first && end && body.statement() != nullptr)
    return Stmt::loop(counter, *first, *end, *body.statement());
  return counting_loop(keyword, counter, from, to, std::move(body));
}

/// The bounds are evaluated once, and the body cannot change the number of rounds by writing the counter.
Flow StatementReader::counting_loop(const Token& keyword, Term counter, Term from, Term to, Flow body) {
  const auto helper = [&](const char* suffix) {
    return elaborator_->add_temporary(*variables_, ctx_->name(counter) + suffix, Sort::integer(),
                                      keyword.position());
  };
  const Term round = written_.contains(counter) ? helper("#round") : counter;
  const Term end = helper("#end");
  std::vector<Flow> steps;
  if (round != counter) steps.emplace_back(Stmt::assign(counter, round));
  steps.push_back(std::move(body));
  steps.emplace_back(Stmt::assign(round, ctx_->add(round, ctx_->integer(1))));
  std::vector<Flow> whole{Stmt::assign(round, from), Stmt::assign(end, to)};
  whole.push_back(
      Flow::loop(*ctx_, ctx_->lt(round, end), Flow::sequence(std::move(steps)), keyword.position()));
  return Flow::sequence(std::move(whole));
}

Stmt StatementReader::read_simple() {
  if (parser_->accept("assume")) return Stmt::assume(read_term(Sort::boolean()));
  if (parser_->accept("havoc")) return Stmt::havoc(read_target());
  if (parser_->accept("local")) return read_local();
  if (!parser_->at_name()) throw parser_->expected("a statement");
  return read_assignment();
}

Stmt StatementReader::read_local() {
  parser_->expect("var");
  const theta::Declaration declaration = theta::parse_declaration(*parser_);
  // The value is read first, since a name in it means the variable that the new one will hide.
  const auto value =
      parser_->accept("=") ? std::optional(read_term(elaborator_->type(*declaration.type))) : std::nullopt;
  const Term variable = elaborator_->declare_variable(*variables_, declaration, Variable::Role::Temporary);
  return value ? Stmt::assign(variable, *value) : Stmt::havoc(variable);
}

Stmt StatementReader::read_assignment() {
  const Term variable = read_target();
  const Sort sort = ctx_->sort(variable);
  if (!parser_->at("[")) {
    parser_->expect(":=");
    return Stmt::assign(variable, read_term(sort));
  }
  if (const Token bracket = parser_->take(); !sort.is_array())
    throw bracket.error("only an array can be indexed, not " + elaborator_->type_name(sort));
  const Term index = read_term(sort.index());
  parser_->expect("]");
  parser_->expect(":=");
  return Stmt::assign(variable, ctx_->make(Op::Store, {variable, index, read_term(sort.element())}));
}

Term StatementReader::read_target() {
  const Token name = parser_->expect_name();
  const Term variable = elaborator_->resolve(name);
  if (!ctx_->is_variable(variable)) throw name.error(in_quotes(name.text) + " is a literal, not a variable");
  written_.insert(variable);
  return variable;
}

}  // namespace hone::detail::xsts
