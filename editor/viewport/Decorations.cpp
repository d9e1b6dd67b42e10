#include "editor/viewport/Decorations.h"

#include <osg/BlendFunc>
#include <osg/Depth>
#include <osg/PolygonMode>
#include <osg/PolygonOffset>
#include <osg/Program>

#include <algorithm>

namespace osgTessera::editor {
namespace {

constexpr const char* screenShader = R"(#version 330 compatibility
void main() { gl_Position = vec4(gl_Vertex.xy, 0.0, 1.0); })";

constexpr const char* rimShader = R"(#version 330 compatibility
uniform sampler2D depth;
uniform int reach;

float covered(ivec2 offset) {
    return texelFetch(depth, clamp(ivec2(gl_FragCoord.xy) + offset, ivec2(0), textureSize(depth, 0) - 1), 0).r < 1.0 ? 1.0 : 0.0;
}

void main() {
    int slant = (3 * reach + 1) / 4;
    float near = covered(ivec2(reach, 0)) + covered(ivec2(-reach, 0)) + covered(ivec2(0, reach)) + covered(ivec2(0, -reach)) +
                 covered(ivec2(slant)) + covered(ivec2(-slant)) + covered(ivec2(slant, -slant)) + covered(ivec2(-slant, slant));
    if (near == 0.0 || covered(ivec2(0)) > 0.0)
        discard;
    gl_FragColor = vec4(1.0, 0.62, 0.1, min(0.5 * near, 1.0));
})";

/// Unlit and blended over the model, in the given order.
osg::StateSet& makeOverlay(osg::Node& node, int bin) {
    osg::StateSet& state = *node.getOrCreateStateSet();
    state.setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    state.setAttributeAndModes(new osg::BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE));
    state.setAttribute(new osg::Depth(osg::Depth::LEQUAL, 0, 1, false));
    state.setRenderBinDetails(bin, "RenderBin");
    return state;
}

} // namespace

osg::Matrixd worldMatrixOf(const LiveScene& scene, int node) {
    osg::Matrixd matrix;
    for (; node >= 0; node = scene.facts(node).parent)
        matrix *= scene.node(node)->getMatrix();
    return matrix * scene.root().getMatrix();
}

Highlight::Highlight() {
    _depth->setInternalFormat(GL_DEPTH_COMPONENT);
    _depth->setFilter(osg::Texture::MIN_FILTER, osg::Texture::NEAREST);
    _depth->setResizeNonPowerOfTwoHint(false);
    _mask->setRenderOrder(osg::Camera::PRE_RENDER);
    _mask->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
    _mask->setClearMask(GL_DEPTH_BUFFER_BIT);
    _mask->setImplicitBufferAttachmentMask(0, 0);
    _mask->setDrawBuffer(GL_NONE);
    _mask->setReadBuffer(GL_NONE);
    _mask->attach(osg::Camera::DEPTH_BUFFER, _depth.get());
    _mask->getOrCreateStateSet()->setAttribute(new osg::Depth, osg::StateAttribute::OVERRIDE);
    _mask->getStateSet()->setAttribute(new osg::PolygonMode, osg::StateAttribute::OVERRIDE);
    addChild(_mask);

    const osg::ref_ptr<osg::Geometry> screen = osg::createTexturedQuadGeometry({-1, -1, 0}, {2, 0, 0}, {0, 2, 0});
    // With no bounds, it is never culled and does not move the near plane.
    screen->setComputeBoundingBoxCallback(new osg::Drawable::ComputeBoundingBoxCallback);
    screen->setCullingActive(false);
    const osg::ref_ptr<osg::Program> program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::VERTEX, screenShader));
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, rimShader));
    osg::StateSet& state = makeOverlay(*screen, 30);
    state.setMode(GL_DEPTH_TEST, osg::StateAttribute::OFF);
    state.setAttribute(program);
    state.setTextureAttribute(0, _depth);
    state.addUniform(_reach);
    addChild(screen);
    setNodeMask(0);
}

