#include "hone/checkers/detail/cli/job.h"

#include <csignal>
#include <cstring>
#include <vector>

#include <unistd.h>

#include "hone/checkers/detail/cli/output.h"

namespace hone::cli {
namespace {

enum Message : char { Log, Status, Progress, Answer, File, Failure, Done };

std::string tagged(ExitStatus status, const std::string& text) { return static_cast<char>(status) + text; }

void work_and_report(const Settings& settings, const Job& job, const Channel& channel) {
  const Messenger messenger(channel);
  Session session(settings.timeout, settings.memory_bytes);
  const auto give_up = [&](std::string_view why) {
    Report report;
    report.give_up(why);
    messenger.answer(Undecided, job.unanswered(report, session.stats));
  };
  try {
    job.work(session, messenger);
  } catch (const InputError& error) {
    channel.send(Failure, tagged(BadInput, error.what()));
  } catch (const Unsupported& unsupported) {
    give_up(unsupported.what());
  } catch (const Interrupted& interrupted) {
    give_up(interrupted.what());
  } catch (const std::bad_alloc&) {
    give_up(describe(Limit::Memory));
  } catch (const std::exception& fault) {
    channel.send(Failure, tagged(InternalFault, std::string("hone: internal fault: ") + fault.what()));
  }
  channel.send(Done, "");
  Channel::finish();
}

/// The supervisor's side: it gathers what the worker sends.
class Inbox {
 public:
  void receive(char kind, std::string payload) {
    switch (static_cast<Message>(kind)) {
      case Log: complain(payload); break;
      case Status: show_status(payload); break;
      case Progress: note_progress(decode_progress(payload)); break;
      case Answer:
        if (answer_.empty()) answer_ = std::move(payload);
        break;
      case File: files_.push_back(std::move(payload)); break;
      case Failure: failure_ = std::move(payload); break;
      case Done: done_ = true; break;
    }
  }

  ExitStatus conclude(const Job& job, const WorkerEnd& end) {
    show_status("");
    // The kernel sends SIGKILL when memory runs out; any other death is our fault.
    if (!done_ && !end.stopped_by && end.signal != SIGKILL) {
      failure_ = tagged(InternalFault,
                        std::string("hone: internal fault: the worker died: ") + strsignal(end.signal));
    }
    const std::string why(end.stopped_by ? describe(*end.stopped_by)
                                         : "the worker was killed, perhaps for lack of memory");
    if (answer_.empty() && failure_.empty()) {
      report_.give_up(why);
      answer_ = tagged(Undecided, job.unanswered(report_, {}));
    } else if (!done_ && failure_.empty()) {
      complain("hone: " + why + " after the answer; output files may be missing");
    }
    save_files();
    if (!answer_.empty() && !write_all(STDOUT_FILENO, std::string_view(answer_).substr(1)) &&
        errno != EPIPE) {
      failure_ = tagged(BadInput,
                        std::string("hone: error: cannot write to standard output: ") + std::strerror(errno));
    }
    if (!failure_.empty()) complain(failure_.substr(1));
    return static_cast<ExitStatus>((failure_.empty() ? answer_ : failure_)[0]);
  }

 private:
  void show_status(const std::string& line) {
    if (isatty(STDERR_FILENO) != 0 && (status_shown_ || !line.empty()))
      write_all(STDERR_FILENO, "\r\x1b[K" + line);
    status_shown_ = !line.empty();
  }

  void complain(const std::string& line) {
    show_status("");
    write_all(STDERR_FILENO, line + "\n");
  }

  void note_progress(Report report) {
    for (std::size_t i = report_.rejections.size(); i < report.rejections.size(); ++i) {
      complain("hone: evidence rejected, which is a bug in hone: " + report.rejections[i]);
    }
    report_ = std::move(report);
  }

  void save_files() {
    for (const std::string_view file : files_) {
      const std::size_t split = file.find('\0');
      try {
        write_file(std::string(file.substr(0, split)), file.substr(split + 1));
      } catch (const InputError& error) {
        failure_ = tagged(BadInput, error.what());
      }
    }
  }

  Report report_;
  std::string answer_;
  std::string failure_;
  std::vector<std::string> files_;
  bool done_ = false;
  bool status_shown_ = false;
};

}  // namespace

void Messenger::log(const std::string& line) const { channel_.send(Log, line); }
void Messenger::status(const std::string& line) const { channel_.send(Status, line); }
void Messenger::progress(const Report& report) const { channel_.send(Progress, encode_progress(report)); }
void Messenger::answer(ExitStatus status, const std::string& output) const {
  channel_.send(Answer, tagged(status, output));
}
void Messenger::file(const std::string& path, const std::string& content) const {
  channel_.send(File, path + '\0' + content);
}

ExitStatus run_job(const Settings& settings, const Job& job) {
  Inbox inbox;
  const WorkerEnd end = supervise(
      {settings.timeout, settings.memory_bytes},
      [&](const Channel& channel) { work_and_report(settings, job, channel); },
      [&](char kind, std::string payload) { inbox.receive(kind, std::move(payload)); });
  return inbox.conclude(job, end);
}

}  // namespace hone::cli
