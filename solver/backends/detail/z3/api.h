#pragma once

#include <span>
#include <utility>
#include <vector>

#include <z3.h>

/// Ownership and errors for Z3's C API. Its C++ header leaks references in 4.8.12.
namespace hone::detail::z3 {

/// Throws if the last call failed: `Interrupted` for want of memory, else `Unsupported`.
void require_success(Z3_context z3);

/// A counted reference. Z3 frees a result at its next call, so each must go straight into one of these.
template <class Pointer, auto Retain, auto Release>
class Handle {
 public:
  Handle() = default;
  Handle(Z3_context z3, Pointer result) : z3_(z3), pointer_(result) {
    require_success(z3);
    if (pointer_) Retain(z3_, pointer_);
  }
  Handle(const Handle& other) : z3_(other.z3_), pointer_(other.pointer_) {
    if (pointer_) Retain(z3_, pointer_);
  }
  Handle(Handle&& other) noexcept : z3_(other.z3_), pointer_(std::exchange(other.pointer_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(z3_, other.z3_);
    std::swap(pointer_, other.pointer_);
    return *this;
  }
  ~Handle() {
    if (pointer_) Release(z3_, pointer_);
  }

  operator Pointer() const { return pointer_; }

 private:
  Z3_context z3_ = nullptr;
  Pointer pointer_ = nullptr;
};

inline void retain_sort(Z3_context z3, Z3_sort sort) { Z3_inc_ref(z3, Z3_sort_to_ast(z3, sort)); }
inline void release_sort(Z3_context z3, Z3_sort sort) { Z3_dec_ref(z3, Z3_sort_to_ast(z3, sort)); }
inline void retain_function(Z3_context z3, Z3_func_decl f) { Z3_inc_ref(z3, Z3_func_decl_to_ast(z3, f)); }
inline void release_function(Z3_context z3, Z3_func_decl f) { Z3_dec_ref(z3, Z3_func_decl_to_ast(z3, f)); }

using Ast = Handle<Z3_ast, Z3_inc_ref, Z3_dec_ref>;
using AstVector = Handle<Z3_ast_vector, Z3_ast_vector_inc_ref, Z3_ast_vector_dec_ref>;
using SortHandle = Handle<Z3_sort, retain_sort, release_sort>;
using Function = Handle<Z3_func_decl, retain_function, release_function>;
using Table = Handle<Z3_func_interp, Z3_func_interp_inc_ref, Z3_func_interp_dec_ref>;
using TableEntry = Handle<Z3_func_entry, Z3_func_entry_inc_ref, Z3_func_entry_dec_ref>;
using Model = Handle<Z3_model, Z3_model_inc_ref, Z3_model_dec_ref>;
using Params = Handle<Z3_params, Z3_params_inc_ref, Z3_params_dec_ref>;
using Fixedpoint = Handle<Z3_fixedpoint, Z3_fixedpoint_inc_ref, Z3_fixedpoint_dec_ref>;
using SolverHandle = Handle<Z3_solver, Z3_solver_inc_ref, Z3_solver_dec_ref>;

/// A Z3 context, which reports errors only through `require_success`.
class OwnedContext {
 public:
  OwnedContext();
  ~OwnedContext() { Z3_del_context(z3_); }
  OwnedContext(const OwnedContext&) = delete;
  OwnedContext& operator=(const OwnedContext&) = delete;

  operator Z3_context() const { return z3_; }

 private:
  Z3_context z3_;
};

/// The parameters of a solver.
class Settings {
 public:
  explicit Settings(Z3_context z3);
  void flag(const char* name, bool value);
  void number(const char* name, unsigned value);
  void word(const char* name, const char* value);
  void apply_to(Z3_solver solver) const;
  void apply_to(Z3_fixedpoint engine) const;

 private:
  Z3_context z3_;
  Params params_;
};

/// `Z3_OP_INTERNAL` for a quantifier, a lambda or a bound variable.
Z3_decl_kind kind_of(Z3_context z3, Z3_ast ast);
Z3_func_decl function_of(Z3_context z3, Z3_ast application);
/// They live as long as the application.
std::vector<Z3_ast> arguments_of(Z3_context z3, Z3_ast application);
Ast evaluated(Z3_context z3, Z3_model model, Z3_ast ast);
/// Binds constants in `body`.
Ast quantified(Z3_context z3, bool universal, std::span<const Ast> constants, Z3_ast body);

}  // namespace hone::detail::z3
