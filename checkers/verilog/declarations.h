#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "hone/checkers/verilog/tokens.h"

namespace hone::detail {

/// What a design's declarations tell of its names. The scope of a name is taken to be its whole module.
class VerilogDeclarations {
 public:
  explicit VerilogDeclarations(const VerilogTokens& tokens);

  /// How many indices after the name at `index` select an element of an array. After a `.`, the array may be
  /// of any module.
  std::size_t dimensions_of(std::size_t index) const;
  bool is_being_declared(std::size_t index) const { return declared_.contains(index); }
  bool is_genvar(std::size_t index) const {
    return genvars_.contains(scoped(index)) && !signals_.contains(scoped(index));
  }
  bool is_member_of_struct(std::size_t index) const { return members_.contains(tokens_[index]); }
  bool is_task_with_outputs(std::size_t index) const { return writing_tasks_.contains(tokens_[index]); }

 private:
  struct Dimensions {
    std::size_t unpacked = 0;
    std::size_t packed = 0;
  };
  using ScopedName = std::pair<std::size_t, std::string_view>;

  ScopedName scoped(std::size_t index) const;
  bool is_type(std::size_t index) const;
  std::size_t skip_dimensions(std::size_t& index) const;
  void read_declaration(std::size_t type);
  void declare(std::size_t name, Dimensions dimensions);
  void read_typedef(std::size_t keyword);
  void read_task(std::size_t keyword);

  const VerilogTokens& tokens_;
  std::vector<std::size_t> ends_of_modules_;
  std::size_t end_of_struct_ = 0;
  std::size_t name_of_typedef_ = 0;
  std::set<std::size_t> declared_;
  std::map<std::string_view, Dimensions> types_;
  std::map<ScopedName, std::size_t> signals_;  // With their dimensions.
  std::map<std::string_view, std::size_t> signals_anywhere_;
  std::set<ScopedName> genvars_;
  std::set<std::string_view> members_;
  std::set<std::string_view> writing_tasks_;
};

}  // namespace hone::detail
