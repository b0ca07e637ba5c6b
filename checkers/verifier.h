#pragma once

#include <functional>
#include <memory>
#include <string>

#include "hone/checkers/certifier/certifier.h"
#include "hone/checkers/registry.h"
#include "hone/checkers/report.h"

namespace hone {

/// How the members of a portfolio run.
enum class Executor : std::uint8_t {
  InProcess,  ///< By turns, on the calling thread.
  /// Each in a process of its own, on `jobs` cores; see docs/workers.md. A lone member still runs in this
  /// process, and so do all while it has other threads.
  Forked,
};

/// Your own parts for CEGAR, and ways to run and to watch a check.
struct Extensions {
  /// Each is registered under the name `custom`, and chosen.
  std::function<AnyDomain(Backend&)> domain = nullptr;
  std::function<Refuter(Backend&)> refuter = nullptr;
  Observer* observer = nullptr;  ///< It is called in the process of the member.
  /// Called with the report so far: before each turn of an engine, and before certification.
  std::function<void(const Report&)> on_progress = nullptr;
  /// Called with all reports so far, when a property has been violated and others are still open.
  std::function<void(const ProblemReport&)> on_violation = nullptr;
  /// These get the lines that `log-level` asks for and those about lost workers; and a live status.
  std::function<void(std::string_view)> on_log = nullptr;
  std::function<void(std::string_view)> on_status = nullptr;
  Executor executor = Executor::InProcess;
};

namespace detail {
class Searcher;
}

/// The whole check: passes, engines, lifts and the certifier. It never prints or exits.
class Verifier {
 public:
  /// The `timeout` and `memory` options narrow the session's budget during each `check`.
  explicit Verifier(Session& session, Options options = {}, Extensions extensions = {});
  ~Verifier();

  /// Limits and unsupported features give an unknown verdict. Throws `InputError` on options that
  /// conflict, and `std::invalid_argument` on an ill-formed model.
  Report check(const Form& form);
  /// The same for each property, as `hone check` does.
  ProblemReport check(const Problem& problem);
  /// Checks evidence from anywhere, as `check` checks its own.
  Certification validate(const Form& form, const Evidence& evidence);

 private:
  std::unique_ptr<detail::Searcher> searcher_;
};

/// Reads a model as `hone check` does, in a format of the options' registry. Throws as `Format::read` does.
Problem read_problem(Session& session, const Source& source, const Options& options = {},
                     FileObserver observer = nullptr);

/// The evidence file of a whole check. Nothing if no property has evidence.
std::optional<std::string> write_evidence(const Problem& problem, const ProblemReport& report);

/// What has become of the stored evidence for one query.
struct Validation {
  Certification outcome;
  /// What accepted evidence shows of the query. It is unknown if it proves only some of the properties.
  Verdict verdict = Verdict::Unknown;
  bool holds_by_trace = false;  ///< Whether a trace is good news for the query.
  std::string query = {};       ///< Its text, if the model has several.
  std::vector<std::string> notes = {};
  bool is_ill_formed = false;
};

/// Checks an evidence file of any release, as `hone validate` does. A query without evidence makes no claim,
/// and is left out. Throws as `read_problem` does, and `InputError` on a file that is ill-formed.
std::vector<Validation> validate(Session& session, const Source& model, const Source& evidence,
                                 const Options& options = {}, FileObserver observer = nullptr);

}  // namespace hone
