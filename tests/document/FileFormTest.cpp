#include "programs/Programs.h"
#include "support/Harness.h"
#include "support/ImageFiles.h"

#include <osgTessera/Model.h>
#include <osgTessera/Statistics.h>

#include <osgDB/ReadFile>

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

TEST(FileForm, WhatOtherToolsWriteGivesTheSamePicture) {
    const TemporaryFolder folder;
    const auto paint = [](glm::vec2 at) { return glm::vec4(at.x < 0.5f, at.y < 0.5f, 0, 1); };
    const auto modelWith = [](const std::string& image, const Shape& shape = sphere(10, 10)) {
        GltfBuilder gltf;
        gltf.addModel({shape}, {{"pbrMetallicRoughness", {{"baseColorTexture", gltf.addTexture(image)}}}});
        return gltf;
    };
    const GltfBuilder clean = modelWith(pngFile(8, 8, paint, false));
    std::map<std::string, std::string> forms{
        {"UPPER.GLB", clean.glb()}, {"glb named.gltf", clean.glb()}, {"tëxt+named.glb", clean.gltf()}};
    forms["exponents.gltf"] = std::regex_replace(clean.gltf(), std::regex("(\": \\d+)0(,?\n)"), "$1e1$2");

    const auto changed = [&](const std::string& name, const std::function<void(Json&)>& change) {
        GltfBuilder gltf = clean;
        change(gltf.json);
        forms[name] = gltf.glb();
    };
    changed("mime.glb", [](Json& json) { json["images"][0]["mimeType"] = "image/jpeg"; });
    changed("no-bounds.glb", [](Json& json) { json["accessors"][0].erase("min"), json["accessors"][0].erase("max"); });
    writeFile(folder / "Maps/Paint.PNG", pngFile(8, 8, paint, false));
    changed("case.glb", [](Json& json) { json["images"][0] = {{"uri", ".\\maps\\paint.png"}}; });

    Shape longNormals = sphere(10, 10);
    for (glm::vec3& normal : longNormals.normals)
        normal *= 2 + normal.x;
    forms["normals.glb"] = modelWith(pngFile(8, 8, paint, false), longNormals).glb();
    ASSERT_EQ(run({"/usr/bin/python3", "-c",
                   "import sys; from PIL import Image; Image.open(sys.argv[1]).convert('P').save(sys.argv[2], bits=8)",
                   folder / "Maps/Paint.PNG", folder / "palette.png"})
                  .status,
              0);
    forms["palette.glb"] = modelWith(readBytes(folder / "palette.png")).glb();
    // Text padded with zeros, and bytes after the last chunk.
    GltfBuilder padded = clean;
    while (padded.glb().find("} ") == std::string::npos)
        padded.json["extras"] = padded.json.value("extras", "") + "x";
    std::string& glb = forms["padding.glb"] = padded.glb() + std::string(5, '\0');
    glb[glb.find("} ") + 1] = '\0';

    Studio studio(64);
    const Picture expected = studio.flat(read(clean).root.get());
    for (const auto& [name, bytes] : forms) {
        writeFile(folder / name, bytes);
        const osg::ref_ptr<osg::Node> node = osgDB::readRefNodeFile(folder / name);
        ASSERT_TRUE(node) << name;
        EXPECT_LE(studio.flat(node.get()).differing(expected, 2), 2) << name;
    }
    EXPECT_LE(studio.flat(read(modelWith(heightPng(4, [](glm::vec2) { return 0.6f; }))).root.get())
                  .differing(studio.flat(read(modelWith(solidPng({0.6, 0.6, 0.6, 1}))).root.get()), 1),
              0)
        << "16 bits";
}

TEST(FileForm, AHostsDecimalCommaChangesNothing) {
    const TemporaryFolder folder;
    GltfBuilder gltf = modelOf({sphere(40, 40), box()}, {{"emissiveFactor", {0.25, 0.5, 0}}});
    gltf.json["nodes"][0]["extras"]["osgTessera"] = {{"curvature", 0.5}};
    const auto roundTrip = [&] {
        std::ostringstream stream;
        osgTessera::Model::fromScene(*read(gltf, "outlineWidth=2.5").root).write(stream, false);
        return std::pair(stream.str(), Studio().flat(tryRead(stream.str()).root.get()));
    };
    const auto [text, picture] = roundTrip();
    ASSERT_EQ(run({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"}).status, 0);
    setenv("LOCPATH", (folder / "").c_str(), 1);
    const std::locale before = std::locale::global(std::locale("de_DE"));
    const auto [germanText, germanPicture] = roundTrip();
    std::locale::global(before);
    EXPECT_TRUE(germanText == text);
    EXPECT_EQ(germanPicture.differing(picture), 0);
}

TEST(FileForm, ALargeFileReadsAsItsStreamDoes) {
    const TemporaryFolder folder;
    const GltfBuilder gltf = modelOf({torus(500, 400).withoutQuads()});
    writeFile(folder / "a.glb", gltf.glb());
    EXPECT_TRUE(trianglesOf(*osgTessera::readFile(folder / "a.glb").root) == trianglesOf(*read(gltf).root));
}

TEST(Images, OneThatNoMaterialUsesIsNamedAndNotDrawn) {
    GltfBuilder gltf = modelOf({plane()}, unlit({0, 1, 0, 1}));
    const Json texture = gltf.addTexture(solidPng({1, 0, 0, 1}));
    const ReadResult model = read(gltf);
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("images[0]: no material uses it")));
    EXPECT_COLOR(Studio(16).flat(model.root.get()).center(), 0, 255, 0);

    gltf.add("materials", {{"emissiveTexture", texture}});
    EXPECT_THAT(read(gltf).warnings, IsEmpty());
}
