# From the bottom up. docs/architecture.md says what each is for. Only the last two use the operating system.
add_layer(render ON edit protocol)
add_layer(workspace ON edit protocol)
add_layer(features ON render workspace)
add_layer(session ON features)
add_layer(native ON session)
add_layer(cli ON native)

target_include_directories(earley_native SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
target_link_libraries(earley_native PRIVATE Threads::Threads ${spdlog_library})
target_link_libraries(earley_cli PRIVATE CLI11::CLI11)

add_library(earley_server INTERFACE)
target_link_libraries(earley_server INTERFACE earley_cli)

add_executable(earley-ls main.cpp)
target_link_libraries(earley-ls PRIVATE earley_server)
target_link_options(earley-ls PRIVATE ${standalone_link_options})
set_target_properties(earley-ls PROPERTIES UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
