find_package(doctest REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_compile_options(test_support PRIVATE $<$<CONFIG:SanitizeOptimised>:-O1>)
target_link_libraries(test_support PUBLIC earley_engine doctest::doctest)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

file(GLOB client_sources CONFIGURE_DEPENDS client/*.cpp)
add_library(test_client STATIC ${client_sources})
target_link_libraries(test_client PUBLIC earley_server)
target_compile_options(test_client PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O0>)

# Each folder with *_test.cpp files is one doctest executable, <folder>_tests.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE suites)
list(REMOVE_DUPLICATES suites)
set(server_suites cli features protocol render server)
foreach(suite IN LISTS suites)
  file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cpp)
  add_executable(${suite}_tests ${sources})
  target_link_libraries(${suite}_tests PRIVATE test_support)
  # Optimising a suite's own code takes longer than running it.
  target_compile_options(${suite}_tests PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O0>)
  if(suite IN_LIST server_suites)
    target_link_libraries(${suite}_tests PRIVATE test_client)
  endif()
  add_test(NAME ${suite} COMMAND ${suite}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

if(EARLEY_BENCH)
  add_subdirectory(bench)
endif()
