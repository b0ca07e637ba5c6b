#pragma once

#include <type_traits>

/// Why a contract does not fit, as a type, so that the compiler names the reason in its error. Clang would
/// print a string argument as numbers.
namespace hone::property::detail {

struct Fit {};

struct FunctionNeedsOneParameterWhoseTypeIsKnownOrStated {};
struct InputMustBeCopyable {};
struct FunctionMustTakeTheInputByValueOrConstReference {};
struct ProjectionMustTakeTheInput {};
struct PermutationNeedsCollectionsOfComparableElements {};
struct SubsetNeedsCollectionsOfComparableElements {};
struct LengthPreservingNeedsCollectionsInAndOut {};
struct LengthEqualsNeedsACollectionOutAndAnIntegerLength {};
struct DistinctOutputNeedsComparableElementsOut {};
struct OutputPredicateNeedsACollectionOutAndAPredicateOnItsElements {};
struct NonEmptyPreservingNeedsCollectionsInAndOut {};
struct ConcatenationPreservingNeedsComparableElementsInAndGroupsOfThemOut {};
struct ChunkMaxLengthNeedsGroupsOutAndAnIntegerLength {};
struct NonNegativeNeedsANumberOut {};
struct RangeBoundNeedsANumberOutAndNumbersAsEnds {};
struct IdempotentNeedsAComparableOutputThatTheFunctionTakes {};
struct InvolutionNeedsAFunctionFromItsOutputBackToAComparableInput {};
struct RoundTripNeedsADecoderFromTheOutputBackToAComparableInput {};

template <bool Condition, class Why>
using Needs = std::conditional_t<Condition, Fit, Why>;

template <class... Findings>
struct FirstMisfit {
  using Type = Fit;
};
template <class First, class... Rest>
struct FirstMisfit<First, Rest...> {
  using Type = std::conditional_t<std::is_same_v<First, Fit>, typename FirstMisfit<Rest...>::Type, First>;
};

}  // namespace hone::property::detail
