#include "hone/checkers/verilog/yosys.h"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <system_error>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hone/checkers/process/descriptor.h"
#include "hone/checkers/process/program.h"
#include "hone/checkers/verilog/ignored_checks.h"
#include "hone/checkers/verilog/preprocessed.h"
#include "hone/checkers/verilog/rewriting.h"
#include "hone/checkers/verilog/script.h"
#include "hone/checkers/verilog/warnings.h"

namespace hone::detail {
namespace {

constexpr const char* kRead = "read_verilog -defer -sv -formal -noblackbox ";

/// Yosys's scripts have no way to quote, so only such words go into one.
std::string plain_word(const std::string& word, const char* option, const char* what) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '$' || c == '\'' || c == '-';
  };
  if (word.empty() || !std::ranges::all_of(word, is_plain))
    throw InputError(option, absl::StrCat("expected ", what));
  return word;
}

/// The translation of one design by Yosys. Its files are in memory, and it finds them and the folders through
/// our descriptors, whose paths need no quotes.
class YosysRun {
 public:
  YosysRun(std::span<const Source> sources, const ReadOptions& options)
      : sources_(sources), options_(options), expanded_(preprocess()), text_(as_simulated(expanded_)) {}

  YosysExport translate(Clocking clocking) {
    const YosysFiles files{path_of(add_file(yosys_mappings(clocking))),
                           new_file(),
                           new_file(),
                           new_file(),
                           new_file(),
                           new_file(),
                           new_file()};

    const process::ProgramResult result = run(elaboration() + yosys_script(files, clocking));
    // Yosys has already parsed the text as it was.
    if (!result.succeeded && absl::StrContains(result.err, "ERROR: syntax error"))
      throw Unsupported("the use of an array at " +
                        with_folders(result.err.substr(0, result.err.rfind(": ERROR"))));
    if (!result.succeeded) fail(result.err);
    YosysExport design{with_folders(text_at(files.btor2)),
                       text_at(files.info),
                       text_at(files.covers),
                       text_at(files.liveness),
                       text_at(files.fairness),
                       text_at(files.global_registers),
                       preprocessed_files(with_folders(text_))};
    for (const absl::string_view line : absl::StrSplit(result.err, '\n')) {
      if (absl::StrContains(line, "Warning: ") && !absl::StrContains(line, "Replacing memory"))
        design.warnings.push_back("Yosys: " + absl::StrReplaceAll(with_folders(line), {{"Warning: ", ""}}));
    }
    refuse_warned_misreadings(expanded_, design.warnings);
    return design;
  }

 private:
  static std::string program() {
    const char* chosen = std::getenv("YOSYS");
    const std::optional<std::string> path = process::find_program(chosen != nullptr ? chosen : "yosys");
    if (!path)
      throw InputError("hone", "Verilog needs Yosys, which is not on the PATH; install it, or set YOSYS");
    return *path;
  }

  static std::string path_of(const process::Descriptor& file) {
    return absl::StrCat("/proc/", getpid(), "/fd/", file.get());
  }

  const process::Descriptor& add_file(std::string_view text = "") {
    const process::Descriptor& file = files_.emplace_back(memfd_create("yosys", MFD_CLOEXEC));
    if (!process::write_all(file.get(), text) || !file.is_open())
      throw std::system_error(errno, std::generic_category(), "a file for Yosys");
    return file;
  }

  std::string new_file() { return path_of(add_file()); }

  std::string text_at(const std::string& path) const {
    return std::ranges::find(files_, path, path_of)->read_from(0);
  }

  process::ProgramResult run(const std::string& script) {
    const std::string inputs = new_file();
    process::ProgramResult result =
        process::run_program({program(), "-q", "-E", inputs, "-s", path_of(add_file(script))});
    if (result.succeeded) report_inputs(text_at(inputs));
    return result;
  }

