#include "hone/tests/checkers/random_memory_program.h"

#include <random>
#include <vector>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

namespace hone::test {

const char* const kMemoryPrelude = R"(#include <assert.h>
#include <ctype.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define MIX(value) (hash = hash * 31 + (unsigned)(value))
#define SIGN(value) (((value) > 0) - ((value) < 0))
struct record { char tag; int value; short pair[3]; struct record *next; char name[6]; };
union word { uint32_t whole; uint8_t bytes[4]; uint16_t halves[2]; float real; struct { unsigned low : 5, high : 19; }; };
struct message { int length; unsigned char data[]; };
struct __attribute__((packed)) wire { char kind; uint32_t number; };
static struct record renamed(struct record r, char c) { r.name[0] = c; r.value ^= c; return r; }
static int *escaped(int value) { int local = value, *p = &local; return p; }
static int by_value(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }
static void put(void *p, size_t i, int c) { ((unsigned char *)p)[i] = c; }
)";

namespace {

constexpr const char* kStart = R"(  unsigned hash = 1;
  static char global[10] = "static";
  char local[12] = "abc";
  int numbers[3] = {1, -2, 300};
  char *heap = calloc(9, 1);
  union word word = {0x7fc00123};
  struct message *message = calloc(1, sizeof *message + 7);
  struct record first = {'a', 5, {1, 2, 3}, NULL, "one"}, second = {.next = &first}, *chosen = &second, *list = NULL;
)";

/// Bytes that hold no padding and no pointer.
struct Bytes {
  const char* start;
  int size;
};
/// The sanitizers watch both ends of the first three, and the far end of the next three.
constexpr auto kBytes = std::to_array<Bytes>({{"local", 12},
                                              {"heap", 9},
                                              {"(char *)numbers", 12},
                                              {"global", 10},
                                              {"(char *)message->data", 7},
                                              {"(char *)&word", 4},
                                              {"first.name", 6},
                                              {"(char *)second.pair", 6}});

/// `$A` and `$B` are different bytes of the sizes `$S` and `$T`. `$n` fits both, `$i` is an index into `$A`,
/// and `$c` is a byte.
constexpr auto kStatements = std::to_array<const char*>({
    "($A)[$i] = $c;",
    "put($A, hash % $S, $c);",
    "MIX(($A)[hash % $S]);",
    "memcpy($A, $B, $n);",
    "memcpy($A + $S - $n, $B + $T - $n, $n);",
    "memmove($A + 1, $A, $S - 1);",
    "memset($A + $i, $c, $S - $i);",
    "MIX(SIGN(memcmp($A, $B, $n)));",
    "{ uint16_t half; memcpy(&half, $A + $S - 2, 2); MIX(half); }",
    "{ char *at = memchr($A, $c, $S); MIX(at ? at - $A : -1); }",
    R"(strcpy($A, "x$d"); strcat($A, "y"); MIX(strlen($A));)",
    "($B)[$T - 1] = 0; strncpy($A, $B, $S); MIX(strnlen($A, $S));",
    R"(MIX(snprintf($A, $S, "%d:%s", $c, "$d"));)",
    R"(strcpy($A, "-$d$d"); MIX(atoi($A));)",
    "MIX(toupper((unsigned char)($A)[$i]) + !isdigit((unsigned char)*$B));",
    R"(memcpy($A, "z$d+", 3); qsort($A, 3, 1, by_value);)",
    "word.halves[hash % 2] += $c; MIX(word.bytes[$d % 4]);",
    "word.high = hash; word.low--; MIX(word.whole);",
    "{ union word copy; copy.real = word.real; MIX(copy.whole); }",
    "numbers[hash % 3] = word.halves[1] - $c; MIX(numbers[$d % 3]);",
    "{ struct wire *w = (struct wire *)local; w->number += $c; MIX(w->number); }",
    "chosen = hash & 1 ? &first : &second; chosen->pair[$d % 3] = $c; MIX(chosen->value);",
    "second = renamed(*chosen, $c); MIX(second.name[0] + second.value);",
    ("{ struct record *r; for (size_t i = 0; i < sizeof r; i++) ((char *)&r)[i] = ((char *)&chosen)[i]; "
     "MIX(r->tag++); }"),
    ("{ int *member = &chosen->value; MIX(((struct record *)((char *)member - offsetof(struct record, "
     "value)))->pair[1]); }"),
    ("{ uintptr_t address = (uintptr_t)numbers; assert(address % 4 == 0 && *(int *)(address + 4) == "
     "numbers[1]); }"),
    ("for (int i = 0; i < 2; i++) { struct record *r = malloc(sizeof *r); *r = first; r->value = i + $d; "
     "r->next = list; list = r; }"),
    "if (list) { struct record *r = list; list = r->next; MIX(r->value); free(r); }",
    "for (struct record *r = list; r; r = r->next) MIX(r->value);",
    "heap = realloc(heap, 9 + $d); heap = realloc(heap, 9);",
    ("{ struct message *copy = malloc(sizeof *copy + 7); memcpy(copy, message, sizeof *copy + 7); "
     "free(message); message = copy; }"),
    "{ int length = 1 + hash % 3; char vla[length]; memset(vla, $c, sizeof vla); MIX(vla[length - 1]); }",
});

