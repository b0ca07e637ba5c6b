#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "hone/checkers/options.h"

namespace hone::test {

/// Tests that need Clang.
class CPrograms : public testing::Test {
 protected:
  void SetUp() override;
};

struct CAnswer {
  std::string verdict;  ///< The reason, if it is unknown.
  std::vector<std::string> notes;
  std::string explanation;
  std::optional<bool> vacuous;
};

/// Checks the text as the file `t.c`. Evidence that is rejected or not certified fails the test.
CAnswer answer_for(const std::string& text, Options options = {});

/// `body` is that of `main`, from line 2 on, where `n` holds any value. The allocators, `memcpy`, `assert`
/// and a `struct node` are declared.
CAnswer answer(const std::string& body, Options options = {}, const std::string& before = "");

}  // namespace hone::test
