#include <osgTessera/Tessellation.h>

#include "pipeline/Refinement.h"
#include "scene/ForEachPrimitive.h"

#include <algorithm>

namespace osgTessera {

using scene::PrimitiveDrawable;

void setRegion(osg::Group& node, const std::optional<Region>& region) {
    std::map<const scene::Mesh*, osg::ref_ptr<const scene::NodeRegion>> byMesh;
    scene::forEachOwnPrimitive(node, [&](PrimitiveDrawable& drawable) {
        osg::ref_ptr<const scene::NodeRegion>& shared = byMesh[drawable.mesh()];
        if (region && !shared)
            shared = new scene::NodeRegion(*region);
        drawable.setRegion(shared.get());
    });
}

std::optional<Region> regionOf(const osg::Group& node) {
    std::optional<Region> region;
    scene::forEachOwnPrimitive(node, [&region](const PrimitiveDrawable& drawable) {
        if (!region && drawable.region())
            region = drawable.region()->faces();
    });
    return region;
}

std::vector<std::uint32_t> meshletFaces(const osg::Drawable& primitive, std::uint32_t face) {
    const auto* drawable = dynamic_cast<const PrimitiveDrawable*>(&primitive);
    if (!drawable || !drawable->mesh())
        return {};
    const surface::SurfacePrimitive& surface =
        drawable->mesh()->surface(scene::logWarning)->primitives[drawable->primitiveIndex()];
    for (const surface::Meshlet& meshlet : surface.meshlets) {
        const std::span<const std::uint32_t> faces =
            std::span(surface.fileFaces).subspan(meshlet.firstFace, meshlet.faceCount);
        if (std::ranges::count(faces, face) > 0) {
            std::vector<std::uint32_t> sorted(faces.begin(), faces.end());
            std::ranges::sort(sorted);
            return sorted;
        }
    }
    return {};
}

DrawCounts collectDrawCounts(osg::Node& subgraph) {
    DrawCounts counts;
    scene::forEachPrimitive(subgraph, [&counts](const PrimitiveDrawable& drawable) {
        const auto [plan, used, newlyRefined] = drawable.lastDrawn();
        if (!plan)
            return;
        const std::size_t index = drawable.primitiveIndex();
        const surface::SurfacePrimitive& primitive = plan->request.surface->primitives[index];
        const surface::Part& part = plan->parts[index];
        counts.triangles +=
            drawable.copyCount() * surface::countTriangles(*plan, index, used == pipeline::Pipeline::Patches);
        counts.plainMeshlets += part.plain.size();
        counts.refinedMeshlets += part.refined.size();
        counts.newlyRefinedMeshlets += newlyRefined;
        counts.culledMeshlets += primitive.meshlets.size() - part.plain.size() - part.refined.size();
        counts.bytes += pipeline::Refinement::bytesFor(primitive, part, false);
        counts.pipeline = findSetting("pipeline")->choices[static_cast<std::size_t>(used)];
    });
    return counts;
}

std::future<osg::ref_ptr<osg::Geometry>> requestRefinedMesh(osg::Drawable& primitive) {
    const osg::ref_ptr<PrimitiveDrawable> ours = dynamic_cast<PrimitiveDrawable*>(&primitive);
    return (ours ? ours : osg::ref_ptr<PrimitiveDrawable>(new PrimitiveDrawable))->requestRefinedMesh();
}

} // namespace osgTessera
