#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hone::property::detail {

enum class Outcome : std::uint8_t { Unchecked, Held, Broken, CheckThrew };

inline Outcome held_if(bool condition) { return condition ? Outcome::Held : Outcome::Broken; }
inline bool is_failure(Outcome outcome) { return outcome >= Outcome::Broken; }

struct Observation {
  Outcome outcome = Outcome::Unchecked;
  std::string note;  ///< Means something only after a failure.
};

/// What one input showed.
struct Trial {
  std::vector<Observation> observations;  ///< One for each invariant.
  bool skipped = false;

  void reset() {
    for (Observation& observation : observations) observation.outcome = Outcome::Unchecked;
    skipped = false;
  }
};

}  // namespace hone::property::detail
