# Defines hone_external::<name> for a library that ships no CMake package, if it is found.
# Further arguments are prefixes to look in.
function(hone_import_library name header)
  find_path(HONE_${name}_INCLUDE_DIR ${header} HINTS ${ARGN} PATH_SUFFIXES include)
  find_library(HONE_${name}_LIBRARY ${name} HINTS ${ARGN} PATH_SUFFIXES lib)
  if(HONE_${name}_INCLUDE_DIR AND HONE_${name}_LIBRARY AND NOT TARGET hone_external::${name})
    add_library(hone_external::${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(hone_external::${name} PROPERTIES
      IMPORTED_LOCATION ${HONE_${name}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${HONE_${name}_INCLUDE_DIR})
    set_property(GLOBAL APPEND PROPERTY HONE_IMPORTED_LIBRARIES ${name})
  endif()
endfunction()
