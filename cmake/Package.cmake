# `cpack`: a .deb and a tarball of all that is installed.

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The hone developers")
set(CPACK_PACKAGE_DESCRIPTION "hone checks C programs, Horn clauses, transition systems and timed automata.
An interpreter replays each counterexample, and a second solver checks each proof.
This package has the command and the C++ libraries.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "graphviz, python3, slurm-client, yosys")

# dpkg-shlibdeps finds the shared libraries. These are for linking hone's static ones, and for reading C.
set(depends libabsl-dev libcadical-dev libgmp-dev libmd-dev libpugixml-dev libyaml-cpp-dev libz3-dev zlib1g-dev)
if(TARGET hone::cvc5)
  list(APPEND depends libcvc5-dev)
endif()
if(HONE_CLANG_FOUND)
  list(APPEND depends libclang-common-19-dev libc6-dev)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(APPEND depends gcc-multilib)
  endif()
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

include(CPack)
