#include "hone/formalisms/uppaal/detail/extreme_query.h"

namespace hone::detail::uppaal {
namespace {

/// The least value is the greatest of the negated ones. Bounds on clocks are whole but may be strict, so
/// for them level 2c is `>= c`, and level 2c + 1 is `> c`.
class ExtremeQuery final : public Query {
 public:
  ExtremeQuery(Context& ctx, TimedNetwork network, Measure measure, Property property)
      : Query(ctx, std::move(property), std::make_shared<const Form>(std::move(network))),
        measure_(std::move(measure)) {}

  Form standalone() const override { throw Unsupported("'sup' or 'inf', as a model with one verdict"); }

  SharedQuery reaching(Term goal, std::string name) const override {
    auto network = std::get<TimedNetwork>(form(0));
    std::vector<Term> cases{ctx().all({measure_.where, goal})};
    for (const TimedNetwork::HeldFault& fault : network.query.held_faults) cases.push_back(fault.condition);
    network.query.bad.formula = ctx().any(cases);
    network.query.text = name;
    return make_query(ctx(), std::move(network), {std::move(name), Property::Kind::Reachability});
  }

  SharedQuery at_least(const Number& level) const override {
    const Number limit = oriented(is_timed() ? (level / 2).floor() : level);
    if (limit.abs() > ClockConstraint::kMaxBound)
      throw Unsupported("a bound past " + std::to_string(ClockConstraint::kMaxBound) + ", or none at all");
    const Term bound = ctx().real(limit);
    std::vector<Term> cases;
    for (const auto& [condition, value] : measure_.value.cases)
      cases.push_back(ctx().implies(
          condition, ctx().make(is_strict(level) ? Op::Lt : Op::Le,
                                {measure_.is_least ? value : bound, measure_.is_least ? bound : value})));
    return reaching(ctx().all(cases), measure_.text + (measure_.is_least ? " <" : " >") +
                                          (is_strict(level) ? " " : "= ") + limit.to_string());
  }

  Extreme extreme_at(const Number& level) const override {
    return {oriented(is_timed() ? (level / 2).ceil() : level), measure_.is_least, !is_strict(level)};
  }

 private:
  bool is_timed() const { return measure_.value.added + measure_.value.subtracted > 0; }
  bool is_strict(const Number& level) const { return is_timed() && !(level / 2).is_integer(); }
  Number oriented(const Number& value) const { return measure_.is_least ? -value : value; }

  Measure measure_;
};

}  // namespace

SharedQuery extreme_query(Context& ctx, TimedNetwork network, Measure measure, Property property) {
  return std::make_shared<const ExtremeQuery>(ctx, std::move(network), std::move(measure),
                                              std::move(property));
}

}  // namespace hone::detail::uppaal
