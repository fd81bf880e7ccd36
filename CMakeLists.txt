cmake_minimum_required(VERSION 3.22)
project(holdform VERSION 0.1.0 LANGUAGES CXX)

option(HOLDFORM_PROGRAM "Build the program, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(HOLDFORM_TESTS "Build the tests" OFF)
option(HOLDFORM_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_program(CCACHE ccache)
if(PROJECT_IS_TOP_LEVEL AND CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8>=10.34)

include(GNUInstallDirs)
include(cmake/Modules.cmake)
include(cmake/Package.cmake)

# Core: no sockets, files or clocks.
holdform_module(json HEADERS json.hpp)
holdform_module(regex LINKS PkgConfig::PCRE2)
holdform_module(format USES regex)
holdform_module(rules USES json regex)
holdform_module(schema USES json regex format rules HEADERS schema.hpp)
holdform_module(recover USES json)
holdform_module(diagnose USES schema recover HEADERS diagnose.hpp verdict.hpp)

# Loading from disk completes the library, which is every module so far.
holdform_module(files USES schema HEADERS files.hpp)
holdform_package_library()

if(HOLDFORM_PROGRAM)
  find_package(CLI11 REQUIRED)
  find_package(fmt REQUIRED)
  pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)

  holdform_module(analysis USES diagnose)
  holdform_module(io USES files diagnose LINKS fmt::fmt)
  holdform_module(report USES analysis LINKS fmt::fmt PkgConfig::UTF8PROC)
  holdform_module(cli PROGRAM USES io report LINKS CLI11::CLI11)
  set_target_properties(holdform_cli PROPERTIES OUTPUT_NAME holdform)
  # Arguments are parsed once, and CLI11 takes far longer to compile at -O3.
  set_source_files_properties(src/cli/arguments.cpp PROPERTIES
    COMPILE_OPTIONS -O1 COMPILE_DEFINITIONS HOLDFORM_VERSION="${PROJECT_VERSION}")
  install(TARGETS holdform_cli)
endif()

holdform_enforce_module_directions()

if(HOLDFORM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
