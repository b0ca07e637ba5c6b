// The processes of a litmus test in C. A parameter is the address of the location of its name.
#include <absl/functional/function_ref.h>
#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/litmus/detail/litmus_test.h"

namespace hone::detail::litmus {
namespace {

using Order = Operation::Order;
using OperationKind = Operation::Kind;

class ProcessReader {
 public:
  ProcessReader(Scanner& in, Test& test, Test::Process& process)
      : in_(in), test_(test), ctx_(test.ctx), process_(process) {}

  void read() {
    in_.expect("(");
    while (!in_.accept(")")) {
      if (!parameters_.empty()) in_.expect(",");
      const bool is_atomic = type();
      const std::string name = in_.name("a parameter");
      parameters_.emplace(name, test_.address_of(name));
      if (!is_atomic) test_.mark_not_atomic(name);
    }
    if (!in_.is_at("{")) in_.expect("{");
    statement();
    process_.add(Relation());
  }

 private:
  bool is_at_type() {
    return std::set<std::string_view>{"int",      "volatile",        "const",  "atomic_int",
                                      "intptr_t", "atomic_intptr_t", "_Atomic"}
        .contains(in_.peek_name());
  }

  /// Returns whether it is atomic.
  bool type() {
    if (!is_at_type())
      throw Unsupported("the type " + in_quotes(in_.peek_name()) + ", in a litmus test", in_.position());
    bool is_atomic = false;
    while (is_at_type()) is_atomic = in_.name("").find("tomic") != std::string::npos || is_atomic;
    while (in_.accept("*")) {
    }
    return is_atomic;
  }

  void statement() {
    const Scanner::Level level(in_);
    process_.position = in_.position();
    if (in_.accept("{")) {
      while (!in_.accept("}")) statement();
      return;
    }
    if (in_.accept("if")) {
      choice();
      return;
    }
    if (in_.is_at("while") || in_.is_at("for") || in_.is_at("do"))
      throw Unsupported("a loop, in a litmus test in C", in_.position());
    if (is_at_type()) {
      type();
      const std::string name = in_.name("a variable");
      if (!declared_.insert(name).second)
        throw Unsupported("a second declaration of " + in_quotes(name), process_.position);
      if (in_.accept("=")) assign(process_.variable(name), expression());
    } else if (in_.accept("*")) {
      const std::size_t first = temporaries_;
      const Term place = unary();
      in_.expect("=");
      process_.add(Relation(kTrue, test_.store(place, beside(first, [&] { return expression(); }))));
    } else if (const std::string name(in_.peek_name()); declared_.contains(name)) {
      in_.expect(name);
      in_.expect("=");
      assign(process_.variable(name), expression());
    } else if (!in_.is_at(";")) {
      expression();
    }
    in_.expect(";");
  }

  void choice() {
    in_.expect("(");
    const LocationId otherwise = test_.add_location();
    process_.branch(ctx_.eq(expression(), test_.word(0)), otherwise);
    in_.expect(")");
    statement();
    const LocationId end = test_.add_location();
    process_.add(Relation(), {}, end);
    process_.at = otherwise;
    if (in_.accept("else")) statement();
    process_.add(Relation(), {}, end);
  }

  void assign(Term variable, Term value, Test::Action action = {}) {
    process_.add(Relation(kTrue, {{variable, value}}), std::move(action));
  }
  Term temporary() { return process_.variable(absl::StrCat("#", temporaries_++)); }
  Term as_word(Term formula) { return ctx_.ite(formula, test_.word(1), test_.word(0)); }

  Term loaded(Term place, Order order) {
    const Term result = temporary();
    assign(result, test_.load(place), action_for(Architecture::C, {OperationKind::Access, order}));
    return result;
  }

  /// Reads an operand whose order C leaves open against what has been read since `first` temporaries.
  Term beside(std::size_t first, absl::FunctionRef<Term()> operand) {
    const std::size_t before = temporaries_;
    const Position start = in_.position();
    const Term value = operand();
    if (first < before && before < temporaries_)
      throw Unsupported("two accesses whose order C leaves open", start);
    return value;
  }

  Term expression() {
    const Scanner::Level level(in_);
    const std::size_t first = temporaries_;
    Term left = sum();
    if (const bool is_equal = in_.accept("=="); is_equal || in_.accept("!=")) {
      const Term same = ctx_.eq(left, beside(first, [&] { return sum(); }));
      left = as_word(is_equal ? same : ctx_.negate(same));
    }
    if (!in_.is_at(")") && !in_.is_at(";") && !in_.is_at(","))
      throw Unsupported("this operator, in a litmus test", in_.position());
    return left;
  }

  Term sum() {
    const std::size_t first = temporaries_;
    for (Term left = unary();;) {
      const bool adds = in_.accept("+");
      if (!adds && !in_.accept("-")) return left;
      left = ctx_.make(adds ? Op::BvAdd : Op::BvSub, {left, beside(first, [&] { return unary(); })});
    }
  }

