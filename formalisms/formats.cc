#include "hone/formalisms/formats.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include "hone/formalisms/c/detail/reader.h"
#include "hone/formalisms/cfa/detail/reader.h"
#include "hone/formalisms/circuit/detail/circuit.h"
#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/detail/stated_properties.h"
#include "hone/formalisms/litmus/detail/reader.h"
#include "hone/formalisms/paths.h"
#include "hone/formalisms/pnml/detail/reader.h"
#include "hone/formalisms/smtlib/detail/reader.h"
#include "hone/formalisms/sts/detail/reader.h"
#include "hone/formalisms/tchecker/detail/reader.h"
#include "hone/formalisms/uppaal/detail/reader.h"
#include "hone/formalisms/xsts/detail/reader.h"

namespace hone {
namespace {

/// The row of a reader that gives one form, for the property of the options or of the model.
auto of_one_form(Form (*read)(Context&, const Source&, const ReadOptions&)) {
  return [read](Context& ctx, const Source& source, const ReadOptions& options) {
    return Problem(ctx, read(ctx, source, options), {options.property.value_or("")});
  };
}

auto of_circuit(detail::Circuit (*read)(Context&, const Source&)) {
  return [read](Context& ctx, const Source& source, const ReadOptions& options) {
    return detail::problem_of(ctx, read(ctx, source), source, options);
  };
}

/// Content is tried in this order. XTA and C come last, as they are told by words that others have too.
std::vector<Format> make_formats() {
  using namespace detail;
  return {
      {"aiger",
       {".aig", ".aag"},
       of_circuit(read_aiger),
       looks_like_aiger,
       "a circuit of bits",
       {{"depth"}},
       false,
       true},
      {"btor2",
       {".btor2", ".btor"},
       of_circuit(read_btor2),
       looks_like_btor2,
       "a circuit of words",
       {{"depth"}},
       false,
       true},
      {"cfa", {".cfa", ".theta"}, read_cfa, looks_like_cfa, "a control-flow automaton", {}, true},
      {"horn",
       {".smt2"},
       of_one_form(read_horn),
       looks_like_horn,
       "Horn clauses in SMT-LIB",
       {},
       false,
       true},
      {"litmus",
       {".litmus"},
       read_litmus,
       looks_like_litmus,
       "a litmus test",
       {{"memory-model"}},
       false,
       true},
      {"pnml", {".pnml"}, read_pnml, looks_like_pnml, "a Petri net", {}, true},
      {"sts", {".system"}, of_one_form(read_sts), looks_like_sts, "a symbolic transition system", {}, true},
      {"tck", {".tck"}, of_one_form(read_tchecker), looks_like_tchecker, "timed automata, for TChecker"},
      {"uppaal-xml", {".xml"}, read_uppaal_xml, looks_like_uppaal_xml, "timed automata, in UPPAAL's XML"},
      {"xsts", {".xsts"}, read_xsts, looks_like_xsts, "an extended symbolic transition system", {}, true},
      {"xta", {".xta", ".ta"}, read_xta, looks_like_xta, "timed automata, in UPPAAL's text"},
      {"c",
       {".c", ".i", ".json", ".yml", ".yaml"},
       read_c,
       looks_like_c,
       "a C program",
       {{"include-dir"},
        {"define"},
        {"link"},
        {"entry"},
        {"data-model"},
        {"checks"},
        {"malloc-may-fail"},
        {"integers"},
        {"cflag"},
        {"unreached"},
        {"function"},
        {"unwind"},
        {"unwindset"},
        {"stub"},
        {"covers"},
        {"memory-model"}}},
  };
}

std::string names_of(std::span<const Format> formats) {
  return absl::StrJoin(formats, ", ",
                       [](std::string* out, const Format& format) { out->append(format.name); });
}

const Format* first_format(std::span<const Format> formats, absl::FunctionRef<bool(const Format&)> fits) {
  const auto found = std::ranges::find_if(formats, fits);
  return found == formats.end() ? nullptr : &*found;
}

/// A later format takes an extension from an earlier one, so that a user's own can.
const Format* with_extension(std::span<const Format> formats, const std::string& extension) {
  const Format* last = nullptr;
  for (const Format& format : formats) {
    if (std::ranges::count(format.extensions, extension) > 0) last = &format;
  }
  return last;
}

const Format& named(std::span<const Format> formats, const std::string& name) {
  const std::string lower = absl::AsciiStrToLower(name);
  if (const Format* found = first_format(formats, [&](const Format& format) { return format.name == lower; }))
    return *found;
  if (const Format* found = with_extension(formats, "." + lower)) return *found;
  throw InputError("--format", absl::StrCat("unknown format ", detail::in_quotes(name), "; the formats are ",
                                            names_of(formats)));
}

}  // namespace

std::span<const Format> builtin_formats() {
  static const std::vector<Format> formats = make_formats();
  return formats;
}

const Format& format_of(const Source& source, const ReadOptions& options, std::span<const Format> formats) {
  if (!options.format.empty()) return named(formats, options.format);
  const std::string extension = detail::extension_of(source.name());
  if (extension == ".sysml")
    throw InputError(source.name(), "this is a SysML model; run 'hone verify' on it");
  // Some editors save their nets as .xml.
  if (const Format* found = with_extension(
          formats, extension == ".xml" && detail::looks_like_pnml(source) ? ".pnml" : extension))
    return *found;
  if (const Format* found = first_format(
          formats, [&](const Format& format) { return format.recognise && format.recognise(source); }))
    return *found;
  throw InputError(
      source.name(),
      "cannot tell the format from the extension or the content; give --format, one of " + names_of(formats));
}

Problem read_problem(Context& ctx, const Source& source, const ReadOptions& options,
                     std::span<const Format> formats) {
  const Format& format = format_of(source, options, formats);
  if (source.text().starts_with("aig ") && format.name != "aiger")
    throw InputError(source.name(), "this is a binary AIGER file; give --format aiger");
  if (!format.takes_ltl && (options.ltl || options.hoa)) {
    std::vector<Format> takers;
    std::ranges::copy_if(formats, std::back_inserter(takers), &Format::takes_ltl);
    throw InputError(options.ltl ? "--ltl" : "--hoa", "it applies to the formats " + names_of(takers));
  }
  Problem problem = detail::read_with_stated_property(ctx, source, format, options);
  if (options.query.value_or(0) > 0 && problem.queries[0].text.empty())
    throw InputError("--query", "there is only one query");
  return problem;
}

Form read_model(Context& ctx, const Source& source, const ReadOptions& options,
                std::span<const Format> formats) {
  if (options.ctl || options.bound) throw Unsupported("a formula of CTL or a bound, as one form");
  const Problem problem = read_problem(ctx, source, options, formats);
  return detail::only_query(problem, source).standalone();
}

Problem read_queries(std::span<const std::string> texts, const ReadOptions& options,
                     absl::FunctionRef<SharedQuery(std::size_t)> read) {
  Problem problem;
  if (options.query >= texts.size())
    throw InputError("--query", "the last query has the number " + std::to_string(texts.size()));
  if (options.query || texts.size() == 1) {
    problem.queries.push_back({read(options.query.value_or(0)), texts[options.query.value_or(0)]});
    return problem;
  }
  for (std::size_t i = 0; i < texts.size(); ++i)
    problem.queries.push_back(detail::entry_among_several(texts[i], [&] { return read(i); }));
  return problem;
}

}  // namespace hone
