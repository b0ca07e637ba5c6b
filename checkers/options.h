#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hone {

struct OptionInfo;
struct Registry;
struct Settings;

/// Options by name, as on the command line. hone chooses by itself whatever is not set.
class Options {
 public:
  Options();
  /// Pairs of name and value.
  Options(std::initializer_list<std::pair<std::string_view, std::string_view>> values);
  /// With these engines, domains, refuters and formats instead of the built-in ones. Throws
  /// `std::invalid_argument` on a row that has no factory, or whose name is taken or cannot be written.
  explicit Options(Registry registry);
  Options(const Options& other);
  Options& operator=(const Options& other);
  /// What has been moved from can only be assigned to or destroyed.
  Options(Options&& other) noexcept;
  Options& operator=(Options&& other) noexcept;
  ~Options();

  /// Names and choices match in any letter case, and `_` matches `-`. A switch takes `true` or `false`.
  /// Throws `InputError` on an unknown name or a bad value.
  Options& set(std::string_view name, std::string_view value = "true");
  /// Sets all that `other` has set.
  Options& set_all(const Options& other);
  bool is_set(std::string_view name) const;
  /// The value of an option that a row of the registry brings.
  const std::string& value(std::string_view name) const;

  const Registry& registry() const;
  /// The same registry, with nothing set.
  Options cleared() const;

  /// For hone's own use: the definitions of `Settings` and `OptionInfo` are not installed.
  const Settings& settings() const { return *settings_; }
  const std::vector<OptionInfo>& table() const;

 private:
  struct Vocabulary;
  explicit Options(std::shared_ptr<const Vocabulary> vocabulary);
  const OptionInfo& find(std::string_view name) const;

  std::shared_ptr<const Vocabulary> vocabulary_;
  std::unique_ptr<Settings> settings_;
  std::vector<std::pair<const OptionInfo*, std::string>> given_;
};

}  // namespace hone
