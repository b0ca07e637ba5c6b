#pragma once

#include <span>
#include <vector>

#include "hone/core/linear.h"
#include "hone/core/timed/network.h"
#include "hone/core/walk.h"

namespace hone::detail {

/// `clock := source + offset`. An absent source is zero.
struct ClockUpdate {
  Clock clock;
  std::optional<Clock> source;
  std::int32_t offset = 0;
};

/// Runs the terms and statements of a network on machine integers.
/// Variables, constants and intermediate results are registers. A result past 64 bits throws `Unsupported`.
class Machine {
 public:
  using Register = std::uint32_t;
  /// Some instructions, and the register in which a term's value ends up.
  struct Code {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    Register result = 0;
  };

  /// The context and the network must outlive it.
  Machine(const Context& ctx, const TimedNetwork& network);

  /// Of an integer term or a formula, without clocks.
  Code compile(Term term);
  Code compile(const Stmt& statement);
  /// Of a sum of clocks and of integers made real: the code for the integers, and the factor of each clock.
  std::pair<Code, std::map<Clock, Number>> compile_sum(const LinearSum& sum);
  std::optional<Clock> as_clock(Term term) const;

  /// The first registers: the locations, then the cells that are not temporary.
  std::span<std::int64_t> state() { return {registers_.data(), state_size_}; }
  std::int64_t& fault() { return registers_[fault_]; }
  std::int64_t& deadlock() { return registers_[fault_ + 1]; }

  /// False if an assumption fails. Appends to `updates` what it does to clocks.
  bool run(const Code& code, std::vector<ClockUpdate>* updates = nullptr);
  std::int64_t value(const Code& code) {
    if (code.begin != code.end) run(code);
    return registers_[code.result];
  }

 private:
  enum class Operation : std::uint8_t {
    // clang-format off
    Copy, Not, And, Or, Equal, AtMost, Below, Ite, Add, Sub, Mul, Div, Mod, Other,
    Load, Store, Jump, JumpUnless, Repeat, Assume, SetClock,
    // clang-format on
  };
  struct Instruction {
    Operation operation;
    Register target = 0;
    Register a = 0;
    Register b = 0;
    Register c = 0;
  };
  struct Place {
    Register first;
    std::uint32_t size;
  };

  Register allocate(std::int64_t value = 0);
  Register constant(const Number& number);
  Register emit(Operation operation, Register a, Register b = 0, Register c = 0);
  Register emit_term(Term term);
  Register emit_operator(Term term, const std::vector<Register>& in);
  Register emit_sum(const LinearSum& sum, std::map<Clock, Number>& clocks);
  void emit_assignment(Term variable, Term value);
  void emit_statement(const Stmt& statement);
  void emit_loop(const std::function<Register()>& condition, const std::function<void()>& body);
  std::uint32_t here() const { return static_cast<std::uint32_t>(instructions_.size()); }
  Place place(Term variable) const;
  std::int64_t compute(const Instruction& instruction) const;
  void set_clock(const Instruction& instruction, std::vector<ClockUpdate>* updates);
  std::int64_t apply_other(const Instruction& instruction) const;

  const Context& ctx_;
  std::vector<std::int64_t> registers_;
  std::size_t state_size_ = 0;
  Register fault_ = 0;
  std::vector<Instruction> instructions_;
  std::vector<Term> others_;
  TermMap<Place> places_;
  TermMap<Clock> clocks_;
  std::map<std::int64_t, Register> constants_;
};

/// Throws `Unsupported` past `ClockConstraint::kMaxBound`.
std::int32_t as_clock_bound(std::int64_t value);

}  // namespace hone::detail
