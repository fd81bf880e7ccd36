cmake_minimum_required(VERSION 3.22)
project(holdform VERSION 0.1.0 LANGUAGES CXX)

option(HOLDFORM_TESTS "Build the tests" OFF)
option(HOLDFORM_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8>=10.34)

include(cmake/Modules.cmake)

# Core: no sockets, files or clocks.
holdform_module(json HEADERS json.hpp)
holdform_module(regex LINKS PkgConfig::PCRE2)
holdform_module(format USES regex)
holdform_module(schema USES json regex format HEADERS schema.hpp)
holdform_module(recover USES json)
holdform_module(diagnose USES schema recover HEADERS diagnose.hpp verdict.hpp)

holdform_enforce_module_directions()

if(HOLDFORM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
