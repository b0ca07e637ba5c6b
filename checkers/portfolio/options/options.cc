#include "hone/checkers/options.h"

#include "hone/checkers/portfolio/options/option_table.h"
#include "hone/checkers/portfolio/options/spelling.h"
#include "hone/checkers/registry.h"

namespace hone {

struct Options::Vocabulary {
  explicit Vocabulary(Registry rows) : registry(std::move(rows)), table(option_table(registry)) {}

  static std::shared_ptr<const Vocabulary> builtin() {
    static const auto made = std::make_shared<const Vocabulary>(builtin_registry());
    return made;
  }

  Registry registry;
  std::vector<OptionInfo> table;
};

Options::Options(std::shared_ptr<const Vocabulary> vocabulary)
    : vocabulary_(std::move(vocabulary)), settings_(std::make_unique<Settings>()) {
  for (const OptionInfo& option : table()) {
    if (option.fallback) settings_->read.values[option.names[0]] = *option.fallback;
  }
}

Options::Options() : Options(Vocabulary::builtin()) {}

Options::Options(Registry registry) : Options(std::make_shared<const Vocabulary>(std::move(registry))) {}

Options::Options(std::initializer_list<std::pair<std::string_view, std::string_view>> values) : Options() {
  for (const auto& [name, value] : values) set(name, value);
}

Options::Options(const Options& other)
    : vocabulary_(other.vocabulary_),
      settings_(std::make_unique<Settings>(*other.settings_)),
      given_(other.given_) {}

Options& Options::operator=(const Options& other) {
  if (this != &other) *this = Options(other);
  return *this;
}

Options::Options(Options&& other) noexcept = default;
Options& Options::operator=(Options&& other) noexcept = default;
Options::~Options() = default;

const Registry& Options::registry() const { return vocabulary_->registry; }

const std::vector<OptionInfo>& Options::table() const { return vocabulary_->table; }

Options Options::cleared() const { return Options(vocabulary_); }

const OptionInfo& Options::find(std::string_view name) const {
  const auto row = std::ranges::find_if(
      table(), [&](const OptionInfo& option) { return detail::is_spelled(option.names, name); });
  if (row == table().end()) throw InputError("--" + std::string(name), "there is no such option");
  return *row;
}

Options& Options::set(std::string_view name, std::string_view value) {
  const OptionInfo& option = find(name);
  try {
    option.apply(*settings_, value);
  } catch (const std::invalid_argument& expected) {
    throw InputError("--" + std::string(name), "'" + std::string(value) + "' is not " + expected.what());
  }
  given_.emplace_back(&option, value);
  return *this;
}

Options& Options::set_all(const Options& other) {
  for (const auto& [option, value] : std::vector(other.given_)) set(option->names[0], value);
  return *this;
}

bool Options::is_set(std::string_view name) const {
  return std::ranges::count(given_, &find(name), [](const auto& entry) { return entry.first; }) > 0;
}

const std::string& Options::value(std::string_view name) const {
  const OptionInfo& option = find(name);
  if (!option.fallback)
    throw std::invalid_argument("no row of the registry brings the option " + option.names[0]);
  return settings_->read.values.at(option.names[0]);
}

}  // namespace hone
