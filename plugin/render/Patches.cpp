#include "render/Patches.h"

#include "render/ContextResources.h"
#include "render/Surface.h"

#include <osg/GLExtensions>
#include <osg/Viewport>

namespace osgTessera::render {
namespace {

// What Capabilities::limitsPatchDraws allows.
constexpr std::size_t verticesPerLimitedDraw = 65535;
constexpr std::size_t patchesPerLimitedDraw = 255;
constexpr std::size_t patchesPerCluster = verticesPerLimitedDraw / (std::size_t{65} * 65);

/// After the material's maps.
constexpr int vertexUnit = 12;
constexpr int recordUnit = 13;

osg::ref_ptr<osg::TextureBuffer> makeTextureBuffer(osg::Array* texels, GLint format) {
    texels->setBufferObject(new osg::VertexBufferObject);
    osg::ref_ptr<osg::TextureBuffer> texture = new osg::TextureBuffer(texels);
    texture->setInternalFormat(format);
    return texture;
}

osg::Vec3f toOsg(const glm::vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

/// The pixels that a unit spans at distance d are at most x + y / d, anywhere in the view and in any direction.
osg::Vec2f pixelScaleOf(const osg::State& state) {
    const osg::Matrix& projection = state.getProjectionMatrix();
    const osg::Viewport* viewport = state.getCurrentViewport();
    if (!viewport)
        return {};
    const double scale =
        0.5 * std::max(viewport->width() * std::abs(projection(0, 0)), viewport->height() * std::abs(projection(1, 1)));
    if (projection(2, 3) == 0)
        return {static_cast<float>(scale), 0};
    // Perspective magnifies by the squared secant of the angle off the axis, which is greatest in a corner.
    const double tangentX = (1 + std::abs(projection(2, 0))) / projection(0, 0);
    const double tangentY = (1 + std::abs(projection(2, 1))) / projection(1, 1);
    return {0, static_cast<float>(scale * (1 + tangentX * tangentX + tangentY * tangentY))};
}

/// The most that the matrix stretches any length: a Gershgorin bound, exact without shear.
float greatestScaleOf(const osg::Matrix& matrix) {
    const auto row = [&matrix](int i) { return osg::Vec3d(matrix(i, 0), matrix(i, 1), matrix(i, 2)); };
    double greatest = 0;
    for (int i = 0; i < 3; ++i)
        greatest =
            std::max(greatest, std::abs(row(i) * row(0)) + std::abs(row(i) * row(1)) + std::abs(row(i) * row(2)));
    return static_cast<float>(std::sqrt(greatest));
}

} // namespace

SurfaceVertices::SurfaceVertices(mesh::Positions positions, mesh::Positions normals, mesh::Indices welded)
    : _texels(new osg::Vec4Array) {
    _texels->reserve(2 * positions.size());
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        _texels->push_back({toOsg(positions[welded[vertex]]), 1});
        _texels->push_back({toOsg(surface::unitOrZero(normals[vertex])), 0});
    }
    _texture = makeTextureBuffer(_texels.get(), GL_RGBA32F);
}

glm::vec3 SurfaceVertices::texel(std::size_t index) const {
    const osg::Vec4f& value = (*_texels)[index];
    return {value.x(), value.y(), value.z()};
}

Patches::Patches(const osg::ref_ptr<const SurfaceVertices>& vertices, const mesh::FaceList& faces,
                 std::span<const mesh::EdgeSides> sides, std::span<const PatchOutline> outlines)
    : _vertices(vertices), _corners(faces.corners), _count(faces.indices.size() / faces.corners),
      _texelsPerPatch(_corners + (outlines.empty() ? 0 : 1)),
      _elements(new osg::DrawElementsUInt(GL_PATCHES, faces.indices.begin(), faces.indices.end())) {
    _elements->setElementBufferObject(new osg::ElementBufferObject);

    const osg::ref_ptr<osg::Vec4uiArray> records = new osg::Vec4uiArray;
    records->reserve(_count * _texelsPerPatch);
    for (std::size_t patch = 0; patch < _count; ++patch) {
        for (const mesh::EdgeSides& edge : sides.subspan(patch * _corners, _corners))
            records->push_back({edge.start[0], edge.start[1], edge.end[0], edge.end[1]});
        if (!outlines.empty())
            records->push_back({outlines[patch][0], outlines[patch][1], outlines[patch][2], outlines[patch][3]});
    }
    _records = makeTextureBuffer(records.get(), GL_RGBA32UI);
    findClusters(sides);
}

void Patches::findClusters(std::span<const mesh::EdgeSides> sides) {
    const auto curveOf = [this](const mesh::EdgeSides& edge) {
        const SurfaceVertices& at = *_vertices;
        return surface::edgeCurve(at.position(edge.start[0]), at.normal(edge.start[0]), at.normal(edge.start[1]),
                                  at.position(edge.end[0]), at.normal(edge.end[0]), at.normal(edge.end[1]), 1.0f);
    };
    _clusters.resize((_count + patchesPerCluster - 1) / patchesPerCluster);
    for (std::size_t patch = 0; patch < _count; ++patch) {
        const std::span<const mesh::EdgeSides> edges = sides.subspan(patch * _corners, _corners);
        const surface::Curve a = curveOf(edges[0]);
        const surface::Curve b = curveOf(edges[1]);
        const surface::Curve c = curveOf(edges[2]);
        const surface::Curve d = _corners == 4 ? curveOf(edges[3]) : surface::Curve{};
        const surface::Box box = _corners == 4 ? surface::quadBox(a, b, c, d) : surface::triangleBox(a, b, c);
        const glm::vec2 bend =
            _corners == 4 ? surface::quadBend(a, b, c, d) : glm::vec2(surface::triangleBend(a, b, c));

        Cluster& cluster = _clusters[patch / patchesPerCluster];
        cluster.bounds.expandBy(osg::BoundingBox(toOsg(box.low), toOsg(box.high)));
        cluster.bend = std::max({cluster.bend, bend.x, bend.y});
        _bounds.expandBy(cluster.bounds);
    }
}

bool Patches::draw(osg::State& state, const Detail& detail) const {
    static const unsigned firstPatchName = osg::Uniform::getNameID("tessera_firstPatch");
    static const unsigned layoutName = osg::Uniform::getNameID("tessera_texelsPerPatch");
    static const unsigned detailName = osg::Uniform::getNameID("tessera_detail");
    static const unsigned pixelScaleName = osg::Uniform::getNameID("tessera_pixelScale");
    static const unsigned verticesName = osg::Uniform::getNameID("tessera_vertices");
    static const unsigned recordsName = osg::Uniform::getNameID("tessera_patches");

    const osg::Program::PerContextProgram* program = state.getLastAppliedProgramObject();
    const GLint firstPatch = program ? program->getUniformLocation(firstPatchName) : -1;
    if (firstPatch < 0)
        return false;

    const osg::GLExtensions& gl = *state.get<osg::GLExtensions>();
    const osg::Vec2f pixelScale = pixelScaleOf(state);
    state.applyTextureAttribute(vertexUnit, &_vertices->texture());
    state.applyTextureAttribute(recordUnit, _records.get());
    gl.glUniform1i(program->getUniformLocation(verticesName), vertexUnit);
    gl.glUniform1i(program->getUniformLocation(recordsName), recordUnit);
    gl.glUniform1i(program->getUniformLocation(layoutName), static_cast<GLint>(_texelsPerPatch));
    gl.glUniform3f(program->getUniformLocation(detailName), detail.level, detail.pixelError, detail.curvature);
    gl.glUniform2f(program->getUniformLocation(pixelScaleName), pixelScale.x(), pixelScale.y());
    state.getCurrentVertexArrayState()->bindElementBufferObject(
        _elements->getOrCreateGLBufferObject(state.getContextID()));

    if (ContextResources::of(state).capabilities().limitsPatchDraws)
        drawInParts(state, detail, pixelScale, firstPatch);
    else
        drawRange(state, firstPatch, 0, _count);
    return true;
}

void Patches::drawInParts(osg::State& state, const Detail& detail, const osg::Vec2f& pixelScale,
                          GLint firstPatch) const {
    const osg::Matrix& modelView = state.getModelViewMatrix();
    const float scale = greatestScaleOf(modelView);
    const auto highestLevel = [&](const Cluster& cluster) {
        if (detail.level > 0)
            return detail.level;
        // The shader measures from a sphere that can stick out of the cluster's by as much again.
        const float distance = (cluster.bounds.center() * modelView).length() - 2 * scale * cluster.bounds.radius();
        const float pixels = surface::pixelsPerUnit({pixelScale.x(), pixelScale.y()}, distance);
        return std::min(surface::levelFor(scale * cluster.bend, pixels, detail.pixelError) + 1, surface::highestLevel);
    };

    std::size_t first = 0;
    std::size_t vertices = 0;
    for (std::size_t i = 0; i < _clusters.size(); ++i) {
        const auto side = static_cast<std::size_t>(highestLevel(_clusters[i])) + 1;
        const std::size_t added = patchesPerCluster * side * side;
        if (vertices + added > verticesPerLimitedDraw || (i + 1) * patchesPerCluster - first > patchesPerLimitedDraw) {
            drawRange(state, firstPatch, first, i * patchesPerCluster);
            first = i * patchesPerCluster;
            vertices = 0;
        }
        vertices += added;
    }
    drawRange(state, firstPatch, first, _count);
}

void Patches::drawRange(osg::State& state, GLint firstPatch, std::size_t first, std::size_t end) const {
    state.get<osg::GLExtensions>()->glUniform1i(firstPatch, static_cast<GLint>(first));
    const std::size_t offset = first * _corners * sizeof(GLuint);
    glDrawElements(GL_PATCHES, static_cast<GLsizei>((end - first) * _corners), GL_UNSIGNED_INT,
                   reinterpret_cast<const void*>(offset)); // NOLINT(performance-no-int-to-ptr)
}

void Patches::forEachGLObject(const ObjectVisitor& visit) const {
    visit(*_elements);
    for (osg::TextureBuffer* texture : {_records.get(), &_vertices->texture()}) {
        visit(*texture);
        visit(*const_cast<osg::BufferData*>(texture->getBufferData()));
    }
}

} // namespace osgTessera::render
