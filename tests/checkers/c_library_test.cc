// The models of the C library against the system's.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

#include "hone/tests/checkers/c_programs.h"
#include "hone/tests/support/process.h"

namespace hone {
namespace {

using CLibrary = test::CPrograms;

constexpr const char* kLibraryPrelude = R"(#define _GNU_SOURCE
#include <arpa/inet.h>
#include <assert.h>
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
static char b[24], *end;
static int x, y;
static int sign(int v) { return (v > 0) - (v < 0); }
static int ascending(const void *p, const void *q) { return *(const char *)p - *(const char *)q; }
static int print(const char *format, ...) { va_list all; va_start(all, format); int n = vsnprintf(b, 9, format, all); va_end(all); return n; }
static long sum(int n, ...) { va_list all; va_start(all, n); long s = 0; while (n--) s += va_arg(all, long); va_end(all); return s; }
static int difference(const void *p, const void *q) { return *(const int *)p - *(const int *)q; }
static void bump(int *p) { y = y * 10 + *p; }
static int started;
__attribute__((constructor)) static void start(void) { started = 7; }
)";

/// Each gives a number, and may write `b`, `x`, `y` and `errno`.
constexpr auto kLibraryCalls = std::to_array<const char*>({
    R"(strlen(strcat(strcpy(b, "ab"), "cd")) )",
    R"(stpncpy(strcpy(b, "abcdef"), "x", 3) - b)",
    R"(strlen(strncat(strcpy(b, "a"), "bcd", 2)))",
    R"(sign(strcmp("a\xe0", "ab")) + 3 * sign(strncmp("abc", "abd", 2)) + 9 * sign(strcasecmp("B", "a")))",
    R"((strcpy(b, "abcab"), strrchr(b, 'a') - strchr(b, 'b') + 10 * (strstr(b, "ca") - b) + !strchr(b, 'z')))",
    R"(strspn("aabc", "ab") + 10 * strcspn("aabc", "c"))",
    R"((strcpy(b, ",a,,b"), x = strtok(b, ",") - b, y = strtok(0, ",") - b, !strtok(0, ",")))",
    R"((end = strcpy(b, "a,,b"), strsep(&end, ","), strlen(strsep(&end, ","))))",
    R"((end = strndup("abc", 2), x = end[1] + end[2], free(end), 0))",
    R"((char *)memccpy(b, "abc", 'b', 3) - b)",
    R"(!!isspace('\v') + 2 * !!ispunct('_') + 4 * !!isprint(127) + 8 * !!isalpha(EOF) + 16 * tolower('Q'))",
    R"((strcpy(b, " -0x1fz"), x = strtol(b, &end, 0), end - b))",
    R"(strtol("99999999999999999999", 0, 10))",
    R"(strtoul("-1", 0, 10) / 3 + atoi("12x") + strtol("z", 0, 36))",
    R"((long)(strtod("-1.25", 0) * 100))",
    R"((strcpy(b, "cab"), qsort(b, 3, 1, ascending), (char *)bsearch("c", b, 3, 1, ascending) - b))",
    R"(sprintf(b, "%+05d|%-3x|%#o", -12, 171, 8))",
    R"(snprintf(b, 6, "%.2s%3c%%%lu", "abc", 'd', 77ul))",
    R"(sprintf(b, "%*.*d%hhd", -4, 2, 1, 300))",
    R"(print("%d-%s", 42, "abcdefgh"))",
    R"(sscanf("12 -0x1f", "%d%i", &x, &y))",
    R"(sscanf("ab:123", "%[a-c]:%2d%n", b, &x, &y))",
    R"(sscanf(" ", "%d", &x) + 10 * sscanf("z", "%d", &y))",
    R"(htonl(0x01020304) + ntohs(5) + div(-7, 2).rem + abs(-3))",
    R"(__builtin_clz(5) + 100 * __builtin_ctzl(8) + 1000 * __builtin_popcount(0xf1) + 10000 * ffs(12))",
    R"(__builtin_add_overflow(2147483647, 1, &x) + 2 * __builtin_mul_overflow(-1, 2u, &y))",
    R"(sum(2, 40L, 2L) + started)",
    R"(({ { __attribute__((cleanup(bump))) int p = 1, q __attribute__((cleanup(bump))) = 2; asm volatile("" ::: "memory"); } 0; }))",
});

TEST_F(CLibrary, ComputesWhatTheSystemsDoes) {
  const auto observed = [](const char* call) {
    return absl::StrCat("unsigned long seen = (", call, "); seen = ((seen * 3 + x) * 3 + y) * 3 + errno; ",
                        "for (int i = 0; i < 16; i++) seen = seen * 3 + b[i];");
  };
  std::string all = absl::StrCat(kLibraryPrelude, "int main(void) {\n");
  for (const char* call : kLibraryCalls)
    absl::StrAppend(&all, "{ memset(b, 0, sizeof b); x = y = errno = 0; ", observed(call),
                    R"( printf("%lu ", seen); })", "\n");
  const test::Scratch files;
  const test::Outcome compiled = test::Process({"/usr/bin/cc", "-w", "-fno-builtin", "-o", files.path("all"),
                                                files.write("all.c", all + "}")})
                                     .wait();
  ASSERT_EQ(compiled.status, 0) << compiled.err;
  const std::vector<std::string> native = absl::StrSplit(test::Process({files.path("all")}).wait().out, ' ');
  for (std::size_t i = 0; i < kLibraryCalls.size(); ++i) {
    const test::CAnswer found =
        test::answer_for(absl::StrCat(kLibraryPrelude, "int main(void) { ", observed(kLibraryCalls.at(i)),
                                      " assert(seen == ", native.at(i), "u); }"));
    EXPECT_EQ(found.verdict, "safe") << kLibraryCalls.at(i) << "\n" << found.explanation;
    EXPECT_NE(found.vacuous, true) << kLibraryCalls.at(i);
  }
}

TEST_F(CLibrary, ChecksPreconditionsAndLeavesOpenWhatCDoes) {
  for (const auto& [wrong, right] : std::vector<std::pair<std::string, std::string>>{
           {R"(strcpy(s, "four");)", R"(strcpy(s, "two");)"},
           {R"(strncpy(s, "four", 4); strlen(s);)", R"(strncpy(s, "two", 4); strlen(s);)"},
           {R"(sprintf(s, "%d", argc);)", R"(snprintf(s, 4, "%d", 12345);)"},
           {R"(printf("%s", 1);)", R"(printf("%d", 1);)"},
           {R"(scanf("%4s", s);)", R"(scanf("%3s", s);)"},
           {"fgets(s, 5, stdin);", "if (fgets(s, 4, stdin)) assert(strlen(s) < 4);"},
           {"fread(s, 2, 3, stdin);", "assert(fread(s, 2, 2, stdin) <= 2);"},
           {"s[read(0, s, 4)] = 0;", "ssize_t got = recv(0, s, 3, 0); if (got >= 0) s[got] = 0;"},
           {R"(FILE* f = fopen("f", "r"); fclose(f);)", R"(FILE* f = fopen("f", "r"); if (f) fclose(f);)"},
           {"x = *argv[1];", "if (argc > 1) x = *argv[1]; assert(!argv[argc]);"},
           {R"(assert(strcmp("a", "c") == -1);)", R"(assert(strcmp("a", "c") < 0);)"},
           {R"(rewind(fopen("f", "r"));)", "rewind(stdin);"},
           {"getchar(); assert(errno == 0);", "if (getchar() != EOF) assert(errno == 0);"},
           {R"(strncat(strcpy(s, "a"), s, 1);)", R"(strncat(strcpy(s, "a"), "a", 1);)"},
           {R"(float f; scanf("%d", &f);)", R"(if (scanf("%2i", &x) == 1) assert(x < 100);)"},
           {"int a[3] = {-2000000000, 0, 2000000000}; qsort(a, 3, 4, difference);",
            "int a[3] = {2, 0, 1}; qsort(a, 3, 4, difference);"},
           {R"(warnx("%s", 1);)", R"(warnx("%s", "a");)"},
           {R"(sprintf(s, "%s", strcpy(s, "a"));)", R"(snprintf(s + 2, 2, "%.2s", strcpy(s, "ab"));)"},
           {"assert(stdout == stderr);", "assert(stdout != stderr);"},
           {R"(errno = 0; unlink("f"); assert(!errno);)",
            R"(errno = 0; if (unlink("f") == -1) assert(errno);)"},
           {"pipe(&x);", "int ends[2]; pipe(ends);"},
           {"getcwd(s, 5);", "if (getcwd(s, 4)) assert(*s == '/');"},
           {"assert(__builtin_object_size(s, 0) > 4);", "assert(__builtin_object_size(s, 0) >= 4);"},
           {"sum(2, 1L);", "sum(1, 1L, 2L);"},
           {"__builtin_clz(argc);", "__builtin_clz(argc | 1);"}}) {
    const auto verdict = [](const std::string& code) {
      return test::answer_for(
                 absl::StrCat(kLibraryPrelude, "int main(int argc, char** argv) { char s[4]; ", code, " }"))
          .verdict;
    };
    EXPECT_EQ(verdict(wrong), "unsafe") << wrong;
    EXPECT_EQ(verdict(right), "safe") << right;
  }
}

TEST_F(CLibrary, AResultThatTheSystemMayNeverGiveShowsNoFailure) {
  for (const char* code :
       {"x = 1 / getpagesize();", "if (getchar() == EOF) assert(feof(stdin) || ferror(stdin));",
        "ungetc('a', stdin); assert(getchar() == 'a');", "_Bool on; memset(&on, 2, 1); x = on;"}) {
    EXPECT_THAT(test::answer_for(absl::StrCat(kLibraryPrelude, "int main(void) { ", code, " }")).verdict,
                testing::StartsWith("unsupported: "))
        << code;
  }
}

}  // namespace
}  // namespace hone
