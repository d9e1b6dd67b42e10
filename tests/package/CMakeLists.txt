# A host's project, which check.sh builds outside the checkout.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(TESSERA_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(osgTessera GIT_REPOSITORY ${TESSERA_GIT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(osgTessera)
else()
    find_package(osgTessera 0.2 REQUIRED)
endif()

add_executable(consumer Consumer.cpp)
target_link_libraries(consumer PRIVATE osgTessera::osgTessera)
