#pragma once

#include <array>
#include <vector>

#include "hone/formalisms/c/detail/memory/objects.h"
#include "hone/formalisms/c/detail/memory/regions.h"

namespace hone::c::detail {

/// The variables that hold the contents of one object: for each region, one for each cell or one array.
class Storage {
 public:
  Storage(Arithmetic& arithmetic, Variables& variables, const Objects& objects, const Flat::Object& object,
          ir::ObjectId id, Partition partition);

  /// A cell of an array that has been given another target.
  struct Retargeted {
    Term when;
    Term before;
    Term after;
  };

  /// Whether the value of an access is held as such. Otherwise it is held as the integer that has its bytes.
  bool holds_as_it_is(const Access& access) const { return region_of(access).cell == access.type; }
  Scalar load(const Access& access, const Scalar& pointer, Effect& effect) const;
  /// `when` says that the access is to this object.
  std::vector<Retargeted> store(const Access& access, const Scalar& pointer, const Scalar& value, Term when,
                                Effect& effect) const;

  /// Whether a pointer in memory outside is still what it was at the start.
  Term is_as_found(const Access& access, const Scalar& pointer) const;
  void zero(Effect& effect) const;
  /// Gives all cells any value.
  void scramble(Term when, Effect& effect) const;
  /// For one of many: its cells that are not in an array over offsets, and there the one that is pointed to.
  void scramble_one(const Scalar& pointer, Term when, Effect& effect) const;
  /// Brings values that nothing has set into the range of their types.
  void settle(Effect& effect) const;

  bool is_empty() const { return slots_.empty(); }
  std::vector<Term> variables() const;
  /// The same, with those together that one access changes at once.
  std::vector<std::vector<Term>> cells() const;
  /// Whether some access takes several cells.
  bool splits_an_access() const;
  /// The variables for targets that are arrays, or those that are not.
  std::vector<Term> targets(bool arrays) const;

 private:
  struct Slot {
    std::size_t region;
    std::optional<std::int64_t> offset;  // Nothing if it is an array over the offsets.
    Term value;
    std::array<std::optional<Term>, kTags.size()> tags = {};
    std::optional<Term> written = {};  // For the pointers in memory outside.
  };

  const Region& region_of(const Access& access) const {
    return partition_.regions[partition_.places.at(access)];
  }
  void add_slot(Variables& variables, const Flat::Object& object, std::size_t region,
                std::optional<std::int64_t> offset);
  ir::Type index_type() const;
  std::optional<Term> index(const Slot& slot, const Scalar& pointer) const;
  Term is_at(const Slot& slot, const Scalar& pointer) const;
  Scalar read(const Slot& slot, const Scalar& pointer, Effect& effect) const;
  Scalar read_cell(std::size_t region, const Scalar& pointer, Effect& effect) const;
  void write(const Slot& slot, const Scalar& pointer, const Scalar& value, Term when, Effect& effect) const;
  Scalar moved(const Scalar& pointer, std::int64_t bytes) const;
  Scalar any_value(const Slot& slot, Effect& effect) const;
  Term in_range(ir::Type type, Term value) const;

  Arithmetic* arithmetic_;
  const Objects* objects_;
  ir::ObjectId id_;
  bool many_;
  std::int64_t stride_;  // Between two of many.
  Partition partition_;
  std::vector<Slot> slots_;
};

}  // namespace hone::c::detail
