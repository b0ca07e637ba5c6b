#include "hone/formalisms/litmus/detail/reader.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include "hone/formalisms/cat/cat.h"
#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/litmus/detail/litmus_test.h"

namespace hone::detail {
namespace {

using litmus::Test;

/// An interleaving would not keep exclusive pairs atomic.
constexpr const char* kSequentialConsistency =
    "acyclic po | rf | co | fr as sc  empty rmw & (fre ; coe) as atomicity";

std::optional<Architecture> architecture_named(std::string_view name) {
  const std::map<std::string, Architecture> known{{"X86", Architecture::X86},
                                                  {"AARCH64", Architecture::AArch64},
                                                  {"RISCV", Architecture::RiscV},
                                                  {"C", Architecture::C}};
  const auto found = known.find(absl::AsciiStrToUpper(std::string(name)));
  return found == known.end() ? std::nullopt : std::optional(found->second);
}

class LitmusReader {
 public:
  LitmusReader(Context& ctx, Scanner& in, Architecture architecture)
      : ctx_(ctx), in_(in), test_(ctx, architecture) {}

  std::pair<ConcurrentProgram, Property> read() {
    do in_.take_through("\n");
    while (!in_.accept("{"));
    while (!in_.accept("}")) {
      if (!in_.accept(";")) initial_value();
    }
    in_.accept(";");
    test_.architecture == Architecture::C ? litmus::read_c_processes(in_, test_)
                                          : litmus::read_assembly(in_, test_);
    is_final_ = true;
    if (in_.accept("locations")) in_.take_through("]");
    const Term filter = in_.accept("filter") ? condition() : kTrue;
    Property property{.file = in_.source().name(), .position = in_.position()};
    const bool is_universal = in_.accept("forall");
    const bool is_negated = !is_universal && in_.accept("~");
    const bool has_none = !is_universal && !is_negated && in_.is_at_end();
    if (!is_universal && !has_none && !in_.accept("exists"))
      throw in_.error("expected exists, ~exists or forall");
    property.name = is_universal ? "forall" : is_negated ? "~exists" : "exists";
    if (!is_universal && !is_negated) property.kind = Property::Kind::Reachability;
    const Term stated = has_none ? kTrue : condition();
    in_.accept(";");
    while (in_.accept("<<")) in_.take_through(">>");
    if (!in_.is_at_end()) throw in_.error("expected the end of the test");
    return {test_.finish(ctx_.all({filter, is_universal ? ctx_.negate(stated) : stated}), property.position),
            property};
  }

 private:
  /// The `0:` or `P0:` before a register.
  Test::Process* owner() {
    const std::size_t start = in_.offset();
    std::int64_t number = 0;
    if (in_.is_at_number()) {
      number = in_.number();
    } else if (const std::string name(in_.peek_name());
               !name.starts_with('P') || !absl::SimpleAtoi(name.substr(1), &number) || !in_.accept(name)) {
      return nullptr;
    }
    if (!in_.accept(":")) {
      in_.move_to(start);
      return nullptr;
    }
    if (is_final_ && !test_.has_process(number)) throw in_.source().error(start, "there is no such process");
    return &test_.process(in_, number);
  }

  std::string register_name() {
    const InputError unknown = in_.error("there is no such register");
    std::string name = litmus::register_named(test_.architecture, in_.name("a register"));
    if (name.empty() || name == "zero") throw InputError(unknown);
    return name;
  }

  Term constant() {
    if (in_.is_at_number()) return test_.word(in_.number());
    in_.accept("&");
    return test_.address_of(in_.name("a number or a location"));
  }

  /// Returns whether it has 64 bits.
  bool type() {
    const std::set<std::string_view> words{"int",     "atomic_int", "volatile", "uint32_t",
                                           "int32_t", "uint64_t",   "int64_t",  "intptr_t"};
    bool is_wide = false;
    while (words.contains(in_.peek_name())) {
      const std::string word = in_.name("");
      is_wide = is_wide || word.ends_with("64_t") || word == "intptr_t";
    }
    if (is_wide) test_.note_width(true);
    while (in_.accept("*")) is_wide = true;
    return is_wide;
  }

