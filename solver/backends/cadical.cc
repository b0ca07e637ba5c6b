#include "hone/solver/backends/cadical.h"

#include <cstdio>
#include <utility>

#include <cadical.hpp>

#include "hone/core/unwinding.h"

namespace hone::bits {
namespace {

int to_dimacs(Lit lit) { return static_cast<int>(var_of(lit) + 1) * (is_negated(lit) ? -1 : 1); }

/// Takes the binary format of DRAT, in which a literal is one of ours plus 2, in groups of seven bits.
class ProofStream {
 public:
  ProofStream() : file_(fopencookie(this, "w", {nullptr, write, nullptr, nullptr}), std::fclose) {
    if (!file_) throw std::bad_alloc();
  }
  ProofStream(const ProofStream&) = delete;
  ProofStream& operator=(const ProofStream&) = delete;

  std::FILE* file() const { return file_.get(); }
  std::vector<std::uint32_t> take() {
    if (std::fflush(file()) != 0) throw std::bad_alloc();
    return std::exchange(lemmas_, {});
  }

 private:
  static ssize_t write(void* self, const char* bytes, std::size_t count) {
    for (const char byte : std::string_view(bytes, count))
      static_cast<ProofStream*>(self)->add(static_cast<unsigned char>(byte));
    return static_cast<ssize_t>(count);
  }

  void add(unsigned byte) {
    constexpr unsigned more = 0x80;
    if (end_ == 0) {
      end_ = byte == 'd' ? UnwindingProof::kForgotten : UnwindingProof::kLearnt;
      return;
    }
    number_ |= (byte % more) << std::exchange(shift_, byte >= more ? shift_ + 7 : 0);
    if (byte >= more) return;
    lemmas_.push_back(number_ == 0 ? std::exchange(end_, 0) : number_ - 2);
    number_ = 0;
  }

  std::vector<std::uint32_t> lemmas_;
  std::uint32_t end_ = 0;  // Of the clause at hand.
  std::uint32_t number_ = 0;
  std::uint32_t shift_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

enum class Purpose : std::uint8_t { General, Proof, Models };

class Cadical final : public SatSolver, CaDiCaL::Terminator {
 public:
  Cadical(Session& session, Purpose purpose)
      : budget_(session.budget),
        calls_(session.stats.counts["solver.cadical.calls"]),
        seconds_(session.stats.seconds["solver.cadical"]) {
    solver_.set("quiet", 1);
    // Its timers would cost two system calls in each of many small checks.
    solver_.set("profile", 0);
    if (purpose == Purpose::Models) solver_.set("stabilizeonly", 1);
    if (purpose == Purpose::Proof) solver_.trace_proof(proof_.emplace().file(), "proof");
    solver_.connect_terminator(this);
    add({kOne});
  }

  void add_clause(std::span<const Lit> clause) override {
    for (const Lit lit : clause) solver_.add(to_dimacs(lit));
    solver_.add(0);
  }

  bool solve(std::span<const Lit> assumptions, std::span<const Lit> clause) override {
    constexpr int satisfiable = 10;
    ++calls_;
    const Stopwatch stopwatch(seconds_);
    int answer = 0;
    while (answer == 0) {
      budget_.poll();
      for (const Lit lit : assumptions) solver_.assume(to_dimacs(lit));
      for (const Lit lit : clause) solver_.constrain(to_dimacs(lit));
      if (!clause.empty()) solver_.constrain(0);
      answer = solver_.solve();
      // The next call may have no clause to replace this one.
      if (answer == 0) solver_.reset_constraint();
    }
    return answer == satisfiable;
  }

  // The sign of `val` for a negative argument differs between releases.
  bool holds(Lit lit) override {
    return (solver_.val(to_dimacs(lit_of(var_of(lit)))) > 0) != is_negated(lit);
  }
  bool is_in_core(Lit lit) override { return solver_.failed(to_dimacs(lit)); }

  std::vector<std::uint32_t> take_proof() override {
    return proof_ ? proof_->take() : std::vector<std::uint32_t>();
  }

 private:
  bool terminate() override { return budget_.exhausted().has_value(); }

  const Budget& budget_;
  std::uint64_t& calls_;
  double& seconds_;
  std::optional<ProofStream> proof_;
  CaDiCaL::Solver solver_;
};

}  // namespace

std::unique_ptr<SatSolver> make_cadical(Session& session) {
  return std::make_unique<Cadical>(session, Purpose::General);
}

std::unique_ptr<SatSolver> make_cadical_for_models(Session& session) {
  return std::make_unique<Cadical>(session, Purpose::Models);
}

std::unique_ptr<SatSolver> make_proving_cadical(Session& session) {
  return std::make_unique<Cadical>(session, Purpose::Proof);
}

std::string cadical_version() { return CaDiCaL::Solver::version(); }

}  // namespace hone::bits
