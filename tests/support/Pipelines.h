#pragma once

#include "support/Harness.h"
#include "support/Picture.h"

namespace fixtures {

/// Runs each test once in each pipeline, and skips one that the context lacks.
class PipelineTest : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override;

    /// By GL's counter; but llvmpipe has none for mesh shaders, so there, by the library's.
    static std::size_t trianglesDrawn(Studio& studio, const ReadResult& model);

    /// Adaptive, unless the options say otherwise.
    ReadResult load(const GltfBuilder& gltf, const std::string& options = {}) const {
        return read(gltf, "tessellation=adaptive pipeline=" + GetParam() + " " + options);
    }
};

// NOLINTBEGIN(bugprone-macro-parentheses): a class name cannot be put in them.
#define IN_EVERY_PIPELINE(Suite)                                                                                       \
    class Suite : public fixtures::PipelineTest {};                                                                    \
    INSTANTIATE_TEST_SUITE_P(In, Suite, testing::Values("patches", "compute", "mesh"),                                 \
                             [](const auto& test) { return test.param; })
// NOLINTEND(bugprone-macro-parentheses)

} // namespace fixtures