  /// The whole design as one text, with its macros and includes expanded.
  std::string preprocess() {
    std::string command = "-ppdump";
    std::string text;
    for (const std::string& argument : options_.c.arguments) {
      const std::string value = argument.substr(2);
      if (argument.starts_with("-D")) {
        const std::pair<std::string, std::string> macro = absl::StrSplit(value, absl::MaxSplits('=', 1));
        absl::StrAppend(&text, "`define ", plain_word(macro.first, "--define", "the name of a macro"), " ",
                        macro.first == value ? "1" : absl::StrReplaceAll(macro.second, {{"\n", " "}}), "\n");
        continue;
      }
      const process::Descriptor& folder =
          files_.emplace_back(open(value.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
      if (!folder.is_open()) throw InputError(value, "there is no such folder");
      folders_.emplace_back(path_of(folder) + "/", (std::filesystem::path(value) / "").string());
      absl::StrAppend(&command, " -I", path_of(folder));
    }
    for (const Source& source : sources_)
      absl::StrAppend(&text, "`file_push \"",
                      absl::StrReplaceAll(source.name(), {{"\"", "_"}, {"\n", "_"}, {"\\", "_"}}), "\"\n",
                      std::string(source.text()), "\n`file_pop\n");
    // `-chparam` would make each value unsigned.
    if (!options_.circuit.parameters.empty())
      absl::StrAppend(&text, "module hone_around; (* keep *) ", top(), " #(", parameter_list(),
                      ") top(); endmodule\n");
    const std::string log = new_file();
    const process::ProgramResult result =
        run(absl::StrCat("tee -o ", log, " ", kRead, command, " ", path_of(add_file(text))));
    std::string expanded(preprocessed_text(text_at(log)));
    std::ranges::for_each(preprocessed_files(with_folders(expanded)), refuse_ignored_checks);
    if (!result.succeeded) fail(result.err);
    return expanded;
  }

  std::string top() const {
    return plain_word(options_.circuit.top.value_or(std::filesystem::path(sources_[0].name()).stem()),
                      "--top", "the name of the top module");
  }

  std::string elaboration() {
    return absl::StrCat(kRead, "-nopp ", path_of(add_file(text_)), "\nhierarchy -check -simcheck -top ",
                        options_.circuit.parameters.empty()
                            ? ""
                            : "hone_around\ndelete hone_around\nhierarchy -auto-top\nrename -top ",
                        top());
  }

  std::string parameter_list() const {
    std::string list;
    for (const std::string& setting : options_.circuit.parameters) {
      const std::pair<std::string, std::string> parts = absl::StrSplit(setting, absl::MaxSplits('=', 1));
      // Such a number takes its width from where it is used, which older releases get wrong here.
      if (parts.second.size() == 2 && parts.second[0] == '\'')
        throw InputError("--param", "expected a number with its width, such as 8'hff");
      absl::StrAppend(&list, list.empty() ? "." : ", .", plain_word(parts.first, "--param", "NAME=NUMBER"),
                      "(", plain_word(parts.second, "--param", "NAME=NUMBER"), ")");
    }
    return list;
  }

  std::string with_folders(absl::string_view text) const { return absl::StrReplaceAll(text, folders_); }

  [[noreturn]] void fail(const std::string& log) const {
    if (absl::StrContains(log, kComparesWithX)) throw Unsupported("a comparison with x or z");
    if (absl::StrContains(log, kNegativeAddresses)) throw Unsupported("a memory with negative addresses");
    if (absl::StrContains(log, "Failed to get a constant init value"))
      throw Unsupported("an initial value that Yosys cannot compute");
    if (absl::StrContains(log, "ERROR: Assert `"))
      throw Unsupported(
          "a construct at which Yosys stops, such as an array of gates or a signed signal in braces on a "
          "port");
    if (absl::StrContains(log, "Found error in internal cell"))
      throw Unsupported("an operation that Yosys cannot build, such as one on a signal and a real number");
    if (absl::StrContains(log, "Static cast with zero or negative size"))
      throw Unsupported(
          "a cast to no bits, or to fewer in an expression whose carry Yosys would then keep, at " +
          with_folders(log.substr(0, log.rfind(": ERROR"))));
    if (absl::StrContains(log, kSeveralEdges))
      throw Unsupported("a check that waits for several edges, other than a clock and then its resets");
    throw error_in(log);
  }

  /// Yosys puts the place, if it has one, before the word.
  InputError error_in(const std::string& log) const {
    constexpr std::string_view word = "ERROR: ";
    const std::string text = with_folders(absl::StripAsciiWhitespace(log));
    const std::size_t mark = text.find(word);
    if (mark == std::string::npos) return {sources_[0].name(), "Yosys failed: " + text};
    const std::size_t line = text.rfind('\n', mark) + 1;
    const std::string message = text.substr(mark + word.size());
    // The module that sets the parameters is in no file of the user's.
    if (text.compare(line, 6, "/proc/") == 0)
      return {options_.circuit.parameters.empty() ? sources_[0].name() : "--param", message};
    const char* advice =
        absl::StrContains(message, "unexpected '@'")
            ? "; if this is the clock of a property, put the check into a clocked block instead"
            : "";
    if (mark > line + 2) return {text.substr(line, mark - line - 2), message + advice};
    const bool lacks_top =
        !options_.circuit.top && message.starts_with("Module") &&
        (absl::StrContains(message, "not found") || absl::StrContains(message, "hone_around"));
    return {sources_[0].name(), lacks_top ? "no module has the name of the file; give --top"
                                : absl::StrContains(message, "check -assert")
                                    ? text.substr(0, line) + "the design is not sound"
                                    : message};
  }

  /// They are listed as for `make`.
  void report_inputs(const std::string& rule) const {
    const std::string list = absl::StrReplaceAll(rule.substr(rule.find(": ") + 1), {{"\\ ", "\t"}});
    for (const absl::string_view word : absl::StrSplit(list, absl::ByAnyChar(" \n"), absl::SkipEmpty())) {
      const std::string path = with_folders(absl::StrReplaceAll(word, {{"\t", " "}}));
      if (options_.observer && !path.starts_with("/proc/")) options_.observer(path);
    }
  }

  std::span<const Source> sources_;
  const ReadOptions& options_;
  std::deque<process::Descriptor> files_;
  std::vector<std::pair<std::string, std::string>> folders_;  ///< As Yosys and as the user know them.
  std::string expanded_;
  std::string text_;  ///< What Yosys is to read.
};

Problem read_verilog(Context& ctx, const Source& first, const ReadOptions& options) {
  std::vector<Source> sources{first};
  for (const std::string& path : options.c.more_files) sources.push_back(Source::from_file(path));

  YosysRun run(sources, options);
  return read_design(ctx, first, options, [&](Clocking clocking) { return run.translate(clocking); });
}

}  // namespace

Format verilog_format() {
  return {.name = "verilog",
          .extensions = {".v", ".sv"},
          .read = read_verilog,
          .summary = "a design in Verilog",
          .options = {{"top"}, {"param"}, {"depth"}, {"include-dir"}, {"define"}, {"link"}, {"covers"}},
          .states_own_property = true};
}

}  // namespace hone::detail
