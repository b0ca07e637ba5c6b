#pragma once

#include <gmock/gmock.h>

#include "hone/formalisms/evidence/evidence.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {

/// Checks the form, and expects the evidence to be accepted after it has passed through its file.
inline Verdict stored_verdict(Workbench& bench, const Form& form, Options options = {}) {
  const Report report = bench.verify(form, options.set("timeout", "60"));
  EXPECT_THAT(report.rejections, testing::IsEmpty());
  if (report.evidence) {
    const Source file("evidence", write_evidence(bench.ctx, form, *report.evidence));
    EXPECT_EQ(bench.judge(form, read_evidence(bench.ctx, form, file)), "accepted");
  }
  return report.verdict;
}

}  // namespace hone::test
