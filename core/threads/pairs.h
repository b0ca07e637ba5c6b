#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace hone::threads {

/// A relation on the numbers below some size, as a matrix of bits.
class Pairs {
 public:
  explicit Pairs(std::size_t size = 0) : size_(size), width_((size + 63) / 64), words_(size * width_) {}

  std::size_t size() const { return size_; }
  bool has(std::size_t a, std::size_t b) const {
    return ((words_[(a * width_) + (b / 64)] >> (b % 64)) & 1U) != 0;
  }
  void add(std::size_t a, std::size_t b) { words_[(a * width_) + (b / 64)] |= std::uint64_t{1} << (b % 64); }
  bool operator==(const Pairs&) const = default;

  /// Calls `visit` on all that `a` is related to.
  void for_each_from(std::size_t a, auto visit) const {
    for (std::size_t word = 0; word < width_; ++word) {
      for (std::uint64_t bits = words_[(a * width_) + word]; bits != 0; bits &= bits - 1)
        visit((word * 64) + static_cast<std::size_t>(std::countr_zero(bits)));
    }
  }
  void for_each(auto visit) const {
    for (std::size_t a = 0; a < size_; ++a) for_each_from(a, [&](std::size_t b) { visit(a, b); });
  }

  /// Combines the two word by word.
  Pairs with(const Pairs& other, auto combine) const {
    Pairs result = *this;
    for (std::size_t i = 0; i < words_.size(); ++i) result.words_[i] = combine(words_[i], other.words_[i]);
    return result;
  }
  Pairs then(const Pairs& next) const {
    Pairs result(size_);
    for_each([&](std::size_t a, std::size_t b) { result.add_row(a, next, b); });
    return result;
  }
  Pairs closure() const {
    Pairs result = *this;
    for (std::size_t via = 0; via < size_; ++via) {
      for (std::size_t a = 0; a < size_; ++a) {
        if (result.has(a, via)) result.add_row(a, result, via);
      }
    }
    return result;
  }

 private:
  void add_row(std::size_t to, const Pairs& other, std::size_t from) {
    for (std::size_t word = 0; word < width_; ++word)
      words_[(to * width_) + word] |= other.words_[(from * width_) + word];
  }

  std::size_t size_;
  std::size_t width_;
  std::vector<std::uint64_t> words_;
};

}  // namespace hone::threads
