#include "hone/tests/support/random_threads.h"

#include <random>

#include <absl/strings/str_cat.h>
#include <absl/strings/substitute.h>

namespace hone::test {
namespace {

using Instruction = RandomThreads::Instruction;
using InstructionKind = Instruction::Kind;

class ThreadWriter {
 public:
  ThreadWriter(std::uint64_t seed, RandomThreads::Shape shape) : random_(seed), shape_(shape) {}

  std::size_t below(std::size_t limit) { return random_() % limit; }

  void add_statements(std::vector<Instruction>& code, std::size_t count, int depth = 0) {
    for (; count > 0; --count) add_statement(code, depth);
  }

  Instruction any(InstructionKind kind) { return {kind, below(5) / 2, below(2), static_cast<int>(below(3))}; }

  void add_check(std::vector<Instruction>& code) {
    code.push_back({InstructionKind::Branch, code.size() + 2, 0, static_cast<int>(below(3))});
    code.push_back({InstructionKind::Fail, 0, 1, 1 + static_cast<int>(below(3))});
  }

 private:
  void add_statement(std::vector<Instruction>& code, int depth) {
    using enum InstructionKind;
    const std::size_t first = code.size();
    const std::size_t choice = below(depth > 1 || is_in_section_ ? 11 : 19);
    if (choice < 12) {
      constexpr std::array plain{Load,  Load,  Load,  Load,     Store, Store,
                                 Store, Store, Store, Exchange, Fence, Await};
      code.push_back(any(plain.at(choice)));
    } else if (const std::size_t lock = below(3) / 2; choice < 16 && !is_held_.at(lock)) {
      code.push_back({Lock, lock});
      is_held_.at(lock) = true;
      add_statements(code, 1 + below(3), depth + 1);
      is_held_.at(lock) = false;
      code.push_back({Unlock, lock});
    } else if (choice == 16 && shape_.has_sections) {
      code.push_back({Begin});
      is_in_section_ = true;
      add_statements(code, 2, depth + 1);
      is_in_section_ = false;
      code.push_back({End});
    } else if (choice == 17 && shape_.has_loops) {
      add_statements(code, 2, depth + 1);
      code.push_back(any(Branch));
      code.back().place = first;
    } else {
      code.push_back(any(Branch));
      add_statements(code, 1, depth + 1);
      code[first].place = code.size();
    }
  }

  std::mt19937_64 random_;
  RandomThreads::Shape shape_;
  std::array<bool, 2> is_held_{};
  bool is_in_section_ = false;
};

class FormWriter {
 public:
  FormWriter(Context& ctx, Sort numbers) : ctx_(ctx), numbers_(numbers) {
    for (const char* name : {"x0", "x1", "x2", "m0", "m1"}) shared_.push_back(add_variable(name));
    program_.code.initial = program_.code.add_location("start");
    error_ = program_.code.add_error_location("error");
  }

  ConcurrentProgram write(const RandomThreads& source) {
    for (const std::vector<Instruction>& code : source.threads) add_thread(code);
    program_.threads.back().is_replicated = source.shape.has_twins;
    program_.code.add_edge(program_.code.initial,
                           std::exchange(program_.threads[0].start, program_.code.initial),
                           Relation(kTrue, zeros_));
    return std::move(program_);
  }

 private:
  Term number(int value) { return ctx_.constant(numbers_, value); }
  Term add_variable(const std::string& name) {
    return zeros_.emplace_back(Update{program_.code.add_variable(ctx_, name, numbers_), number(0)}).variable;
  }

  void add_thread(const std::vector<Instruction>& code) {
    const std::string name = absl::StrCat("t", program_.threads.size());
    first_ = static_cast<LocationId>(program_.code.locations.size());
    for (std::size_t i = 0; i <= code.size(); ++i) program_.code.add_location(absl::StrCat(name, "_", i));
    registers_ = {add_variable(name + "r0"), add_variable(name + "r1")};
    program_.threads.push_back({.name = name,
                                .start = first_,
                                .end = static_cast<LocationId>(first_ + code.size()),
                                .locals = registers_});
    bool is_atomic = false;
    for (LocationId at = first_; const Instruction& instruction : code) {
      if (is_atomic) program_.atomic.insert(at);
      is_atomic = instruction.kind == InstructionKind::Begin ||
                  (is_atomic && instruction.kind != InstructionKind::End);
      add_edges(at++, instruction);
    }
  }

  Term plus(Term reg, int value) {
    if (!numbers_.is_int()) return ctx_.make(Op::BvAdd, {reg, number(value)});
    const Term sum = ctx_.add(reg, number(value));
    return ctx_.ite(ctx_.lt(sum, number(4)), sum, ctx_.add(sum, number(-4)));
  }

