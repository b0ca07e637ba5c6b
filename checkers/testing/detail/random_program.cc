#include "hone/checkers/testing/detail/random_program.h"

#include <algorithm>
#include <random>

#include <absl/strings/str_cat.h>

#include "hone/core/print.h"

namespace hone::detail {
namespace {

/// Each decision is taken in a statement of its own, since C++ leaves the order of arguments open.
class Generator {
 public:
  Generator(Context& ctx, std::span<const std::uint8_t> decisions) : ctx_(ctx), decisions_(decisions) {}

  Program generate() {
    const std::array sorts{Sort::integer(), Sort::boolean(), Sort::integer(), Sort::bit_vector(2),
                           ctx_.enum_sort("Colour", {"Red", "Green", "Blue"})};
    std::vector<Stmt> set_up;
    for (std::size_t count = 1 + below(3), i = 0; i < count; ++i) {
      const Sort sort = i == 0 ? Sort::integer() : sorts[below(sorts.size())];
      const Term variable = program_.add_variable(ctx_, std::string(1, "xyz"[i]), sort);
      if (below(4) == 3) program_.variables.back().role = Variable::Role::Control;
      set_up.push_back(below(4) < 3 ? Stmt::assign(variable, constant(sort)) : in_range(variable));
    }
    program_.initial = program_.add_location("start");
    const std::size_t inner = 1 + below(4);
    for (std::size_t i = 1; i <= inner; ++i) program_.add_location(absl::StrCat("l", i));
    const LocationId error = program_.add_error_location("error");
    const auto some_location = [&] { return static_cast<LocationId>(1 + below(inner)); };

    program_.add_edge(program_.initial, 1, Stmt::sequence(std::move(set_up)));
    const Stmt last_check = Stmt::assume(condition(1));
    program_.add_edge(static_cast<LocationId>(inner), error, last_check);
    for (LocationId source = 1; source < inner; ++source) program_.add_edge(source, source + 1, statement(2));
    for (std::size_t more = below(4); more > 0; --more) {
      const LocationId source = some_location();
      const LocationId target = some_location();
      program_.add_edge(source, target, statement(2));
    }
    return std::move(program_);
  }

 private:
  std::size_t below(std::size_t end) { return next_ < decisions_.size() ? decisions_[next_++] % end : 0; }

  Term some_variable() { return program_.variables[below(program_.variables.size())].term; }

  Term constant(Sort sort) {
    if (!sort.is_int()) return ctx_.constant(sort, static_cast<std::int64_t>(below(*sort.cardinality())));
    const auto drawn = static_cast<std::int64_t>(below(kGreatestInteger - kLeastInteger + 1));
    return ctx_.integer(drawn > kGreatestInteger ? kGreatestInteger - drawn : drawn);
  }

  Term leaf(Sort sort) {
    const Term variable = some_variable();
    return below(3) > 0 && ctx_.sort(variable) == sort ? variable : constant(sort);
  }

  Term apply(std::initializer_list<Op> ops, Term left, Term right) {
    return ctx_.make(ops.begin()[below(ops.size())], {left, right});
  }

  Term value(Sort sort, int depth) {
    if (sort.is_bool()) return below(2) == 0 ? leaf(sort) : condition(depth - 1);
    const Term left = leaf(sort);
    const std::size_t kind = depth > 0 ? below(5) : 0;
    if (kind == 0) return left;
    const Term right = value(sort, depth - 1);
    if (kind == 1 || sort.is_enum()) return ctx_.ite(condition(0), left, right);
    if (sort.is_bit_vector()) return apply({Op::BvAdd, Op::BvAnd, Op::BvMul, Op::BvLshr}, left, right);
    return kind == 2 ? apply({Op::Mul, Op::Mod, Op::IntDiv}, right, ctx_.integer(2))
                     : apply({Op::Add, Op::Sub}, left, right);
  }

  Term condition(int depth) {
    const std::size_t kind = depth > 0 ? below(5) : 0;
    if (kind == 1) return ctx_.negate(condition(depth - 1));
    if (kind > 2) {
      const Term left = condition(depth - 1);
      return apply({Op::And, Op::And, Op::Or}, left, condition(depth - 1));
    }
    const Term variable = some_variable();
    const Sort sort = ctx_.sort(variable);
    const Term other = leaf(sort);
    if (sort.is_int()) return apply({Op::Eq, Op::Lt, Op::Le}, variable, other);
    return sort.is_bit_vector() ? apply({Op::Eq, Op::BvUlt, Op::BvSlt}, variable, other)
                                : ctx_.eq(variable, other);
  }

  Stmt in_range(Term variable) {
    if (!ctx_.sort(variable).is_int()) return {};
    return Stmt::assume(ctx_.all(
        {ctx_.le(ctx_.integer(kLeastInteger), variable), ctx_.le(variable, ctx_.integer(kGreatestInteger))}));
  }

  Stmt statement(int depth) {
    const std::size_t kind = below(depth > 0 ? 10 : 5);
    if (kind == 0) return Stmt::assume(condition(1));
    if (kind < 5) {
      const Term variable = some_variable();
      const Stmt write =
          kind == 4 ? Stmt::havoc(variable) : Stmt::assign(variable, value(ctx_.sort(variable), 2));
      return ctx_.sort(variable).is_int() ? Stmt::sequence({write, in_range(variable)}) : write;
    }
    const Stmt first = statement(depth - 1);
    if (kind == 9) {
      const auto rounds = static_cast<std::int64_t>(below(kGreatestInteger + 2));
      return Stmt::loop(program_.variables[0].term, 0, rounds, first);
    }
    const Stmt second = statement(depth - 1);
    if (kind == 8) return Stmt::branch(condition(0), first, second);
    return kind == 7 ? Stmt::choice({first, second}) : Stmt::sequence({first, second});
  }

  Context& ctx_;
  std::span<const std::uint8_t> decisions_;
  std::size_t next_ = 0;
  Program program_;
};

}  // namespace

Program random_program(Context& ctx, std::span<const std::uint8_t> decisions) {
  return Generator(ctx, decisions).generate();
}

std::vector<std::uint8_t> random_decisions(std::uint64_t seed) {
  std::vector<std::uint8_t> decisions(300);
  std::ranges::generate(decisions, std::mt19937_64(seed));
  return decisions;
}

std::string listing(const Context& ctx, const Program& program) {
  std::string text;
  for (const Variable& variable : program.variables)
    absl::StrAppend(&text, "var ", ctx.name(variable.term), " : ", ctx.sort(variable.term).to_string(), "\n");
  for (const Program::Edge& edge : program.edges) {
    absl::StrAppend(&text, program.locations[edge.source].name, " -> ", program.locations[edge.target].name,
                    " { ", to_text(ctx, edge.statement), " }\n");
  }
  return text;
}

}  // namespace hone::detail
