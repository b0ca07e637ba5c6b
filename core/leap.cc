// One round is executed on lines instead of numbers. Each result says for how many rounds it is right: a
// comparison until the lines cross, a remainder until it wraps. If the round maps each variable's line to the
// same line one round on, then by induction it does so for that many rounds.

#include "hone/core/leap.h"

#include <algorithm>
#include <limits>

#include "hone/core/interpreter.h"

namespace hone::detail {
namespace {

constexpr std::uint64_t kForEver = std::numeric_limits<std::uint64_t>::max();

struct Segment : Line {
  std::uint64_t rounds = kForEver;  ///< It is the value in each round before this one.
};

std::uint64_t clamped(const Number& rounds) {
  return static_cast<std::uint64_t>(rounds.to_int64().value_or(std::numeric_limits<std::int64_t>::max()));
}

/// For how many rounds an integer stays negative, or stays not negative.
std::uint64_t rounds_on_one_side(const Number& start, const Number& slope) {
  if (start >= 0) return slope < 0 ? clamped(start.div(-slope) + 1) : kForEver;
  return slope > 0 ? clamped((-start / slope).ceil()) : kForEver;
}

std::uint64_t rounds_until_zero_changes(const Number& start, const Number& slope) {
  if (slope == 0) return kForEver;
  const Number root = -start / slope;
  return root.is_integer() && root >= 0 ? std::max<std::uint64_t>(clamped(root), 1) : kForEver;
}

void divide(Op op, const Line& dividend, const Number& divisor, Segment& result) {
  const Number& slope = dividend.slope;
  if (slope.mod(divisor) == 0) {
    result.slope = op == Op::Mod ? 0 : slope / divisor;
    return;
  }
  const Number rest = dividend.start.number().mod(divisor);
  result.slope = op == Op::Mod ? slope : 0;
  result.rounds = std::min(
      {result.rounds, rounds_on_one_side(rest, slope), rounds_on_one_side(divisor.abs() - 1 - rest, -slope)});
}

bool moves(const Segment& segment) { return segment.slope != 0; }

/// Completes the result of an operator with some operand that moves.
void follow(Op op, std::span<const Segment> in, Segment& result) {
  const auto limit = [&](std::uint64_t rounds) { result.rounds = std::min(result.rounds, rounds); };
  const Number gap = in.back().start.number() - in[0].start.number();
  const Number widening = in.back().slope - in[0].slope;
  switch (op) {
    case Op::Add:
      for (const Segment& summand : in) result.slope += summand.slope;
      break;
    case Op::Sub: result.slope = -widening; break;
    case Op::Neg: result.slope = -in[0].slope; break;
    case Op::Mul:
      if (std::ranges::count_if(in, moves) > 1) limit(1);
      result.slope = 1;
      for (const Segment& factor : in) result.slope *= moves(factor) ? factor.slope : factor.start.number();
      break;
    case Op::Le: limit(rounds_on_one_side(gap, widening)); break;
    case Op::Lt: limit(rounds_on_one_side(gap - 1, widening)); break;
    case Op::Eq: limit(rounds_until_zero_changes(gap, widening)); break;
    case Op::IntDiv:
    case Op::Mod:
      if (moves(in[1]) || in[1].start == 0) {
        limit(1);
      } else {
        divide(op, in[0], in[1].start.number(), result);
      }
      break;
    default: limit(1);
  }
}

Segment apply(const Context& ctx, Term term, std::span<const Segment> in) {
  if (ctx.op(term) == Op::Ite) {
    Segment chosen = in[in[0].start.is_true() ? 1 : 2];
    chosen.rounds = std::min(chosen.rounds, in[0].rounds);
    return chosen;
  }
  std::vector<Value> starts;
  Segment result;
  for (const Segment& operand : in) {
    starts.push_back(operand.start);
    result.rounds = std::min(result.rounds, operand.rounds);
  }
  result.start = apply_operator(ctx, term, starts);
  if (std::ranges::any_of(in, moves)) follow(ctx.op(term), in, result);
  return result;
}

/// Runs statements that `execute` has just run without a fault, on the starts of the same lines.
class LineExecution {
 public:
  LineExecution(const Context& ctx, TermMap<Segment> state) : ctx_(ctx), state_(std::move(state)) {}

