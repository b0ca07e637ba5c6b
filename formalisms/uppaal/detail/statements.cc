#include "hone/formalisms/uppaal/detail/elaborator.h"

namespace hone::detail::uppaal {

using StatementKind = Statement::Kind;

Term Elaborator::still_runs(std::size_t known) const {
  const Frame& frame = frames_.back();
  return frame.jumps == known ? kTrue : compare(*code_, "==", frame.jump.value(), code_->constant(0));
}

void Elaborator::start_jump(Jump jump) {
  Frame& frame = frames_.back();
  if (!frame.jump) return;
  code_->assign(frame.jump->term, code_->constant(static_cast<int>(jump)).term);
  ++frame.jumps;
}

void Elaborator::end_jump(Jump jump, std::size_t known) {
  const Frame& frame = frames_.back();
  if (frame.jumps == known || !frame.jump) return;
  code_->branch(compare(*code_, "==", *frame.jump, code_->constant(static_cast<int>(jump))),
                {Stmt::assign(frame.jump->term, code_->constant(0).term)});
}

void Elaborator::lower_block(const Statement& block, Scope& scope) {
  const std::size_t known = frames_.back().jumps;
  for (const Statement& part : block.parts) {
    const Term runs = still_runs(known);
    code_->branch(runs, code_->collect([&] { lower(part, scope); }));
  }
}

Code::Block Elaborator::lower_apart(const Statement& statement, const Scope& scope) {
  Scope inner(scope.view());
  return code_->collect([&] { lower(statement, inner); });
}

Term Elaborator::test_last(const Phrases& phrases, const Scope& scope) {
  if (phrases.empty()) return kTrue;
  evaluate(std::span(phrases).first(phrases.size() - 1), scope);
  return test(*phrases.back(), scope);
}

void Elaborator::lower_loop(const Statement& loop, const Scope& scope) {
  Context& ctx = code_->ctx();
  const std::size_t known = frames_.back().jumps;
  ++loops_;
  Term goes_on;
  Code::Block before_test = code_->collect([&] { goes_on = test_last(loop.expressions, scope); });
  if (loop.kind == StatementKind::Do) {
    const Integer flag = code_->temporary(kBoolRange);
    code_->assign(flag.term, ctx.integer(1));
    before_test.push_back(Stmt::assign(flag.term, as_integer(*code_, goes_on).term));
    goes_on = is_nonzero(*code_, flag);
  } else {
    code_->emit(before_test);
  }
  Code::Block round = code_->collect([&] {
    code_->emit(lower_apart(loop.parts[0], scope));
    end_jump(Jump::Continue, known);
    Code::Block rest = loop.parts.size() > 1 ? lower_apart(loop.parts[1], scope) : Code::Block();
    rest.insert(rest.end(), before_test.begin(), before_test.end());
    code_->branch(still_runs(known), std::move(rest));
  });
  code_->emit(Stmt::loop_while(ctx.all({goes_on, still_runs(known), code_->network().no_fault(ctx)}),
                               Stmt::sequence(std::move(round))));
  end_jump(Jump::Break, known);
}

void Elaborator::lower_for_each(const Statement& loop, const Scope& scope) {
  const std::size_t known = frames_.back().jumps;
  const Token& name = loop.binder.name;
  const Range range = values_of(*loop.binder.type, scope);
  if (range.count() == 0) return;
  Place counter = storage_->create(range_type(range), std::string(name.text), Column::Role::Local, name);
  counter.read_only = true;
  Scope inner(scope.view());
  inner.declare(name, counter);
  const Code::Block body = code_->collect([&] {
    code_->emit(lower_apart(loop.parts[0], inner));
    end_jump(Jump::Continue, known);
  });
  code_->emit(Stmt::loop(counter.column().value->term, range.low, range.high + 1,
                         Stmt::sequence(code_->collect([&] { code_->branch(still_runs(known), body); }))));
  end_jump(Jump::Break, known);
}

void Elaborator::lower_return(const Statement& statement, const Scope& scope) {
  Frame& frame = frames_.back();
  const Type& type = *frame.callable->result;
  const std::string name(frame.callable->function->result.name.text);
  if (statement.expressions.empty() != (type.kind == Type::Kind::Void))
    throw statement.start.error(in_quotes(name) + " must return " + describe(type));
  for (const Syntax* phrase : statement.expressions) {
    const Operand result = value(*phrase, scope);
    if (const auto* place = std::get_if<Place>(&frame.result)) {
      assign(*place, result, phrase->start);
    } else {
      frame.result = storage_->convert(type, integer(result, phrase->start), phrase->start,
                                       "the result of " + in_quotes(name));
    }
  }
  start_jump(Jump::Return);
}

void Elaborator::lower(const Statement& statement, Scope& scope) {
  const Nesting nesting(depth_, statement.start);
  code_->spend(statement.start);
  if (statement.kind == StatementKind::If && tests_double(statement.expressions, scope)) {
    lower_on_double(statement, scope);
    return;
  }
  switch (statement.kind) {
    case StatementKind::Evaluate: evaluate(statement.expressions, scope); break;
    case StatementKind::Declare:
      for (const Declarator& declarator : statement.declarators) declare_local(declarator, scope);
      break;
    case StatementKind::Block: {
      Scope inner(scope.view());
      lower_block(statement, inner);
      break;
    }
    case StatementKind::If: {
      const Term condition = test_last(statement.expressions, scope);
      Code::Block then = lower_apart(statement.parts[0], scope);
      code_->branch(condition, std::move(then),
                    statement.parts.size() > 1 ? lower_apart(statement.parts[1], scope) : Code::Block());
      break;
    }
    case StatementKind::While:
    case StatementKind::Do: lower_loop(statement, scope); break;
    case StatementKind::ForEach: lower_for_each(statement, scope); break;
    case StatementKind::Assert:
      code_->require(test_last(statement.expressions, scope), statement.start, "an assertion fails");
      break;
    case StatementKind::Break: start_jump(Jump::Break); break;
    case StatementKind::Continue: start_jump(Jump::Continue); break;
    case StatementKind::Return: lower_return(statement, scope); break;
  }
}

}  // namespace hone::detail::uppaal
