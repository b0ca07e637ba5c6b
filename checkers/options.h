#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hone {

struct OptionInfo;
struct Settings;

/// Options by name, as on the command line. hone chooses by itself whatever is not set.
class Options {
 public:
  Options();
  /// Pairs of name and value.
  Options(std::initializer_list<std::pair<std::string_view, std::string_view>> values);
  Options(const Options& other);
  Options& operator=(const Options& other);
  /// What has been moved from can only be assigned to or destroyed.
  Options(Options&& other) noexcept;
  Options& operator=(Options&& other) noexcept;
  ~Options();

  /// Names and choices match in any letter case, and `_` matches `-`. A switch takes `true` or `false`.
  /// Throws `InputError` on an unknown name or a bad value.
  Options& set(std::string_view name, std::string_view value = "true");
  bool is_set(std::string_view name) const;

  /// For hone's own use, as is `over`: the definition of `Settings` is not installed.
  const Settings& settings() const { return *settings_; }
  /// `base`, with all that has been set here set in it.
  Settings over(Settings base) const;

 private:
  std::unique_ptr<Settings> settings_;
  std::vector<std::pair<const OptionInfo*, std::string>> given_;
};

}  // namespace hone
