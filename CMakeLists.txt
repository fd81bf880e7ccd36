cmake_minimum_required(VERSION 3.22)
project(holdform VERSION 0.1.0 LANGUAGES CXX)

option(HOLDFORM_PROGRAM "Build the program, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(HOLDFORM_PYTHON "Build the Python package too" OFF)
option(HOLDFORM_TESTS "Build the tests" OFF)
option(HOLDFORM_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT EMSCRIPTEN)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()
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
include(cmake/Llama.cmake)
include(cmake/Modules.cmake)
include(cmake/Package.cmake)

# Each area is a folder under src/, and may use only those before it.
# docs/contributing/architecture.md has the map.
holdform_areas(core judge io portability incremental client analytics apps)

# The library. It needs only PCRE2 and utf8proc.
holdform_module(core/text)
holdform_module(core/json USES text HEADERS json.hpp forced.hpp)
holdform_module(core/regex USES text LINKS PkgConfig::PCRE2)
holdform_module(core/format USES regex)
holdform_module(core/rules USES json regex)
holdform_module(core/schema USES json regex format rules HEADERS schema.hpp)

holdform_module(judge/recover USES json)
holdform_module(judge/quantities USES json LINKS PkgConfig::UTF8PROC)
set(quantities "${PROJECT_SOURCE_DIR}/src/judge/quantities")
holdform_embed_each(quantities words "${quantities}/cldr/words.txt" "${quantities}/vocabulary.txt")
holdform_carries(cldr "${quantities}/cldr")
holdform_module(judge/align USES json LINKS PkgConfig::UTF8PROC)
holdform_module(judge/evidence USES quantities HEADERS source.hpp LINKS PkgConfig::UTF8PROC)
holdform_module(judge/loops USES text)
holdform_module(judge/diagnose USES schema recover align evidence loops HEADERS diagnose.hpp verdict.hpp)
holdform_module(judge/parts USES diagnose align)

holdform_module(io/files USES schema evidence HEADERS files.hpp LINKS $<$<PLATFORM_ID:Darwin>:iconv>)

holdform_module(portability/dialect USES schema)
set(dialects openai-strict openai-tool anthropic-strict anthropic-tool gemini-json-schema
  gemini-response-schema llamacpp)
list(TRANSFORM dialects REPLACE ".+" "${PROJECT_SOURCE_DIR}/dialects/\\0.json")
holdform_embed_each(dialect dialects ${dialects})
holdform_module(portability/compile USES dialect diagnose)

holdform_module(incremental/automaton USES json regex format)
holdform_module(incremental/numeric USES json)
holdform_module(incremental/matcher USES schema automaton numeric HEADERS matcher.hpp)
holdform_module(incremental/decoding USES matcher HEADERS decoding.hpp)

# An installed library leaves these two for its user to link, so they must be the system's.
if(PCRE2_FOUND AND UTF8PROC_FOUND)
  holdform_package_library()
endif()

# The rest of what any host needs. These too need only PCRE2 and utf8proc.
holdform_module(portability/lint USES dialect)
holdform_module(incremental/prefix USES matcher diagnose)
holdform_module(client/provider USES compile)
holdform_embed(provider providers.json)
holdform_module(client/exchange USES provider prefix parts)
holdform_module(client/host USES exchange)
holdform_module(apps/c USES host lint HEADERS holdform.h)
target_compile_definitions(holdform_c PRIVATE HOLDFORM_VERSION="${PROJECT_VERSION}")
if(EMSCRIPTEN)
  include(cmake/Wasm.cmake)
else()
  holdform_package_c_library()
endif()
holdform_module(analytics/advice USES diagnose)
holdform_module(analytics/changes USES advice format)
holdform_module(analytics/statistics USES advice changes)
holdform_module(analytics/html USES statistics)
holdform_embed(html theme.css)
holdform_embed(html page.css)
holdform_embed_script(html filter.js)
holdform_module(analytics/review USES html)
holdform_embed(review body.html)
holdform_embed(review review.css)
holdform_embed_script(review dom.js list.js source_text.js source_view.js wording.js main.js)

if(HOLDFORM_PROGRAM)
  holdform_module(io/yaml USES files LINKS PkgConfig::YAML)
  holdform_module(io/records USES files
    LINKS fmt::fmt PkgConfig::ZLIB PkgConfig::ZSTD ${CSV_LIBRARY})
  target_include_directories(holdform_records SYSTEM PUBLIC ${CSV_INCLUDE_DIR})

  holdform_module(client/gguf USES decoding provider LINKS Threads::Threads ${CMAKE_DL_LIBS})
  holdform_use_libllama(holdform_gguf)
  holdform_module(client/net USES exchange gguf LINKS fmt::fmt ${CMAKE_DL_LIBS})
  target_include_directories(holdform_net SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
  holdform_module(client/batch USES records net)

  holdform_module(analytics/logs USES records provider)
  holdform_module(analytics/accuracy USES statistics records align quantities LINKS PkgConfig::UTF8PROC)
  holdform_module(analytics/analyze USES logs accuracy statistics compile parts LINKS Threads::Threads)
  holdform_module(analytics/terminal USES statistics lint LINKS fmt::fmt PkgConfig::UTF8PROC)

  holdform_module(apps/bench USES batch terminal html)
  set(schemas S1 S2 S3 S4 S5 S6 S7 S8)
  list(TRANSFORM schemas REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/apps/bench/schemas/\\0.json")
  holdform_embed_each(bench schemas ${schemas})
  holdform_embed(bench cross_check.cjs)
  holdform_embed(bench heat_map.css)
  holdform_module(apps/study USES batch accuracy terminal yaml LINKS PkgConfig::TOML)
  holdform_module(apps/cli USES study bench batch analyze terminal review LINKS CLI11::CLI11)
  holdform_module(apps/main PROGRAM USES cli)
  holdform_use_libcrypto(holdform_main)
  set_target_properties(holdform_main PROPERTIES OUTPUT_NAME holdform)
  # Arguments are parsed once, and CLI11 takes far longer to compile at -O3.
  set_source_files_properties(src/apps/cli/arguments.cpp PROPERTIES
    COMPILE_OPTIONS -O1 COMPILE_DEFINITIONS HOLDFORM_VERSION="${PROJECT_VERSION}")
  install(TARGETS holdform_main)

  if(HOLDFORM_PYTHON)
    include(cmake/Python.cmake)
    holdform_module(apps/python EXTENSION USES cli decoding host)
    holdform_package_python(holdform_python)
  endif()
endif()

# GCC's budget for inlining is meant for one file. A module that is compiled whole uses it up, and
# then calls even the comparison of two short strings. Every response passes through these three.
foreach(module schema recover diagnose)
  target_compile_options(holdform_${module} PRIVATE
    "$<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=120>")
endforeach()

holdform_enforce_module_directions()

if(HOLDFORM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
