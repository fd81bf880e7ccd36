# holdform_areas(AREA...) names the folders of src/. A module may use none of a later area.
function(holdform_areas)
  set_property(GLOBAL PROPERTY holdform_areas ${ARGN})
endfunction()

# holdform_module(AREA/NAME [PROGRAM|EXTENSION] [USES module...] [HEADERS header...] [LINKS library...])
#
# Builds src/AREA/NAME as the static library (or program, or Python extension) holdform_NAME. It may
# include its own headers, and those of the modules that it uses, directly or through one another.
# Each area is an include root, so a header is "NAME/file.hpp".
# The presets compile a module as one file, so its file-local names must differ.
function(holdform_module folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PROGRAM;EXTENSION" "" "USES;HEADERS;LINKS")
  cmake_path(GET folder PARENT_PATH area)
  cmake_path(GET folder FILENAME name)
  get_property(areas GLOBAL PROPERTY holdform_areas)
  list(FIND areas "${area}" rank)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp")
  if(rank EQUAL -1 OR NOT sources)
    message(FATAL_ERROR "src/${folder} is in no declared area, or holds no source file")
  endif()
  if(arg_PROGRAM)
    add_executable(holdform_${name} ${sources})
  elseif(arg_EXTENSION)
    nanobind_add_module(holdform_${name} STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
  else()
    add_library(holdform_${name} STATIC ${sources})
  endif()
  holdform_compile_options(holdform_${name})
  target_include_directories(holdform_${name} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/${area}>")
  target_link_libraries(holdform_${name} PUBLIC ${arg_LINKS})

  set(visible "${name}/")
  foreach(header IN LISTS arg_HEADERS)
    list(APPEND visible "holdform/${header}")
  endforeach()
  foreach(used IN LISTS arg_USES)
    get_property(used_rank GLOBAL PROPERTY holdform_rank_${used})
    if("${used_rank}" STREQUAL "" OR used_rank GREATER rank)
      message(FATAL_ERROR "${folder} uses ${used}, which is undeclared or of a later area")
    endif()
    target_link_libraries(holdform_${name} PUBLIC holdform_${used})
    get_property(inherited GLOBAL PROPERTY holdform_visible_${used})
    list(APPEND visible ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_property(GLOBAL PROPERTY holdform_visible_${name} ${visible})
  set_property(GLOBAL PROPERTY holdform_headers_${name} ${arg_HEADERS})
  set_property(GLOBAL PROPERTY holdform_folder_${name} ${folder})
  set_property(GLOBAL PROPERTY holdform_rank_${name} ${rank})
  set_property(GLOBAL APPEND PROPERTY holdform_modules ${name})
endfunction()

function(holdform_compile_options target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${CMAKE_POSITION_INDEPENDENT_CODE}>:-fno-semantic-interposition>
    $<$<BOOL:${HOLDFORM_WERROR}>:-Werror>)
  # GCC 12 reports impossible overlaps in std::string concatenation (GCC bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  if(CMAKE_UNITY_BUILD)
    # In a joined module, each file looks like a header and sees the names of those before it.
    target_compile_options(${target} PRIVATE
      -Wno-shadow "$<$<CXX_COMPILER_ID:GNU>:-Wshadow=local;-Wno-subobject-linkage>")
  endif()
endfunction()

# Fails the build when a module includes a header that it was not declared to use.
function(holdform_enforce_module_directions)
  get_property(modules GLOBAL PROPERTY holdform_modules)
  set(table "set(modules ${modules})\n")
  foreach(name IN LISTS modules)
    get_property(visible GLOBAL PROPERTY holdform_visible_${name})
    get_property(headers GLOBAL PROPERTY holdform_headers_${name})
    get_property(folder GLOBAL PROPERTY holdform_folder_${name})
    string(APPEND table "set(folder_${name} ${folder})\n")
    string(APPEND table "set(visible_${name} ${visible})\nset(headers_${name} ${headers})\n")
  endforeach()
  # Only a build of everything declares every module.
  if(HOLDFORM_PROGRAM AND HOLDFORM_PYTHON)
    string(APPEND table "set(is_whole TRUE)\n")
  endif()
  file(WRITE "${PROJECT_BINARY_DIR}/module_table.cmake" "${table}")
  add_custom_target(holdform_module_directions ALL
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
            "-DTABLE=${PROJECT_BINARY_DIR}/module_table.cmake"
            -P "${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake"
    COMMENT "Checking module directions")
endfunction()