  Term unary() {
    const Scanner::Level level(in_);
    if (in_.is_at_number()) return test_.word(in_.number());
    if (in_.accept("*")) return loaded(unary(), Order::Plain);
    if (in_.accept("!")) return as_word(ctx_.eq(unary(), test_.word(0)));
    if (in_.accept("(")) {
      const Term inner = expression();
      in_.expect(")");
      return inner;
    }
    const InputError undeclared = in_.error("this is not declared");
    const std::string name = in_.name("an expression");
    if (in_.accept("(")) return call(name);
    if (declared_.contains(name)) return process_.variable(name);
    if (!parameters_.contains(name)) throw InputError(undeclared);
    return parameters_.at(name);
  }

  Term argument(bool is_first = false) {
    if (!is_first) in_.expect(",");
    return expression();
  }

  Order order(bool is_given, bool is_first = false) {
    if (!is_given) return Order::Sequential;
    if (!is_first) in_.expect(",");
    for (const auto& [name, order] : {std::pair{"relaxed", Order::Relaxed},
                                      {"acquire", Order::Acquire},
                                      {"release", Order::Release},
                                      {"acq_rel", Order::AcquireRelease},
                                      {"seq_cst", Order::Sequential}}) {
      if (in_.accept(absl::StrCat("memory_order_", name))) return order;
    }
    throw Unsupported("the memory order " + in_quotes(in_.peek_name()), in_.position());
  }

  Term call(const std::string& whole_name) {
    constexpr std::string_view ending = "_explicit";
    const bool has_order = whole_name.ends_with(ending);
    const std::string name = whole_name.substr(0, whole_name.size() - (has_order ? ending.size() : 0));
    const std::map<std::string, std::optional<Op>> updates{
        {"atomic_exchange", std::nullopt}, {"atomic_fetch_add", Op::BvAdd}, {"atomic_fetch_sub", Op::BvSub},
        {"atomic_fetch_and", Op::BvAnd},   {"atomic_fetch_or", Op::BvOr},   {"atomic_fetch_xor", Op::BvXor}};
    Term result = test_.word(0);
    if (whole_name == "atomic_thread_fence") {
      process_.add(Relation(), action_for(Architecture::C, {OperationKind::Fence, order(true, true)}));
    } else if (name == "atomic_load") {
      const Term place = argument(true);
      result = loaded(place, order(has_order));
    } else if (name == "atomic_compare_exchange_strong") {
      result = compare_and_exchange(has_order);
    } else if (name == "atomic_store" || updates.contains(name)) {
      const std::size_t first = temporaries_;
      const Term place = argument(true);
      const Term operand = beside(first, [&] { return argument(); });
      const std::optional<Op> op = updates.contains(name) ? updates.at(name) : std::nullopt;
      std::vector<Update> changes =
          test_.store(place, op ? ctx_.make(*op, {test_.load(place), operand}) : operand);
      if (updates.contains(name)) changes.push_back({result = temporary(), test_.load(place)});
      process_.add(
          Relation(kTrue, std::move(changes)),
          action_for(Architecture::C, {updates.contains(name) ? OperationKind::Update : OperationKind::Access,
                                       order(has_order), true}));
    } else {
      throw Unsupported("the function " + in_quotes(whole_name) + ", in a litmus test", process_.position);
    }
    in_.expect(")");
    return result;
  }

  Term compare_and_exchange(bool has_order) {
    const std::size_t first = temporaries_;
    const Term place = argument(true);
    const Term holder = beside(first, [&] { return argument(); });
    const Term desired = beside(first, [&] { return argument(); });
    const Order on_success = order(has_order);
    const Order on_failure = order(has_order);
    const Term expected = loaded(holder, Order::Plain);
    const Term found = temporary();
    const Term succeeds = ctx_.eq(test_.load(place), expected);
    const LocationId source = process_.at;
    std::vector<Update> changes = test_.store(place, desired);
    changes.push_back({found, test_.load(place)});
    process_.add(Relation(succeeds, std::move(changes)),
                 action_for(Architecture::C, {OperationKind::Update, on_success}));
    const LocationId after = std::exchange(process_.at, source);
    process_.add(Relation(ctx_.negate(succeeds), {{found, test_.load(place)}}),
                 action_for(Architecture::C, {OperationKind::Access, on_failure}));
    process_.add(Relation(kTrue, test_.store(holder, found)), {}, after);
    return as_word(ctx_.eq(found, expected));
  }

  Scanner& in_;
  Test& test_;
  Context& ctx_;
  Test::Process& process_;
  std::map<std::string, Term> parameters_;
  std::set<std::string> declared_;
  std::size_t temporaries_ = 0;
};

}  // namespace

void read_c_processes(Scanner& in, Test& test) {
  std::int64_t count = 0;
  in.expect("P0");
  do {
    in.is_in_c = true;
    ProcessReader(in, test, test.process(in, count++)).read();
    in.is_in_c = false;
  } while (in.accept(absl::StrCat("P", count)));
}

}  // namespace hone::detail::litmus
