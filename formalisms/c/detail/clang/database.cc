// Compilation databases. Each argument is passed on to Clang, or is known to be harmless, or is refused.

#include <filesystem>

#include <clang/Driver/Options.h>
#include <clang/Driver/ToolChain.h>
#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Option/OptTable.h>
#include <llvm/Support/CommandLine.h>

#include "hone/formalisms/c/detail/clang/linker.h"
#include "hone/formalisms/c/detail/clang/observed_files.h"

namespace hone::c::front {
namespace {

namespace fs = std::filesystem;
namespace options = clang::driver::options;

/// Flags that change what a program means, in a way that Clang's syntax tree shows.
constexpr llvm::StringRef kObeyedFlags =
    "-D* -U* -std=* --std=* -ansi -trigraphs -undef -nostdinc -pthread --target=* -m32 -m64 -march=* -mcpu=* "
    "-mabi=* -mfpu=* "
    "-mfloat-abi=* -mthumb -marm -mlittle-endian -mbig-endian -mms-bitfields -malign-double -mlong-double-* "
    "-msse* -mssse3 -mavx* "
    "-mfma -mbmi* -mpopcnt -mlzcnt -maes -mpclmul -fsigned-char -funsigned-char -fno-signed-char "
    "-fno-unsigned-char "
    "-fshort-enums -fno-short-enums -fshort-wchar -fno-short-wchar -fpack-struct* -fno-pack-struct -fwrapv "
    "-fno-wrapv -fmath-errno -fno-math-errno "
    "-fno-strict-overflow -fstrict-overflow -fgnu89-inline -fno-gnu89-inline -ffreestanding -fhosted "
    "-fms-extensions "
    "-fdollars-in-identifiers -fno-asm -fasm -fPIC -fpic -fPIE -fpie -fno-PIC -fno-pic -fno-PIE -fno-pie";

/// Flags about output, diagnostics, linking, instrumentation and optimisations that keep the meaning.
constexpr llvm::StringRef kHarmlessFlags =
    "-c -S -E -o* -v -w -W* -pedantic* -pipe -g* -O -O0 -O1 -O2 -O3 -Os -Oz -Og -M* -l* -L* -s -static* "
    "-shared* -pie -no-pie "
    "-rdynamic -nostdlib -nostartfiles -nodefaultlibs -T* -u* -z* -Xlinker* -Xassembler* -save-temps* "
    "--param* --coverage -p -pg "
    "-Qunused-arguments -mtune=* -mno-red-zone -mthumb-interwork -mno-thumb-interwork -mlong-calls "
    "-mno-unaligned-access "
    "-munaligned-access -mfpmath=sse -mcmodel=* -mno-omit-leaf-frame-pointer -momit-leaf-frame-pointer "
    "-mbranch-protection=* "
    "-mno-relax -mrelax -mstrict-align -specs=nano.specs --specs=nano.specs -specs=nosys.specs "
    "--specs=nosys.specs "
    "-ffp-contract=off";
/// These may also have `no-` after the `-f`.
constexpr llvm::StringRef kHarmlessFeatures =
    "diagnostics-* color-diagnostics message-length* max-errors* error-limit* show-* syntax-only analyzer* "
    "function-sections "
    "data-sections omit-frame-pointer stack-protector* stack-clash-protection stack-check* stack-usage "
    "cf-protection* "
    "visibility* common builtin* inline* unroll* lto* fat-lto-objects use-ld=* exceptions unwind-tables "
    "asynchronous-unwind-tables plt semantic-interposition debug-* file-prefix-map* macro-prefix-map* "
    "profile* "
    "test-coverage coverage* sanitize* strict-aliasing delete-null-pointer-checks trapv tree-* "
    "ipa-* align-* "
    "optimize-sibling-calls jump-tables ident record-gcc-switches var-tracking* merge-constants vectorize "
    "slp-vectorize "
    "zero-initialized-in-bss toplevel-reorder reorder-* conserve-stack strict-volatile-bitfields "
    "signed-bitfields "
    "strict-flex-arrays* pch-* verbose-asm random-seed*";

bool is_harmless(llvm::StringRef flag) {
  // These tell the linker which function a name means.
  if (flag.contains("-wrap") || flag.contains("-defsym")) return false;
  if (listed(kHarmlessFlags, flag)) return true;
  if (flag == "-fno-signed-bitfields" || !flag.consume_front("-f")) return false;
  flag.consume_front("no-");
  return listed(kHarmlessFeatures, flag);
}

fs::path folder_of(const std::string& database, const clang::tooling::CompileCommand& command) {
  return fs::path(database).parent_path() / command.Directory;
}

class Command {
 public:
  Command(const std::string& database, const clang::tooling::CompileCommand& command,
          const FileObserver& observer)
      : database_(database),
        folder_(folder_of(database, command)),
        file_{(folder_ / command.Filename).string()} {
    llvm::SmallVector<const char*> words;
    for (const std::string& word : command.CommandLine) words.push_back(word.c_str());
    if (words.empty()) throw fault("the command for " + command.Filename + " is empty");
    llvm::BumpPtrAllocator allocator;
    const std::string start = fs::absolute(folder_ / ".").string();
    llvm::cl::ExpansionContext expansion(allocator, llvm::cl::TokenizeGNUCommandLine);
    ObservedFiles files(observer);
    if (llvm::Error error = expansion.setVFS(&files).setCurrentDir(start).expandResponseFiles(words))
      throw fault(llvm::toString(std::move(error)));
    const std::string extension = fs::path(command.Filename).extension();
    const auto program = clang::driver::ToolChain::getTargetAndModeFromProgramName(words[0]);
    const bool is_cpp_driver =
        program.DriverMode != nullptr && llvm::StringRef(program.DriverMode).ends_with("g++");
    is_c_ = extension == ".c" || extension == ".i";
    if (is_c_ && is_cpp_driver) refusal_ = "compiling " + command.Filename + " as C++";
    add_target(program.TargetPrefix, words[0]);
    add_arguments(llvm::ArrayRef(words).drop_front(), files);
    // The checking variants of library functions mean the same, and have no models.
    if (optimises_) file_.arguments.insert(file_.arguments.end(), {"-D__OPTIMIZE__", "-U_FORTIFY_SOURCE"});
  }

