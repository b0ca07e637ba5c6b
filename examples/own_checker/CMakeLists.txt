cmake_minimum_required(VERSION 3.25)
project(own_checker LANGUAGES CXX)

find_package(hone 0.1 REQUIRED)

add_executable(own_checker own_checker.cc)
target_link_libraries(own_checker PRIVATE hone::cli)

# The suite runs this very program, with its own domain alone and in a race with the built-in engines.
enable_testing()
add_test(NAME own_checker_suite COMMAND own_checker suite ${CMAKE_CURRENT_SOURCE_DIR}/tasks/tasks.tsv
  "--config=own=--domain remainders" --config=race= --results results.jsonl)
set_tests_properties(own_checker_suite PROPERTIES PASS_REGULAR_EXPRESSION "own +2 +0 [0 ]*\nrace +2 +0 ")
add_test(NAME own_checker_on_c COMMAND own_checker check ${CMAKE_CURRENT_SOURCE_DIR}/tasks/words.c
  --checks none --domain remainders --divisor 4 --json)
set_tests_properties(own_checker_on_c PROPERTIES
  PASS_REGULAR_EXPRESSION "\"verdict\":\"safe\",\"holds\":true,\"certified\":true,[^{]*domain=remainders")
