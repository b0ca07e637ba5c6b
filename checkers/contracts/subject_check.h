#pragma once

#include "hone/checkers/contracts.h"
#include "hone/checkers/contracts/test_calls.h"
#include "hone/checkers/portfolio/searcher.h"
#include "hone/formalisms/contracts/goal.h"

namespace hone::detail {

/// Settles the obligations of one function. It asks about all of them at once, and again without each one
/// that is violated. If that takes too long, it asks about each by itself.
class SubjectCheck {
 public:
  SubjectCheck(Searcher& searcher, c::detail::Goal goal, TestCalls& tests);

  /// Takes one turn, within the budget. Returns whether there is no more to find out.
  bool search(ContractReport& report);
  void give_up(ContractReport& report) const;

 private:
  using Keys = c::detail::Goal::Keys;
  enum class Effort : std::uint8_t {
    Quick,  ///< For the first turn: the one encoding and the few engines that suit it best.
    Full,
  };
  enum class Answer : std::uint8_t { Holds, Progress, NoTime, NoWay };

  void note_if_vacuous(ContractReport& report);
  c::Model model(c::Integers integers, const Keys& asked);
  Answer ask(const Keys& asked, Effort effort, ContractReport& report);
  Answer take(const c::Model& model, const Run& run, ContractReport& report);
  Answer settle(Keys asked, Effort effort, ContractReport& report);

  Session& session_;
  Searcher& searcher_;
  const Options& options_;
  c::detail::Goal goal_;
  TestCalls& tests_;
  Keys open_;
  bool has_had_a_turn_ = false;
  std::string reason_;
  std::optional<std::string>
      construct_;  // That cannot be modelled and can be reached, so nothing can be proved.
};

}  // namespace hone::detail
