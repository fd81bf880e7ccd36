find_package(GTest REQUIRED)

add_custom_target(unit_tests)

# holdform_test(NAME source...) builds NAME_test, which ctest runs as NAME.
function(holdform_test name)
  add_executable(${name}_test ${ARGN})
  holdform_compile_options(${name}_test)
  # Test bodies are mostly macros: optimising them costs minutes and gains nothing.
  target_compile_options(${name}_test PRIVATE -O0)
  target_include_directories(${name}_test PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_definitions(${name}_test PRIVATE HOLDFORM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_test PRIVATE GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  add_dependencies(unit_tests ${name}_test)
endfunction()

# One program for each module, from the folder of the same name.
get_property(modules GLOBAL PROPERTY holdform_modules)
file(GLOB_RECURSE unbuilt CONFIGURE_DEPENDS "*.cpp")
list(FILTER unbuilt EXCLUDE REGEX "/tests/fuzz/[^/]*$")
foreach(module IN LISTS modules)
  get_property(folder GLOBAL PROPERTY holdform_folder_${module})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(sources)
    holdform_test(${module} ${sources})
    target_link_libraries(${module}_test PRIVATE holdform_${module} holdform_json)
    list(REMOVE_ITEM unbuilt ${sources})
  endif()
endforeach()

if(HOLDFORM_PROGRAM)
  # Otherwise a folder that was renamed on one side only would lose its tests in silence.
  if(unbuilt)
    list(JOIN unbuilt "\n  " unbuilt)
    message(FATAL_ERROR "These tests stand in the folder of no module:\n  ${unbuilt}")
  endif()
  add_subdirectory(fuzz)
endif()

# Gives the linter the example's flags. tests/apps/cli/test_package.py builds it as a user would.
add_library(library_example OBJECT EXCLUDE_FROM_ALL ../examples/library/judge.cpp)
target_link_libraries(library_example PRIVATE holdform::holdform)