  /// Nothing if it is not C.
  std::optional<Task::File> file() const {
    if (is_c_ && refusal_) throw Failure{Failure::Kind::Unsupported, *refusal_};
    return is_c_ ? std::optional(file_) : std::nullopt;
  }

 private:
  Failure fault(std::string message) const { return {Failure::Kind::Input, std::move(message), database_}; }

  void add_target(const std::string& prefix, llvm::StringRef program) {
    const llvm::Triple target(llvm::Triple::normalize(prefix));
    const std::string name = fs::path(program.str()).filename();
    if (target.getArch() != llvm::Triple::UnknownArch) {
      file_.arguments.push_back("--target=" + prefix);
      // Unlike Clang, gcc makes enumerations as small as it can on bare ARM.
      if ((target.isARM() || target.isThumb()) && !target.isOSLinux() && program.contains("gcc"))
        file_.arguments.emplace_back("-fshort-enums");
    } else if (!listed("cc gcc* clang* c89* c99* musl-gcc", name)) {
      refusal_ = "the compiler " + name + ", whose target is not known";
    }
  }

  void add_path(const llvm::opt::Arg& argument, ObservedFiles& files) {
    const bool is_forced = argument.getOption().matches(options::OPT_include) ||
                           argument.getOption().matches(options::OPT_imacros);
    const fs::path path = folder_ / argument.getValue();
    // A forced include that is not in the folder is looked for on the include path.
    file_.arguments.push_back(argument.getOption().getPrefixedName().rtrim('=').str());
    file_.arguments.push_back(is_forced && !files.status(path.string()) ? argument.getValue()
                                                                        : path.string());
  }

