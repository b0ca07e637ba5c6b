#include "hone/checkers/cli/racer.h"

#include "hone/checkers/cli/race.h"
#include "hone/checkers/cli/wire.h"
#include "hone/checkers/process/machine.h"

namespace hone::cli {

Racer::Search::Search(const Racer& racer, const Messenger& messenger, const Options& options)
    : log(racer.session_, messenger, options.settings(), racer.start_),
      verifier(racer.session_, options,
               {.observer = &log, .on_progress = [this](const Report& report) { log.on_progress(report); }}) {
}

Report Racer::race(const Form& form, const Options& options, Sequel sequel) {
  return race({&form, 1}, portfolio(session_.ctx, form, options), options, sequel);
}

Report Racer::race(std::span<const Form> forms, std::span<const Configuration> configurations,
                   const Options& options, Sequel sequel) {
  // The supervisor counts rejections from here.
  messenger_.progress({});
  if ((configurations.size() == 1 && sequel == Sequel::None) || search_ || process::has_other_threads())
    return search_.emplace(*this, messenger_, options).verifier.check(forms, configurations);
  auto [report, drawing, history] =
      run_race(session_, messenger_, forms, options.settings(), configurations,
               [&](const Configuration& configuration, const Messenger& to_leader) {
                 run_member(forms, options, configuration, to_leader);
               });
  drawing_ = std::move(drawing);
  history_ = std::move(history);
  return std::move(report);
}

void Racer::run_member(std::span<const Form> forms, const Options& options,
                       const Configuration& configuration, const Messenger& to_leader) {
  Report report;
  bool sent = false;
  const auto send_result = [&] {
    if (search_) to_leader.send(Message::History, history());
    to_leader.send(Message::Result, pack_result(session_, forms, report));
    sent = true;
  };
  to_leader.attempt(
      [&] {
        report = search_.emplace(*this, to_leader, options).verifier.check(forms, {&configuration, 1});
        send_result();
        if (!options.settings().search_drawing.empty()) to_leader.send(Message::Drawing, search_to_dot());
      },
      [&](const Report& failed) {
        if (sent) return;
        if (report.verdict != Verdict::Unknown) report.unconfirmed = report.verdict;
        report.evidence.reset();
        report.certified = false;
        report.give_up(failed.reason);
        send_result();
      });
}

}  // namespace hone::cli
