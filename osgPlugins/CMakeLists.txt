# OSG looks a plugin up by file extension, or by the library that a stored class names.
function(add_plugin name source)
    add_library(osgdb_${name} MODULE ${source})
    set_target_properties(osgdb_${name} PROPERTIES PREFIX "" INSTALL_RPATH "$ORIGIN/..")
    target_compile_definitions(osgdb_${name} PRIVATE TESSERA_EXTENSION="${name}")
    target_link_libraries(osgdb_${name} PRIVATE osgTessera osgTesseraInternals)
    install(TARGETS osgdb_${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/osgPlugins-${OPENSCENEGRAPH_VERSION})
endfunction()

add_plugin(gltf ReaderWriterGltf.cpp)
add_plugin(glb ReaderWriterGltf.cpp)
add_plugin(tessera ReaderWriterTessera.cpp)
add_plugin(serializers_osgtessera Serializers.cpp)
target_link_options(osgdb_serializers_osgtessera PRIVATE LINKER:--no-as-needed)
