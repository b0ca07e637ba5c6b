#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "hone/checkers/enumerator/terms.h"
#include "hone/formalisms/contracts/goal.h"

namespace hone::detail {

std::vector<witness::Input> inputs_of(const c::detail::Goal& goal);

/// Collects the calls that `--emit-tests` writes.
class TestCalls {
 public:
  static constexpr std::string_view kFirstLine = "/* Test calls, written by `hone contracts`.";

  /// For each parameter that its contract narrows: the edges and the nominal value, with others that fit.
  void add_ranges(Context& ctx, const c::detail::Goal& goal);
  void add_witness(const c::detail::Goal& goal, const c::Model& model, const Run& run,
                   const c::Diagnostic& diagnostic);
  std::string text(bool with_main) const;

 private:
  /// A parameter without a value gets a pointer to zeros.
  void add(const c::ir::Subject& subject, const std::map<std::string, std::string>& values,
           const std::string& comment);

  std::vector<std::string> heads_;
  std::string calls_;
  std::string calls_of_statics_;
};

}  // namespace hone::detail
