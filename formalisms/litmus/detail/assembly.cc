// The processes of a litmus test for x86, AArch64 or RISC-V.
#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/litmus/detail/litmus_test.h"

namespace hone::detail::litmus {
namespace {

using Action = Test::Action;
using Tags = ConcurrentProgram::Tags;

std::optional<Op> operator_named(const std::string& name) {
  const std::map<std::string, Op> operators{{"ADD", Op::BvAdd}, {"SUB", Op::BvSub}, {"AND", Op::BvAnd},
                                            {"OR", Op::BvOr},   {"ORR", Op::BvOr},  {"XOR", Op::BvXor},
                                            {"EOR", Op::BvXor}};
  return operators.contains(name) ? std::optional(operators.at(name)) : std::nullopt;
}

bool take_prefix(std::string& text, const char* prefix) {
  const bool has_it = absl::StartsWith(text, prefix);
  if (has_it) text.erase(0, std::string_view(prefix).size());
  return has_it;
}

bool take_suffix(std::string& text, const char* suffix) {
  const bool has_it = absl::EndsWith(text, suffix);
  if (has_it) text.erase(text.size() - std::string_view(suffix).size());
  return has_it;
}

/// One column of the table.
class Assembler {
 public:
  Assembler(Scanner& in, Test& test, Test::Process& process)
      : in_(in), test_(test), ctx_(test.ctx), process_(process) {}

  void note_values_of(const std::string& instruction) {
    if (instruction == "SUB") test_.note_negative();
    if (instruction == "LD" || instruction == "SD" || absl::StrContains(instruction, ".D"))
      test_.note_width(true);
    if (instruction == "LW" || instruction == "SW" || absl::StrContains(instruction, ".W"))
      test_.note_width(false);
  }

  void read_cell() {
    while (!in_.is_at("|") && !in_.is_at(";")) {
      process_.position = in_.position();
      const std::string word = in_.name("an instruction, '|' or ';'");
      if (in_.accept(":")) {
        if (!labels_[word].is_placed) process_.add(Relation(), {}, label(word));
        if (std::exchange(labels_[word].is_placed, true))
          throw in_.error("the label " + in_quotes(word) + " is there twice");
        continue;
      }
      const std::string name = absl::AsciiStrToUpper(word);
      note_values_of(name);
      const bool is_known = test_.architecture == Architecture::X86       ? on_x86(name)
                            : test_.architecture == Architecture::AArch64 ? on_aarch64(name)
                                                                          : on_riscv(name);
      if (!is_known) throw Unsupported("the instruction " + in_quotes(word), process_.position);
      if (!in_.is_at("|") && !in_.is_at(";"))
        throw Unsupported("these operands of " + in_quotes(word), in_.position());
    }
  }

  void finish() {
    for (const auto& [name, known] : labels_) {
      if (!known.is_placed)
        throw in_.source().error(known.first_use, "this process has no label " + in_quotes(name));
    }
    process_.add(Relation());
  }

 private:
  struct Label {
    std::optional<LocationId> location;
    std::size_t first_use = 0;
    bool is_placed = false;
  };

  LocationId label(const std::string& name) {
    Label& known = labels_[name];
    if (!known.location) known = {test_.add_location(), in_.offset()};
    return known.location.value();
  }
  LocationId target() { return label(in_.name("a label")); }

  void jump() {
    process_.add(Relation(), {}, target());
    process_.at = test_.add_location();
  }

  bool is_at_register() { return !register_named(test_.architecture, std::string(in_.peek_name())).empty(); }
  bool is_zero_register() {
    return register_named(test_.architecture, std::string(in_.peek_name())) == "zero";
  }

  /// What is written to the zero register is lost, since reading it gives 0.
  Term destination() {
    if (!is_at_register()) throw in_.error("expected a register");
    const char first = absl::ascii_toupper(static_cast<unsigned char>(in_.peek_name()[0]));
    if (test_.architecture != Architecture::RiscV && !is_in_address_)
      test_.note_width(first == 'X' || first == 'R');
    return process_.variable(register_named(test_.architecture, in_.name("")));
  }

