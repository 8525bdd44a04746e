# What every layer of the engine is built with.
add_library(earley_libraries INTERFACE)
target_compile_features(earley_libraries INTERFACE cxx_std_20)
target_include_directories(earley_libraries INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(earley_libraries SYSTEM INTERFACE $<BUILD_INTERFACE:${UTFCPP_INCLUDE_DIR}>)
target_link_libraries(earley_libraries INTERFACE ${fmt_library} Threads::Threads PCRE2::8BIT $<BUILD_INTERFACE:Boost::headers>)

# From the bottom up. docs/architecture.md says what each is for.
add_layer(base ON libraries)
add_layer(text ON base)
add_layer(syntax ON text)
add_layer(grammar ON syntax)
add_layer(lexer ON grammar)
add_layer(earley ON lexer NAMESPACE parsing)
add_layer(frontend ON earley)
add_layer(notations ON frontend)
add_layer(analysis ON notations)
add_layer(generate ON analysis)
add_layer(ambiguity ON generate)
add_layer(treebank ON analysis)
add_layer(workbench ON generate treebank)
add_layer(edit ON ambiguity workbench NAMESPACE editing)

target_include_directories(earley_treebank SYSTEM PRIVATE ${EIGEN_INCLUDE_DIR})
# Unoptimised, Eigen is too slow to train even a toy.
target_compile_options(earley_treebank PRIVATE $<$<CONFIG:Debug>:-O1>)

add_library(earley_engine INTERFACE)
target_link_libraries(earley_engine INTERFACE earley_edit)

get_directory_property(engine_targets BUILDSYSTEM_TARGETS)
set(engine_targets ${engine_targets} PARENT_SCOPE)
foreach(target IN LISTS engine_targets)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL STATIC_LIBRARY)
    # Under sanitizers only the engine and the brute-force checks run long enough to repay optimising.
    target_compile_options(${target} PRIVATE $<$<CONFIG:SanitizeOptimised>:-O1>)
  endif()
endforeach()
