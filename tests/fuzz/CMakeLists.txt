# libFuzzer targets, for clang. docs/fuzzing.md says how to run them.
set(fuzz_flags -fsanitize=address,undefined -fno-sanitize-recover=all)

# An instrumented copy of the engine, and of what prints its results.
file(GLOB_RECURSE fuzzed_sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/engine/*.cpp ${PROJECT_SOURCE_DIR}/protocol/*.cpp ${PROJECT_SOURCE_DIR}/server/render/*.cpp)
list(APPEND fuzzed_sources tests/fuzz/checks.cpp tests/cli/command_invariants.cpp)
list(TRANSFORM fuzzed_sources PREPEND ${PROJECT_SOURCE_DIR}/)
add_library(fuzzed STATIC ${fuzzed_sources})
unify_by_part(fuzzed)
target_include_directories(fuzzed PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(fuzzed SYSTEM PUBLIC ${UTFCPP_INCLUDE_DIR})
target_compile_definitions(fuzzed PUBLIC _GLIBCXX_ASSERTIONS EARLEY_VERSION="${PROJECT_VERSION}")
target_compile_options(fuzzed PUBLIC ${fuzz_flags} -fsanitize=fuzzer-no-link)
target_link_options(fuzzed PUBLIC ${fuzz_flags} -fsanitize=fuzzer)
target_link_libraries(fuzzed PUBLIC ${fmt_library} Boost::headers PCRE2::8BIT nlohmann_json::nlohmann_json Threads::Threads)

add_custom_target(fuzzers)
foreach(target bnf lark antlr yacc flex jison nearley abnf tags trees framing compare commands edits)
  add_executable(fuzz_${target} ${target}.cpp)
  target_link_libraries(fuzz_${target} PRIVATE fuzzed)
  add_dependencies(fuzzers fuzz_${target})
endforeach()
