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
    if (!all_.empty()) return;
    if (property_) throw property_->error(0, "the property holds no query");
    throw model.error(
        model.text().find_last_not_of(" \t\n") + 1,
        "the model has no query; give --property, with a query such as 'A[] not deadlock' or a .q file");
  }
  Queries(const Queries&) = delete;
  Queries& operator=(const Queries&) = delete;

  const Excerpt& at(std::size_t index) const {
    if (index < all_.size()) return all_[index];
    throw InputError(all_[0].source->name(),
                     absl::StrCat("there is no query ", index + 1, ", as the last is query ", all_.size()));
  }

  std::vector<std::string> texts() const {
    std::vector<std::string> result;
    for (const Excerpt& query : all_) result.push_back(query_text(query));
    return result;
  }

 private:
  std::optional<Source> property_;
  std::vector<Excerpt> all_;
};

Form read(Context& ctx, const Source& source, const ReadOptions& options, Dialect dialect) {
  refuse_option(options.error_location, "--error-location",
                "an UPPAAL model has none; ask 'E<> P.location' instead");
  Document document;
  (dialect == Dialect::Xml ? parse_xml : parse_xta)(source, document);
  if (document.system.empty())
    throw source.error(source.text().find_last_not_of(" \t\n") + 1, "the model has no line 'system ...;'");
  if (document.old_syntax && document.rebound_word)
    unsupported(*document.rebound_word,
                "this word beside a symbol without parentheses, which UPPAAL 3 binds otherwise,");
  try {
    TimedNetwork network(ctx);
    System system(ctx, network, document);
    if (!options.property && !options.needs_property) return network;
    const Queries queries(source, options, dialect);
    const Excerpt& query = queries.at(options.query);
    Parser in(query_grammar(), query);
    network.query = system.query(parse_query(query, in));
    network.query.text = query_text(query);
    return network;
  } catch (const std::length_error& error) {
    throw Unsupported(std::string("a function this large: ") + error.what());
  }
}

}  // namespace
}  // namespace uppaal

bool looks_like_xta(const Source& source) {
  return first_word(source) != "<" && (has_phrase(source, "{", "state") || has_phrase(source, ";", "state"));
}

Form read_xta(Context& ctx, const Source& source, const ReadOptions& options) {
  return uppaal::read(ctx, source, options, uppaal::Dialect::Xta);
}

std::vector<std::string> list_xta_queries(const Source& source, const ReadOptions& options) {
  return uppaal::Queries(source, options, uppaal::Dialect::Xta).texts();
}

bool looks_like_uppaal_xml(const Source& source) {
  return first_word(source) == "<" && source.text().find("<nta") != std::string_view::npos;
}

Form read_uppaal_xml(Context& ctx, const Source& source, const ReadOptions& options) {
  return uppaal::read(ctx, source, options, uppaal::Dialect::Xml);
}

std::vector<std::string> list_uppaal_xml_queries(const Source& source, const ReadOptions& options) {
  return uppaal::Queries(source, options, uppaal::Dialect::Xml).texts();
}

}  // namespace hone::detail
