// Checks the model that its argument names, and explains the verdict.
#include <iostream>

#include <hone/checkers/verifier.h>
#include <hone/formalisms/evidence/evidence.h>

int main(int count, char** words) try {
  if (count != 2) throw hone::InputError("check_model", "expected the file of a model");
  hone::Session session;
  const hone::Form model = hone::read_model(session.ctx, hone::Source::from_file(words[1]));
  const hone::Report report = hone::Verifier(session, {{"timeout", "10"}}).check(model);

  std::cout << to_string(report.verdict) << '\n';
  std::cout << (report.evidence ? explain(session.ctx, model, *report.evidence) : report.reason + '\n');
  return report.verdict == hone::Verdict::Safe ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
