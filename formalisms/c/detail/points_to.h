#pragma once

#include <set>
#include <vector>

#include "hone/formalisms/c/detail/flat.h"

namespace hone::c::detail {

/// Andersen's analysis, without regard to flow or fields, and what it shows about the use of each object.
class PointsTo {
 public:
  struct Targets {
    std::set<ir::ObjectId> objects;
    bool integer = false;  ///< It may have been made from an integer.
  };
  struct Use {
    Targets stored;            ///< Of the pointers in it.
    std::set<ir::Type> types;  ///< Of the loads and stores that may reach it.
    bool punned = false;       ///< It may be read as another type than it was written as.
    bool freed = false;
    std::optional<std::int64_t> view;
  };

  PointsTo(const ir::Unit& unit, const Flat& flat);

  Targets of(const ir::Expression& pointer) const;
  const Use& use(ir::ObjectId object) const { return uses_[object]; }
  /// The objects that the pointers in these lead to, in one step or more.
  std::set<ir::ObjectId> beyond(const std::set<ir::ObjectId>& objects) const;

 private:
  void solve(const Flat& flat);
  bool flow(const ir::Instruction& instruction);
  bool spread_punning();
  bool clobber(const ir::Instruction& instruction);
  bool store(const std::set<ir::ObjectId>& into, const Targets& pointer);
  void note(const ir::Instruction& instruction);
  void note(const ir::Expression& expression);
  void note_access(const ir::Expression& address, ir::Type type);

  std::vector<Use> uses_;
  Targets given_{{Flat::kExternal}};  // Where a pointer from outside may lead.
  Targets anything_;                  // What a function without a body can know the address of.
};

}  // namespace hone::c::detail
