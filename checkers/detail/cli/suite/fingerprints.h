#pragma once

#include <optional>
#include <span>
#include <string>

#include <absl/container/flat_hash_map.h>

namespace hone::cli::suite {

/// 96 bits of SHA-256, in hexadecimal. Parts that only join to the same text differ.
std::string digest_of(std::span<const std::string> parts);

/// The size and the time of the last change, which are the same from every machine. Empty if it is missing.
std::string stamp_of(const std::string& path);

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
  void save() const;

 private:
  std::string cache_path_;
  absl::flat_hash_map<std::string, std::string> by_version_;
  absl::flat_hash_map<std::string, Print> by_path_;
  bool has_news_ = false;
};

}  // namespace hone::cli::suite
