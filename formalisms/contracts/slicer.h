#pragma once

#include <set>
#include <vector>

#include "hone/formalisms/c/detail/ir_contracts.h"

namespace hone::c::detail {

/// The text of the `Skip` by which a run goes on past a violated obligation.
inline constexpr const char* kPastViolation = "past a violation";

/// Cuts out, for one subject at a time, a program of its own that has no instruction for contracts left. Each
/// of its obligations is a `Fail` with that `number`, beside a `Skip` with the same.
class Slicer {
 public:
  /// Both must outlive it.
  Slicer(const ir::Unit& unit, const ir::Contracts& contracts);

  bool is_needed(const ir::Subject& subject) const;
  /// Nothing if the subject has nothing to check.
  std::optional<ir::Unit> slice(const ir::Subject& subject) const;

 private:
  /// What a function does by itself.
  struct Usage {
    std::set<ir::FunctionId> calls;
    std::set<ir::FunctionId> summaries;
    std::set<ir::ObjectId> mentions;  // Static objects.
    std::set<ir::ObjectId> writes;
    std::set<ir::ObjectId> copied;  // To or from a buffer that it takes to lie elsewhere.
    bool writes_through_pointers = false;
    bool drops_const = false;
    bool frees = false;
    bool loads_pointers = false;   // From elsewhere than its locals.
    bool stores_pointers = false;  // Elsewhere than in its locals.
    bool hides_pointers = false;   // Or finds them: in numbers, in bytes, or in code that is not followed.
    bool takes_buffers_to_be_apart = false;
  };
  class Cut;

  void note(const ir::Expression& part, Usage& usage) const;
  void note(const ir::Instruction& instruction, Usage& usage);
  /// With all that it calls, by contract too.
  Usage effects_of(ir::FunctionId function) const;
  bool never_changes(ir::ObjectId object) const;
  /// Whether the program can put a pointer into that static object.
  bool holds_pointers(ir::ObjectId object) const;

  const ir::Unit& unit_;
  const ir::Contracts& contracts_;
  std::vector<Usage> usages_;
  std::vector<bool> frees_a_parameter_;
  std::set<ir::ObjectId> written_;
  std::set<ir::ObjectId> escaped_;
  std::vector<std::size_t> obligation_counts_;
};

}  // namespace hone::c::detail
