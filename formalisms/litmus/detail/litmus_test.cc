#include "hone/formalisms/litmus/detail/litmus_test.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

namespace hone::detail::litmus {

Term Test::Process::variable(const std::string& name) {
  if (!has(name)) registers_.emplace(name, test_->add_variable(name_ + ":" + name, Sort::bit_vector(kBits)));
  return registers_.at(name);
}

void Test::Process::add(const Relation& relation, Action action, std::optional<LocationId> target) {
  const LocationId next = target ? *target : test_->add_location();
  test_->program_.actions.emplace(
      test_->program_.code.add_edge(std::exchange(at, next), next, relation, position), std::move(action));
}

void Test::Process::branch(Term condition, LocationId target) {
  const LocationId source = at;
  add(Relation(condition), {.branches = true}, target);
  at = source;
  add(Relation(test_->ctx.negate(condition)), {.branches = true});
}

Term Test::exactly(std::int64_t value) const {
  return ctx.bit_vector(kBits, Number(value).mod(Number::power_of_two(kBits)));
}

Term Test::word(std::int64_t value) {
  constexpr std::int64_t large = 1 << 24;
  has_negative_ = has_negative_ || value < 0;
  has_large_ = has_large_ || value >= large || value <= -large;
  return exactly(value);
}

LocationId Test::add_location() {
  constexpr std::size_t most = 100'000;
  if (program_.code.locations.size() > most) throw Unsupported("a litmus test with over 100,000 steps");
  return program_.code.add_location(absl::StrCat("l", program_.code.locations.size()));
}

Term Test::add_variable(const std::string& name, Sort sort) {
  const Term variable = program_.code.add_variable(ctx, name, sort);
  initial_.emplace(variable, ctx.constant(sort, Value::zero(sort)));
  return variable;
}

Test::Process& Test::process(Scanner& in, std::int64_t number) {
  if (number < 0) throw in.error("a process has a negative number");
  if (std::cmp_greater(number + 2, ConcurrentProgram::kMostThreads))
    throw Unsupported("a litmus test with over 63 processes", in.position());
  while (std::ssize(processes_) <= number)
    processes_.emplace_back(*this, absl::StrCat("P", processes_.size()));
  return processes_[number];
}

Term Test::address_of(const std::string& name, std::size_t elements, bool is_wide) {
  constexpr std::size_t most = 256;
  // Far from the numbers that tests compute with.
  constexpr std::int64_t first_address = 0x4000'0000;
  constexpr std::int64_t spacing = 4096;
  const auto [known, is_new] = named_.try_emplace(name, locations_.size(), elements);
  if (is_new && locations_.size() + elements > most)
    throw Unsupported("a litmus test with over 256 locations");
  for (std::size_t i = 0; i < elements && is_new; ++i) {
    const std::int64_t stride = architecture == Architecture::C ? 1 : is_wide ? 8 : 4;
    if (i > 0) stride_ = std::max(stride_, stride);
    const std::int64_t offset = static_cast<std::int64_t>(i) * stride;
    locations_.push_back(
        {exactly(first_address + (spacing * std::ssize(named_)) + offset),
         add_variable(elements == 1 ? name : absl::StrCat(name, "[", i, "]"), Sort::bit_vector(kBits))});
  }
  return locations_[known->second.first].address;
}

Term Test::variable_of(const std::string& name, std::size_t element) {
  const Term first = address_of(name);
  if (element >= named_.at(name).second)
    throw Unsupported("an element past the end of " + ctx.name(load(first)));
  return locations_[named_.at(name).first + element].variable;
}

void Test::mark_not_atomic(const std::string& name) {
  address_of(name);
  for (std::size_t i = 0; i < named_.at(name).second; ++i) not_atomic_.insert(variable_of(name, i));
}

Term Test::elsewhere() {
  if (!elsewhere_)
    elsewhere_ =
        add_variable("other memory", ctx.array_sort(Sort::bit_vector(kBits), Sort::bit_vector(kBits)));
  return elsewhere_.value();
}

Term Test::load(Term address) {
  if (const auto known = std::ranges::find(locations_, address, &Location::address);
      known != locations_.end())
    return known->variable;
  Term value = ctx.make(Op::Select, {elsewhere(), address});
  for (const Location& location : locations_)
    value = ctx.ite(ctx.eq(address, location.address), location.variable, value);
  return value;
}

std::vector<Update> Test::store(Term address, Term value) {
  if (const auto known = std::ranges::find(locations_, address, &Location::address);
      known != locations_.end())
    return {{known->variable, value}};
  std::vector<Update> updates;
  std::vector<Term> hits;
  for (const Location& location : locations_)
    updates.push_back({location.variable, ctx.ite(hits.emplace_back(ctx.eq(address, location.address)), value,
                                                  location.variable)});
  updates.push_back(
      {elsewhere(),
       ctx.make(Op::Store, {elsewhere(), address,
                            ctx.ite(ctx.any(hits), ctx.make(Op::Select, {elsewhere(), address}), value)})});
  return updates;
}

Term Test::final_value(Process& owner, const std::string& name) {
  const Term variable = owner.variable(name);
  if (finals_.contains(variable)) return finals_.at(variable);
  const Term copy = finals_[variable] = add_variable("final " + ctx.name(variable), ctx.sort(variable));
  program_.cells.push_back({.variables = {copy}, .can_race = false});
  owner.position = {};
  owner.add(Relation(kTrue, {{copy, variable}}), {.reads_last = true});
  return copy;
}

ConcurrentProgram Test::finish(Term condition, Position position) {
  if (has_wide_ && (has_large_ || (has_negative_ && has_narrow_)))
    throw Unsupported("large numbers, or negative ones of two widths, in a litmus test with 64-bit values",
                      position);
  for (const Location& location : locations_)
    program_.cells.push_back({.variables = {location.variable},
                              .initial_tags = not_atomic_.contains(location.variable)
                                                  ? ConcurrentProgram::Tags{"NAL"}
                                                  : ConcurrentProgram::Tags(),
                              .is_always_seen = true});
  Process main(*this, "the test");
  std::vector<Update> start;
  for (const auto& [variable, value] : initial_) start.push_back({variable, value});
  main.at = 0;
  main.add(Relation(kTrue, std::move(start)));
  program_.threads.push_back({main.name_, 0, add_location()});
  for (const Process& process : processes_) {
    main.add(Relation(), {.starts = program_.threads.size()});
    program_.threads.push_back({process.name_, process.start_, process.at});
  }
  for (ThreadId thread = 1; thread < program_.threads.size(); ++thread)
    main.add(Relation(), {.joins = thread});
  main.position = position;
  main.add(Relation(condition), {.reads_last = true},
           program_.code.add_error_location("the final condition"));
  return std::move(program_);
}

}  // namespace hone::detail::litmus
