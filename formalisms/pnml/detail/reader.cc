#include "hone/formalisms/pnml/detail/reader.h"

#include <absl/strings/match.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/pnml/detail/contest.h"
#include "hone/formalisms/pnml/detail/workflow.h"
#include "hone/formalisms/property_source.h"
#include "hone/formalisms/temporal.h"
#include "hone/formalisms/text/detail/lexer.h"

namespace hone::detail {
namespace pnml {
namespace {

Term violation(Context& ctx, const LoweredNet& net, const Source& property) {
  constexpr std::string_view prefix = "invariant:";
  std::string text(property.text());
  const auto word = absl::StripAsciiWhitespace(text);
  std::vector<Term> parts;
  if (word == "deadlock-free") {
    for (std::size_t i = 0; i < net.model->system.transitions.size(); ++i)
      parts.push_back(ctx.negate(net.guard(i)));
    return ctx.all(parts);
  }
  if (word == "1-safe") {
    for (const auto& [id, tokens] : net.tokens) parts.push_back(ctx.lt(ctx.integer(1), tokens));
    return ctx.any(parts);
  }
  if (!absl::StartsWith(word, std::string(prefix)))
    throw property.error(0,
                         "expected 'deadlock-free', '1-safe', 'sound', 'invariant: CONDITION' or a file of "
                         "the contest's formulas");
  text.replace(text.find(prefix), prefix.size(), prefix.size(), ' ');
  return ctx.negate(net.model->expansion(ctx)(
      read_formula(ctx, Source(property.name(), text), net.model->names(), Logic::State).atom));
}

}  // namespace
}  // namespace pnml

Problem read_pnml(Context& ctx, const Source& source, const ReadOptions& options) {
  refuse_option(options.error_location, "--error-location", "a Petri net has no locations");
  pnml::NetFile file(source);
  const std::string name = options.property.value_or("deadlock-free");
  const Source property = options.property ? property_source(name) : Source("--property", name);
  const bool has_formulas = first_word(property) == "<";
  if (has_formulas || absl::StripAsciiWhitespace(std::string(property.text())) == "sound") {
    if (file.ids().size() > 1) throw InputError("--property", "this property needs a file with one net");
    return has_formulas
               ? pnml::read_contest_formulas(ctx, property, pnml::LoweredNet(ctx, file.read(0)), options)
               : pnml::soundness_of(ctx, source, file.read(0), options);
  }
  std::vector<std::string> texts;
  for (const std::string& id : file.ids()) texts.push_back("the net " + in_quotes(id));
  return read_queries(texts, options, [&](std::size_t i) {
    const pnml::LoweredNet net(ctx, file.read(i));
    const Term bad =
        options.property || options.needs_property ? pnml::violation(ctx, net, property) : kFalse;
    return std::make_shared<const SystemQuery>(ctx, net.model, Property{.name = name, .term = bad});
  });
}

bool looks_like_pnml(const Source& source) {
  const std::string_view text = source.text();
  return first_word(source) == "<" &&
         (text.find("<pnml") != std::string_view::npos || text.find(":pnml>") != std::string_view::npos);
}

}  // namespace hone::detail
