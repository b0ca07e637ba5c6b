#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/arg/impact.h"
#include "hone/analysis/domains/explicit.h"
#include "hone/analysis/liveness/lasso_abstractor.h"
#include "hone/analysis/program_lts.h"
#include "hone/core/interpreter.h"
#include "hone/core/product_lts.h"
#include "hone/tests/analysis/search_support.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

/// The precision spells the moves of location 0, by their letters. Each leads to a location with one more
/// move.
struct Spelt {
  using Action = char;

  static LocationId initial() { return 0; }
  static bool is_error(LocationId location) { return location == 'x'; }
  void moves(LocationId location, std::monostate /*state*/, const Located<std::string>& precision,
             MoveSink<Action> out) {
    if (std::exchange(is_interrupted, false)) throw Interrupted(Limit::Time);
    if (location >= 'a') out(static_cast<char>(location - 'a' + 'A'), 1);
    if (location != 0) return;
    for (const char letter : precision.at(0)) out(letter, letter);
  }

  bool is_interrupted = false;
};

struct NotesSteps {
  using State = std::monostate;
  using Prec = std::string;

  static void init(const Prec& /*precision*/, Sink<State> out) { out({}); }
  void post(const State& /*state*/, char action, const Prec& /*precision*/, Sink<State> out) {
    steps += action;
    out({});
  }
  static bool leq(const State& /*state*/, const State& /*other*/) { return true; }

  std::string steps;
};

class ChangingMoves : public testing::Test {
 public:
  std::string steps_under(const std::string& letters) {
    domain.steps.clear();
    is_complete = abstractor.explore(Located(Granularity::Global, letters));
    return domain.steps;
  }

  /// The children of the root, by their letters.
  std::map<char, NodeId> children() const {
    const auto arg = abstractor.proof();
    std::map<char, NodeId> found;
    for (const NodeId child : arg->graph()[arg->graph().roots()[0]].children)
      EXPECT_TRUE(found.emplace(arg->action(child), child).second);
    return found;
  }

  Session session;
  Spelt lts;
  NotesSteps domain;
  ArgAbstractor<Spelt, NotesSteps> abstractor{lts, domain, session};
  bool is_complete = false;
};

TEST_F(ChangingMoves, OnlyNewOnesAreExploredEvenWhereNothingWasPruned) {
  EXPECT_EQ(steps_under("b"), "bB");
  EXPECT_EQ(steps_under("abc"), "acAC");
  EXPECT_EQ(steps_under("cba"), "");
  EXPECT_TRUE(is_complete);
  EXPECT_EQ(steps_under("cxba"), "x");
  EXPECT_FALSE(is_complete);
}

TEST_F(ChangingMoves, APrunedMoveIsRedoneAtItsNewPlace) {
  steps_under("ab");
  abstractor.prune({children().at('a')});
  EXPECT_EQ(steps_under("ba"), "aA");
}

TEST_F(ChangingMoves, AWithdrawnMoveLosesItsChildrenAndMayReturn) {
  steps_under("abc");
  abstractor.prune({children().at('c')});
  EXPECT_EQ(steps_under("b"), "");
  EXPECT_THAT(children(), testing::ElementsAre(testing::Key('b')));
  EXPECT_EQ(steps_under("dcba"), "dcaDCA");
}

TEST_F(ChangingMoves, AnInterruptDoesNotLoseThem) {
  steps_under("a");
  lts.is_interrupted = true;
  EXPECT_THROW(steps_under("ax"), Interrupted);
  EXPECT_EQ(steps_under("ax"), "x");
}

struct PlainStep : Relation {};
struct ComparableStep : Relation {
  bool operator==(const ComparableStep& other) const { return identity() == other.identity(); }
};

using StraightThreads = std::vector<std::vector<Relation>>;

/// Runs threads to their ends, and fails if `failure` can run then. A location holds their counters as
/// digits.
template <class Step>
struct AllSchedules {
  using Action = Step;
  static constexpr LocationId kFailed = UINT32_MAX;

  static LocationId initial() { return 0; }
  static bool is_error(LocationId location) { return location == kFailed; }
  static LocationId unit(std::size_t thread) { return 1U << (4 * thread); }
  std::span<const Relation> rest(LocationId location, std::size_t thread) const {
    return std::span(threads[thread]).subspan(location / unit(thread) % 16);
  }
  void moves(LocationId location, MoveSink<Action> out) const {
    bool has_ended = true;
    for (std::size_t thread = 0; thread < threads.size(); ++thread) {
      if (rest(location, thread).empty()) continue;
      has_ended = false;
      out({rest(location, thread)[0]}, location + unit(thread));
    }
    if (has_ended) out({failure}, kFailed);
  }

  const Context& ctx;
  StraightThreads threads;
  Relation failure;
};

/// Partial-order reduction. Each step of a thread must run before the failure, so a step that is independent
/// of all that the others have left may go first. Two steps depend on each other only through tracked
/// variables.
template <class Step>
struct ReducedSchedules : AllSchedules<Step> {
  using AllSchedules<Step>::moves;

