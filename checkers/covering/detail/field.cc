#include "hone/checkers/covering/detail/field.h"

namespace hone::covering::detail {

std::vector<int> prime_power_factors(int number) {
  std::vector<int> factors;
  for (int prime = 2; number > 1; ++prime) {
    int power = 1;
    for (; number % prime == 0; number /= prime) power *= prime;
    if (power > 1) factors.push_back(power);
  }
  return factors;
}

bool is_prime_power(int number) { return prime_power_factors(number).size() == 1; }

int next_prime_power(int number) {
  while (!is_prime_power(number)) ++number;
  return number;
}

Field::Field(int order) : order_(order), sums_(order * order), products_(order * order), logarithms_(order) {
  while (order % prime_ != 0) ++prime_;
  for (int a = 0; a < order; ++a) {
    for (int b = 0; b < order; ++b) {
      int sum = 0;
      for (int unit = 1; unit < order; unit *= prime_) sum += ((a / unit) + (b / unit)) % prime_ * unit;
      sums_[(a * order) + b] = sum;
    }
  }
  int reduction = 1;
  while (!find_powers(reduction)) ++reduction;
  for (int exponent = 0; exponent + 1 < order; ++exponent) logarithms_[powers_[exponent]] = exponent;
  for (int a = 1; a < order; ++a)
    for (int b = 1; b < order; ++b) products_[(a * order) + b] = power(logarithms_[a] + logarithms_[b]);
}

// Lists the powers of x where x to the degree of the field equals `reduction`. True if they are all but zero.
bool Field::find_powers(int reduction) {
  const int top_unit = order_ / prime_;
  powers_.clear();
  int element = 1;
  do {
    powers_.push_back(element);
    const int overflow = element / top_unit;
    element = element % top_unit * prime_;
    for (int i = 0; i < overflow; ++i) element = add(element, reduction);
  } while (element != 1 && std::ssize(powers_) < order_);
  return std::ssize(powers_) == order_ - 1;
}

}  // namespace hone::covering::detail
