#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hone/formalisms/file_observer.h"

namespace hone::c {

enum class DataModel : std::uint8_t { Ilp32, Lp64 };

/// The properties of SV-COMP that hone checks.
enum class Property : std::uint8_t { UnreachCall, ValidMemsafety, ValidMemcleanup, NoOverflow };

/// What to compile, and what counts as a failure.
struct Task {
  struct File {
    std::string path;
    std::optional<std::string> text = {};     ///< If it is not to be read from `path`.
    std::vector<std::string> arguments = {};  ///< For the compiler: `-I`, `-D` and the like.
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
};

}  // namespace hone::c
