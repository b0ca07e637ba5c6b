#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "hone/checkers/verilog/tokens.h"

namespace hone::detail {

/// What the declarations of a design tell of its names. It throws `Unsupported` on one that Yosys misreads.
class VerilogDeclarations {
 public:
  /// Of a number, or of a constant by the numbers that define it.
  struct Traits {
    bool is_sized = false;    ///< It may have fewer bits than an integer.
    bool is_integer = false;  ///< It has at least as many.
    bool has_x = false;
    bool has_z = false;
  };
  struct Name {
    enum class Kind : std::uint8_t { Unknown, Signal, Constant, LoopVariable, Member };
    Kind kind = Kind::Unknown;
    std::size_t dimensions = 0;  ///< So many indices select an element of an array.
    std::size_t declared_at = 0;
    bool is_shifted = false;  ///< The range of its bits does not end in 0.
    Traits traits = {};
    bool is_signed = false;
    bool is_in_interface = false;
    bool is_integer = false;  ///< It is an `int` or an `integer`.
  };
  struct Loop {
    std::size_t variable;
    std::size_t body;
    std::size_t end;
  };

  explicit VerilogDeclarations(const VerilogTokens& tokens);

  /// Of the name at that token.
  Name meaning_of(std::size_t index) const;
  bool is_being_declared(std::size_t index) const { return declared_.contains(index); }
  /// Whether a statement starts there that declares variables, and not nets or constants.
  bool begins_variables(std::size_t index) const;
  /// Whether it would be a constant, once Yosys has unrolled the loops around it.
  bool is_constant(std::size_t index) const;
  /// As `meaning_of`, but whether or not a loop is around it.
  Name look_up(std::size_t index) const { return look_up(tokens_[index], scope_of_[index]); }
  /// What the name would mean at that token.
  Name look_up_at(std::string_view name, std::size_t place) const { return look_up(name, scope_of_[place]); }
  Traits traits_of(std::size_t index) const;
  /// For a name that is being declared, the bracket that opens its one packed dimension.
  std::optional<std::size_t> range_of(std::size_t name) const { return declared_.at(name); }
  /// For such a name, its width as an expression that can stand at the other place.
  std::optional<std::string> width_at(std::size_t name, std::size_t place) const;
  bool are_in_one_module(std::size_t one, std::size_t other) const {
    return scopes_[scope_of_[one]].module == scopes_[scope_of_[other]].module;
  }
  bool is_in_head_of_loop(std::size_t index) const { return is_in_head_of_loop_[index]; }
  const std::vector<Loop>& loops() const { return loops_; }

 private:
  struct Type {
    std::size_t unpacked = 0;
    std::size_t packed = 0;
    bool is_struct = false;
    bool is_shifted = false;
    std::optional<std::size_t> range = {};
    bool is_signed = false;
    bool is_integer = false;
  };
  struct Scope {
    std::size_t parent = 0;
    std::size_t module = 0;
    std::map<std::string_view, Name> names = {};
    std::map<std::string_view, Name> within_blocks = {};  // Of a module. The first has those of interfaces.
  };

  void enter_or_leave(std::size_t index);
  bool is_type(std::size_t index) const;
  std::size_t skip_dimensions(std::size_t& index) const;
  bool has_shifted_range(std::size_t index) const;
  /// Whether the name would refer to the same declaration if it stood at the other place.
  bool means_the_same_at(std::size_t name, std::size_t place) const;
  /// With the packed dimensions that follow that token, which it passes over.
  Type read_type(const Type& base, std::size_t& index) const;
  void read_declaration(std::size_t first);
  void declare(std::size_t name, Type type, bool is_constant);
  void read_enumerators(std::size_t open);
  Traits traits_of_value(std::size_t name, const Type& type) const;
  Name look_up(std::string_view name, std::size_t scope) const;
  Name in_a_package(std::string_view name) const;
  void read_typedef(std::size_t keyword);
  void read_loop(std::size_t keyword);

  const VerilogTokens& tokens_;
  std::vector<Scope> scopes_{1};
  std::vector<std::size_t> scope_of_;  // Of each token.
  std::vector<bool> is_loop_variable_;
  std::vector<bool> is_in_head_of_loop_;
  std::vector<Loop> loops_;
  std::map<std::size_t, std::optional<std::size_t>> declared_;  // With the range of each.
  std::map<std::string_view, Type> types_;
  std::map<std::string_view, Name> members_;  // Each stands for all of that name.
  std::map<std::string_view, Name> constants_of_packages_;

  // While it reads.
  std::size_t scope_ = 0;
  std::string_view kind_of_module_;
  std::set<std::size_t> ends_of_structs_;
  std::size_t end_of_constants_ = 0;
  std::size_t name_of_typedef_ = 0;
};

}  // namespace hone::detail
