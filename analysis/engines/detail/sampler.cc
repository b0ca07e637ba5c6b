#include "hone/analysis/engines/detail/sampler.h"

#include <algorithm>

#include "hone/core/walk.h"

namespace hone::detail {
namespace {

std::int64_t below(std::uint64_t bound, Random& random) {
  return static_cast<std::int64_t>(random() % bound);
}

Number any_bits(std::uint32_t width, Random& random) {
  constexpr std::uint32_t at_once = 32;
  Number bits;
  for (std::uint32_t done = 0; done < width; done += at_once) {
    const std::uint32_t more = std::min(at_once, width - done);
    bits = (bits * Number::power_of_two(more)) + below(std::uint64_t{1} << more, random);
  }
  return bits;
}

void tidy(std::vector<Number>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
}

}  // namespace

Sampler::Sampler(const Context& ctx, std::span<const Term> model) {
  for (const Term term : subterms(ctx, model)) {
    if (!ctx.is_constant(term)) continue;
    const Sort sort = ctx.sort(term);
    const Number& number = ctx.value(term).number();
    if (sort.is_int() || sort.is_bit_vector()) whole_numbers_.push_back(number);
    if (sort.is_real()) fractions_.push_back(number);
    if (sort.is_float() && Float(sort, number).is_finite()) fractions_.push_back(Float(sort, number).exact());
  }
  tidy(whole_numbers_);
  tidy(fractions_);
}

Number Sampler::whole_number(Random& random) const {
  const Number& known = whole_numbers_[random() % whole_numbers_.size()];
  switch (random() % 8) {
    case 0:
    case 1: return below(2, random);
    case 2: return below(12, random) - 3;
    case 3: return below(7, random);
    case 4:
    case 5: return known;
    case 6: return (random() % 4 == 0 ? -known : known) + below(3, random) - 1;
    default: return any_bits(1 + (random() % 32), random) * (random() % 4 == 0 ? -1 : 1);
  }
}

Number Sampler::fraction(Random& random) const {
  constexpr std::uint32_t digits = 24;
  const Number& from = fractions_[random() % fractions_.size()];
  const Number& to = fractions_[random() % fractions_.size()];
  switch (random() % 4) {
    case 0: return whole_number(random);
    case 1: return from;
    default: return from + ((to - from) * any_bits(digits, random) / Number::power_of_two(digits));
  }
}

Value Sampler::draw_bits(Sort sort, Random& random) const {
  if (random() % 8 == 0) return any_bits(sort.width(), random);
  const Number number =
      random() % 16 == 0 ? Number::power_of_two(sort.width() - 1) - below(2, random) : whole_number(random);
  return number.mod(Number::power_of_two(sort.width()));
}

Value Sampler::draw_float(Sort sort, Random& random) const {
  const bool negative = random() % 2 == 0;
  const auto pattern = [&](const Number& bits) {
    return Float(sort, bits.mod(Number::power_of_two(sort.width()))).bits();
  };
  switch (random() % 8) {
    case 0: return pattern(any_bits(sort.width(), random));
    // The neighbours are the extreme finite values, the least subnormal one and NaN.
    case 1: {
      const Float edge = random() % 2 == 0 ? Float::zero(sort, negative) : Float::infinity(sort, negative);
      return pattern(edge.bits() + below(3, random) - 1);
    }
    case 2:
      return pattern(Float::round(sort, fraction(random), Rounding::NearestEven).bits() +
                     (negative ? -1 : 1));
    default: return Float::round(sort, fraction(random), Rounding::NearestEven).bits();
  }
}

Value Sampler::draw_construction(Sort sort, Random& random, int depth) const {
  constexpr int deepest = 4;
  if (depth == deepest) return Value::zero(sort);
  const auto constructor = static_cast<std::uint32_t>(below(sort.constructors().size(), random));
  std::vector<Value> fields;
  for (const Selector& selector : sort.constructors()[constructor].selectors)
    fields.push_back(selector.sort.is_datatype() ? draw_construction(selector.sort, random, depth + 1)
                                                 : draw(selector.sort, random));
  return Value::constructed(constructor, std::move(fields));
}

Value Sampler::draw(Sort sort, Random& random) const {
  switch (sort.kind()) {
    case Sort::Kind::Bool: return below(2, random);
    case Sort::Kind::Enum: return below(sort.literals().size(), random);
    case Sort::Kind::Int: return whole_number(random);
    case Sort::Kind::Real: return fraction(random);
    case Sort::Kind::BitVector: return draw_bits(sort, random);
    case Sort::Kind::Float: return draw_float(sort, random);
    case Sort::Kind::Datatype: return draw_construction(sort, random, 0);
    case Sort::Kind::Array: break;
  }
  Value array = Value::filled(draw(sort.element(), random));
  for (std::int64_t i = below(4, random); i > 0; --i) {
    const Value index = draw(sort.index(), random);
    array = array.store(sort, index, draw(sort.element(), random));
  }
  return array;
}

}  // namespace hone::detail
