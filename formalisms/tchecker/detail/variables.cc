#include "hone/formalisms/tchecker/detail/variables.h"

#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::tchecker {
namespace {

std::string cell_name(const std::string& name, std::int32_t size, std::int32_t index) {
  return size == 1 ? name : absl::StrCat(name, "[", index, "]");
}

}  // namespace

void Variables::declare(const Token& name, const Symbol& symbol) {
  if (scopes_.find(name.text) != nullptr)
    throw name.error("the variable " + in_quotes(name.text) + " is already declared");
  scopes_.declare(name.text, symbol);
}

void Variables::declare_clocks(const Token& name, std::int32_t size) {
  const std::size_t first = network_->clocks.size();
  declare(name, {.is_clock = true, .size = size, .first_clock = first});
  if (first + static_cast<std::size_t>(size) > TimedNetwork::kMaxClocks)
    throw Unsupported(absl::StrCat("more than ", TimedNetwork::kMaxClocks, " clocks"), name.position());
  for (std::int32_t i = 0; i < size; ++i)
    network_->add_clock(*ctx_, cell_name(std::string(name.text), size, i));
}

Symbol Variables::add_cells(const Token& name, std::int32_t size, const TimedNetwork::Data::Cell& cell,
                            bool temporary) {
  cells_ += size;
  if (cells_ > kMaxCells)
    throw Unsupported(absl::StrCat("more than ", kMaxCells, " integers"), name.position());
  std::vector<TimedNetwork::Data::Cell> cells;
  for (std::int32_t i = 0; i < size; ++i)
    cells.push_back({cell_name(cell.name, size, i), cell.low, cell.high, cell.initial});
  const Term term = size == 1 ? network_->add_integer(*ctx_, cell, temporary)
                              : network_->add_array(*ctx_, cell.name, std::move(cells), temporary);
  return {.size = size, .term = term, .low = cell.low, .high = cell.high};
}

void Variables::declare_integers(const Token& name, std::int32_t size, TimedNetwork::Data::Cell cell) {
  cell.name = name.text;
  declare(name, add_cells(name, size, cell, false));
}

Symbol Variables::declare_local(const Token& name, std::int32_t size) {
  const auto [entry, added] = locals_.try_emplace({name.text, size});
  if (added)
    entry->second = add_cells(name, size, {local_names_.claim(name.text), INT32_MIN, INT32_MAX}, true);
  declare(name, entry->second);
  return entry->second;
}

Term Variables::counter() {
  if (!counter_) counter_ = network_->add_integer(*ctx_, {"@counter", 0, kMaxCells}, true);
  return *counter_;
}

const Symbol& Variables::find(const Token& name) const {
  const Symbol* symbol = scopes_.find(name.text);
  if (symbol == nullptr) throw name.error("the variable " + in_quotes(name.text) + " is not declared");
  return *symbol;
}

}  // namespace hone::detail::tchecker
