#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "hone/solver/backends/detail/native.h"

namespace hone::detail {

/// Records `add`, `push` and `pop`, and brings a native solver up to date only at a check. So the native
/// one can be thrown away at any time, and is chosen when the theories it must handle are known.
///
/// An assumption that is no literal is passed as an indicator variable. Its definition stays for later
/// checks, which takes 40% less time than passing the formula anew each time.
class StackedSolver final : public Solver {
 public:
  explicit StackedSolver(NativeBackend& backend);

  void add(Term formula) override;
  void push() override;
  void pop() override;
  Value value(Term term) override;
  std::vector<Term> core() override;

 private:
  /// A native solver, and how much it has been told.
  struct Replica {
    struct Mark {
      std::size_t formulas = 0;
      std::size_t definitions = 0;
    };

    std::unique_ptr<NativeSolver> solver;
    Theories theories = 0;
    std::size_t formulas = 0;       ///< The length of the prefix of the stack that it was given.
    std::size_t still_valid = 0;    ///< How many of those have not been popped since.
    std::vector<Term> definitions;  ///< The formulas whose indicators it knows, oldest first.
    TermSet defined;
    std::vector<Mark> frames;  ///< Its size at each native push.

    void push();
    void pop();
  };

  Answer solve(std::span<const Term> assumptions) override;
  Answer solve_natively();
  void drop_outdated();
  void choose_native();
  void send_formulas();
  Term literal_for(Term assumption);
  Term defined_indicator(Term formula, bool both_ways);
  Evaluator& model();
  bool model_holds();
  Value value_beyond_core(Term term);
  void require_answer(Answer answer) const;

  NativeBackend& backend_;
  Context& ctx_;
  std::uint64_t& calls_;
  double& seconds_;

  std::vector<Term> formulas_;
  std::vector<std::size_t> scopes_;  // The number of formulas at each push.
  Replica replica_;

  Answer answer_ = Answer::Unknown;  // Of the last check, until the stack changes.
  std::vector<Term> assumptions_;
  std::vector<Term> literals_;
  std::optional<Evaluator> model_;
};

}  // namespace hone::detail
