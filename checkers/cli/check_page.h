#pragma once

#include <span>
#include <string>

#include "hone/checkers/output/json.h"
#include "hone/checkers/verifier.h"
#include "hone/formalisms/evidence/commentary.h"

namespace hone::cli {

/// What `hone check --html` writes: the source, and beside it the answer to each query.
class CheckPage {
 public:
  /// Remarks refer to the files by the order in which they were added.
  void add_file(const std::string& name, std::string_view text);
  bool has_files() const { return !files_.empty(); }
  /// `history` is from `ProgressLog`.
  void add_answer(const std::string& query, const Report& report, const detail::Commentary& commentary,
                  const std::string& history, std::span<const std::string> notes = {});
  std::string html(const std::string& model, const Statistics& stats) const;

 private:
  Json files_ = Json::array();
  Json answers_ = Json::array();
};

}  // namespace hone::cli
