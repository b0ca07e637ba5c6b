# `cmake --install`: the libraries, the programs, the public headers and a package for find_package(hone).

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hone)
get_property(libraries GLOBAL PROPERTY HONE_LIBRARIES)
get_property(programs GLOBAL PROPERTY HONE_PROGRAMS)
install(TARGETS ${libraries} ${programs} EXPORT hone)
add_custom_target(hone_installable)
add_dependencies(hone_installable ${libraries} ${programs})
install(EXPORT hone NAMESPACE hone:: FILE honeTargets.cmake DESTINATION ${package_dir})

configure_file(${CMAKE_CURRENT_LIST_DIR}/InstallHeaders.cmake.in InstallHeaders.cmake @ONLY)
install(FILES ${PROJECT_SOURCE_DIR}/include/hone/contracts.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hone)
install(SCRIPT ${PROJECT_BINARY_DIR}/InstallHeaders.cmake)

# The binary prints these from its option table.
if(NOT CMAKE_CROSSCOMPILING)
  # A leak of a dependency must not fail a build with sanitizers.
  set(hone ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0 $<TARGET_FILE:hone_program>)
  add_custom_command(OUTPUT hone.1 hone.bash DEPENDS hone_program VERBATIM
    COMMAND ${hone} --man > hone.1
    COMMAND ${hone} --completion > hone.bash)
  add_custom_target(hone_manual ALL DEPENDS hone.1 hone.bash)
  add_dependencies(hone_installable hone_manual)
  install(FILES ${PROJECT_BINARY_DIR}/hone.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/hone.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME hone)
endif()
# With all that the pages link to.
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/AGENTS.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
  DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_SOURCE_DIR}/contrib/toolinfo/hone.py DESTINATION ${CMAKE_INSTALL_DATADIR}/hone/toolinfo)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/contrib/sby/hone-sby DESTINATION ${CMAKE_INSTALL_BINDIR})

# The package looks first where this build found each library, so that it gets the same version.
set(HONE_IMPORTS "")
get_property(imports GLOBAL PROPERTY HONE_IMPORTED_LIBRARIES)
foreach(name ${imports})
  cmake_path(GET HONE_${name}_LIBRARY PARENT_PATH folder)
  string(APPEND HONE_IMPORTS "hone_find_library(${name} \"${folder}\")\n")
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/honeConfig.cmake.in honeConfig.cmake @ONLY)
# A program that asks for an earlier release keeps working.
write_basic_package_version_file(honeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/honeConfig.cmake ${PROJECT_BINARY_DIR}/honeConfigVersion.cmake
  DESTINATION ${package_dir})
