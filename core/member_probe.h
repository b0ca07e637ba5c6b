#pragma once

#include <type_traits>

/// Defines the concept `Probe<T>`: T has a member called `name`, whatever its signature. An optional member
/// is otherwise found only by calling it, so one with a slip in its signature would be passed over in
/// silence.
///
/// Looking a name up in two bases is ambiguous exactly if both have it, which finds templates and overloads
/// too. A final class cannot be a base, so only its plain members are found.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HONE_MEMBER_PROBE(Probe, name)                       \
  struct Probe##Decoy {                                      \
    int name;                                                \
  };                                                         \
  template <class T>                                         \
  struct Probe##Heir : std::remove_cv_t<T>, Probe##Decoy {}; \
  template <class T>                                         \
  concept Probe = requires { &T::name; } ||                  \
                  (std::is_class_v<T> && !std::is_final_v<T> && !requires { &Probe##Heir<T>::name; })
// NOLINTEND(bugprone-macro-parentheses)
