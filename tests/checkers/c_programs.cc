#include "hone/tests/checkers/c_programs.h"

#include <gmock/gmock.h>

#include "hone/checkers/c_verifier.h"
#include "hone/checkers/portfolio/options/settings.h"
#include "hone/formalisms/c/evidence.h"
#include "hone/formalisms/c/front_end.h"
#include "hone/formalisms/c/front_end_paths.h"

namespace hone::test {

void CPrograms::SetUp() {
  if (c::front::module_paths().empty()) GTEST_SKIP() << "built without Clang";
}

CAnswer answer_for(const std::string& text, Options options) {
  Session session;
  const c::Task task = c::make_task({{{"t.c", text}}, options.settings().read.property});
  const CReport result = check_c(session, task, options.set("timeout", "60"));
  const Report& report = result.report;
  EXPECT_THAT(report.rejections, testing::IsEmpty()) << text;
  const bool unknown = report.verdict == Verdict::Unknown;
  EXPECT_EQ(report.certified, !unknown) << text;
  return {unknown ? report.reason : std::string(to_string(report.verdict)), result.model.notes(),
          report.evidence ? c::explain(session.ctx, result.model, result.form, *report.evidence) : "",
          result.vacuous};
}

CAnswer answer(const std::string& body, Options options, const std::string& before) {
  constexpr const char* prelude =
      "typedef __SIZE_TYPE__ size_t; void assert(int); int __VERIFIER_nondet_int(void); "
      "void* malloc(size_t); void* calloc(size_t, size_t); void free(void*); int scanf(const char*, ...); "
      "void* memcpy(void*, const void*, size_t); void* memmove(void*, const void*, size_t); "
      "void* realloc(void*, size_t); void* memset(void*, int, size_t); "
      "struct node { int value; struct node* next; }; ";
  return answer_for(prelude + before + " int main(void) { int n = __VERIFIER_nondet_int();\n" + body + "\n}",
                    std::move(options));
}

}  // namespace hone::test
