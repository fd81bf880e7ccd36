include(CMakePackageConfigHelpers)

# Joins the modules declared so far into one static library, holdform::holdform, and installs it
# with their public headers and a package for find_package(holdform).
function(holdform_package_library)
  get_property(modules GLOBAL PROPERTY holdform_modules)
  add_library(holdform_library STATIC)
  add_library(holdform::holdform ALIAS holdform_library)
  foreach(module IN LISTS modules)
    target_sources(holdform_library PRIVATE "$<TARGET_OBJECTS:holdform_${module}>")
    add_dependencies(holdform_library holdform_${module})
    get_property(headers GLOBAL PROPERTY holdform_headers_${module})
    list(TRANSFORM headers PREPEND "${PROJECT_SOURCE_DIR}/include/holdform/")
    install(FILES ${headers} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/holdform")
  endforeach()
  set_target_properties(holdform_library PROPERTIES
    OUTPUT_NAME holdform EXPORT_NAME holdform LINKER_LANGUAGE CXX)
  target_compile_features(holdform_library PUBLIC cxx_std_20)
  target_include_directories(holdform_library PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(holdform_library PRIVATE PkgConfig::PCRE2 PkgConfig::UTF8PROC
    $<$<PLATFORM_ID:Darwin>:iconv>)

  set(destination "${CMAKE_INSTALL_LIBDIR}/cmake/holdform")
  install(TARGETS holdform_library EXPORT holdformTargets)
  install(EXPORT holdformTargets NAMESPACE holdform:: DESTINATION "${destination}")
  write_basic_package_version_file("${PROJECT_BINARY_DIR}/holdformConfigVersion.cmake"
    COMPATIBILITY SameMinorVersion)
  install(FILES "${PROJECT_SOURCE_DIR}/cmake/holdformConfig.cmake"
                "${PROJECT_BINARY_DIR}/holdformConfigVersion.cmake"
    DESTINATION "${destination}")
endfunction()

# Links the C interface as the shared library holdform::c, which exports nothing else. It is not
# named libholdform, which a linker would then take in the place of the C++ library.
function(holdform_package_c_library)
  add_library(holdform_shared SHARED "$<TARGET_OBJECTS:holdform_c>")
  add_library(holdform::c ALIAS holdform_shared)
  target_link_libraries(holdform_shared PRIVATE holdform_c)
  target_include_directories(holdform_shared INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  set_target_properties(holdform_shared PROPERTIES
    OUTPUT_NAME holdform_c EXPORT_NAME c LINKER_LANGUAGE CXX
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(APPLE)
    target_link_options(holdform_shared PRIVATE "LINKER:-exported_symbol,_holdform_*")
  else()
    set(script "${PROJECT_BINARY_DIR}/holdform_c.map")
    file(CONFIGURE OUTPUT "${script}" CONTENT "{ global: holdform_*; local: *; };\n")
    target_link_options(holdform_shared PRIVATE "LINKER:--version-script=${script}")
  endif()
  install(TARGETS holdform_shared EXPORT holdformTargets)
  install(FILES "${PROJECT_SOURCE_DIR}/include/holdform/holdform.h"
    DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/holdform")
endfunction()
