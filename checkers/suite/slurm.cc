// A suite on Slurm. All its state is on disk and in the queue, so that the same command can take over at any
// moment: a batch is a folder with the name of its job array, and a chunk is a file of requests in it.

#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "hone/checkers/output/files.h"
#include "hone/checkers/process/signals.h"
#include "hone/checkers/suite/benchmark.h"
#include "hone/checkers/suite/slurm_client.h"

namespace hone::cli::suite {
namespace {

namespace fs = std::filesystem;

constexpr int kMostAttempts = 3;
/// In seconds: what a run may take beyond its limit.
constexpr double kSlack = 3;

struct Chunk {
  std::vector<std::size_t> runs;  ///< Those that this benchmark wants.
  std::optional<ResultsFile> results = {};
  bool has_other_runs = false;
  bool is_adopted = false;  ///< An earlier command submitted it.
  std::chrono::steady_clock::time_point known_since = std::chrono::steady_clock::now();
};

class Cluster {
 public:
  Cluster(Benchmark& benchmark, const Settings& settings)
      : benchmark_(benchmark),
        settings_(settings),
        root_(benchmark.folder() + "/slurm"),
        attempts_(benchmark.size()) {
    fs::create_directories(root_);
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(root_)) {
      std::size_t index = 0;
      if (file.path().extension() == ".runs" && absl::SimpleAtoi(file.path().stem().string(), &index))
        adopt({file.path().parent_path().filename().string(), index});
    }
  }

  void work_until(int signals) {
    constexpr double longest_pause = 10;
    const auto start = std::chrono::steady_clock::now();
    while (step()) {
      // A long suite must not burden the controller.
      const double pause =
          std::clamp(Seconds(std::chrono::steady_clock::now() - start).count() / 20, 0.25, longest_pause);
      if (!process::is_readable(signals, static_cast<int>(pause * 1e3))) continue;
      // Only Ctrl-C says that the results are not wanted. A closed terminal leaves the jobs running.
      signalfd_siginfo signal{};
      if (read(signals, &signal, sizeof(signal)) > 0 && signal.ssi_signo == SIGINT) cancel();
      return;
    }
  }

 private:
  fs::path file_of(const slurm::Element& element, const char* extension) const {
    return root_ / element.first / absl::StrCat(element.second, extension);
  }

  void adopt(const slurm::Element& element) {
    Chunk& chunk = chunks_[element];
    chunk.is_adopted = true;
    std::ifstream requests(file_of(element, ".runs"));
    for (std::string line; std::getline(requests, line);) {
      const std::optional<std::size_t> run = benchmark_.run_with_key(read_request(line).record.key);
      if (run) chunk.runs.push_back(*run);
      chunk.has_other_runs |= !run;
    }
  }

  /// False when there is nothing to wait for.
  bool step() {
    // Asked first: what an element wrote before it left the queue is then collected.
    const auto queued = slurm::queued();
    for (auto& [element, chunk] : chunks_) collect(element, chunk);
    if (!queued) {
      if (!std::exchange(is_silent_, true))
        benchmark_.progress().say("hone: Slurm does not answer; waiting for it");
      return !benchmark_.open_runs().empty();
    }
    is_silent_ = false;
    std::erase_if(chunks_, [&](const auto& entry) {
      if (!queued->contains(entry.first)) retire(entry.first, entry.second);
      return !queued->contains(entry.first);
    });
    check_pending_reasons(*queued);
    std::vector<bool> is_queued(benchmark_.size());
    for (const auto& [element, chunk] : chunks_) {
      for (const std::size_t run : chunk.runs) is_queued[run] = true;
    }
    std::vector<std::size_t> runs = benchmark_.open_runs();
    const bool is_waiting = std::ranges::any_of(runs, [&](std::size_t run) { return is_queued[run]; });
    std::erase_if(runs, [&](std::size_t run) { return is_queued[run] || attempts_[run] == kMostAttempts; });
    submit_all(runs);
    return is_waiting || !runs.empty();
  }

  /// Slurm names the limit that a job breaks only once its scheduler has looked at the job.
  static bool may_become_clearer(const Chunk& chunk, const std::string& reason) {
    constexpr std::chrono::seconds patience(10);
    return reason == "PartitionConfig" && std::chrono::steady_clock::now() < chunk.known_since + patience;
  }

  /// The runs of an adopted job that cannot start are submitted again, as this command may ask for less.
  void check_pending_reasons(const std::map<slurm::Element, std::string>& queued) {
    std::set<std::string> stuck;
    std::string fatal;
    for (const auto& [element, chunk] : chunks_) {
      const std::string& reason = queued.at(element);
      if (chunk.runs.empty() || slurm::is_usual(reason) || may_become_clearer(chunk, reason)) continue;
      if (slurm::can_never_start(reason)) {
        stuck.insert(element.first);
        if (!chunk.is_adopted) fatal = reason;
      } else if (told_reasons_.insert(reason).second) {
        benchmark_.progress().say("hone: jobs are waiting, and Slurm gives the reason " + reason);
      }
    }
    std::ranges::for_each(stuck, slurm::cancel);
    if (!fatal.empty())
      throw InputError("--slurm", "the jobs can never start, and are cancelled; Slurm gives the reason " +
                                      fatal + ". See --partition, --chunk and --sbatch-option");
  }

