#include "hone/solver/backends/detail/z3/api.h"

#include <mutex>
#include <new>
#include <string>

#include "hone/core/budget.h"
#include "hone/core/diagnostics.h"

namespace hone::detail::z3 {

void require_success(Z3_context z3) {
  const Z3_error_code code = Z3_get_error_code(z3);
  if (code == Z3_MEMOUT_FAIL) throw Interrupted(Limit::Memory);
  if (code != Z3_OK)
    throw Unsupported(std::string("what Z3 refuses with '") + Z3_get_error_msg(z3, code) + "'");
}

OwnedContext::OwnedContext() {
  // Z3 4.8.12 takes this setting only for the whole process.
  static std::once_flag once;
  std::call_once(once, Z3_global_param_set, "model.compact", "false");
  z3_ = Z3_mk_context_rc(nullptr);
  if (z3_ == nullptr) throw std::bad_alloc();
  Z3_set_error_handler(z3_, nullptr);
}

Settings::Settings(Z3_context z3) : z3_(z3), params_(z3, Z3_mk_params(z3)) {}

void Settings::flag(const char* name, bool value) {
  Z3_params_set_bool(z3_, params_, Z3_mk_string_symbol(z3_, name), value);
}

void Settings::number(const char* name, unsigned value) {
  Z3_params_set_uint(z3_, params_, Z3_mk_string_symbol(z3_, name), value);
}

void Settings::word(const char* name, const char* value) {
  Z3_params_set_symbol(z3_, params_, Z3_mk_string_symbol(z3_, name), Z3_mk_string_symbol(z3_, value));
}

void Settings::apply_to(Z3_solver solver) const {
  Z3_solver_set_params(z3_, solver, params_);
  require_success(z3_);
}

void Settings::apply_to(Z3_fixedpoint engine) const {
  Z3_fixedpoint_set_params(z3_, engine, params_);
  require_success(z3_);
}

Z3_decl_kind kind_of(Z3_context z3, Z3_ast ast) {
  return Z3_is_app(z3, ast) ? Z3_get_decl_kind(z3, function_of(z3, ast)) : Z3_OP_INTERNAL;
}

Z3_func_decl function_of(Z3_context z3, Z3_ast application) {
  return Z3_get_app_decl(z3, Z3_to_app(z3, application));
}

std::vector<Z3_ast> arguments_of(Z3_context z3, Z3_ast application) {
  Z3_app app = Z3_to_app(z3, application);
  std::vector<Z3_ast> arguments(Z3_get_app_num_args(z3, app));
  for (unsigned i = 0; i < arguments.size(); ++i) arguments[i] = Z3_get_app_arg(z3, app, i);
  return arguments;
}

Ast evaluated(Z3_context z3, Z3_model model, Z3_ast ast) {
  Z3_ast result = nullptr;
  if (!Z3_model_eval(z3, model, ast, true, &result)) throw Unsupported("a term that Z3 cannot evaluate");
  return {z3, result};
}

Ast quantified(Z3_context z3, bool universal, std::span<const Ast> constants, Z3_ast body) {
  if (constants.empty()) return {z3, body};
  std::vector<Z3_app> binders;
  for (const Ast& constant : constants) binders.push_back(Z3_to_app(z3, constant));
  const auto count = static_cast<unsigned>(binders.size());
  return {z3, Z3_mk_quantifier_const(z3, universal, 1, count, binders.data(), 0, nullptr, body)};
}

}  // namespace hone::detail::z3
