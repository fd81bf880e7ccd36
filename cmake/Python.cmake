# A wheel build names its interpreter. Any other takes the one that `scripts/setup python` prepares.
if(NOT Python_EXECUTABLE AND EXISTS "${PROJECT_SOURCE_DIR}/.venv/bin/python")
  set(Python_EXECUTABLE "${PROJECT_SOURCE_DIR}/.venv/bin/python")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

option(HOLDFORM_LICENCES "Put the licence texts of the libraries that it carries into the wheel" OFF)
if(HOLDFORM_LICENCES)
  get_property(carried GLOBAL PROPERTY holdform_carried)
  execute_process(COMMAND "${Python_EXECUTABLE}" "${CMAKE_CURRENT_LIST_DIR}/licences.py"
    "${PROJECT_BINARY_DIR}/licenses" ${carried} COMMAND_ERROR_IS_FATAL ANY)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/licenses" DESTINATION "${SKBUILD_METADATA_DIR}"
    COMPONENT python EXCLUDE_FROM_ALL)
endif()

# Makes TARGET the extension holdform._core, in a package that can be imported from BUILD/python.
function(holdform_package_python target)
  set(package "${PROJECT_BINARY_DIR}/python/holdform")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")
  # The engine's symbols stay inside, where no other extension can clash with them.
  target_link_options(${target} PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>")
  add_custom_target(_core DEPENDS ${target})
  install(TARGETS ${target} LIBRARY DESTINATION holdform COMPONENT python EXCLUDE_FROM_ALL)

  # Links, so that an edit to the Python sources needs no build.
  file(GLOB_RECURSE stale "${package}/*.py" "${package}/*.pyi")
  file(REMOVE "${package}/py.typed" ${stale})
  set(root "${PROJECT_SOURCE_DIR}/python/holdform")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${root}"
    "${root}/*.py" "${root}/*.pyi" "${root}/py.typed")
  if(NOT "__init__.py" IN_LIST sources)
    message(FATAL_ERROR "${root} does not hold the Python package")
  endif()
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    file(MAKE_DIRECTORY "${package}/${folder}")
    file(CREATE_LINK "${root}/${source}" "${package}/${source}" SYMBOLIC)
  endforeach()
endfunction()
