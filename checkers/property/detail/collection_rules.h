#pragma once

#include "hone/checkers/property/detail/call.h"
#include "hone/checkers/property/detail/compare.h"
#include "hone/checkers/property/detail/misfit.h"
#include "hone/checkers/property/detail/trial.h"
#include "hone/checkers/property/result.h"

/// The invariants on collections. A rule has `invariant()`, `Fits<Call>` and `check(call)`.
namespace hone::property::detail {

template <class C>
concept GivesCollection = Collection<typename C::OutputItems>;

template <class C>
concept MapsCollections = Collection<typename C::InputItems> && GivesCollection<C>;

template <class C>
concept KeepsElements =
    MapsCollections<C> && Comparable<Element<typename C::OutputItems>, Element<typename C::InputItems>>;

template <class C>
concept GivesGroups = GivesCollection<C> && Collection<Element<typename C::OutputItems>>;

template <class C>
concept GroupsElements =
    MapsCollections<C> && GivesGroups<C> &&
    Comparable<Element<Element<typename C::OutputItems>>, Element<typename C::InputItems>>;

template <class C>
concept GivesComparables =
    GivesCollection<C> && Comparable<Element<typename C::OutputItems>, Element<typename C::OutputItems>>;

template <class Predicate, class C>
concept TestsElements =
    GivesCollection<C> && std::predicate<const Predicate&, const Element<typename C::OutputItems>&>;

struct Permutation {
  static Invariant invariant() {
    return {Kind::Permutation, "the output has the input's elements, each as often"};
  }
  template <class C>
  using Fits = Needs<KeepsElements<C>, PermutationNeedsCollectionsOfComparableElements>;

  static Outcome check(const auto& call) {
    const auto& before = call.input_items();
    const auto& after = call.output_items();
    return held_if(length_of(after) == length_of(before) && is_submultiset(after, before));
  }
};

struct Subset {
  static Invariant invariant() {
    return {Kind::Subset, "the output has no element more often than the input"};
  }
  template <class C>
  using Fits = Needs<KeepsElements<C>, SubsetNeedsCollectionsOfComparableElements>;

  static Outcome check(const auto& call) {
    return held_if(is_submultiset(call.output_items(), call.input_items()));
  }
};

struct LengthPreserving {
  static Invariant invariant() { return {Kind::LengthPreserving, "the output is as long as the input"}; }
  template <class C>
  using Fits = Needs<MapsCollections<C>, LengthPreservingNeedsCollectionsInAndOut>;

  static Outcome check(const auto& call) {
    return held_if(length_of(call.output_items()) == length_of(call.input_items()));
  }
};

template <class Length>
struct LengthEquals {
  Length length;

  static Invariant invariant() { return {Kind::LengthEquals, "the output has the stated length"}; }
  template <class C>
  using Fits = Needs<GivesCollection<C> && Integer<NumberFor<Length, C>>,
                     LengthEqualsNeedsACollectionOutAndAnIntegerLength>;

  Outcome check(const auto& call) const {
    const auto expected = number_for(length, call.input);
    if (same(length_of(call.output_items()), expected)) return Outcome::Held;
    call.remark = "the length should be " + show(+expected);
    return Outcome::Broken;
  }
};

struct DistinctOutput {
  static Invariant invariant() { return {Kind::DistinctOutput, "no element of the output repeats"}; }
  template <class C>
  using Fits = Needs<GivesComparables<C>, DistinctOutputNeedsComparableElementsOut>;

  static Outcome check(const auto& call) { return held_if(!has_repeat(call.output_items())); }
};

template <class Predicate>
struct OutputPredicate {
  Predicate predicate;
  std::string description;

  Invariant invariant() const { return {Kind::OutputPredicate, description}; }
  template <class C>
  using Fits =
      Needs<TestsElements<Predicate, C>, OutputPredicateNeedsACollectionOutAndAPredicateOnItsElements>;

  template <class C>
  Outcome check(const C& call) const {
    for (const Element<typename C::OutputItems>& item : call.output_items()) {
      if (std::invoke(predicate, item)) continue;
      call.remark = "it fails for " + show_guarded(item);
      return Outcome::Broken;
    }
    return Outcome::Held;
  }
};

struct NonEmptyPreserving {
  static Invariant invariant() {
    return {Kind::NonEmptyPreserving, "the output is empty only if the input is"};
  }
  template <class C>
  using Fits = Needs<MapsCollections<C>, NonEmptyPreservingNeedsCollectionsInAndOut>;

  static Outcome check(const auto& call) {
    return held_if(length_of(call.output_items()) != 0 || length_of(call.input_items()) == 0);
  }
};

struct ConcatenationPreserving {
  static Invariant invariant() {
    return {Kind::ConcatenationPreserving, "the groups, joined in order, give the input"};
  }
  template <class C>
  using Fits = Needs<GroupsElements<C>, ConcatenationPreservingNeedsComparableElementsInAndGroupsOfThemOut>;

  template <class C>
  static Outcome check(const C& call) {
    using Group = Element<typename C::OutputItems>;
    const auto& items = call.input_items();
    auto next = std::ranges::begin(items);
    for (const Group& group : call.output_items()) {
      for (const Element<Group>& item : group) {
        if (next == std::ranges::end(items)) return Outcome::Broken;
        if (!same<Element<Group>, Element<typename C::InputItems>>(item, *next)) return Outcome::Broken;
        ++next;
      }
    }
    return held_if(next == std::ranges::end(items));
  }
};

template <class Length>
struct ChunkMaxLength {
  Length length;

  static Invariant invariant() { return {Kind::ChunkMaxLength, "each group has between 1 and n elements"}; }
  template <class C>
  using Fits =
      Needs<GivesGroups<C> && Integer<NumberFor<Length, C>>, ChunkMaxLengthNeedsGroupsOutAndAnIntegerLength>;

  Outcome check(const auto& call) const {
    const auto most = number_for(length, call.input);
    // No group could satisfy it, so whatever the function makes of such a size is not judged.
    if (!at_most(1, most)) return Outcome::Unchecked;
    for (const auto& group : call.output_items()) {
      const std::size_t size = length_of(group);
      if (size != 0 && at_most(size, most)) continue;
      call.remark = "n = " + show(+most);
      return Outcome::Broken;
    }
    return Outcome::Held;
  }
};

}  // namespace hone::property::detail
