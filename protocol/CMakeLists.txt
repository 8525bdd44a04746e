# Its names are LSP's, and the engine has some of the same, so its namespace is not inline.
add_layer(protocol FOLDER . ON text NAMESPACE lsp)
target_link_libraries(earley_protocol PUBLIC nlohmann_json::nlohmann_json)
target_compile_definitions(earley_protocol PUBLIC EARLEY_VERSION="${PROJECT_VERSION}")
