#pragma once

#include "hone/formalisms/c/detail/threads/synchronisation.h"

namespace hone::c::detail {

enum class RaceCheck : std::uint8_t {
  None,
  ByWatching,     ///< A thread may stop before an access, and another then fails if it comes to one that
                  ///< conflicts.
  ByMemoryModel,  ///< After each access, a thread fails if the model finds a race in the execution.
};

/// Finds the accesses that locks, atomic sections, starts and joins do not keep from racing. It makes each of
/// them a step of its own, and adds the check to it. No other access needs either.
void separate_racing_accesses(Flat& flat, const PointsTo& points_to, const Synchronisation& synchronisation,
                              RaceCheck check, std::uint32_t pointer_bits);

/// The library keeps its own state under locks, but for that of `strtok`.
bool can_race(const Flat::Object& object);

}  // namespace hone::c::detail
