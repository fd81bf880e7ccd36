find_package(GTest REQUIRED)

# One program for each module, from the folder of the same name.
get_property(modules GLOBAL PROPERTY holdform_modules)
foreach(module IN LISTS modules)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${module}/*.cpp")
  if(NOT sources)
    continue()
  endif()
  add_executable(${module}_test ${sources})
  holdform_compile_options(${module}_test)
  # Test bodies are mostly macros: optimising them costs minutes and gains nothing.
  target_compile_options(${module}_test PRIVATE -O0)
  target_include_directories(${module}_test PRIVATE .)
  target_compile_definitions(${module}_test PRIVATE HOLDFORM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${module}_test PRIVATE holdform_${module} holdform_json GTest::gtest_main)
  add_test(NAME ${module} COMMAND ${module}_test --gtest_brief=1)
endforeach()

# Gives the linter the example's flags. tests/cli/test_package.py builds it as a user would.
add_library(library_example OBJECT EXCLUDE_FROM_ALL ../examples/library/judge.cpp)
target_link_libraries(library_example PRIVATE holdform::holdform)
