# With CMAKE_UNITY_BUILD, compiles each part (a layer, a notation, a test suite) as one file. Parts, unlike batches
# of a fixed size, keep their members when a file is added, so a name that is local to one part never meets another's.
function(unify_by_part target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(REGEX MATCH "^[^/]+(/notations)?(/[^/]+)?" part ${folder})
    string(MAKE_C_IDENTIFIER ${part} part)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${part})
  endforeach()
endfunction()