  void moves(LocationId location, const ExplicitDomain::State& /*state*/,
             const Located<SortedTerms>& precision, MoveSink<Step> out) const {
    for (std::size_t thread = 0; thread < this->threads.size(); ++thread) {
      if (!may_go_first(location, thread, precision)) continue;
      out({this->rest(location, thread)[0]}, location + this->unit(thread));
      return;
    }
    moves(location, out);
  }

  bool may_go_first(LocationId location, std::size_t thread, const Located<SortedTerms>& precision) const {
    if (this->rest(location, thread).empty()) return false;
    const Relation& step = this->rest(location, thread)[0];
    bool is_free = true;
    precision.for_each([&](const SortedTerms& tracked) {
      for (std::size_t other = 0; other < this->threads.size(); ++other) {
        for (const Relation& later : this->rest(location, other))
          is_free &= other == thread || (!disturbs(step, later, tracked) && !disturbs(later, step, tracked));
      }
    });
    return is_free;
  }

  bool disturbs(const Relation& writer, const Relation& other, const SortedTerms& tracked) const {
    std::vector<Term> used = variables_of(this->ctx, other.terms());
    for (const Update& update : other.updates()) used.push_back(update.variable);
    return std::ranges::any_of(writer.updates(), [&](const Update& update) {
      return tracked.contains(update.variable) && std::ranges::count(used, update.variable) > 0;
    });
  }
};

class PartialOrder : public testing::Test, public test::Workbench {
 public:
  PartialOrder() {
    for (const char* name : {"x", "y", "z"}) variable(name, Sort::bit_vector(2));
  }

  Term some_variable() { return known[random() % known.size()].term; }
  Term some_value() { return ctx.bit_vector(2, static_cast<std::int64_t>(random() % 4)); }
  Term some_test() {
    const Term tested = some_variable();
    return ctx.eq(tested, some_value());
  }

  StraightThreads random_threads() {
    StraightThreads threads(3);
    for (std::vector<Relation>& thread : threads) {
      while (thread.size() < 2) {
        const std::uint64_t kind = random() % 8;
        const Term assigned = some_variable();
        const Term value = kind < 6 ? some_value() : ctx.make(Op::BvNot, {some_variable()});
        thread.push_back(kind == 0 ? Relation(some_test()) : Relation(kTrue, {{assigned, value}}));
      }
    }
    return threads;
  }

  bool fails_from(const AllSchedules<PlainStep>& lts, LocationId location, const Valuation& state) {
    bool fails = AllSchedules<PlainStep>::is_error(location);
    if (fails) return true;
    lts.moves(location, [&](const Relation& step, LocationId target) {
      Valuation next = state;
      fails = fails || (!execute(ctx, step, {}, next) && fails_from(lts, target, next));
    });
    return fails;
  }

  std::string by_brute_force(const AllSchedules<PlainStep>& lts) {
    for (std::int64_t bits = 0; bits < 64; ++bits) {
      if (fails_from(lts, 0,
                     {{known[0].term, bits % 4}, {known[1].term, bits / 4 % 4}, {known[2].term, bits / 16}}))
        return "unsafe";
    }
    return "safe";
  }

  /// Adds the nodes that it made to `nodes`.
  std::string verdict(auto lts, const test::SearchOptions& options, std::uint64_t& nodes) {
    ExplicitDomain domain(*z3);
    session.stats.counts["arg.added"] = 0;
    const std::string found = test::search_and_certify(*this, lts, domain, options);
    nodes += session.stats.counts["arg.added"];
    return found;
  }

  std::mt19937_64 random{test_seed()};
};

TEST_F(PartialOrder, AReductionByTrackedVariablesAgreesWithTheFullSearch) {
  std::uint64_t full_nodes = 0;
  std::uint64_t reduced_nodes = 0;
  std::uint64_t restarted_nodes = 0;
  std::map<std::string, int> verdicts;
  for (int round = 0; round < test_rounds(40); ++round) {
    const StraightThreads threads = random_threads();
    const Relation failure(ctx.all({some_test(), some_test()}));
    const AllSchedules<PlainStep> full{ctx, threads, failure};
    test::SearchOptions options{.order = round % 2 == 0 ? breadth_first() : depth_first()};
    const std::string expected = by_brute_force(full);
    ++verdicts[expected];
    const std::string unreduced = verdict(full, options, full_nodes);
    options.certifies_proofs = false;
    for (const std::string& found :
         {unreduced,
          verdict(ReducedSchedules<ComparableStep>{{ctx, threads, failure}}, options, reduced_nodes),
          verdict(ReducedSchedules<PlainStep>{{ctx, threads, failure}}, options, restarted_nodes)}) {
      // Values cannot relate two variables that are both unknown.
      if (found.starts_with("no progress")) {
        ++verdicts["unknown"];
      } else {
        EXPECT_EQ(found, expected) << round;
      }
    }
  }
  EXPECT_GT(std::min(verdicts["safe"], verdicts["unsafe"]), verdicts["unknown"]);
  EXPECT_LT(reduced_nodes, full_nodes);
}

