cmake_minimum_required(VERSION 3.22)
project(holdform VERSION 0.1.0 LANGUAGES CXX)

option(HOLDFORM_PROGRAM "Build the program, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(HOLDFORM_PYTHON "Build the Python package too" OFF)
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

include(cmake/Dependencies.cmake)
holdform_find_core_dependencies()
if(HOLDFORM_PROGRAM)
  holdform_find_program_dependencies()
endif()
holdform_stop_if_lacking()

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
holdform_embed_each(dialect dialects ${dialects})
holdform_module(recover USES json)
holdform_module(diagnose USES schema recover HEADERS diagnose.hpp verdict.hpp)
holdform_module(lower USES dialect diagnose)

# Loading from disk completes the library, which is every module so far.
holdform_module(files USES schema HEADERS files.hpp)
# An installed library leaves PCRE2 for its user to link, so that must be the system's.
if(PCRE2_FOUND)
  holdform_package_library()
endif()

if(HOLDFORM_PROGRAM)
  holdform_module(lint USES dialect)
  holdform_module(advice USES diagnose)
  holdform_module(analysis USES advice)
  holdform_module(provider USES lower)
  holdform_module(exchange USES provider)
  holdform_module(io USES files provider
    LINKS fmt::fmt PkgConfig::ZLIB PkgConfig::ZSTD ${CSV_LIBRARY})
  target_include_directories(holdform_io SYSTEM PUBLIC ${CSV_INCLUDE_DIR})
  holdform_module(page USES analysis)
  holdform_embed(page page.css)
  holdform_module(report USES analysis lint LINKS fmt::fmt PkgConfig::UTF8PROC)
  holdform_module(survey USES io analysis lower LINKS Threads::Threads)
  holdform_module(net USES exchange LINKS fmt::fmt ${CMAKE_DL_LIBS})
  target_include_directories(holdform_net SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
  holdform_module(batch USES io net)
  holdform_module(cli USES batch survey report page LINKS CLI11::CLI11)
  holdform_module(program PROGRAM USES cli)
  set_target_properties(holdform_program PROPERTIES OUTPUT_NAME holdform)
  # Arguments are parsed once, and CLI11 takes far longer to compile at -O3.
  set_source_files_properties(src/cli/arguments.cpp PROPERTIES
    COMPILE_OPTIONS -O1 COMPILE_DEFINITIONS HOLDFORM_VERSION="${PROJECT_VERSION}")
  install(TARGETS holdform_program)

  if(HOLDFORM_PYTHON)
    include(cmake/Python.cmake)
    holdform_module(bindings EXTENSION USES cli)
    holdform_package_python(holdform_bindings)
  endif()
endif()

holdform_enforce_module_directions()

if(HOLDFORM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
