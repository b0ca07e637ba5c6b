#include <csignal>
#include <cstdlib>
#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "hone/tests/support/process.h"

namespace hone {
namespace {

using test::children_of;
using test::Outcome;
using test::Process;
using test::state_of;
using testing::HasSubstr;
using testing::StartsWith;
using Json = nlohmann::json;
using Words = std::vector<std::string>;

/// False only after so long that something must be wrong.
bool eventually(const std::function<bool()>& holds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(50);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

Words check(const std::string& model, const Words& options) {
  Words words{HONE_BINARY, "check", model, "--timeout", "60"};
  words.insert(words.end(), options.begin(), options.end());
  return words;
}

/// The worker that has read the model.
pid_t leader_of(const Process& process) {
  std::vector<pid_t> children;
  EXPECT_TRUE(eventually([&] { return !(children = children_of(process.id())).empty(); }));
  return children.at(0);
}

/// Stops the leader once it has so many members, which then neither come, go nor take turns.
std::vector<pid_t> freeze(pid_t leader, std::size_t members) {
  EXPECT_TRUE(eventually([&] { return children_of(leader).size() >= members; }));
  kill(leader, SIGSTOP);
  EXPECT_TRUE(eventually([&] { return state_of(leader) == 'T'; }));
  return children_of(leader);
}

std::ptrdiff_t count_awake(const std::vector<pid_t>& processes) {
  return std::ranges::count_if(processes,
                               [](pid_t id) { return state_of(id) != 'T' && state_of(id) != 'Z'; });
}

/// Leaves no core dump.
void hit(pid_t member, int signal) {
  const rlimit none{};
  prlimit(member, RLIMIT_CORE, &none, nullptr);
  kill(member, signal);
}

void hit_first_member(const Process& process, int signal) {
  eventually([&] {
    for (const pid_t leader : children_of(process.id())) {
      const std::vector<pid_t> members = children_of(leader);
      if (members.empty()) continue;
      hit(members[0], signal);
      return true;
    }
    return state_of(process.id()) == 'Z';
  });
}

/// Adopts whatever hone leaves behind, so that it can be seen.
class Workers : public testing::Test {
 public:
  void SetUp() override {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    // ASan does not wait for the symbolizer that it starts.
    setenv("ASAN_SYMBOLIZER_PATH", "", 1);
  }
  void TearDown() override {
    EXPECT_THAT(children_of(getpid()), testing::IsEmpty()) << "hone must reap all its processes";
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    unsetenv("ASAN_SYMBOLIZER_PATH");
  }

  /// No engine ends on this: the factors of a product of two large primes, behind a loop.
  std::string hard_model() const {
    return files.write("hard.cfa", R"(main process p { var a : bv[64]  var b : bv[64]  init loc s  error loc e
        s -> s { havoc a }
        s -> e { assume (a bv_zero_extend bv[128]) bvmul (b bv_zero_extend bv[128]) =
                 128'd42535295865117307778430344311653531707 } })");
  }

  test::Scratch files;
};

TEST_F(Workers, VerdictsDoNotDependOnJobsAndTheirEvidenceValidates) {
  const std::string examples = HONE_SOURCE_DIR "/examples/models/";
  const std::map<std::string, int> statuses{
      {examples + "counter.cfa", 0},
      {examples + "overflow.cfa", 1},
      {examples + "sum.smt2", 0},
      {examples + "mutex.system", 0},
      {examples + "crossing.xsts", 1},
      {files.write("values.smt2", R"((declare-fun p ((Array Int Int) Int Real) Bool)
          (assert (forall ((a (Array Int Int)) (n Int) (r Real))
            (=> (and (< n (- 99999999999999999999999)) (= (* 3.0 r) (- 1.0)) (= (select a 1) n) (= (select a 2) 7))
                (p a n r))))
          (assert (forall ((a (Array Int Int)) (n Int) (r Real)) (=> (p a n r) false))))"),
       1}};
  for (const auto& [model, status] : statuses) {
    for (const char* jobs : {"1", "2", "8"}) {
      SCOPED_TRACE(model + " --jobs " + jobs);
      const Outcome outcome =
          Process(check(model, {"--jobs", jobs, "--json", "--evidence", files.path("evidence")})).wait();
      EXPECT_EQ(outcome.status, status);
      EXPECT_EQ(outcome.err, "");
      const Json report = Json::parse(outcome.out);
      EXPECT_EQ(report["certified"], true);
      EXPECT_NE(report["configuration"], "");
      EXPECT_GE(report["stats"]["counts"]["workers.started"], 1);
      EXPECT_EQ(
          Process({HONE_BINARY, "validate", model, files.path("evidence"), "--timeout", "60"}).wait().status,
          0);
    }
  }
}

TEST_F(Workers, NoMoreMembersRunThanJobs) {
  for (const int jobs : {1, 2}) {
    const Process process(check(hard_model(), {"--jobs", std::to_string(jobs)}));
    const pid_t leader = leader_of(process);
    for (int sample = 0; sample < 10; ++sample) {
      const std::vector<pid_t> members = freeze(leader, 3);
      ASSERT_TRUE(eventually([&] { return count_awake(members) <= jobs; }));
      kill(leader, SIGCONT);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    kill(process.id(), SIGINT);
    EXPECT_EQ(process.wait().out, "unknown\ninterrupted\n");
  }
}

TEST_F(Workers, WaitingMembersAreOutOfReachOfJobControlButNotOfSigterm) {
  const Process process(check(hard_model(), {"--jobs", "1"}));
  const std::vector<pid_t> members = freeze(leader_of(process), 3);
  EXPECT_LE(std::ranges::count(members, getpgid(process.id()), getpgid), 1);
  kill(process.id(), SIGTERM);
  EXPECT_EQ(process.wait().status, 3);
}

TEST_F(Workers, AMemberThatDiesCostsOnlyItsOwnAnswer) {
  const std::string model =
      files.write("slow.cfa", R"(main process p { var x : int  init loc a  loc l  error loc e
      a -> l { x := 0 }  l -> l { assume x < 12  x := x + 1 }  l -> e { assume x = 12 } })");
  for (const int signal : {SIGKILL, SIGABRT}) {
    // The first member may answer before the signal reaches it. Then there is nothing to see: try again.
    EXPECT_TRUE(eventually([&] {
      const Process process(check(model, {"--jobs", "1", "--json"}));
      hit_first_member(process, signal);
      const Outcome outcome = process.wait();
      EXPECT_EQ(outcome.status, 1);
      if (outcome.err.empty()) return false;
      EXPECT_THAT(outcome.err, testing::MatchesRegex("hone: worker [^\n]* (crashed|was killed)[^\n]*\n"));
      EXPECT_EQ(Json::parse(
                    outcome.out)["stats"]["counts"][signal == SIGKILL ? "workers.killed" : "workers.crashed"],
                1);
      return true;
    }));
  }
}

TEST_F(Workers, IfEveryMemberCrashesItIsAnInternalFault) {
  const Process process(check(hard_model(), {"--jobs", "8"}));
  const pid_t leader = leader_of(process);
  EXPECT_TRUE(eventually([&] {
    for (const pid_t member : children_of(leader)) hit(member, SIGABRT);
    return state_of(process.id()) == 'Z';
  }));
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.status, 70);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::EndsWith("hone: internal fault: every worker crashed\n"));
}

TEST_F(Workers, TheTimeLimitLeavesNoProcess) {
  for (const char* jobs : {"1", "8"}) {
    const Outcome outcome = Process(check(hard_model(), {"--jobs", jobs, "--timeout", "0.4"})).wait();
    EXPECT_EQ(outcome.out, "unknown\ntime limit reached\n");
    EXPECT_EQ(outcome.err, "");
  }
}

TEST_F(Workers, AKilledLeaderLeavesNoProcess) {
  const Process process(check(hard_model(), {"--jobs", "1"}));
  const pid_t leader = leader_of(process);
  freeze(leader, 3);
  kill(leader, SIGKILL);
  EXPECT_THAT(process.wait().out, StartsWith("unknown\nthe worker was killed"));
}

TEST_F(Workers, NobodyOutlivesAKilledSupervisor) {
  const Process process(check(hard_model(), {"--jobs", "1"}));
  const pid_t leader = leader_of(process);
  std::vector<pid_t> orphans = freeze(leader, 3);
  ASSERT_TRUE(eventually([&] { return count_awake(orphans) <= 1; }));
  orphans.push_back(leader);
  kill(process.id(), SIGKILL);
  EXPECT_EQ(process.wait().status, -SIGKILL);
  for (const pid_t orphan : orphans)
    EXPECT_TRUE(eventually([&] { return waitpid(orphan, nullptr, WNOHANG) == orphan; }));
}

TEST_F(Workers, PastTheMemoryLimitMembersGoOneByOne) {
  const std::string model = files.write("endless.cfa", R"(main process p { var x : int  init loc a  loc l
      error loc e  a -> l { x := 0 }  l -> l { x := x + 1 }  l -> e { assume x < 0 } })");
  const Outcome outcome =
      Process(check(model, {"--domain", "expl", "--jobs", "8", "--memory", "80", "--json"})).wait();
  const Json report = Json::parse(outcome.out);
  EXPECT_EQ(report["reason"], "memory limit reached");
  EXPECT_GE(report["stats"]["counts"]["workers.killed"], 1);
  EXPECT_THAT(outcome.err, HasSubstr("was killed at the memory limit"));
}

}  // namespace
}  // namespace hone
