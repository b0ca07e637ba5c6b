// What `check_contracts` proves and refutes. In each text, `//!` marks a violated line and `//?` an undecided
// one.

#include "hone/checkers/contracts.h"

#include <set>

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/formalisms/c/front_end_paths.h"

namespace hone {
namespace {

using Lines = std::set<std::uint32_t>;

class Contracts : public testing::Test {
 public:
  void SetUp() override {
    if (c::front::module_paths().empty()) GTEST_SKIP() << "built without Clang";
  }

  static ContractReport check(const std::string& text) {
    Session session;
    const std::string whole = "#include <hone/contracts.h>\n#define R HONE_REFINE\n#line 1\n" + text;
    return check_contracts(session, c::Task{{{"p.c", whole}}}, {{"timeout", "60"}});
  }

  static void expect_as_marked(const std::string& text) {
    const ContractReport report = check(text);
    EXPECT_EQ(lines_of(report.violations), marked(text, "//!"));
    EXPECT_EQ(lines_of(report.undecided), marked(text, "//?"));
    EXPECT_THAT(report.rejections, testing::IsEmpty());
  }

 private:
  static Lines lines_of(const std::vector<c::Diagnostic>& diagnostics) {
    Lines lines;
    for (const c::Diagnostic& each : diagnostics) lines.insert(each.position.line - 3);
    return lines;
  }
  static Lines marked(const std::string& text, const char* mark) {
    Lines lines;
    std::uint32_t number = 0;
    for (const absl::string_view line : absl::StrSplit(text, '\n')) {
      if (++number; absl::StrContains(line, mark)) lines.insert(number);
    }
    return lines;
  }
};

TEST_F(Contracts, CallsAreCheckedAgainstContractsAndNotBodies) {
  expect_as_marked(R"(
R("_ >= 0") int one(void) { return 1; }
void positive(R("_ > 0") int n);
static int two(void) { return 2; }
void by_contract(void) { positive(one()); } //!
void by_body(void) { positive(two()); }
void guarded(int n) { if (n > 0) positive(n); }
R("_ >= n") int climb(R("_ >= 0 && _ < 100") int n) { return n == 99 ? n : climb(n + 1); }
R("_ > n") int slip(R("_ >= 0 && _ < 100") int n) { return n == 99 ? n : slip(n + 1); } //!
)");
}

TEST_F(Contracts, WhatRestsOnTheRecursionOfAnAliasIsUndecided) {
  expect_as_marked(R"c(
HONE_ALIAS("Even(int x) { x == 0 || (x >= 2 && Even(x - 2)) }");
HONE_ALIAS("Implies(int a, int b) { a ? b : 1 }");
HONE_ALIAS("Loop(int x) { Loop(x) }");
void even(R("Even(_)") int n);
void uneven(R("!Even(_)") int n);
void even_if_large(R("Implies(_ > 9, Even(_))") int n);
void natural(R("_ >= 0") int n);
void small(R("_ != 3") int n);
void base(void) { even(0); uneven(1); even_if_large(4); }
void below(void) { even(1); } //!
void deep(void) { even(4); } //?
void deep_negated(void) { uneven(4); } //?
void deep_argument(void) { even_if_large(10); } //?
void known_at_once(R("Even(_)") int n) { natural(n); }
void known_in_depth(R("Even(_)") int n) { small(n); } //?
void endless(R("Loop(_)") int n) { natural(n); } //?
void elsewhere(int n) { natural(n); } //!
struct Pairs { R("Even(_)") int count; };
void read_field(struct Pairs *p) { if (p) natural(p->count); }
void read_in_depth(struct Pairs *p) { if (p) small(p->count); } //?
void write_field(struct Pairs *p) { if (p) p->count = 6; } //?
void write_through(struct Pairs *p) { if (p) { int *q = &p->count; *q = 6; } } //?
)c");
}

TEST_F(Contracts, AnAliasWithinItselfIsTheMacroOfThatName) {
  expect_as_marked(R"c(
#define Fits(x) ((x) < 10)
HONE_ALIAS("Fits(int x) { x >= 0 && Fits(x) }");
void digit(R("Fits(_)") int n);
void nine(void) { digit(9); }
void ten(void) { digit(10); } //!
)c");
}

TEST_F(Contracts, EveryViolationOfAFunctionIsReported) {
  expect_as_marked(R"(
void positive(R("_ > 0") int n);
R("_ < 10") int f(int a, int b) {
  positive(a); //!
  positive(1);
  positive(b); //!
  positive(0); //!
  positive(a); //!
  if (a == 12345) return 10; //!
  return 9;
}
)");
}

TEST_F(Contracts, UndefinedBehaviourIsAnObligationOnlyUnderAContract) {
  expect_as_marked(R"(
R("_ >= 0") int magnitude(int v) { return v < 0 ? -v : v; } //!
R("_ >= 0") int careful(R("_ > -2147483648") int v) { return v < 0 ? -v : v; }
int plain(int a, int b) { return a / b; }
int ratio(R("_ >= 0") int a, int b) { return a / b; } //!
unsigned shifted(R("_ <= 32") unsigned by) { return 1u << by; } //!
int table[4];
int entry(R("0 <= _ && _ <= 4") int i) { return table[i]; } //!
int inside(R("0 <= _ && _ < 4") int i) { return table[i]; }
int through(int *p, R("_ == 0") int n) { return *p * n; }
)");
}

TEST_F(Contracts, PredicatesDoNotWrapButCodeDoes) {
  expect_as_marked(R"(
R("_ == a + b") unsigned sum(unsigned a, unsigned b) { return a + b; } //!
R("_ == a + b") unsigned fits(unsigned a, R("a + _ <= 4294967295") unsigned b) { return a + b; }
R("_ > -1") unsigned long long any(unsigned long long a) { return a; }
R("_ + 1 > _") int next(int a) { return a; }
R("_ == n") char narrow(int n) { return n; } //!
R("_ >= 0.0 && _ <= 1.0") double unit(double x) { return x < 0 ? 0 : x > 1 ? 1 : x; } //!
R("_ >= 0.0 && _ <= 1.0") double sure(double x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
)");
}

TEST_F(Contracts, LoopInvariantsAreInferred) {
  expect_as_marked(R"(
void at(R("0 <= _ && _ < n") int i, int n);
R("_ == 3 * n") int thrice(R("0 <= _ && _ <= 100000") int n) {
  int total = 0;
  while (n-- > 0) total += 3;
  return total;
}
void down(int n) { for (int i = n; i > 0; --i) at(i - 1, n); }
void over(R("_ > 0") int n) { for (int i = n - 1; i >= -1; --i) at(i, n); } //!
)");
}

TEST_F(Contracts, LocalsGlobalsAndTypedefsAreCheckedAtEachWrite) {
  expect_as_marked(R"(
typedef R("0 <= _ && _ <= 100") int Percent;
R("_ >= 1") int size = 1;
R("_ >= 1") int unset; //!
Percent levels[3] = {1, 101, 2}; //!
void positive(R("_ > 0") int n);
void reads(void) { positive(size); }
void shrinks(void) { size--; } //!
void locals(int n) {
  R("_ != 7") int x = 0;
  x = n; //!
  Percent p = 100;
  p += 1; //!
  R("_ > x") long y = x + 1L;
  levels[0] = p;
}
)");
}

TEST_F(Contracts, WritesThroughPointersAreChecked) {
  expect_as_marked(R"(
struct Server { R("0 <= _ && _ <= 65535") int port; int other; };
R("_ >= 0") int count;
void by_arrow(struct Server *s, int n) { s->port = n; } //!
void fine(struct Server *s, struct Server *t) { s->port = t->port; s->other = -1; }
void by_alias(struct Server *s) {
  int *p = &s->port;
  *p = 80;
  *p = -1; //!
}
void either(int which) {
  int local, *p = which ? &count : &local;
  if (!which) *p = -1;
  *p = -2; //!
}
static void put(int *p, int n) { *p = n; } //!
void by_callee(void) { put(&count, -5); }
int *kept;
void escapes(void) { kept = &count; } //?
)");
}

TEST_F(Contracts, APointerThatGainsOrLosesARefinementIsChecked) {
  expect_as_marked(R"(
typedef R("_ > 0") int Pos;
Pos get(Pos *p) { return *p; }
R("_ > 5") int big = 6;
int fine(void) { int z = 1; return get(&z) > get(&big); }
int zero(void) { int z = 0; return get(&z); } //!
int row(void) { int a[2] = {1, 0}; return get(a); } //!
void first(Pos *a) { int *q = a; q[2] = 1; }
void later(Pos *a) { int *q = a; q[2] = 0; } //!
void through(void (*take)(Pos)) { take(0); } //!
)");
}

TEST_F(Contracts, AnInitialiserSeesTheOthers) {
  expect_as_marked(R"(
int limit = 10;
typedef R("_ < limit") int Index;
Index low = 5;
Index high = 15; //!
)");
}

TEST_F(Contracts, AFieldMayDependOnItsSiblings) {
  expect_as_marked(R"(
struct Buffer { R("_ >= 0") int capacity; R("0 <= _ && _ <= capacity") int used; };
void push(struct Buffer *b) { if (b->used < b->capacity) b->used++; }
void force(struct Buffer *b) { b->used = b->capacity + 1L; } //!
void shrink(struct Buffer *b) { b->capacity = 0; } //!
void make(void) { struct Buffer good = {4, 4}; }
void fake(void) { struct Buffer bad = {.capacity = 4, .used = 5}; } //!
)");
}

TEST_F(Contracts, ACalleeForgetsOnlyWhatItMayWrite) {
  expect_as_marked(R"(
void positive(R("_ > 0") int n);
static int g, h;
void spoil(R("_ > 0") int n) { g = -n; }
void fill(int *p, R("_ > 0") int n) { *p = -n; }
void user(void) {
  int a = 1, b = 1;
  g = h = 1;
  spoil(1);
  fill(&a, 1);
  positive(b);
  positive(a); //!
  positive(g); //!
  positive(h);
}
)");
}

TEST_F(Contracts, PredicatesSeeEnumeratorsConstantsAndMacros) {
  expect_as_marked(R"(#include <limits.h>
#include <stdint.h>
enum { LOW = 2 };
static const int kHigh = 9;
#define SIZE ((unsigned char)260)
#define BETWEEN(v, a, b) ((a) <= (v) && (v) <= (b))
void f(R("BETWEEN(_, LOW, kHigh) && _ != SIZE") int n);
void g(R("_ < INT_MAX && _ < SIZE_MAX && _ != 'a'") int n);
void fine(void) { f(2); f(9); g(-1); }
void low(void) { f(1); } //!
void high(void) { f(10); } //!
void size(void) { f(4); } //!
void letter(void) { g(97); } //!
void top(void) { g(INT_MAX); } //!
)");
}

TEST_F(Contracts, WhateverWritesAPlaceThatAPredicateNamesIsChecked) {
  expect_as_marked(R"(void *memset(void *, int, unsigned long);
struct Limits { int most; int other; };
R("_.most > 0") struct Limits limits = {5};
int room[2] = {5, 5}, top = 9;
R("_ <= room[1]") int used;
struct Index { R("_ < top") int at; };
typedef R("_.low <= _.high") struct { int low, high; } Range;
void field(void) { limits.most = 0; } //!
void beside(void) { limits.other = 0; limits.most = 1; room[0] = 0; }
void element(void) { room[1] = -1; } //!
void wiped(void) { memset(&limits, 0, sizeof limits); } //!
void lowered(void) { top--; } //!
void raised(void) { top++; }
void part(Range *r) { r->low = 7; } //!
void widened(Range *r) { r->high++; }
void local(int n) { R("_ < n") long i = n - 1L; n = 0; } //!
)");
}

TEST_F(Contracts, ACalleeWritesThroughWhatItKeptOrCastConstFrom) {
  expect_as_marked(R"(
static int *out;
void keep(R("_ != 0") int *p) { out = p; }
void emit(R("_ >= 0") int v) { if (out) *out = v; }
void clear(R("_ != 0") const int *p) { *(int *)p = 0; }
R("_ > 0") int kept(void) { int x; keep(&x); x = 1; emit(0); return x; } //!
R("_ > 0") int cast(void) { int x = 1; clear(&x); return x; } //!
)");
}

TEST_F(Contracts, NoConversionHidesAWrite) {
  expect_as_marked(R"(void *memcpy(void *, const void *, unsigned long);
typedef R("_ > 0") int Pos;
struct Range { int low; R("_ >= low") int high; };
struct Plain { int a, b; };
void gained(void) { int x = 1; Pos *p = &x; x = 0; } //!
void laundered(Pos *p) { const int *q = p; *(int *)q = 0; } //!
void by_number(Pos *p) { unsigned long u = (unsigned long)p; *(int *)u = 0; } //!
void twice(Pos **p) { int **q = p; **q = 0; } //?
void half(void) { struct Range a = {0, 0}, b = {1, 1}; memcpy(&a, &b, sizeof(int)); } //!
void cast(void) { struct Plain p = {1, 0}; struct Range *r = (struct Range *)&p; } //!
)");
}

TEST_F(Contracts, ACalleeMayHaveFreedWhatItWasGiven) {
  expect_as_marked(R"(void *malloc(unsigned long), free(void *);
void drop(R("_ != 0") int *p) { free(p); }
void use(R("_ > 0") int n) { int *p = malloc(4); drop(p); *p = n; } //?
int late(R("_ != 0") int *p) { free(p); return *p; } //!
struct Box { int *p; long more; };
void renew(R("_ != 0") struct Box *b) { free(b->p); b->p = malloc(4); }
void empty(R("_ != 0") struct Box *b) { free(b->p); }
void inner(R("_ > 0") int n) { int *p = malloc(4); struct Box b = {p}; empty(&b); *p = n; } //?
void small(R("_ > 0") int n) { empty(malloc(8)); } //!
)");
}

TEST_F(Contracts, FreeingMemoryFromOutsideEndsEachCopyOfThePointer) {
  expect_as_marked(R"(void free(void *);
struct Node { struct Node *next; int *data; };
void drop(int *p) { free(p); }
void copy(R("_ != 0") int *p) { int *q = p; free(p); *q = 1; } //!
void original(R("_ != 0") int *p) { int *q = p; free(q); free(p); } //!
void through(R("_ != 0") int *p) { drop(p); *p = 1; } //!
int field(R("_ != 0") struct Node *n) { int *p = n->data; free(p); return *n->data; } //!
void two(R("_ != 0") int *p, int *q) { free(p); *q = 1; free(q); }
void parts(R("_ != 0") struct Node *n) { free(n->data); free(n->next); free(n); }
void list(R("_ != 0") struct Node *n) { while (n) { struct Node *old = n; n = n->next; free(old); } }
void held(R("_ != 0") struct Node *n) { int *p = n->data; free(p); }
void tick(R("_ == 0") int k) {}
void twice(R("_ != 0") struct Node *n) { free(n->data); tick(0); free(n->data); } //!
int *get(void);
int later(R("_ != 0") struct Node *n) { get(); int *p = n->data, *q = p; free(p); return *q; } //!
void deep(R("_ != 0") struct Node *n) { free(n->next->data); *n->next->data = 0; } //!
R("extent(_) >= 1") int *gone(R("_ != 0") int *p) { int *q = p; free(p); return q; } //!
void beside(R("_ != 0") struct Node *n) { free(n->data); if (n->next) n->next->next->data = 0; }
void got(R("_ > 0") int n) { int *p = get(); free(p); }
void refill(R("_ != 0") struct Node *n);
int anew(R("_ != 0") struct Node *n) { int *p = n->data; free(p); refill(n); return *n->data; }
)");
}

TEST_F(Contracts, ACallerAnswersForBuffersThatItsCalleeCopiesBetween) {
  expect_as_marked(R"(void *memcpy(void *, const void *, unsigned long);
void copy(R("extent(_) >= 2") char *to, R("extent(_) >= 2") const char *from) { memcpy(to, from, 2); }
void own(R("_ > 0") int n) { char b[4] = {0}; copy(b, b + 1); } //?
void given(R("extent(_) >= 4") char *p) { copy(p, p + 1); } //?
void renamed(R("extent(_) >= 4") char *p) { char *q = p + 1; memcpy(q, p, 2); } //!
void apart(R("extent(_) >= 2") char *p, R("extent(_) >= 2") char *q) { copy(p, q); }
struct Text { R("extent(_) >= 4") char *data; };
void field(R("_ != 0") struct Text *t) { memcpy(t->data, t->data + 1, 2); } //!
void members(R("_ > 0") int n) { struct { char a[2], b[2]; } s = {0}; copy(s.a, s.b); }
)");
}

TEST_F(Contracts, ACalleeCanHandBackWhatItOnlyReads) {
  expect_as_marked(R"(void *malloc(unsigned long), free(void *);
const int *same(R("_ != 0") const int *p) { return p; }
R("_ == 0") int argument(void) { int x = 0; const int *q = same(&x); if (!q) return 0; int old = *q; x = 1; return *q != old; } //!
static int *kept;
int *get(R("_ == 0") int k) { return kept; }
R("_ == 1") int global(void) { int x = 1; kept = &x; int *q = get(0); if (q) *q = 0; return x; } //!
void keep(R("_ != 0") int *p) { kept = p; }
void drop(R("_ == 0") int k) { free(kept); }
void freed(R("_ == 0") int k) { int *p = malloc(4); keep(p); drop(0); *p = 1; } //?
struct Box { int *p; };
void put(R("_ != 0") struct Box *b, int *p) { b->p = p; }
void empty(R("_ != 0") struct Box *b) { free(b->p); }
void owned(R("_ == 0") int k) { struct Box b = {0}; int *p = malloc(4); put(&b, p); empty(&b); *p = 1; } //?
R("_ != 0") int *cell(R("_ >= 0") int v) { static int own; own = v; return &own; }
R("_ > 0") int stale(void) { int *p = cell(1); if (*p <= 0) return 1; cell(0); return *p; } //!
struct Node { struct Node *next; int value; } *last;
void link(R("_ != 0") struct Node *n) { if (last) last->next = n; }
R("_ == 0") int linked(struct Node *p) { struct Node *n = malloc(sizeof *n); link(n); n->value = 0; if (p->next) p->next->value = 1; return n->value; } //!
)");
}

TEST_F(Contracts, AUnionIsNotTakenAtItsWord) {
  expect_as_marked(R"(
struct Count { R("_ > 0") int n; };
union Any { struct Count count; int raw; };
R("_ > 0") int read(void) { union Any u; u.raw = 0; return u.count.n; } //!
R("_ > 0") int fine(void) { union Any u; u.raw = 0; u.count.n = 1; return u.count.n; }
void copy(struct Count *c) { union Any u = {.raw = 0}; *c = u.count; } //!
)");
}

TEST_F(Contracts, ABufferHasTheExtentThatAContractGivesIt) {
  expect_as_marked(R"(
int last(R("extent(_) >= n") const int *a, R("_ > 0") int n) { return a[n - 1]; }
int past(R("extent(_) >= n") const int *a, R("_ > 0") int n) { return a[n]; } //!
int unstated(const int *a, R("_ > 0") int n) { return a[n - 1]; } //!
int enough(void) { int a[3] = {0}; return last(a + 1, 2); }
int too_few(void) { int a[3] = {0}; return last(a + 1, 3); } //!
struct Text { R("extent(_) >= size") char *data; int size; };
char at(struct Text *t, R("_ >= 0") int i) { return i < t->size ? t->data[i] : 0; }
void free(void *);
void stale(struct Text *t) { free(t->data); } //!
void reset(struct Text *t) { free(t->data); t->data = 0; t->size = 0; }
void destroy(struct Text *t) { free(t->data); free(t); }
void early(struct Text *t, int n) { free(t->data); if (n) return; t->size = 0; } //!
void lent(struct Text *t) { char b[4]; t->data = b; t->size = 4; } //!
char seen(struct Text *t) { free(t->data); char c = at(t, 0); t->size = 0; return c; } //!
void *realloc(void *, unsigned long), *memcpy(void *, const void *, unsigned long);
void moved(R("_ != 0") char *p) { char *q = realloc(p, 8); *p = 0; } //!
void shift(R("extent(_) >= 4") char *p) { memcpy(p, p + 1, 3); } //!
void apart(R("extent(_) >= 4") char *p, R("extent(_) >= 4") char *q) { memcpy(p, q, 3); }
R("extent(_) >= 2") char *local(void) { char b[2], *p = b; return p; } //!
)");
}

TEST_F(Contracts, AResultThatNothingCanMeetProvesNothing) {
  expect_as_marked(R"(
R("_ < n") unsigned below(unsigned n);
R("_ > 0") int none(void) { below(0); return 0; } //?
R("_ < 7") int some(void) { return below(7); }
)");
}

TEST_F(Contracts, TheParametersOfAFunctionPointerCanBeRefined) {
  expect_as_marked(R"(
typedef void (*Take)(R("_ < n") int i, int n);
struct Hooks { void (*on)(R("_ > 0") int n); };
void by_typedef(Take take) { take(1, 1); } //!
void by_field(struct Hooks *h) { h->on(0); } //!
)");
}

TEST_F(Contracts, AStructUnderInitialisationIsCheckedOnceItIsFilledIn) {
  expect_as_marked(R"(void *calloc(unsigned long, unsigned long), *memset(void *, int, unsigned long);
struct Buffer { R("_ > 0") int capacity; R("0 <= _ && _ <= capacity") int used; };
void local(int n) { struct Buffer b; b.capacity = 10; n++; b.used = 0; }
void given(struct Buffer *b) { b->capacity = 10; b->used = 0; }
void wiped(struct Buffer *b) { memset(b, 0, sizeof *b); b->capacity = 10; }
void *made(void) { struct Buffer *b = calloc(1, sizeof *b); if (!b) return 0; b->capacity = 4; return 0; }
void copied(struct Buffer *b, struct Buffer *c) { b->capacity = c->capacity; b->used = c->used; }
void moved(struct Buffer *b) { b->capacity = 3; b->used = b->capacity; }
struct Buffer one = {1, 0};
static int half(void) { return one.used / 2; }
void between(void) { one.used = one.capacity + 1L; one.capacity = half(); } //!
void nested(void) { struct Buffer *b = calloc(1, sizeof *b); if (b) { b->capacity = 4; b->used = 1; } }
void two(void) { struct Buffer a, b; a.capacity = 1; b.capacity = 1; a.used = 1; b.used = 0; }
void other(struct Buffer *c) { struct Buffer b; b.capacity = 1 + c->used++; b.used = 0; } //!
void many(void) { struct Buffer *b = calloc(2, sizeof *b); b->capacity = 1; } //!
void wrong(struct Buffer *b) { b->used = 11; b->capacity = 10; } //!
void *forgot(void) { struct Buffer *b = calloc(1, sizeof *b); b->used = 0; return 0; } //!
)");
}

TEST_F(Contracts, ALaterCallWritesOnlyThroughPointersThatWereKept) {
  expect_as_marked(R"(void *memcpy(void *, const void *, unsigned long);
static int *saved;

void set(R("_ != 0") int *p) { *p = 0; }
void save(R("_ != 0") int *p) { saved = p; }
void copy(R("_ != 0") int *p) { memcpy(&saved, &p, sizeof p); }
void wipe(R("_ > 0") int n) { if (saved) *saved = 0; }
R("_ == 5") int apart(void) { int x, y; set(&x); x = 5; set(&y); return x; }
void sly(R("_ != 0") const int *p) { *(int *)(unsigned long)p = 0; }
R("_ == 5") int through_number(void) { int x = 5; sly(&x); return x; } //!
int scratch(R("_ >= 0") int k) { int t[2]; t[k & 1] = k; return 0; }
R("_ == 5") int beside(R("_ != 0") int *p) { *p = 5; scratch(1); return *p; }
static int shown;
void enrol(int *p), run(R("_ > 0") int n);
void start(void) { enrol(&shown); }
R("_ == 5") int enrolled(void) { shown = 5; run(1); return shown; } //!
R("_ == 5") int again(void) { int x = 5; set(&x); return x; } //!
R("_ == 5") int kept(void) { int x; save(&x); x = 5; wipe(1); return x; } //!
R("_ == 5") int copied(void) { int x; copy(&x); x = 5; wipe(1); return x; } //!
)");
}

TEST_F(Contracts, ADestructorMayFreeWhatHasComeFromOutside) {
  expect_as_marked(R"(void free(void *);
struct Box { int *item; int n; };
static void drop(void *p) { free(p); }
void destroy(R("_ != 0") struct Box *b) { struct Box *same = b; drop(same); }
void empty(R("_ != 0") struct Box *b) { free(b->item); b->item = 0; }
int before(R("_ != 0") struct Box *b) { int n = b->n; destroy(b); return n; }
int after(R("_ != 0") struct Box *b) { destroy(b); return b->n; } //?
int emptied(R("_ != 0") struct Box *b) { empty(b); return b->n; }
static void *same(void *p) { return p; }
static void clear(int **place) { free(*place); *place = 0; }
void by_result(R("_ != 0") int *p) { free(same(p)); }
void by_address(R("_ != 0") int *p) { clear(&p); }
void both(R("_ != 0") int *p, int *q) { free(p); free(q); }
int after_result(R("_ != 0") int *p) { by_result(p); return *p; } //?
int after_address(R("_ != 0") int *p) { by_address(p); return *p; } //?
static void wrap(struct Box *b, int *p) { b->item = p; }
void by_box(R("_ != 0") int *p) { struct Box b; wrap(&b, p); free(b.item); }
int after_box(R("_ != 0") int *p) { by_box(p); return *p; } //?
void by_number(R("_ != 0") int *p) { unsigned long n = (unsigned long)p; free((void *)n); }
int after_number(R("_ != 0") int *p) { by_number(p); return *p; } //?
int after_field(R("_ != 0") struct Box *b) { if (!b->item) return 0; both(b->item, 0); return *b->item; } //?
static int *held;
void hold(int *p) { held = p; }
static int count;
int *counter(void) { return &count; }
R("_ == 1") int untouched(R("_ != 0") int *p) { count = 1; both(p, 0); return count; }
int after_global(R("_ > 0") int n) { if (!held) return 0; by_result(held); return *held; } //?
static int *item_of(struct Box *b) { return b->item; }
void by_getter(R("_ != 0") int *p) { struct Box b = {p}; free(item_of(&b)); }
int after_getter(R("_ != 0") int *p) { by_getter(p); return *p; } //?
void twice(R("_ != 0") int *p) { both(p, p); } //?
)");
}

TEST_F(Contracts, OnlyANullFromOutsideIsTakenNotToBeFollowed) {
  expect_as_marked(R"(
struct Node { struct Node *next; int n; };
int given(int *p, R("_ > 0") int n) { return *p; }
int wiped(int *p, R("_ > 0") int n) { if (n == 3) p = 0; return *p; } //!
void *calloc(unsigned long, unsigned long);
int zeroed(struct Node *l, R("_ >= 0") int n) { struct Node s = {0}; if (n) s.next = l; return s.next->n; } //!
int fresh(struct Node *l, R("_ >= 0") int n) {
  struct Node *s = calloc(1, sizeof *s);
  if (s && n) s->next = l;
  return s ? s->next->n : 0; //!
}
static struct Node *current;
int global(R("_ > 0") int n) { current = 0; return current->n; } //!
int field(struct Node *l, R("_ > 0") int n) { l->next = 0; return l->next->n; } //!
int two(struct Node *l, R("_ > 0") int n) { l->next = current = 0; return current ? 0 : l->next->n; } //!
void pick(R("_ != 0") int **place, int *p) { *place = p; }
int picked(R("_ > 0") int n) { int a = 1, b = 2, *p = &a; pick(&p, &b); return *p; } //?
int other(struct Node *l, struct Node *m, R("_ > 0") int n) { l->next = 0; return m->next->n; }
int bytes(R("extent(_) >= 2") int *p) { return *(int *)((char *)p + 4); } //?
int by_value(const struct Node s, R("_ > 0") int n) { return s.next ? s.next->n : 0; }
void call(void (*hook)(void), R("_ > 0") int n) { hook(); } //?
int second(struct Node *l, R("_ > 0") int n) { struct Node *at = 0; at = l->next; return at->n; }
int last(struct Node *l, R("_ > 0") int n) {
  struct Node *seen = 0;
  do { seen = l; l = l->next; } while (l);
  return seen->n;
}
)");
}

TEST_F(Contracts, AnArgumentMayOverlapAGlobalThatTheCalleeCopiesTo) {
  expect_as_marked(R"(void *memcpy(void *, const void *, unsigned long);
static char line[8];
void put(R("extent(_) >= 4") const char *s) { memcpy(line, s, 4); }
void apart(R("_ > 0") int n) { put("text"); }
void within(R("_ > 0") int n) { put(line + 1); } //?
)");
}

TEST_F(Contracts, WhatCannotBeModelledIsUndecided) {
  const ContractReport report =
      check(R"(R("_ > 0") int f(void) { int x = 1; __asm__("nop" : "+r"(x)); return x; })");
  EXPECT_EQ(report.verdict(), Verdict::Unknown);
  ASSERT_EQ(report.undecided.size(), 1);
  EXPECT_THAT(report.undecided[0].reason, testing::HasSubstr("assembly"));
}

TEST_F(Contracts, AStoredAddressIsNotBlamedOnThePointerThatItIsStoredThrough) {
  const ContractReport report = check(R"(static int fallback; struct Box { int *p; const char **name; };
    void point(R("_ != 0") struct Box **b) { (*b)->p = &fallback; }
    void name(R("_ != 0") struct Box *b) { *b->name = "x"; })");
  EXPECT_THAT(report.violations, testing::IsEmpty());
}

TEST_F(Contracts, AStreamCanBePassedOn) {
  expect_as_marked(R"(#include <stdio.h>
void emit(FILE *out, R("_ >= 0") int k) { fputc('x', out); }
void show(R("_ >= 0") int k) { emit(stdout, k); }
)");
}

TEST_F(Contracts, FurtherArgumentsAreUndecided) {
  const ContractReport report = check(R"(int first(R("_ > 0") int n, ...) {
    __builtin_va_list list; __builtin_va_start(list, n); return __builtin_va_arg(list, int); })");
  EXPECT_EQ(report.verdict(), Verdict::Unknown);
}

TEST_F(Contracts, AContractThatNoCallMeetsIsVacuous) {
  const ContractReport report = check(R"(R("_ > 0") int f(R("_ > 5 && _ < 3") int n) { return 0; })");
  EXPECT_EQ(report.verdict(), Verdict::Safe);
  ASSERT_EQ(report.vacuous.size(), 1);
  EXPECT_EQ(report.vacuous[0].function, "f");
}

}  // namespace
}  // namespace hone
