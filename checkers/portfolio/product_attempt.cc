// An engine on a circuit whose wide products are arbitrary functions. A run that needs a wrong value of one
// makes that one exact.

#include "hone/checkers/portfolio/attempt.h"
#include "hone/core/evaluator.h"
#include "hone/core/interpreter.h"
#include "hone/core/products.h"

namespace hone::detail {
namespace {

class ProductAttempt {
 public:
  ProductAttempt(const TransitionSystem& circuit, const EngineContext& context)
      : circuit_(circuit),
        step_(*circuit.transitions[0].statement.as_relation()),
        ctx_(context.backend.ctx()),
        options_(context.options),
        context_{options_, context.backend, context.refinement_backend, context.observer},
        products_(rival_products(ctx_, circuit)) {
    options_.set("abstract-products", "off");
  }

  Proposal run() {
    for (; !products_.empty(); inner_.reset()) {
      if (!inner_) inner_ = abstracted();
      if (!inner_->attempt) inner_->attempt = make_attempt(inner_->form, inner_->routes, context_);
      Proposal proposal = inner_->attempt.value().run();
      if (proposal.verdict == Verdict::Unknown) return proposal;
      if (proposal.verdict == Verdict::Safe)
        return {Verdict::Safe, "", [this, proposal](const Interpolate& interpolate) {
                  return lifted(proposal.evidence(interpolate));
                }};
      const Run found = std::get<Run>(proposal.evidence(nullptr));
      Run run = found;
      run.initial.resize(circuit_.variables.size());
      for (Run::Step& step : run.steps) step.choices.resize(step_.locals().size());
      if (!replay(ctx_, circuit_, run, [](std::size_t /*time*/, const Valuation& /*state*/) {}))
        return {Verdict::Unsafe, "", [run](const Interpolate& /*interpolate*/) { return run; }};
      products_.erase(products_.begin() + culprit_of(found));
      ++context_.backend.stats().counts["products.made-exact"];
    }
    return {Verdict::Unknown, "no progress: the property depends on the value of every product"};
  }

 private:
  struct Abstract {
    Abstract(TransitionSystem circuit, std::vector<Term> variables, Backend& backend)
        : form(std::move(circuit)), inputs(std::move(variables)), routes(form, backend) {}
    Form form;
    std::vector<Term> inputs;  ///< One for each product.
    Routes routes;
    std::optional<Attempt> attempt;
  };

  std::unique_ptr<Abstract> abstracted() const {
    ProductAbstraction change(ctx_, products_);
    TransitionSystem system{
        circuit_.variables, circuit_.init, {}, change(circuit_.constraint), change(circuit_.bad)};
    std::vector<Update> updates;
    for (const auto& [variable, value] : step_.updates()) updates.push_back({variable, change(value)});
    std::vector<Term> locals(step_.locals().begin(), step_.locals().end());
    for (const Term input : change.variables()) {
      system.variables.push_back({input});
      updates.push_back({input, locals.emplace_back(ctx_.variable("next product", ctx_.sort(input)))});
    }
    system.transitions.push_back({Relation(kTrue, std::move(updates), std::move(locals))});
    return std::make_unique<Abstract>(std::move(system), change.variables(), context_.backend);
  }

  Evidence lifted(const Evidence& proof) const {
    auto invariant = std::get<TransitionSystem::Invariant>(proof);
    TermMap<Term> products;
    for (std::size_t i = 0; i < products_.size(); ++i) products.emplace(inner_->inputs[i], products_[i]);
    invariant.formula = Substitution(ctx_, std::move(products))(invariant.formula);
    return invariant;
  }

  /// The place of the product that was last given a value other than its own or 0, which is what an input
  /// gets that does not matter.
  std::ptrdiff_t culprit_of(const Run& run) const {
    std::ptrdiff_t culprit = 0;
    replay(ctx_, std::get<TransitionSystem>(inner_->form), run,
           [&](std::size_t /*time*/, const Valuation& state) {
             Evaluator evaluate(ctx_, state);
             for (std::ptrdiff_t i = 0; i < std::ssize(products_); ++i) {
               const Value& given = state.at(inner_->inputs[i]);
               if (given != Value(0) && given != evaluate(products_[i])) culprit = i;
             }
           });
    return culprit;
  }

  const TransitionSystem& circuit_;
  const Relation& step_;
  Context& ctx_;
  Options options_;
  EngineContext context_;
  std::vector<Term> products_;  ///< Those that are still arbitrary.
  std::unique_ptr<Abstract> inner_;
};

}  // namespace

Attempt make_product_attempt(const TransitionSystem& circuit, const EngineContext& context) {
  return {[attempt = std::make_shared<ProductAttempt>(circuit, context)] { return attempt->run(); },
          [] { return std::string(); }};
}

}  // namespace hone::detail