  Term value() {
    if (in_.accept("#") || in_.accept("$") || in_.is_at_number()) return test_.word(in_.number());
    const bool is_zero = is_zero_register();
    const Term variable = destination();
    return is_zero ? test_.word(0) : variable;
  }

  Term then_comma(Term operand) {
    in_.expect(",");
    return operand;
  }

  Term sum(Term a, Term b) { return ctx_.make(Op::BvAdd, {a, b}); }

  /// Otherwise it would reach into a part of a location.
  std::int64_t offset_in_array() {
    const Position start = in_.position();
    const std::int64_t offset = in_.number();
    if (offset != 0 && !test_.is_whole_elements(offset))
      throw Unsupported("an offset that is not one between the elements of an array", start);
    return offset;
  }

  /// `[x]`, `[X1]`, `[X1,#4]`, `[X1,W2,SXTW]`, `0(x5)` or `(x5)`.
  Term address() {
    if (test_.architecture == Architecture::RiscV) {
      const Term offset = test_.word(in_.is_at_number() ? offset_in_array() : 0);
      in_.expect("(");
      const Term place = sum(value(), offset);
      in_.expect(")");
      return place;
    }
    in_.expect("[");
    is_in_address_ = true;
    Term place = is_at_register() || test_.architecture != Architecture::X86
                     ? value()
                     : test_.address_of(in_.name("a location"));

    if (in_.accept(","))
      place = sum(place, in_.accept("#") || in_.is_at_number() ? test_.word(offset_in_array()) : extended());
    is_in_address_ = false;

    if (!in_.accept("]")) throw Unsupported("this kind of address", in_.position());
    return place;
  }

  Term extended() {
    const Term operand = value();
    if (in_.accept(",") && !in_.accept("SXTW") && !in_.accept("sxtw") && !in_.accept("UXTW"))
      throw Unsupported("this way to extend or shift a register", in_.position());
    return operand;
  }

  void assign(Term variable, Term result) { process_.add(Relation(kTrue, {{variable, result}})); }
  void fence(Tags tags) { process_.add(Relation(), {.fence_before = std::move(tags)}); }

  void load(Tags tags, bool is_exclusive) {
    const Term result = then_comma(destination());
    const Term place = address();
    std::vector<Update> updates{{result, test_.load(place)}};
    if (is_exclusive) updates.push_back({process_.variable("reservation"), place});
    if (is_exclusive) tags.emplace_back("X");
    process_.add(Relation(kTrue, std::move(updates)),
                 {.read_tags = std::move(tags), .is_exclusive = is_exclusive});
  }

  void store(Tags tags) {
    const Term stored = then_comma(value());
    process_.add(Relation(kTrue, test_.store(address(), stored)), {.write_tags = std::move(tags)});
  }

  /// It may always fail. On AArch64 it may also succeed at another address than was reserved.
  void store_exclusive(Tags tags) {
    const Term status = then_comma(destination());
    const Term stored = then_comma(value());
    const Term place = address();
    const Term reservation = process_.variable("reservation");
    const bool is_riscv = test_.architecture == Architecture::RiscV;
    std::vector<Update> updates = test_.store(place, stored);
    updates.insert(updates.end(), {{status, test_.word(0)}, {reservation, test_.word(0)}});
    tags.emplace_back("X");
    const LocationId source = process_.at;
    const Term may_succeed = ctx_.all(
        {ctx_.negate(ctx_.eq(reservation, test_.word(0))), is_riscv ? ctx_.eq(reservation, place) : kTrue});
    process_.add(Relation(may_succeed, std::move(updates)),
                 {.write_tags = std::move(tags), .is_exclusive = true, .depends_on_write = is_riscv});
    const LocationId after = std::exchange(process_.at, source);
    process_.add(Relation(kTrue, {{status, test_.word(1)}, {reservation, test_.word(0)}}), {}, after);
  }

  /// Without an operator, it exchanges.
  void update(Term result, Term operand, Term place, std::optional<Op> op, Tags read_tags, Tags write_tags) {
    const Term old = test_.load(place);
    std::vector<Update> updates = test_.store(place, op ? ctx_.make(*op, {old, operand}) : operand);
    updates.push_back({result, old});
    process_.add(Relation(kTrue, std::move(updates)),
                 {.read_tags = std::move(read_tags),
                  .write_tags = std::move(write_tags),
                  .is_update = true,
                  .depends_on_write = test_.architecture == Architecture::RiscV});
  }

