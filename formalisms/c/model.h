#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hone/core/budget.h"
#include "hone/core/form.h"
#include "hone/formalisms/c/task.h"

namespace hone::c {

/// How integers are written. Both are exact.
enum class Integers : std::uint8_t { Mathematical, BitVectors };

/// What can count as a failure, besides assertions. docs/formats/c.md says what each covers.
enum class Check : std::uint8_t {
  // clang-format off
  SignedOverflow, DivisionByZero, Shift, Bounds, Null, Free, Scope, Member, Const, Alignment, Overlap, ArraySize,
  Unreachable, Library, Race, Deadlock, Leak,
  PointerPrimitive, UnsignedOverflow, Conversion, PointerOverflow, FloatOverflow, NotANumber, Cleanup, Termination,
  // clang-format on
};

struct Semantics {
  /// By default, all before `Leak`; or, for a task with a property, only what that asks for.
  std::optional<std::set<Check>> checks = {};
  bool malloc_may_fail = false;
  /// How many rounds of its loops, and of its recursion, are to be searched in each function. The empty name
  /// stands for the others.
  std::map<std::string, std::uint32_t> most_rounds = {};
  /// For threads; null is sequential consistency. By default that, or `rc11` if some atomic operation is
  /// weaker than `seq_cst`.
  std::optional<std::shared_ptr<const MemoryModel>> memory_model = {};
  std::string memory_model_name = {};  ///< As the user gave it.
};

namespace ir {
struct Unit;  // NOLINT(bugprone-forward-declaration-namespace): SysML has another Unit.
}
namespace detail {
struct Lowered;
}

/// A C program as a `Program`. It fails where the C program does, and also where that reaches a construct
/// that cannot be modelled, so ask `unsupported_at` about a counterexample.
class Model {
 public:
  /// One model for each way to write integers. Throws `InputError` with Clang's diagnostics, and
  /// `Unsupported`. Models for termination are to be passed to `ProgramQuery::of_termination`.
  static std::vector<Model> read(Context& ctx, const Task& task, const Semantics& semantics,
                                 std::span<const Integers> integers, bool is_for_termination = false);

  /// Of a program with threads, only their code.
  const Program& program() const;
  bool has_threads() const;
  /// The `program`, or a `ConcurrentProgram`.
  Form form() const;
  Integers integers() const;
  const Semantics& semantics() const;
  /// Whether it has bit operations or floats that only bit-vectors express well.
  bool needs_bits() const;

  /// The construct that a counterexample rests on, with its position. Nothing for a real failure.
  std::optional<std::string> unsupported_at(const Run& run) const;
  /// The model in which executions end at such constructs. Its counterexamples are real, and its proofs say
  /// nothing.
  Model without_unsupported() const;

  /// Whether the program has, or had before `NDEBUG`, an assertion or a call of an error function.
  bool has_assertions() const;
  /// Whether some undefined behaviour counts as a failure.
  bool has_checks() const;

  /// The model that fails wherever a run takes one of the chosen edges, and nowhere else.
  Model failing_at(const std::function<bool(EdgeId)>& is_chosen) const;
  /// The model with only the runs that take, on each of these lines, these numbers as input.
  Model with_inputs(Context& ctx, const std::map<std::uint32_t, std::vector<Number>>& inputs) const;
  /// Whether each of its variables is a number of the program, with a name of its own.
  bool is_in_source_terms() const;
  /// SV-COMP's name for what a counterexample violates, such as `valid-free`. Empty if it has none.
  std::string_view violated_property(const Run& run) const;

  /// Whether some function is called through a stack, as a recursive one is. Proofs then come easier on
  /// `clauses`.
  bool has_procedures() const;
  /// The same program as Horn clauses, with a summary for each such function.
  HornSystem clauses(Context& ctx, const Budget& budget) const;
  /// The run of `program` that a derivation from `clauses` stands for.
  Run to_run(const Context& ctx, const HornSystem& clauses,
             const HornSystem::Counterexample& derivation) const;

  /// What a verdict takes for granted: the behaviour that is left out, and the functions without a body.
  std::vector<std::string> notes() const;

  const detail::Lowered& lowered() const { return *lowered_; }

  explicit Model(std::shared_ptr<const detail::Lowered> lowered) : lowered_(std::move(lowered)) {}

 private:
  std::shared_ptr<const detail::Lowered> lowered_;
};

}  // namespace hone::c
