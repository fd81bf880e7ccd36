pkg_check_modules(SIMDJSON REQUIRED IMPORTED_TARGET simdjson)

add_executable(native_worker EXCLUDE_FROM_ALL workers/native.cpp)
holdform_compile_options(native_worker)
target_link_libraries(native_worker PRIVATE holdform::holdform PkgConfig::SIMDJSON)
