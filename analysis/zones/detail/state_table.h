#pragma once

#include "hone/analysis/zones/detail/pools.h"
#include "hone/core/timed/semantics.h"

namespace hone::detail {

/// Numbers discrete states from 0, and keeps each in as few bits as its ranges allow.
class StateTable {
 public:
  /// Each state comes with this many flags that tell it from others.
  StateTable(const TimedNetwork& network, std::size_t flags);

  std::uint32_t id(Discrete state, const std::vector<bool>& flags = {});
  void read(std::uint32_t id, std::vector<std::int32_t>& state) const;
  std::size_t size() const { return rows_.size(); }

 private:
  struct Field {
    std::int32_t low;
    std::uint32_t span;
    std::uint32_t word = 0;
    std::uint32_t shift = 0;
  };

  static std::vector<Field> lay_out(const TimedNetwork& network, std::size_t flags);

  std::vector<Field> fields_;
  std::size_t state_size_;
  std::vector<std::uint32_t> packed_;
  RowPool<std::uint32_t> rows_;
};

}  // namespace hone::detail
