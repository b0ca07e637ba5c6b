#pragma once

#include <map>
#include <set>
#include <vector>

#include "hone/formalisms/c/detail/flat.h"
#include "hone/formalisms/c/detail/memory/offsets.h"
#include "hone/formalisms/c/faults.h"

namespace hone::c::detail {

/// Where a pointer may point; or of which addresses an integer may be made.
struct Targets {
  std::map<ir::ObjectId, Offsets> objects = {};
  bool integer = false;  ///< It may be a plain number other than 0.
  bool null = false;     ///< It may be a null pointer that the program has written.

  /// Returns whether that has added anything.
  bool add(const Targets& more);
  bool is_computed() const;
};

/// Andersen's analysis, with offsets and without regard to flow.
class PointsTo {
 public:
  PointsTo(const ir::Unit& unit, const Flat& flat, const Checks& checks);

  /// A value that `is_copied` is loaded only to be stored as it is.
  Targets of(const ir::Expression& value, bool is_copied = false) const;
  /// The objects that the addresses in this one lead to.
  const std::set<ir::ObjectId>& held_by(ir::ObjectId object) const { return contents_[object].all; }
  /// The objects and those that they lead to, in any number of steps.
  std::set<ir::ObjectId> closure(std::set<ir::ObjectId> objects) const;
  /// Where an argument of the entry function may lead.
  const Targets& given() const { return given_; }
  /// The same for the result of a function without a body.
  const Targets& known() const { return known_; }
  /// Whether code outside the program may have its address.
  bool is_known_outside(ir::ObjectId object) const { return known_.objects.contains(object); }

  bool is_filled_outside(ir::ObjectId object) const { return contents_[object].from_outside != nullptr; }
  /// Whether some call of a function without a body can reach it.
  bool is_handed_out(ir::ObjectId object) const {
    return object == Flat::kExternal || handed_out_.contains(object);
  }

 private:
  struct Contents {
    std::map<std::int64_t, std::map<Access, Targets>> fixed;  // By offset.
    std::map<Access, Targets> others;
    std::set<ir::ObjectId> all;
    const Targets* from_outside = nullptr;
    bool starts_with_nulls = false;
  };

  Targets loaded(const ir::Expression& load, bool is_copied) const;
  Targets derived(const ir::Expression& pointer) const;
  Targets converted(const ir::Expression& conversion) const;
  Targets computed(const ir::Expression& number) const;
  void solve();
  void flow(const ir::Instruction& instruction);
  void store(const ir::Expression& pointer, ir::Type type, const Targets& value);
  bool spread_outside();
  void changed(ir::ObjectId object);
  void add_reader(ir::ObjectId object) const;

  const ir::Unit& unit_;
  const Flat& flat_;
  const Checks& checks_;

  std::vector<Contents> contents_;
  Targets given_;
  Targets known_;  // Where a pointer from a function without a body may lead.
  std::set<ir::ObjectId> handed_out_;

  // While it is being solved.
  std::optional<std::size_t> at_edge_;
  mutable std::vector<std::set<std::size_t>> readers_;  // For each object, the edges that load from it.
  std::set<std::size_t> open_;
};

/// The offsets that an index times `scale` can be.
Congruence scaled(const ir::Expression& index, std::int64_t scale);

}  // namespace hone::c::detail
