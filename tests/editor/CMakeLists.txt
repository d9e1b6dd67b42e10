add_library(editorDriver STATIC Driver.cpp)
target_link_libraries(editorDriver PUBLIC tesseraEditor harness Qt6::Test)
target_compile_options(editorDriver PUBLIC -O0)

file(GLOB editorTests CONFIGURE_DEPENDS *Test.cpp)
add_executable(tessera-editor-tests Main.cpp ${editorTests})
target_link_libraries(tessera-editor-tests PRIVATE editorDriver GTest::gmock)
# Each runs in a real window, on a display of its own.
set_target_properties(tessera-editor-tests PROPERTIES CROSSCOMPILING_EMULATOR ${PROJECT_SOURCE_DIR}/tests/programs/on-display.sh)
gtest_discover_tests(tessera-editor-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES FIXTURES_REQUIRED installed TIMEOUT 600)

add_executable(tessera-editor-bench Bench.cpp)
target_link_libraries(tessera-editor-bench PRIVATE editorDriver)
