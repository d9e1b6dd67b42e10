#include <osgTessera/Statistics.h>

#include "scene/ForEachPrimitive.h"

#include <unordered_set>

namespace osgTessera {
namespace {

class Counter {
public:
    void add(const scene::PrimitiveDrawable& drawable) {
        const scene::Mesh& mesh = *drawable.mesh();
        const scene::Primitive& primitive = mesh.primitives()[drawable.primitiveIndex()];
        const std::size_t copies = drawable.copyCount();
        statistics.primitives += 1;
        statistics.vertices += copies * primitive.positions().size();
        statistics.triangles += copies * primitive.triangleCount();
        statistics.quads += copies * primitive.quads.size() / 4;
        if (!primitive.outlinePairs.empty())
            statistics.outlineEdges += copies * mesh.outlined(drawable.primitiveIndex()).edgeCount;
        statistics.meshes += isNew(&mesh) ? 1 : 0;
        if (isNew(primitive.material.get()))
            count(*primitive.material);
    }

    Statistics statistics;

private:
    bool isNew(const void* object) { return _seen.insert(object).second; }

    void count(const scene::Material& material) {
        statistics.materials += 1;
        statistics.packedMaterials += material.isPacked() ? 1 : 0;
        material.forEachTexture([this](const scene::Texture& texture) {
            for (const osg::ref_ptr<scene::ImageSource>& source : texture.sources()) {
                if (isNew(source.get())) {
                    statistics.images += 1;
                    statistics.decodedImages += source->isDecoded() ? 1 : 0;
                }
            }
        });
    }

    std::unordered_set<const void*> _seen;
};

} // namespace

Statistics collectStatistics(osg::Node& subgraph) {
    Counter counter;
    scene::forEachPrimitive(subgraph, [&counter](const scene::PrimitiveDrawable& drawable) { counter.add(drawable); });
    return counter.statistics;
}

} // namespace osgTessera