  void collect(const slurm::Element& element, Chunk& chunk) {
    const fs::path path = file_of(element, ".results");
    if (std::error_code ignored; !chunk.results && fs::exists(path, ignored))
      chunk.results = ResultsFile::for_reading(path);
    for (const Record& record : chunk.results ? chunk.results->read_new() : std::vector<Record>()) {
      const std::optional<std::size_t> run = benchmark_.run_with_key(record.key);
      if (!run || !benchmark_.is_open(*run)) continue;
      if (chunk.is_adopted && !benchmark_.has_current_inputs(*run, record)) continue;
      benchmark_.results().append(record);
      benchmark_.catch_up();
    }
    benchmark_.progress().refresh();
  }

  void retire(const slurm::Element& element, const Chunk& chunk) {
    const auto lost =
        std::ranges::count_if(chunk.runs, [&](std::size_t run) { return benchmark_.is_open(run); });
    if (lost > 0) {
      std::string error;
      std::getline(std::ifstream(file_of(element, ".log")), error);
      benchmark_.progress().say(absl::StrCat("hone: job ", element.first, "_", element.second, " left ", lost,
                                             " of its runs undone", error.empty() ? "" : ": ", error));
    }
    // Another selection of tasks may want them.
    if (chunk.has_other_runs && chunk.results) return;
    std::error_code ignored;
    for (const char* extension : {".runs", ".results", ".log"})
      fs::remove(file_of(element, extension), ignored);
    fs::remove(root_ / element.first, ignored);
  }

  /// A job should outweigh its scheduling, and stay short enough to fill gaps.
  std::size_t chunk_size(std::size_t runs) const {
    constexpr double usual_seconds = 1800;
    constexpr std::size_t usual_jobs = 100;
    if (settings_.suite.chunk > 0) return settings_.suite.chunk;
    const auto most =
        static_cast<std::size_t>(std::max(1.0, usual_seconds / (benchmark_.limits().wall + kSlack)));
    return std::min(most, std::max<std::size_t>(4, runs / usual_jobs));
  }

  void submit_all(std::span<const std::size_t> runs) {
    const std::size_t size = chunk_size(runs.size());
    while (!runs.empty()) {
      const std::span<const std::size_t> batch = runs.first(std::min(runs.size(), size * array_limit_));
      const std::size_t elements = (batch.size() + size - 1) / size;
      const std::optional<std::string> error = submit(batch, size, elements);
      if (!error) {
        runs = runs.subspan(batch.size());
      } else if (!chunks_.empty()) {
        return;  // The queue may be full, until some of these have run.
      } else if (elements > 1 && absl::StrContains(*error, "limit")) {
        array_limit_ = elements / 2;
      } else {
        throw InputError("--slurm", *error);
      }
    }
  }

  std::optional<std::string> submit(std::span<const std::size_t> runs, std::size_t size,
                                    std::size_t elements) {
    std::random_device random;
    const std::string name = absl::StrCat("hone-", absl::Hex(random()), absl::Hex(random()));
    fs::create_directory(root_ / name);
    std::map<slurm::Element, Chunk> chunks;
    for (std::size_t i = 0; i < runs.size(); ++i) chunks[{name, i / size}].runs.push_back(runs[i]);
    for (const auto& [element, chunk] : chunks) {
      std::string requests;
      for (const std::size_t run : chunk.runs) requests += to_line(benchmark_.request(run));
      write_file(file_of(element, ".runs"), requests);
    }
    auto error = slurm::submit(name, root_ / name, options(std::min(size, runs.size()), elements),
                               benchmark_.results().descriptor());
    if (error) {
      fs::remove_all(root_ / name);
      return error;
    }
    for (const std::size_t run : runs) ++attempts_[run];
    chunks_.merge(chunks);
    return std::nullopt;
  }

  std::vector<std::string> options(std::size_t size, std::size_t elements) const {
    constexpr std::size_t worker_megabytes = 200;
    const Settings::ForSuite& suite = settings_.suite;
    const double minutes =
        std::ceil(static_cast<double>(size) * (benchmark_.limits().wall + kSlack) / 60) + 1;
    const std::size_t at_once = std::max<std::size_t>(settings_.jobs / benchmark_.limits().cores, 1);
    std::vector<std::string> words{
        absl::StrCat("--array=0-", elements - 1, settings_.jobs > 0 ? absl::StrCat("%", at_once) : ""),
        absl::StrCat("--time=", static_cast<std::uint64_t>(minutes)),
        absl::StrCat("--cpus-per-task=", benchmark_.limits().cores)};
    // sbatch refuses `--mem` beside `--mem-per-cpu` or `--mem-per-gpu`.
    const auto asks_for_memory = [](const std::string& option) { return option.starts_with("--mem-per"); };
    if (std::ranges::none_of(suite.sbatch_options, asks_for_memory))
      words.push_back(
          absl::StrCat("--mem=", static_cast<std::size_t>(benchmark_.limits().memory) + worker_megabytes));
    if (!suite.partition.empty()) words.push_back("--partition=" + suite.partition);
    if (!suite.account.empty()) words.push_back("--account=" + suite.account);
    words.insert(words.end(), suite.sbatch_options.begin(), suite.sbatch_options.end());
    return words;
  }

  void cancel() {
    std::set<std::string> names;
    for (auto& [element, chunk] : chunks_) {
      if (names.insert(element.first).second) slurm::cancel(element.first);
      collect(element, chunk);
    }
  }

  Benchmark& benchmark_;
  const Settings& settings_;
  std::size_t array_limit_ = slurm::array_limit();
  fs::path root_;
  std::map<slurm::Element, Chunk> chunks_;
  std::vector<int> attempts_;
  std::set<std::string> told_reasons_;
  bool is_silent_ = false;
};

}  // namespace

void run_on_slurm(Benchmark& benchmark, const Settings& settings, int signals) {
  if (!benchmark.open_runs().empty()) Cluster(benchmark, settings).work_until(signals);
}

}  // namespace hone::cli::suite
