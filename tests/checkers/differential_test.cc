// Every configuration against brute force, on random finite programs. RapidCheck shrinks what it finds.
// HONE_TEST_EFFORT and HONE_TEST_SEED make it a long run.

#include <random>

#include <absl/strings/str_join.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "hone/analysis/domains/explicit.h"
#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/checkers/testing/detail/random_program.h"
#include "hone/checkers/verifier.h"
#include "hone/solver/backends/backends.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

using Configuration = std::map<std::string, std::string>;

std::vector<std::string> choices_of(const std::string& name) {
  std::vector<std::string> choices;
  for (const OptionInfo& option : option_table()) {
    if (option.names[0] != name) continue;
    for (const OptionInfo::Choice& choice : option.choices) choices.push_back(choice.names[0]);
  }
  return choices;
}

Options options_of(const Configuration& configuration) {
  Options options{{"timeout", "20"}};
  for (const auto& [name, value] : configuration) options.set(name, value);
  return options;
}

bool is_possible(const Configuration& configuration) {
  return !find_conflict(options_of(configuration).settings().cegar);
}

/// `base`, and about half of the table's other ways to search, so that a new choice is tested by itself.
Configuration varied(Configuration base, std::mt19937_64& random) {
  std::map<std::string, std::vector<std::string>> open{{"stop-after", {"1", "2", "0"}},
                                                       {"maxenum", {"0", "2", "256"}}};
  for (const OptionInfo& option : option_table()) {
    if (option.group == OptionInfo::Group::Search && !option.choices.empty())
      open[option.names[0]] = choices_of(option.names[0]);
  }
  for (auto& [name, choices] : open) {
    if (name == "engine") std::erase(choices, "zones");
    if (name.ends_with("solver")) choices.resize(backend_names().size());
    if (base.contains(name) || name == "domain" || name == "abstractor" || random() % 2 == 0) continue;
    base[name] = choices[random() % choices.size()];
    if (!is_possible(base)) base.erase(name);
  }
  return base;
}

/// Whether nothing but a bug can keep the configuration from an answer on a finite program.
bool must_answer(Configuration configuration) {
  const bool values_are_lost = configuration["maxenum"] == "2";
  const std::string& domain = configuration["domain"];
  return domain != "unit" && domain != "interval" && !(domain.starts_with("expl") && values_are_lost) &&
         configuration["interpolation"] != "horn" && !configuration["refinement"].ends_with("bin-itp") &&
         !(domain.ends_with("cart") && configuration["predicate-split"] == "atoms");
}

using Decisions = std::vector<std::uint8_t>;

struct Trial {
  /// The program and what is wrong with its answer; empty if nothing is.
  std::string failure(const Decisions& decisions) const {
    Session session;
    const Program program = detail::random_program(session.ctx, decisions);
    const Report report = Verifier(session, options_of(configuration), extensions).check(program);
    const bool right =
        report.verdict == Verdict::Unknown
            ? !must_answer(configuration) && report.reason.starts_with("no progress")
            : (report.verdict == Verdict::Unsafe) == detail::can_reach_error(session.ctx, program);
    if (right && report.rejections.empty()) return "";
    return absl::StrJoin(configuration, " ", absl::PairFormatter("=")) + "\n" +
           detail::listing(session.ctx, program) + "answer: " + std::string(to_string(report.verdict)) + " " +
           report.reason + absl::StrJoin(report.rejections, "\n");
  }

  /// The failure on the simplest program that shrinking finds.
  std::string shrunken_failure(const Decisions& decisions) const {
    // Each attempt to shrink a search that does not end would take the whole time limit.
    if (std::string first = failure(decisions); first.empty() || first.ends_with("time limit reached"))
      return first;
    const auto simpler = [](const Decisions& from) {
      return rc::seq::concat(rc::shrink::removeChunks(from),
                             rc::shrink::eachElement(from, [](std::uint8_t value) {
                               return rc::shrink::towards<std::uint8_t>(value, 0);
                             }));
    };
    const auto fails = [&](const Decisions& candidate) { return !failure(candidate).empty(); };
    return failure(
        rc::shrinkable::findLocalMin(rc::shrinkable::shrinkRecur(decisions, simpler), fails).first);
  }

  Configuration configuration;
  Extensions extensions = {};
};

class Differential : public testing::Test {
 public:
  void expect_agreement(const Configuration& base, int rounds) {
    for (int round = 0; round < test_rounds(rounds) && is_possible(base) && !HasFailure(); ++round) {
      const Trial trial{varied(base, random)};
      const std::string failure = trial.shrunken_failure(detail::random_decisions(random()));
      EXPECT_TRUE(failure.empty()) << failure;
    }
  }

  std::mt19937_64 random{test_seed()};
};

TEST_F(Differential, EveryEngine) {
  for (const std::string& engine : choices_of("engine")) {
    // Programs have no clocks. timed_test.cc does the same for that engine on random networks.
    if (engine != "zones") expect_agreement({{"engine", engine}}, 30);
  }
}

TEST_F(Differential, EveryDomainWithEveryRefinement) {
  for (const std::string& refinement : choices_of("refinement")) {
    for (const std::string& domain : choices_of("domain"))
      expect_agreement({{"domain", domain}, {"refinement", refinement}}, 3);
    expect_agreement({{"abstractor", "impact"}, {"refinement", refinement}}, 3);
  }
}

struct CoversTooMuch : ExplicitDomain {
  using ExplicitDomain::ExplicitDomain;
  static bool leq(const State& /*state*/, const State& /*other*/) { return true; }
  static std::size_t key(const State& /*state*/, std::size_t /*shape*/) { return 0; }
};

TEST_F(Differential, FindsAndShrinksAnUnsoundDomainThatIsNotCertified) {
  const Trial trial{
      {{"domain", "unit"}, {"no-certify", "true"}, {"initprec", "allvars"}, {"encoding", "sbe"}},
      {.domain = [](Backend& backend) { return AnyDomain(CoversTooMuch(backend)); }}};
  Decisions decisions;
  for (std::uint64_t seed = 0; trial.failure(decisions).empty(); ++seed) {
    ASSERT_LT(seed, 2000);
    decisions = detail::random_decisions(seed);
  }
  const std::string shrunken = trial.shrunken_failure(decisions);
  EXPECT_THAT(shrunken, testing::HasSubstr("answer: safe"));
  EXPECT_LT(shrunken.size(), trial.failure(decisions).size());
}

}  // namespace
}  // namespace hone
