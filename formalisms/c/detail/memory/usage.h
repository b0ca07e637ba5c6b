#pragma once

#include <map>
#include <vector>

#include "hone/formalisms/c/detail/memory/points_to.h"

namespace hone::c::detail {

/// What the program may do with one object. Only that has to be modelled.
struct Use {
  /// What may go with the values that an access moves.
  struct Tags {
    bool target = false;
    bool member = false;
  };
  std::map<Access, Tags> accesses;
  bool is_written = false;  ///< Other than by its initialiser.
  bool is_published =
      false;                ///< Its address is stored in a register, or in memory that is not the program's.
  bool is_mortal = false;   ///< Whether it is alive can make a difference.
  bool is_exposed = false;  ///< The number that its address is can.
  bool is_shared = false;   ///< Code outside the program, such as an interrupt, can reach it at any time.
};

struct Usage {
  std::vector<Use> objects;
  /// Whether a pointer to what is dead may be compared with one to another object.
  bool compares_the_dead = false;
  bool meets_the_outside = false;  ///< Some pointer may lead to memory that is not the program's own.
};

Usage find_usage(const Flat& flat, const PointsTo& points_to, const Checks& checks);

/// Those that the operands of an instruction lead to, by any way.
std::vector<ir::ObjectId> reached_allocations(const Flat& flat, const PointsTo& points_to,
                                              const ir::Instruction& instruction);

/// Whether two pointers may lead to different objects.
bool may_differ(const Flat& flat, const Targets& a, const Targets& b);
/// Whether their order and their distance go by their addresses, rather than needing one object.
bool are_ordered_by_address(const Targets& a, const Targets& b);
/// Whether it takes the address to tell if an access is aligned.
bool alignment_needs_address(const Flat::Object& object, const Offsets& offsets, std::int64_t alignment);

}  // namespace hone::c::detail
