#pragma once

#include <optional>
#include <vector>

#include "hone/core/horn_system.h"
#include "hone/solver/backends/detail/z3/library.h"

namespace hone::detail::z3 {

/// An application of a predicate to values, or `false`, with the earlier facts that it follows from.
struct Fact {
  std::optional<PredicateId> predicate;
  std::vector<Value> arguments = {};
  std::vector<std::uint32_t> premises = {};
};

/// One run of Z3's Horn engine. Any call may throw `Unsupported`. After `Interrupted`, throw the library
/// away.
class Spacer {
 public:
  Spacer(Library& library, const HornSystem& system);

  bool is_safe();
  /// If safe. Nothing for a predicate that Z3 dropped before it searched.
  std::vector<std::optional<Term>> definitions();
  /// If not safe: the distinct facts of a derivation, with `false` last.
  std::vector<Fact> facts();

 private:
  Function relation(const std::string& name, std::span<const Term> parameters);
  Ast apply(const HornSystem::Application& application);
  void add(const HornSystem::Clause& clause);
  std::optional<PredicateId> predicate_of(Z3_ast application) const;
  Term read_definition(PredicateId predicate, Z3_ast application, Z3_ast body);

  Library& library_;
  Z3_context z3_;
  const HornSystem& system_;
  Fixedpoint engine_;
  std::vector<Function> relations_;
  absl::flat_hash_map<Z3_func_decl, PredicateId> predicates_;
  Ast goal_;
};

}  // namespace hone::detail::z3
