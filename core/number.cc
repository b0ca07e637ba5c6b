#include "hone/core/number.h"

#include <algorithm>
#include <cctype>
#include <limits>
#include <numeric>
#include <stdexcept>

#include <gmpxx.h>

#include "hone/core/diagnostics.h"

namespace hone {

struct Number::Big {
  mpq_class value;

  static mpq_class of(const Number& number) { return number.big_ ? number.big_->value : number.small_; }
  static mpz_class integer(const Number& number) { return of(number).get_num(); }

  static Number wrap(mpq_class exact) {
    if (exact.get_den() == 1 && exact.get_num().fits_slong_p()) return exact.get_num().get_si();
    Number result;
    result.big_ = std::make_shared<const Big>(Big{std::move(exact)});
    return result;
  }

  /// Repeated squaring would fill any memory, and GMP aborts when that happens.
  static Number bounded(mpq_class exact) {
    constexpr std::size_t most_bits = std::size_t{1} << 22U;
    if (std::max(mpz_sizeinbase(exact.get_num_mpz_t(), 2), mpz_sizeinbase(exact.get_den_mpz_t(), 2)) >
        most_bits)
      throw Unsupported("a number of more than " + std::to_string(most_bits) + " bits");
    return wrap(std::move(exact));
  }

  /// Whether both fit a word, and so do their negations and quotients.
  static bool tame(const Number& a, const Number& b) {
    constexpr auto lowest = std::numeric_limits<std::int64_t>::min();
    return !a.big_ && !b.big_ && a.small_ != lowest && b.small_ != lowest;
  }
};

namespace {

std::optional<mpz_class> parse_digits(std::string_view digits, int base) {
  mpz_class value;
  // GMP skips white space and takes a sign, neither of which belongs here.
  const bool clean = std::ranges::all_of(digits, [](unsigned char c) { return std::isalnum(c) != 0; });
  if (!clean || value.set_str(std::string(digits), base) != 0) return std::nullopt;
  return value;
}

void require_divisor(const Number& divisor) {
  if (divisor.sign() == 0) throw std::domain_error("division by zero");
}

}  // namespace

std::optional<Number> Number::parse(std::string_view text, int base) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const std::size_t split = text.find_first_of(base == 10 ? "./" : "/");
  const auto whole = parse_digits(text.substr(0, split), base);
  if (!whole) return std::nullopt;
  mpq_class value(*whole);
  if (split != std::string_view::npos) {
    const std::string_view tail = text.substr(split + 1);
    const auto rest = parse_digits(tail, base);
    if (!rest || (text[split] == '/' && *rest == 0)) return std::nullopt;
    if (text[split] == '/') {
      value /= *rest;
    } else {
      mpz_class scale;
      mpz_ui_pow_ui(scale.get_mpz_t(), 10, tail.size());
      value += mpq_class(*rest) / scale;
    }
  }
  if (negative) value = -value;
  return Big::wrap(value);
}

Number Number::power_of_two(std::int64_t exponent) {
  if (exponent >= 0 && exponent < 63) return std::int64_t{1} << exponent;
  const mpq_class one = 1;
  if (exponent < 0) return Big::wrap(one >> static_cast<mp_bitcnt_t>(-exponent));
  return Big::wrap(one << static_cast<mp_bitcnt_t>(exponent));
}

bool Number::is_integer() const { return !big_ || big_->value.get_den() == 1; }

std::string Number::to_string(int base) const {
  return !big_ && base == 10 ? std::to_string(small_) : Big::of(*this).get_str(base);
}

std::size_t Number::hash() const {
  if (!big_) return static_cast<std::size_t>(small_);
  constexpr unsigned long prime = 0xffffffffffffffc5UL;
  return (mpz_fdiv_ui(big_->value.get_num_mpz_t(), prime) * 31) +
         mpz_fdiv_ui(big_->value.get_den_mpz_t(), prime);
}

Number Number::numerator() const { return big_ ? Big::wrap(big_->value.get_num()) : *this; }
Number Number::denominator() const { return big_ ? Big::wrap(big_->value.get_den()) : 1; }
Number Number::floor() const { return is_integer() ? *this : numerator().div(denominator()); }

Number operator+(const Number& a, const Number& b) {
  std::int64_t sum = 0;
  if (!a.big_ && !b.big_ && !__builtin_add_overflow(a.small_, b.small_, &sum)) return sum;
  return Number::Big::wrap(Number::Big::of(a) + Number::Big::of(b));
}

Number operator-(const Number& a, const Number& b) {
  std::int64_t difference = 0;
  if (!a.big_ && !b.big_ && !__builtin_sub_overflow(a.small_, b.small_, &difference)) return difference;
  return Number::Big::wrap(Number::Big::of(a) - Number::Big::of(b));
}

Number operator*(const Number& a, const Number& b) {
  std::int64_t product = 0;
  if (!a.big_ && !b.big_ && !__builtin_mul_overflow(a.small_, b.small_, &product)) return product;
  return Number::Big::bounded(Number::Big::of(a) * Number::Big::of(b));
}

Number operator/(const Number& a, const Number& b) {
  require_divisor(b);
  if (Number::Big::tame(a, b) && a.small_ % b.small_ == 0) return a.small_ / b.small_;
  return Number::Big::bounded(Number::Big::of(a) / Number::Big::of(b));
}

int Number::compare_big(const Number& a, const Number& b) {
  if (!a.big_) return -compare_big(b, a);
  return std::clamp(b.big_ ? cmp(a.big_->value, b.big_->value) : cmp(a.big_->value, b.small_), -1, 1);
}

Number Number::div(const Number& divisor) const { return (*this - mod(divisor)) / divisor; }

Number Number::mod(const Number& divisor) const {
  require_divisor(divisor);
  if (Big::tame(*this, divisor)) {
    const std::int64_t remainder = small_ % divisor.small_;
    return remainder < 0 ? remainder + std::abs(divisor.small_) : remainder;
  }
  mpz_class remainder;
  mpz_mod(remainder.get_mpz_t(), Big::integer(*this).get_mpz_t(), Big::integer(divisor).get_mpz_t());
  return Big::wrap(remainder);
}

Number Number::gcd(const Number& other) const {
  if (Big::tame(*this, other)) return std::gcd(small_, other.small_);
  return Big::wrap(mpz_class(::gcd(Big::integer(*this), Big::integer(other))));
}

Number Number::lcm(const Number& other) const {
  return sign() == 0 || other.sign() == 0 ? 0 : (*this / gcd(other) * other).abs();
}

Number Number::bit_and(const Number& other) const {
  if (!big_ && !other.big_) return small_ & other.small_;
  return Big::wrap(mpz_class(Big::integer(*this) & Big::integer(other)));
}

std::int64_t Number::bit_length() const {
  return sign() == 0 ? 0 : static_cast<std::int64_t>(mpz_sizeinbase(Big::integer(*this).get_mpz_t(), 2));
}

Number Number::isqrt() const { return Big::wrap(mpz_class(sqrt(Big::integer(*this)))); }

}  // namespace hone
