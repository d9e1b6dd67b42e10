#include "bench/Bench.h"
#include "support/GltfBuilder.h"
#include "support/ImageFiles.h"

#include <osgTessera/Authoring.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <fmt/format.h>
#include <osg/Geode>
#include <osg/Geometry>
#include <osgDB/ReadFile>
#include <osgDB/WriteFile>

#include <random>

namespace bench {
namespace {

using namespace fixtures;
using namespace osgTessera;

const std::filesystem::path scratch = TESSERA_BENCH_FILES;

/// From opening the file to saving the result.
void timeEdit(const std::string& label, const GltfBuilder& gltf, const std::function<void(Model&)>& edit) {
    writeFile(scratch / "edit-in.glb", gltf.glb());
    const auto contender = [&] {
        return millisecondsOf([&] {
            Model model = Model::open(scratch / "edit-in.glb");
            edit(model);
            model.save(scratch / "edit-out.glb");
        });
    };
    fmt::print("| {} | {:.0f} |\n", label, race(3, {contender}).front());
}

osg::ref_ptr<osg::Node> geometryOf(const Shape& shape) {
    const auto count = static_cast<unsigned>(shape.positions.size());
    const osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
    geometry->setVertexArray(new osg::Vec3Array(count, reinterpret_cast<const osg::Vec3*>(shape.positions.data())));
    geometry->setNormalArray(new osg::Vec3Array(count, reinterpret_cast<const osg::Vec3*>(shape.normals.data())),
                             osg::Array::BIND_PER_VERTEX);
    geometry->setTexCoordArray(0, new osg::Vec2Array(count, reinterpret_cast<const osg::Vec2*>(shape.uvs.data())));
    geometry->addPrimitiveSet(new osg::DrawElementsUInt(GL_TRIANGLES, shape.triangles.begin(), shape.triangles.end()));
    return geometry;
}

} // namespace

void benchAuthoring() {
    fmt::print("| Open, edit and save | ms |\n|---|--:|\n");
    for (const unsigned rows : {100U, 1000U, 4000U}) {
        const GltfBuilder gltf = [rows] {
            GltfBuilder ring;
            ring.addModel({torus(rows, 500).withoutQuads()});
            return ring;
        }();
        timeEdit(fmt::format("No edit, {} million triangles", rows / 1000.0), gltf, [](Model&) {});
        timeEdit(fmt::format("`--outlines`, {} million triangles", rows / 1000.0), gltf,
                 [](Model& model) { addOutlines(model, {0}, 0.5); });
        timeEdit(fmt::format("`--quads`, {} million triangles", rows / 1000.0), gltf,
                 [](Model& model) { makeQuads(model, {0}); });
    }

    GltfBuilder many;
    for (int i = 0; i < 20000; ++i)
        many.addModel({box().withoutQuads().withoutOutline()});
    timeEdit("`--outlines`, 20,000 meshes", many, [](Model& model) { addOutlines(model, model.roots(), 30); });

    GltfBuilder gltf;
    std::minstd_rand random(1);
    const auto grain = [&random] { return 0.04f * (static_cast<float>(random() % 256) / 255 - 0.5f); };
    Json material;
    material["normalTexture"] = gltf.addTexture(pngFile(
        2048, 2048,
        [&](glm::vec2 at) { return glm::vec4(0.5f + 0.45f * studNormal(at, 24) + glm::vec3(grain(), grain(), 0), 1); },
        false));
    material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = gltf.addTexture(pngFile(
        2048, 2048,
        [&](glm::vec2 at) {
            return glm::vec4(0, 0.1f + 0.8f * hills(at) + grain(), hills({at.y, at.x}) > 0.5f ? 1 : 0, 1);
        },
        false));
    gltf.addModel({torus(100, 50)},
                  gltf.displaced(material, heightPng(512, [](glm::vec2 at) { return hills(at); }), 0.1f));
    timeEdit("`--pack png`, two grainy 2048x2048 maps", gltf,
             [](Model& model) { packTextures(model, {0}, PackedFormat::Png); });
    timeEdit("`--pack dds`, the same", gltf, [](Model& model) { packTextures(model, {0}, PackedFormat::Dds); });
    timeEdit("`--bake`, displaced, to 1,000,000 triangles", gltf, [](Model& model) {
        model.setSettings(0, Settings().set("level", "10"));
        bake(model, {0});
    });
}

void benchExport() {
    const std::string out = scratch / "export.glb";
    std::filesystem::create_directories(scratch);
    osgDB::writeNodeFile(*geometryOf(torus(2000, 500)), scratch / "export.osgb");
    const osg::ref_ptr<osg::Node> node = osgDB::readRefNodeFile(scratch / "export.osgb");
    const auto ours = [&] {
        return millisecondsOf([&] {
            if (!osgDB::writeNodeFile(*node, out))
                throw std::runtime_error("the plugin did not write " + out);
        });
    };
    ours();
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(out, 0);
    const auto assimp = [&] {
        return millisecondsOf([&] {
            if (!scene || Assimp::Exporter().Export(scene, "glb2", scratch / "assimp.glb") != aiReturn_SUCCESS)
                throw std::runtime_error("Assimp did not export");
        });
    };
    const std::vector<double> times = race(5, {assimp, ours});
    fmt::print("| Export | Assimp ms | osgTessera ms | Ratio | Goal |\n|---|--:|--:|--:|---|\n"
               "| 2 million triangles | {:.0f} | {:.0f} | {:.1f}x | 2x, {} |\n",
               times[0], times[1], times[0] / times[1], times[0] >= 2 * times[1] ? "met" : "MISSED");
}

} // namespace bench
