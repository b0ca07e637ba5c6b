#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "hone/checkers/verilog/declarations.h"

namespace hone::detail {

/// The tasks and functions of a design.
class VerilogSubroutines {
 public:
  struct Subroutine {
    std::size_t keyword;
    std::size_t name;
    std::size_t end;
    bool has_outputs = false;
    bool has_wildcards = false;  ///< It is a function with a `casez` or a `casex`.
    std::vector<std::size_t> formals = {};
  };
  struct Argument {
    std::size_t start;
    std::size_t end;
    std::optional<std::string> width;  ///< Of its formal, as an expression that the caller can use.
  };

  VerilogSubroutines(const VerilogTokens& tokens, const VerilogDeclarations& declarations);

  const std::vector<Subroutine>& all() const { return all_; }
  /// Whether that token is the name in a call with arguments.
  bool is_call(std::size_t name) const;
  bool may_have_outputs(std::size_t call) const;
  std::vector<Argument> arguments_of(std::size_t call) const;
  /// The callee, its callees, and so on.
  std::vector<const Subroutine*> reached_by(std::size_t call) const;
  /// The signals from outside it that the callee names, or its callees do.
  std::set<std::string_view> outer_signals_of(std::size_t call) const;

 private:
  Subroutine read(std::size_t keyword) const;
  /// Nothing if several of that name lie in other modules.
  const Subroutine* called_at(std::size_t call) const;

  const VerilogTokens& tokens_;
  const VerilogDeclarations& declarations_;
  std::vector<Subroutine> all_;
  std::map<std::string_view, std::vector<std::size_t>> by_name_;
};

}  // namespace hone::detail
