#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hone::covering::detail {

/// The powers of distinct primes whose product is the number.
std::vector<int> prime_power_factors(int number);
bool is_prime_power(int number);
/// The least prime power that is at least the number.
int next_prime_power(int number);

/// A finite field, by tables. An element is a polynomial over the prime field, with its digits as
/// coefficients.
class Field {
 public:
  static constexpr int kMaxOrder = 256;

  /// The order is a prime power up to `kMaxOrder`.
  explicit Field(int order);

  int order() const { return order_; }
  int add(int a, int b) const { return sums_[(a * order_) + b]; }
  int multiply(int a, int b) const { return products_[(a * order_) + b]; }
  int negate(int a) const { return multiply(a, prime_ - 1); }
  int invert(int a) const { return powers_[(order_ - 1 - logarithms_[a]) % (order_ - 1)]; }
  /// A power of an element that generates all but zero.
  int power(int exponent) const { return powers_[exponent % (order_ - 1)]; }
  int dot(std::span<const int> a, std::span<const int> b) const {
    int sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum = add(sum, multiply(a[i], b[i]));
    return sum;
  }

 private:
  bool find_powers(int reduction);

  int order_;
  int prime_ = 2;
  std::vector<std::uint8_t> sums_;
  std::vector<std::uint8_t> products_;
  std::vector<int> powers_;
  std::vector<int> logarithms_;
};

}  // namespace hone::covering::detail
