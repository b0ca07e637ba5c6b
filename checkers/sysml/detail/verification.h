#pragma once

#include "hone/checkers/sysml/detail/inquiry.h"
#include "hone/formalisms/sysml/lowering.h"

namespace hone::sysml::detail {

/// The check of one scope: it picks the tiers, runs them, and gives the report its status.
class Verification {
 public:
  /// `on_violation` takes the report so far.
  Verification(Session& session, Catalogue& catalogue, const Options& options, Question question,
               std::function<void(const Report&)> on_violation);

  Report run();
  bool was_interrupted() const { return was_interrupted_; }

 private:
  bool runs(Tier tier) const { return std::ranges::count(report_.tiers, tier) > 0; }
  Problem lowered(bool runs_machines);
  void count_proof(bool is_proven, const Problem& problem);
  void run_machine(bool is_chosen);
  void skip_machine();
  void run_configurations(bool is_chosen);

  Session& session_;
  Catalogue& catalogue_;
  const Options& options_;
  Question question_;
  Report report_;
  Tally tally_;
  int proofs_ = 0;
  int open_proofs_ = 0;
  bool was_interrupted_ = false;
};

}  // namespace hone::sysml::detail
