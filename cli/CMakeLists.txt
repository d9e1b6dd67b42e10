find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Drawing with no display, which the tests and benchmarks use too.
add_library(tesseraOffscreen STATIC offscreen/CameraPath.cpp offscreen/EglContext.cpp offscreen/OffscreenViewer.cpp
                                    offscreen/Shot.cpp)
target_include_directories(tesseraOffscreen PUBLIC . ../plugin/include)
target_link_libraries(tesseraOffscreen PUBLIC PkgConfig::osgViewer PkgConfig::osgDB OpenGL::GL PRIVATE OpenGL::EGL fmt::fmt)

add_executable(tessera Convert.cpp Info.cpp Load.cpp Main.cpp)
target_compile_definitions(tessera PRIVATE TESSERA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tessera PRIVATE tesseraOffscreen osgTessera CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
set_target_properties(tessera PROPERTIES INSTALL_RPATH "$ORIGIN/${toLibraries}")
install(TARGETS tessera COMPONENT runtime)
