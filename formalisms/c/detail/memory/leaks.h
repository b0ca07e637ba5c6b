#pragma once

#include <map>
#include <span>
#include <vector>

#include "hone/formalisms/c/detail/memory/storage.h"

namespace hone::c::detail {

/// Finds memory that is lost, or that is not freed by the end.
///
/// Memory is lost if some set of live allocations has no pointer into it from anything else that lives. A run
/// guesses that set, by choosing for each allocation whether to watch it, and counts the pointers into it.
/// Unlike a count for each object, that is exact for cycles too. What is lost stays lost, so it is enough to
/// look where a run ends and once in each loop.
class Leaks {
 public:
  Leaks(Arithmetic& arithmetic, Variables& variables, const Flat& flat, const PointsTo& points_to,
        const Checks& checks, const Objects& objects, const std::vector<Storage>& storage);

  bool looks_for_lost_memory() const { return watched_.has_value(); }
  bool looks_for_any() const { return watched_ || allocated_; }
  /// Whether an object's pointers are counted as they are stored.
  bool counts(ir::ObjectId id) const { return counts_.contains(id); }
  /// Whether it matters to what is lost that code outside can reach the object.
  bool involves(ir::ObjectId id) const { return marks_.contains(id) || holders_.contains(id); }

  void start(Effect& effect) const;
  void note_birth(ir::ObjectId id, Term target, Effect& effect) const;
  void note_store(ir::ObjectId id, Term target, std::span<const Storage::Retargeted> changes,
                  Effect& effect) const;
  /// Bytes that are left of a pointer would count as one.
  void require_no_part_of(Term overwritten, Term when, Effect& effect) const;
  void note_death(ir::ObjectId id, Term target, Term when, Effect& effect) const;
  void note_death_of_all(ir::ObjectId id, Effect& effect) const;
  /// Nothing is found lost after this.
  void give_up(Effect& effect) const;
  /// Around a call of a procedure, which does not see the locals of its caller. `sign` is 1 before, and -1
  /// after.
  void note_call(const Flat::Edge& call, int sign, Effect& effect) const;

  void require_none_lost(ir::NodeId node, InstanceId instance, Effect& effect) const;
  void require_all_freed(Effect& effect) const;
  std::vector<Term> variables_of(ir::ObjectId id) const;

 private:
  struct Count {
    Term own;                 // For many objects, an array.
    std::optional<Term> all;  // Over those of them that are alive and not watched.
  };

  void find_live_temporaries();
  bool is_live(ir::ObjectId id, ir::NodeId node) const;
  Term is_watched(ir::ObjectId holder, Term target) const;
  Term is_watched_itself(ir::ObjectId id, Term target) const;
  Scalar pointers_in(ir::ObjectId id) const;
  Term holds_none(ir::ObjectId id) const;
  Scalar one_if(Term condition) const;
  void add(Term variable, const Scalar& amount, Effect& effect) const;
  /// Whether calls put it on a stack.
  bool is_saved(ir::ObjectId id) const;
  std::optional<InstanceId> procedure_of(ir::ObjectId id) const;

  Arithmetic& arithmetic_;
  Context& ctx_;
  const Flat& flat_;
  const PointsTo& points_to_;
  const Objects& objects_;
  const std::vector<Storage>& storage_;
  std::optional<Term> allocated_;  // How many are.
  /// The id of the last one that is watched; 0 if none is; -1 once one of them has been freed.
  std::optional<Term> watched_;
  std::optional<Term> in_callers_;
  std::map<ir::ObjectId, Term> marks_;
  std::set<ir::ObjectId> holders_;
  std::map<ir::ObjectId, Count> counts_;
  std::map<ir::ObjectId, std::set<ir::NodeId>> live_at_;  // For scalar temporaries.
};

}  // namespace hone::c::detail
