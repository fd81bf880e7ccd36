pkg_check_modules(SIMDJSON REQUIRED IMPORTED_TARGET simdjson)

add_executable(native_worker EXCLUDE_FROM_ALL workers/native.cpp)
holdform_compile_options(native_worker)
target_link_libraries(native_worker PRIVATE holdform::holdform PkgConfig::SIMDJSON)

add_executable(evidence_worker EXCLUDE_FROM_ALL workers/evidence.cpp)
holdform_compile_options(evidence_worker)
target_link_libraries(evidence_worker PRIVATE holdform_evidence)

add_executable(changes_worker EXCLUDE_FROM_ALL workers/changes.cpp)
holdform_compile_options(changes_worker)
target_include_directories(changes_worker PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(changes_worker PRIVATE holdform_changes)
