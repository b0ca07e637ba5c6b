#pragma once

#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/checkers/sysml/verify.h"
#include "hone/tests/support/random_terms.h"

namespace hone::sysml::test {

using Words = std::vector<std::string>;
using Flags = std::vector<std::pair<std::string, std::string>>;

/// Whole numbers from a seed, the same on every platform.
class Dice {
 public:
  explicit Dice(int round) : engine_(test_seed() + static_cast<std::uint64_t>(round)) {}
  int operator()(int lo, int hi) {
    return lo + static_cast<int>(engine_() % static_cast<std::uint64_t>(hi - lo + 1));
  }

 private:
  std::mt19937_64 engine_;
};

inline Model model_of(const std::string& text) { return Model({Source("m.sysml", text)}); }

inline std::vector<Report> verify_all(const Model& model, const Flags& flags = {}) {
  Session session;
  Options options{{"timeout", "120"}};
  for (const auto& [name, value] : flags) options.set(name, value);
  std::vector<Report> reports = verify(session, model, options);
  for (const Report& report : reports) EXPECT_THAT(report.rejections, testing::IsEmpty());
  return reports;
}

/// Of the scope `P`, unless the flags name another.
inline Report check(const std::string& text, Flags flags = {}) {
  flags.insert(flags.begin(), {"scope", "P"});
  return verify_all(model_of(text), flags).at(0);
}

/// The same, with each attribute free that has no value.
inline Report check_open(const std::string& text, Flags flags = {}) {
  flags.emplace_back("free", "*");
  return check(text, std::move(flags));
}

inline Words texts_of(const std::vector<Measure>& measures) {
  Words texts;
  for (const Measure& measure : measures) texts.push_back(measure.name + " = " + value_text(measure));
  return texts;
}

/// Such as `a: proven-safe` or `b: proven-safe, conditional`.
inline Words proofs_of(const Report& report) {
  Words texts;
  for (const Proof& proof : report.proofs)
    texts.push_back(proof.check + ": " + std::string(to_string(proof.outcome)) +
                    (proof.is_conditional ? ", conditional" : ""));
  return texts;
}

inline Words events_of(const Report& report) {
  Words texts;
  for (const Event& event : report.counterexamples.at(0).events) texts.push_back(to_string(event));
  return texts;
}

}  // namespace hone::sysml::test
