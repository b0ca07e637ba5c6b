#include "hone/checkers/output/input_list.h"

#include <cstdlib>

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "hone/checkers/output/files.h"

namespace hone::cli {

std::string stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return "";
  if (!S_ISREG(status.st_mode)) return "special";
  return absl::StrCat(status.st_size, ":", status.st_mtim.tv_sec, ".", status.st_mtim.tv_nsec);
}

std::string input_entry(const std::string& path) { return path + '\0' + stamp_of(path) + '\0'; }

std::vector<StampedFile> read_input_entries(std::string_view entries) {
  const std::vector<std::string> parts = absl::StrSplit(std::string(entries), absl::ByChar('\0'));
  std::vector<StampedFile> files;
  for (std::size_t i = 0; i + 2 < parts.size(); i += 2) files.push_back({parts[i], parts[i + 1]});
  return files;
}

int make_input_list() { return memfd_create("inputs", MFD_CLOEXEC | MFD_ALLOW_SEALING); }

void append_to_input_list(std::string_view entry) {
  const char* const number = std::getenv(kInputListVariable);
  int list = -1;
  // A script around hone may have given the number to a file of its own, which could not be sealed.
  if (number != nullptr && absl::SimpleAtoi(number, &list) && fcntl(list, F_GET_SEALS) == 0)
    process::write_all(list, entry);
}

}  // namespace hone::cli
