# add_layer(FOLDER ON LAYER... [NAMESPACE NAME])
# Makes the library earley_FOLDER of a folder's sources. They may include only the layers that it stands ON, and those
# below them. Their namespace is earley::NAME, or else earley::FOLDER. scripts/check_layers.py holds them to both.
function(add_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" NAMESPACE ON)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(earley_${folder} STATIC ${sources})
  unify_by_part(earley_${folder})
  list(TRANSFORM layer_ON PREPEND earley_)
  target_link_libraries(earley_${folder} PUBLIC ${layer_ON})
endfunction()
