add_executable(tessera-fuzz Fuzz.cpp)
target_compile_options(tessera-fuzz PRIVATE -O0)
target_link_libraries(tessera-fuzz PRIVATE fixtures osgTesseraWhole osgTesseraInternals)
target_link_options(tessera-fuzz PRIVATE -fsanitize=fuzzer)
