#include "hone/formalisms/tchecker/detail/statements.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

namespace hone::detail::tchecker {

Stmt Statements::block() {
  if (nesting_++ > kMaxNesting)
    throw parser_->peek().error(absl::StrCat("statements nest at most ", kMaxNesting, " deep"));
  const auto at_close = [&] {
    return parser_->at("end") || parser_->at("else") || parser_->at(":") || parser_->at("}");
  };
  variables_->open_block();
  Parts parts;
  add_statement(parts);
  while (parser_->accept(";") && !at_close()) add_statement(parts);
  if (!at_close()) throw parser_->expected("';'");
  variables_->close_block();
  --nesting_;
  return Stmt::sequence(std::move(parts));
}

void Statements::add_statement(Parts& parts) {
  if (parser_->accept("if")) {
    add_branch(parts);
  } else if (parser_->accept("while")) {
    add_loop(parts);
  } else if (parser_->accept("local")) {
    add_local(parts);
  } else if (parser_->at_name()) {
    add_assignment(parts);
  } else if (!parser_->accept("nop")) {
    throw parser_->expected("a statement");
  }
}

void Statements::add_checks(Parts& parts) {
  std::ranges::move(expressions_->take_checks(), std::back_inserter(parts));
}

void Statements::add_branch(Parts& parts) {
  const Term condition = expressions_->test(expression());
  add_checks(parts);
  parser_->expect("then");
  const Stmt then = block();
  const Stmt otherwise = parser_->accept("else") ? block() : Stmt();
  parser_->expect("end");
  if (ctx_->is_constant(condition)) {
    parts.push_back(condition.is_true() ? then : otherwise);
  } else {
    parts.push_back(Stmt::branch(condition, then, otherwise));
  }
}

void Statements::add_loop(Parts& parts) {
  const Term condition = expressions_->test(expression());
  Parts round = expressions_->take_checks();
  parts.insert(parts.end(), round.begin(), round.end());
  parser_->expect("do");
  round.insert(round.begin(), block());
  parser_->expect("end");
  parts.push_back(
      Stmt::loop_while(ctx_->all({condition, network_->no_fault(*ctx_)}), Stmt::sequence(std::move(round))));
}

void Statements::add_local(Parts& parts) {
  const Token name = parser_->expect_name();
  const Integer zero = arithmetic_.constant(0);
  if (!parser_->accept("[")) {
    const Integer value = parser_->accept("=") ? expressions_->integer(expression()) : zero;
    add_store(parts, {variables_->declare_local(name, 1), zero}, value);
    return;
  }
  const Syntax& syntax = expression();
  const Integer size = expressions_->integer(syntax);
  if (!size.is_constant() || size.low < 1 || !expressions_->take_checks().empty())
    throw syntax.start.error("the size of a local array must be a constant, and at least 1");
  parser_->expect("]");
  const Symbol array = variables_->declare_local(
      name, static_cast<std::int32_t>(*std::min(size.low, Number(INT32_MAX)).to_int64()));
  const Term counter = variables_->counter();
  Parts clear;
  add_store(clear, {array, {counter, 0, array.size - 1}}, zero);
  parts.push_back(Stmt::loop(counter, 0, array.size, Stmt::sequence(std::move(clear))));
}

void Statements::add_assignment(Parts& parts) {
  const Place target = expressions_->place(expression());
  const Token sign = parser_->expect("=");
  if (!target.symbol.is_clock) {
    add_store(parts, target, expressions_->integer(expression()));
    return;
  }
  const ClockSum value = expressions_->sum(expression());
  if (!value.has_clocks()) {
    expressions_->require(arithmetic_.at_most(arithmetic_.constant(0), value.offset),
                          "a clock is set to a negative value", sign);
  }
  add_checks(parts);
  parts.push_back(Clocks(*ctx_).assign(expressions_->clock_cases(target), value, sign));
}

void Statements::add_store(Parts& parts, const Place& target, const Integer& value) {
  add_checks(parts);
  const Symbol& symbol = target.symbol;
  const Term fits = arithmetic_.within(value, symbol.low, symbol.high);
  if (!fits.is_true()) parts.push_back(Stmt::assume(fits));
  if (fits.is_false()) return;
  parts.push_back(Stmt::assign(
      symbol.term,
      symbol.size == 1 ? value.term : ctx_->make(Op::Store, {symbol.term, target.index.term, value.term})));
}

}  // namespace hone::detail::tchecker
