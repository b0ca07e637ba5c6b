#include "hone/checkers/portfolio/race.h"

#include "hone/checkers/portfolio/wire.h"
#include "hone/checkers/process/machine.h"
#include "hone/formalisms/precision_file.h"
#include "hone/solver/interpolation.h"

namespace hone::detail {
namespace {

Scheduler scheduler_for(const Budget& budget, const std::vector<Configuration>& members,
                        const Settings& settings, bool forks) {
  std::vector<double> weights(members.size());
  std::ranges::transform(members, weights.begin(), &Configuration::weight);
  if (!forks) return {budget, weights, kInProcessPace};
  return {budget, weights, kForkedPace, settings.jobs > 0 ? settings.jobs : process::available_cores()};
}

/// Whether a counterexample may rest on what the input leaves open, which only the certifier sees.
bool has_open_runs(const Form& form) {
  if (const auto* network = std::get_if<TimedNetwork>(&form))
    return std::ranges::any_of(network->faults, &TimedNetwork::Fault::is_open);
  const auto* horn = std::get_if<HornSystem>(&form);
  return horn != nullptr && !horn->declared_constants.empty();
}

}  // namespace

Race::Race(Searcher& searcher, SharedQuery query, const Settings& settings,
           std::vector<Configuration> configurations, bool forks)
    : searcher_(searcher),
      session_(searcher.session()),
      query_(std::move(query)),
      memory_bytes_(settings.memory_bytes),
      wants_record_(!settings.search_drawing.empty() || !settings.page_file.empty() ||
                    !settings.precision_file.empty()),
      forks_(forks),
      scheduler_(scheduler_for(session_.budget, configurations, settings, forks)),
      standings_(configurations.size()) {
  if (configurations.size() > 1) board_.emplace();
  for (std::size_t form = 0; form < query_->form_count(); ++form)
    routes_.emplace_back(query_->form(form), searcher.solvers().for_abstraction(settings),
                         board_ ? &*board_ : nullptr, form);
  for (Configuration& configuration : configurations) {
    Member& member = members_.emplace_back(Member{std::move(configuration)});
    const auto& [options, text, weight, form] = member.configuration;
    member.report = {.form = form, .engine = options.settings().engine, .configuration = text};
    standings_.update(members_.size() - 1, member.report);
    // In one process, the routes keep each stage by themselves.
    if (forks) member.stages = routes_[form].stages(engine_of(options), options.settings());
    for (const Routes::Stage& stage : member.stages) shared_[stage.name].users.push_back(members_.size() - 1);
  }
}

Report Race::run() {
  if (forks_) {
    run_forked(session_, scheduler_, *this, memory_bytes_);
  } else {
    run_in_process(session_.budget, scheduler_, *this);
  }
  if (std::ranges::all_of(members_, &Member::has_crashed)) throw std::runtime_error("every worker crashed");
  Report report = winner_ ? std::move(members_[*winner_].report) : standings_.summary();
  report.rejections = standings_.rejections();
  for (std::size_t i = 0; i < members_.size() && !report.record; ++i) {
    if (winner_.value_or(i) == i) report.record = members_[i].record;
  }
  return report;
}

// Those that need a stage wait for one of them to provide it, and lend it their time. A pass runs here, so
// that every later child inherits it. Guessing needs a solver, so it runs in the provider's process.
bool Race::prepare(std::size_t i) {
  for (const Routes::Stage& stage : members_[i].stages) {
    SharedStage& shared = shared_[stage.name];
    if (shared.users.size() < 2 || shared.is_done) continue;
    if (!shared.provider || scheduler_.has_left(*shared.provider)) shared.provider = i;
    for (const std::size_t user : shared.users) {
      if (user != shared.provider) scheduler_.wait_for(user, *shared.provider);
    }
    if (shared.provider != i || (stage.run && !provide(i, stage, shared))) return false;
  }
  return true;
}

// A pass that is interrupted starts over, so its allowance grows. Meanwhile the others get their turns.
bool Race::provide(std::size_t i, const Routes::Stage& stage, SharedStage& shared) {
  constexpr double growth = 4;
  const auto start = std::chrono::steady_clock::now();
  // Each member meets the same trouble in a process of its own, where it costs only that member.
  const auto leave_to_members = [&] {
    for (const std::size_t user : shared.users) {
      for (const Routes::Stage& later : members_[user].stages) {
        if (std::ranges::includes(shared.users, shared_[later.name].users))
          shared_[later.name].is_done = true;
      }
    }
  };
  try {
    const Budget::Narrowed half(session_.budget, std::nullopt,
                                memory_bytes_ ? std::optional(*memory_bytes_ / 2) : std::nullopt);
    shared.is_done = session_.budget.within(shared.allowance, stage.run);
  } catch (const std::runtime_error&) {
    leave_to_members();
  } catch (const std::bad_alloc&) {
    leave_to_members();
  }
  shared.allowance *= growth;
  scheduler_.advance(std::chrono::steady_clock::now() - start);
  if (shared.is_done) scheduler_.release(i);
  return shared.is_done;
}

void Race::start(std::size_t i) {
  Member& member = members_[i];
  const Options& options = member.configuration.options;
  const Settings& settings = options.settings();
  Routes& routes = routes_[member.configuration.form];
  routes.share_guesses(
      to_parent_ == nullptr ? nullptr : std::function<void()>([this, i] { send(i, Message::Guessed, ""); }));
  member.attempt = make_attempt(query_->form(member.configuration.form), routes,
                                {.options = options,
                                 .backend = searcher_.solvers().for_abstraction(settings),
                                 .refinement_backend = searcher_.solvers().for_refinement(settings),
                                 .observer = member.log ? member.log.get() : searcher_.extensions().observer,
                                 .learnt = settings.precision_file.empty() ? nullptr : &member.learnt,
                                 .on_progress = [this, i](const std::string& progress) {
                                   members_[i].report.progress = progress;
                                   send_progress(i);
                                 }});
  ++session_.stats.counts["configurations"];
  // It may have needed no guess after all.
  send(i, Message::Guessed, "");
}

bool Race::work(std::size_t i) {
  Member& member = members_[i];
  const Extensions& extensions = searcher_.extensions();
  if (!member.log && (extensions.on_log || extensions.on_status || wants_record_)) {
    member.log = std::make_unique<ProgressLog>(
        session_, member.configuration.options.settings(), searcher_.start(), extensions.observer,
        ProgressLog::Lines{[this, i](std::string_view line) { send(i, Message::Log, line); },
                           [this, i](std::string_view line) { send(i, Message::Status, line); }});
  }
  send_progress(i);
  try {
    if (!member.attempt) start(i);
    member.proposal = member.attempt->run();
  } catch (const Unsupported& unsupported) {
    member.proposal = {Verdict::Unknown, unsupported.what()};
  }
  return true;
}

void Race::finish(std::size_t i) {
  Report& report = members_[i].report;
  if (members_[i].proposal.verdict == Verdict::Unknown) {
    report.give_up(members_[i].proposal.reason);
  } else {
    try {
      confirm(i);
    } catch (const Unsupported& unsupported) {
      // What cannot be lifted says nothing about the model.
      report.unconfirmed.reset();
      report.give_up(unsupported.what());
    }
  }
  send_result(i);
}

void Race::confirm(std::size_t i) {
  Member& member = members_[i];
  Report& report = member.report;
  const Settings& settings = member.configuration.options.settings();
  const Verdict proposed = member.proposal.verdict;
  report.unconfirmed = proposed;
  send_progress(i);
  Evidence evidence = [&] {
    const Stopwatch stopwatch(session_.stats.seconds["lifts"]);
    Interpolator interpolator(searcher_.solvers().named(settings.solver), {InterpolationMethod::Projection});
    return member.proposal.evidence(
        [&](Term first, Term second) { return interpolator.binary(first, second); });
  }();
  const bool is_checked =
      settings.certify || (proposed == Verdict::Unsafe && has_open_runs(query_->form(report.form)));
  if (is_checked && !is_accepted(member, query_->form(report.form), evidence)) return;
  // The trace that users see is replayed too, not only the one that it is made from.
  if (auto restated = proposed == Verdict::Unsafe ? query_->restated(report.form, evidence) : std::nullopt) {
    if (is_checked && !is_accepted(member, query_->form(restated->form), restated->evidence)) return;
    report.form = restated->form;
    evidence = std::move(restated->evidence);
  }
  report.evidence = std::move(evidence);
  report.verdict = proposed;
  report.certified = is_checked;
  report.unconfirmed.reset();
}

bool Race::is_accepted(Member& member, const Form& form, const Evidence& evidence) {
  Report& report = member.report;
  const auto [status, detail] =
      searcher_.solvers().certify(form, evidence, member.configuration.options.settings());
  const bool is_rejected = status == Certification::Status::Rejected;
  if (is_rejected) report.rejections.push_back(report.engine + " (" + report.configuration + "): " + detail);
  if (status == Certification::Status::Accepted) {
    report.certified_by = detail;
    return true;
  }
  report.give_up(is_rejected ? "evidence rejected: " + detail : detail);
  return false;
}

void Race::stop(std::size_t i, std::string_view why) {
  Member& member = members_[i];
  if (member.has_ended) return;
  member.report.evidence.reset();
  member.report.certified = false;
  member.report.give_up(why);
  send_result(i);
}

void Race::send(std::size_t i, Message kind, std::string_view payload) {
  if (to_parent_ != nullptr) {
    to_parent_->send(static_cast<char>(kind), payload);
  } else {
    receive(i, static_cast<char>(kind), payload);
  }
}

void Race::send_progress(std::size_t i) {
  if (members_[i].log) members_[i].log->on_progress(members_[i].report);
  send(i, Message::Progress, pack_progress(members_[i].report));
}

// The record comes last, so that a slow drawing cannot cost the verdict.
void Race::send_result(std::size_t i) {
  Member& member = members_[i];
  if (to_parent_ != nullptr) {
    send(i, Message::Result, pack_result(session_, *query_, member.report));
    member.has_ended = true;
  } else {
    note_result(i);
  }
  if (wants_record_ && member.attempt) {
    const Settings& settings = member.configuration.options.settings();
    const bool has_precision =
        !settings.precision_file.empty() && engine_of(member.configuration.options).uses_domain;
    const SearchRecord record{settings.search_drawing.empty() ? "" : member.attempt->to_dot(),
                              member.log->refinements(),
                              has_precision ? write_precision(session_.ctx, member.learnt) : ""};
    if (!record.drawing.empty() || !record.refinements.empty() || has_precision)
      send(i, Message::Record, pack_record(record));
  }
  // The others need its memory.
  if (to_parent_ == nullptr && !winner_ && !session_.budget.exhausted() && members_.size() > 1)
    member.attempt.reset();
}

void Race::receive(std::size_t i, char kind, std::string_view payload) {
  const Extensions& extensions = searcher_.extensions();
  switch (static_cast<Message>(kind)) {
    case Message::Log:
      if (extensions.on_log)
        extensions.on_log((forks_ ? absl::StrCat("[", i + 1, "] ") : "").append(payload));
      break;
    case Message::Status:
      if (extensions.on_status) extensions.on_status(payload);
      break;
    case Message::Progress:
      members_[i].report = unpack_progress(payload);
      note(i, members_[i].report);
      break;
    case Message::Guessed:
      for (const Routes::Stage& stage : members_[i].stages)
        shared_[stage.name].is_done |= shared_[stage.name].provider == i;
      scheduler_.release(i);
      break;
    case Message::Result:
      members_[i].report = unpack_result(session_, *query_, payload);
      note_result(i);
      break;
    case Message::Record:
      members_[i].record = std::make_shared<const SearchRecord>(unpack_record(payload));
      break;
  }
}

void Race::lose(std::size_t i, const std::string& how, bool has_crashed) {
  members_[i].has_crashed =
      has_crashed && !members_[i].has_ended && !uses_spacer(members_[i].configuration.options);
  if (const auto& log = searcher_.extensions().on_log)
    log(absl::StrCat("hone: worker ", i + 1, " (", members_[i].configuration.text, ") ", how));
}

void Race::note(std::size_t i, Report so_far) {
  if (so_far.unconfirmed && forks_) scheduler_.favour(i);
  standings_.update(i, std::move(so_far));
  if (const auto& on_progress = searcher_.extensions().on_progress) on_progress(standings_.summary());
}

void Race::note_result(std::size_t i) {
  Member& member = members_[i];
  member.has_ended = true;
  Report so_far = unpack_progress(pack_progress(member.report));
  if (so_far.verdict != Verdict::Unknown && !winner_) {
    winner_ = i;
    for (std::size_t other = 0; other < members_.size(); ++other) {
      if (other != i || !wants_record_) scheduler_.leave(other);
    }
  }
  // A supervisor is to name the verdict, should it stop this process before it has answered.
  if (so_far.verdict != Verdict::Unknown)
    so_far.unconfirmed = std::exchange(so_far.verdict, Verdict::Unknown);
  so_far.certified = false;
  note(i, std::move(so_far));
}

}  // namespace hone::detail
