#include "hone/checkers/sysml/detail/questions.h"

#include "hone/checkers/portfolio/options/settings.h"

namespace hone::sysml::detail {
namespace {

constexpr const char* kEveryValueless = "*";

std::vector<Question> for_each_scope(Catalogue& catalogue, const Question& common) {
  std::vector<Question> questions;
  Elements homeless = common.requirements;
  for (const Element* scope : catalogue.scopes()) {
    Question question = common;
    question.scope = scope;
    std::erase_if(question.requirements,
                  [&](const Element* requirement) { return !catalogue.is_about(*requirement, *scope); });
    for (const Element* placed : question.requirements) std::erase(homeless, placed);
    if (common.requirements.empty() ? catalogue.describe(*scope).has_checks : !question.requirements.empty())
      questions.push_back(std::move(question));
  }
  for (const Element* requirement : homeless) {
    questions.push_back(common);
    questions.back().scope = requirement;
    questions.back().requirements.clear();
  }
  return questions;
}

}  // namespace

std::vector<Question> questions_for(Catalogue& catalogue, const Options& options) {
  const Settings::ForSysml& settings = options.settings().sysml;
  Question common{.free = settings.free, .inputs = settings.inputs, .rules = settings.assumed};
  common.frees_valueless = std::erase(common.free, kEveryValueless) > 0 || settings.scope.empty();
  for (const std::string& name : settings.requirements) {
    common.requirements.push_back(&catalogue.find(name, "--requirement"));
    if (catalogue.keyword(*common.requirements.back()) != Element::Keyword::Requirement)
      throw InputError("--requirement", "'" + name + "' is not a requirement");
  }
  if (settings.scope.empty()) return for_each_scope(catalogue, common);
  common.scope = &catalogue.find(settings.scope, "--scope");
  catalogue.require_verifiable(*common.scope);
  return {common};
}

void require_known(const std::set<std::string>& known, const Options& options) {
  const Settings::ForSysml& settings = options.settings().sysml;
  const auto require = [&](const std::vector<std::string>& names, const char* option) {
    for (const std::string& name : names) {
      if (!known.contains(name) && name != kEveryValueless)
        throw InputError(option, "no scope has '" + name + "'");
    }
  };
  require(settings.free, "--free");
  require(settings.inputs, "--input");
  require(settings.assumed, "--assume");
}

std::vector<std::pair<std::string, std::string>> options_for(const Question& question,
                                                             const std::set<std::string>& known,
                                                             const Options& options) {
  const Settings::ForSysml& settings = options.settings().sysml;
  std::vector<std::pair<std::string, std::string>> given{
      {"scope", qualified_name(*question.scope)},
      {"seed", std::to_string(options.settings().cegar.seed)},
      {"max-examples", std::to_string(settings.max_examples)},
      {"max-steps", std::to_string(settings.max_steps)},
      {"fallback", decimal(settings.fallback.first) + ":" + decimal(settings.fallback.second)},
      {"strength", std::to_string(settings.strength)},
      {"max-mixes", std::to_string(settings.max_mixes)}};
  const auto add_known = [&](const char* option, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      if (!settings.scope.empty() || known.contains(name)) given.emplace_back(option, name);
    }
  };
  for (const std::string& folder : settings.library) given.emplace_back("library", folder);
  for (const Tier tier : settings.tiers) given.emplace_back("tier", to_string(tier));
  for (const Element* requirement : question.requirements)
    given.emplace_back("requirement", qualified_name(*requirement));
  if (question.frees_valueless) given.emplace_back("free", kEveryValueless);
  add_known("free", question.free);
  add_known("input", question.inputs);
  add_known("assume", question.rules);
  return given;
}

}  // namespace hone::sysml::detail
