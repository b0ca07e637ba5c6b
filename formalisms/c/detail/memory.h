#pragma once

#include <vector>

#include "hone/formalisms/c/detail/storage.h"

namespace hone::c::detail {

/// The objects of a program, each with storage of its own. An access through a pointer is a choice among the
/// objects that the points-to analysis allows, by the pointer's id.
class Memory {
 public:
  Memory(Arithmetic& arithmetic, Variables& variables, const ir::Unit& unit, const Flat& flat,
         Lowered& lowered);

  /// A pointer, and the objects that it may point into.
  struct Place {
    Scalar pointer;
    PointsTo::Targets targets;
  };

  PointsTo::Targets targets_of(const ir::Expression& pointer) const { return points_to_.of(pointer); }
  Scalar pointer(const Scalar& offset, Term target) const;
  Scalar address(ir::ObjectId object) const;
  Scalar null() const;
  /// Nothing if such a pointer is taken to be valid.
  std::optional<Check> check_for(const PointsTo::Targets& targets, Check check) const {
    return is_modular_ && targets.objects.contains(Flat::kExternal) ? std::nullopt : std::optional(check);
  }

  Scalar load(const Place& place, ir::Type type, Effect& effect) const;
  void store(const Place& place, const Scalar& value, Effect& effect) const;
  /// What has to be set before the program starts.
  void start(Effect& effect) const;
  /// Starts the life of a variable or of an allocation, and returns its address.
  Scalar create(ir::ObjectId id, const std::optional<Scalar>& size, bool zeroed, Effect& effect) const;
  /// Of the allocation that the pointer is the start of.
  Scalar size(const Place& place, Effect& effect) const;
  void free(const Place& place, Effect& effect) const;
  /// Writes all that the pointer leads to, and perhaps more unless `reach_is_exact`.
  void clobber(const Place& place, Effect& effect) const;
  bool reach_is_exact(const Place& place) const;
  /// Writes only what the pointer leads to, but perhaps not all of that.
  void clobber_surely(const Place& place, Effect& effect) const;
  /// All that belongs to an object.
  std::vector<Term> variables_of(ir::ObjectId id) const;

 private:
  struct Object {
    Storage storage;
    std::int64_t id;
    std::int64_t stride;
    std::optional<std::int64_t> fixed_size;
    std::optional<Term> size = {};  // If it can change: a number, or an array of them for many objects.
    std::optional<Term> made = {};  // For many objects: how many so far.
  };
  struct Access {
    const Object* object;
    Term when;
    Scalar offset;  // Into the storage.
  };

  Scalar number(const Number& value) const { return arithmetic_.constant(kAddress, value); }
  Term is_in(const Object& object, const Scalar& pointer) const;
  Scalar ordinal(const Object& object, const Scalar& pointer) const;
  Scalar size_of(const Object& object, const Scalar& pointer) const;
  Term is_within(const Object& object, const Scalar& pointer, ir::Type type) const;
  Scalar storage_offset(const Object& object, const Scalar& pointer) const;
  void scramble(const std::map<ir::ObjectId, Term>& reached, Effect& effect) const;
  void scramble_at(ir::ObjectId id, const Scalar& pointer, Effect& effect) const;
  std::vector<Access> accesses(const Place& place, ir::Type type, Effect& effect) const;

  Arithmetic& arithmetic_;
  Context& ctx_;
  const Flat& flat_;
  std::uint32_t pointer_bits_;
  bool is_modular_;
  PointsTo points_to_;
  std::vector<Object> objects_;
};

}  // namespace hone::c::detail
