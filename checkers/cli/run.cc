#include "hone/checkers/cli/run.h"

#include <algorithm>
#include <csignal>
#include <iostream>

#include <fcntl.h>
#include <unistd.h>

#include "hone/checkers/cli/arguments.h"
#include "hone/checkers/cli/commands.h"
#include "hone/checkers/cli/manual.h"
#include "hone/checkers/cli/messenger.h"
#include "hone/checkers/cli/proof_folder.h"
#include "hone/checkers/output/files.h"
#include "hone/checkers/output/version.h"
#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/process/machine.h"
#include "hone/checkers/suite/worker.h"

namespace hone::cli {
namespace {

void check_standard_input(const std::vector<std::string>& files) {
  const auto readers = std::ranges::count(files, "-");
  if (readers > 1) throw InputError("<stdin>", "only one of the files can be standard input");
  // The next descriptor that is opened would take its place.
  if (readers == 1 && fcntl(STDIN_FILENO, F_GETFD) < 0) throw InputError("<stdin>", "it is closed");
}

/// Sets the options that the words give.
std::vector<std::string> files_among(std::vector<std::string> words, const Command& command,
                                     Options& options) {
  std::vector<std::string> files = parse_options(command, words, options);
  if (const bool checks_c = command.name == "check" || command.name == "validate";
      checks_c && !files.empty() && is_proof_folder(files[0])) {
    // The user's own flags come last, and so win.
    std::vector<std::string> all = words_of_proof(files[0]);
    words.erase(std::ranges::find(words, files[0]));
    all.insert(all.end(), words.begin(), words.end());
    options = options.cleared();
    files = parse_options(command, all, options);
  }
  // A proof may have nothing but stubs.
  if (const auto& stubs = options.settings().read.c.stubs;
      !stubs.empty() && files.size() == (command.name == "validate" ? 1 : 0))
    files.insert(files.begin(), stubs[0]);
  if (options.is_set("model")) files.insert(files.begin(), options.settings().model);
  if (files.empty() && command.arguments == "FILE" && options.is_set("format") && isatty(STDIN_FILENO) == 0)
    files.emplace_back("-");
  // In `--emit-tests lib.c`, the one file can only be the input.
  for (const auto& [name, output] : {std::pair("emit-tests", options.settings().tests_file),
                                     std::pair("materialize", options.settings().sysml.individuals_file)}) {
    if (!files.empty() || output.size() <= 1) continue;
    files.push_back(output);
    options.set(name, "-");
  }
  return files;
}

ExitStatus run_command(const Command& command, std::vector<std::string> words, Options options) {
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0) {
    print(command_help(command, options.table()));
    return Holds;
  }
  std::vector<std::string> for_each_run;
  if (const auto dashes = std::ranges::find(words, "--"); command.name == "suite" && dashes != words.end()) {
    for_each_run.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  const std::vector<std::string> files = files_among(std::move(words), command, options);
  const std::ptrdiff_t after_the_model = std::ranges::count(command.arguments, ' ');
  const bool takes_one_file = command.arguments == "FILE" && command.name != "check";
  if (std::ssize(files) <= after_the_model || (takes_one_file && files.size() > 1)) {
    throw InputError("hone", "expected 'hone " + command.name + " " + command.arguments +
                                 " [OPTIONS]', but got " + std::to_string(files.size()) + " files");
  }
  check_standard_input(files);
  if (command.name == "suite") return run_suite(options, files, for_each_run);
  if (command.name == "verify") return verify(options, files);
  options.set("model", files[0]);
  for (const std::string& file : std::span(files.begin() + 1, files.end() - after_the_model))
    options.set("link", file);
  if (command.name == "validate") return validate(options, files.back());
  if (command.name == "contracts") return contracts(options);
  if (command.name == "states") return count_states(options);
  if (command.name == "traces") return list_traces(options);
  return command.name == "check" ? check(options) : export_model(options);
}

ExitStatus run_words(std::vector<std::string> words, const Options& blank) {
  if (words.empty()) {
    std::cerr << general_help();
    return BadInput;
  }
  const std::string first = words[0];
  if (first == "--help" || first == "-h" || first == "help") {
    print(general_help());
  } else if (first == "--reference") {
    print(reference_page(blank.table()));
  } else if (first == "--version") {
    print(version_text());
  } else if (first == "--man") {
    print(man_page(blank.table()));
  } else if (first == "--completion") {
    print(bash_completion(blank.table()));
  } else if (first == suite::kWorkerCommand) {
    return suite::work();
  } else {
    const std::vector<Command> known = commands();
    // Theta's binaries take no command, and their callers start with an option.
    if (first.starts_with("--")) return run_command(known[0], words, blank);
    const auto command = std::ranges::find(known, first, &Command::name);
    if (command == known.end()) throw InputError(first, "there is no such command; see 'hone --help'");
    return run_command(*command, {words.begin() + 1, words.end()}, blank);
  }
  return Holds;
}

}  // namespace
}  // namespace hone::cli

int hone::run(int count, char** words, Registry registry) {
  // A closed pipe or a file size limit is an error to report, not a reason to die halfway.
  for (const int ignored : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(ignored, SIG_IGN));
  process::prefer_huge_pages();
  try {
    return cli::run_words({words + 1, words + count}, Options(std::move(registry)));
  } catch (const InputError& error) {
    std::cerr << error.what() << '\n';
    return cli::BadInput;
  } catch (const Unsupported& unsupported) {
    std::cerr << "hone: " << unsupported.what() << '\n';
    return cli::Undecided;
  } catch (const std::exception& fault) {
    std::cerr << "hone: internal fault: " << fault.what() << '\n';
    return cli::InternalFault;
  }
}
