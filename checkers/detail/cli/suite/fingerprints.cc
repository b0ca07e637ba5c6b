#include "hone/checkers/detail/cli/suite/fingerprints.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <fstream>

#include <absl/strings/str_cat.h>
#include <sha2.h>
#include <sys/stat.h>

#include "hone/checkers/detail/cli/output.h"

namespace hone::cli::suite {
namespace {

constexpr std::size_t kDigits = 24;
using Digits = std::array<char, SHA256_DIGEST_STRING_LENGTH>;

std::string stamp_text(const struct stat& status) {
  return absl::StrCat(status.st_size, ":", status.st_mtim.tv_sec, ".", status.st_mtim.tv_nsec);
}

InputError unreadable(const std::string& path) {
  return {path, std::string("cannot read it: ") + std::strerror(errno)};
}

}  // namespace

std::string digest_of(std::span<const std::string> parts) {
  std::string joined;
  for (const std::string& part : parts) absl::StrAppend(&joined, part.size(), ":", part);
  Digits digits{};
  SHA256Data(reinterpret_cast<const std::uint8_t*>(joined.data()), joined.size(), digits.data());
  return {digits.data(), kDigits};
}

std::string stamp_of(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? stamp_text(status) : "";
}

Fingerprints::Fingerprints(std::string cache_path) : cache_path_(std::move(cache_path)) {
  std::ifstream cache(cache_path_);
  for (std::string version, digest; cache >> version >> digest;) {
    if (digest.size() == kDigits) by_version_.emplace(version, digest);
  }
}

const Fingerprints::Print& Fingerprints::of(const std::string& path) {
  if (const auto known = by_path_.find(path); known != by_path_.end()) return known->second;
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw unreadable(path);
  const std::string stamp = stamp_text(status);
  const std::string version = absl::StrCat(status.st_dev, ":", status.st_ino, ":", stamp, ":",
                                           status.st_ctim.tv_sec, ".", status.st_ctim.tv_nsec);
  if (const auto cached = by_version_.find(version); cached != by_version_.end())
    return by_path_[path] = {cached->second, stamp};
  // A fresh file could change again within the same tick of its file system's clock.
  constexpr std::time_t longest_tick = 2;
  const bool is_settled = status.st_ctim.tv_sec + longest_tick < std::time(nullptr);
  Digits digits{};
  if (SHA256File(path.c_str(), digits.data()) == nullptr) throw unreadable(path);
  const std::string digest(digits.data(), kDigits);
  if (is_settled) by_version_.emplace(version, digest);
  has_news_ |= is_settled;
  return by_path_[path] = {digest, stamp};
}

void Fingerprints::save() const {
  if (!has_news_) return;
  std::string text;
  for (const auto& [version, digest] : by_version_) absl::StrAppend(&text, version, " ", digest, "\n");
  write_file(cache_path_, text);
}

}  // namespace hone::cli::suite
