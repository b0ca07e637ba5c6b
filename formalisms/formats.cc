#include "hone/formalisms/formats.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/passes/conversions.h"
#include "hone/formalisms/c/detail/reader.h"
#include "hone/formalisms/cfa/detail/reader.h"
#include "hone/formalisms/circuit/detail/circuit.h"
#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/paths.h"
#include "hone/formalisms/pnml/detail/reader.h"
#include "hone/formalisms/smtlib/detail/reader.h"
#include "hone/formalisms/sts/detail/reader.h"
#include "hone/formalisms/tchecker/detail/reader.h"
#include "hone/formalisms/temporal/detail/buchi.h"
#include "hone/formalisms/temporal/detail/enabling.h"
#include "hone/formalisms/uppaal/detail/reader.h"
#include "hone/formalisms/xsts/detail/reader.h"

namespace hone {
namespace {

constexpr std::array<std::string_view, 2> kAigerExtensions{".aig", ".aag"};
constexpr std::array<std::string_view, 2> kBtor2Extensions{".btor2", ".btor"};
constexpr std::array<std::string_view, 5> kCExtensions{".c", ".i", ".json", ".yml", ".yaml"};
constexpr std::array<std::string_view, 2> kCfaExtensions{".cfa", ".theta"};
constexpr std::array<std::string_view, 1> kHornExtensions{".smt2"};
constexpr std::array<std::string_view, 1> kPnmlExtensions{".pnml"};
constexpr std::array<std::string_view, 1> kStsExtensions{".system"};
constexpr std::array<std::string_view, 1> kTcheckerExtensions{".tck"};
constexpr std::array<std::string_view, 1> kUppaalXmlExtensions{".xml"};
constexpr std::array<std::string_view, 1> kXstsExtensions{".xsts"};
constexpr std::array<std::string_view, 2> kXtaExtensions{".xta", ".ta"};

constexpr std::array kFormats{
    Format{"aiger", kAigerExtensions, detail::looks_like_aiger, detail::read_circuit_model,
           detail::list_circuit_queries},
    Format{"btor2", kBtor2Extensions, detail::looks_like_btor2, detail::read_circuit_model,
           detail::list_circuit_queries},
    Format{"cfa", kCfaExtensions, detail::looks_like_cfa, detail::read_cfa},
    Format{"horn", kHornExtensions, detail::looks_like_horn, detail::read_horn},
    Format{"pnml", kPnmlExtensions, detail::looks_like_pnml, detail::read_pnml, detail::list_pnml_queries,
           true},
    Format{"sts", kStsExtensions, detail::looks_like_sts, detail::read_sts},
    Format{"tck", kTcheckerExtensions, detail::looks_like_tchecker, detail::read_tchecker},
    Format{"uppaal-xml", kUppaalXmlExtensions, detail::looks_like_uppaal_xml, detail::read_uppaal_xml,
           detail::list_uppaal_xml_queries},
    Format{"xsts", kXstsExtensions, detail::looks_like_xsts, detail::read_xsts},
    Format{"xta", kXtaExtensions, detail::looks_like_xta, detail::read_xta, detail::list_xta_queries},
    Format{"c", kCExtensions, detail::looks_like_c, detail::read_c},
};

std::string known_formats() {
  return absl::StrJoin(kFormats, ", ",
                       [](std::string* out, const Format& format) { out->append(format.name); });
}

const Format* with_extension(std::string_view extension) {
  const auto* found = std::ranges::find_if(
      kFormats, [&](const Format& format) { return std::ranges::count(format.extensions, extension) > 0; });
  return found == kFormats.end() ? nullptr : found;
}

const Format& named(const std::string& name) {
  const std::string lower = absl::AsciiStrToLower(name);
  if (const auto* found = std::ranges::find(kFormats, lower, &Format::name); found != kFormats.end())
    return *found;
  if (const Format* found = with_extension("." + lower)) return *found;
  throw InputError("--format", absl::StrCat("unknown format ", detail::in_quotes(name), "; the formats are ",
                                            known_formats()));
}

const Format& detected(const Source& source) {
  const std::string extension = detail::extension_of(source.name());
  if (extension == ".xml" && detail::looks_like_pnml(source)) return named("pnml");
  if (const Format* found = with_extension(extension)) return *found;
  for (const Format& format : kFormats) {
    if (format.recognise(source)) return format;
  }
  throw InputError(
      source.name(),
      "cannot tell the format from the extension or the content; give --format, one of " + known_formats());
}

Form read_with_monitor(Context& ctx, const Source& source, const Format& format, ReadOptions options) {
  constexpr std::array<std::string_view, 4> takers{"cfa", "pnml", "sts", "xsts"};
  const char* flag = options.ltl ? "--ltl" : "--hoa";
  if (std::ranges::count(takers, format.name) == 0)
    throw InputError(flag, "it applies to the formats cfa, pnml, sts and xsts");
  if (options.property || options.error_location || (options.ltl && options.hoa))
    throw InputError(flag, "it goes with no other property");
  options.needs_property = false;
  if (options.asks_for_any_run) {
    options.hoa.reset();
    options.ltl = options.only_infinite_runs ? std::optional<std::string>("not true") : std::nullopt;
  }
  Form form = format.read(ctx, source, options);
  // The readers of programs know where a step ends, and have added the monitor.
  auto* system = std::get_if<TransitionSystem>(&form);
  if (system == nullptr || !(options.ltl || options.hoa)) return form;
  system->bad = kFalse;
  const Budget unlimited;
  const Program program = to_program(ctx, *system, unlimited).form;
  const auto ends = [&] {
    std::vector<Term> states = detail::dead_ends(ctx, program);
    // A state that is not initial starts no run.
    states[program.initial] = kFalse;
    return states;
  };
  return detail::with_monitor(ctx, program, {}, ends, options);
}

}  // namespace

std::span<const Format> formats() { return kFormats; }

const Format& format_of(const Source& source, const ReadOptions& options) {
  return options.format.empty() ? detected(source) : named(options.format);
}

std::vector<std::string> list_queries(const Source& source, const ReadOptions& options) {
  const Format& format = format_of(source, options);
  return format.list_queries == nullptr ? std::vector<std::string>() : format.list_queries(source, options);
}

Form read_model(Context& ctx, const Source& source, const ReadOptions& options) {
  const Format& format = format_of(source, options);
  if (source.text().starts_with("aig ") && format.name != "aiger")
    throw InputError(source.name(), "this is a binary AIGER file; give --format aiger");
  if (options.only_infinite_runs && !options.ltl && !options.hoa)
    throw InputError("--infinite-runs", "it applies only with --ltl or --hoa");
  if (!options.atoms.empty() && !options.hoa) throw InputError("--atom", "it applies only with --hoa");
  return options.ltl || options.hoa ? read_with_monitor(ctx, source, format, options)
                                    : format.read(ctx, source, options);
}

}  // namespace hone
