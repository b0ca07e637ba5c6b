#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hone/formalisms/file_observer.h"

namespace hone::c {

enum class DataModel : std::uint8_t { Ilp32, Lp64 };

/// The properties of SV-COMP that hone checks.
enum class Property : std::uint8_t {
  UnreachCall,
  ValidMemsafety,
  ValidMemcleanup,
  NoOverflow,
  NoDataRace,
  Termination
};

/// What a proof in the style of CBMC does to the program. docs/cbmc.md has the flags.
struct Proof {
  static constexpr std::uint32_t kUsualObjectBits = 8;

  /// `__CPROVER__` is defined, and the files are linked as by `goto-cc`.
  bool is_for_cbmc = false;
  std::set<std::string> removed_bodies = {};
  std::map<std::string, std::string> replaced_calls = {};
  std::set<std::string> enforced = {};  ///< These two are functions with a contract.
  std::set<std::string> replaced = {};
  bool applies_loop_contracts = false;
  bool has_unknown_statics = false;
  std::optional<std::uint32_t> object_bits = {};

  bool operator==(const Proof&) const = default;
};

/// What to compile, and what counts as a failure.
struct Task {
  struct File {
    std::string path;
    std::optional<std::string> text = {};     ///< If it is not to be read from `path`.
    std::vector<std::string> arguments = {};  ///< For the compiler: `-I`, `-D` and the like.
    bool is_stub = false;                     ///< Its definitions replace those of other files.
  };
  std::vector<File> files;
  std::optional<DataModel> data_model =
      {};  ///< By default, that of the target in the arguments, or the host's.
  std::string entry = "main";
  /// Calling one of these is a failure.
  std::vector<std::string> error_functions = {"reach_error", "__VERIFIER_error"};
  /// Whether a failing `assert` is one too. Otherwise it ends the program, like `abort`.
  bool assertions = true;
  /// With one, the program means what it does in SV-COMP: nothing outside it writes its globals.
  std::optional<Property> property = {};
  FileObserver observer = {};
  Proof proof = {};
  bool marks_lines = false;  ///< So that a query can ask which lines are reached.
  /// A bit for each `ir::Fault` that is looked for only on demand. `Model::read` sets them from its checks.
  std::uint64_t demanded_faults = 0;
  bool checks_deadlock = false;  ///< It sets this too.
};

}  // namespace hone::c
