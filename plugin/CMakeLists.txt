find_package(glm REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET draco libdeflate libturbojpeg libwebp)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/document.h REQUIRED)
find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)

set(shaderFolder ${PROJECT_SOURCE_DIR}/shaders)
file(GLOB shaders CONFIGURE_DEPENDS ${shaderFolder}/*)
add_custom_command(
    OUTPUT ShaderFiles.cpp
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${shaderFolder} -DOUTPUT=ShaderFiles.cpp
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake
    DEPENDS ${shaders} ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake
    VERBATIM)

# What code needs to include the library's private headers.
add_library(osgTesseraInternals INTERFACE)
target_include_directories(osgTesseraInternals INTERFACE . ${shaderFolder})
target_include_directories(osgTesseraInternals SYSTEM INTERFACE ${RAPIDJSON_INCLUDE_DIR} ${TINYGLTF_INCLUDE_DIR})
target_compile_definitions(osgTesseraInternals INTERFACE
    GL_GLEXT_PROTOTYPES TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
target_link_libraries(osgTesseraInternals INTERFACE fmt::fmt glm::glm OpenGL::GL PkgConfig::osgDB PkgConfig::osgUtil nlohmann_json::nlohmann_json)

# The code is compiled once, and linked twice: here with only the public API exported, and for the tests with all of it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(osgTesseraCode OBJECT ${sources} ShaderFiles.cpp)
set_source_files_properties(document/TypedParser.cpp ShaderFiles.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(osgTesseraCode PRIVATE include)
target_link_libraries(osgTesseraCode PRIVATE
    osgTesseraInternals meshoptimizer::meshoptimizer PkgConfig::codecs PkgConfig::osgAnimation PNG::PNG TBB::tbb)

function(link_library target exports)
    add_library(${target} SHARED)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_link_libraries(${target} PUBLIC PkgConfig::osg PkgConfig::osgAnimation PkgConfig::osgDB PRIVATE osgTesseraCode)
    file(CONFIGURE OUTPUT ${target}.map CONTENT "{ global: ${exports}; local: *; };")
    # nodelete: OSG closes its plugins at exit, while nodes and worker threads may still use this code.
    target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${target}.map
                                          LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME osgTessera VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
        LINK_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
endfunction()

# The public API is the classes of the namespace itself, and the functions that the public headers declare.
file(GLOB headers CONFIGURE_DEPENDS include/osgTessera/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(public "_ZN10osgTessera[1-9][A-Z]*" "_ZNK10osgTessera[1-9][A-Z]*" "_ZN10osgTessera[1-9][0-9][A-Z]*" "_ZNK10osgTessera[1-9][0-9][A-Z]*")
foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\n[a-zA-Z][^\n(]* [a-z][A-Za-z]*[(]" declarations "${text}")
    foreach(declaration ${declarations})
        string(REGEX REPLACE ".* ([A-Za-z]*)[(]" "\\1" name "${declaration}")
        string(LENGTH ${name} length)
        list(APPEND public "_ZN10osgTessera${length}${name}*")
    endforeach()
endforeach()
link_library(osgTessera "${public}")
add_library(osgTessera::osgTessera ALIAS osgTessera)

# For the tests. It has the same soname, so a plugin that one of them loads uses it too.
link_library(osgTesseraWhole "*osgTessera*")
set_target_properties(osgTesseraWhole PROPERTIES LIBRARY_OUTPUT_DIRECTORY whole EXCLUDE_FROM_ALL ON)

install(TARGETS osgTessera EXPORT osgTessera LIBRARY COMPONENT runtime NAMELINK_COMPONENT dev
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE COMPONENT dev)
