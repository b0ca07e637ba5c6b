#include "hone/checkers/verifier.h"

#include <list>
#include <map>

#include "hone/analysis/cegar_engine.h"
#include "hone/analysis/zones/timed_cegar.h"
#include "hone/checkers/detail/schedule.h"
#include "hone/core/passes/conversions.h"
#include "hone/core/passes/dead_variables.h"
#include "hone/solver/backends/backends.h"

namespace hone {

std::string_view to_string(Verdict verdict) {
  if (verdict == Verdict::Unknown) return "unknown";
  return verdict == Verdict::Safe ? "safe" : "unsafe";
}

void Report::give_up(std::string_view why) {
  verdict = Verdict::Unknown;
  reason = why;
  if (unconfirmed)
    reason += "; the verdict '" + std::string(to_string(*unconfirmed)) + "' was proposed but not confirmed";
}

class Verifier::Implementation {
 public:
  Implementation(Session& session, Options options, Extensions extensions)
      : session_(session), options_(std::move(options)), extensions_(std::move(extensions)) {}

  Report check(const Form& form, std::span<const Configuration> only = {}) {
    only_ = only;
    require_well_formed(session_.ctx, form);
    report_ = {};
    attempts_.clear();
    guesses_.clear();
    current_ = nullptr;
    const Budget::Narrowed limits(session_.budget, settings().timeout, settings().memory_bytes);
    try {
      std::visit([&](const auto& model) { search(form, model); }, form);
    } catch (const Interrupted& interrupted) {
      report_.give_up(interrupted.what());
    } catch (const Unsupported& unsupported) {
      report_.give_up(unsupported.what());
    } catch (const std::bad_alloc&) {
      report_.give_up(describe(Limit::Memory));
    }
    return std::move(report_);
  }

  /// The solver that searched has its say last, and only on what the other leaves open.
  Certification validate(const Form& form, const Evidence& evidence) {
    const std::string searcher = settings().abstraction_solver.value_or(settings().solver);
    std::vector<Backend*> backends;
    for (const std::string_view name : backend_names()) {
      if (name != searcher) backends.push_back(&backend(std::string(name)));
    }
    backends.push_back(&backend(searcher));
    return certify(session_, form, evidence, backends);
  }

  std::string search_to_dot() {
    return current_ != nullptr && current_->engine ? current_->engine->to_dot() : std::string();
  }

 private:
  struct Attempt {
    detail::Configuration configuration;
    std::unique_ptr<Engine<Program>> engine = nullptr;
    bool finished = false;
  };

  const Settings& settings() const { return options_.settings(); }

  Backend& backend(const std::string& name) {
    std::unique_ptr<Backend>& made = backends_[name];
    if (!made) made = make_backend(name, session_);
    return *made;
  }

  void show_progress() const {
    if (extensions_.on_progress) extensions_.on_progress(report_);
  }

  CegarParts cegar_parts() {
    CegarParts parts{backend(settings().abstraction_solver.value_or(settings().solver)),
                     backend(settings().refinement_solver.value_or(settings().solver)), extensions_.observer};
    if (extensions_.domain) parts.domain = extensions_.domain(parts.abstraction);
    if (extensions_.refuter) parts.refuter = extensions_.refuter(parts.refinement);
    return parts;
  }

  void search(const Form& form, const TimedNetwork& network) {
    const bool cegar = detail::abstracts_data(options_, extensions_.domain || extensions_.refuter);
    report_.engine = cegar ? "cegar" : "zones";
    show_progress();
    if (cegar) {
      conclude(form, timed_cegar(network, detail::timed_configuration(options_), cegar_parts()),
               std::identity());
      return;
    }
    const auto result = [&] {
      const Stopwatch stopwatch(session_.stats.seconds["zones"]);
      ZoneOptions options = detail::zone_configuration(options_);
      options.observer = extensions_.observer;
      return make_zone_engine(session_, network, options)->check();
    }();
    conclude(form, result, std::identity());
  }

  /// The configurations take turns, each resuming where it was stopped. The turns grow, so a model that the
  /// first one solves quickly never pays for the others, and no single step is too long for ever.
  template <class Model>
  void search(const Form& form, const Model& model) {
    if (settings().engine == "zones") throw Unsupported("a model without clocks, for the zone engine");
    constexpr Seconds first_turn(0.05);
    constexpr double growth = 2;
    const auto program = to_program(session_.ctx, model, session_.budget);
    for (auto& configuration :
         detail::schedule(session_.ctx, program.form, options_, extensions_.domain != nullptr))
      if (only_.empty() || std::ranges::count(only_, configuration.name, &Configuration::options) > 0)
        attempts_.push_back({std::move(configuration)});
    std::map<Encoding, Transformed<Model, Program>> encodings;
    std::size_t running = attempts_.size();
    for (Seconds turn = first_turn; running > 0; turn *= growth) {
      for (Attempt& attempt : attempts_) {
        if (attempt.finished) continue;
        const Encoding encoding = attempt.configuration.options.encoding;
        if (!encodings.contains(encoding)) {
          const Stopwatch stopwatch(session_.stats.seconds["passes"]);
          encodings.emplace(encoding, program.then([&](const Program& plain) {
            return to_blocks(session_.ctx, plain, encoding, session_.budget).then([&](const Program& blocks) {
              return forget_dead_variables(session_.ctx, blocks);
            });
          }));
        }
        const auto& blocks = encodings.at(encoding);
        const auto result = resume(attempt, program.form, blocks.form,
                                   running == 1 ? Seconds::max() : turn * attempt.configuration.weight);
        if (!result) continue;
        if (conclude(form, *result, [&](const auto& found) { return lifted(found, blocks.lift); })) return;
        attempt.finished = true;
        --running;
      }
    }
  }