TEST_F(PartialOrder, ARaceAboveTheCutIsFoundOnceItsVariableIsTracked) {
  // The first schedule sets x to 1 and then to 2. Only its last write is refuted, so the root is never
  // pruned.
  const auto set_x = [&](int value) {
    return std::vector{Relation(kTrue, {{known[0].term, ctx.bit_vector(2, value)}})};
  };
  std::uint64_t nodes = 0;
  const ReducedSchedules<ComparableStep> lts{{ctx, {set_x(1), set_x(2)}, Relation(formula("(= x #b01)"))}};
  EXPECT_EQ(verdict(lts, {.certifies_proofs = false}, nodes), "unsafe");
}

/// Resolves a computed jump by the value of `address`, and offers every target where that is not known.
struct ComputedJump {
  using Action = ComparableStep;

  static LocationId initial() { return 0; }
  bool is_error(LocationId location) const { return location == bad; }
  void moves(LocationId location, MoveSink<Action> out) const {
    if (location == 0) out({set_up}, 1);
    for (LocationId target = 0; location == 1 && target < jumps.size(); ++target)
      out({jumps[target]}, target + 2);
  }
  void moves(LocationId location, const ExplicitDomain::State& state, const auto& /*precision*/,
             MoveSink<Action> out) {
    if (location == 1 && !state.empty()) {
      const auto target = static_cast<LocationId>(ctx.value(state[0].second).number().to_int64().value());
      out({jumps.at(target)}, target + 2);
      ++resolved;
    } else {
      moves(location, out);
    }
  }

  const Context& ctx;
  Relation set_up;
  std::vector<Relation> jumps;
  LocationId bad;
  int resolved = 0;
};

class StateAware : public testing::Test, public test::Workbench {
 public:
  ComputedJump jump_to_one(LocationId bad) {
    ComputedJump lts{ctx, Relation(kTrue, {{address, ctx.integer(1)}}), {}, bad + 2};
    for (int target = 0; target < 3; ++target) lts.jumps.emplace_back(ctx.eq(address, ctx.integer(target)));
    return lts;
  }

  Term address = variable("address");
  ExplicitDomain values{*z3};
};

TEST_F(StateAware, TargetsThatDependOnTheStateStillGiveACertifiedProof) {
  ComputedJump safe = jump_to_one(2);
  EXPECT_EQ(test::search_and_certify(*this, safe, values), "safe");
  EXPECT_GT(safe.resolved, 0);
  ComputedJump unsafe = jump_to_one(1);
  EXPECT_EQ(test::search_and_certify(*this, unsafe, values, {.hints = {{kTrue, {address}}}}), "unsafe");
}

TEST_F(StateAware, AProductShowsItsPartsTheState) {
  ComputedJump jump = jump_to_one(0);
  ProgramLts idle(single_blocks("init loc a  error loc e  a -> a  a -> e { assume false }"));
  ProductLts product(idle, jump, Stepping::Interleave);
  static_assert(std::equality_comparable<decltype(product)::Action>);
  static_assert(!HasStateAwareMoves<ProductLts<ProgramLts, ProgramLts>, Term, NoPrec>);
  EXPECT_EQ(test::search_and_certify(*this, product, values), "safe");
  EXPECT_GT(jump.resolved, 0);
}

/// Has an accepting loop and a way to an error among its full moves, and withholds both from a search.
struct Withholding {
  using Action = Relation;

  static LocationId initial() { return 0; }
  static bool is_error(LocationId location) { return location == 1; }
  static bool is_accepting(LocationId location) { return location == 0; }
  static void moves(LocationId /*location*/, MoveSink<Action> out) {
    out(Relation(), 0);
    out(Relation(), 1);
  }
  void moves(LocationId /*location*/, const auto& /*state*/, const auto& /*precision*/,
             MoveSink<Action> /*out*/) {
    if (++calls == 1) throw Interrupted(Limit::Time);
  }

  int calls = 0;
};

TEST_F(StateAware, EveryAbstractorAsksThatWayAndAsksAgainAfterAnInterrupt) {
  Withholding lts;
  const auto expect_two_calls = [&]<Abstractor A>(A abstractor) {
    lts.calls = 0;
    EXPECT_THROW(abstractor.explore(typename A::Prec()), Interrupted);
    EXPECT_TRUE(abstractor.explore(typename A::Prec()));
    EXPECT_EQ(lts.calls, 2);
  };
  expect_two_calls(ArgAbstractor(lts, values, session));
  expect_two_calls(LassoAbstractor(lts, values, session));
  expect_two_calls(ImpactAbstractor(lts, *z3, TraceChecker(*z3, refuters::core_of_preconditions(*z3))));
}

TEST_F(StateAware, AProofThatRestsOnWithheldMovesIsRejected) {
  Withholding lts{1};
  ArgAbstractor abstractor(lts, values, session);
  ASSERT_TRUE(abstractor.explore(Located<SortedTerms>()));
  const auto unfolded = unfold(lts, session);
  const auto meaning = [&](const auto& state) { return values.formula(state); };
  EXPECT_NE(judge(unfolded.program(), unfolded.to_invariant(*abstractor.proof(), meaning)), "accepted");
}

}  // namespace
}  // namespace hone
