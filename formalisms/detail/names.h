#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

namespace hone::detail {

/// Looks up by `std::string_view`, which not every build of Abseil does for `std::string` keys.
/// The keys' text must outlive the map.
template <class T>
using NameMap = absl::flat_hash_map<std::string_view, T>;

/// Nested scopes of names, with constant-time look-up at any depth.
template <class T>
class Scopes {
 public:
  void open() { starts_.push_back(declared_.size()); }
  void close() {
    for (; declared_.size() > starts_.back(); declared_.pop_back()) meanings_[declared_.back()].pop_back();
    starts_.pop_back();
  }

  /// Fails if the innermost scope has the name already. The name's text must outlive the scope.
  bool declare(std::string_view name, T meaning) {
    auto& stack = meanings_[name];
    if (!stack.empty() && stack.back().first == starts_.size()) return false;
    stack.emplace_back(starts_.size(), std::move(meaning));
    declared_.push_back(name);
    return true;
  }

  const T* find(std::string_view name) const {
    const auto found = meanings_.find(name);
    return found == meanings_.end() || found->second.empty() ? nullptr : &found->second.back().second;
  }

 private:
  // Owns its keys, since an entry stays after its scope has closed.
  struct ByText : std::hash<std::string_view> {
    using is_transparent = void;
  };
  absl::flat_hash_map<std::string, std::vector<std::pair<std::size_t, T>>, ByText, std::equal_to<>> meanings_;
  std::vector<std::string_view> declared_;
  std::vector<std::size_t> starts_;
};

/// Hands out `x`, then `x#2`, `x#3` and so on.
class UniqueNames {
 public:
  std::string claim(std::string_view wanted) {
    const std::string base(wanted);
    std::string name = base;
    while (!last_suffix_.try_emplace(name, 1).second)
      name = base + "#" + std::to_string(++last_suffix_[base]);
    return name;
  }

 private:
  absl::flat_hash_map<std::string, std::size_t> last_suffix_;
};

}  // namespace hone::detail
