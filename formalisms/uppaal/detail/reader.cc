#include "hone/formalisms/uppaal/detail/reader.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/property_source.h"
#include "hone/formalisms/uppaal/detail/queries.h"
#include "hone/formalisms/uppaal/detail/system.h"

namespace hone::detail {
namespace uppaal {
namespace {

enum class Dialect : std::uint8_t { Xta, Xml };

/// The queries of the property, or else those within the model. There is at least one.
class Queries {
 public:
  Queries(const Source& model, const ReadOptions& options, Dialect dialect) {
    if (options.property) {
      const std::string& value = *options.property;
      // A misspelt file name should be reported as such, but `E<> P.q` is none.
      const bool is_path =
          absl::EndsWithIgnoreCase(value, ".q") && value.find_first_of("[<>:") == std::string::npos;
      property_ = is_path ? Source::from_file(value) : property_source(value);
      all_ = split_queries(*property_);
    } else if (dialect == Dialect::Xml) {
      all_ = embedded_queries(model);
    }
    std::erase_if(all_, [](const Excerpt& query) { return query_text(query).empty(); });
    for (const Excerpt& query : std::exchange(all_, {}))
      std::ranges::move(single_queries(query), std::back_inserter(all_));
    if (!all_.empty()) return;
    if (property_) throw property_->error(0, "the property holds no query");
    throw model.error(
        model.text().find_last_not_of(" \t\n") + 1,
        "the model has no query; give --property, with a query such as 'A[] not deadlock' or a .q file");
  }
  Queries(const Queries&) = delete;
  Queries& operator=(const Queries&) = delete;

  const Excerpt& at(std::size_t index) const { return all_.at(index); }

  std::vector<std::string> texts() const {
    std::vector<std::string> result;
    for (const Excerpt& query : all_) result.push_back(query_text(query));
    return result;
  }

 private:
  std::optional<Source> property_;
  std::vector<Excerpt> all_;
};

/// Elaborates the model. What `ask` gives is its query.
TimedNetwork network_of(Context& ctx, const Document& document,
                        absl::FunctionRef<TimedNetwork::Query(System&)> ask) try {
  TimedNetwork network(ctx);
  System system(ctx, network, document);
  network.query = ask(system);
  return network;
} catch (const std::length_error& error) {
  throw Unsupported(std::string("a function this large: ") + error.what());
}

/// A query adds temporaries and faults to the network, and its constants refine all zones. So each has a
/// network of its own.
SharedQuery query_of(Context& ctx, const Document& document, const Excerpt& text) {
  using Kind = Property::Kind;
  std::optional<Measure> measure;
  TimedNetwork network = network_of(ctx, document, [&](System& system) {
    Parser in(query_grammar(), text);
    const QuerySyntax syntax = parse_query(text, in);
    if (syntax.extreme == QuerySyntax::Extreme::None) return system.query(syntax);
    TimedNetwork::Query query{.asks_for_witness = true};
    measure = system.measure(syntax, query);
    return query;
  });
  TimedNetwork::Query& query = network.query;
  query.text = query_text(text);
  const Kind universal = query.stays ? Kind::Liveness : Kind::Safety;
  const Kind existential = query.stays ? Kind::Persistence : Kind::Reachability;
  Property property{query.text, query.asks_for_witness ? existential : universal, text.source->name(),
                    Parser(query_grammar(), text).peek().position()};
  if (!measure) return make_query(ctx, std::move(network), std::move(property));
  property.kind = Kind::Bound;
  const std::size_t brace = query.text.find('}');
  measure->text = query.text.substr(query.text.find(':', brace == std::string::npos ? 0 : brace) + 2);
  return extreme_query(ctx, std::move(network), std::move(*measure), std::move(property));
}

Problem read(Context& ctx, const Source& source, const ReadOptions& options, Dialect dialect) {
  refuse_option(options.error_location, "--error-location",
                "an UPPAAL model has none; ask 'E<> P.location' instead");
  Document document;
  (dialect == Dialect::Xml ? parse_xml : parse_xta)(source, document);
  if (document.system.empty())
    throw source.error(source.text().find_last_not_of(" \t\n") + 1, "the model has no line 'system ...;'");
  if (document.old_syntax && document.rebound_word)
    unsupported(*document.rebound_word,
                "this word beside a symbol without parentheses, which UPPAAL 3 binds otherwise,");
  const auto without_query = [&] {
    return network_of(ctx, document, [](System& /*system*/) { return TimedNetwork::Query(); });
  };
  if (!options.property && !options.needs_property) return {ctx, without_query()};
  std::optional<Queries> queries;
  try {
    queries.emplace(source, options, dialect);
  } catch (const InputError&) {
    // A fault of the model comes before one of its queries.
    without_query();
    throw;
  }
  const std::vector<std::string> texts = queries->texts();
  if (!options.needs_property && !options.query) return Problem(query_of(ctx, document, queries->at(0)));
  if (texts.size() > 1 && !options.query) without_query();
  return read_queries(texts, options, [&](std::size_t i) { return query_of(ctx, document, queries->at(i)); });
}

}  // namespace
}  // namespace uppaal

bool looks_like_xta(const Source& source) {
  return first_word(source) != "<" && (has_phrase(source, "{", "state") || has_phrase(source, ";", "state"));
}

Problem read_xta(Context& ctx, const Source& source, const ReadOptions& options) {
  return uppaal::read(ctx, source, options, uppaal::Dialect::Xta);
}

bool looks_like_uppaal_xml(const Source& source) {
  return first_word(source) == "<" && source.text().find("<nta") != std::string_view::npos;
}

Problem read_uppaal_xml(Context& ctx, const Source& source, const ReadOptions& options) {
  return uppaal::read(ctx, source, options, uppaal::Dialect::Xml);
}

}  // namespace hone::detail