  void run(const RoundStep& step) {
    choices_ = step.choices;
    if (rounds_ > 1) step.statement->visit(*this);
  }

  /// For how many rounds the steps are possible.
  std::uint64_t rounds() const { return rounds_; }
  const Segment& at(Term variable) const { return state_.at(variable); }

  void operator()(const Stmt::Assign& assign) { state_[assign.variable] = evaluate({&assign.value, 1})[0]; }
  void operator()(const Stmt::Assume& assume) { limit(evaluate({&assume.condition, 1})[0].rounds); }
  void operator()(const Stmt::Havoc& havoc) { choose(havoc.variable); }

  void operator()(const Stmt::Sequence& sequence) {
    for (const Stmt& part : sequence.parts) {
      if (rounds_ > 1) part.visit(*this);
    }
  }

  void operator()(const Relation& relation) {
    for (const Term local : relation.locals()) choose(local);
    const std::vector<Segment> results = evaluate(relation.terms());
    limit(results[0].rounds);
    for (std::size_t i = 1; i < results.size(); ++i) state_[relation.updates()[i - 1].variable] = results[i];
  }

  void operator()(const auto& /*branching*/) { limit(1); }

 private:
  void limit(std::uint64_t rounds) { rounds_ = std::min(rounds_, rounds); }

  void choose(Term variable) {
    const Line& line = choices_.front();
    choices_ = choices_.subspan(1);
    if (line.slope != 0 && !(ctx_.sort(variable).is_int() && line.slope.is_integer())) limit(1);
    state_[variable] = {rounds_ > 1 ? line : Line{line.start}};
  }

  std::vector<Segment> evaluate(std::span<const Term> terms) {
    TermMap<Segment> known;
    const auto done = [&](Term term) {
      if (known.contains(term)) return true;
      if (ctx_.is_quantifier(term)) {
        limit(1);
        known[term] = {};
      } else if (ctx_.arguments(term).empty()) {
        known[term] = ctx_.is_constant(term) ? Segment{{ctx_.value(term)}} : state_.at(term);
      }
      return known.contains(term);
    };
    std::vector<Segment> results;
    for (const Term root : terms) {
      post_order(ctx_, root, done, [&](Term term) {
        std::vector<Segment> operands;
        for (const Term argument : ctx_.arguments(term)) operands.push_back(known.at(argument));
        known[term] = apply(ctx_, term, operands);
      });
      results.push_back(known.at(root));
    }
    return results;
  }

  const Context& ctx_;
  TermMap<Segment> state_;
  std::span<const Line> choices_;
  std::uint64_t rounds_ = kForEver;
};

}  // namespace

std::uint64_t leap(const Context& ctx, std::span<const RoundStep> round, Valuation& state,
                   std::uint64_t most) {
  Valuation next = state;
  for (const RoundStep& step : round) {
    std::vector<Value> choices;
    for (const Line& choice : step.choices) choices.push_back(choice.start);
    if (execute(ctx, *step.statement, choices, next)) return 0;
  }
  TermMap<Segment> lines;
  for (const auto& [variable, value] : state)
    lines[variable] = {
        {value, ctx.sort(variable).is_int() ? next.at(variable).number() - value.number() : 0}};

  LineExecution execution(ctx, lines);
  for (const RoundStep& step : round) execution.run(step);
  std::uint64_t rounds = std::min(most, execution.rounds());
  for (const auto& [variable, line] : lines) rounds = std::min(rounds, execution.at(variable).rounds);
  const auto goes_on = [&](const auto& entry) {
    const auto& [variable, line] = entry;
    return execution.at(variable).slope == line.slope && (moves(line) || next.at(variable) == line.start);
  };
  if (rounds < 2 || !std::ranges::all_of(lines, goes_on)) return 0;
  rounds = std::min<std::uint64_t>(rounds, std::numeric_limits<std::int64_t>::max());
  for (const auto& [variable, line] : lines) {
    if (moves(line)) state[variable] = line.start.number() + (line.slope * static_cast<std::int64_t>(rounds));
  }
  return rounds;
}

}  // namespace hone::detail
