#include "hone/checkers/verifier.h"

#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/portfolio/properties.h"
#include "hone/checkers/portfolio/reading.h"

namespace hone {
namespace {

Options with_custom_parts(Options options, const Extensions& extensions) {
  if (!extensions.domain && !extensions.refuter) return options;
  Registry registry = options.registry();
  const auto add = [](auto& rows, const auto& make) {
    if (make)
      rows.push_back(
          {.name = "custom", .make = [make](const PartContext& part) { return make(part.backend); }});
  };
  add(registry.domains, extensions.domain);
  add(registry.refuters, extensions.refuter);
  Options custom(std::move(registry));
  custom.set_all(options);
  if (extensions.domain) custom.set("domain", "custom");
  if (extensions.refuter) custom.set("refinement", "custom");
  return custom;
}

}  // namespace

Verifier::Verifier(Session& session, Options options, Extensions extensions) {
  options = with_custom_parts(std::move(options), extensions);
  searcher_ = std::make_unique<detail::Searcher>(session, std::move(options), std::move(extensions));
}

Verifier::~Verifier() = default;

Report Verifier::check(const Form& form) {
  const auto limits = detail::within_limits(searcher_->session(), searcher_->options());
  // Evidence can be a view of the caller's form, so the query must not have a copy.
  const std::shared_ptr<const Form> borrowed(std::shared_ptr<void>(), &form);
  return searcher_->search(std::make_shared<const Query>(searcher_->session().ctx, Property(), borrowed));
}

ProblemReport Verifier::check(const Problem& problem) {
  const auto limits = detail::within_limits(searcher_->session(), searcher_->options());
  return detail::check_properties(*searcher_, problem);
}

Certification Verifier::validate(const Form& form, const Evidence& evidence) {
  return searcher_->solvers().certify(form, evidence, searcher_->options().settings());
}

Problem read_problem(Session& session, const Source& source, const Options& options, FileObserver observer) {
  const Stopwatch stopwatch(session.stats.seconds["reading"], CLOCK_MONOTONIC);
  return read_problem(session.ctx, source, detail::read_options(source, options, std::move(observer)),
                      options.registry().formats);
}

}  // namespace hone
