#pragma once

#include <functional>
#include <vector>

#include "hone/formalisms/c/detail/memory/addresses.h"
#include "hone/formalisms/c/detail/memory/leaks.h"
#include "hone/formalisms/c/detail/memory/lone_objects.h"
#include "hone/formalisms/c/detail/memory/outside_nulls.h"
#include "hone/formalisms/c/detail/memory/storage.h"
#include "hone/formalisms/c/detail/uninterpreted.h"

namespace hone::c::detail {

/// A program with all that is known of its use of memory before it is lowered.
struct Analysed {
  Analysed(const ir::Unit& unit, const Checks& checks, bool malloc_may_fail,
           const MemoryModel* model = nullptr);
  Analysed(const Analysed&) = delete;
  Analysed& operator=(const Analysed&) = delete;

  Flat flat;
  std::optional<PointsTo> points_to;
  Usage usage;
  std::vector<Partition> partitions;
};

/// The objects of a program, each with storage of its own. An access through a pointer is a choice among the
/// objects that the points-to analysis allows, by the pointer's id.
class Memory {
 public:
  Memory(Arithmetic& arithmetic, Variables& variables, Analysed& program, const Checks& checks,
         Lowered& lowered);

  /// A pointer, and what is known of it.
  struct Place {
    Scalar pointer;
    Targets targets;
    bool is_volatile = false;
    Term is_from_null = kFalse;  ///< It is a member or an element behind a null pointer.
    bool is_fixed_address = false;
  };
  /// How an access is to be made.
  struct Manner {
    bool is_checked = false;
    std::function<Targets()> targets;  ///< Of the pointer that is loaded or stored.
  };

  const Flat& flat() const { return flat_; }
  const Checks& checks() const { return checks_; }
  const PointsTo& points_to() const { return points_to_; }
  const Objects& objects() const { return objects_; }
  const Addresses& addresses() const { return addresses_; }
  const Storage& storage(ir::ObjectId id) const { return storage_[id]; }
  const Leaks& leaks() const { return *leaks_; }
  const OutsideNulls& outside_nulls() const { return outside_nulls_; }
  const LoneObjects& lone_objects() const { return lone_objects_; }
  const UninterpretedFunctions& uninterpreted() const { return uninterpreted_; }

  Scalar load(const Place& place, ir::Type type, const Manner& manner, Effect& effect) const;
  void store(const Place& place, const Scalar& value, const Manner& manner, Effect& effect) const;
  /// Demands that so many bytes can be accessed there.
  void require_span(const Place& place, const Scalar& bytes, Effect& effect) const;
  void require_writable(const Place& place, const Scalar& bytes, Effect& effect) const;
  /// Before a pointer is moved or followed: one from outside may be a small number, which is no null pointer.
  void require_no_number(const Place& place, Effect& effect) const;
  void require_aligned(const Place& place, std::int64_t alignment, Effect& effect) const;
  /// Whether it may share its object with other pointers, for all that a contract can say.
  Term comes_from_outside(const Place& place) const;
  Lowered::Culprit culprit(const Place& place, const Scalar& bytes, Effect& effect) const;
  Scalar extent(const Place& place, Effect& effect, bool counts_dead = false) const;
  Scalar inspect(const Place& place, ir::Expression::Aspect aspect, Effect& effect) const;

  /// Under a contract, a pointer from outside does not lead to an allocation that it could not have been
  /// given.
  void keep_among(const Targets& targets, Term target, Effect& effect) const;
  /// Any pointer whose id is the `choice`.
  Scalar any_pointer(Term choice, Effect& effect) const;

  /// What has to be set before the program starts.
  void start(Effect& effect) const;
  enum class Contents : std::uint8_t { Any, Zeros, Kept };
  /// Starts the life of a variable or of an allocation, and returns its address.
  Scalar create(ir::ObjectId id, const std::optional<Scalar>& size, Contents contents, Effect& effect) const;
  void free(const Place& place, Effect& effect) const;
  /// Makes all of the object indeterminate.
  void havoc(const Place& place, Effect& effect) const;
  /// These two end the life of a local.
  void end(ir::ObjectId id, Effect& effect) const;
  void end(const Place& place, Effect& effect) const;
  /// All that a call of a procedure has to save of a local.
  std::vector<Term> variables_of(ir::ObjectId id) const;

 private:
  struct Hit {
    ir::ObjectId id;
    Access access;
    Term when;
  };

  Term is_within(ir::ObjectId id, const Scalar& pointer, const Scalar& bytes, Effect& effect) const;
  Term is_nowhere(const Scalar& pointer) const { return arithmetic_.is(arithmetic_.tag(pointer.target), 0); }

  Scalar load(const Hit& hit, const Scalar& pointer, const Manner& manner, Effect& effect) const;
  Term has_changed(const Place& place, std::span<const Hit> all, Effect& effect) const;
  Term is_own(ir::ObjectId holder, Term target) const;
  Term is_register(const Place& place) const;
  void require_known_extent(const Place& place, Term is_valid, Effect& effect) const;
  std::vector<Hit> hits(const Place& place, ir::Type type, const Manner& manner, Effect& effect) const;
  Scalar argument(const Hit& hit, const Scalar& pointer, Effect& effect) const;
  Scalar from_bytes(const Scalar& bytes, ir::Type type, const Manner& manner, Term when,
                    Effect& effect) const;
  Scalar to_bytes(const Scalar& value, const Manner& manner, Term when, Effect& effect) const;
  Term is_const(const ir::Shape& shape, const Scalar& offset, const Scalar& bytes) const;

  Arithmetic& arithmetic_;
  Context& ctx_;
  const Flat& flat_;
  const PointsTo& points_to_;
  const Usage& usage_;
  const Checks& checks_;
  const ir::Unit& unit_;
  bool is_modular_;
  Objects objects_;
  Addresses addresses_;
  LoneObjects lone_objects_;
  OutsideNulls outside_nulls_;
  std::vector<Storage> storage_;
  std::optional<Leaks> leaks_;
  UninterpretedFunctions uninterpreted_;
};

}  // namespace hone::c::detail
