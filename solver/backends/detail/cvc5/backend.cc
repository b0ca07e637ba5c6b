#include <algorithm>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include <absl/strings/str_cat.h>

#include "hone/core/diagnostics.h"
#include "hone/solver/backends/cvc5.h"
#include "hone/solver/backends/detail/cvc5/builder.h"
#include "hone/solver/backends/detail/native.h"
#include "hone/solver/backends/detail/translator.h"
#include "hone/solver/backends/detail/versions.h"

namespace hone::detail::cvc {
namespace {

/// What all the solvers of one back end share.
struct Library {
  explicit Library(Context& context) : ctx(context), translate(context, builder) {}

  Context& ctx;
  Builder builder;
  Translator<Builder> translate;
};

/// cvc5 reports a feature that it lacks by an exception.
template <class Call>
auto guarded(Call call) {
  try {
    return call();
  } catch (const cvc5::CVC5ApiException& refusal) {
    throw Unsupported("what cvc5 refuses with '" + refusal.getMessage() + "'");
  }
}

/// The narrowest logic starts soonest, and solves fastest.
std::string logic_for(Theories theories) {
  const auto part = [&](Theories theory, const char* letters) {
    return has_any(theories, theory) ? letters : "";
  };
  std::string logic =
      absl::StrCat(has_any(theories, kQuantifiers) ? "" : "QF_", part(kArrays, "A"), "UF",
                   part(kBitVectors | kFloats, "BV"), part(kFloats, "FP"), part(kDatatypes, "DT"));
  if (has_any(theories, kIntegers | kReals)) {
    absl::StrAppend(&logic, has_any(theories, kNonlinear) ? "N" : "L", part(kIntegers, "I"),
                    part(kReals, "R"), "A");
  }
  return logic;
}

class Cvc5Solver final : public NativeSolver {
 public:
  Cvc5Solver(Library& library, const Budget& budget, Theories theories)
      : library_(library), budget_(budget), theories_(theories) {
    for (const char* option : {"incremental", "produce-models", "produce-unsat-assumptions", "fp-exp"})
      solver_.setOption(option, "true");
    solver_.setOption("verbosity", "-1");
    // Substitution would join the pieces of a deep formula again, or leave a quantifier as a variable's
    // value.
    if (has_any(theories, kDeep | kQuantifiers)) solver_.setOption("simplification", "none");
    // Other theories ask for the values of bit-vectors even when time has run out, and CaDiCaL then aborts.
    if (has_any(theories, kBitVectors | kFloats) && !has_only(theories, kBitVectors | kDeep))
      solver_.setOption("bv-solver", "bitblast-internal");
    solver_.setLogic(logic_for(theories));
  }

  bool suits(Theories theories) const override { return has_only(theories, theories_); }

  void add(Term formula) override {
    guarded([&] { solver_.assertFormula(library_.translate(formula)); });
  }

  void push() override {
    guarded([&] { solver_.push(); });
  }

  void pop() override {
    guarded([&] { solver_.pop(); });
  }

  Answer check(std::span<const Term> literals) override {
    return guarded([&] {
      assumed_.clear();
      for (const Term literal : literals) assumed_.push_back(library_.translate(literal));
      return check_in_slices();
    });
  }

  std::optional<Value> variable_value(Term variable) override {
    if (!has_only(TheoryScanner(library_.ctx)(variable), theories_)) return std::nullopt;
    return evaluate(variable);
  }

  Value evaluate(Term term) override {
    return guarded(
        [&] { return read_value(solver_.getValue(library_.translate(term)), library_.ctx.sort(term)); });
  }

  TermSet core(std::span<const Term> literals) override {
    const std::vector<cvc5::Term> core = guarded([&] { return solver_.getUnsatAssumptions(); });
    const std::unordered_set<cvc5::Term> members(core.begin(), core.end());
    TermSet needed;
    for (std::size_t i = 0; i < literals.size(); ++i) {
      if (members.contains(assumed_[i])) needed.insert(literals[i]);
    }
    return needed;
  }

 private:
  /// cvc5 has a time limit but no interrupt, so the budget is polled between slices. They grow, since
  /// each loses part of the work of the one before.
  Answer check_in_slices() {
    for (Seconds slice(0.1);; slice *= 1.5) {
      const Seconds allowed = std::min(slice, budget_.remaining().value_or(slice));
      solver_.setOption("tlimit-per",
                        std::to_string(std::chrono::ceil<std::chrono::milliseconds>(allowed).count() + 1));
      const auto start = std::chrono::steady_clock::now();
      const cvc5::Result result = solver_.checkSatAssuming(assumed_);
      if (result.isSat()) return Answer::Sat;
      if (result.isUnsat()) return Answer::Unsat;
      budget_.poll();
      if (std::chrono::steady_clock::now() - start < allowed) return Answer::Unknown;
    }
  }

  Library& library_;
  const Budget& budget_;
  Theories theories_;
  cvc5::Solver solver_;
  std::vector<cvc5::Term> assumed_;
};

class Cvc5Backend final : public NativeBackend {
 public:
  using NativeBackend::NativeBackend;

  std::string_view name() const override { return "cvc5"; }

  std::unique_ptr<NativeSolver> make_native(Theories theories) override {
    Library& library = library_ ? *library_ : library_.emplace(ctx());
    return guarded([&] { return std::make_unique<Cvc5Solver>(library, budget(), theories); });
  }

 private:
  std::optional<Library> library_;
};

}  // namespace
}  // namespace hone::detail::cvc

std::unique_ptr<hone::Backend> hone::make_cvc5(Session& session) {
  return std::make_unique<detail::cvc::Cvc5Backend>(session);
}

std::string hone::detail::cvc5_version() { return ::cvc5::Solver().getVersion(); }
