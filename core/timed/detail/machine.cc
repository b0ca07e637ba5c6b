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

inline std::int64_t Machine::compute(const Instruction& instruction) const {
  const std::int64_t* const r = registers_.data();
  const auto [operation, target, a, b, c] = instruction;
  std::int64_t result = 0;
  bool overflowed = false;
  switch (operation) {
    case Operation::Copy: return r[a];
    case Operation::Not: return r[a] ^ 1;
    case Operation::And: return r[a] & r[b];
    case Operation::Or: return r[a] | r[b];
    case Operation::Equal: return static_cast<int>(r[a] == r[b]);
    case Operation::AtMost: return static_cast<int>(r[a] <= r[b]);
    case Operation::Below: return static_cast<int>(r[a] < r[b]);
    case Operation::Ite: return r[r[a] != 0 ? b : c];
    case Operation::Add: overflowed = __builtin_add_overflow(r[a], r[b], &result); break;
    case Operation::Sub: overflowed = __builtin_sub_overflow(r[a], r[b], &result); break;
    case Operation::Mul: overflowed = __builtin_mul_overflow(r[a], r[b], &result); break;
    case Operation::Div: return quotient(r[a], r[b]);
    case Operation::Mod: return remainder(r[a], r[b]);
    // An index is out of range only after a fault, or where the result is not used.
    case Operation::Load: return static_cast<std::uint64_t>(r[a]) < c ? r[b + r[a]] : 0;
    default: return apply_other(instruction);
  }
  if (overflowed && r[fault_] == 0) overflow();
  return result;
}

void Machine::set_clock(const Instruction& instruction, std::vector<ClockUpdate>* updates) {
  if (fault() != 0) return;
  const std::int64_t offset = registers_[instruction.a];
  if (offset < 0 || updates == nullptr) throw Unsupported("setting a clock back, or within a condition");
  const auto source = instruction.b == 0 ? std::nullopt : std::optional(Clock(instruction.b - 1));
  updates->push_back({Clock(instruction.target), source, as_clock_bound(offset)});
}

bool Machine::run(const Code& code, std::vector<ClockUpdate>* updates) {
  std::int64_t* const r = registers_.data();
  std::uint64_t rounds = 0;
  for (std::uint32_t next = code.begin; next != code.end;) {
    const Instruction& at = instructions_[next++];
    switch (at.operation) {
      case Operation::Store:
        if (static_cast<std::uint64_t>(r[at.a]) < at.c) r[at.target + r[at.a]] = r[at.b];
        break;
      case Operation::Jump: next = at.target; break;
      case Operation::JumpUnless: next = r[at.a] != 0 ? next : at.target; break;
      case Operation::Repeat:
        if (++rounds > Stmt::kMaxRounds)
          throw Unsupported("a loop of more than " + std::to_string(Stmt::kMaxRounds) + " rounds");
        next = at.target;
        break;
      case Operation::Assume:
        if (r[at.a] == 0) return false;
        break;
      case Operation::SetClock: set_clock(at, updates); break;
      default: r[at.target] = compute(at);
    }
  }
  return true;
}

}  // namespace hone::detail
