#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

/// Slurm's commands, as far as a suite needs them. None needs accounting.
namespace hone::cli::suite::slurm {

/// The name of a job array, and an index in it.
using Element = std::pair<std::string, std::size_t>;

/// The most elements in an array. Throws `InputError` if there is no Slurm to ask.
std::size_t array_limit();

/// This user's elements that wait or run, each with Slurm's reason for waiting. Nothing if the controller
/// does not answer.
std::optional<std::map<Element, std::string>> queued();

/// Whether the reason lies in what the job asks for, so that no amount of waiting helps.
bool can_never_start(const std::string& reason);
/// Whether it only waits for its turn, or runs.
bool is_usual(const std::string& reason);

/// Each element runs a worker on `INDEX.runs` in the folder, into `INDEX.results`. sbatch holds `lock`
/// meanwhile. Returns Slurm's error, if it has one.
std::optional<std::string> submit(const std::string& name, const std::string& folder,
                                  const std::vector<std::string>& options, int lock);

void cancel(const std::string& name);

}  // namespace hone::cli::suite::slurm
