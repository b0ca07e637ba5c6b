#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "hone/formalisms/source.h"

namespace hone::sysml {

namespace detail {
struct Element;
}

/// Something that can be verified by itself.
struct Scope {
  enum class Kind : std::uint8_t { Part, Variation, StateMachine, Requirement, Case, Package };

  std::string name;  ///< Qualified, as `--scope` takes it.
  Kind kind = Kind::Part;
  bool has_checks = true;  ///< False for a state machine that needs a requirement to be named.
};

/// Such as `state machine`.
std::string_view to_string(Scope::Kind kind);

/// SysML v2 texts that refer to each other. Copies are cheap.
class Model {
 public:
  /// The `library` is referred to, but not verified. Throws `InputError` on a syntax error.
  explicit Model(std::vector<Source> sources, std::vector<Source> library = {});
  /// A folder stands for all the `.sysml` files within it.
  static Model from_files(std::span<const std::string> paths, std::span<const std::string> library = {});

  /// In the order of the text.
  std::vector<Scope> scopes() const;
  /// The names of the sources, and then of the library's.
  std::vector<std::string> files() const;

 private:
  friend struct ModelAccess;
  struct Content;
  std::shared_ptr<const Content> content_;
};

}  // namespace hone::sysml
