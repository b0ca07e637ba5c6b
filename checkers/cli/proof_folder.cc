#include "hone/checkers/cli/proof_folder.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "hone/checkers/process/program.h"
#include "hone/core/diagnostics.h"
#include "hone/formalisms/shell_words.h"

namespace hone::cli {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// Each is printed on a line of its own, after the mark. A source that the kit rewrites only loses `static`.
constexpr const char* kMark = "hone:";
constexpr const char* kQuestions = R"make(
hone_show = $(info hone:$(1) $(strip $(2)))
hone-variables:
	$(call hone_show,harness,$(PROOF_SOURCES))
	$(call hone_show,project,$(filter-out $(REWRITTEN_SOURCES),$(PROJECT_SOURCES)) $(foreach each,$(REWRITTEN_SOURCES),$($(each)_SOURCE)))
	$(call hone_show,rewritten,$(REWRITTEN_SOURCES))
	$(call hone_show,compiler,$(COMPILE_FLAGS) $(INCLUDES) $(DEFINES))
	$(call hone_show,entry,$(HARNESS_ENTRY))
	$(call hone_show,removed,$(REMOVE_FUNCTION_BODY))
	$(call hone_show,enforced,$(CHECK_FUNCTION_CONTRACTS) $(CHECK_FUNCTION_CONTRACTS_REC))
	$(call hone_show,replaced,$(USE_FUNCTION_CONTRACTS) $(CHECK_FUNCTION_CONTRACTS_REC))
	$(call hone_show,loops,$(APPLY_LOOP_CONTRACTS))
	$(call hone_show,flags,$(CBMCFLAGS) $(CHECKFLAGS) $(NONDET_STATIC) $(CBMC_FLAG_MALLOC_MAY_FAIL))
)make";

/// The kit's rules hand each command to the tool Litani. This runs it at once instead.
constexpr const char* kLitani =
    R"sh(LITANI=sh -c 'while [ $$# -gt 1 ]; do case $$1 in --command) c=$$2;; --stdout-file) o=$$2;; esac; shift; done; sh -c "$$c" > "$${o:-/dev/null}"' litani)sh";

fs::path folder_of(const std::string& path) {
  return fs::absolute(fs::is_directory(path) ? fs::path(path) : fs::path(path).parent_path() / ".");
}

std::string run_make(const std::string& path, Words words, const std::string& input) {
  const std::optional<std::string> make = process::find_program("make");
  if (!make) throw InputError(path, "reading a proof's Makefile needs the program make");
  words.insert(words.begin(),
               {*make, "--silent", "--no-print-directory", "-C", folder_of(path).string(), "-f", "Makefile"});
  const process::ProgramResult result = process::run_program(words, input);
  if (!result.succeeded) throw InputError(path, "make fails: " + result.err.substr(0, result.err.find('\n')));
  return result.out;
}

std::map<std::string, Words> variables_of(const std::string& path) {
  std::map<std::string, Words> variables;
  for (const std::string& line :
       Words(absl::StrSplit(run_make(path, {"-f", "-", "hone-variables"}, kQuestions), '\n'))) {
    if (!line.starts_with(kMark)) continue;
    const Words words = detail::split_command(line.substr(std::string_view(kMark).size()));
    variables[words.at(0)].assign(words.begin() + 1, words.end());
  }
  if (variables["harness"].empty() || variables["entry"].size() != 1)
    throw InputError(
        path,
        "this Makefile sets no PROOF_SOURCES or no HARNESS_ENTRY, so it is no proof of the CBMC starter kit");
  return variables;
}

/// The kit's paths start at the proof's folder.
Words rooted_flags(const fs::path& folder, const Words& flags) {
  Words rooted;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    constexpr std::array<std::string_view, 6> takers{"-I",         "-isystem", "-iquote",
                                                     "-idirafter", "-include", "-imacros"};
    const auto* const taker =
        std::ranges::find_if(takers, [&](std::string_view name) { return flags[i].starts_with(name); });
    if (taker == takers.end() || (flags[i] == *taker && i + 1 == flags.size())) {
      rooted.push_back(flags[i]);
      continue;
    }
    const std::string path = flags[i] == *taker ? flags[++i] : flags[i].substr(taker->size());
    // A header that is not there is looked for among the folders to include from.
    const bool is_searched = taker - takers.begin() > 3 && !fs::exists(folder / path);
    const std::string whole = is_searched ? path : (folder / path).lexically_normal().string();
    if (*taker != "-I") rooted.emplace_back(*taker);
    rooted.push_back(*taker == "-I" ? "-I" + whole : whole);
  }
  return rooted;
}

}  // namespace

bool is_proof_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(
      fs::path(path).filename() == "Makefile" ? fs::path(path) : fs::path(path) / "Makefile", ignored);
}

Words words_of_proof(const std::string& path) {
  std::map<std::string, Words> variables = variables_of(path);
  const fs::path folder = folder_of(path);
  // These are the defaults of the CBMC that the kit is for. hone needs no bounds, so it is to go beyond them.
  Words words{"--malloc-may-fail", "--unwinding-assertions", "--function=" + variables["entry"][0]};
  Words seen = variables["rewritten"];
  for (const char* kind : {"harness", "project"}) {
    for (const std::string& name : variables[kind]) {
      const std::string file = (folder / name).lexically_normal().string();
      if (std::ranges::count(seen, name) + std::ranges::count(seen, file) > 0) continue;
      seen.push_back(file);
      if (fs::equivalent(fs::path(file).parent_path(), folder) || !fs::exists(file))
        run_make(path, {kLitani, name}, "");
      words.push_back(kind == std::string_view("harness") ? "--stub=" + file : file);
    }
  }
  for (const std::string& flag : rooted_flags(folder, variables["compiler"]))
    words.push_back("--cflag=" + flag);
  for (const auto& [variable, option] : {std::pair{"removed", "--remove-function-body="},
                                         {"enforced", "--enforce-contract="},
                                         {"replaced", "--replace-call-with-contract="}}) {
    for (const std::string& function : variables[variable]) words.push_back(option + function);
  }
  if (!variables["loops"].empty()) words.emplace_back("--apply-loop-contracts");
  words.insert(words.end(), variables["flags"].begin(), variables["flags"].end());
  return words;
}

}  // namespace hone::cli
