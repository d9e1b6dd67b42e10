find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)

# Models and images made in code, for the tests, the benchmarks and the showcase.
add_library(fixtures STATIC support/GltfBuilder.cpp support/ImageFiles.cpp support/Rigs.cpp support/Shapes.cpp)
target_include_directories(fixtures PUBLIC .)
target_link_libraries(fixtures PUBLIC glm::glm nlohmann_json::nlohmann_json PNG::PNG PRIVATE PkgConfig::turbojpeg)

add_executable(make-showcase showcase/Lettering.cpp showcase/MakeShowcase.cpp)
target_link_libraries(make-showcase PRIVATE fixtures)

# Measures pictures against the true surface.
add_library(errorMeter STATIC support/ErrorMeter.cpp)
target_link_libraries(errorMeter PUBLIC fixtures tesseraOffscreen osgTesseraWhole osgTesseraInternals)

find_package(GTest REQUIRED)
find_package(TBB REQUIRED)
include(GoogleTest)
set(prefix ${PROJECT_BINARY_DIR}/prefix)
add_library(harness STATIC programs/Programs.cpp programs/Osgviewer.cpp support/Harness.cpp support/Picture.cpp
                           support/Pipelines.cpp support/Saved.cpp)
target_link_libraries(harness PUBLIC errorMeter GTest::gmock)
target_compile_definitions(harness PUBLIC TESSERA_SOURCE="${PROJECT_SOURCE_DIR}" TESSERA_PREFIX="${prefix}"
                                          TESSERA_LIBRARIES="${prefix}/${CMAKE_INSTALL_LIBDIR}")
target_compile_options(harness PRIVATE -O1)

file(GLOB_RECURSE testSources CONFIGURE_DEPENDS *Test.cpp)
list(FILTER testSources EXCLUDE REGEX "/editor/[^/]*$")
add_executable(tessera-tests ${testSources})
pkg_check_modules(hostParts REQUIRED IMPORTED_TARGET openscenegraph-osgShadow openscenegraph-osgSim)
target_link_libraries(tessera-tests PRIVATE harness GTest::gmock_main PkgConfig::hostParts TBB::tbb)
set_target_properties(tessera-tests PROPERTIES UNITY_BUILD_BATCH_SIZE 19)
# Test bodies are long and run once: optimising them costs minutes of compile time, and gains nothing.
target_compile_options(tessera-tests PRIVATE -O0)

# The tests of the programs and the plugin use them as they are installed.
add_test(NAME Install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
set_tests_properties(Install PROPERTIES FIXTURES_SETUP installed)
gtest_discover_tests(tessera-tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES FIXTURES_REQUIRED installed TIMEOUT 600)

set(onDisplay ${CMAKE_CURRENT_SOURCE_DIR}/programs/on-display.sh --size 320x200)
add_test(NAME Examples.Snow COMMAND ${onDisplay} $<TARGET_FILE:example-snow> --frames 30)
add_test(NAME Examples.City COMMAND ${onDisplay} $<TARGET_FILE:example-city> city --tiles 6 --frames 150)
set_tests_properties(Examples.Snow PROPERTIES PASS_REGULAR_EXPRESSION "refined [1-9][0-9]* of .* within (0[.]0|0 |[0-9.]+e-)")
set_tests_properties(Examples.City PROPERTIES PASS_REGULAR_EXPRESSION "frame 150: [0-9]+ MB, [1-9][0-9]+ GL buffers"
                     ENVIRONMENT OSG_LIBRARY_PATH=${prefix}/${CMAKE_INSTALL_LIBDIR} FIXTURES_REQUIRED installed)

# The baselines are the system's Assimp, and its prebuilt tinygltf with its own JSON parser and image decoder.
find_package(assimp REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
find_library(TINYGLTF_LIBRARY tinygltf REQUIRED)
file(GLOB benchSources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(tessera-bench ${benchSources})
set_source_files_properties(bench/LoadBench.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(tessera-bench PRIVATE TESSERA_BENCH_FILES="${CMAKE_CURRENT_BINARY_DIR}/bench-files")
target_link_libraries(tessera-bench PRIVATE harness assimp::assimp PkgConfig::draco ${TINYGLTF_LIBRARY})

if(CMAKE_CXX_FLAGS MATCHES "sanitize=fuzzer")
    add_subdirectory(fuzz)
endif()
if(TARGET tesseraEditor)
    add_subdirectory(editor)
endif()
