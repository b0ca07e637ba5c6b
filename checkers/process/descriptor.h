#pragma once

#include <string>
#include <string_view>
#include <utility>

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

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

/// Both ends close on `exec`. Throws `std::system_error`.
Pipe make_pipe();

/// Waits that long at most.
bool is_readable(int descriptor, int milliseconds = 0);

/// False if it could not all be written; `errno` says why.
bool write_all(int descriptor, std::string_view bytes);

}  // namespace hone::process
