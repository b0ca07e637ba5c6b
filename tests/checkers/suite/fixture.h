#pragma once

#include <filesystem>
#include <sstream>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "hone/tests/support/process.h"

namespace hone::test {

/// Runs `hone suite` in a scratch folder. The tool `script` runs each task as a shell script.
class Suite : public testing::Test {
 public:
  static constexpr const char* kScript =
      " --tool 'script=sh {task}' --safe 'script=^yes$' --unsafe 'script=^no$' ";

  std::vector<std::string> shell_words(const std::string& command) const {
    return {"/bin/sh",   "-c",           R"(cd "$1"; HONE=$0; MODELS=$2; )" + command,
            HONE_BINARY, files.path(""), std::string(HONE_SOURCE_DIR) + "/examples/models"};
  }
  Outcome shell(const std::string& command) const { return Process(shell_words(command)).wait(); }
  Outcome suite(const std::string& arguments) const { return shell("exec \"$HONE\" suite " + arguments); }
  Outcome scripts(const std::string& arguments) const { return suite(kScript + arguments); }

  void write(const std::string& name, const std::string& content) const {
    std::filesystem::create_directories(std::filesystem::path(files.path(name)).parent_path());
    files.write(name, content);
  }
  std::string read(const std::string& name) const { return read_file(files.path(name)); }

  std::vector<nlohmann::json> records(const std::string& name = "hone-results.jsonl") const {
    std::vector<nlohmann::json> all;
    std::istringstream lines(read(name));
    for (std::string line; std::getline(lines, line);) all.push_back(nlohmann::json::parse(line));
    return all;
  }
  /// The fields of each record, joined by spaces, in order.
  std::vector<std::string> sorted(std::initializer_list<const char*> fields) const {
    std::vector<std::string> rows;
    for (const nlohmann::json& record : records()) {
      std::string& row = rows.emplace_back();
      for (const char* field : fields) row += (row.empty() ? "" : " ") + record.at(field).get<std::string>();
    }
    std::ranges::sort(rows);
    return rows;
  }

  Scratch files;
};

}  // namespace hone::test
