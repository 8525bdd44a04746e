enable_language(C)
find_package(benchmark REQUIRED)
find_package(BISON REQUIRED)

# Each peer grammar becomes an LALR parser and a GLR parser, NAME_lalrparse and NAME_glrparse.
foreach(name expressions json right_recursion)
  foreach(kind lalr glr)
    set(skeleton yacc.c)
    if(kind STREQUAL glr)
      set(skeleton glr.c)
    endif()
    set(parser ${CMAKE_CURRENT_BINARY_DIR}/${name}_${kind}.c)
    add_custom_command(OUTPUT ${parser} DEPENDS peers/${name}.y VERBATIM
      COMMAND ${BISON_EXECUTABLE} -S ${skeleton} "-Dapi.prefix={${name}_${kind}}" -o ${parser}
        ${CMAKE_CURRENT_SOURCE_DIR}/peers/${name}.y)
    list(APPEND bison_parsers ${parser})
  endforeach()
endforeach()
add_library(bison_peers STATIC ${bison_parsers})
target_include_directories(bison_peers PRIVATE peers)
set_target_properties(bison_peers PROPERTIES UNITY_BUILD OFF)

add_library(bench_support STATIC lsp_process.cpp process.cpp)
target_link_libraries(bench_support PUBLIC earley_engine nlohmann_json::nlohmann_json)

add_executable(bench bench.cpp editor_rows.cpp inputs.cpp parser_rows.cpp table.cpp treebank_rows.cpp)
target_link_libraries(bench PRIVATE bench_support bison_peers benchmark::benchmark)

add_executable(sweep sweep.cpp)
target_link_libraries(sweep PRIVATE bench_support)

add_executable(tenfold tenfold.cpp)
target_link_libraries(tenfold PRIVATE bench_support earley_server)
