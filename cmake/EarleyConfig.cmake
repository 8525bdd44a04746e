include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(fmt)
list(PREPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
find_dependency(PCRE2)
list(POP_FRONT CMAKE_MODULE_PATH)

include(${CMAKE_CURRENT_LIST_DIR}/EarleyTargets.cmake)
