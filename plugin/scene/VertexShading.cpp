#include "scene/VertexShading.h"

#include "render/ContextResources.h"
#include "surface/Viewpoint.h"

#include <algorithm>

namespace osgTessera::scene {

Grain Grain::of(const DrawData& data) {
    const VertexArrays& vertices = data.vertices;
    const std::vector<std::uint32_t> corners = data.triangles();
    if (!vertices.normals || corners.empty())
        return {.greatestTurn = osg::PIf};
    Grain grain;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const auto change = [from = corners[i], to = corners[i % 3 == 2 ? i - 2 : i + 1]](const auto& array) {
            return (array[from] - array[to]).length();
        };
        grain.longestEdge = std::max(grain.longestEdge, change(*vertices.positions));
        grain.greatestTurn =
            std::max(grain.greatestTurn, change(*vertices.normals) / (*vertices.normals)[corners[i]].length());
        grain.greatestTint = std::max(grain.greatestTint, vertices.colors ? change(*vertices.colors) : 0);
    }
    return grain;
}

bool mayShadeVertices(osg::State& state) {
    return render::ContextResources::of(state).capabilities().isSoftware;
}

bool shadesVertices(const osg::State& state, const Material& material, const Grain& grain, float distance) {
    // A highlight is about as wide as the square of the roughness.
    const float roughness = std::clamp(material.parameters().factors.roughness, 0.0f, 1.0f);
    const float allowed = 0.1f * roughness * roughness - grain.greatestTurn;
    const double angle = grain.longestEdge / distance;
    // Smaller triangles mostly cover no pixel, so that shading their vertices would be more work.
    const osg::Viewport* viewport = state.getCurrentViewport();
    const bool fillsPixels = viewport && 0.5 * viewport->height() * state.getProjectionMatrix()(1, 1) * angle > 3;
    return grain.greatestTint < 0.02f && distance > 0 && angle < allowed && fillsPixels;
}

float distanceFromEye(const osg::BoundingBox& box, const std::array<glm::vec4, 3>& rows) {
    const glm::mat3x4 matrix(rows[0], rows[1], rows[2]);
    const osg::Vec3 center = box.center();
    return length(glm::vec4(center.x(), center.y(), center.z(), 1) * matrix) /
               surface::greatestScale(glm::mat3(matrix)) -
           box.radius();
}

} // namespace osgTessera::scene