  void add_arguments(llvm::ArrayRef<const char*> words, ObservedFiles& files) {
    unsigned missing = 0;
    unsigned count = 0;
    const llvm::opt::InputArgList all = clang::driver::getDriverOptTable().ParseArgs(
        words, missing, count, llvm::opt::Visibility(options::ClangOption));
    if (count > 0) throw fault(std::string("the flag ") + words[missing] + " lacks its value");
    for (const llvm::opt::Arg* argument : all) {
      const llvm::opt::Option option = argument->getOption();
      const auto is = [&](auto... ids) { return (option.matches(ids) || ...); };
      const std::string text = is(options::OPT_D, options::OPT_U, options::OPT_target)
                                   ? option.getPrefixedName().str() + argument->getValue()
                                   : argument->getAsString(all);
      if (is(options::OPT_INPUT)) {
        if (text.starts_with('@')) throw fault("the response file " + text.substr(1) + " is missing");
      } else if (is(options::OPT_I, options::OPT_isystem, options::OPT_iquote, options::OPT_idirafter,
                    options::OPT_include, options::OPT_imacros, options::OPT_isysroot,
                    options::OPT__sysroot_EQ)) {
        add_path(*argument, files);
      } else if (is(options::OPT_Wp_COMMA, options::OPT_Xpreprocessor)) {
        add_arguments(argument->getValues(), files);
      } else if (is(options::OPT_O_Group) && is_harmless(text)) {
        optimises_ = text != "-O0";
        if (listed("-Os -Oz", text)) file_.arguments.emplace_back("-D__OPTIMIZE_SIZE__");
      } else if (is(options::OPT_x)) {
        is_c_ = listed("c cpp-output", argument->getValue()) ||
                (is_c_ && argument->getValue() == llvm::StringRef("none"));
      } else if (is(options::OPT_D, options::OPT_U) || listed(kObeyedFlags, text)) {
        file_.arguments.push_back(text);
      } else if (!is_harmless(text) && !refusal_) {
        refusal_ = "the compiler's flag " + text;
      }
    }
  }

  const std::string& database_;
  fs::path folder_;
  Task::File file_;
  bool is_c_ = false;
  bool optimises_ = false;
  std::optional<std::string> refusal_;
};

std::vector<Task::File> files_of(const Task::File& database, const FileObserver& observer) {
  std::string message;
  const auto commands = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      database.text.value_or(""), message, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!commands) throw Failure{Failure::Kind::Input, message, database.path};
  const std::vector<clang::tooling::CompileCommand> entries = commands->getAllCompileCommands();
  // All at first, since one entry may be refused.
  for (const clang::tooling::CompileCommand& command : entries) {
    if (observer) observer(folder_of(database.path, command) / command.Filename);
  }
  std::vector<Task::File> files;
  std::map<fs::path, std::vector<std::string>> seen;
  for (const clang::tooling::CompileCommand& command : entries) {
    const auto file = Command(database.path, command, observer).file();
    if (!file) continue;
    const auto [earlier, is_new] = seen.emplace(fs::absolute(file->path).lexically_normal(), file->arguments);
    if (earlier->second != file->arguments)
      throw Failure{Failure::Kind::Input,
                    command.Filename + " has two entries that mean different programs; keep one",
                    database.path};
    if (is_new) files.push_back(*file);
  }
  if (files.empty())
    throw Failure{Failure::Kind::Input, "the compilation database names no C file", database.path};
  return files;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void hone_read_database_6(const Task::File& database,
                                                                    const FileObserver& observer,
                                                                    Outcome& outcome) {
  try {
    outcome.files = files_of(database, observer);
  } catch (const Failure& failure) {
    outcome.failure = failure;
  } catch (const std::exception& error) {
    outcome.failure = Failure{Failure::Kind::Input, error.what(), database.path};
  }
}

}  // namespace hone::c::front