  void initial_value() {
    const bool is_wide = type();
    if (Test::Process* process = owner()) {
      const Term variable = process->variable(register_name());
      if (in_.accept("=")) test_.set_initial(variable, constant());
    } else {
      initial_location(is_wide);
    }
    if (!in_.is_at("}") && !in_.is_at(";")) throw Unsupported("this kind of initial value", in_.position());
  }

  void initial_location(bool is_wide) {
    const bool has_brackets = in_.accept("[");
    const std::string name = in_.name("a location or a register");
    if (has_brackets) in_.expect("]");
    if (in_.accept("[")) {
      const std::int64_t size = in_.number();
      if (size < 1) throw in_.error("an array has no element");
      test_.address_of(name, static_cast<std::size_t>(size), is_wide);
      in_.expect("]");
    }
    test_.address_of(name);
    if (!in_.accept("=")) return;
    const bool is_list = in_.accept("{");
    std::size_t element = 0;
    do {
      const Term variable = test_.variable_of(name, element++);
      test_.set_initial(variable, constant());
    } while (is_list && in_.accept(","));
    if (is_list) in_.expect("}");
  }

  Term condition() {
    std::vector<Term> cases;
    do {
      std::vector<Term> parts;
      do parts.push_back(literal());
      while (in_.accept("/\\"));
      cases.push_back(ctx_.all(parts));
    } while (in_.accept("\\/"));
    return ctx_.any(cases);
  }

  Term literal() {
    const Scanner::Level level(in_);
    if (in_.accept("not") || in_.accept("~")) return ctx_.negate(literal());
    if (in_.is_at("true") || in_.is_at("false")) return Term::truth(in_.name("") == "true");
    if (in_.accept("(")) {
      const Term inner = condition();
      in_.expect(")");
      return inner;
    }
    const Term left = final_register().value_or(kTrue);
    const Term value = left.is_true() ? final_location() : left;
    const bool is_equal = in_.accept("==") || in_.accept("=");
    if (!is_equal) in_.expect("!=");
    const std::optional<Term> other = final_register();
    const Term same = ctx_.eq(value, other ? *other : constant());
    return is_equal ? same : ctx_.negate(same);
  }

  std::optional<Term> final_register() {
    Test::Process* process = owner();
    return process == nullptr ? std::nullopt : std::optional(test_.final_value(*process, register_name()));
  }

  Term final_location() {
    const bool has_brackets = in_.accept("[");
    const std::string name = in_.name("a location or a register");
    const bool has_index = !has_brackets && in_.accept("[");
    const Term variable = test_.variable_of(name, has_index ? static_cast<std::size_t>(in_.number()) : 0);
    if (has_brackets || has_index) in_.expect("]");
    return variable;
  }

  Context& ctx_;
  Scanner& in_;
  Test test_;
  bool is_final_ = false;
};

}  // namespace

bool looks_like_litmus(const Source& source) {
  const std::string_view text = source.text();
  return architecture_named(text.substr(0, text.find(' '))) && text.find("P0") != std::string_view::npos;
}

Problem read_litmus(Context& ctx, const Source& source, const ReadOptions& options) {
  refuse_option(options.property, "--property", "a litmus test states its own condition");
  refuse_option(options.error_location, "--error-location", "it does not apply to a litmus test");
  Scanner in(source, ".");
  const Position start = in.position();
  const std::string name = in.name("an architecture");
  const std::optional<Architecture> architecture = architecture_named(name);
  if (!architecture) throw Unsupported("litmus tests for " + in_quotes(name), start);
  auto [program, property] = LitmusReader(ctx, in, *architecture).read();
  if (!options.memory_model && *architecture != Architecture::C && *architecture != Architecture::X86 &&
      options.needs_property)
    throw InputError("--memory-model", "a test for " + name + " needs one, as a file in the cat language");
  program.memory_model = memory_model_named(
      options.memory_model.value_or(*architecture == Architecture::C ? "rc11" : "tso"), options.observer);
  if (!program.memory_model)
    program.memory_model =
        std::make_shared<const MemoryModel>(read_cat(Source("sc", kSequentialConsistency)));
  if (options.memory_model && architecture_of(*program.memory_model).value_or(*architecture) != *architecture)
    throw Unsupported("a test for " + name + " under " + program.memory_model->name +
                      ", which is for another architecture");
  return {ctx, std::move(program), std::move(property)};
}

}  // namespace hone::detail
