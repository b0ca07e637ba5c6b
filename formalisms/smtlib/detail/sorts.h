#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "hone/core/context.h"
#include "hone/formalisms/detail/names.h"
#include "hone/formalisms/smtlib/detail/datatypes.h"
#include "hone/formalisms/smtlib/detail/sexpr.h"

namespace hone::detail::smtlib {

/// An index of an identifier such as `(_ BitVec 8)`.
std::uint32_t read_index(const Source& source, const SExpr& index);

/// Reads sorts: the built-in ones, and those that have been given a name.
class SortReader {
 public:
  explicit SortReader(Context& ctx) : ctx_(&ctx) {}

  Sort read(const Source& source, const SExpr& sort) { return read(source, sort, {}, 0); }
  std::vector<Sort> read_list(const Source& source, const SExpr& sorts);
  /// The text of a name must outlive the reader.
  void name(std::string_view name, Sort sort) { named_.insert_or_assign(name, sort); }
  /// Carries out a `define-sort`, whose parts must outlive the reader.
  void define(const Source& source, const SExpr& name, const SExpr& parameters, const SExpr& body);
  /// These two carry out the commands of their names, likewise.
  void declare_datatype(const Source& source, const SExpr& name, const SExpr& declaration);
  void declare_datatypes(const Source& source, const SExpr& heads, const SExpr& declarations);
  /// Makes the datatypes with parameters that have this constructor, where its operands say which.
  void instantiate_for(const Source& source, std::string_view constructor, std::span<const Sort> operands);
  /// Makes a datatype of the context readable.
  void know(Sort datatype);
  const DatatypeFunctions& functions() const { return functions_; }
  bool has_function(std::string_view name) const { return functions_.has(name) || generic_.contains(name); }

 private:
  struct Family {
    SExpr parameters = {};
    SExpr body = {};
    bool is_datatype = false;
    SExpr older_group = {};  ///< In the older syntax, these are named without their arguments.
    absl::flat_hash_map<std::vector<Sort>, Sort> instances = {};
  };

  Sort read(const Source& source, const SExpr& sort, const NameMap<Sort>& parameters, int depth);
  Sort read_name(const Source& source, const SExpr& name, int depth);
  Sort instantiate(const Source& source, const SExpr& name, const std::vector<Sort>& arguments, int depth);

  void add_family(const Source& source, const SExpr& name, const Family& family);
  void add_datatype(const Source& source, const SExpr& name, const SExpr& declaration);
  void infer(const SExpr& pattern, Sort given, const Family& family,
             std::vector<std::optional<Sort>>& arguments) const;
  void complete(const Source& source, std::span<const SExpr> names);
  Sort make_datatype(const Source& source, const SExpr& name, const std::vector<Sort>& arguments,
                     const NameMap<Sort>& parameters, int depth);

  Context* ctx_;
  NameMap<Sort> named_{{"Bool", Sort::boolean()},
                       {"Int", Sort::integer()},
                       {"Real", Sort::real()},
                       {"Float16", Sort::floating(5, 11)},
                       {"Float32", Sort::floating(8, 24)},
                       {"Float64", Sort::floating(11, 53)},
                       {"Float128", Sort::floating(15, 113)}};
  NameMap<Family> families_;
  DatatypeFunctions functions_;
  std::vector<std::pair<Sort, std::vector<Constructor>>> undefined_;
  /// For each constructor of a datatype with parameters, the name of that and its own declaration.
  NameMap<std::vector<std::pair<SExpr, SExpr>>> generic_;
  SExpr older_group_;
  std::vector<Sort> older_arguments_;
};

}  // namespace hone::detail::smtlib
