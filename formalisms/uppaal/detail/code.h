#pragma once

#include <algorithm>
#include <limits>

#include "hone/core/evaluator.h"
#include "hone/core/timed/network.h"
#include "hone/formalisms/detail/names.h"
#include "hone/formalisms/uppaal/detail/language.h"

namespace hone::detail::uppaal {

struct Range {
  std::int64_t count() const { return std::max<std::int64_t>(high - low + 1, 0); }
  bool contains(const Range& other) const { return low <= other.low && other.high <= high; }
  std::string to_string() const { return "[" + std::to_string(low) + "," + std::to_string(high) + "]"; }
  bool operator==(const Range& other) const { return low == other.low && high == other.high; }
  /// Those, and then `value` if this is a scalar set.
  TimedNetwork::Members with(TimedNetwork::Members members, std::int64_t value) const {
    if (set) members.push_back({*set, static_cast<std::int32_t>(value)});
    return members;
  }

  std::int64_t low = 0;
  std::int64_t high = 0;
  /// Each range that the model writes down may be a scalar set, and is told from others by its position.
  std::optional<std::uint32_t> set = {};
};

inline constexpr Range kBoolRange{0, 1};
inline constexpr Range kWordRange{std::numeric_limits<std::int32_t>::min(),
                                  std::numeric_limits<std::int32_t>::max()};

/// A term, and the range that it keeps to unless there is a fault. The range fits 32 bits.
struct Integer {
  bool is_constant() const { return range.low == range.high; }

  Term term;
  Range range;
};

/// Gathers the statements that must run before the terms being built have their values.
class Code {
 public:
  using Block = std::vector<Stmt>;

  Code(Context& ctx, TimedNetwork& network) : ctx_(&ctx), network_(&network) {}

  Context& ctx() const { return *ctx_; }
  TimedNetwork& network() const { return *network_; }

  void emit(const Stmt& statement) { block_.push_back(statement); }
  void emit(const Block& block) { block_.insert(block_.end(), block.begin(), block.end()); }
  void assign(Term variable, Term value) { emit(Stmt::assign(variable, value)); }
  void branch(Term condition, Block then, Block otherwise = {});
  void require(Term condition, const Token& at, std::string message);
  /// The same for what UPPAAL leaves open. `feature` is the reason for `unknown`.
  void require_defined(Term condition, const Token& at, std::string feature);
  /// Runs a block on a state. A fault is bad input.
  void run(const Block& block, const Token& at, Valuation& state) const;
  /// What `build` emits, kept apart.
  Block collect(absl::FunctionRef<void()> build);

  Integer constant(std::int64_t value) const { return {ctx_->integer(value), {value, value}}; }
  /// A variable that the caller must write before it is read.
  Integer temporary(const Range& range);
  /// A copy that later assignments leave alone.
  Integer snapshot(const Integer& value);
  std::string unique_name(std::string_view wanted) { return names_.claim(wanted); }

  /// Runs `build`, then drops the temporaries and faults that it added to the network.
  void try_out(absl::FunctionRef<void()> build);
  /// The values of terms that depend on no state, after `build` has made them and their code has run.
  /// A fault is bad input. Reading a local of the function around them throws `std::out_of_range`.
  std::vector<std::int64_t> compute(const Token& at, absl::FunctionRef<std::vector<Integer>()> build);

  /// Counts work, so that inlining and unrolling end in a refusal rather than take all memory.
  void spend(const Token& at, std::int64_t steps = 1);

 private:
  Context* ctx_;
  TimedNetwork* network_;
  Block block_;
  UniqueNames names_;
  std::int64_t steps_ = 0;
};

}  // namespace hone::detail::uppaal
