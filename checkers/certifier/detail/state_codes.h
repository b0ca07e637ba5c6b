#pragma once

#include <algorithm>
#include <bit>

#include <absl/container/inlined_vector.h>

#include "hone/core/timed/semantics.h"

namespace hone::detail {

/// Writes a discrete state, and flags after it, into few words. Looking those up is several times as fast.
class StateCodes {
 public:
  using Code = absl::InlinedVector<std::uint64_t, 2>;

  StateCodes(const TimedNetwork& network, std::size_t flags) {
    for (const TimedNetwork::Process& process : network.processes) add(0, std::ssize(process.locations) - 1);
    for (const TimedNetwork::Data::Cell* cell : network.state_cells()) add(cell->low, cell->high);
    state_size_ = fields_.size();
    for (std::size_t i = 0; i < flags; ++i) add(0, 1);
  }

  std::size_t state_size() const { return state_size_; }

  /// False if a value is outside its range.
  bool encode(std::span<const std::int32_t> values, Code& code) const {
    code.assign(words_, 0);
    bool fits = true;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto above = static_cast<std::uint64_t>(values[i] - fields_[i].low);
      fits = fits && above <= fields_[i].span;
      code[fields_[i].word] |= above << fields_[i].shift;
    }
    return fits;
  }

  void decode(const Code& code, std::vector<std::int32_t>& state) const {
    state.resize(state_size_);
    for (std::size_t i = 0; i < state_size_; ++i) {
      const Field& field = fields_[i];
      state[i] = static_cast<std::int32_t>(
          field.low + static_cast<std::int64_t>((code[field.word] >> field.shift) & field.mask));
    }
  }

 private:
  struct Field {
    std::int64_t low;
    std::uint64_t span;
    std::uint64_t mask;
    std::uint32_t word;
    std::uint32_t shift;
  };

  void add(std::int64_t low, std::int64_t high) {
    const auto span = static_cast<std::uint64_t>(high - low);
    const auto width = static_cast<std::uint32_t>(std::bit_width(span));
    if (used_ + width >= 64) {
      ++words_;
      used_ = 0;
    }
    fields_.push_back({low, span, (std::uint64_t{1} << width) - 1, words_ - 1, used_});
    used_ += width;
  }

  std::vector<Field> fields_;
  std::size_t state_size_ = 0;
  std::uint32_t words_ = 1;
  std::uint32_t used_ = 0;
};

}  // namespace hone::detail
