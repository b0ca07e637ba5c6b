// Checks the model that its argument names, and explains the verdict on each property.
#include <iostream>

#include <hone/checkers/verifier.h>

int main(int count, char** words) try {
  if (count != 2) throw hone::InputError("check_model", "expected the file of a model");
  hone::Session session;
  const hone::Options options{{"timeout", "10"}};
  const hone::Problem problem = hone::read_problem(session, hone::Source::from_file(words[1]), options);
  const hone::ProblemReport report = hone::Verifier(session, options).check(problem);

  for (const hone::PropertyReport& each : report.properties) {
    std::cout << each.property.name << ": " << to_string(each.report.verdict) << '\n';
    const auto& found = each.evidence;
    std::cout << (found ? found->query->explain(found->form, found->evidence).text()
                        : each.report.reason + '\n');
  }
  return report.holds() == true ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
