// The module's entry: it runs Clang's parser on each file, and hands the trees to the translation.

#include <deque>
#include <new>

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Regex.h>
#include <pthread.h>

#include "hone/formalisms/c/detail/clang/body.h"
#include "hone/formalisms/c/detail/clang/limits.h"

namespace hone::c::front {
namespace {

/// Clang and the translation recurse over the syntax, so they get a stack of their own and limits that fit
/// it.
constexpr std::size_t kStackBytes = 4 * TokenLimits::kStackBytes;

/// No such folder exists. It is where `<hone/contracts.h>` is found.
constexpr const char* kOwnHeaders = "/<built-in>";
constexpr const char* kContractsHeader =
#include <contracts_header.inc>
    ;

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

std::vector<std::string> command_for(const Task::File& file, DataModel model) {
  const std::string root = HONE_CLANG_ROOT;
  std::vector<std::string> words = {root + "/bin/clang",   "-fsyntax-only",          "-std=gnu11",
                                    "-resource-dir",       root + "/lib/clang/19",   "-fbracket-depth=20000",
                                    "-fno-spell-checking", "-fno-caret-diagnostics", "--no-default-config"};
  if (llvm::StringRef(file.path).ends_with_insensitive(".i"))
    words.insert(words.end(), {"-Ulinux", "-Uunix", "-Ui386"});
  add_gcc_spellings(*file.text, words);
  words.insert(words.end(), file.arguments.begin(), file.arguments.end());
  words.emplace_back(model == DataModel::Ilp32 ? "-m32" : "-m64");
#if defined(__x86_64__) || defined(__i386__)
  // So that the headers say that each float is computed in its own precision.
  words.insert(words.end(), {"-msse2", "-mfpmath=sse"});
#endif
  // This also lets pass what Clang alone takes for errors, such as implicit declarations.
  words.insert(words.end(), {"-Wno-everything", "-idirafter", kOwnHeaders, "-x", "c", "-"});
  return words;
}

class Errors : public clang::DiagnosticConsumer {
 public:
  std::optional<Failure> first;
  /// Functions that return nothing and are called before they are declared, which gcc allows.
  std::set<std::string> declared_late;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    const unsigned id = diagnostic.getID();
    if (id == clang::diag::note_previous_implicit_declaration && !conflict_.empty())
      declared_late.insert(conflict_);
    conflict_.clear();
    if (level < clang::DiagnosticsEngine::Error || id == clang::diag::err_pp_linemarker_invalid_pop) return;
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    if (id == clang::diag::err_conflicting_types)
      conflict_ = message.str().split('\'').second.split('\'').first;
    if (first) return;
    first = diagnostic.hasSourceManager() ? failure_at(Failure::Kind::Input, diagnostic.getSourceManager(),
                                                       diagnostic.getLocation(), message.str().str())
                                          : Failure{Failure::Kind::Input, message.str().str()};
  }

 private:
  std::string conflict_;
};

/// One file's syntax tree, with all that it needs to stay alive.
class Compilation {
 public:
  Errors errors;

  /// `preface` is read before the file.
  Compilation(const Task::File& file, DataModel model, const std::string& preface) {
    if (configure(file, model)) run(preface);
    if (!errors.first && !begun_) errors.first = Failure{Failure::Kind::Input, "Clang cannot read this file"};
    if (errors.first && errors.first->file.empty()) errors.first->file = file.path;
  }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  ~Compilation() {
    if (begun_) action_.EndSourceFile();
  }

  clang::ASTContext& tree() { return compiler_.getASTContext(); }
  clang::Preprocessor& macros() { return compiler_.getPreprocessor(); }

 private:
  bool configure(const Task::File& file, DataModel model) {
    const std::vector<std::string> words = command_for(file, model);
    std::vector<const char*> arguments;
    for (const std::string& word : words) arguments.push_back(word.c_str());
    clang::CreateInvocationOptions options;
    options.Diags = clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions, &errors, false);
    std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(arguments, options);
    if (!invocation || errors.first) return false;
    invocation->getFrontendOpts().DisableFree = false;
    invocation->getFrontendOpts().Inputs = {{file.path, clang::InputKind(clang::Language::C)}};
    invocation->getPreprocessorOpts().addRemappedFile(
        file.path, llvm::MemoryBuffer::getMemBuffer(*file.text, file.path).release());
    invocation->getPreprocessorOpts().addRemappedFile(
        std::string(kOwnHeaders) + "/hone/contracts.h",
        llvm::MemoryBuffer::getMemBuffer(kContractsHeader, "hone/contracts.h").release());
    compiler_.setInvocation(std::move(invocation));
    compiler_.createDiagnostics(&errors, false);
    return compiler_.createTarget();
  }

