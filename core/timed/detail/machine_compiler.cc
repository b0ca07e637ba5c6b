#include <algorithm>

#include "hone/core/timed/detail/machine.h"

namespace hone::detail {

using Register = Machine::Register;

Machine::Machine(const Context& ctx, const TimedNetwork& network) : ctx_(ctx) {
  for (const TimedNetwork::Process& process : network.processes) places_[process.location] = {allocate(), 1};
  for (const bool temporary : {false, true}) {
    for (const TimedNetwork::Data& variable : network.data) {
      if (variable.temporary != temporary) continue;
      places_[variable.term] = {static_cast<Register>(registers_.size()),
                                static_cast<std::uint32_t>(variable.cells.size())};
      for (const TimedNetwork::Data::Cell& cell : variable.cells) allocate(cell.initial);
    }
    if (!temporary) state_size_ = registers_.size();
  }
  fault_ = allocate();
  places_[network.fault] = {fault_, 1};
  places_[network.deadlock] = {allocate(), 1};
  for (std::size_t i = 0; i < network.clocks.size(); ++i) clocks_[network.clocks[i]] = Clock(i);
}

std::optional<Clock> Machine::as_clock(Term term) const {
  const auto found = clocks_.find(term);
  return found == clocks_.end() ? std::nullopt : std::optional(found->second);
}

Machine::Place Machine::place(Term variable) const {
  if (!places_.contains(variable)) throw Unsupported("this use of a clock or an array in a timed network");
  return places_.at(variable);
}

Register Machine::allocate(std::int64_t value) {
  if (constexpr std::size_t most = 8'000'000; registers_.size() == most)
    throw Unsupported("a timed network that compiles to more than " + std::to_string(most) + " instructions");
  registers_.push_back(value);
  return static_cast<Register>(registers_.size() - 1);
}

Register Machine::constant(const Number& number) {
  const auto value = number.to_int64();
  if (!value) throw Unsupported("the constant " + number.to_string() + " in a timed network");
  const auto [entry, added] = constants_.try_emplace(*value);
  if (added) entry->second = allocate(*value);
  return entry->second;
}

Register Machine::emit(Operation operation, Register a, Register b, Register c) {
  instructions_.push_back({operation, allocate(), a, b, c});
  return instructions_.back().target;
}

Register Machine::emit_operator(Term term, const std::vector<Register>& in) {
  const auto fold = [&](Operation operation) {
    Register result = in[0];
    for (const Register next : std::span(in).subspan(1)) result = emit(operation, result, next);
    return result;
  };
  switch (ctx_.op(term)) {
    case Op::Variable: return place(term).first;
    case Op::Not: return emit(Operation::Not, in[0]);
    case Op::And: return fold(Operation::And);
    case Op::Or: return fold(Operation::Or);
    case Op::Eq: return fold(Operation::Equal);
    case Op::Le: return fold(Operation::AtMost);
    case Op::Lt: return fold(Operation::Below);
    case Op::Ite: return emit(Operation::Ite, in[0], in[1], in[2]);
    case Op::Add: return fold(Operation::Add);
    case Op::Sub: return fold(Operation::Sub);
    case Op::Neg: return emit(Operation::Sub, constant(0), in[0]);
    case Op::Mul: return fold(Operation::Mul);
    case Op::IntDiv: return fold(Operation::Div);
    case Op::Mod: return fold(Operation::Mod);
    default: break;
  }
  if (in.empty() || in.size() > 2) throw Unsupported("a quantifier or a float in a timed network");
  others_.push_back(term);
  return emit(Operation::Other, in.front(), in.back(), static_cast<Register>(others_.size() - 1));
}

/// Every operator is total, so both branches of an `ite` are simply computed.
Register Machine::emit_term(Term term) {
  TermMap<Register> results;
  const auto emit_select = [&](Term array, Register index) {
    if (!ctx_.is_constant(array)) return emit(Operation::Load, index, place(array).first, place(array).size);
    const Value& table = ctx_.value(array);
    Register result = constant(table.fill().number());
    for (const auto& [key, element] : table.entries())
      result = emit(Operation::Ite, emit(Operation::Equal, index, constant(key.number())),
                    constant(element.number()), result);
    return result;
  };
  const auto is_done = [&](Term next) {
    return results.contains(next) || (ctx_.sort(next).is_array() && ctx_.arguments(next).empty());
  };
  post_order(ctx_, term, is_done, [&](Term next) {
    const auto arguments = ctx_.arguments(next);
    const bool reads = ctx_.op(next) == Op::Select;
    if (ctx_.sort(next).is_array() || (!reads && !arguments.empty() && ctx_.sort(arguments[0]).is_array()))
      throw Unsupported("an operation on whole arrays in a timed network");
    std::vector<Register> in;
    for (const Term argument : arguments.subspan(reads ? 1 : 0)) in.push_back(results.at(argument));
    results[next] = ctx_.is_constant(next) ? constant(ctx_.value(next).number())
                    : reads                ? emit_select(arguments[0], in[0])
                                           : emit_operator(next, in);
  });
  if (!results.contains(term)) throw Unsupported("an operation on whole arrays in a timed network");
  return results.at(term);
}

Register Machine::emit_sum(const LinearSum& sum, std::map<Clock, Number>& clocks) {
  Register total = constant(sum.constant);
  for (const auto& [term, factor] : sum.coefficients) {
    if (const auto clock = as_clock(term)) {
      clocks[*clock] = factor;
    } else if (ctx_.op(term) == Op::ToReal) {
      total = emit(Operation::Add, total,
                   emit(Operation::Mul, constant(factor), emit_term(ctx_.argument(term, 0))));
    } else {
      throw Unsupported("arithmetic on clocks other than a difference");
    }
  }
  return total;
}

void Machine::emit_assignment(Term variable, Term value) {
  if (const auto clock = as_clock(variable)) {
    std::map<Clock, Number> sources;
    const Register offset = emit_sum(LinearSum::of(ctx_, value), sources);
    if (sources.size() > 1 || (!sources.empty() && sources.begin()->second != 1))
      throw Unsupported("setting a clock to other than a clock plus an integer");
    const Register source = sources.empty() ? 0 : static_cast<Register>(sources.begin()->first) + 1;
    instructions_.push_back({Operation::SetClock, static_cast<Register>(*clock), offset, source});
  } else if (ctx_.op(value) == Op::Store && ctx_.argument(value, 0) == variable) {
    const Register index = emit_term(ctx_.argument(value, 1));
    const Register element = emit_term(ctx_.argument(value, 2));
    instructions_.push_back({Operation::Store, place(variable).first, index, element, place(variable).size});
  } else {
    const Register source = emit_term(value);
    instructions_.push_back({Operation::Copy, place(variable).first, source});
  }
}

void Machine::emit_loop(const std::function<Register()>& condition, const std::function<void()>& body) {
  const std::uint32_t top = here();
  const Register goes_on = condition();
  const std::uint32_t test = here();
  instructions_.push_back({Operation::JumpUnless, 0, goes_on});
  body();
  instructions_.push_back({Operation::Repeat, top});
  instructions_[test].target = here();
}

void Machine::emit_statement(const Stmt& statement) {
  const auto jump = [&](Operation operation, Register condition) {
    instructions_.push_back({operation, 0, condition});
    return here() - 1;
  };
  statement.visit(Overloaded{
      [&](const Stmt::Assign& assign) { emit_assignment(assign.variable, assign.value); },
      [&](const Stmt::Assume& assume) { jump(Operation::Assume, emit_term(assume.condition)); },
      [&](const Stmt::Sequence& sequence) {
        for (const Stmt& part : sequence.parts) emit_statement(part);
      },
      [&](const Stmt::If& branch) {
        const std::uint32_t test = jump(Operation::JumpUnless, emit_term(branch.condition));
        emit_statement(branch.then);
        const std::uint32_t skip = jump(Operation::Jump, 0);
        emit_statement(branch.otherwise);
        instructions_[test].target = skip + 1;
        instructions_[skip].target = here();
      },
      [&](const Stmt::While& loop) {
        emit_loop([&] { return emit_term(loop.condition); }, [&] { emit_statement(loop.body); });
      },
      [&](const Stmt::Loop& loop) {
        const Register round = emit(Operation::Copy, constant(loop.from));
        emit_loop([&] { return emit(Operation::Below, round, constant(loop.to)); },
                  [&] {
                    instructions_.push_back({Operation::Copy, place(loop.counter).first, round});
                    emit_statement(loop.body);
                    instructions_.push_back({Operation::Add, round, round, constant(1)});
                  });
      },
      [](const auto& /*other*/) { throw Unsupported("a choice within an edge of a timed network"); }});
}

Machine::Code Machine::compile(Term term) {
  const std::uint32_t begin = here();
  const Register result = emit_term(term);
  return {begin, here(), result};
}

Machine::Code Machine::compile(const Stmt& statement) {
  const std::uint32_t begin = here();
  emit_statement(statement);
  return {begin, here()};
}

std::pair<Machine::Code, std::map<Clock, Number>> Machine::compile_sum(const LinearSum& sum) {
  const std::uint32_t begin = here();
  std::map<Clock, Number> clocks;
  const Register result = emit_sum(sum, clocks);
  return {Code{begin, here(), result}, std::move(clocks)};
}

}  // namespace hone::detail