  void add_edges(LocationId at, const Instruction& instruction) {
    using enum InstructionKind;
    const auto add = [&](Term guard, std::vector<Update> updates, ConcurrentProgram::Action action = {},
                         std::optional<LocationId> target = {}) {
      program_.actions.emplace(program_.code.edges.size(), std::move(action));
      program_.code.add_edge(at, target.value_or(at + 1), Relation(guard, std::move(updates)));
    };
    const auto& [kind, place, index, value] = instruction;
    const Term reg = registers_[index];
    const Term variable = shared_[(place + (kind == Lock || kind == Unlock ? 3 : 0)) % shared_.size()];
    const Term test = ctx_.eq(kind == Await ? variable : reg, number(value));
    const ConcurrentProgram::Action locked{.read_tags = {"A"}, .write_tags = {"A"}, .is_update = true};
    const auto other = static_cast<ThreadId>(place);
    switch (kind) {
      case Load: add(kTrue, {{reg, variable}}); return;
      case Store: add(kTrue, {{variable, plus(reg, value)}}); return;
      case Exchange: add(kTrue, {{reg, variable}, {variable, number(value)}}, locked); return;
      case Fence: add(kTrue, {}, {.fence_before = {"MFENCE"}}); return;
      case Lock: add(ctx_.eq(variable, number(0)), {{variable, number(1)}}, locked); return;
      case Unlock: add(kTrue, {{variable, number(0)}}); return;
      case Start: add(kTrue, {}, {.starts = other, .read_tags = {"A"}, .write_tags = {"A"}}); return;
      case Join: add(kTrue, {}, {.joins = other, .read_tags = {"A"}, .write_tags = {"A"}}); return;
      case Begin:
      case End: add(kTrue, {}); return;
      case Await:
        add(test, {});
        add(ctx_.negate(test), {}, {}, at);
        return;
      case Branch: add(test, {}, {}, first_ + other); break;
      case Fail: add(test, {}, {}, error_); break;
    }
    add(ctx_.negate(test), {});
  }

  Context& ctx_;
  Sort numbers_;
  ConcurrentProgram program_;
  std::vector<Term> shared_;
  std::vector<Term> registers_;
  std::vector<Update> zeros_;
  LocationId error_;
  LocationId first_ = 0;
};

}  // namespace

RandomThreads::RandomThreads(std::uint64_t seed, Shape wanted) : shape(wanted) {
  using enum InstructionKind;
  ThreadWriter writer(seed, shape);
  threads.resize(3 + (shape.has_twins ? 0 : writer.below(4) / 3));
  for (std::size_t thread = 1; thread < threads.size(); ++thread) {
    writer.add_statements(threads[thread], 2 + writer.below(3));
    if (writer.below(2) == 0) writer.add_check(threads[thread]);
    writer.add_statements(threads[0], writer.below(3) / 2);
    threads[0].push_back({Start, thread});
  }
  if (shape.has_twins) threads[0].push_back(threads[0].back());
  for (std::size_t thread = 1; thread + (shape.has_twins ? 1 : 0) < threads.size(); ++thread) {
    writer.add_statements(threads[0], writer.below(3) / 2);
    if (writer.below(4) > 0) threads[0].push_back({Join, thread});
  }
  threads[0].insert(threads[0].end(), {{Load, 0, 0}, {Load, 1, 1}});
  writer.add_check(threads[0]);
}

ConcurrentProgram RandomThreads::form(Context& ctx, Sort numbers) const {
  return FormWriter(ctx, numbers).write(*this);
}

std::string RandomThreads::in_c(bool has_assertions) const {
  const std::array statements{"r$1 = x$0;",
                              "x$0 = (r$1 + $2) & 3;",
                              "r$1 = __atomic_exchange_n(&x$0, $2, __ATOMIC_SEQ_CST);",
                              "__atomic_thread_fence(__ATOMIC_SEQ_CST);",
                              "while (x$0 != $2) {}",
                              "if (r$1 == $2) goto l$0;",
                              has_assertions ? "assert(r$1 != $2);" : ";",
                              "pthread_mutex_lock(&m$0);",
                              "pthread_mutex_unlock(&m$0);",
                              "__VERIFIER_atomic_begin();",
                              "__VERIFIER_atomic_end();",
                              "pthread_create(&h$0, 0, t$0, 0);",
                              "pthread_join(h$0, 0);"};
  std::string text =
      "#include <assert.h>\n#include <pthread.h>\nvoid __VERIFIER_atomic_begin(void), "
      "__VERIFIER_atomic_end(void);\n"
      "int x0, x1, x2; pthread_mutex_t m0, m1; pthread_t h1, h2, h3;\n";
  for (std::size_t thread = threads.size(); thread-- > 0;) {
    absl::StrAppend(&text, thread == 0 ? "int main(void)" : absl::StrCat("void *t", thread, "(void *p)"),
                    " { int r0 = 0, r1 = 0;\n");
    for (std::size_t i = 0; const auto& [kind, place, reg, value] : threads[thread])
      absl::StrAppend(&text, "  l", i++, ": ",
                      absl::Substitute(statements.at(static_cast<std::size_t>(kind)), place, reg, value),
                      "\n");
    absl::StrAppend(&text, "  l", threads[thread].size(), ": return 0; }\n");
  }
  return text;
}

}  // namespace hone::test
