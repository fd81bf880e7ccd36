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
include(cmake/Embed.cmake)
include(cmake/Modules.cmake)
include(cmake/Package.cmake)

# Core: no sockets, files or clocks.
holdform_module(json HEADERS json.hpp)
holdform_module(regex LINKS PkgConfig::PCRE2)
holdform_module(format USES regex)
holdform_module(rules USES json regex)
holdform_module(schema USES json regex format rules HEADERS schema.hpp)
holdform_module(dialect USES schema)
set(dialects openai-strict openai-tool anthropic-strict anthropic-tool gemini-json-schema
  gemini-response-schema llamacpp)
list(TRANSFORM dialects REPLACE ".+" "${PROJECT_SOURCE_DIR}/dialects/\\0.json")
holdform_embed_each(dialect dialects ${dialects})holdform_module(recover USES json)
holdform_module(diagnose USES schema recover HEADERS diagnose.hpp verdict.hpp)

# Loading from disk completes the library, which is every module so far.
holdform_module(files USES schema HEADERS files.hpp)
holdform_package_library()

if(HOLDFORM_PROGRAM)
  find_package(CLI11 REQUIRED)
  find_package(fmt REQUIRED)
  find_package(Threads REQUIRED)
  pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
  pkg_check_modules(ARCHIVES REQUIRED IMPORTED_TARGET zlib libzstd)
  find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
  find_library(CSV_LIBRARY csv REQUIRED)

  holdform_module(lint USES dialect)
  holdform_module(advice USES diagnose)
  holdform_module(analysis USES advice)
  holdform_module(provider USES diagnose)
  holdform_module(io USES files provider LINKS fmt::fmt PkgConfig::ARCHIVES ${CSV_LIBRARY})
  target_include_directories(holdform_io SYSTEM PUBLIC ${CSV_INCLUDE_DIR})
  holdform_module(page USES analysis)
  holdform_embed(page page.css)
  holdform_module(report USES analysis lint LINKS fmt::fmt PkgConfig::UTF8PROC)
  holdform_module(survey USES io analysis LINKS Threads::Threads)
  holdform_module(cli PROGRAM USES survey report page LINKS CLI11::CLI11)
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
  add_subdirectory(bench)
endif()
