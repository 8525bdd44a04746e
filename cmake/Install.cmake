# Two components: `program` is earley-ls with its manual, and `engine` is the CMake package Earley.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS earley-ls)
install(FILES docs/earley-ls.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN earley-ls.1 EXCLUDE)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME engine)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Earley)
set(include_dir ${CMAKE_INSTALL_INCLUDEDIR}/earley)
set_target_properties(earley_engine PROPERTIES EXPORT_NAME engine)
install(TARGETS ${engine_targets} EXPORT EarleyTargets INCLUDES DESTINATION ${include_dir})
install(DIRECTORY engine DESTINATION ${include_dir} FILES_MATCHING PATTERN *.h)
install(EXPORT EarleyTargets NAMESPACE Earley:: DESTINATION ${package_dir})
write_basic_package_version_file(EarleyConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/EarleyConfig.cmake cmake/FindPCRE2.cmake ${PROJECT_BINARY_DIR}/EarleyConfigVersion.cmake
        DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} program /)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The earley-ls project")
set(CPACK_PACKAGE_DESCRIPTION "Parses the samples in the comments of a Lark, ANTLR, yacc or BNF grammar, and finds
where the grammar is ambiguous or proves that it is not: in an editor, and in CI.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
