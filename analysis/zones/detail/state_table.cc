#include "hone/analysis/zones/detail/state_table.h"

namespace hone::detail {

std::vector<StateTable::Field> StateTable::lay_out(const TimedNetwork& network, std::size_t flags) {
  std::vector<Field> fields;
  for (const TimedNetwork::Process& process : network.processes)
    fields.push_back({0, static_cast<std::uint32_t>(process.locations.size() - 1)});
  for (const TimedNetwork::Data& variable : network.data) {
    for (const TimedNetwork::Data::Cell& cell : variable.cells) {
      if (!variable.temporary)
        fields.push_back({cell.low, static_cast<std::uint32_t>(std::int64_t{cell.high} - cell.low)});
    }
  }
  fields.insert(fields.end(), flags, {0, 1});
  std::uint32_t word = 0;
  std::uint32_t used = 0;
  for (Field& field : fields) {
    const std::uint32_t width = std::bit_width(field.span);
    if (used + std::max(width, 1U) > 32) {
      ++word;
      used = 0;
    }
    field.word = word;
    field.shift = std::exchange(used, used + width);
  }
  return fields;
}

StateTable::StateTable(const TimedNetwork& network, std::size_t flags)
    : fields_(lay_out(network, flags)),
      state_size_(fields_.size() - flags),
      packed_(fields_.empty() ? 1 : fields_.back().word + 1),
      rows_(packed_.size()) {}

std::uint32_t StateTable::id(Discrete state, const std::vector<bool>& flags) {
  // A word is built in a register and stored at each field, which spares a branch.
  std::uint32_t bits = 0;
  bool outside = false;
  const auto put = [&](const Field& field, std::int32_t value) {
    const std::uint32_t offset = static_cast<std::uint32_t>(value) - static_cast<std::uint32_t>(field.low);
    outside |= offset > field.span;
    packed_[field.word] = bits = (field.shift == 0 ? 0 : bits) | (offset << field.shift);
  };
  for (std::size_t i = 0; i < state_size_; ++i) put(fields_[i], state[i]);
  for (std::size_t i = 0; i < flags.size(); ++i) put(fields_[state_size_ + i], flags[i] ? 1 : 0);
  if (outside) throw std::invalid_argument("ill-formed model: an effect leaves the range of a variable");
  return rows_.intern(packed_.data());
}

void StateTable::read(std::uint32_t id, std::vector<std::int32_t>& state) const {
  const std::uint32_t* const words = rows_[id];
  state.resize(state_size_);
  for (std::size_t i = 0; i < state_size_; ++i) {
    const Field& field = fields_[i];
    const std::uint64_t mask = (std::uint64_t{1} << std::bit_width(field.span)) - 1;
    state[i] = static_cast<std::int32_t>(
        field.low + static_cast<std::int64_t>((words[field.word] >> field.shift) & mask));
  }
}

}  // namespace hone::detail
