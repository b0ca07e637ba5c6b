#include <array>
#include <csignal>
#include <cstdlib>
#include <stdexcept>

#include <gmock/gmock.h>
#include <poll.h>
#include <unistd.h>

#include "hone/checkers/property/isolated.h"
#include "hone/checkers/property/matchers.h"

namespace hone::property {
namespace {

using namespace std::chrono_literals;

Checks<int> total_checks(std::function<void(int)> function) {
  return derive(std::move(function), contract(total()));
}

int below_ten(Source& source) { return source.between(0, 9); }

void wait_for_ever() {
  while (true) pause();
}

/// Every process forked while this lives holds its pipe open, so the pipe's end shows that all are gone.
class Descendants {
 public:
  Descendants() { EXPECT_EQ(pipe(ends_.data()), 0); }
  Descendants(const Descendants&) = delete;
  ~Descendants() { close(ends_[0]); }

  void announce() const { static_cast<void>(write(ends_[1], "!", 1) == 1); }
  bool has_announced() const {
    char mark = 0;
    return read(ends_[0], &mark, 1) == 1;
  }
  bool all_end() const {
    close(ends_[1]);
    pollfd watched{ends_[0], 0, 0};
    return poll(&watched, 1, 10'000) == 1 && (watched.revents & POLLHUP) != 0;
  }

 private:
  std::array<int, 2> ends_{};
};

TEST(PropertyIsolated, AgreesWithAPlainRun) {
  const auto function = [](int x) {
    // A message that is longer than a pipe's buffer.
    if (x == 1) throw std::runtime_error(std::string(100'000, '\n'));
    return x;
  };
  const auto expect_agreement = [](const Checks<int>& checks) {
    EXPECT_EQ(testing::PrintToString(check_isolated(checks, {.trials = 10}, 60s)),
              testing::PrintToString(check(checks, {.trials = 10})));
  };
  expect_agreement(derive(function, contract(range_bound(-3, 3), idempotent())));
  expect_agreement(total_checks(function));
  expect_agreement(derive(function, contract()));
}

TEST(PropertyIsolated, SurvivesACrashAndShrinksIt) {
  const auto checks = total_checks([](int x) {
    if (x > 20) std::raise(SIGSEGV);
  });
  const auto result = check_isolated(checks, {.trials = 10}, 60s);
  ASSERT_THAT(result, violates(Kind::NoCrash));
  EXPECT_EQ(result.trials, 10);
  EXPECT_EQ(result.violations[0].first.input, std::numeric_limits<int>::max() - 1);
  EXPECT_EQ(result.violations[0].shrunk.input, 21);
  EXPECT_THAT(result.violations[0].shrunk.observed, testing::HasSubstr("signal 11"));
}

TEST(PropertyIsolated, TheFunctionKeepsItsStandardOutput) {
  testing::internal::CaptureStdout();
  const auto result =
      check_isolated(total_checks([](int) { std::fputs("said", stdout); }), {.trials = 1}, 60s);
  EXPECT_THAT(testing::internal::GetCapturedStdout(), testing::StartsWith("said"));
  EXPECT_THAT(result.violations, testing::IsEmpty());
}

TEST(PropertyIsolated, AnExitIsNoPass) {
  const auto result = check_isolated(total_checks([](int) { std::exit(0); }), {.trials = 2}, 60s);
  ASSERT_THAT(result, violates(Kind::NoCrash));
  EXPECT_EQ(result.violations[0].first.observed, "the process exited with status 0");
}

TEST(PropertyIsolated, SurvivesAnEndlessLoopAndLeavesNoProcess) {
  const Descendants descendants;
  const auto checks = total_checks([](int x) {
    if (x == 0) return;
    std::signal(SIGTERM, SIG_IGN);
    fork();
    wait_for_ever();
  });
  const auto result = check_isolated(checks, below_ten, {}, 500ms);
  ASSERT_THAT(result, violates(Kind::Terminates));
  EXPECT_EQ(result.trials, 2);
  EXPECT_EQ(result.violations[0].shrunk.input, 1);
  EXPECT_TRUE(descendants.all_end());
}

TEST(PropertyIsolated, SeesACrashWhileAGrandchildLives) {
  const Descendants descendants;
  const auto checks = total_checks([](int) {
    if (fork() == 0) wait_for_ever();
    std::abort();
  });
  EXPECT_THAT(check_isolated(checks, {.trials = 1}, 60s), violates(Kind::NoCrash));
  EXPECT_TRUE(descendants.all_end());
}

TEST(PropertyIsolated, AChildDiesWithItsCaller) {
  const Descendants descendants;
  const auto hangs = total_checks([&](int) {
    descendants.announce();
    wait_for_ever();
  });
  // The outer run's time limit kills the inner run's caller, whose own child is in another process group.
  const auto calls_it = total_checks([&](int) { static_cast<void>(check_isolated(hangs, {}, 60s)); });
  EXPECT_THAT(check_isolated(calls_it, {}, 500ms), violates(Kind::Terminates));
  ASSERT_TRUE(descendants.all_end());
  EXPECT_TRUE(descendants.has_announced());
}

TEST(PropertyIsolated, RefusesATimeLimitOfZero) {
  EXPECT_THROW(static_cast<void>(check_isolated(total_checks([](int) {}), {}, 0ms)), std::invalid_argument);
}

}  // namespace
}  // namespace hone::property