  void run(const std::string& preface) {
    begun_ = action_.BeginSourceFile(compiler_, compiler_.getFrontendOpts().Inputs.front());
    if (!begun_) return;
    clang::Preprocessor& preprocessor = compiler_.getPreprocessor();
    preprocessor.setPredefines(preprocessor.getPredefines() + preface);
    limits_.emplace(compiler_);
    preprocessor.setTokenWatcher([this](const clang::Token& token) { watch(token); });
    if (llvm::Error error = action_.Execute())
      errors.first = Failure{Failure::Kind::Input, llvm::toString(std::move(error))};
    if (!errors.first) errors.first = oversized_record(tree());
  }

  /// Ends the input at the first token that is past a limit.
  void watch(const clang::Token& token) {
    if (const char* excess = cut_ ? nullptr : limits_->broken_by(token)) {
      cut_ = true;
      if (!errors.first)
        errors.first =
            failure_at(Failure::Kind::Unsupported, compiler_.getSourceManager(), token.getLocation(), excess);
    }
    if (cut_ && !token.isAnnotation()) const_cast<clang::Token&>(token).setKind(clang::tok::eof);
  }

  clang::CompilerInstance compiler_;
  clang::SyntaxOnlyAction action_;
  bool begun_ = false;
  std::optional<TokenLimits> limits_;
  bool cut_ = false;
};

std::unique_ptr<Compilation> compile(const Task::File& file, DataModel model) {
  auto compilation = std::make_unique<Compilation>(file, model, "");
  if (!compilation->errors.first) return compilation;
  std::string preface;
  for (const std::string& name : compilation->errors.declared_late) preface += "void " + name + "();\n";
  if (!preface.empty()) {
    auto second = std::make_unique<Compilation>(file, model, preface);
    if (!second->errors.first) return second;
  }
  throw Failure(*compilation->errors.first);
}

struct Job {
  const Task& task;
  const ir::ParsePredicate& parse;
  Outcome& outcome;
};

void translate_with_contracts(const Job& job) {
  std::deque<Task::File> files;
  std::deque<std::unique_ptr<Compilation>> compilations;
  std::vector<Reading> readings;
  const DataModel model = job.task.data_model.value_or(DataModel::Lp64);
  for (const Task::File& given : job.task.files) {
    Task::File& file = files.emplace_back(given);
    file.arguments.emplace_back("-D__HONE_CONTRACTS__");
    Compilation& first = *compilations.emplace_back(compile(file, model));
    const auto again_with = [&](const std::string& more) -> clang::ASTContext& {
      Task::File& longer = files.emplace_back(file);
      longer.text = file.text.value_or("") + more;
      longer.arguments.emplace_back("-ferror-limit=0");
      return compilations.emplace_back(std::make_unique<Compilation>(longer, model, ""))->tree();
    };
    readings.push_back({&first.tree(), &first.macros(), again_with});
  }
  translate_contracts(job.task, readings, job.parse, job.outcome);
}

void translate_program(const Job& job) {
  std::vector<std::unique_ptr<Compilation>> compilations;
  std::vector<clang::ASTContext*> trees;
  for (const Task::File& file : job.task.files)
    trees.push_back(
        &compilations.emplace_back(compile(file, job.task.data_model.value_or(DataModel::Lp64)))->tree());
  job.outcome.unit = translate(job.task, trees);
}

void* work(void* argument) {
  const Job& job = *static_cast<Job*>(argument);
  Outcome& outcome = job.outcome;
  try {
    (job.parse ? translate_with_contracts : translate_program)(job);
  } catch (const Failure& failure) {
    outcome.failure = failure;
  } catch (const std::bad_alloc&) {
    outcome.failure = Failure{Failure::Kind::Memory, {}};
  } catch (const std::exception& error) {
    outcome.failure = Failure{Failure::Kind::Internal, error.what()};
  }
  return nullptr;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void hone_translate_c_2(const Task& task,
                                                                  const ir::ParsePredicate& parse,
                                                                  Outcome& outcome) {
  Job job{task, parse, outcome};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, work, &job) == 0) {
    pthread_join(thread, nullptr);
  } else {
    outcome.failure = Failure{Failure::Kind::Memory, {}};
  }
  pthread_attr_destroy(&attributes);
}

}  // namespace hone::c::front
