#include <optional>
#include <stdexcept>
#include <vector>

#include "hone/core/diagnostics.h"
#include "hone/solver/backends/detail/native.h"
#include "hone/solver/backends/detail/versions.h"
#include "hone/solver/backends/detail/z3/horn.h"
#include "hone/solver/backends/detail/z3/model_reader.h"
#include "hone/solver/backends/z3.h"
#include "hone/solver/backends/z3_for_circuits.h"

namespace hone::detail::z3 {
namespace {

/// Each profile decides every theory. They differ in speed.
enum class Profile : std::uint8_t { Bits, Linear, General, Circuit, CircuitWithArrays };

/// The paths that are worth giving to Spacer.
constexpr bool is_linear_arithmetic(Theories theories) {
  return has_only(theories, kIntegers) || has_only(theories, kReals);
}

Profile profile_for(Theories theories, bool is_for_circuits) {
  if (is_for_circuits && has_only(theories, kBitVectors | kDeep | kArrays | kSmallFill))
    return has_any(theories, kArrays) ? Profile::CircuitWithArrays : Profile::Circuit;
  if (has_any(theories, kNonlinear | kQuantifiers)) return Profile::General;
  return theories != 0 && has_only(theories, kBitVectors | kFloats) ? Profile::Bits : Profile::Linear;
}

Z3_solver solver_of_tactics(Z3_context z3, std::initializer_list<const char*> names) {
  std::vector<Z3_tactic> made;
  const auto keep = [&](Z3_tactic tactic) {
    Z3_tactic_inc_ref(z3, tactic);
    return made.emplace_back(tactic);
  };
  Z3_tactic chain = keep(Z3_tactic_skip(z3));
  for (const char* name : names) chain = keep(Z3_tactic_and_then(z3, chain, keep(Z3_mk_tactic(z3, name))));
  Z3_solver solver = Z3_mk_solver_from_tactic(z3, chain);
  for (Z3_tactic tactic : made) Z3_tactic_dec_ref(z3, tactic);
  return solver;
}

SolverHandle make_solver(Z3_context z3, Profile profile) {
  // On the invariants of circuits, `qfbv` takes two to four times as long as its plain steps.
  SolverHandle solver(z3, profile < Profile::Circuit ? Z3_mk_simple_solver(z3)
                          : profile == Profile::Circuit
                              ? solver_of_tactics(z3, {"simplify", "solve-eqs", "bit-blast", "sat"})
                              : solver_of_tactics(z3, {"qfaufbv"}));
  Settings settings(z3);
  // Otherwise Z3 takes over the program's SIGINT during each check.
  settings.flag("ctrl_c", false);
  // The older simplex takes a third less time on small checks, but is weak at products.
  if (profile == Profile::Linear) settings.number("arith.solver", 2);
  if (profile == Profile::Bits) settings.number("relevancy", 0);
  // An invariant is many small refutations in one, which gain from staying with what they have begun.
  if (profile == Profile::Circuit) {
    settings.word("phase", "basic_caching");
    settings.number("variable_decay", 105);
  }
  settings.apply_to(solver);
  return solver;
}

class Z3Solver final : public NativeSolver {
 public:
  Z3Solver(Library& library, Theories theories, bool is_for_circuits)
      : library_(library),
        z3_(library.z3),
        is_for_circuits_(is_for_circuits),
        profile_(profile_for(theories, is_for_circuits)),
        solver_(make_solver(z3_, profile_)) {}

  bool suits(Theories theories) const override { return profile_for(theories, is_for_circuits_) == profile_; }

  void add(Term formula) override {
    const Ast translated = library_.translate(formula);
    Z3_solver_assert(z3_, solver_, translated);
    require_success(z3_);
  }

  void push() override {
    Z3_solver_push(z3_, solver_);
    require_success(z3_);
  }

  void pop() override {
    Z3_solver_pop(z3_, solver_, 1);
    require_success(z3_);
  }

  Answer check(std::span<const Term> literals) override {
    model_.reset();
    assumed_.clear();
    for (const Term literal : literals) assumed_.push_back(library_.translate(literal));
    const Z3_lbool answer = library_.watchdog.check(solver_, assumed_);
    if (answer == Z3_L_UNDEF) return Answer::Unknown;
    return answer == Z3_L_TRUE ? Answer::Sat : Answer::Unsat;
  }

  std::optional<Value> variable_value(Term variable) override { return model().variable_value(variable); }
  Value evaluate(Term term) override { return model().evaluate(term); }

  TermSet core(std::span<const Term> literals) override {
    const AstVector core(z3_, Z3_solver_get_unsat_core(z3_, solver_));
    absl::flat_hash_set<Z3_ast> members;
    for (unsigned i = Z3_ast_vector_size(z3_, core); i-- > 0;)
      members.insert(Z3_ast_vector_get(z3_, core, i));
    TermSet needed;
    for (std::size_t i = 0; i < literals.size(); ++i) {
      if (members.contains(assumed_[i])) needed.insert(literals[i]);
    }
    return needed;
  }

 private:
  ModelReader& model() {
    return model_ ? *model_ : model_.emplace(library_, Model(z3_, Z3_solver_get_model(z3_, solver_)));
  }

  Library& library_;
  Z3_context z3_;
  bool is_for_circuits_;
  Profile profile_;
  SolverHandle solver_;
  std::vector<Z3_ast> assumed_;  // The translator keeps them alive.
  std::optional<ModelReader> model_;
};

class Z3Backend final : public NativeBackend {
 public:
  Z3Backend(Session& session, bool is_for_circuits)
      : NativeBackend(session), is_for_circuits_(is_for_circuits) {}

  std::string_view name() const override { return "z3"; }

  std::unique_ptr<NativeSolver> make_native(Theories theories) override {
    return std::make_unique<Z3Solver>(library(), theories, is_for_circuits_);
  }

  std::optional<std::vector<Term>> horn_interpolants(std::span<const Term> parts,
                                                     std::span<const std::vector<Term>> shared) override {
    if (shared.size() + 1 < parts.size()) throw std::invalid_argument("each cut needs its shared variables");
    Theories used = 0;
    for (const Term part : parts) used |= theories(part);
    if (parts.empty() || !is_linear_arithmetic(used)) return std::nullopt;
    budget().poll();
    ++calls();
    const Stopwatch stopwatch(seconds());
    try {
      return solve_path(horn_library_ ? *horn_library_ : horn_library_.emplace(ctx(), budget()), parts,
                        shared);
    } catch (const Unsupported&) {
      return std::nullopt;
    } catch (const Interrupted&) {
      horn_library_.reset();
      throw;
    }
  }

 private:
  Library& library() { return library_ ? *library_ : library_.emplace(ctx(), budget()); }

  bool is_for_circuits_;
  std::optional<Library> library_;
  std::optional<Library> horn_library_;  // Apart, since stopping Spacer spoils a library.
};

}  // namespace
}  // namespace hone::detail::z3

std::unique_ptr<hone::Backend> hone::make_z3(Session& session) {
  return std::make_unique<detail::z3::Z3Backend>(session, false);
}

std::unique_ptr<hone::Backend> hone::detail::make_z3_for_circuits(Session& session) {
  return std::make_unique<z3::Z3Backend>(session, true);
}

std::string hone::detail::z3_version() {
  unsigned major = 0;
  unsigned minor = 0;
  unsigned build = 0;
  unsigned revision = 0;
  Z3_get_version(&major, &minor, &build, &revision);
  return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(build);
}
