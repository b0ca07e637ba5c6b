#include "hone/analysis/zones/zone.h"

#include <random>

#include <gtest/gtest.h>

#include "hone/analysis/zones/detail/kernels.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

constexpr Clock kX{0};
constexpr Clock kY{1};
/// A valuation of two clocks, in ticks. Thirds of a unit meet every region; the ticks are finer, so that
/// between any two such points there is one more.
using Point = std::array<int, 2>;
constexpr int kTicks = 6;

bool holds(const ClockConstraint& constraint, Point point) {
  const auto value = [&](std::optional<Clock> clock) {
    return clock ? point[static_cast<std::size_t>(*clock)] : 0;
  };
  const int excess = value(constraint.left) - value(constraint.right) - (constraint.bound * kTicks);
  return constraint.strict ? excess < 0 : excess <= 0;
}

/// Whether the predicate holds for some number of ticks up to a generous limit.
bool for_some(const std::function<bool(int)>& predicate) {
  for (int ticks = 0; ticks <= 16 * kTicks; ++ticks) {
    if (predicate(ticks)) return true;
  }
  return false;
}

using Set = std::function<bool(Point)>;

template <class B>
Set set_of(const BasicZone<B>& zone) {
  return [constraints = zone.constraints()](Point point) {
    return point[0] >= 0 && point[1] >= 0 &&
           std::ranges::all_of(constraints, [&](const auto& one) { return holds(one, point); });
  };
}

bool everywhere(const Set& set) {
  for (int x = 0; x <= 7 * kTicks; x += 2) {
    for (int y = 0; y <= 7 * kTicks; y += 2) {
      if (!set({x, y})) return false;
    }
  }
  return true;
}

template <class B>
class Zones : public testing::Test {
 public:
  int below(int end) { return static_cast<int>(random() % end); }

  ClockConstraint constraint(int clocks, int largest) {
    const auto side = [&] {
      const int index = below(clocks + 1);
      return index == 0 ? std::nullopt : std::optional(Clock(index - 1));
    };
    return {side(), side(), below((2 * largest) + 1) - largest, below(2) == 0};
  }

  BasicZone<B> zone() {
    auto result = BasicZone<B>::universe(2);
    for (int count = below(6); count > 0; --count) static_cast<void>(result.constrain(constraint(2, 2)));
    return result;
  }

  /// The operation gives this set, and leaves the matrix as closed as one that is built anew.
  void expect_set(BasicZone<B> zone, const std::function<void(BasicZone<B>&)>& operation,
                  const Set& expected) {
    operation(zone);
    const Set actual = set_of(zone);
    EXPECT_TRUE(everywhere([&](Point point) { return actual(point) == expected(point); }));
    auto rebuilt = BasicZone<B>::universe(2);
    EXPECT_TRUE(rebuilt.constrain(zone.constraints()) && rebuilt == zone);
  }

  std::mt19937_64 random{test_seed()};
};

using Widths = testing::Types<std::int16_t, std::int32_t>;
TYPED_TEST_SUITE(Zones, Widths, );

TYPED_TEST(Zones, OperationsAgreeWithSetsOfPoints) {
  for (int round = 0; round < test_rounds(8); ++round) {
    const auto zone = this->zone();
    const Set in = set_of(zone);
    const auto with_any_x = [&](int y) { return for_some([&](int x) { return in({x, y}); }); };
    this->expect_set(
        zone, [](auto& z) { z.up(); },
        [&](Point p) { return for_some([&](int d) { return in({p[0] - d, p[1] - d}); }); });
    this->expect_set(
        zone, [](auto& z) { z.down(); },
        [&](Point p) { return for_some([&](int d) { return in({p[0] + d, p[1] + d}); }); });
    this->expect_set(zone, [](auto& z) { z.free(kX); }, [&](Point p) { return with_any_x(p[1]); });
    this->expect_set(
        zone, [](auto& z) { z.reset(kX, 2); },
        [&](Point p) { return p[0] == 2 * kTicks && with_any_x(p[1]); });
    this->expect_set(
        zone, [](auto& z) { z.copy(kX, kY, 1); },
        [&](Point p) { return p[0] == p[1] + kTicks && with_any_x(p[1]); });
    this->expect_set(
        zone, [](auto& z) { z.copy(kX, kX, 1); }, [&](Point p) { return in({p[0] - kTicks, p[1]}); });
  }
}

TYPED_TEST(Zones, ConstraintsAndInclusionAgreeWithSetsOfPoints) {
  for (int round = 0; round < test_rounds(60); ++round) {
    auto zone = this->zone();
    const auto other = this->zone();
    const Set in = set_of(zone);
    const Set in_other = set_of(other);
    const ClockConstraint added = this->constraint(2, 2);
    EXPECT_EQ(zone.is_included_in(other), everywhere([&](Point p) { return !in(p) || in_other(p); }));
    EXPECT_EQ(zone.entails(added), everywhere([&](Point p) { return !in(p) || holds(added, p); }));
    const bool empty = everywhere([&](Point p) { return !in(p) || !holds(added, p); });
    this->expect_set(
        zone, [&](auto& z) { EXPECT_EQ(z.constrain(added), !empty); },
        [&](Point p) { return in(p) && (empty || holds(added, p)); });
  }
}

/// The definition of the LU preorder, on one clock.
bool may_stand_in(int other, int own, int lower, int upper) {
  return (other >= own || other > lower * kTicks) && (other <= own || own > upper * kTicks);
}

