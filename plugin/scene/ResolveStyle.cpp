#include "scene/ResolveStyle.h"

namespace osgTessera::scene {

std::optional<pipeline::Tessellation> resolveTessellation(const Mesh& mesh, const Settings& settings) {
    enum class Mode : std::uint8_t { Auto, Off, Uniform, Adaptive };
    const auto number = [&settings](Setting setting) { return static_cast<float>(settings.number(setting)); };
    auto mode = static_cast<Mode>(number(Setting::Tessellation));
    if (mode == Mode::Auto)
        mode = mesh.hasQuadsOrHeights() ? Mode::Adaptive : Mode::Off;
    const auto view = static_cast<render::View>(number(Setting::View));
    if (mode == Mode::Off && !render::needsTags(view))
        return {};

    // To show the meshlets of a mesh that is not tessellated, its faces go down the plain path.
    surface::Detail detail{.level = 1};
    if (mode != Mode::Off)
        detail = {mode == Mode::Uniform ? number(Setting::Level) : 0,
                  mode == Mode::Adaptive ? number(Setting::PixelError) : 0, number(Setting::Curvature),
                  number(Setting::DisplacementScale)};
    return pipeline::Tessellation{detail, static_cast<pipeline::Pipeline>(number(Setting::Pipeline)), view,
                                  number(Setting::Freeze) != 0, settings.number(Setting::MemoryBudget) * (1 << 20)};
}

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
    if (source.isOutlined() && number(Setting::Outline) != 0 && !style.wireframe) {
        style.outlineWidth = number(Setting::OutlineWidth);
        style.outlineColor = source.outlineColor && !settings.has(Setting::OutlineColor)
                                 ? *source.outlineColor
                                 : static_cast<std::uint32_t>(settings.number(Setting::OutlineColor));
        style.hasSilhouettes = !source.silhouettePairs.empty();
    }

    style.view = static_cast<render::View>(number(Setting::View));
    if (const std::optional<pipeline::Tessellation> tessellation = resolveTessellation(mesh, settings)) {
        style.corners = source.quads.empty() ? 3 : 4;
        style.showsPatches = tessellation->pipeline == pipeline::Pipeline::Patches;
        style.displacementScale = source.heightMap() ? tessellation->detail.displacementScale : 0;
    }
    return style;
}

} // namespace osgTessera::scene
