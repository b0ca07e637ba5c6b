#include "hone/checkers/cli/job.h"

#include <set>
#include <vector>

#include <unistd.h>

#include "hone/checkers/output/files.h"
#include "hone/checkers/output/input_list.h"
#include "hone/checkers/output/json.h"
#include "hone/checkers/output/planned_outputs.h"
#include "hone/checkers/portfolio/wire.h"
#include "hone/checkers/process/supervisor.h"

namespace hone::cli {
namespace {

void work_and_report(const Settings& settings, const Job& job, const Messenger& messenger) {
  Session session(settings.timeout, settings.memory_bytes);
  messenger.attempt([&] { job.work(session, messenger); },
                    [&](const Report& report) {
                      messenger.answer(Undecided, job.unanswered(report, session.stats));
                      if (!settings.page_file.empty())
                        messenger.file(settings.page_file, job.unanswered_page(report));
                    });
  messenger.send(Message::Done, "");
  process::Channel::finish();
}

/// The supervisor's side: it gathers what the worker sends.
class Inbox {
 public:
  explicit Inbox(const Settings& settings) : outputs_(outputs_named_by(settings)) {
    for (const std::string& path : inputs_named_by(settings)) note_input(input_entry(path));
    refuse_to_replace_models(settings);
  }

  /// Throws `InputError` as soon as an output turns out to be an input, which ends the worker.
  void receive(Message kind, std::string_view payload) {
    switch (kind) {
      case Message::Log: complain(std::string(payload)); break;
      case Message::Status: show_status(std::string(payload)); break;
      case Message::Progress: note_progress(detail::unpack_progress(payload)); break;
      case Message::Input: note_input(payload); break;
      case Message::Finding: finding_ = tagged(Violated, payload); break;
      case Message::Answer:
        if (answer_.empty()) answer_ = payload;
        break;
      case Message::File: files_.emplace_back(payload); break;
      case Message::Failure: failure_ = payload; break;
      case Message::Done: done_ = true; break;
    }
  }

  ExitStatus conclude(const Settings& settings, const Job& job, const process::WorkerEnd& end) {
    show_status("");
    if (!done_ && !end.stopped_by && !end.ending.killed)
      failure_ = tagged(InternalFault, "the worker died: " + end.ending.description);
    const std::string why(end.stopped_by ? describe(*end.stopped_by) : process::kKilled);
    if (!finding_.empty() && failure_.empty() && (answer_.empty() || answer_[0] == Undecided))
      answer_ = finding_;
    if (answer_.empty() && failure_.empty()) {
      report_.give_up(why);
      answer_ = tagged(Undecided, job.unanswered(report_, {}));
      if (!settings.page_file.empty())
        files_.push_back(settings.page_file + '\0' + job.unanswered_page(report_));
    } else if (!done_ && failure_.empty()) {
      complain("hone: " + why + " after the answer; output files may be missing");
    }
    save_files();
    if (job.lists_inputs && settings.json && answer_.ends_with("}\n"))
      answer_.insert(answer_.size() - 2, R"(,"inputs":)" + dump(files_read_));
    try {
      if (!answer_.empty()) print(std::string_view(answer_).substr(1));
    } catch (const InputError& error) {
      failure_ = tagged(BadInput, error.what());
    }
    if (!failure_.empty())
      complain((failure_[0] == InternalFault ? "hone: internal fault: " : "") + failure_.substr(1));
    return static_cast<ExitStatus>((failure_.empty() ? answer_ : failure_)[0]);
  }

 private:
  void show_status(const std::string& line) {
    if (isatty(STDERR_FILENO) != 0 && (status_shown_ || !line.empty()))
      process::write_all(STDERR_FILENO, "\r\x1b[K" + line);
    status_shown_ = !line.empty();
  }

  void complain(const std::string& line) {
    show_status("");
    process::write_all(STDERR_FILENO, line + "\n");
  }

  void note_input(std::string_view entry) {
    const auto [path, stamp] = read_input_entries(entry).at(0);
    if (!looked_for_.insert(path).second) return;
    append_to_input_list(entry);
    outputs_.protect(path);
    if (!stamp.empty()) files_read_.push_back(path);
  }

  void note_progress(Report report) {
    for (const std::string& rejection : report.rejections) {
      if (rejections_.insert(rejection).second)
        complain("hone: evidence rejected, which is a bug in hone: " + rejection);
    }
    report_ = std::move(report);
  }

  void save_files() {
    for (const std::string_view file : files_) {
      const std::size_t split = file.find('\0');
      try {
        outputs_.write(std::string(file.substr(0, split)), file.substr(split + 1));
      } catch (const InputError& error) {
        failure_ = tagged(BadInput, error.what());
      }
    }
  }

  PlannedOutputs outputs_;
  std::set<std::string> looked_for_;
  std::vector<std::string> files_read_;
  Report report_;
  std::set<std::string> rejections_;
  std::string finding_;
  std::string answer_;
  std::string failure_;
  std::vector<std::string> files_;
  bool done_ = false;
  bool status_shown_ = false;
};

}  // namespace

ExitStatus run_job(const Settings& settings, const Job& job) {
  Inbox inbox(settings);
  const process::WorkerEnd end = process::supervise(
      {settings.timeout, settings.memory_bytes},
      [&](const process::Channel& channel) { work_and_report(settings, job, Messenger(channel)); },
      [&](char kind, std::string_view payload) { inbox.receive(static_cast<Message>(kind), payload); });
  return inbox.conclude(settings, job, end);
}

}  // namespace hone::cli
