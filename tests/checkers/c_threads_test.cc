// C programs with threads. The verdicts are those of C11 and POSIX.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/tests/checkers/c_programs.h"

namespace hone {
namespace {

using testing::HasSubstr;

class CThreads : public test::CPrograms {
 public:
  /// `main` runs `own` beside a thread `t` that runs `other`, and `after` when that has been joined.
  struct Pair {
    std::string shared;
    std::string other;
    std::string own = {};
    std::string after = {};
    std::string before = {};
  };

  static std::string verdict(const Pair& program, Options options = {}) {
    return test::answer_for(
               "#include <assert.h>\n#include <errno.h>\n#include <pthread.h>\n#include <stdatomic.h>\n"
               "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n"
               "#define LOCKED(code) pthread_mutex_lock(&m); code; pthread_mutex_unlock(&m);\n"
               "pthread_mutex_t m; pthread_cond_t c; " +
                   program.shared + "\nvoid* run(void* given) { " + program.other +
                   " return 0; }\nint main(void) { pthread_t t; void* result; " + program.before +
                   " pthread_create(&t, 0, run, 0); " + program.own + " pthread_join(t, &result); " +
                   program.after + " }\n",
               std::move(options))
        .verdict;
  }
  static Options checking(const std::string& checks) { return {{"checks", checks}, {"engine", "ordering"}}; }
};

TEST_F(CThreads, AVolatileVariableThatThreadsWriteChangesOnlyIfItIsHandedOut) {
  const Pair counter{"volatile int n;", "LOCKED(n++)", "LOCKED(n++)", "assert(n == 2);"};
  EXPECT_EQ(verdict(counter), "safe");
  EXPECT_EQ(verdict({"extern volatile int n;", "", "", "n = 2; assert(n == 2);"}), "unsafe");
  EXPECT_EQ(verdict({"volatile int status = 1;", "", "", "assert(status == 1);"}), "unsafe");
  EXPECT_EQ(
      verdict({"volatile int n; extern volatile int *hook;", "", "", "hook = &n; n = 1; assert(n == 1);"}),
      "unsafe");
  EXPECT_EQ(verdict({"_Thread_local volatile int n;", "n = 1;", "", "assert(n == 0);"}), "safe");
}

TEST_F(CThreads, AdjacentBitFieldsAreOneLocation) {
  EXPECT_EQ(verdict({"struct { unsigned a : 8, b : 8; } g;", "g.a = 1;", "g.b = 1;"}, checking("race")),
            "unsafe");
  EXPECT_EQ(verdict({"struct { unsigned a : 8, : 0, b : 8; } g;", "g.a = 1;", "g.b = 1;"}, checking("race")),
            "safe");
}

TEST_F(CThreads, LibraryCallsRaceWithWhatTheyTouch) {
  for (const char* call : {"fwrite(text, 1, 2, stdout);", "write(1, text, 2);", "read(0, text, 2);",
                           "memset(text, 0, 2);", "snprintf(text, 2, \"b\");"})
    EXPECT_EQ(verdict({"char text[4] = \"a\";", call, "text[0] = 'c';"}, {{"checks", "race"}}), "unsafe")
        << call;
  EXPECT_EQ(verdict({"char a[] = \"x y\", b[] = \"x y\";", "strtok(a, \" \");", "strtok(b, \" \");"},
                    {{"checks", "race"}}),
            "unsafe");
}

TEST_F(CThreads, AFreeNeedsOrderUnderRc11) {
  for (const auto& [order, expected] : {std::pair{"relaxed", "unsafe"}, {"acq_rel", "safe"}}) {
    const std::string drop =
        std::string("int v = p->v; if (atomic_fetch_sub_explicit(&p->users, 1, memory_order_") + order +
        ") == 1) free(p);";
    EXPECT_EQ(verdict({"struct { atomic_int users; int v; }* p;", drop, drop, "",
                       "p = malloc(sizeof *p); atomic_init(&p->users, 2); p->v = 1;"}),
              expected)
        << order;
  }
}

TEST_F(CThreads, MisuseOfThreadsAndLocksFails) {
  const Options library = checking("library");
  EXPECT_EQ(verdict({"", ""}, library), "safe");
  EXPECT_EQ(verdict({"", "", "pthread_join(t, 0);"}, library), "unsafe");
  EXPECT_EQ(verdict({"", "", "pthread_detach(t);"}, library), "unsafe");
  EXPECT_EQ(verdict({"", "", "", "pthread_mutex_destroy(&m); pthread_mutex_lock(&m);"}, library), "unsafe");
  EXPECT_EQ(verdict({"", "LOCKED()", "pthread_mutex_destroy(&m);"}, library), "unsafe");
  EXPECT_EQ(verdict({"", "", "", "pthread_mutex_destroy(&m); pthread_mutex_trylock(&m);"}, library),
            "unsafe");
  EXPECT_EQ(verdict({"pthread_barrier_t b;", "pthread_barrier_wait(&b);", "pthread_barrier_destroy(&b);", "",
                     "pthread_barrier_init(&b, 0, 2);"},
                    library),
            "unsafe");
  EXPECT_EQ(verdict({"pthread_barrier_t b;", "pthread_barrier_wait(&b);",
                     "pthread_barrier_wait(&b); pthread_barrier_destroy(&b);", "",
                     "pthread_barrier_init(&b, 0, 2);"},
                    library),
            "safe");
}

TEST_F(CThreads, ThreadLocalStorageEndsWithItsThread) {
  EXPECT_EQ(verdict({"_Thread_local int own;", "own = 5; return &own;", "", "return *(int*)result;"}),
            "unsafe");
}

TEST_F(CThreads, ASharedOperandIsReadOnce) {
  EXPECT_EQ(verdict({"int x = 1;", "x = 2;", "switch (x) { case 2: case 1: break; default: assert(0); }"},
                    checking("none")),
            "safe");
  EXPECT_EQ(verdict({"int a, b = 2, *p = &a;", "p = &b;", "*p += 10;",
                     "assert(a == 10 && b == 2 || a == 0 && b == 12);"},
                    checking("none")),
            "safe");
}

TEST_F(CThreads, AWaitInALoopNeedsNoBound) {
  const std::string wait = "LOCKED(while (!go) pthread_cond_wait(&c, &m))";
  EXPECT_EQ(verdict({"int go;", wait, "LOCKED(go = 1; pthread_cond_signal(&c))"}, checking("all")), "safe");
  EXPECT_EQ(verdict({"int go;", wait, "LOCKED(go = 1)"}, checking("deadlock")), "unsafe");
  EXPECT_EQ(verdict({"int go;", "LOCKED(if (!go) pthread_cond_wait(&c, &m); assert(go))",
                     "LOCKED(go = 1; pthread_cond_signal(&c))"},
                    checking("none")),
            "unsafe");
}

TEST_F(CThreads, ASignalWakesOnlyOneWaiter) {
  for (const auto& [wake, expected] : {std::pair{"signal", "unsafe"}, {"broadcast", "safe"}}) {
    EXPECT_EQ(
        verdict({"int go;", "LOCKED(if (!go) pthread_cond_wait(&c, &m))",
                 std::string("pthread_t u; pthread_create(&u, 0, run, 0); LOCKED(go = 1; pthread_cond_") +
                     wake + "(&c))",
                 "pthread_join(u, 0);"},
                checking("deadlock")),
        expected)
        << wake;
  }
}

TEST_F(CThreads, ALockThatDoesNotStartFreeCanDeadlock) {
  const auto taking = [](const char* before) {
    return verdict(
        {"pthread_mutex_t* p, copy;", "pthread_mutex_lock(p); pthread_mutex_unlock(p);", "", "", before},
        checking("deadlock"));
  };
  EXPECT_EQ(taking("p = malloc(sizeof *p);"), "unsafe");
  EXPECT_EQ(taking("p = malloc(sizeof *p); pthread_mutex_init(p, 0);"), "safe");
  EXPECT_EQ(taking("p = &copy; LOCKED(copy = m)"), "unsafe");
}

TEST_F(CThreads, ASpinLockMustBeInitialised) {
  const std::string count = "pthread_spin_lock(&s); n++; pthread_spin_unlock(&s);";
  EXPECT_EQ(verdict({"pthread_spinlock_t s; int n;", count, count}), "unsafe");
  EXPECT_EQ(verdict({"pthread_spinlock_t s; int n;", count, count,
                     "assert(n == 2); pthread_spin_destroy(&s);", "pthread_spin_init(&s, 0);"}),
            "safe");
}

TEST_F(CThreads, AConditionVariableMayGoOnceItsWaitersAreWoken) {
  EXPECT_EQ(verdict({"pthread_cond_t* p; int go; struct timespec end;",
                     "LOCKED(if (!go) pthread_cond_timedwait(p, &m, &end))",
                     "LOCKED(go = 1; pthread_cond_broadcast(p)) pthread_cond_destroy(p); free(p);", "",
                     "p = malloc(sizeof *p); pthread_cond_init(p, 0);"}),
            "safe");
}

TEST_F(CThreads, ATryThatFailsOrdersNothing) {
  EXPECT_EQ(verdict({"int x;", "x = 1; LOCKED()",
                     "if (pthread_mutex_trylock(&m)) x = 2; else pthread_mutex_unlock(&m);"},
                    {{"checks", "race"}}),
            "unsafe");
}

TEST_F(CThreads, ExitHandlersAfterTheEndOfTheFirstThreadAreUnknown) {
  EXPECT_THAT(verdict({"void last(void) { assert(0); }", "", "atexit(last); pthread_exit(0);"}),
              HasSubstr("exit handlers"));
}

TEST_F(CThreads, ATimedWaitRefusesWhatIsNoTime) {
  const std::string wait = "LOCKED(assert(pthread_cond_timedwait(&c, &m, &end) != EINVAL))";
  const std::string now = "clock_gettime(CLOCK_REALTIME, &end); ";
  EXPECT_EQ(verdict({"struct timespec end;", now + "end.tv_sec++; " + wait}, checking("none")), "safe");
  EXPECT_EQ(verdict({"struct timespec end;", now + "end.tv_nsec += 1000; " + wait}, checking("none")),
            "unsafe");
}

TEST_F(CThreads, ACycleOfLocksIsADeadlockWhileOthersGoOn) {
  const auto beside_polling_main = [](const std::string& locking) {
    return verdict({"pthread_mutex_t n; pthread_t u; atomic_int done; void* rival(void* p) { " + locking +
                        " done++; return 0; }",
                    "pthread_mutex_lock(&n); LOCKED(); pthread_mutex_unlock(&n); done++;",
                    "while (done < 2) continue;", "", "pthread_create(&u, 0, rival, 0);"},
                   checking("deadlock"));
  };
  EXPECT_EQ(beside_polling_main("LOCKED(pthread_mutex_lock(&n); pthread_mutex_unlock(&n))"), "unsafe");
  EXPECT_EQ(beside_polling_main("LOCKED(pthread_mutex_trylock(&n) || pthread_mutex_unlock(&n))"), "safe");
}

TEST_F(CThreads, AThreadThatIdlesForEverWakesNobody) {
  EXPECT_EQ(verdict({"int ready;", "for (;;) continue;", "LOCKED(while (!ready) pthread_cond_wait(&c, &m))"},
                    checking("deadlock")),
            "unsafe");
  EXPECT_EQ(verdict({"", "for (;;) continue;"}, checking("deadlock")), "safe");
}

TEST_F(CThreads, ConditionVariablesAndSemaphoresLiveFromInitToDestroy) {
  const std::string allocate = "p = malloc(sizeof *p);";
  EXPECT_EQ(verdict({"pthread_cond_t* p;", "pthread_cond_signal(p);", "", "", allocate}), "unsafe");
  EXPECT_EQ(verdict({"pthread_cond_t* p;", "pthread_cond_signal(p);", "", "pthread_cond_destroy(p);",
                     allocate + "pthread_cond_init(p, 0);"}),
            "safe");
  EXPECT_EQ(verdict({"", "pthread_cond_signal(&c);", "pthread_cond_destroy(&c);"}), "unsafe");
  const std::string semaphore = "\n#include <semaphore.h>\nsem_t s;";
  EXPECT_EQ(verdict({semaphore, "sem_post(&s);", "sem_destroy(&s);", "", "sem_init(&s, 0, 0);"}), "unsafe");
  EXPECT_EQ(
      verdict({semaphore, "sem_post(&s);", "sem_wait(&s); sem_destroy(&s);", "", "sem_init(&s, 0, 0);"}),
      "safe");
}

TEST_F(CThreads, FunctionsThatAreNotThreadSafeRace) {
  EXPECT_EQ(verdict({"", "lrand48();", "lrand48();"}, {{"checks", "race"}}), "unsafe");
  EXPECT_EQ(verdict({"", "getenv(\"A\");", "unsetenv(\"A\");"}, {{"checks", "race"}}), "unsafe");
  EXPECT_EQ(verdict({"", "getenv(\"A\");", "getenv(\"A\");"}, {{"checks", "race"}}), "safe");
  EXPECT_THAT(verdict({"", "putchar_unlocked(1);", "putchar_unlocked(1);"}), HasSubstr("putchar_unlocked"));
}

TEST_F(CThreads, TheMonotonicClockAndExitHandlersHoldAmongThreads) {
  EXPECT_EQ(verdict({"struct timespec a, b;", "clock_gettime(CLOCK_MONOTONIC, &b);", "",
                     "assert(a.tv_sec <= b.tv_sec);", "clock_gettime(CLOCK_MONOTONIC, &a);"},
                    {{"checks", "none"}}),
            "safe");
  EXPECT_EQ(verdict({"int n; void count(void) { n++; } void last(void) { assert(n == 2); }", "atexit(count);",
                     "atexit(count);", "", "atexit(last);"},
                    checking("none")),
            "safe");
}

TEST_F(CThreads, ASignalNeedsItsConditionVariable) {
  EXPECT_EQ(
      verdict({"pthread_cond_t* p;", "pthread_cond_signal(p);", "free(p);", "", "p = calloc(1, sizeof *p);"},
              checking("bounds")),
      "unsafe");
}

TEST_F(CThreads, OnlyAReaderGivesUpAReadLock) {
  const std::string take = "pthread_rwlock_rdlock(&l);";
  const std::string give = "pthread_rwlock_unlock(&l);";
  EXPECT_EQ(verdict({"pthread_rwlock_t l;", give, "", "", take}, checking("library")), "unsafe");
  EXPECT_EQ(verdict({"pthread_rwlock_t l;", take + give, give, "", take}, checking("library")), "safe");
}

TEST_F(CThreads, ADroppedVolatileReadRaces) {
  EXPECT_EQ(verdict({"volatile int n;", "(void)n;", "n = 1;"}, checking("race")), "unsafe");
}

TEST_F(CThreads, TheOlderBuiltinsAreFullBarriers) {
  const auto side = [](const std::string& own, const std::string& other) {
    return "atomic_store_explicit(&" + own + ", 1, memory_order_relaxed); __sync_fetch_and_add(&count_" +
           own + ", 1); saw_" + other + " = atomic_load_explicit(&" + other + ", memory_order_relaxed);";
  };
  EXPECT_EQ(verdict({"atomic_int x, y; int count_x, count_y, saw_x, saw_y;", side("x", "y"), side("y", "x"),
                     "assert(saw_x || saw_y);"}),
            "safe");
}

TEST_F(CThreads, WhatIsNotModelledIsUnknown) {
  EXPECT_THAT(verdict({"_Atomic double d;", "double e = 0; atomic_compare_exchange_strong(&d, &e, 1);"}),
              HasSubstr("compares their bits"));
  EXPECT_THAT(verdict({"", "flockfile(stdout);"}), HasSubstr("flockfile"));
}

TEST_F(CThreads, WhatAFunctionWithoutABodyMayRaceWithIsUnknown) {
  EXPECT_THAT(verdict({"int n; void touch(int*);", "touch(&n);", "n = 1;"}, checking("race")),
              HasSubstr("touch"));
}

}  // namespace
}  // namespace hone
