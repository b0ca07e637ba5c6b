// Litmus tests and cat models through the binary. The answers are those of herd 7.58.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/tests/support/process.h"

namespace hone {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kStoreBuffering = R"(X86 sb
{ }
 P0          | P1          ;
 MOV [x],$1  | MOV [y],$1  ;
 MOV EAX,[y] | MOV EAX,[x] ;
exists (0:EAX=0 /\ 1:EAX=0))";

class Litmus : public testing::Test {
 public:
  /// A model with a space in it is the text of one.
  std::string answer(const std::string& litmus, const std::string& model = "") const {
    std::vector<std::string> words{HONE_BINARY, "check", files.write("t.litmus", litmus), "--timeout", "60"};
    if (!model.empty())
      words.insert(words.end(), {"--memory-model",
                                 model.find(' ') == std::string::npos ? model : files.write("m.cat", model)});
    const test::Outcome outcome = test::Process(words).wait();
    return outcome.out + outcome.err;
  }

  test::Scratch files;
};

TEST_F(Litmus, AnExchangeOfAPrivateLocationIsStillAFence) {
  EXPECT_THAT(answer(kStoreBuffering), StartsWith("satisfied"));
  EXPECT_THAT(answer(R"(X86 private
{ 0:EBX=1; 1:EBX=1; }
 P0           | P1           ;
 MOV [x],$1   | MOV [y],$1   ;
 XCHG [a],EBX | XCHG [b],EBX ;
 MOV EAX,[y]  | MOV EAX,[x]  ;
exists (0:EAX=0 /\ 1:EAX=0))"),
              StartsWith("not satisfied"));
}

TEST_F(Litmus, ExclusivePairsAreAtomicUnderSequentialConsistency) {
  const std::string increments = R"(AArch64 increments
{ 0:X1=x; 1:X1=x; }
 P0              | P1              ;
 LDXR W0,[X1]    | LDXR W0,[X1]    ;
 ADD W0,W0,#1    | ADD W0,W0,#1    ;
 STXR W2,W0,[X1] | STXR W2,W0,[X1] ;
exists (0:X2=0 /\ 1:X2=0 /\ )";
  EXPECT_THAT(answer(increments + "x=1)", "sc"), StartsWith("not satisfied"));
  EXPECT_THAT(answer(increments + "x=2)", "sc"), StartsWith("satisfied"));
}

TEST_F(Litmus, AReleaseSequenceTakesInLaterStoresOfItsThread) {
  EXPECT_THAT(answer(R"(C sequence
{ }
P0(atomic_int* x, atomic_int* y) {
  atomic_store_explicit(x, 1, memory_order_relaxed);
  atomic_store_explicit(y, 1, memory_order_release);
  atomic_store_explicit(y, 2, memory_order_relaxed);
}
P1(atomic_int* x, atomic_int* y) {
  int r0 = atomic_load_explicit(y, memory_order_acquire);
  int r1 = atomic_load_explicit(x, memory_order_relaxed);
}
exists (1:r0=2 /\ 1:r1=0))"),
              StartsWith("not satisfied"));
}

TEST_F(Litmus, WhatItCannotComputeIsUnknown) {
  EXPECT_THAT(answer(R"(AArch64 carry
{ uint64_t x=4294967295; 0:X1=x; }
 P0           ;
 LDR X0,[X1]  ;
 ADD X0,X0,#1 ;
 STR X0,[X1]  ;
exists (x=0))",
                     "sc"),
              HasSubstr("64-bit values"));
  EXPECT_THAT(answer(R"(C open
{ }
P0(atomic_int* x, atomic_int* y) { int r0 = atomic_load(y) + atomic_load(x); }
exists (0:r0=0))"),
              HasSubstr("whose order C leaves open at 3:"));
}

TEST_F(Litmus, AModelMayLetAReadSeeALaterWrite) {
  const std::string ahead = "X86 ahead\n{ }\n P0 ;\n MOV EAX,[x] ;\n MOV [x],$1 ;\nexists (0:EAX=1)";
  EXPECT_THAT(answer(ahead, "acyclic rfe | co | fr"), StartsWith("satisfied"));
  EXPECT_THAT(answer(ahead, "acyclic po | rf"), StartsWith("not satisfied"));
}

TEST_F(Litmus, DefinitionsJoinedByAndSeeOnlyEarlierOnes) {
  EXPECT_THAT(answer(kStoreBuffering, R"(let kept = po
let kept = po \ (W * R) and with_kept(r) = kept | r
acyclic with_kept(rfe | co | fr))"),
              StartsWith("not satisfied"));
}

TEST_F(Litmus, RecursiveDefinitionsAreLeastFixedPoints) {
  const std::string rest = " | b | (a; a) and b = rfe | co | fr | (b; a)\nirreflexive a";
  EXPECT_THAT(answer(kStoreBuffering, "let rec a = po" + rest), StartsWith("not satisfied"));
  EXPECT_THAT(answer(kStoreBuffering, R"(let rec a = (po \ (W * R)))" + rest), StartsWith("satisfied"));
}

}  // namespace
}  // namespace hone
