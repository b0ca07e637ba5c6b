#pragma once

#include <optional>
#include <span>
#include <string>

#include <absl/container/flat_hash_map.h>

namespace hone::cli::suite {

/// 96 bits of SHA-256, in hexadecimal. Parts that only join to the same text differ.
std::string digest_of(std::span<const std::string> parts);

/// Digests of the contents of files. A cache spares a resumed suite from reading all its tasks again.
class Fingerprints {
 public:
  struct Print {
    std::string digest;
    std::string stamp;
  };

  explicit Fingerprints(std::string cache_path);

  /// Throws `InputError` if it cannot be read.
  const Print& of(const std::string& path);
  /// Of the files that a run has looked for from `folder`, found or not. Empty if there are none. Those
  /// beside the task's own tie it to its place, as a copy of the task would have other ones.
  std::string of_inputs(std::span<const std::string> paths, const std::string& folder,
                        std::span<const std::string> task_files);
  void save() const;

 private:
  const std::string& digest_or_absence(const std::string& path);

  std::string cache_path_;
  absl::flat_hash_map<std::string, std::string> by_version_;
  absl::flat_hash_map<std::string, Print> by_path_;
  absl::flat_hash_map<std::string, std::string> of_inputs_;
  bool has_changed_ = false;
};

}  // namespace hone::cli::suite
