#include "hone/formalisms/uppaal/detail/logic.h"

#include <algorithm>

#include "hone/formalisms/uppaal/detail/arithmetic.h"

namespace hone::detail::uppaal {
namespace {

/// Calls `visit` with the condition and the two reals of each pair of cases.
void for_each_pair(Code& code, const ClockSum& a, const ClockSum& b, const Token& at,
                   absl::FunctionRef<void(Term, Term, Term)> visit) {
  code.spend(at, std::ssize(a.cases) * std::ssize(b.cases));
  for (const ClockSum::Case& left : a.cases) {
    for (const ClockSum::Case& right : b.cases)
      visit(code.ctx().all({left.condition, right.condition}), left.real, right.real);
  }
}

}  // namespace

Formula negated(Context& ctx, const Formula& formula) {
  return {ctx.negate(formula.term), formula.timed, formula.negation_convex, formula.convex};
}

ClockSum as_clock_sum(const Code& code, const Integer& value) {
  Context& ctx = code.ctx();
  return {{{kTrue, value.is_constant() ? ctx.real(value.range.low) : ctx.make(Op::ToReal, {value.term})}}};
}

ClockSum add_clocks(Code& code, const ClockSum& a, const ClockSum& b, bool subtracts, const Token& at) {
  ClockSum result{{},
                  a.added + (subtracts ? b.subtracted : b.added),
                  a.subtracted + (subtracts ? b.added : b.subtracted)};
  for_each_pair(code, a, b, at, [&](Term condition, Term left, Term right) {
    result.cases.push_back({condition, code.ctx().make(subtracts ? Op::Sub : Op::Add, {left, right})});
  });
  return result;
}

Formula compare_clocks(Code& code, const Token& sign, const ClockSum& a, const ClockSum& b) {
  if (a.added + b.subtracted > 1 || a.subtracted + b.added > 1)
    unsupported(sign, "arithmetic on clocks other than a difference");
  Context& ctx = code.ctx();
  std::vector<Term> cases;
  for_each_pair(code, a, b, sign, [&](Term condition, Term left, Term right) {
    cases.push_back(ctx.implies(condition, compare(ctx, sign.text, left, right)));
  });
  return {ctx.all(cases), true, sign.text != "!=", sign.text != "=="};
}

HeldFault hold_faults(Code& code, Code::Block& block, std::size_t known) {
  Context& ctx = code.ctx();
  const TimedNetwork& network = code.network();
  const Term number = code.temporary({0, std::ssize(network.faults)}).term;
  code.assign(number, ctx.integer(0));
  block.push_back(Stmt::assign(number, network.fault));
  block.push_back(Stmt::assign(network.fault, ctx.integer(0)));
  block = {Stmt::branch(network.no_fault(ctx), Stmt::sequence(std::move(block)))};
  return {ctx.lt(ctx.integer(0), number),
          {number, {static_cast<std::int64_t>(known) + 1, std::ssize(network.faults)}}};
}

void Conjunction::add(absl::FunctionRef<Formula()> build) {
  Context& ctx = code_->ctx();
  const std::size_t known_faults = code_->network().faults.size();
  const std::size_t known_held = held_ == nullptr ? 0 : held_->size();
  Formula operand;
  Code::Block block = code_->collect([&] { operand = build(); });
  if (is_false_) {
    if (held_ != nullptr) held_->resize(known_held);
    return;
  }
  Term faultless = kTrue;
  if (held_ != nullptr && !timed_.empty() && !block.empty() &&
      code_->network().faults.size() > known_faults) {
    held_->push_back(hold_faults(*code_, block, known_faults));
    faultless = ctx.negate(held_->back().condition);
  }
  if (survives_faults_) {
    if (!faultless.is_true())
      faults_met_ = ctx.any({faults_met_, ctx.negate(std::exchange(faultless, kTrue))});
    operand.term = ctx.any({faults_met_, operand.term});
  }
  const bool holds_faults = held_ != nullptr && held_->size() > known_held;
  run_if_true(std::move(block), operand, !holds_faults);
  if (holds_faults) {
    const Term so_far = result().term;
    for (HeldFault& fault : std::span(*held_).subspan(known_held)) {
      fault.condition = ctx.all({so_far, fault.condition});
      if (fault.is_conjunct) faults_met_ = ctx.any({faults_met_, ctx.lt(ctx.integer(0), fault.number.term)});
    }
  }
  if (!faultless.is_true()) data_.push_back(faultless);
  is_false_ = operand.term.is_false();
  if (operand.term.is_true()) return;
  if (operand.timed) {
    timed_.push_back(operand);
  } else {
    data_.push_back(operand.term);
  }
}

/// A flag takes over the operands so far, so that each is computed once, and before the block can change it.
void Conjunction::run_if_true(Code::Block block, Formula& operand, bool may_absorb) {
  if (data_.empty() || block.empty()) {
    code_->emit(block);
    return;
  }
  const Integer flag = code_->snapshot(as_integer(*code_, code_->ctx().all(data_)));
  data_ = {is_nonzero(*code_, flag)};
  if (may_absorb && !operand.timed && !code_->ctx().is_constant(operand.term))
    block.push_back(Stmt::assign(flag.term, as_integer(*code_, std::exchange(operand.term, kTrue)).term));
  code_->branch(data_[0], std::move(block));
}

Formula Conjunction::result() const {
  if (is_false_) return {kFalse};
  std::vector<Term> parts = data_;
  for (const Formula& part : timed_) parts.push_back(part.term);
  return {code_->ctx().all(parts), !timed_.empty(), std::ranges::all_of(timed_, &Formula::convex),
          timed_.empty() || (timed_.size() == 1 && timed_[0].negation_convex)};
}

}  // namespace hone::detail::uppaal