TYPED_TEST(Zones, SimulationAgreesWithItsDefinition) {
  for (int round = 0; round < test_rounds(40); ++round) {
    const auto zone = this->zone();
    const auto other = this->zone();
    const std::array limits{this->below(4) - 1, this->below(4) - 1, this->below(4) - 1, this->below(4) - 1};
    BasicLuBounds<TypeParam> bounds(2);
    bounds.raise(kX, limits[0], limits[1]);
    bounds.raise(kY, limits[2], limits[3]);
    const Set in = set_of(zone);
    const Set in_other = set_of(other);
    const auto is_simulated = [&](Point p) {
      return for_some([&](int x) {
        return may_stand_in(x, p[0], limits[0], limits[1]) && for_some([&](int y) {
                 return may_stand_in(y, p[1], limits[2], limits[3]) && in_other({x, y});
               });
      });
    };
    EXPECT_EQ(zone.is_simulated_by(other, bounds),
              everywhere([&](Point p) { return !in(p) || is_simulated(p); }));
    auto wider = zone;
    wider.extrapolate(bounds);
    EXPECT_TRUE(zone.is_included_in(wider) && wider.is_simulated_by(zone, bounds));
  }
}

TYPED_TEST(Zones, AnInactiveClockIsFreed) {
  auto zone = BasicZone<TypeParam>::zero(2);
  BasicLuBounds<TypeParam> bounds(2);
  bounds.raise(kY, 5, 5);
  auto expected = zone;
  expected.free(kX);
  zone.extrapolate(bounds);
  EXPECT_TRUE(zone == expected);
}

TYPED_TEST(Zones, NoBoundOverflowsSilently) {
  constexpr std::int32_t largest = detail::kLargest<TypeParam> / 2;
  auto zone = BasicZone<TypeParam>::universe(2);
  EXPECT_THROW(static_cast<void>(zone.constrain({kX, {}, largest + 1})), BoundOverflow);
  auto from_above = zone;
  EXPECT_TRUE(from_above.constrain({kX, {}, largest}));
  EXPECT_THROW(static_cast<void>(from_above.constrain({kY, kX, largest})), BoundOverflow);
  EXPECT_TRUE(zone.constrain({{}, kX, -largest}));
  EXPECT_THROW(BasicZone(zone).copy(kY, kX, largest), BoundOverflow);
  EXPECT_THROW(static_cast<void>(zone.constrain({kX, kY, -largest})), BoundOverflow);
  EXPECT_THROW(zone.free(Clock{2}), std::out_of_range);
}

/// Random closed matrices and bounds of one size, as the kernels take them.
template <class B>
struct Matrices {
  Matrices(Zones<B>& test, std::size_t clocks)
      : size(clocks + 1),
        stride(detail::padded<B>(size)),
        twice_lower(size),
        minus_upper(stride, detail::kInfinity<B>) {
    for (std::size_t i = 0; i < size; ++i) {
      twice_lower[i] = static_cast<B>(i == 0 ? 0 : std::max(-1, 2 * (test.below(12) - 2)));
      if (i == 0 || test.below(6) > 0) minus_upper[i] = static_cast<B>(i == 0 ? 1 : 1 - (2 * test.below(10)));
    }
    for (std::vector<B>* matrix : {&a, &b}) {
      // Bounds with some slack around one valuation cannot contradict each other.
      std::vector<int> values(size);
      for (int& value : std::span(values).subspan(1)) value = test.below(10);
      matrix->assign(size * stride, detail::kInfinity<B>);
      for (std::size_t at = 0; at < size * size; ++at) {
        const std::size_t i = at / size;
        const std::size_t j = at % size;
        const int entry = (2 * (values[i] - values[j])) + 1 + (i == j ? 0 : test.below(9));
        if (i == 0 || i == j || test.below(3) == 0)
          (*matrix)[(i * stride) + j] = static_cast<B>(i == 0 ? std::min(entry, 1) : entry);
      }
    }
  }

  /// Everything that the kernels make of them.
  auto results(const detail::Kernels<B>& kernels) const {
    const detail::LuView<B> bounds{twice_lower.data(), minus_upper.data()};
    std::vector<std::vector<B>> matrices{a, b};
    for (std::vector<B>& matrix : matrices) EXPECT_TRUE(kernels.close(matrix.data(), size));
    matrices.insert(matrices.end(), {matrices[0], matrices[0]});
    EXPECT_TRUE(kernels.extrapolate(matrices[2].data(), size, bounds));
    const B bound = static_cast<B>(2 - matrices[3][size - 1]);
    EXPECT_TRUE(kernels.tighten(matrices[3].data(), size, size - 1, 0, bound));
    std::vector<std::uint64_t> answers;
    for (const std::vector<B>& first : matrices) {
      const std::uint64_t signature = answers.emplace_back(kernels.signature(first.data(), size, bounds));
      for (const std::vector<B>& second : matrices) {
        const bool simulated =
            kernels.is_simulated({first.data(), stride}, {second.data(), stride}, size, bounds);
        answers.insert(answers.end(), {simulated, kernels.is_included(first.data(), second.data(), size)});
        EXPECT_TRUE(!simulated || (signature & ~kernels.signature(second.data(), size, bounds)) == 0);
      }
    }
    return std::pair(matrices, answers);
  }

  std::size_t size;
  std::size_t stride;
  std::vector<B> twice_lower;
  std::vector<B> minus_upper;
  std::vector<B> a;
  std::vector<B> b;
};

TYPED_TEST(Zones, VectorAndPortableKernelsAreEqual) {
  const auto* const vector = detail::vector_kernels<TypeParam>();
  if (vector == nullptr) GTEST_SKIP() << "this processor has no AVX2";
  for (int round = 0; round < test_rounds(400); ++round) {
    const Matrices<TypeParam> given(*this, 1 + this->below(round % 4 == 0 ? 40 : 6));
    ASSERT_EQ(given.results(*vector), given.results(detail::portable_kernels<TypeParam>()));
  }
}

}  // namespace
}  // namespace hone
