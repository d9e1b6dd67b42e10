#include "support/ErrorMeter.h"

#include "scene/ForEachPrimitive.h"
#include "surface/Evaluator.h"

#include <algorithm>

namespace fixtures {
namespace {

using namespace osgTessera;

// Colours this dark stay on the straight part of the sRGB curve. Interpolation blurs their last bits, so a face's
// number is spread over the channels: eight bits in blue, and the rest in red and green, above the place.
constexpr float placeScale = 0.00002f;
constexpr float faceScale = 0.00001f;
constexpr float srgbSlope = 12.92f;

glm::vec4 labelOf(unsigned face, glm::vec2 place) {
    return {placeScale * (2.0f * glm::vec2(face >> 8 & 31, face >> 13) + 0.5f + place),
            faceScale * static_cast<float>(face & 255), 1};
}

std::pair<unsigned, glm::vec2> readLabel(const glm::vec4& label) {
    const glm::vec2 places = glm::vec2(label) / placeScale;
    const glm::uvec2 high = places / 2.0f;
    return {high.y << 13 | high.x << 8 | static_cast<unsigned>(std::lround(label.b / faceScale)),
            places - 2.0f * glm::vec2(high) - 0.5f};
}

struct LabelledFace {
    const surface::SurfaceMesh* mesh;
    const surface::SurfacePrimitive* primitive;
    const osg::Node* drawable;
    int index;
};

std::vector<LabelledFace> facesOf(osg::Node& truth) {
    std::vector<LabelledFace> faces;
    scene::forEachPrimitive(truth, [&faces](const scene::PrimitiveDrawable& drawable) {
        const surface::SurfaceMesh& mesh = *drawable.mesh()->surface(scene::logWarning);
        const surface::SurfacePrimitive& primitive = mesh.primitives[drawable.primitiveIndex()];
        const std::size_t first = faces.size();
        faces.resize(first + primitive.faceCount());
        for (std::size_t i = 0; i < primitive.faceCount(); ++i)
            faces[first + primitive.fileFaces[i]] = {&mesh, &primitive, &drawable, static_cast<int>(i)};
    });
    return faces;
}

} // namespace

Shape labelled(const Shape& shape, unsigned& nextFace) {
    const bool hasQuads = !shape.quads.empty();
    const std::vector<std::uint32_t>& indices = hasQuads ? shape.quads : shape.triangles;
    const std::vector<glm::vec2> places = hasQuads ? std::vector<glm::vec2>{{0, 0}, {1, 0}, {1, 1}, {0, 1}}
                                                   : std::vector<glm::vec2>{{0, 0}, {1, 0}, {0, 1}};
    Shape result;
    for (std::uint32_t i = 0; i < indices.size(); ++i) {
        const std::size_t corner = i % places.size();
        nextFace += corner == 0 ? 1 : 0;
        result.positions.push_back(shape.positions[indices[i]]);
        result.normals.push_back(shape.normals[indices[i]]);
        result.uvs.push_back(shape.uvs.empty() ? glm::vec2(0) : shape.uvs[indices[i]]);
        result.colors.push_back(labelOf(nextFace - 1, places[corner]));
        if (!hasQuads)
            result.triangles.push_back(i);
        else if (corner == 0)
            result.addQuad(i, i + 1, i + 2, i + 3);
    }
    return result;
}

ErrorMeter::ErrorMeter(int width, int height) : _viewer(width, height), _image(new osg::Image) {
    _image->allocateImage(width, height, 1, GL_RGBA, GL_FLOAT);
    _image->setInternalTextureFormat(GL_RGBA32F_ARB);
    _viewer.camera().setClearColor({0, 0, 0, 0});
    _viewer.camera().setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
    _viewer.camera().attach(osg::Camera::COLOR_BUFFER, _image.get());
}

ErrorMeter::Result ErrorMeter::measure(osg::Node& truth) {
    _viewer.camera().getGraphicsContext()->makeCurrent();
    _viewer.frame();
    const std::vector<LabelledFace> faces = facesOf(truth);
    const osg::Camera& camera = _viewer.camera();
    const osg::Matrixd toWindow =
        camera.getViewMatrix() * camera.getProjectionMatrix() * camera.getViewport()->computeWindowMatrix();

    std::vector<double> errors;
    const LabelledFace* inHand = nullptr;
    std::optional<surface::Evaluator> evaluator;
    osg::Matrixd project;
    for (int y = 0; y < _image->t(); ++y) {
        for (int x = 0; x < _image->s(); ++x) {
            const glm::vec4 label = *reinterpret_cast<const glm::vec4*>(_image->data(x, y)) / srgbSlope;
            if (label.a == 0)
                continue;
            const auto [number, place] = readLabel(label);
            const LabelledFace& face = faces.at(number);
            if (&face != inHand) {
                if (!inHand || inHand->drawable != face.drawable)
                    project = face.drawable->getWorldMatrices(&truth).front() * toWindow;
                evaluator.emplace(*face.mesh, *face.primitive, surface::fullSurface(*face.mesh));
                evaluator->loadFace(face.index);
                inHand = &face;
            }
            const glm::vec3 point = evaluator->surfacePoint(place);
            const osg::Vec3d window = osg::Vec3d(point.x, point.y, point.z) * project;
            errors.push_back(std::hypot(window.x() - x - 0.5, window.y() - y - 0.5));
        }
    }
    if (errors.empty())
        throw std::runtime_error("nothing is in the picture");
    std::ranges::sort(errors, std::greater());
    return {errors.front(), errors[errors.size() / 10000]};
}

} // namespace fixtures