constexpr auto kErrors = std::to_array<const char*>({
    "put($W, $V + hash % 2, $c);",
    "{ char *p = $W; MIX(p[$V]); }",
    "put(hash & 1 ? local : heap, -1, $c);",
    "memset($W + 1, $c, $V);",
    "{ char large[16] = {0}; memcpy(large, $W, $V + 1); MIX(large[0]); }",
    R"(strcpy($W + $V - 2, "$d$d");)",
    "memset($W, 'a', $V); MIX(strlen($W));",
    R"(sprintf($W + $V - 3, "%d", 100 + $c);)",
    "memcpy($A + 1, $A, $S - 1);",
    "chosen->pair[3 + hash % 2] = $c;",
    "free(heap); MIX(heap[$d % 9]);",
    "{ char *old = heap; heap = realloc(heap, 100); *old = $c; }",
    "free(message);",
    "free(heap + 1 + hash % 8);",
    "free(hash & 1 ? local : global);",
    "{ int *p; { int inner = $c; p = &inner; } MIX(*p); }",
    "MIX(*escaped($c));",
    "{ struct record *r = list; while (r) r = r->next; MIX(r->value); }",
    "MIX(*(int *)(heap + 1 + hash % 3));",
    R"(put("literal", $d % 7, $c);)",
    "{ int length = hash % 2 - 1; char vla[length]; MIX(sizeof vla); }",
});

class MemoryProgram {
 public:
  explicit MemoryProgram(std::uint64_t seed) : random_(seed) {}

  std::string make(bool plants_error) {
    const int count = 3 + below(6);
    const int planted = plants_error ? below(count) : -1;
    std::string text = kStart;
    for (int i = 0; i < count; ++i) {
      if (i == planted) text += filled(kErrors.at(below(kErrors.size())));
      text += filled(kStatements.at(below(kStatements.size())));
    }
    return text + filled("for (int i = 0; i < $S; i++) MIX(($A)[i]);") +
           "  free(heap);\n  free(message);\n  return hash;\n";
  }

 private:
  int below(std::size_t bound) { return static_cast<int>(random_() % bound); }

  std::string filled(const char* pattern) {
    const int first = below(kBytes.size());
    const Bytes& a = kBytes.at(first);
    const Bytes& b = kBytes.at((first + 1 + below(kBytes.size() - 1)) % kBytes.size());
    const Bytes& watched = kBytes.at(below(6));
    const std::vector<std::pair<std::string, std::string>> values{
        {"$A", a.start},
        {"$B", b.start},
        {"$W", watched.start},
        {"$S", absl::StrCat(a.size)},
        {"$T", absl::StrCat(b.size)},
        {"$V", absl::StrCat(watched.size)},
        {"$n", absl::StrCat(1 + below(std::min(a.size, b.size)))},
        {"$i", absl::StrCat(below(a.size))},
        {"$c", absl::StrCat(below(256))},
        {"$d", absl::StrCat(below(10))}};
    return "  " + absl::StrReplaceAll(pattern, values) + "\n";
  }

  std::mt19937_64 random_;
};

}  // namespace

std::string random_memory_program(std::uint64_t seed, bool plants_error) {
  return MemoryProgram(seed).make(plants_error);
}

}  // namespace hone::test
