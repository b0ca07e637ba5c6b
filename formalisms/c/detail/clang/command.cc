#include "hone/formalisms/c/detail/clang/command.h"

#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include "hone/formalisms/c/detail/clang/linker.h"

namespace hone::c::front {
namespace {

/// What gcc has and Clang lacks, and that glibc's headers therefore leave in a file that gcc preprocessed.
void add_gcc_spellings(llvm::StringRef text, std::vector<std::string>& words) {
  if (text.contains("__malloc__ (")) words.emplace_back("-D__malloc__(...)=");
  if (!text.contains("_Float") || text.contains("#include")) return;
  for (const auto& [name, type] : {std::pair{"_Float32", "float"},
                                   {"_Float64", "double"},
                                   {"_Float32x", "double"},
                                   {"_Float64x", "long double"},
                                   {"_Float128", "__float128"}}) {
    if (!llvm::Regex(std::string("typedef[a-z0-9_ ]* ") + name + " *;").match(text))
      words.push_back(std::string("-D") + name + "=" + type);
  }
}

llvm::Triple target_of(const Task::File& file) {
  std::string name = llvm::sys::getDefaultTargetTriple();
  for (llvm::StringRef word : file.arguments) {
    if (word.consume_front("--target=")) name = word;
  }
  return llvm::Triple(name);
}

}  // namespace

std::vector<std::string> command_for(const Task::File& file, std::optional<DataModel> model) {
  const std::string root = HONE_CLANG_ROOT;
  std::vector<std::string> words = {root + "/bin/clang",   "-fsyntax-only",          "-std=gnu11",
                                    "-resource-dir",       root + "/lib/clang/19",   "-fbracket-depth=20000",
                                    "-fno-spell-checking", "-fno-caret-diagnostics", "--no-default-config"};
  // With the last, glibc's <ctype.h> declares functions instead of macros that index a table.
  words.insert(words.end(), {"-Qunused-arguments", "-D__NO_CTYPE"});
  if (llvm::StringRef(file.path).ends_with_insensitive(".i"))
    words.insert(words.end(), {"-Ulinux", "-Uunix", "-Ui386"});
  add_gcc_spellings(*file.text, words);
  words.insert(words.end(), file.arguments.begin(), file.arguments.end());
  if (model) words.emplace_back(model == DataModel::Ilp32 ? "-m32" : "-m64");
  // So that the headers say that each float is computed in its own precision.
  if (target_of(file).isX86()) words.insert(words.end(), {"-msse2", "-mfpmath=sse"});
  // This also lets pass what Clang alone takes for errors, such as implicit declarations.
  words.insert(words.end(), {"-Wno-everything", "-idirafter", kOwnHeaders, "-x", "c", "-"});
  return words;
}

std::vector<std::string> library_arguments(const Task::File& file) {
  std::vector<std::string> kept{"-fno-builtin", "-nostdinc"};
  for (const std::string& word : file.arguments) {
    if (listed("--target=* -m* -fsigned-char -funsigned-char -fno-signed-char -fno-unsigned-char", word))
      kept.push_back(word);
  }
  return kept;
}

}  // namespace hone::c::front
