#include "hone/checkers/suite/fingerprints.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <fstream>

#include <absl/strings/str_cat.h>
#include <sha2.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hone/checkers/output/files.h"
#include "hone/checkers/output/input_list.h"
#include "hone/core/diagnostics.h"

namespace hone::cli::suite {
namespace {

constexpr std::size_t kDigits = 24;
using Digits = std::array<char, SHA256_DIGEST_STRING_LENGTH>;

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
  const std::string stamp = stamp_of(path);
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
  has_changed_ |= is_settled;
  return by_path_[path] = {digest, stamp};
}

const std::string& Fingerprints::digest_or_absence(const std::string& path) {
  const auto [known, is_new] = of_inputs_.try_emplace(path);
  if (!is_new) return known->second;
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), R_OK) == 0)
    return known->second = of(path).digest;
  return known->second = std::filesystem::exists(path, ignored) ? "unreadable" : "missing";
}

std::string Fingerprints::of_inputs(std::span<const std::string> paths, const std::string& folder,
                                    std::span<const std::string> task_files) {
  if (paths.empty()) return "";
  std::vector<std::string> parts;
  for (const std::string& path : paths)
    parts.push_back(digest_or_absence(path.starts_with('/') ? path : absl::StrCat(folder, "/", path)));
  for (const std::string& file : task_files) {
    const std::string place = file.substr(0, file.rfind('/') + 1);
    if (std::ranges::any_of(paths, [&](const std::string& path) { return path.starts_with(place); }))
      parts.push_back(place);
  }
  return digest_of(parts);
}

void Fingerprints::save() const {
  if (!has_changed_) return;
  std::string text;
  for (const auto& [version, digest] : by_version_) absl::StrAppend(&text, version, " ", digest, "\n");
  write_file(cache_path_, text);
}

}  // namespace hone::cli::suite
