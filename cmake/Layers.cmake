# add_layer(NAME ON LAYER... [FOLDER FOLDER] [NAMESPACE NAMESPACE])
# Makes the library earley_NAME of a folder's sources. They may include only the layers that it stands ON, and those
# below them. Their namespace is earley::NAMESPACE. Both FOLDER and NAMESPACE are NAME unless they are given.
# scripts/check_layers.py reads these calls, and holds the sources to them.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "FOLDER;NAMESPACE" ON)
  if(NOT layer_FOLDER)
    set(layer_FOLDER ${name})
  endif()
  get_filename_component(folder ${layer_FOLDER} ABSOLUTE)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(earley_${name} STATIC ${sources})
  unify_by_part(earley_${name})
  list(TRANSFORM layer_ON PREPEND earley_)
  target_link_libraries(earley_${name} PUBLIC ${layer_ON})
endfunction()
