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
