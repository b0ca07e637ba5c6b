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
#include <pthread.h>

#include "hone/formalisms/c/detail/clang/body.h"
#include "hone/formalisms/c/detail/clang/cbmc_syntax.h"
#include "hone/formalisms/c/detail/clang/command.h"
#include "hone/formalisms/c/detail/clang/dialect.h"
#include "hone/formalisms/c/detail/clang/limits.h"
#include "hone/formalisms/c/detail/clang/observed_files.h"

namespace hone::c::front {
namespace {

/// Clang and the translation recurse over the syntax, so they get a stack of their own and limits that fit
/// it.
constexpr std::size_t kStackBytes = 4 * TokenLimits::kStackBytes;

constexpr const char* kContractsHeader =
#include <contracts_header.inc>
    ;
constexpr const char* kLibraryHeader =
#include <library_header.inc>
    ;
constexpr const char* kAssertHeader =
#include <assert_header.inc>
    ;
constexpr const char* kLibrary =
#include <library.inc>
    ;

class Errors : public clang::DiagnosticConsumer {
 public:
  std::optional<Failure> first;
  Repairs repairs;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    const unsigned id = diagnostic.getID();
    if (id == clang::diag::note_previous_implicit_declaration && !conflict_.empty())
      repairs.declared_late.insert(conflict_);
    if (id == clang::diag::note_previous_declaration && !conflict_.empty())
      repairs.overruled.insert(diagnostic.getLocation().getRawEncoding());
    conflict_.clear();
    if (level < clang::DiagnosticsEngine::Error || id == clang::diag::err_pp_linemarker_invalid_pop ||
        id == clang::diag::err_builtin_definition)
      return;
    if (id == clang::diag::err_typecheck_invalid_operands && diagnostic.getNumRanges() == 2)
      repairs.struct_comparisons.insert(diagnostic.getLocation().getRawEncoding());
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    if (id == clang::diag::err_conflicting_types || id == clang::diag::err_static_non_static)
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
  Dialect dialect;
  bool needs_rewriting = false;  ///< Then it has been read only up to the first token that is not C.

  /// `preface` is read before the file.
  Compilation(const Task::File& file, const Task& task, const std::string& preface,
              std::optional<Rewriting> rewriting = {}) {
    action_.rewriting = std::move(rewriting);
    if (configure(file, task.data_model)) {
      compiler_.createFileManager(llvm::makeIntrusiveRefCnt<ObservedFiles>(task.observer, file.path));
      run(cbmc_preface(task.proof) + preface);
    }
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
  bool configure(const Task::File& file, std::optional<DataModel> model) {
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
    const auto add_header = [&](const std::string& name, const char* text) {
      invocation->getPreprocessorOpts().addRemappedFile(
          std::string(kOwnHeaders) + "/" + name, llvm::MemoryBuffer::getMemBuffer(text, name).release());
    };
    add_header("hone/contracts.h", kContractsHeader);
    add_header("hone/libc.h", kLibraryHeader);
    // For a target whose own library is not installed.
    for (const char* name : {"ctype.h", "errno.h", "stdio.h", "stdlib.h", "string.h"})
      add_header(name, "#include <hone/libc.h>\n");
    add_header("assert.h", kAssertHeader);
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
    dialect.watch(preprocessor);
    action_.on_parse = [&] {
      preprocessor.setTokenWatcher([this](const clang::Token& token) { watch(token); });
    };
    if (llvm::Error error = action_.Execute())
      errors.first = Failure{Failure::Kind::Input, llvm::toString(std::move(error))};
    if (!errors.first) errors.first = oversized_record(tree());
    if (!errors.first) errors.first = dialect.first_unknown;
  }

  /// Ends the input at the first token that is past a limit.
  void watch(const clang::Token& token) {
    if (const char* excess = cut_ ? nullptr : limits_->broken_by(token)) {
      cut_ = true;
      if (!errors.first)
        errors.first =
            failure_at(Failure::Kind::Unsupported, compiler_.getSourceManager(), token.getLocation(), excess);
    }
    dialect.see(token);
    needs_rewriting = needs_rewriting || (!action_.rewriting && is_cbmc_syntax(previous_, token));
    cut_ = cut_ || needs_rewriting;
    previous_ = token;
    if (cut_ && !token.isAnnotation()) const_cast<clang::Token&>(token).setKind(clang::tok::eof);
  }

  clang::CompilerInstance compiler_;
  ParseAction action_;
  clang::Token previous_{};
  bool begun_ = false;
  std::optional<TokenLimits> limits_;
  bool cut_ = false;
};

std::unique_ptr<Compilation> compile(const Task::File& file, const Task& task) {
  auto compilation = std::make_unique<Compilation>(file, task, "");
  std::optional<Rewriting> rewriting;
  if (compilation->needs_rewriting)
    compilation = std::make_unique<Compilation>(file, task, "", rewriting.emplace(Rewriting{&task.proof}));
  while (task.proof.is_for_cbmc && compilation->errors.first) {
    const Repairs before = rewriting ? rewriting->repairs : Repairs();
    Repairs repairs = compilation->errors.repairs;
    repairs.declared_late.insert(before.declared_late.begin(), before.declared_late.end());
    repairs.overruled.insert(before.overruled.begin(), before.overruled.end());
    repairs.struct_comparisons.insert(before.struct_comparisons.begin(), before.struct_comparisons.end());
    if (repairs == before) break;
    compilation = std::make_unique<Compilation>(
        file, task, "", rewriting.emplace(Rewriting{&task.proof, std::move(repairs)}));
  }
  if (!compilation->errors.first) return compilation;
  std::string preface;
  // gcc lets a function that returns nothing be called before it is declared.
  for (const std::string& name : compilation->errors.repairs.declared_late)
    preface += "void " + name + "();\n";
  if (!preface.empty()) {
    auto second = std::make_unique<Compilation>(file, task, preface, rewriting);
    if (!second->errors.first) return second;
  }
  throw Failure(*compilation->errors.first);
}

struct Job {
  const Task& task;
  const ir::ParsePredicate& parse;
  Outcome& outcome;
};

/// The files of one task, and the models of the library for their target.
class Program {
 public:
  explicit Program(const Task& task) : task_(task) {}