  void compare(Term left, Term right) {
    assign(process_.variable("flags"), ctx_.make(Op::BvSub, {left, right}));
  }
  void branch_if_equal(Term left, Term right, bool is_equal) {
    process_.branch(is_equal ? ctx_.eq(left, right) : ctx_.negate(ctx_.eq(left, right)), target());
  }

  bool on_x86(const std::string& name) {
    if (name == "MFENCE") {
      fence({"mfence", "MFENCE"});
    } else if (name == "MOV" && in_.is_at("[")) {
      const Term place = then_comma(address());
      process_.add(Relation(kTrue, test_.store(place, value())));
    } else if (name == "MOV") {
      const Term result = then_comma(destination());
      assign(result, in_.is_at("[") ? test_.load(address()) : value());
    } else if (name == "XCHG") {
      const bool is_memory_first = in_.is_at("[");
      const Term first = then_comma(is_memory_first ? address() : destination());
      const Term second = is_memory_first ? destination() : address();
      const Term other = is_memory_first ? second : first;
      update(other, other, is_memory_first ? first : second, std::nullopt, {"A", "X"}, {"A", "X"});
    } else {
      return false;
    }
    return true;
  }

  bool accesses_on_aarch64(std::string name) {
    const auto tags = [](bool has_it, const char* tag) { return has_it ? Tags{tag} : Tags(); };
    if (name == "LDR" || name == "LDAR" || name == "LDAPR" || name == "LDXR" || name == "LDAXR") {
      load(tags(name[2] == 'A', name == "LDAPR" ? "Q" : "A"), name.ends_with("XR"));
    } else if (name == "STR" || name == "STLR") {
      store(tags(name == "STLR", "L"));
    } else if (name == "STXR" || name == "STLXR") {
      store_exclusive(tags(name == "STLXR", "L"));
    } else {
      const bool swaps = take_prefix(name, "SWP");
      const bool releases = take_suffix(name, "L");
      const bool acquires = take_suffix(name, "A");
      if (name != (swaps ? "" : "LDADD")) return false;
      const Term operand = then_comma(value());
      if (is_zero_register()) throw Unsupported("an atomic instruction that returns nothing", in_.position());
      const Term result = then_comma(destination());
      update(result, operand, address(), swaps ? std::nullopt : std::optional(Op::BvAdd), tags(acquires, "A"),
             tags(releases, "L"));
    }
    return true;
  }

  bool on_aarch64(const std::string& name) {
    if (const std::optional<Op> op = operator_named(name); op || name == "MOV") {
      const Term result = then_comma(destination());
      const Term first = op ? then_comma(value()) : value();
      assign(result, op ? ctx_.make(*op, {first, extended()}) : first);
    } else if (name == "CMP") {
      const Term first = then_comma(value());
      compare(first, value());
    } else if (name == "B") {
      jump();
    } else if (name == "B.EQ" || name == "B.NE") {
      branch_if_equal(process_.variable("flags"), test_.word(0), name == "B.EQ");
    } else if (name == "CBZ" || name == "CBNZ") {
      branch_if_equal(then_comma(value()), test_.word(0), name == "CBZ");
    } else if (name == "ISB" || name == "DMB" || name == "DSB") {
      const std::string kind =
          name == "ISB" ? name
                        : name + "." + (in_.peek_name().empty() ? "SY" : absl::AsciiStrToUpper(in_.name("")));
      if (!is_known_set(kind)) return false;
      fence({kind});
    } else if (name != "NOP") {
      return accesses_on_aarch64(name);
    }
    return true;
  }

