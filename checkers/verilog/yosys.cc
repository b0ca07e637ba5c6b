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
#include "hone/formalisms/circuit/design.h"

namespace hone::detail {
namespace {

/// `write_btor` keeps only assertions. An assertion fails where it is enabled and its operand is false.
std::string mapping_to_assertions() {
  return absl::StrCat(R"(
(* techmap_celltype = "$cover" *) module cover_as_assertion(input A, EN);
  \$assert _TECHMAP_REPLACE_ (.A(!A), .EN(EN));
endmodule
(* techmap_celltype = "$live $fair" *) module eventuality_as_assertions(input A, EN);
  \$assert _TECHMAP_REPLACE_ (.A(!A), .EN(1'b1));
  \$assert \_TECHMAP_REPLACE_)",
                      YosysExport::kEnabled, R"( (.A(!EN), .EN(1'b1));
endmodule
)");
}

/// Yosys's scripts have no way to quote, so only such words go into one.
const std::string& plain_word(const std::string& word, const char* option, const char* what) {
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$' || c == '\''; };
  if (word.empty() || !std::ranges::all_of(word, is_plain))
    throw InputError(option, absl::StrCat("expected ", what));
  return word;
}

/// Yosys reads it and then leaves it out, with the assertions that it was to bring.
void refuse_bind(const Source& source) {
  const absl::string_view text(source.text().data(), source.text().size());
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const absl::string_view code = absl::StripLeadingAsciiWhitespace(line);
    if (absl::StartsWith(code, "bind ") || absl::StartsWith(code, "bind\t"))
      throw Unsupported("'bind', which Yosys ignores,",
                        source.position(static_cast<std::size_t>(code.data() - text.data())));
  }
}

/// One run of Yosys. Its files are in memory, and it finds them and the folders through our descriptors,
/// whose paths need no quotes.
class YosysRun {
 public:
  YosysRun(std::span<const Source> sources, const ReadOptions& options)
      : sources_(sources), options_(options) {}

  YosysExport translate(Clocking clocking) {
    // Each of these adds a file, so their order is fixed here.
    const std::string reading = read_command();
    const std::string mapping = path_of(add_file(mapping_to_assertions()));
    const auto& [btor2, info, covers, liveness, fairness, inputs] =
        std::array{&add_file(), &add_file(), &add_file(), &add_file(), &add_file(), &add_file()};
    const std::string script = absl::StrCat(
        reading, "\n", hierarchy_command(), "\nproc -noopt\n",
        // A check is to have its own place, and not that of its instance.
        "setattr -unset src c:* t:$* %d t:$paramod*\n", "rename -enumerate -pattern ", YosysExport::kUnnamed,
        "% t:$check t:$assert t:$cover t:$live t:$fair\n",
        "setattr -mod -unset keep_hierarchy\nsetattr -unset keep_hierarchy\nflatten\ndelete "
        "t:$print\nopt_clean\n",
        // BTOR2's arrays start at 0, and would let an address past the end wrap around.
        "memory_collect\nmemory_memx\nmemory_map t:$mem_v2 r:OFFSET!=0 %i\n",
        clocking == Clocking::OneEdge ? "async2sync" : "clk2fflogic",
        "\nopt_clean\nsetundef -undriven -anyseq\ncheck -assert\n", "tee -q -o ", path_of(*covers),
        " select -list t:$cover\ntee -q -o ", path_of(*liveness), " select -list t:$live\ntee -q -o ",
        path_of(*fairness), " select -list t:$fair\ntechmap -map ", mapping, "\ndffunmap\nwrite_btor -i ",
        path_of(*info), " ", path_of(*btor2), "\n");
    const process::ProgramResult result =
        process::run_program({program(), "-q", "-E", path_of(*inputs), "-s", path_of(add_file(script))});
    if (!result.succeeded) throw error_in(result.err);
    report_inputs(inputs->read_from(0));
    YosysExport design{btor2->read_from(0),    info->read_from(0),     covers->read_from(0),
                       liveness->read_from(0), fairness->read_from(0), {}};
    for (const absl::string_view line : absl::StrSplit(result.err, '\n')) {
      if (absl::StrContains(line, "Warning: ") && !absl::StrContains(line, "Replacing memory"))
        design.warnings.push_back("Yosys: " + absl::StrReplaceAll(with_folders(line), {{"Warning: ", ""}}));
    }
    design.btor2 = with_folders(design.btor2);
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

  std::string read_command() {
    std::string command = "read_verilog -defer -sv -formal";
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
    return absl::StrCat(command, " ", path_of(add_file(text)));
  }

  std::string hierarchy_command() const {
    const std::string top = options_.circuit.top.value_or(std::filesystem::path(sources_[0].name()).stem());
    std::string command =
        "hierarchy -check -simcheck -top " + plain_word(top, "--top", "the name of the top module");
    for (const std::string& setting : options_.circuit.parameters) {
      const std::pair<std::string, std::string> parts = absl::StrSplit(setting, absl::MaxSplits('=', 1));
      absl::StrAppend(&command, " -chparam ", plain_word(parts.first, "--param", "NAME=NUMBER"), " ",
                      plain_word(parts.second, "--param", "NAME=NUMBER"));
    }
    return command;
  }

  std::string with_folders(absl::string_view text) const { return absl::StrReplaceAll(text, folders_); }

  /// Yosys puts the place, if it has one, before the word.
  InputError error_in(const std::string& log) const {
    constexpr std::string_view word = "ERROR: ";
    const std::string text = with_folders(absl::StripAsciiWhitespace(log));
    const std::size_t mark = text.find(word);
    if (mark == std::string::npos) return {sources_[0].name(), "Yosys failed: " + text};
    const std::size_t line = text.rfind('\n', mark) + 1;
    const std::string message = text.substr(mark + word.size());
    if (mark > line + 2) return {text.substr(line, mark - line - 2), message};
    const bool lacks_top =
        !options_.circuit.top && message.starts_with("Module") && absl::StrContains(message, "not found");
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
};

Problem read_verilog(Context& ctx, const Source& first, const ReadOptions& options) {
  std::vector<Source> sources{first};
  for (const std::string& path : options.c.more_files) sources.push_back(Source::from_file(path));
  std::ranges::for_each(sources, refuse_bind);
  return read_design(ctx, sources, options,
                     [&](Clocking clocking) { return YosysRun(sources, options).translate(clocking); });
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