  Compilation& add(Task::File file) {
    return *compilations_.emplace_back(compile(files_.emplace_back(std::move(file)), task_));
  }
  /// Whatever errors it has.
  Compilation& add_leniently(Task::File file) {
    return *compilations_.emplace_back(
        std::make_unique<Compilation>(files_.emplace_back(std::move(file)), task_, ""));
  }
  Linker link(const std::vector<clang::ASTContext*>& trees, bool separate) {
    Linker linker{task_, trees,
                  [this]() -> clang::ASTContext& {
                    return add({"library.c", kLibrary, library_arguments(task_.files.front())}).tree();
                  },
                  separate};
    for (const auto& compilation : compilations_)
      linker.pragmas.emplace(&compilation->tree(), &compilation->dialect.pragmas);
    return linker;
  }

 private:
  const Task& task_;
  std::deque<Task::File> files_;
  std::deque<std::unique_ptr<Compilation>> compilations_;
};

void translate_with_contracts(const Job& job) {
  Program program(job.task);
  std::vector<Reading> readings;
  std::vector<clang::ASTContext*> trees;
  for (Task::File file : job.task.files) {
    file.arguments.emplace_back("-D__HONE_CONTRACTS__");
    Compilation& first = program.add(file);
    const auto again_with = [&program, file](const std::string& more) -> clang::ASTContext& {
      Task::File longer = file;
      longer.text = file.text.value_or("") + more;
      longer.arguments.emplace_back("-ferror-limit=0");
      return program.add_leniently(std::move(longer)).tree();
    };
    readings.push_back({trees.emplace_back(&first.tree()), &first.macros(), again_with});
  }
  Linker linker = program.link(trees, true);
  translate_contracts(linker, readings, job.parse, job.outcome);
}

void translate_program(const Job& job) {
  Program program(job.task);
  std::vector<clang::ASTContext*> trees;
  bool has_assertions = false;
  for (const Task::File& file : job.task.files) {
    Compilation& compilation = program.add(file);
    trees.push_back(&compilation.tree());
    // A harness uses a small part of its library, so the assertions of the rest do not count.
    has_assertions = has_assertions || (job.task.proof.is_for_cbmc ? compilation.dialect.drops_assert
                                                                   : compilation.dialect.uses_assert);
  }
  Linker linker = program.link(trees, false);
  linker.unit.has_assertions = has_assertions && job.task.assertions;
  job.outcome.unit = translate(linker);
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

extern "C" [[gnu::visibility("default")]] void hone_translate_c_6(const Task& task,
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
