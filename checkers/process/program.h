#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// Running other programs. No shell ever sees the words.
namespace hone::process {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor();
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  int get() const { return number_; }
  bool is_open() const { return number_ >= 0; }
  /// Up to the end of the file, without moving its position.
  std::string read_from(std::size_t offset) const;

 private:
  int number_;
};

/// False if it could not all be written; `errno` says why.
bool write_all(int descriptor, std::string_view bytes);

/// The absolute path. A name without a slash is looked for on the PATH.
std::optional<std::string> find_program(const std::string& name);
std::string own_program();

/// For a forked child: becomes the program `words[0]`, with every signal as a shell would leave it.
[[noreturn]] void become(const std::vector<std::string>& words);

struct ProgramResult {
  bool succeeded = false;
  std::string out;
  std::string err;
};

/// Waits for it. It inherits `kept` too, and dies with this process.
ProgramResult run_program(const std::vector<std::string>& words, std::string_view input = "", int kept = -1);

}  // namespace hone::process
