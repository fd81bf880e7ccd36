include(CMakeFindDependencyMacro)
find_dependency(PkgConfig)
pkg_check_modules(PCRE2 QUIET IMPORTED_TARGET libpcre2-8)
pkg_check_modules(UTF8PROC QUIET IMPORTED_TARGET libutf8proc)
if(NOT PCRE2_FOUND OR NOT UTF8PROC_FOUND)
  set(holdform_FOUND FALSE)
  set(holdform_NOT_FOUND_MESSAGE
    "holdform needs PCRE2 and utf8proc (libpcre2-dev libutf8proc-dev; in Homebrew, pcre2 utf8proc)")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/holdformTargets.cmake")
