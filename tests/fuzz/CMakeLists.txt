pkg_check_modules(SIMDJSON REQUIRED IMPORTED_TARGET simdjson)

add_library(fuzz_targets OBJECT judging.cpp languages.cpp logs.cpp compiling.cpp matching.cpp
  tokenizer.cpp locating.cpp streams.cpp)
holdform_compile_options(fuzz_targets)
target_compile_options(fuzz_targets PRIVATE -O0)
target_include_directories(fuzz_targets PUBLIC ..)
target_link_libraries(fuzz_targets PUBLIC holdform_logs holdform_decoding PkgConfig::SIMDJSON)

holdform_test(fuzz replay_test.cpp)
target_link_libraries(fuzz_test PRIVATE fuzz_targets)

# Only the `fuzz` preset can link this.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
