#include "hone/formalisms/smtlib/detail/reader.h"

#include <algorithm>
#include <array>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/smtlib/detail/constants.h"
#include "hone/formalisms/smtlib/detail/rules.h"

namespace hone::detail {
namespace smtlib {
namespace {

struct UnsupportedCommand {
  std::string_view name;
  std::string_view feature;
};

constexpr auto kUnsupportedCommands = std::to_array<UnsupportedCommand>({

    {"declare-sort", "uninterpreted sorts"},
    {"define-fun-rec", "recursive functions"},
    {"define-funs-rec", "recursive functions"},
    {"declare-heap", "the theory of heaps"},
    {"include", "other files"},
    {"assert-soft", "optimisation"},
    {"minimize", "optimisation"},
    {"maximize", "optimisation"},
    {"push", "incremental scripts"},
    {"pop", "incremental scripts"},
    {"reset", "incremental scripts"},
    {"reset-assertions", "incremental scripts"},
    {"check-sat-assuming", "incremental scripts"},
});

bool has_no_effect(std::string_view command) {
  return command == "set-logic" || command == "set-info" || command == "set-option" || command == "echo" ||
         command == "simplify" || command == "display" || command == "eval" || command.starts_with("get-");
}

class ScriptReader {
 public:
  ScriptReader(Context& ctx, const Source& source)
      : source_(&source),
        factory_(ctx),
        terms_(factory_),
        clauses_(ctx, source),
        constants_(ctx),
        rules_(ctx, source, terms_, clauses_) {}

  HornSystem read() {
    SExprReader commands(*source_);
    while (const auto command = commands.next()) {
      if (command->starts_with("exit")) break;
      run(*command);
    }
    if (!rules_.finish() && !has_question_)
      throw source_->error(source_->text().size(), "expected (assert ...), (check-sat) or (query ...)");
    HornSystem system = clauses_.take();
    system.constants = factory_.unspecified();
    constants_.add_to(system);
    return system;
  }

 private:
  void run(const SExpr& command) {
    if (command.size == 0 || command[0].kind != SExpr::Kind::Symbol) {
      throw source_->error(command.offset, "expected a command, such as (assert ...)");
    }
    const std::string_view name = command[0].text;
    const auto require = [&](std::size_t count, std::string_view shape) {
      if (command.size != count + 1)
        throw source_->error(command.offset, "expected (" + std::string(name) + std::string(shape) + ")");
    };
    if (name == "assert") {
      require(1, " formula");
      assert_formula(command);
    } else if (name == "declare-fun") {
      require(3, " name (sorts) sort");
      declare(command[1], command[2], command[3]);
    } else if (name == "declare-const") {
      require(2, " name sort");
      declare(command[1], SExpr(), command[2]);
    } else if (name == "define-fun") {
      require(4, " name (parameters) sort term");
      terms_.define(*source_, command[1],
                    terms_.read_definition(*source_, command[2], command[3], command[4]));
    } else if (name == "define-const") {
      require(3, " name sort term");
      terms_.define(*source_, command[1], terms_.read_definition(*source_, SExpr(), command[2], command[3]));
    } else if (name == "define-sort") {
      require(3, " name (parameters) sort");
      terms_.sorts().define(*source_, command[1], command[2], command[3]);
    } else if (name == "declare-datatype") {
      require(2, " name (constructors)");
      terms_.sorts().declare_datatype(*source_, command[1], command[2]);
    } else if (name == "declare-datatypes") {
      require(2, " ((name arity) ...) ((constructors) ...)");
      terms_.sorts().declare_datatypes(*source_, command[1], command[2]);
    } else if (name == "check-sat" || name == "check-sat-using") {
      if (name == "check-sat" && command.size > 1)
        throw Unsupported("assumptions in check-sat", source_->position(command[1].offset));
      checked_ = has_question_ = true;
    } else if (!has_no_effect(name) && !rules_.run(command)) {
      refuse(command[0]);
    }
  }

  void assert_formula(const SExpr& command) {
    if (checked_) throw Unsupported("an assertion after check-sat", source_->position(command.offset));
    has_question_ = true;
    const Term formula = terms_.read(*source_, command[1], Sort::boolean());
    rules_.note_assertion(formula, command.offset);
    constants_.note_assertion(formula);
    clauses_.add_assertion(formula, command.offset);
  }

  void declare(const SExpr& name, const SExpr& parameters, const SExpr& result) {
    const std::vector<Sort> sorts = terms_.sorts().read_list(*source_, parameters);
    const Sort sort = terms_.sorts().read(*source_, result);
    if (sort.is_bool()) {
      const Definition predicate = clauses_.add_predicate(name, sorts);
      rules_.note_function(marker_of(factory_.ctx(), predicate));
      terms_.define(*source_, name, predicate);
    } else if (sorts.empty()) {
      const Term constant = constants_.declare(name.text, sort, source_->position(name.offset));
      rules_.note_function(constant);
      terms_.define(*source_, name, {{}, constant});
    } else {
      terms_.define_unsupported(*source_, name, "the uninterpreted function " + in_quotes(name.text));
    }
  }

  [[noreturn]] void refuse(const SExpr& name) const {
    const auto* known = std::ranges::find(kUnsupportedCommands, name.text, &UnsupportedCommand::name);
    if (known == kUnsupportedCommands.end() &&
        (name.text.starts_with("declare-") || name.text.starts_with("define-")))
      throw Unsupported("the command " + in_quotes(name.text), source_->position(name.offset));
    if (known == kUnsupportedCommands.end())
      throw source_->error(name.offset, "unknown command " + in_quotes(name.text));
    throw Unsupported(std::string(known->feature) + " (" + std::string(name.text) + ")",
                      source_->position(name.offset));
  }

  const Source* source_;
  TermFactory factory_;
  TermReader terms_;
  ClauseBuilder clauses_;
  DeclaredConstants constants_;
  RuleReader rules_;
  bool has_question_ = false;
  bool checked_ = false;
};

}  // namespace
}  // namespace smtlib

Form read_horn(Context& ctx, const Source& source, const ReadOptions& options) {
  refuse_option(options.property, "--property",
                "Horn clauses carry their own property: the clauses without a head");
  refuse_option(options.error_location, "--errorloc", "Horn clauses have no locations");
  return smtlib::ScriptReader(ctx, source).read();
}

bool looks_like_horn(const Source& source) { return smtlib::SExprReader(source).rest().starts_with('('); }

}  // namespace hone::detail
