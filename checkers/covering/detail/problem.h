#pragma once

#include <vector>

#include "hone/checkers/covering/detail/oracle.h"
#include "hone/checkers/covering/detail/random.h"
#include "hone/checkers/covering/detail/tuples.h"
#include "hone/checkers/covering/detail/work.h"

namespace hone::covering::detail {

/// What all phases share. The columns are sorted by descending level.
struct Problem {
  Problem(std::vector<int> levels, int strength, Rule rule, std::uint64_t seed, Work& clock)
      : space(std::move(levels), strength),
        work(clock),
        oracle(space, std::move(rule), clock),
        random(seed),
        impossible(space.tuples()) {}
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  TupleSpace space;
  Work& work;
  Oracle oracle;
  Random random;
  std::vector<bool> impossible;  ///< For each tuple. Complete after the first `grow`.
};

}  // namespace hone::covering::detail
