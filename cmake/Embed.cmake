# holdform_embed(MODULE FILE)
#
# Lets the module `#include <FILE.inc>`: the text of that file in its folder, as a string literal.
function(holdform_embed module file)
  get_property(module_folder GLOBAL PROPERTY holdform_folder_${module})
  set(source "${PROJECT_SOURCE_DIR}/src/${module_folder}/${file}")
  set(folder "${PROJECT_BINARY_DIR}/embedded/${module}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  file(READ "${source}" text)
  file(CONFIGURE OUTPUT "${folder}/${file}.inc" CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  target_include_directories(holdform_${module} PRIVATE "${folder}")
endfunction()

# holdform_embed_each(MODULE NAME FILE...)
#
# Lets the module `#include <NAME.inc>`: the texts of the files, as a list of string literals.
function(holdform_embed_each module name)
  set(folder "${PROJECT_BINARY_DIR}/embedded/${module}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(literals "")
  foreach(source IN LISTS ARGN)
    file(READ "${source}" text)
    string(APPEND literals "R\"embedded(${text})embedded\",\n")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/${name}.inc" CONTENT "@literals@" @ONLY)
  target_include_directories(holdform_${module} PRIVATE "${folder}")
endfunction()
