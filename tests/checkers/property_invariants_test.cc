#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>

#include "hone/checkers/property/matchers.h"
#include "hone/checkers/property/property.h"

namespace hone::property {
namespace {

using Ints = std::vector<int>;
using Groups = std::vector<Ints>;

constexpr Options kThorough{.trials = 10'000};

template <class Output, class Input, class Contract>
void expect_tells_apart(Kind kind, const Contract& declared, Output (*right)(const Input&),
                        std::type_identity_t<Output (*)(const Input&)> wrong) {
  const Result<Input> passed = check(derive(right, declared), kThorough);
  EXPECT_TRUE(passed.ok()) << passed;
  EXPECT_EQ(passed.trials, kThorough.trials);
  const Result<Input> failed = check(derive(wrong, declared));
  EXPECT_FALSE(failed.ok());
  ASSERT_EQ(failed.violations.size(), 1) << failed;
  EXPECT_EQ(failed.violations[0].kind, kind);
  EXPECT_FALSE(failed.violations[0].check_threw);
}

Ints sorted(const Ints& items) {
  Ints result = items;
  std::ranges::sort(result);
  return result;
}

Ints without_adjacent_repeats(const Ints& items) {
  Ints result = items;
  result.erase(std::ranges::unique(result).begin(), result.end());
  return result;
}

Ints as_set(const Ints& items) { return without_adjacent_repeats(sorted(items)); }

Ints evens(const Ints& items) {
  Ints result = items;
  std::erase_if(result, [](int item) { return item % 2 != 0; });
  return result;
}

Ints reversed(const Ints& items) { return {items.rbegin(), items.rend()}; }

TEST(PropertyInvariants, Permutation) {
  expect_tells_apart(Kind::Permutation, contract(permutation()), sorted, as_set);
  // The same length and the same set, but other counts.
  expect_tells_apart(Kind::Permutation, contract(permutation()), reversed, [](const Ints& items) {
    Ints result = as_set(items);
    if (!items.empty()) result.resize(items.size(), result.front());
    return result;
  });
}

TEST(PropertyInvariants, Subset) {
  expect_tells_apart(Kind::Subset, contract(subset()), evens, [](const Ints& items) {
    Ints result = evens(items);
    if (result.size() > 2) result.back() = result.front();
    return result;
  });
}

TEST(PropertyInvariants, LengthPreserving) {
  expect_tells_apart(Kind::LengthPreserving, contract(length_preserving()), sorted, as_set);
}

template <std::size_t Start>
Ints every_other(const Ints& items) {
  Ints result;
  for (std::size_t i = Start; i < items.size(); i += 2) result.push_back(items[i]);
  return result;
}

TEST(PropertyInvariants, LengthEquals) {
  const auto half = [](const Ints& items) { return (items.size() + 1) / 2; };
  expect_tells_apart(Kind::LengthEquals, contract(length_equals(half)), every_other<0>, every_other<1>);
}

TEST(PropertyInvariants, DistinctOutput) {
  expect_tells_apart(Kind::DistinctOutput, contract(distinct_output()), as_set, without_adjacent_repeats);
}

TEST(PropertyInvariants, OutputPredicate) {
  const auto declared = contract(output_predicate([](int item) { return item % 2 == 0; }));
  expect_tells_apart(Kind::OutputPredicate, declared, evens, [](const Ints& items) {
    Ints result = items;
    std::erase_if(result, [](int item) { return item % 2 == 1; });
    return result;
  });
}

TEST(PropertyInvariants, NonEmptyPreserving) {
  expect_tells_apart(Kind::NonEmptyPreserving, contract(non_empty_preserving()), as_set, every_other<1>);
}

struct Batch {
  Ints items;
  unsigned size;
};

}  // namespace

template <>
struct Arbitrary<Batch> {
  static Batch make(Source& source) { return {source.any<Ints>(), source.between(0U, 5U)}; }
};

namespace {

/// A size of 0 means no limit.
Groups chunks(const Batch& batch) {
  Groups groups;
  for (const int item : batch.items) {
    if (groups.empty() || groups.back().size() == batch.size) groups.emplace_back();
    groups.back().push_back(item);
  }
  return groups;
}

TEST(PropertyInvariants, ConcatenationPreserving) {
  const auto declared = contract(concatenation_preserving()).over(&Batch::items);
  expect_tells_apart(Kind::ConcatenationPreserving, declared, chunks, [](const Batch& batch) {
    Groups groups = chunks(batch);
    if (!groups.empty() && groups.back().size() < batch.size) groups.pop_back();
    return groups;
  });
  EXPECT_THAT(check(derive([](const Batch& b) { return chunks({reversed(b.items), b.size}); }, declared)),
              violates(Kind::ConcatenationPreserving));
}

TEST(PropertyInvariants, ChunkMaxLength) {
  const auto declared = contract(chunk_max_length(&Batch::size));
  expect_tells_apart(Kind::ChunkMaxLength, declared, chunks,
                     [](const Batch& batch) { return chunks({batch.items, batch.size + 1}); });
  const auto with_empty_group = [](const Batch& batch) {
    return batch.items.empty() ? Groups(1) : chunks(batch);
  };
  EXPECT_THAT(check(derive(with_empty_group, declared)), violates(Kind::ChunkMaxLength));
}

long magnitude(const int& x) { return std::abs(long{x}); }

TEST(PropertyInvariants, NonNegative) {
  expect_tells_apart(Kind::NonNegative, contract(non_negative()), magnitude,
                     [](const int& x) -> long { return static_cast<int>(magnitude(x)); });
}

using Ends = std::pair<int, int>;

int middle(const Ends& ends) { return static_cast<int>((long{ends.first} + ends.second) / 2); }

TEST(PropertyInvariants, RangeBound) {
  const auto declared = contract(range_bound([](const Ends& e) { return std::min(e.first, e.second); },
                                             [](const Ends& e) { return std::max(e.first, e.second); }));
  expect_tells_apart(Kind::RangeBound, declared, middle,
                     [](const Ends& e) { return static_cast<int>(long{e.first} + e.second) / 2; });
}

TEST(PropertyInvariants, Idempotent) {
  expect_tells_apart(Kind::Idempotent, contract(idempotent()), as_set, reversed);
}

TEST(PropertyInvariants, Involution) {
  expect_tells_apart(Kind::Involution, contract(involution()), reversed, sorted);
}

template <bool EscapesBackslash>
std::string escape(const std::string& text) {
  std::string result;
  for (const char c : text) {
    if (c == '"' || (EscapesBackslash && c == '\\')) result += '\\';
    result += c;
  }
  return result;
}

std::string unescape(const std::string& text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) result += text[text[i] == '\\' ? ++i : i];
  return result;
}

TEST(PropertyInvariants, RoundTrip) {
  expect_tells_apart(Kind::RoundTrip, contract(round_trip(unescape)), escape<true>, escape<false>);
}

int first_or_zero(const Ints& items) { return items.empty() ? 0 : items.front(); }

TEST(PropertyInvariants, Total) {
  expect_tells_apart(Kind::Total, contract(total()), first_or_zero,
                     [](const Ints& items) { return items.at(0); });
}

TEST(PropertyInvariants, ProjectsARecordThatComesOutToo) {
  const auto declared = contract(permutation()).over(&Batch::items);
  EXPECT_THAT(check(derive([](const Batch& b) { return Batch{sorted(b.items), 0}; }, declared)), holds());
  EXPECT_THAT(check(derive([](const Batch& b) { return Batch{as_set(b.items), 0}; }, declared)),
              violates(Kind::Permutation));
}

}  // namespace
}  // namespace hone::property
