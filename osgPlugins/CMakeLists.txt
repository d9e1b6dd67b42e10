set(pluginFolder osgPlugins-${OPENSCENEGRAPH_VERSION})

# OSG looks a plugin up by file extension, so there is one for each name.
add_library(gltfReader OBJECT ReaderWriterGltf.cpp)
target_link_libraries(gltfReader PUBLIC osgTessera PkgConfig::osgDB)
foreach(extension gltf glb)
    add_library(osgdb_${extension} MODULE)
    target_link_libraries(osgdb_${extension} PRIVATE gltfReader)
    set_target_properties(osgdb_${extension} PROPERTIES PREFIX "" INSTALL_RPATH "$ORIGIN/..")
    install(TARGETS osgdb_${extension} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/${pluginFolder})
endforeach()
