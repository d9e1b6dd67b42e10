#include "editor/Driver.h"

int main(int argc, char** argv) {
    testing::InitGoogleMock(&argc, argv);
    return GTEST_FLAG_GET(list_tests) ? RUN_ALL_TESTS() : fixtures::runWithApplication(argc, argv, RUN_ALL_TESTS);
}
