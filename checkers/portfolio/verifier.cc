#include "hone/checkers/verifier.h"

#include <deque>
#include <list>
#include <map>

#include "hone/checkers/portfolio/attempt.h"
#include "hone/checkers/portfolio/plans.h"
#include "hone/checkers/portfolio/reasons.h"
#include "hone/checkers/portfolio/selection.h"
#include "hone/solver/backends/backends.h"
#include "hone/solver/backends/z3_for_circuits.h"
#include "hone/solver/interpolation.h"

namespace hone {
namespace {

/// Whether a counterexample may rest on what the input leaves open, which only the certifier sees.
bool has_open_runs(const Form& form) {
  if (const auto* network = std::get_if<TimedNetwork>(&form))
    return std::ranges::any_of(network->faults, &TimedNetwork::Fault::is_open);
  const auto* horn = std::get_if<HornSystem>(&form);
  return horn != nullptr && !horn->declared_constants.empty();
}

}  // namespace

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

  Report check(const Form& form) {
    require_well_formed(session_.ctx, form);
    const detail::OwnParts own{extensions_.domain != nullptr, extensions_.refuter != nullptr};
    return search({&form, 1},
                  detail::schedule(std::array{detail::features_of(session_.ctx, form)}, options_, own));
  }

  Report check(std::span<const Form> forms, std::span<const Configuration> configurations) {
    for (const Configuration& configuration : configurations) {
      if (configuration.form >= forms.size()) throw std::invalid_argument("a configuration names no form");
    }
    for (std::size_t i = 0; i < forms.size(); ++i) {
      if (std::ranges::count(configurations, i, &Configuration::form) > 0)
        require_well_formed(session_.ctx, forms[i]);
    }
    return search(forms, configurations);
  }

  Report search(std::span<const Form> forms, std::span<const Configuration> configurations) {
    report_ = {};
    report_.give_up("there is no configuration to run");
    drawing_ = nullptr;
    const Budget::Narrowed limits(session_.budget, settings().timeout, settings().memory_bytes);
    try {
      take_turns(forms, configurations);
    } catch (const Interrupted& interrupted) {
      report_.give_up(interrupted.what());
    } catch (const Unsupported& unsupported) {
      report_.give_up(unsupported.what());
    } catch (const std::bad_alloc&) {
      report_.give_up(describe(Limit::Memory));
    }
    return std::move(report_);
  }

  /// The solver that searched has its say last, and only on what the other leaves open. Neither has
  /// searched for the bit-level engines.
  Certification validate(const Form& form, const Evidence& evidence, bool is_from_bits) {
    if (is_from_bits) {
      const std::unique_ptr<Backend> z3 = detail::make_z3_for_circuits(session_);
      return certify(session_, form, evidence, std::array{z3.get()});
    }
    const std::string searcher = settings().abstraction_solver.value_or(settings().solver);
    std::vector<Backend*> backends;
    for (const std::string_view name : backend_names()) {
      if (name != searcher) backends.push_back(&backend(std::string(name)));
    }
    backends.push_back(&backend(searcher));
    return certify(session_, form, evidence, backends);
  }

  Certification validate(const Form& form, const Evidence& evidence) {
    return validate(form, evidence, (detail::features_of(session_.ctx, form) & detail::Circuit) != 0);
  }

  std::string search_to_dot() { return drawing_ ? drawing_() : std::string(); }

 private:
  struct Member {
    Configuration configuration;
    Settings settings;
    std::optional<detail::Attempt> attempt = {};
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

  CegarParts cegar_parts(const Settings& of) {
    CegarParts parts{backend(of.abstraction_solver.value_or(of.solver)),
                     backend(of.refinement_solver.value_or(of.solver)), extensions_.observer};
    if (extensions_.domain) parts.domain = extensions_.domain(parts.abstraction);
    if (extensions_.refuter) parts.refuter = extensions_.refuter(parts.refinement);
    return parts;
  }

