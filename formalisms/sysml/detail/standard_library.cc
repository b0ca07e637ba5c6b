#include "hone/formalisms/sysml/detail/standard_library.h"

#include <algorithm>
#include <array>
#include <span>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "hone/formalisms/sysml/spelling.h"

namespace hone::sysml::detail {
namespace {

/// Names are separated by `|`. The definition is a product of numbers and units from the rows before.
struct Row {
  const char* names;
  const char* definition;
  const char* nature = nullptr;
};

// clang-format off
constexpr auto kPrefixes = std::to_array<Row>({
    {"p|pico", "1e-12"}, {"n|nano", "1e-9"}, {"μ|µ|u|micro", "1e-6"}, {"m|milli", "1e-3"}, {"c|centi", "1e-2"},
    {"d|deci", "1e-1"}, {"h|hecto", "1e2"}, {"k|kilo", "1e3"}, {"M|mega", "1e6"}, {"G|giga", "1e9"},
    {"T|tera", "1e12"}, {"Ki|kibi", "1024"}, {"Mi|mebi", "1024^2"}, {"Gi|gibi", "1024^3"}});

constexpr auto kBaseUnits = std::to_array({"kg|kilogram", "m|metre|meter", "s|second", "A|ampere", "K|kelvin",
                                           "mol|mole", "cd|candela", "bit"});

constexpr auto kPrefixedUnits = std::to_array<Row>({
    {"g|gram", "kg/1000"}, {"rad|radian", "1", "angle"}, {"sr|steradian", "1", "solid angle"},
    {"Hz|hertz", "1/s", "frequency"}, {"Bq|becquerel", "1/s", "radioactivity"},
    {"N|newton", "kg*m/s^2"}, {"Pa|pascal", "N/m^2"}, {"J|joule", "N*m"}, {"W|watt", "J/s"},
    {"C|coulomb", "A*s"}, {"V|volt", "W/A"}, {"F|farad", "C/V"}, {"Ω|Ω|ohm", "V/A"}, {"S|siemens", "A/V"},
    {"Wb|weber", "V*s"}, {"T|tesla", "Wb/m^2"}, {"H|henry", "Wb/A"}, {"lm|lumen", "cd"}, {"lx|lux", "lm/m^2"},
    {"Gy|gray", "J/kg", "absorbed dose"}, {"Sv|sievert", "J/kg", "dose equivalent"},
    {"L|l|litre|liter", "m^3/1000"}, {"bar", "100000*Pa"},
    {"Wh|watt hour", "3600*J"}, {"Ah|ampere hour", "3600*C"}, {"B|byte|octet", "8*bit"},
    {"eV|electronvolt", "1.602176634e-19*J"}});

constexpr auto kPlainUnits = std::to_array<Row>({
    {"one", "1", "ratio"}, {"%|percent", "one/100"}, {"min|minute", "60*s"}, {"h|hour", "60*min"}, {"d|day", "24*h"},
    {"t|tonne", "1000*kg"}, {"°C|degree celsius (temperature difference)", "K"},
    {"°|deg|degree", "3.14159265358979323846*rad/180"}, {"in|inch", "0.0254*m"}, {"ft|foot", "12*in"},
    {"yd|yard", "3*ft"}, {"mi|mile", "5280*ft"}, {"nmi|nautical mile", "1852*m"}, {"knot", "nmi/h"},
    {"mph", "mi/h"}, {"lb|pound", "0.45359237*kg"}, {"oz|ounce", "lb/16"}, {"lbf", "9.80665*lb*m/s^2"},
    {"psi", "lbf/in^2"}, {"gal|gallon", "231*in^3"}, {"hp|horsepower", "550*ft*lbf/s"}});

constexpr auto kQuantities = std::to_array<Row>({
    {"mass", "kg"}, {"length|width|height|distance|diameter|radius|thickness|wavelength|pathLength", "m"},
    {"time|duration|timeInstant|periodDuration", "s"}, {"electricCurrent", "A"},
    {"temperature|thermodynamicTemperature|temperatureDifference", "K"}, {"amountOfSubstance", "mol"},
    {"luminousIntensity|luminousFlux", "cd"}, {"illuminance", "lx"}, {"area", "m^2"}, {"volume", "m^3"},
    {"speed|velocity", "m/s"}, {"acceleration", "m/s^2"}, {"frequency|angularVelocity|rotationalFrequency", "1/s"},
    {"angularAcceleration", "1/s^2"}, {"force|weight", "N"}, {"pressure|stress", "Pa"}, {"power", "W"},
    {"energy|work|heat|kineticEnergy|potentialEnergy|torque|momentOfForce", "J"}, {"momentum|impulse", "N*s"},
    {"massDensity|density", "kg/m^3"}, {"massFlowRate", "kg/s"}, {"volumeFlowRate", "m^3/s"},
    {"momentOfInertia", "kg*m^2"}, {"electricCharge", "C"}, {"resistance", "ohm"}, {"conductance", "S"},
    {"voltage|electricPotential|electricPotentialDifference", "V"}, {"capacitance", "F"}, {"inductance", "H"},
    {"magneticFlux", "Wb"}, {"magneticFluxDensity", "T"}, {"specificEnergy", "J/kg"}, {"heatCapacity", "J/K"},
    {"specificHeatCapacity", "J/kg/K"}, {"thermalConductivity", "W/m/K"}, {"storageCapacity", "bit"},
    {"binaryDigitRate", "bit/s"}, {"dimensionOne", "1"}, {"planeAngle|angularMeasure", "rad"},
    {"solidAngle", "sr"}});

constexpr auto kStandardPackages = std::to_array<std::string_view>({
    "ScalarValues", "SI", "SIPrefixes", "USCustomaryUnits", "Quantities", "MeasurementReferences", "Time",
    "BaseFunctions", "DataFunctions", "ScalarFunctions", "BooleanFunctions", "NumericalFunctions",
    "RealFunctions", "RationalFunctions", "IntegerFunctions", "NaturalFunctions", "TrigFunctions",
    "SequenceFunctions", "CollectionFunctions", "ControlFunctions", "StringFunctions", "QuantityCalculations"});

constexpr auto kLibraryBases = std::to_array<std::string_view>({
    "Occurrence", "Object", "Item", "Part", "Port", "Action", "StateAction", "Calculation", "Connection",
    "BinaryConnection", "Interface", "BinaryInterface", "Allocation", "Flow", "Message", "UseCase", "AnalysisCase",
    "VerificationCase", "View", "occurrences", "items", "parts", "ports", "actions", "subitems", "subparts",
    "subports", "ownedPorts", "subactions", "ownedActions", "performedActions", "substates", "ownedStates",
    "exhibitedStates", "participant", "snapshots", "timeSlices", "start", "done"});

constexpr auto kLibraryMetadata = std::to_array<std::string_view>({
    "Rationale", "Issue", "StatusInfo", "Refinement", "refinement", "Risk", "Icon", "ToolExecution", "ToolVariable",
    "VerificationMethod", "MeasureOfEffectiveness", "moe", "MeasureOfPerformance", "mop", "cause", "effect",
    "causation", "multicausation", "CausationMetadata", "derivation", "derive", "original"});
// clang-format on

using Units = std::map<std::string, Unit, std::less<>>;

std::vector<std::string> names_of(const char* names) { return absl::StrSplit(names, '|'); }

std::optional<Unit> compound(const Units& units, std::string_view text) {
  constexpr int largest_power = 99;
  Unit result;
  for (int sign = 1; !text.empty();) {
    const std::size_t end = std::min(text.find_first_of("*/"), text.size());
    const std::vector<std::string> parts = absl::StrSplit(std::string(text.substr(0, end)), '^');
    int power = 1;
    if (parts.size() > 1 && (!absl::SimpleAtoi(absl::StrJoin(parts.begin() + 1, parts.end(), ""), &power) ||
                             power > largest_power || power < -largest_power))
      return std::nullopt;
    const auto named = units.find(parts[0]);
    const std::optional<Number> factor = named == units.end() ? number_from(parts[0]) : std::nullopt;
    if (named == units.end() && factor.value_or(0) == 0) return std::nullopt;
    result = product(result, factor ? Unit{*factor} : named->second, sign * power);
    sign = text.substr(end).starts_with('/') ? -1 : 1;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return result;
}

void define(Units& units, std::span<const Row> rows) {
  for (const Row& row : rows) {
    Unit unit = compound(units, row.definition).value_or(Unit());
    if (row.nature != nullptr) unit.nature = row.nature;
    for (const std::string& name : names_of(row.names)) units[name] = unit;
  }
}

const Units& prefixes() {
  static const Units table = [] {
    Units made;
    define(made, kPrefixes);
    return made;
  }();
  return table;
}

Units make_units() {
  Units units;
  for (const char* names : kBaseUnits) {
    for (const std::string& name : names_of(names)) units[name] = {1, {{names_of(names)[0], 1}}};
  }
  define(units, kPrefixedUnits);
  const Units prefixable = units;
  define(units, kPlainUnits);
  for (const auto& [prefix, scale] : prefixes()) {
    for (const auto& [name, unit] : prefixable) {
      const bool is_word = prefix.size() > 3;
      if (is_word == (name.size() > 3) || name == "ohm" || name == "bit" || name == "bar")
        units.try_emplace(prefix + name, product(scale, unit));
    }
  }
  return units;
}

const Units& units() {
  static const Units table = make_units();
  return table;
}

}  // namespace

Dimension product(Dimension a, const Dimension& b, int power) {
  for (const auto& [base, exponent] : b) {
    a[base] += exponent * power;
    if (a[base] == 0) a.erase(base);
  }
  return a;
}

std::string nature_of_product(const Unit& a, const Unit& b) {
  const auto lasts = [](const Unit& one, const Unit& other) {
    return one.nature.ends_with("angle") ? other.nature.empty() || other.nature == kRatio
                                         : other.nature.empty() && other.dimension.empty();
  };
  if (lasts(a, b)) return a.nature;
  return lasts(b, a) ? b.nature : "";
}

Unit product(const Unit& a, const Unit& b, int power) {
  Unit result{a.factor, product(a.dimension, b.dimension, power)};
  if (power == 1 || b.nature.empty()) result.nature = nature_of_product(a, b);
  for (int i = 0; i < std::abs(power); ++i) result.factor *= power > 0 ? b.factor : 1 / b.factor;
  return result;
}

std::string coherent_unit(const Dimension& dimension) {
  for (const char* name : {"N", "Pa", "J", "W", "V"}) {
    if (units().at(name).dimension == dimension) return name;
  }
  std::vector<std::string> above;
  std::string below;
  for (const auto& [base, power] : dimension) {
    const std::string part = std::abs(power) == 1 ? base : absl::StrCat(base, "**", std::abs(power));
    if (power > 0) above.push_back(part);
    if (power < 0) below += "/" + part;
  }
  return (above.empty() && !below.empty() ? "1" : absl::StrJoin(above, "*")) + below;
}

bool is_standard_package(std::string_view name) {
  return name.starts_with("ISQ") || std::ranges::count(kStandardPackages, name) > 0;
}

bool is_library_base(std::string_view name) { return std::ranges::count(kLibraryBases, name) > 0; }

bool is_library_metadata(std::string_view name) { return std::ranges::count(kLibraryMetadata, name) > 0; }

std::optional<ScalarType> builtin_type(std::string_view name) {
  using enum ScalarType::Kind;
  static const auto table = [] {
    std::map<std::string, ScalarType, std::less<>> made{{"Integer", {Integer}},
                                                        {"Natural", {Natural}},
                                                        {"Positive", {Positive}},
                                                        {"Boolean", {Boolean}},
                                                        {"String", {String}}};
    for (const char* real : {"Real", "Rational", "Number", "NumericalValue", "ScalarQuantityValue"})
      made[real] = {Real};
    for (const Row& row : kQuantities) {
      for (std::string quantity : names_of(row.names)) {
        const Unit unit = compound(units(), row.definition).value_or(Unit());
        const ScalarType type{Real, unit.dimension, unit.nature};
        made[quantity] = type;
        quantity[0] = absl::ascii_toupper(static_cast<unsigned char>(quantity[0]));
        made[quantity + "Value"] = type;
      }
    }
    return made;
  }();
  const auto found = table.find(name);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Unit> builtin_unit(std::string_view name) {
  const std::string plain = absl::StrReplaceAll(std::string(name), {{"⋅", "*"},
                                                                    {"·", "*"},
                                                                    {"**", "^"},
                                                                    {"⁻", "^-"},
                                                                    {"¹", "^1"},
                                                                    {"²", "^2"},
                                                                    {"³", "^3"},
                                                                    {"⁴", "^4"},
                                                                    {" per ", "/"},
                                                                    {" squared", "^2"}});
  return name.empty() ? std::nullopt : compound(units(), plain);
}

std::optional<Number> builtin_prefix(std::string_view name) {
  const auto found = prefixes().find(name);
  return found == prefixes().end() ? std::nullopt : std::optional(found->second.factor);
}

Number pi() { return units().at("degree").factor * 180; }

}  // namespace hone::sysml::detail
