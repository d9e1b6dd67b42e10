#include "support/Picture.h"
#include "support/Saved.h"

#include <osgTessera/Statistics.h>

using namespace fixtures;
using namespace osgTessera;

namespace {

std::vector<std::filesystem::path> filesThatRequire(const char* extension) {
    std::vector<std::filesystem::path> files = corpusFiles();
    std::erase_if(files, [extension](const std::filesystem::path& file) {
        return SavedFile(file).json.value("extensionsRequired", OrderedJson()).dump().find(extension) ==
               std::string::npos;
    });
    return files;
}

} // namespace

TEST(Compression, AuthoringWorksOnCompressedFiles) {
    SKIP_WITHOUT_CORPUS();
    const TemporaryFolder folder;
    Studio studio;
    for (const char* extension : {"KHR_draco_mesh_compression", "EXT_meshopt_compression"}) {
        EXPECT_THAT(filesThatRequire(extension), testing::Not(IsEmpty()));
        for (const std::filesystem::path& file : filesThatRequire(extension)) {
            SCOPED_TRACE(file);
            Model model = Model::open(file);
            const ReadResult before = model.read();
            const osg::BoundingSphere bounds = before.root->getBound();
            const Picture expected = pictureAround(studio, *before.root, bounds);
            addOutlines(model, model.roots(), 0);
            EXPECT_GT(collectStatistics(*reloaded(model).root).outlineEdges, 0U);
            EXPECT_THAT(glbOf(model), HasSubstr(extension));

            model = Model::open(file);
            makeQuads(model, model.roots());
            addOutlines(model, model.roots(), 30);
            const ReadResult after = reloaded(model, "tessellation=off outline=off");
            EXPECT_EQ(trianglesOf(*after.root).size(), trianglesOf(*before.root).size());
            EXPECT_LT(pictureAround(studio, *after.root, bounds).meanDifference(expected), 0.2);
            model.save(folder / "a.glb");
            if (hasValidator()) {
                const auto errors = validatorErrors({file, folder / "a.glb"});
                EXPECT_THAT(errors[1], testing::IsSubsetOf(errors[0]));
            }
        }
    }
}

TEST(Compression, WebpDrawsAndBasisWarns) {
    SKIP_WITHOUT_CORPUS();
    ASSERT_THAT(filesThatRequire("EXT_texture_webp"), testing::Not(IsEmpty()));
    for (const std::filesystem::path& file : filesThatRequire("EXT_texture_webp")) {
        const ReadResult model = readFile(file);
        EXPECT_THAT(model.warnings, IsEmpty());
        EXPECT_EQ(collectStatistics(*model.root).decodedImages, 1U);
    }
    EXPECT_THAT(readFile(filesThatRequire("KHR_texture_basisu").at(0)).warnings,
                testing::Contains(HasSubstr("KHR_texture_basisu is not decoded")));
}

TEST(Compression, ABrokenStreamIsRefusedByName) {
    GltfBuilder gltf;
    Json& primitive = gltf.addModel({box().withoutQuads().withoutOutline()});
    const int view = gltf.json["accessors"][0]["bufferView"];
    GltfBuilder meshopt = gltf;
    primitive["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", view}, {"attributes", {{"POSITION", 0}}}};
    EXPECT_TRUE(tryRead(gltf.glb()).root) << "the fallback is read";
    gltf.json["accessors"][0].erase("bufferView");
    EXPECT_THAT(tryRead(gltf.glb()).error, HasSubstr("bufferViews[0]: KHR_draco_mesh_compression: broken Draco data"));

    meshopt.json["buffers"] = {{{"byteLength", meshopt.binary.size()}}, {{"byteLength", 288}}};
    Json& place = meshopt.json["bufferViews"][view];
    place["buffer"] = 1;
    for (const auto& [count, stride, text] : {std::tuple(24, 12, "its stream is broken"),
                                              {24, 7, "do not suit"},
                                              {2000000000, 12, "far more than the buffers hold"}}) {
        place["extensions"]["EXT_meshopt_compression"] = {
            {"buffer", 0}, {"byteLength", 288}, {"byteStride", stride}, {"count", count}, {"mode", "ATTRIBUTES"}};
        EXPECT_THAT(tryRead(meshopt.glb()).error, AllOf(HasSubstr("EXT_meshopt_compression"), HasSubstr(text)));
    }
}