  std::optional<Result<Program>> resume(Attempt& attempt, const Program& program, const Program& blocks,
                                        Seconds turn) {
    if (current_ != nullptr && current_->finished) current_->engine.reset();
    current_ = &attempt;
    report_.engine = "cegar";
    report_.configuration = attempt.configuration.name;
    show_progress();
    if (!attempt.engine) {
      CegarParts parts = cegar_parts();
      parts.guesses = &guesses_[attempt.configuration.options.encoding];
      attempt.engine = make_cegar_engine(program, blocks, attempt.configuration.options, std::move(parts));
      ++session_.stats.counts["cegar.configurations"];
    }
    std::optional<Result<Program>> result;
    try {
      session_.budget.within(turn, [&] { result = attempt.engine->check(); });
    } catch (const Unsupported& unsupported) {
      result = Unknown{unsupported.what()};
    }
    return result;
  }

  /// Whether the result settles the matter.
  template <class P, class C>
  bool conclude(const Form& form, const SafetyResult<P, C>& result, const auto& lift) {
    if (const auto* unknown = std::get_if<Unknown>(&result)) {
      report_.give_up(unknown->reason);
      return false;
    }
    const auto* unsafe = std::get_if<Unsafe<C>>(&result);
    const Verdict proposed = unsafe != nullptr ? Verdict::Unsafe : Verdict::Safe;
    report_.unconfirmed = proposed;
    show_progress();
    try {
      Evidence evidence = unsafe != nullptr ? Evidence(lift(unsafe->counterexample))
                                            : Evidence(lift(std::get<Safe<P>>(result).proof));
      if (settings().certify && !confirm(form, evidence)) return false;
      report_.evidence = std::move(evidence);
    } catch (const Unsupported& unsupported) {
      report_.give_up(unsupported.what());
      return false;
    }
    report_.verdict = proposed;
    report_.unconfirmed.reset();
    report_.reason.clear();
    return true;
  }

  template <class Model>
  Evidence lifted(const Run& run, const Lift<Model, Program>& lift) {
    const Stopwatch stopwatch(session_.stats.seconds["lifts"]);
    return lift.counterexample(run);
  }

  template <class Model>
  Evidence lifted(const Program::Invariant& invariant, const Lift<Model, Program>& lift) {
    const Stopwatch stopwatch(session_.stats.seconds["lifts"]);
    Interpolator interpolator(backend(settings().solver), {InterpolationMethod::Projection});
    return lift.invariant(invariant,
                          [&](Term first, Term second) { return interpolator.binary(first, second); });
  }

  bool confirm(const Form& form, const Evidence& evidence) {
    const auto [status, detail] = validate(form, evidence);
    if (status == Certification::Status::Accepted) {
      report_.certified = true;
      report_.certified_by = detail;
    } else if (status == Certification::Status::Rejected) {
      report_.rejections.push_back(report_.engine + " (" + report_.configuration + "): " + detail);
      report_.give_up("evidence rejected: " + detail);
      show_progress();
    } else {
      report_.give_up(detail);
    }
    return report_.certified;
  }

  Session& session_;
  Options options_;
  Extensions extensions_;
  std::map<std::string, std::unique_ptr<Backend>> backends_;
  std::map<Encoding, SharedGuesses> guesses_;
  std::list<Attempt> attempts_;
  Attempt* current_ = nullptr;
  Report report_;
  std::span<const Configuration> only_;
};

Verifier::Verifier(Session& session, Options options, Extensions extensions)
    : self_(std::make_unique<Implementation>(session, std::move(options), std::move(extensions))) {}

Verifier::~Verifier() = default;

Report Verifier::check(const Form& form) { return self_->check(form); }
Report Verifier::check(const Form& form, std::span<const Configuration> configurations) {
  return self_->check(form, configurations);
}

Certification Verifier::validate(const Form& form, const Evidence& evidence) {
  return self_->validate(form, evidence);
}
std::string Verifier::search_to_dot() { return self_->search_to_dot(); }

}  // namespace hone
