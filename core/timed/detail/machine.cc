#include "hone/core/timed/detail/machine.h"

#include "hone/core/evaluator.h"

namespace hone::detail {
namespace {

[[noreturn]] void overflow() { throw Unsupported("an intermediate result past 64 bits"); }

std::int64_t remainder(std::int64_t a, std::int64_t b) {
  if (b == 0) return a;
  if (b == INT64_MIN) overflow();
  const std::int64_t rest = a % std::abs(b);
  return rest < 0 ? rest + std::abs(b) : rest;
}

std::int64_t quotient(std::int64_t a, std::int64_t b) {
  if (b == 0) return 0;
  std::int64_t exact = 0;
  if (__builtin_sub_overflow(a, remainder(a, b), &exact) || exact == INT64_MIN) overflow();
  return exact / b;
}

}  // namespace

std::int32_t as_clock_bound(std::int64_t value) {
  if (value < -ClockConstraint::kMaxBound || value > ClockConstraint::kMaxBound)
    throw Unsupported("a clock constant past " + std::to_string(ClockConstraint::kMaxBound));
  return static_cast<std::int32_t>(value);
}

std::int64_t Machine::apply_other(const Instruction& instruction) const {
  const Term term = others_[instruction.c];
  const std::array<Value, 2> values{registers_[instruction.a], registers_[instruction.b]};
  const auto result =
      apply_operator(ctx_, term, std::span(values).first(ctx_.arguments(term).size())).number().to_int64();
  if (!result) overflow();
  return *result;
}

bool Machine::run(const Code& code, std::vector<ClockUpdate>* updates) {
  std::int64_t* const r = registers_.data();
  std::uint64_t rounds = 0;
  bool overflowed = false;
  for (std::uint32_t next = code.begin; next != code.end;) {
    const Instruction& at = instructions_[next++];
    const auto [operation, target, a, b, c] = at;
    switch (operation) {
      case Operation::Copy: r[target] = r[a]; break;
      case Operation::Not: r[target] = r[a] ^ 1; break;
      case Operation::And: r[target] = r[a] & r[b]; break;
      case Operation::Or: r[target] = r[a] | r[b]; break;
      case Operation::Equal: r[target] = static_cast<int>(r[a] == r[b]); break;
      case Operation::AtMost: r[target] = static_cast<int>(r[a] <= r[b]); break;
      case Operation::Below: r[target] = static_cast<int>(r[a] < r[b]); break;
      case Operation::Ite: r[target] = r[r[a] != 0 ? b : c]; break;
      case Operation::Add: overflowed = __builtin_add_overflow(r[a], r[b], &r[target]); break;
      case Operation::Sub: overflowed = __builtin_sub_overflow(r[a], r[b], &r[target]); break;
      case Operation::Mul: overflowed = __builtin_mul_overflow(r[a], r[b], &r[target]); break;
      case Operation::Div: r[target] = quotient(r[a], r[b]); break;
      case Operation::Mod: r[target] = remainder(r[a], r[b]); break;
      case Operation::Other: r[target] = apply_other(at); break;
      // An index is out of range only after a fault, or where the result is not used.
      case Operation::Load: r[target] = static_cast<std::uint64_t>(r[a]) < c ? r[b + r[a]] : 0; break;
      case Operation::Store:
        if (static_cast<std::uint64_t>(r[a]) < c) r[target + r[a]] = r[b];
        break;
      case Operation::Jump: next = target; break;
      case Operation::JumpUnless: next = r[a] != 0 ? next : target; break;
      case Operation::Repeat:
        if (++rounds > Stmt::kMaxRounds)
          throw Unsupported("a loop of more than " + std::to_string(Stmt::kMaxRounds) + " rounds");
        next = target;
        break;
      case Operation::Assume:
        if (r[a] == 0) return false;
        break;
      case Operation::SetClock:
        if (fault() != 0) break;
        if (r[a] < 0 || updates == nullptr) throw Unsupported("setting a clock back, or within a condition");
        updates->push_back(
            {Clock(target), b == 0 ? std::nullopt : std::optional(Clock(b - 1)), as_clock_bound(r[a])});
        break;
    }
    if (std::exchange(overflowed, false) && fault() == 0) overflow();
  }
  return true;
}

}  // namespace hone::detail
