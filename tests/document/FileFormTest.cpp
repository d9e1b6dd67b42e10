#include "support/Harness.h"
#include "support/ImageFiles.h"

#include <osgTessera/Statistics.h>

#include <regex>

using namespace fixtures;

namespace {

/// A plane whose buffer is at `uri`, saved as models/a.gltf.
ReadResult readWithBufferAt(const TemporaryFolder& folder, const std::string& uri, const std::string& options = {}) {
    writeFile(folder / "models/a.gltf", modelOf({plane()}).gltf(uri));
    return osgTessera::readFile(folder / "models/a.gltf", osgTessera::ReadOptions::parse(options));
}

} // namespace

TEST(FileForm, EveryFormGivesTheSameTriangles) {
    const GltfBuilder gltf = modelOf({torus(5, 3)});
    const std::vector<Triangle> expected = trianglesOf(*read(gltf).root);
    ASSERT_EQ(expected.size(), 30U);

    const std::string text = gltf.gltf();
    std::string extraChunk = gltf.glb() + std::string("\4\0\0\0XTRAdata", 12);
    const auto length = static_cast<std::uint32_t>(extraChunk.size());
    std::memcpy(&extraChunk[8], &length, sizeof length);
    for (const std::string& file : {text, "\xEF\xBB\xBF" + text, std::regex_replace(text, std::regex("\n"), "\r\n"),
                                    std::regex_replace(text, std::regex("(\": \\d+)(,?\n)"), "$1.0$2"), extraChunk}) {
        const ReadResult result = tryRead(file);
        ASSERT_TRUE(result.root) << result.error;
        EXPECT_TRUE(trianglesOf(*result.root) == expected);
    }
}

TEST(FileForm, Base64OfEveryLengthRoundTrips) {
    for (std::size_t padding = 0; padding < 3; ++padding) {
        GltfBuilder gltf = modelOf({plane().withoutQuads()});
        gltf.binary.append(padding, 'x');
        const ReadResult result = tryRead(gltf.gltf());
        ASSERT_TRUE(result.root) << result.error;
        EXPECT_TRUE(trianglesOf(*result.root) == trianglesOf(*read(gltf).root));
    }
    EXPECT_THAT(tryRead(modelOf({plane()}).gltf("data:;base64,AA*A")).error,
                HasSubstr("buffers[0]: its data URI is not valid base64"));
}

TEST(Uri, NamesAreDecodedOnce) {
    const TemporaryFolder folder;
    for (const auto& [name, uri] : std::vector<std::pair<std::string, std::string>>{{"a b.bin", "a b.bin"},
                                                                                    {"c d.bin", "c%20d.bin"},
                                                                                    {"e+f.bin", "e+f.bin"},
                                                                                    {"g%20.bin", "g%2520.bin"},
                                                                                    {"100%.bin", "100%.bin"},
                                                                                    {"ü.bin", "%C3%BC.bin"},
                                                                                    {"sub/h.bin", "sub\\h.bin"}}) {
        writeFile(folder / ("models/" + name), modelOf({plane()}).binary + "longer than byteLength");
        EXPECT_EQ(readWithBufferAt(folder, uri).error, "") << uri;
    }
}

TEST(Uri, LeavesTheFolderOnlyForImagesAndBuffers) {
    const TemporaryFolder folder;
    const std::string bytes = modelOf({plane()}).binary;
    writeFile(folder / "shared.bin", bytes);
    writeFile(folder / "notes.txt", bytes);
    writeFile(folder / "models/inside.dat", bytes);
    std::filesystem::create_symlink("../notes.txt", folder / "models/link.bin");

    EXPECT_EQ(readWithBufferAt(folder, "../shared.bin").error, "");
    EXPECT_EQ(readWithBufferAt(folder, "inside.dat", "sandbox").error, "");
    EXPECT_THAT(readWithBufferAt(folder, "../shared.bin", "sandbox").error, HasSubstr("`sandbox` forbids"));
    EXPECT_THAT(readWithBufferAt(folder, "../notes.txt").error, HasSubstr("neither an image nor a .bin"));
    EXPECT_THAT(readWithBufferAt(folder, "%2e%2e/notes.txt").error, HasSubstr("neither an image nor a .bin"));
    EXPECT_THAT(readWithBufferAt(folder, "link.bin").error, HasSubstr("neither an image nor a .bin"));
    EXPECT_THAT(readWithBufferAt(folder, folder / "shared.bin").error, HasSubstr("is absolute"));
    EXPECT_THAT(readWithBufferAt(folder, "file://" + (folder / "shared.bin").string()).error, HasSubstr("is absolute"));
    EXPECT_THAT(readWithBufferAt(folder, ".").error, HasSubstr("is not a regular file"));
    EXPECT_THAT(readWithBufferAt(folder, "gone.bin").error, HasSubstr("buffers[0]: \"gone.bin\" cannot be read"));
}

TEST(Uri, ABareStreamReachesNoFile) {
    EXPECT_THAT(tryRead(modelOf({plane()}).gltf("a.bin")).error, HasSubstr("came from a stream"));
}

TEST(Images, AMissingOrBrokenOneWarnsAndTheModelStays) {
    const TemporaryFolder folder;
    GltfBuilder gltf;
    const Json broken = gltf.addTexture(solidPng({1, 1, 1, 1}).substr(0, 45));
    const Json missing = {{"index", gltf.add("textures", {{"source", gltf.add("images", {{"uri", "gone.png"}})}})}};
    gltf.addModel({plane()}, {{"normalTexture", broken}, {"occlusionTexture", missing}});
    writeFile(folder / "a.glb", gltf.glb());

    const ReadResult result = osgTessera::readFile(folder / "a.glb");
    ASSERT_TRUE(result.root);
    EXPECT_EQ(trianglesOf(*result.root).size(), 2U);
    EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("a.glb: images[0]: broken PNG"),
                                             HasSubstr("a.glb: images[1]: \"gone.png\" cannot be read")));
}

TEST(Images, OnlyThoseThatAreDrawnAreDecoded) {
    GltfBuilder gltf;
    const auto texture = [&gltf] { return gltf.addTexture(solidPng({1, 1, 1, 1})); };
    Json material = unlit();
    material["pbrMetallicRoughness"]["baseColorTexture"] = texture();
    material["normalTexture"] = texture();
    gltf.addModel({plane()}, material);
    gltf.addMesh({plane()}, {{"occlusionTexture", texture()}});

    EXPECT_EQ(osgTessera::collectStatistics(*read(gltf).root).decodedImages, 1U);
    EXPECT_EQ(osgTessera::collectStatistics(*read(gltf, "gltfSkipImagery").root).images, 0U);
}