  /// Each configuration resumes where it was stopped. The turns grow, so a model that the first one solves
  /// quickly never pays for the others, and no single step is too long for ever.
  void take_turns(std::span<const Form> forms, std::span<const Configuration> configurations) {
    constexpr Seconds first_turn(0.05);
    constexpr double growth = 2;
    std::list<Member> members;
    for (const Configuration& configuration : configurations)
      members.push_back({configuration, detail::settings_of(configuration, options_)});
    std::deque<detail::Routes> routes;
    for (const Form& form : forms)
      routes.emplace_back(form, backend(settings().abstraction_solver.value_or(settings().solver)));
    std::vector<std::string> reasons;
    for (Seconds turn = first_turn; !members.empty(); turn *= growth) {
      for (auto member = members.begin(); member != members.end();) {
        report_.form = member->configuration.form;
        const Form& form = forms[report_.form];
        const auto proposal =
            resume(form, routes[report_.form], *member,
                   members.size() == 1 ? Seconds::max() : turn * member->configuration.weight);
        if (proposal && conclude(form, *proposal)) return;
        if (proposal) reasons.push_back(report_.reason);
        member = proposal ? members.erase(member) : std::next(member);
      }
    }
    if (!reasons.empty() && !report_.unconfirmed) report_.give_up(detail::join_reasons(reasons));
  }

  std::optional<detail::Proposal> resume(const Form& form, detail::Routes& routes, Member& member,
                                         Seconds turn) {
    report_.engine = member.settings.engine;
    report_.configuration = member.configuration.options;
    show_progress();
    std::optional<detail::Proposal> proposal;
    try {
      session_.budget.within(turn, [&] {
        if (!member.attempt) {
          member.attempt = detail::make_attempt(form, routes, member.settings, cegar_parts(member.settings));
          ++session_.stats.counts["configurations"];
        }
        drawing_ = member.attempt->to_dot;
        proposal = member.attempt->run();
      });
    } catch (const Unsupported& unsupported) {
      proposal = {Verdict::Unknown, unsupported.what()};
    }
    return proposal;
  }

  /// Whether the proposal settles the matter.
  bool conclude(const Form& form, const detail::Proposal& proposal) {
    const Verdict proposed = proposal.verdict;
    if (proposed == Verdict::Unknown) {
      report_.give_up(proposal.reason);
      return false;
    }
    const std::optional<Verdict> earlier = std::exchange(report_.unconfirmed, proposed);
    show_progress();
    try {
      Evidence evidence = lifted(proposal);
      const bool is_checked = settings().certify || (proposed == Verdict::Unsafe && has_open_runs(form));
      if (is_checked && !confirm(form, evidence)) return false;
      report_.evidence = std::move(evidence);
    } catch (const Unsupported& unsupported) {
      // What cannot be lifted says nothing about the model.
      report_.unconfirmed = earlier;
      report_.give_up(unsupported.what());
      return false;
    }
    report_.verdict = proposed;
    report_.unconfirmed.reset();
    report_.reason.clear();
    return true;
  }

  Evidence lifted(const detail::Proposal& proposal) {
    const Stopwatch stopwatch(session_.stats.seconds["lifts"]);
    Interpolator interpolator(backend(settings().solver), {InterpolationMethod::Projection});
    return proposal.evidence([&](Term first, Term second) { return interpolator.binary(first, second); });
  }

  bool confirm(const Form& form, const Evidence& evidence) {
    const auto [status, detail] = validate(form, evidence, report_.engine.starts_with("bit-"));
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
  std::function<std::string()> drawing_;
  Report report_;
};

Verifier::Verifier(Session& session, Options options, Extensions extensions)
    : self_(std::make_unique<Implementation>(session, std::move(options), std::move(extensions))) {}

Verifier::~Verifier() = default;

Report Verifier::check(const Form& form) { return self_->check(form); }
Report Verifier::check(std::span<const Form> forms, std::span<const Configuration> configurations) {
  return self_->check(forms, configurations);
}

Certification Verifier::validate(const Form& form, const Evidence& evidence) {
  return self_->validate(form, evidence);
}
std::string Verifier::search_to_dot() { return self_->search_to_dot(); }

}  // namespace hone
