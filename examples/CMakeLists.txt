pkg_check_modules(exampleParts REQUIRED IMPORTED_TARGET openscenegraph-osgGA openscenegraph-osgSim openscenegraph-osgUtil
                  openscenegraph-osgViewer)
foreach(example city snow)
    add_executable(example-${example} ${example}/Main.cpp)
    target_link_libraries(example-${example} PRIVATE osgTessera::osgTessera PkgConfig::exampleParts)
endforeach()

# The snippets of docs/library.md, so that they are known to compile.
set(guide ${PROJECT_SOURCE_DIR}/docs/library.md)
add_custom_command(OUTPUT Snippets.cpp DEPENDS ${guide} ${PROJECT_SOURCE_DIR}/cmake/ExtractSnippets.cmake
    COMMAND ${CMAKE_COMMAND} -DGUIDE=${guide} -DOUTPUT=Snippets.cpp -P ${PROJECT_SOURCE_DIR}/cmake/ExtractSnippets.cmake VERBATIM)
add_library(snippets OBJECT Snippets.cpp)
target_link_libraries(snippets PRIVATE osgTessera::osgTessera PkgConfig::exampleParts)
