// A program of its own, so that ThreadSanitizer needs no other test built.

#include <future>
#include <thread>

#include <gtest/gtest.h>

#include "hone/checkers/c_verifier.h"
#include "hone/checkers/sysml/verify.h"
#include "hone/formalisms/c/front_end_paths.h"
#include "hone/solver/backends/backends.h"

namespace hone {
namespace {

constexpr int kThreads = 4;

Source example(const std::string& name) {
  return Source::from_file(HONE_SOURCE_DIR "/examples/models/" + name);
}

/// cvc5 fills a guarded static table in its first check. Its library is not instrumented, so ThreadSanitizer
/// misses the guard and takes a read from another thread for a race.
void start_cvc5() {
  if (backend_version("cvc5").empty()) return;
  Session session;
  EXPECT_EQ(make_backend("cvc5", session)->make_solver()->check(), Answer::Sat);
}

void on_every_thread(const std::function<void()>& work) {
  start_cvc5();
  std::vector<std::jthread> threads;
  for (int i = 0; i < kThreads; ++i) threads.emplace_back(work);
}

void expect_verdict(const std::string& name, const ReadOptions& read, const Options& options,
                    Verdict expected) {
  Session session(Seconds(200));
  const Report report = Verifier(session, options).check(read_model(session.ctx, example(name), read));
  EXPECT_EQ(report.verdict, expected) << name << ": " << report.reason;
  EXPECT_TRUE(report.certified) << name;
}

TEST(Threads, EachChecksEveryKindOfModelInASessionOfItsOwn) {
  on_every_thread([] {
    for (const char* engine : {"cegar", "pdr", "ic3ia", "imc", "kind", "z3-spacer"})
      expect_verdict("counter.cfa", {}, {{"engine", engine}}, Verdict::Safe);
    for (const char* engine : {"bmc", "simulate", "accel", "bit-ic3", "bit-bmc"})
      expect_verdict("overflow.cfa", {}, {{"engine", engine}}, Verdict::Unsafe);
    expect_verdict("sum.smt2", {}, {{"solver", "z3"}}, Verdict::Safe);
    expect_verdict("mutex.system", {}, {}, Verdict::Safe);
    expect_verdict("mutex.pnml", {}, {}, Verdict::Safe);
    expect_verdict("crossing.xsts", {.ltl = "G F train = Far"}, {}, Verdict::Unsafe);
    expect_verdict("lamp.tck", {.property = "bright,away"}, {}, Verdict::Safe);
    expect_verdict("gate.xta", {.property = "A[] not deadlock"}, {}, Verdict::Safe);
  });
}

TEST(Threads, EachLoadsTheCFrontEnd) {
  if (c::front::module_paths().empty()) GTEST_SKIP() << "built without Clang";
  on_every_thread([] {
    Session session(Seconds(200));
    const c::Task task{
        {{"t.c", "void reach_error(); int main() { int x = 1; if (x + x == 2) reach_error(); }"}}};
    EXPECT_EQ(check_c(session, task, {}).report.verdict, Verdict::Unsafe);
  });
}

TEST(Threads, ShareOneSysmlModel) {
  const sysml::Model model({example("hoist.sysml")});
  on_every_thread([&] {
    Session session(Seconds(200));
    EXPECT_EQ(sysml::verify(session, model).size(), model.scopes().size());
  });
}

TEST(Threads, AnotherCancelsACheck) {
  Session session;
  const Form model =
      read_model(session.ctx, Source("m.cfa", R"(main process p { var x : int  init loc a  error loc e
      a -> a { x := x + 2 }  a -> e { assume x * x = 2 } })"));
  std::promise<void> started;
  std::once_flag once;
  const std::jthread canceller([&] {
    started.get_future().wait();
    session.budget.cancel();
  });
  const auto on_progress = [&](const Report& /*so_far*/) {
    std::call_once(once, [&] { started.set_value(); });
  };
  EXPECT_EQ(Verifier(session, {{"engine", "bmc"}}, {.on_progress = on_progress}).check(model).reason,
            "interrupted");
}

}  // namespace
}  // namespace hone
