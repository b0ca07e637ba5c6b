// Each line that ends in `error: TEXT` must cause one error with that text, and nothing else may cause any.
#include "hone/analysis/concepts.h"
#include "hone/core/product_lts.h"

using namespace hone;

struct Plain {
  using State = int;
  using Prec = long;
  void init(const Prec&, Sink<State>);
  void post(const State&, const Relation&, const Prec&, Sink<State>);
  bool leq(const State&, const State&);
};

struct HasEverything : Plain {
  static State widen(State, State, Prec);
  template <class S>
  std::optional<S> merge(const S&, const S&, const Prec&) const;
  std::size_t shape(const State&);
  std::size_t key(const State&, std::size_t);
  std::size_t key(const State&);
};
struct FinalAndPlain final : Plain {};
static_assert(Domain<HasEverything, Relation> && Widening<HasEverything> && Merging<HasEverything>);
static_assert(Domain<FinalAndPlain, Relation> && !Widening<FinalAndPlain> && !Domain<int, Relation>);

struct WidenOfTwo : Plain { State widen(const State&, const State&); };
struct WidenInPlace : Plain { void widen(const State&, State&, const Prec&); };
struct WidenAsATemplate : Plain { template <class S> S widen(const S&, const S&); };
struct WidenInherited : WidenAsATemplate {};
struct WidenInAFinalClass final : Plain { State widen(const State&); };
class WidenInPrivate : public Plain { State widen(const State&, const State&, const Prec&); };
struct ShapeAlone : Plain { std::size_t shape(const State&); };
struct KeyOfOne : ShapeAlone { std::size_t key(const State&); };
struct MergeAlways : Plain { State merge(const State&, const State&, const Prec&); };
struct MergeOfTwo : Plain { std::optional<State> merge(const State&, const State&); };

template <class D>
void use_domain() {
  if constexpr (Domain<D, Relation>) D();
}

template void use_domain<WidenOfTwo>();          // error: a domain's widen must
template void use_domain<WidenInPlace>();        // error: a domain's widen must
template void use_domain<WidenAsATemplate>();    // error: a domain's widen must
template void use_domain<WidenInherited>();      // error: a domain's widen must
template void use_domain<WidenInAFinalClass>();  // error: a domain's widen must
template void use_domain<WidenInPrivate>();      // error: a domain's widen must
template void use_domain<ShapeAlone>();          // error: a domain's shape and key must
template void use_domain<KeyOfOne>();            // error: a domain's shape and key must
template void use_domain<MergeAlways>();         // error: a domain's merge must
template void use_domain<MergeOfTwo>();          // error: a domain's merge must

struct SomeState { void use() const; };
struct SomePrec {};

struct Bare {
  using Action = Relation;
  LocationId initial() const;
  bool is_error(LocationId) const;
};
struct Full : Bare { void moves(LocationId, MoveSink<Action>, bool sorted = false); };
struct Aware : Bare { void moves(LocationId, const SomeState&, const SomePrec&, MoveSink<Action>); };
struct Generic : Bare { auto moves(LocationId, const auto& state, const auto&, MoveSink<Action>) { state.use(); } };
static_assert(Lts<Full> && Lts<Aware> && !Lts<Bare>);

struct WithoutPrecision : Full { using Full::moves; void moves(LocationId, const SomeState&, MoveSink<Action>); };
struct Swapped : Full { using Full::moves; void moves(LocationId, SomePrec, SomeState, MoveSink<Action>); };
struct Changing : Full { using Full::moves; void moves(LocationId, SomeState&, SomePrec&, MoveSink<Action>); };
struct SinkSecond : Full { using Full::moves; void moves(LocationId, MoveSink<Action>, SomeState, SomePrec); };
struct InAProduct : WithoutPrecision {};
struct ReturnsMoves : Bare { std::vector<Action> moves(LocationId); };
struct AcceptsPairs : Full { bool is_accepting(const Action&, LocationId); };
struct AcceptsAndChanges : Full { bool is_accepting(Action&); };
struct WithinAnyStep : Full { bool is_within_step(); };

template <class L>
void use_lts(L& lts) {
  for_each_move(lts, 0, SomeState(), SomePrec(), [](const typename L::Action&, LocationId) {});
}

template void use_lts(Full&);
template void use_lts(Aware&);
template void use_lts(ProductLts<Full, Aware>&);
template void use_lts(ProductLts<Generic, Full>&);
template void use_lts(WithoutPrecision&);              // error: an Lts's state-aware moves must
template void use_lts(Swapped&);                       // error: an Lts's state-aware moves must
template void use_lts(Changing&);                      // error: an Lts's state-aware moves must
template void use_lts(SinkSecond&);                    // error: an Lts's state-aware moves must
template void use_lts(ProductLts<Full, InAProduct>&);  // error: an Lts's state-aware moves must
template void use_lts(ReturnsMoves&);                  // error: this needs an Lts with a public moves
constexpr bool kPairs = Lts<AcceptsPairs>;             // error: an Lts's is_accepting must
constexpr bool kChanges = Lts<AcceptsAndChanges>;      // error: an Lts's is_accepting must
constexpr bool kWithin = Lts<WithinAnyStep>;           // error: an Lts's is_within_step must
