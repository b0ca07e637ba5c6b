#include "hone/checkers/options.h"

#include <algorithm>

#include "hone/checkers/options/option_table.h"
#include "hone/checkers/options/spelling.h"

namespace hone {
namespace {

const OptionInfo& find_option(std::string_view name) {
  const auto& table = option_table();
  const auto row = std::ranges::find_if(
      table, [&](const OptionInfo& option) { return detail::is_spelled(option.names, name); });
  if (row == table.end()) throw InputError("--" + std::string(name), "there is no such option");
  return *row;
}

}  // namespace

Options::Options() : settings_(std::make_unique<Settings>()) {}

Options::Options(const Options& other)
    : settings_(std::make_unique<Settings>(*other.settings_)), given_(other.given_) {}

Options& Options::operator=(const Options& other) {
  if (this != &other) *this = Options(other);
  return *this;
}

Options::Options(Options&& other) noexcept = default;
Options& Options::operator=(Options&& other) noexcept = default;
Options::~Options() = default;

Options::Options(std::initializer_list<std::pair<std::string_view, std::string_view>> values) : Options() {
  for (const auto& [name, value] : values) set(name, value);
}

Options& Options::set(std::string_view name, std::string_view value) {
  const OptionInfo& option = find_option(name);
  try {
    option.apply(*settings_, value);
  } catch (const std::invalid_argument& expected) {
    throw InputError("--" + std::string(name), "'" + std::string(value) + "' is not " + expected.what());
  }
  given_.emplace_back(&option, value);
  return *this;
}

bool Options::is_set(std::string_view name) const {
  return std::ranges::count(given_, &find_option(name), [](const auto& entry) { return entry.first; }) > 0;
}

Settings Options::over(Settings base) const {
  for (const auto& [option, value] : given_) option->apply(base, value);
  return base;
}

}  // namespace hone
