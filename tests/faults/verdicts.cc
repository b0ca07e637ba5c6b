// usage: random_verdicts KIND [OPTION=VALUE...]
// Checks the same random models on each run, and prints a line for each: the verdict, and how often evidence
// was rejected. scripts/test-faults links it with faulty engines and passes.

#include <iostream>
#include <random>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "hone/checkers/testing/detail/random_program.h"
#include "hone/checkers/verifier.h"
#include "hone/formalisms/cat/cat.h"
#include "hone/tests/support/random_horn.h"
#include "hone/tests/support/random_networks.h"
#include "hone/tests/support/random_threads.h"

namespace hone {
namespace {

/// It is bad once its first four latches are set.
std::string random_circuit(std::uint64_t seed) {
  constexpr unsigned latches = 8;
  constexpr unsigned gates = 12;
  constexpr unsigned first_gate = 2 + latches;
  std::mt19937_64 random(seed);
  const auto below = [&](unsigned variable) { return 2 + (random() % (2 * (variable - 1ULL))); };
  const unsigned last = first_gate + gates + 2;
  std::string text = absl::StrCat("aag ", last, " 1 ", latches, " 0 ", gates + 3, " 1\n2\n");
  for (unsigned i = 2; i < first_gate; ++i)
    absl::StrAppend(&text, 2 * i, " ", below(first_gate + gates), "\n");
  absl::StrAppend(&text, 2 * last, "\n");
  for (unsigned i = first_gate; i < first_gate + gates; ++i) {
    const auto left = below(i);
    absl::StrAppend(&text, 2 * i, " ", left, " ", below(i), "\n");
  }
  return absl::StrCat(text, 2 * (last - 2), " 4 6\n", 2 * (last - 1), " 8 10\n",
                      absl::StrCat(2 * last, " ", 2 * (last - 1), " ", 2 * (last - 2), "\n"));
}

Form random_model(Context& ctx, const std::string& kind, std::uint64_t seed) {
  if (kind == "program") return detail::random_program(ctx, detail::random_decisions(seed));
  if (kind == "threads") return test::RandomThreads(seed, {}).form(ctx, Sort::integer());
  if (kind == "bounded-threads") {
    ConcurrentProgram program =
        test::RandomThreads(seed, {.has_sections = false, .has_loops = false}).form(ctx, Sort::bit_vector(2));
    program.memory_model = memory_model_named("tso");
    return program;
  }
  if (kind == "horn") return test::random_horn(ctx, seed, {});
  if (kind == "circuit") return read_model(ctx, Source("random.aag", random_circuit(seed)));
  return read_model(ctx, Source("random.tck", test::random_network(seed)), {.property = "bad"});
}

void print_verdicts(const std::vector<std::string>& words) {
  constexpr std::uint64_t models = 150;
  Options options{{"timeout", "1"}, {"max-depth", "16"}};
  for (const std::string& word : std::span(words).subspan(1)) {
    const std::pair<std::string, std::string> setting = absl::StrSplit(word, '=');
    options.set(setting.first, setting.second);
  }
  for (std::uint64_t seed = 0; seed < models; ++seed) {
    Session session;
    const Form model = random_model(session.ctx, words[0], seed);
    try {
      const Report report = Verifier(session, options).check(model);
      std::cout << to_string(report.verdict) << ' ' << report.rejections.size() << '\n';
    } catch (const std::exception&) {
      // An engine or a lift may notice by itself, which is an internal fault and no verdict either.
      std::cout << "fault 0\n";
    }
  }
}

}  // namespace
}  // namespace hone

int main(int count, char** words) {
  try {
    if (count < 2)
      throw std::invalid_argument(
          "usage: random_verdicts program|horn|circuit|timed|[bounded-]threads [OPTION=VALUE...]");
    hone::print_verdicts({words + 1, words + count});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