void Highlight::setNodes(const LiveScene& scene, const Nodes& nodes) {
    _mask->removeChildren(0, _mask->getNumChildren());
    std::map<int, osg::MatrixTransform*> parents;
    for (const int node : nodes) {
        bool isNeeded = true;
        for (int above = scene.facts(node).parent; above >= 0; above = scene.facts(above).parent)
            isNeeded = isNeeded && scene.node(above)->getNodeMask() != 0 && !std::ranges::binary_search(nodes, above);
        if (!isNeeded)
            continue;
        osg::MatrixTransform*& parent = parents[scene.facts(node).parent];
        if (!parent)
            _mask->addChild(parent = new osg::MatrixTransform(worldMatrixOf(scene, scene.facts(node).parent)));
        parent->addChild(scene.node(node));
    }
    setNodeMask(parents.empty() ? 0 : ~0U);
}

void Highlight::setSize(int width, int height, double pixelRatio) {
    _reach->set(static_cast<int>(std::lround(2 * pixelRatio)));
    if (_depth->getTextureWidth() == width && _depth->getTextureHeight() == height)
        return;
    _depth->setTextureSize(width, height);
    _depth->dirtyTextureObject();
    _mask->setViewport(0, 0, width, height);
    _mask->dirtyAttachmentMap();
}

osg::ref_ptr<osg::Node> createGrid(const osg::BoundingBox& bounds) {
    const double radius = bounds.valid() && bounds.radius() > 0 ? bounds.radius() : 1;
    const double spacing = std::pow(10, std::floor(std::log10(radius / 1.5)));
    const int reach = static_cast<int>(std::ceil(2 * radius / spacing));
    const osg::Vec3d center = bounds.valid() ? bounds.center() : osg::Vec3();
    const osg::Vec2d first(std::round(center.x() / spacing), std::round(center.y() / spacing));

    const osg::ref_ptr<osg::Vec3Array> points = new osg::Vec3Array;
    const osg::ref_ptr<osg::Vec4Array> colors = new osg::Vec4Array(osg::Array::BIND_PER_VERTEX);
    for (const int axis : {0, 1}) {
        for (int line = -reach; line <= reach; ++line) {
            const double number = first[1 - axis] + line;
            osg::Vec4 color = number != 0 ? osg::Vec4(0.6f, 0.6f, 0.62f, std::fmod(number, 10) == 0 ? 0.6f : 0.3f)
                              : axis == 0 ? osg::Vec4(0.9f, 0.35f, 0.35f, 0.8f)
                                          : osg::Vec4(0.45f, 0.8f, 0.35f, 0.8f);
            const float strength = color.a();
            for (int end = 1; end <= 4 * reach; ++end) {
                const int step = end / 2 - reach;
                points->push_back(axis == 0 ? osg::Vec3(step, line, 0) : osg::Vec3(line, step, 0));
                color.a() =
                    strength * std::clamp(2 - 2 * points->back().length() / static_cast<float>(reach), 0.0f, 1.0f);
                colors->push_back(color);
            }
        }
    }
    const osg::ref_ptr<osg::Geometry> lines = new osg::Geometry;
    lines->setUseVertexBufferObjects(true);
    lines->setVertexArray(points.get());
    lines->setColorArray(colors.get());
    lines->addPrimitiveSet(new osg::DrawArrays(GL_LINES, 0, static_cast<GLsizei>(points->size())));
    makeOverlay(*lines, 5);
    // A little below the model, so that a flat floor hides it.
    const osg::Vec3d place(first * spacing, (bounds.valid() ? bounds.zMin() : 0) - 0.002 * radius);
    const osg::ref_ptr<osg::MatrixTransform> grid =
        new osg::MatrixTransform(osg::Matrixd::scale(spacing, spacing, spacing) * osg::Matrixd::translate(place));
    grid->addChild(lines);
    return grid;
}

osg::ref_ptr<osg::Node> createMarks(const LiveScene& scene, const Nodes& nodes) {
    const osg::ref_ptr<osg::Group> marks = new osg::Group;
    makeOverlay(*marks, 20).setAttributeAndModes(new osg::PolygonOffset(-4, -64));
    const osg::Vec4 tint(0.1f, 0.75f, 1, 0.45f);
    for (const int node : nodes) {
        if (const osg::ref_ptr<osg::Geometry> faces = scene.regionGeometry(node)) {
            faces->setColorArray(new osg::Vec4Array(1, &tint), osg::Array::BIND_OVERALL);
            const osg::ref_ptr<osg::MatrixTransform> placed = new osg::MatrixTransform(worldMatrixOf(scene, node));
            placed->addChild(faces);
            marks->addChild(placed);
        }
    }
    return marks;
}

} // namespace osgTessera::editor
