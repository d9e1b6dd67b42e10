#pragma once

#include "support/Harness.h"

#include <osgTessera/Authoring.h>

namespace fixtures {

using osgTessera::Model;
using OrderedJson = nlohmann::ordered_json;

/// A glTF file in any form, read with no code of the library's.
struct SavedFile {
    explicit SavedFile(const std::filesystem::path& file);

    std::string view(int index) const;
    std::string image(int index) const;
    /// An accessor's numbers, as they are stored.
    std::vector<double> numbers(int accessor) const;
    /// The JSON and the bytes, without anything that says where buffers and images are stored.
    OrderedJson content(std::size_t viewCount) const;
    const OrderedJson& primitive(int mesh = 0, int index = 0) const {
        return json["meshes"][mesh]["primitives"][index];
    }

    OrderedJson json;
    std::filesystem::path folder;
    std::vector<std::string> buffers;
};

Model modelFrom(const GltfBuilder& gltf);
std::string glbOf(const Model& model);
/// Saves it as a GLB, and expects the Khronos validator to find no error in that.
SavedFile saved(const Model& model);
/// Saves and reads it, and throws if that fails.
ReadResult reloaded(const Model& model, const std::string& options = {});

/// TESSERA_VALIDATOR names the node_modules folder that has gltf-validator.
bool hasValidator();
/// The error codes for each file.
std::vector<std::vector<std::string>> validatorErrors(const std::vector<std::string>& files);

/// Collects a task's warnings.
struct Listener {
    std::vector<std::string> warnings;
    osgTessera::Task task{.onWarning = [this](const std::string& warning) { warnings.push_back(warning); }};
};

/// Every .gltf and .glb file of the corpus.
std::vector<std::filesystem::path> corpusFiles();

} // namespace fixtures

#define EXPECT_FAILURE(statement, text)                                                                                \
    EXPECT_THAT([&] { statement; }, testing::ThrowsMessage<std::exception>(HasSubstr(text)))
