// Random expressions, against the arithmetic of C++. This tests the bounds too: a wrong one folds a
// comparison or drops a check.

#include <functional>
#include <random>

#include <gtest/gtest.h>

#include "hone/core/timed/replay.h"
#include "hone/tests/formalisms/support.h"

namespace hone::test {
namespace {

struct Inputs {
  std::int64_t i;
  std::int64_t j;
};

/// `value` throws `std::domain_error` on a fault.
struct Sample {
  std::string text;
  std::function<std::int64_t(Inputs)> value;
};

constexpr std::array<std::int64_t, 3> kTable{4, 1, 3};

std::int64_t compute(std::string_view sign, std::int64_t a, std::int64_t b) {
  if (sign == "+") return a + b;
  if (sign == "-") return a - b;
  if (sign == "*") return a * b;
  if (sign == "/" || sign == "%") {
    if (b == 0) throw std::domain_error("division");
    return sign == "/" ? a / b : a % b;
  }
  if (sign == "!=") return a != b ? 1 : 0;
  const char order = a < b ? '<' : '>';
  return sign.find(a == b ? '=' : order) != std::string_view::npos ? 1 : 0;
}

Sample binary(const Sample& a, const std::string& sign, const Sample& b) {
  return {"(" + a.text + sign + b.text + ")",
          [=](Inputs in) { return compute(sign, a.value(in), b.value(in)); }};
}

class RandomExpressions {
 public:
  Sample integer(int depth) {
    if (depth == 0 || pick(8) == 0) return leaf();
    const Sample a = integer(depth - 1);
    const std::size_t kind = pick(8);
    if (kind == 5) return {"-" + a.text, [=](Inputs in) { return -a.value(in); }};
    if (kind == 6) {
      return {"t[" + a.text + "]", [=](Inputs in) {
                const auto index = static_cast<std::size_t>(a.value(in));
                return index < kTable.size() ? kTable[index] : throw std::domain_error("index");
              }};
    }
    const Sample b = integer(depth - 1);
    if (kind < 5) return binary(a, std::array{"+", "-", "*", "/", "%"}[kind], b);
    const Sample test = formula(depth - 1);
    return {"(if " + test.text + " then " + a.text + " else " + b.text + ")",
            [=](Inputs in) { return test.value(in) != 0 ? a.value(in) : b.value(in); }};
  }

  Sample formula(int depth) {
    const std::size_t kind = pick(depth == 0 ? 7 : 11);
    if (kind == 6) return integer(depth);
    const Sample a = kind < 6 ? integer(depth) : formula(depth - 1);
    if (kind < 6) return binary(a, std::array{"<", "<=", ">", ">=", "==", "!="}[kind], integer(depth));
    if (kind == 7) return {"!" + a.text, [=](Inputs in) { return a.value(in) == 0; }};
    const Sample b = formula(depth - 1);
    return {"(" + a.text + "&&" + b.text + ")",
            [=](Inputs in) { return a.value(in) != 0 && b.value(in) != 0; }};
  }

 private:
  std::size_t pick(std::size_t count) { return random_() % count; }

  Sample leaf() {
    const auto kind = static_cast<std::int64_t>(pick(9));
    if (kind < 2) return {"i", [](Inputs in) { return in.i; }};
    if (kind < 4) return {"j", [](Inputs in) { return in.j; }};
    return {std::to_string(kind - 4), [=](Inputs /*in*/) { return kind - 4; }};
  }

  std::mt19937 random_{1};  // NOLINT(cert-msc51-cpp): a failure must repeat.
};

std::string expected(const Sample& guard, const Sample& value, Inputs in) {
  try {
    if (guard.value(in) == 0) return "false";
    const std::int64_t result = value.value(in);
    return result < -6 || result > 6 ? "blocked" : std::to_string(result);
  } catch (const std::domain_error&) {
    return "fault";
  }
}

std::string actual(const Context& ctx, const TimedNetwork& network, Inputs in) {
  Valuation state = initial_state(ctx, network, std::array<LocationId, 1>{0});
  state[network.data[0].term] = in.i;
  state[network.data[1].term] = in.j;
  const Term table = network.data[2].term;
  for (std::int64_t k = 0; k < 3; ++k) state[table] = state[table].store(ctx.sort(table), k, kTable[k]);
  const TimedNetwork::Edge& edge = network.processes[0].edges[0];
  const auto has_fault = [&] { return state.at(network.fault) != Value(0); };
  EXPECT_EQ(execute(ctx, edge.guard.prelude, {}, state), std::nullopt);
  if (has_fault()) return "fault";
  if (!Evaluator(ctx, state).holds(edge.guard.formula)) return "false";
  const bool blocked = execute(ctx, edge.effect, {}, state).has_value();
  if (has_fault()) return "fault";
  return blocked ? "blocked" : state.at(network.data[3].term).number().to_string();
}

TEST(TChecker, ExpressionsMeanWhatTheyDoInC) {
  RandomExpressions generate;
  for (int round = 0; round < 3000; ++round) {
    const Sample guard = generate.formula(round % 3);
    const Sample value = generate.integer(round % 4);
    const std::string text =
        "system:s\nevent:e\nint:1:-4:3:0:i\nint:1:0:3:0:j\nint:3:1:4:1:t\nint:1:-6:6:0:r\nprocess:P\n"
        "location:P:a{initial: : labels:bad}\nedge:P:a:a:e{provided:" +
        guard.text + " : do:r=" + value.text + "}";
    Context ctx;
    const auto network = std::get<TimedNetwork>(read(ctx, "m.tck", text, {.property = "bad"}));
    for (std::int64_t k = 0; k < 32; ++k) {
      const Inputs in{(k / 4) - 4, k % 4};
      ASSERT_EQ(actual(ctx, network, in), expected(guard, value, in))
          << text << "\ni = " << in.i << ", j = " << in.j;
    }
  }
}

}  // namespace
}  // namespace hone::test
