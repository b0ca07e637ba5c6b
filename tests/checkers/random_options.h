#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

#include "hone/checkers/verifier.h"

/// What the differential tests share.
namespace hone::test {

/// Values by the names of their options.
using Choices = std::map<std::string, std::string>;

std::vector<std::string> choices_of(const std::string& name);
/// All but the zone engine, which timed_test.cc tries on random networks.
std::vector<std::string> untimed_engines();
bool is_possible(const Choices& choices);

/// `base`, and about half of the table's other ways to search, so that a new choice is tested by itself.
Choices varied(Choices base, std::mt19937_64& random);

/// An exception becomes the reason of an unknown verdict, so that the input can be shrunk and shown.
Report checked(Session& session, const Form& form, const Choices& choices, Extensions extensions = {});

/// What is wrong with the report on a small finite model; empty if nothing is.
std::string fault_in(const Report& report, const Choices& choices, bool unsafe);

}  // namespace hone::test
