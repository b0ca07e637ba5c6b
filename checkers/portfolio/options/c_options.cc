#include "hone/checkers/portfolio/options/option_rows.h"
#include "hone/formalisms/c/faults.h"

namespace hone::detail::rows {
namespace {

std::set<c::Check> checks(std::string_view list) {
  const std::span<const std::string_view> names = c::detail::check_names();
  std::set<c::Check> chosen;
  for (const std::string& word : std::vector<std::string>(absl::StrSplit(std::string(list), ','))) {
    const auto named = std::ranges::find_if(
        names, [&](std::string_view name) { return is_spelled({std::string(name)}, word); });
    if (named != names.end()) {
      chosen.insert(static_cast<c::Check>(named - names.begin()));
    } else if (is_spelled({"all", "true"}, word)) {
      chosen.merge(c::detail::default_checks());
    } else if (!is_spelled({"none", "false"}, word)) {
      throw std::invalid_argument("all, none, or some of " +
                                  absl::StrJoin(std::vector<std::string>(names.begin(), names.end()), ", "));
    }
  }
  return chosen;
}

}  // namespace

std::vector<OptionInfo> c_rows() {
  OptionInfo checked =
      row(Group::C, "checks", "[LIST]",
          "What fails besides assertions: all (the default), none, or some of overflow, "
          "division, shift, bounds, null, free, scope, member, const, alignment, overlap, "
          "vla, unreachable, library, race, deadlock; and, which are not part of all, leak, "
          "cleanup, unsigned-overflow, "
          "conversion, pointer-overflow, pointer-primitive, float-overflow, nan, termination",
          HONE_FIELD(read.c.semantics.checks), checks);
  checked.if_bare = "all";
  return {
      list_of("include-dir I", "FOLDER", "Search it for headers; may be repeated",
              HONE_FIELD(read.c.arguments), "-I"),
      list_of("define D", "NAME[=VALUE]", "Define a macro; may be repeated", HONE_FIELD(read.c.arguments),
              "-D"),
      list_of("cflag", "FLAG", "A flag for the compiler, as in --cflag=-std=c99; may be repeated",
              HONE_FIELD(read.c.flags), ""),
      list_of("link", "FILE", "A further file of the program, if it is not given as an argument",
              HONE_FIELD(read.c.more_files), ""),
      row(Group::C, "entry", "FUNCTION", "Where the program starts (default: main)", HONE_FIELD(read.c.entry),
          text),
      one_of<c::DataModel>(Group::Compiler, "data-model", "The sizes of the types; by default, the host's",
                           HONE_FIELD(read.c.data_model),
                           {{"lp64", c::DataModel::Lp64, "long and pointers have 64 bits"},
                            {"ilp32", c::DataModel::Ilp32, "they have 32"}}),
      checked,
      row(Group::C, "memory-model", "MODEL",
          "For threads: sc, tso, rc11, or a file in the cat language. By default rc11 if some atomic "
          "operation is weaker than seq_cst, and otherwise sc",
          HONE_FIELD(read.memory_model), text),
      row(Group::C, "malloc-may-fail", "", "Let malloc and calloc return null",
          HONE_FIELD(read.c.semantics.malloc_may_fail), truth),
      one_of<std::optional<c::Integers>>(
          Group::C, "integers", "How integers are written; each way is exact", HONE_FIELD(read.c.integers),
          {{"both", std::nullopt, "side by side"},
           {"math", c::Integers::Mathematical, "as mathematical integers, with wrap-around"},
           {"bits", c::Integers::BitVectors, "as bit-vectors"}}),
      row(Group::COutput, "harness", "OUT",
          "Write a C file that, compiled with the program, runs into the failure", HONE_FIELD(harness_file),
          text),
      row(Group::COutput, "unreached", "", "Also list the lines that no run reaches",
          HONE_FIELD(read.c.marks_lines), truth),
      optional_output(Group::Sarif, "sarif",
                      "Write the results as SARIF 2.1.0; without OUT, to standard output",
                      HONE_FIELD(sarif_file), {".c", ".i", ".h", "compile_commands.json"}),
      optional_output(Group::Contracts, "emit-tests",
                      "Write C calls with each witness, and each range's edges and nominal value",
                      HONE_FIELD(tests_file), {}),
  };
}

}  // namespace hone::detail::rows
