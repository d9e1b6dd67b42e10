#include "scene/ResolveStyle.h"

namespace osgTessera::scene {

render::Style resolveStyle(const Mesh& mesh, std::size_t primitive, const Settings& settings, bool isMirrored) {
    const Primitive& source = mesh.primitives()[primitive];
    const VertexArrays& vertices = source.geometry.vertices;
    const auto number = [&settings](Setting setting) { return static_cast<float>(settings.number(setting)); };

    render::Style style;
    style.hasFaces = source.hasFaces();
    style.hasNormals = vertices.normals.valid();
    style.hasTangents = vertices.normals && vertices.tangents;
    style.hasColors = vertices.colors.valid();
    style.hasTranslucentColors = source.hasTranslucentColors;
    for (std::size_t set = 0; set < vertices.uvs.size(); ++set)
        style.uvSets |= vertices.uvs[set] ? 1U << set : 0U;
    style.packedTextures = number(Setting::PackedTextures) != 0 && source.material->isPacked();
    if (!style.hasFaces)
        return style;

    style.isMirrored = isMirrored;
    style.wireframe = number(Setting::Wireframe) != 0;
    if (!source.outlinePairs.empty() && number(Setting::Outline) != 0 && !style.wireframe) {
        style.outlineWidth = number(Setting::OutlineWidth);
        style.outlineColor = static_cast<std::uint32_t>(settings.number(Setting::OutlineColor));
    }

    using render::Tessellation;
    auto mode = static_cast<Tessellation>(number(Setting::Tessellation));
    if (mode == Tessellation::Auto)
        mode = mesh.hasQuads() ? Tessellation::Adaptive : Tessellation::Off;
    if (mode != Tessellation::Off) {
        style.corners = source.quads.empty() ? 3 : 4;
        style.pipeline = static_cast<render::Pipeline>(number(Setting::Pipeline));
        style.detail.curvature = number(Setting::Curvature);
        if (mode == Tessellation::Uniform)
            style.detail.level = number(Setting::Level);
        else
            style.detail.pixelError = number(Setting::PixelError);
    }
    return style;
}

} // namespace osgTessera::scene
