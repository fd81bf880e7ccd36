# Links the C interface as holdform.wasm, with no JavaScript of Emscripten's: the package's own
# loader is what lets one file run in Node, in a browser and at the edge.
file(READ "${PROJECT_SOURCE_DIR}/include/holdform/holdform.h" header)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/include/holdform/holdform.h")
string(REGEX MATCHALL "\nHOLDFORM_API [^(]*\\(" functions "${header}")
list(TRANSFORM functions REPLACE ".*(holdform_[a-z0-9_]+)\\($" "_\\1")
list(JOIN functions "," functions)

# The download is built for size, but for the reader that every response passes through. The link
# is not told of -flto, which would have Emscripten build its own libraries a second time.
get_property(modules GLOBAL PROPERTY holdform_modules)
foreach(module IN LISTS modules)
  target_compile_options(holdform_${module} PRIVATE -flto -fno-c++-static-destructors)
endforeach()
target_compile_options(holdform_json PRIVATE -O2)

add_executable(holdform_wasm "$<TARGET_OBJECTS:holdform_c>")
target_link_libraries(holdform_wasm PRIVATE holdform_c)
set_target_properties(holdform_wasm PROPERTIES OUTPUT_NAME holdform SUFFIX .wasm LINKER_LANGUAGE CXX)
target_link_options(holdform_wasm PRIVATE --no-entry -Wno-version-check -sALLOW_MEMORY_GROWTH
  -sSTACK_SIZE=8MB "-sEXPORTED_FUNCTIONS=_malloc,_free,${functions}")
# In the order of their names, like functions stand together, and the file compresses better. So it
# does if no large function is inlined into its one caller, which also shortens the link.
target_link_options(holdform_wasm PRIVATE --profiling-funcs
  "-sBINARYEN_EXTRA_PASSES=reorder-functions-by-name,--one-caller-inline-max-function-size=30")
add_custom_command(TARGET holdform_wasm POST_BUILD
  COMMAND "${CMAKE_STRIP}" "$<TARGET_FILE:holdform_wasm>")

# The engine asks utf8proc only for categories, decompositions and case folding. It is built from a
# copy whose table has no other mapping, and what would read one is renamed, so that it cannot link.
get_target_property(utf8proc_folder utf8proc SOURCE_DIR)
set(trimmed "${PROJECT_BINARY_DIR}/utf8proc-trimmed")
file(READ "${utf8proc_folder}/utf8proc_data.c" table)
set(field "[^,]+, ")
string(REGEX REPLACE
  "UTF8PROC_BIDI_CLASS_${field}(${field}${field}${field})${field}${field}${field}${field}"
  "0, \\1UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX, " table "${table}")
file(CONFIGURE OUTPUT "${trimmed}/utf8proc_data.c" CONTENT "@table@" @ONLY)
configure_file("${utf8proc_folder}/utf8proc.c" "${trimmed}/utf8proc.c" COPYONLY)
set_property(TARGET utf8proc PROPERTY SOURCES "${trimmed}/utf8proc.c")
foreach(name get_property tolower toupper totitle islower isupper normalize_utf32 reencode map
    map_custom NFC NFKC NFKC_Casefold)
  target_compile_definitions(utf8proc PRIVATE utf8proc_${name}=trimmed_${name})
endforeach()
