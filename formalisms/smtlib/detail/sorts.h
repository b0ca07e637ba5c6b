#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "hone/core/context.h"
#include "hone/formalisms/detail/names.h"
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

 private:
  struct Family {
    SExpr parameters;
    SExpr body;
    absl::flat_hash_map<std::vector<Sort>, Sort> instances = {};
  };

  Sort read(const Source& source, const SExpr& sort, const NameMap<Sort>& parameters, int depth);
  Sort read_name(const Source& source, const SExpr& name) const;
  Sort instantiate(const Source& source, const SExpr& name, const std::vector<Sort>& arguments, int depth);

  Context* ctx_;
  NameMap<Sort> named_{{"Bool", Sort::boolean()},
                       {"Int", Sort::integer()},
                       {"Real", Sort::real()},
                       {"Float16", Sort::floating(5, 11)},
                       {"Float32", Sort::floating(8, 24)},
                       {"Float64", Sort::floating(11, 53)},
                       {"Float128", Sort::floating(15, 113)}};
  NameMap<Family> families_;
};

}  // namespace hone::detail::smtlib