  bool accesses_on_riscv(std::string name) {
    const bool has_both = take_suffix(name, ".AQRL");
    const bool releases = take_suffix(name, ".RL") || has_both;
    const bool acquires = take_suffix(name, ".AQ") || has_both;
    Tags tags = acquires || releases ? Tags{!releases ? "Acq" : acquires ? "AcqRel" : "Rel"} : Tags();
    const bool has_size = take_suffix(name, ".W") || take_suffix(name, ".D");
    if (has_size ? name == "LR" : name == "LW" || name == "LD") {
      load(tags, has_size);
    } else if (!has_size && (name == "SW" || name == "SD")) {
      store(tags);
    } else if (has_size && name == "SC") {
      store_exclusive(tags);
    } else {
      if (!has_size || !take_prefix(name, "AMO") || (name != "SWAP" && !operator_named(name))) return false;
      // The model takes it for one event that both reads and writes.
      tags.insert(tags.end(), {"AMO", "R", "W"});
      const Term result = then_comma(destination());
      const Term operand = then_comma(value());
      update(result, operand, address(), operator_named(name), tags, tags);
    }
    return true;
  }

  bool on_riscv(const std::string& name) {
    if (const std::optional<Op> op = operator_named(std::string(absl::StripSuffix(name, "I")));
        op || name == "LI" || name == "MV") {
      const Term result = then_comma(destination());
      const Term first = op ? then_comma(value()) : value();
      assign(result, op ? ctx_.make(*op, {first, value()}) : first);
    } else if (name == "BNE" || name == "BEQ") {
      const Term first = then_comma(value());
      branch_if_equal(first, then_comma(value()), name == "BEQ");
    } else if (name == "J") {
      jump();
    } else if (name == "FENCE.I" || name == "FENCE.TSO") {
      fence({name == "FENCE.I" ? "Fence.i" : "Fence.tso"});
    } else if (name == "FENCE") {
      std::string kind = in_.peek_name().empty() ? "rw.rw" : in_.name("");
      if (in_.accept(",")) kind += "." + in_.name("r, w or rw");
      if (kind = "Fence." + absl::StrReplaceAll(absl::AsciiStrToLower(kind), {{"iorw", "rw"}});
          !is_known_set(kind))
        return false;
      fence({kind});
    } else if (name != "NOP") {
      return accesses_on_riscv(name);
    }
    return true;
  }

  Scanner& in_;
  Test& test_;
  Context& ctx_;
  Test::Process& process_;
  std::map<std::string, Label> labels_;
  bool is_in_address_ = false;
};

std::string riscv_register_named(const std::string& name) {
  const std::vector<std::string> by_use = absl::StrSplit(
      "ZERO RA SP GP TP T0 T1 T2 S0 S1 A0 A1 A2 A3 A4 A5 A6 A7 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 T3 T4 T5 T6",
      ' ');
  for (std::size_t i = 0; i < by_use.size(); ++i) {
    if (name == by_use[i] || name == absl::StrCat("X", i)) return i == 0 ? "zero" : absl::StrCat("x", i);
  }
  return "";
}

}  // namespace

std::string register_named(Architecture architecture, const std::string& name) {
  std::string upper = absl::AsciiStrToUpper(name);
  if (architecture == Architecture::C) return name;
  if (architecture == Architecture::RiscV) return riscv_register_named(upper);
  if (architecture == Architecture::X86) {
    const std::set<std::string> ends{"AX", "BX", "CX", "DX", "SI", "DI", "BP", "SP"};
    return (take_prefix(upper, "E") || take_prefix(upper, "R")) && ends.contains(upper) ? "E" + upper : "";
  }
  unsigned number = 0;
  if (!take_prefix(upper, "W") && !take_prefix(upper, "X")) return "";
  return upper == "ZR"                                      ? "zero"
         : absl::SimpleAtoi(upper, &number) && number <= 30 ? absl::StrCat("X", number)
                                                            : "";
}

void read_assembly(Scanner& in, Test& test) {
  std::deque<Assembler> columns;
  do {
    in.expect(absl::StrCat("P", columns.size()));
    columns.emplace_back(in, test, test.process(in, std::ssize(columns)));
  } while (in.accept("|"));
  in.expect(";");
  while (!in.is_at("exists") && !in.is_at("~") && !in.is_at("forall") && !in.is_at("locations") &&
         !in.is_at("filter") && !in.is_at_end()) {
    for (Assembler& column : columns) {
      column.read_cell();
      in.expect(&column == &columns.back() ? ";" : "|");
    }
  }
  for (Assembler& column : columns) column.finish();
}

}  // namespace hone::detail::litmus
