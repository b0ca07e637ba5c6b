#include "hone/tests/formalisms/random_c.h"

#include <random>
#include <vector>

namespace hone::test {
namespace {

using Choices = std::vector<std::string>;

constexpr const char* kDeclarations = R"(#include <stdlib.h>
#include <string.h>
extern void reach_error(void);
unsigned long long result;
enum colour { RED = -1, GREEN = 7, BLUE };
struct pair { short low; unsigned high; int* link; };
struct packed { unsigned a : 3; int b : 7; unsigned char c; unsigned d : 13; };
union word { unsigned whole; unsigned char bytes[4]; short halves[2]; };
signed char c = -3; unsigned char uc = 200; short s = -700; unsigned short us = 60000; int i = -5, j = 1 << 20;
unsigned u = 4000000000u; long l = -9; unsigned long ul = 77; long long ll = -(1ll << 40);
unsigned long long ull = 1ull << 63; _Bool flag = 1; enum colour hue = BLUE;
int row[4] = {[2] = 5, -6}; unsigned char grid[2][3] = {{1}, "ab"};
struct pair first = {.high = 9, .link = &i}, second = {1, 2, &row[1]}, *either = &first, *heap;
struct packed bits = {5, -20, 3}; union word word = {0x01020304}; int* cursor = row;
double d = 1.5; float f = -0.25f;
static void mix(unsigned long long value) { result = result * 1000003 + value; }
static int twice(short x) { static int calls; return 2 * x + ++calls; }
static int half(short x) { return x / 2; }
static int (*operation)(short) = half;
static unsigned sum(int n, unsigned* total) { unsigned own = n; if (n > 0) sum(n - 1, &own); *total += own; return own; }
static struct pair swapped(struct pair p) { struct pair q = {p.high, p.low, p.link}; p.low = 0; return q; }
)";

constexpr const char* kEnd =
    R"(  mix(c); mix(uc); mix(s); mix(us); mix(i); mix(j); mix(u); mix(l); mix(ul); mix(ll); mix(ull); mix(flag);
  for (int k = 0; k < 4; k++) { mix(row[k]); mix(grid[k / 3][k % 3]); }
  mix(first.low); mix(second.high); mix(heap[1].high); mix(bits.a); mix(bits.b); mix(bits.c); mix(bits.d);
  mix(word.whole); mix(cursor - row); mix(d < f);
  free(heap);
  reach_error();
}
)";

/// Each `$` and a letter in a pattern is a further choice.
class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  std::string program() {
    std::string text = std::string(kDeclarations) + "int main(void) {\n  heap = calloc(2, sizeof *heap);\n";
    for (int n = 0; n < 14; ++n) text += "  " + expand("$S", 4) + "\n";
    return text + kEnd;
  }

 private:
  static Choices choices(char kind, bool deep) {
    switch (kind) {
      case 'T':
        return {"signed char", "unsigned char", "short",     "unsigned short",     "int",  "unsigned",
                "long",        "unsigned long", "long long", "unsigned long long", "_Bool"};
      case 'N': return {"(signed char)", "(unsigned char)", "(short)"};
      case 'U': return {"(unsigned)", "(unsigned long long)"};
      case 'K':
        return {"0",
                "1",
                "2",
                "7",
                "-1",
                "255",
                "256",
                "-128",
                "65535",
                "0x7fffffff",
                "0x80000000",
                "0xf0f0",
                "-9ll",
                "3ul",
                "'a'",
                "GREEN",
                "sizeof(struct pair)"};
      case 'V':
        return {"c",
                "uc",
                "s",
                "us",
                "i",
                "j",
                "u",
                "l",
                "ul",
                "ll",
                "ull",
                "flag",
                "first.low",
                "either->high",
                "*second.link",
                "*cursor",
                "bits.a",
                "bits.b",
                "bits.c",
                "bits.d",
                "word.whole",
                "word.halves[1]",
                "heap[1].high",
                "row[uc & 3]",
                "grid[flag][us % 3]",
                "word.bytes[i & 3]"};
      case 'W': return {"uc", "us", "u", "ull", "c", "s", "bits.a", "bits.b", "either->high", "flag"};
      case 'O': return {"+", "-", "*"};
      case 'B': return {"&", "|", "^"};
      case 'C': return {"<", "<=", ">", ">=", "==", "!=", "&&", "||"};
      case 'E': return deep ? expressions() : Choices{"$V", "$V", "($K)", "hue"};
      default: return deep ? statements() : Choices{"$V = $E;", "mix($E);"};
    }
  }

  static Choices expressions() {
    return {"$V",
            "($N$E $O $N$E)",
            "($U$E $O (unsigned)$E)",
            "($E $B $E)",
            "($E $B ($K))",
            "($E $C $E)",
            "(($T)$E)",
            "(~$E)",
            "(!$E)",
            "(-$N$E)",
            "(-$U$E)",
            "($E ? $E : $E)",
            "((long long)(int)$E / ((int)$E | 1))",
            "($E % (($E & 63) + 1))",
            "($E / 7)",
            "($E % -5)",
            "($U$E << ($E & 31))",
            "($E >> ($E & 15))",
            "($E >> 3)",
            "((unsigned char)$E << 9)",
            "(d $C $E)",
            "(int)($N$E * 0.75)",
            "(either == &second)",
            "(cursor < row + 2)"};
  }

  static Choices statements() {
    return {"$V = $E;",
            "$V = $E;",
            "mix($E);",
            "$W $O= (unsigned char)$E;",
            "$V $B= $E;",
            "$V >>= $E & 7;",
            "mix($W++);",
            "mix(--$W);",
            "if ($E) { $S } else { $S }",
            "for (int k = 0; k < 3; k++) { if ($E) continue; $S if (k > $E) break; }",
            "switch ($E & 7) { case 0: $S case 1 ... 3: $S break; default: $S case 6: $S }",
            "{ __label__ out; if ($E) goto out; $S out:; }",
            "{ int t = ({ $T x = $E; x ? x : 4; }); mix(t); }",
            "if ($E && uc++ > 100) mix(1);",
            "either = $E ? &first : $E ? &second : heap + 1;",
            "cursor = row + ($E & 3);",
            "second.link = $E ? &j : cursor;",
            "first = swapped(second);",
            "heap[1] = *either;",
            "operation = $E ? twice : half;",
            "mix(operation($E));",
            "{ unsigned t = 0; mix(sum($E & 3, &t)); mix(t); }",
            "memset(grid[1], $E, 2);",
            "memcpy(row, row + 2, 2 * sizeof(int));",
            "memcpy(&u, &word, 4);",
            "d = d / 3 + (float)$E;",
            "f = d * f - $E;",
            "{ short a[(uc & 3) + 1]; a[uc & 3] = $E; mix(a[uc & 3] + sizeof a); }",
            "{ int n = $E & 3; do mix(n); while (n--); }"};
  }

  std::string expand(const std::string& pattern, int depth) {
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i] != '$') {
        text += pattern[i];
        continue;
      }
      const Choices options = choices(pattern[++i], depth > 0);
      text += expand(options[random_() % options.size()], depth - 1 - static_cast<int>(random_() % 2));
    }
    return text;
  }

  std::mt19937_64 random_;
};

}  // namespace

std::string random_c_program(std::uint64_t seed) { return Generator(seed).program(); }

}  // namespace hone::test
