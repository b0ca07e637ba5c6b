#include "hone/formalisms/sts/detail/reader.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/existentials.h"
#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/property_source.h"
#include "hone/formalisms/sts/detail/syntax.h"

namespace hone::detail {
namespace sts {
namespace {

class Lowering {
 public:
  Lowering(Context& ctx, const theta::Language& language, const Specification& specification)
      : ctx_(&ctx), elaborator_(ctx, language), specification_(&specification) {}

  TransitionSystem lower(const System& use, const Syntax* condition) {
    declare(specification_->declarations);
    const System& block = instantiate(use);
    elaborator_.open_scope();
    declare(block.declarations);
    result_.constraint = conjunction(block.invariants, {});
    result_.init = conjunction(block.initials, {});
    result_.transitions.push_back(
        {step(block), (block.transitions.empty() ? block.start : block.transitions[0]->start).position(),
         "transition"});
    if (condition != nullptr) result_.bad = ctx_->negate(elaborator_.formula(*condition));
    elaborator_.add_unspecified(result_.variables);
    return std::move(result_);
  }

 private:
  void declare(const Declarations& declarations) {
    for (const auto& variable : declarations.variables)
      elaborator_.declare_variable(result_.variables, variable);
    for (const auto& [declaration, value] : declarations.constants) {
      elaborator_.declare(declaration.name, elaborator_.term(*value, elaborator_.type(*declaration.type)));
    }
  }

  /// Follows references to a block, and leaves a scope open that holds its parameters.
  const System& instantiate(const System& use) {
    elaborator_.open_scope();
    const System* system = &use;
    for (std::size_t followed = 0; system->reference; ++followed) {
      const Token& name = *system->reference;
      const auto found = specification_->systems.find(name.text);
      if (found == specification_->systems.end()) throw name.error("unknown system " + in_quotes(name.text));
      if (followed == specification_->systems.size())
        throw name.error("the system " + in_quotes(name.text) + " is defined by itself");
      bind(name, found->second.parameters, system->arguments);
      system = &found->second.system;
    }
    return *system;
  }

  void bind(const Token& name, std::span<const theta::Declaration> parameters,
            std::span<const Syntax* const> arguments) {
    if (arguments.size() != parameters.size()) {
      throw name.error(absl::StrCat("wrong number of arguments: ", in_quotes(name.text), " takes ",
                                    parameters.size(), ", not ", arguments.size()));
    }
    std::vector<Term> values;
    for (std::size_t i = 0; i < arguments.size(); ++i)
      values.push_back(elaborator_.term(*arguments[i], elaborator_.type(*parameters[i].type)));
    elaborator_.close_scope();
    elaborator_.open_scope();
    for (std::size_t i = 0; i < values.size(); ++i) elaborator_.declare(parameters[i].name, values[i]);
  }

  Term conjunction(std::span<const Syntax* const> formulas, const theta::Elaborator::NextState& next_state) {
    std::vector<Term> parts;
    for (const Syntax* formula : formulas)
      parts.push_back(elaborator_.term(*formula, Sort::boolean(), next_state));
    return ctx_->all(parts);
  }

  /// Every variable moves to a local of its own, so one that the formulas do not constrain changes freely.
  Relation step(const System& block) {
    std::vector<Update> updates;
    std::vector<Term> locals;
    TermMap<Term> primed;
    for (const Variable& variable : result_.variables) {
      locals.push_back(ctx_->variable(ctx_->name(variable.term) + "'", ctx_->sort(variable.term)));
      updates.push_back({variable.term, locals.back()});
      primed.emplace(variable.term, locals.back());
    }
    const TermSet next_values(locals.begin(), locals.end());
    TermSet unprimed;
    Substitution prime(*ctx_, std::move(primed));
    const Term relation = conjunction(block.transitions, [&](Term term, const Token& sign) {
      post_order(
          *ctx_, term, [&](Term part) { return unprimed.contains(part); },
          [&](Term part) {
            if (next_values.contains(part)) throw Unsupported("a second prime", sign.position());
            unprimed.insert(part);
          });
      return prime(term);
    });
    const Term guard = open_existentials(*ctx_, relation, [&](Term bound) {
      return locals.emplace_back(
          ctx_->variable(absl::StrCat(ctx_->name(bound), "?", locals.size()), ctx_->sort(bound)));
    });
    return Relation(guard, std::move(updates), std::move(locals));
  }

  Context* ctx_;
  theta::Elaborator elaborator_;
  const Specification* specification_;
  TransitionSystem result_;
};

const Property& only_property(const Specification& specification) {
  const auto& properties = specification.properties;
  if (properties.empty())
    throw specification.name.error("the specification has no property; add one, or give --property");
  if (properties.size() > 1)
    throw properties[1].name.error("there are several properties; choose one by its name with --property");
  return properties[0];
}

/// The system that a property from outside speaks of.
System only_system(const Specification& specification) {
  if (specification.properties.size() == 1) return specification.properties[0].system;
  if (specification.systems.size() == 1 &&
      std::ranges::all_of(specification.properties, [](const Property& property) {
        return property.system.reference && property.system.arguments.empty();
      })) {
    return {.reference = specification.systems.begin()->second.name};
  }
  throw specification.name.error(
      "--property must name a declared property here, since there is not exactly one system");
}

}  // namespace
}  // namespace sts

Form read_sts(Context& ctx, const Source& source, const ReadOptions& options) {
  refuse_option(options.error_location, "--errorloc", "a transition system has no locations");
  const theta::Language language = sts::language();
  Parser parser(language.grammar(), source);
  const sts::Specification specification = sts::parse(parser);
  sts::Lowering lowering(ctx, language, specification);
  if (!options.property && !options.needs_property && specification.properties.size() != 1)
    return lowering.lower(sts::only_system(specification), nullptr);
  if (!options.property) {
    const sts::Property& property = sts::only_property(specification);
    return lowering.lower(property.system, property.condition);
  }
  for (const sts::Property& property : specification.properties) {
    if (property.name.text == *options.property) return lowering.lower(property.system, property.condition);
  }
  const Source text = property_source(*options.property);
  Parser property_parser(language.grammar(), text);
  return lowering.lower(sts::only_system(specification), &sts::parse_condition(property_parser));
}

bool looks_like_sts(const Source& source) { return first_word(source) == "specification"; }

}  // namespace hone::detail
