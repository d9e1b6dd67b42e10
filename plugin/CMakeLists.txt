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

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(osgTessera SHARED ${sources} ShaderFiles.cpp)
add_library(osgTessera::osgTessera ALIAS osgTessera)
target_include_directories(osgTessera PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(osgTessera PUBLIC cxx_std_20)
target_link_libraries(osgTessera PUBLIC PkgConfig::osg PkgConfig::osgAnimation PRIVATE
    osgTesseraInternals meshoptimizer::meshoptimizer PkgConfig::codecs PNG::PNG TBB::tbb)
# nodelete: OSG closes its plugins at exit, while nodes and worker threads may still use this code.
target_link_options(osgTessera PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                       LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
set_target_properties(osgTessera PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

install(TARGETS osgTessera)
install(DIRECTORY include/ TYPE INCLUDE)
