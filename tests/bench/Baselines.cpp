#include "bench/Baselines.h"

#include "render/AssembleProgram.h"
#include "render/SurfaceProgram.h"
#include "render/Surroundings.h"
#include "scene/ForEachPrimitive.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace bench {
namespace {

using namespace osgTessera;
using fixtures::Shape;

constexpr int heightUnit = 1;

std::string sourceOf(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(TESSERA_SOURCE "/tests/bench/shaders/" + name).rdbuf();
    return text.str();
}

template <typename Element>
GLuint makeBuffer(const std::vector<Element>& elements, std::size_t room = 0) {
    GLuint name = 0;
    glCreateBuffers(1, &name);
    glNamedBufferData(name, static_cast<GLsizeiptr>(std::max(room, elements.size()) * sizeof(Element)), nullptr,
                      GL_DYNAMIC_DRAW);
    glNamedBufferSubData(name, 0, static_cast<GLsizeiptr>(elements.size() * sizeof(Element)), elements.data());
    return name;
}

/// What both baselines share. Its GL objects last as long as the context.
class BaselineDrawable : public osg::Drawable {
public:
    BaselineDrawable(Shape shape, osg::Node& model) : _shape(std::move(shape)) {
        const scene::PrimitiveDrawable* lender = nullptr;
        scene::forEachPrimitive(model, [&](const scene::PrimitiveDrawable& each) {
            lender = lender ? lender : &each;
            _box.expandBy(each.getBoundingBox());
        });
        setSupportsDisplayList(false);
        setInitialBound(_box);
        setStateSet(new osg::StateSet(*lender->getStateSet()));
        _key = dynamic_cast<const render::SurfaceProgram&>(*getStateSet()->getAttribute(osg::StateAttribute::PROGRAM))
                   .key();
        _displacement = lender->mesh()->surface(scene::logWarning)->primitives[0].displacement;
        if (const auto& map = _displacement.map) {
            const osg::ref_ptr<osg::Image> image = new osg::Image;
            image->allocateImage(map->width(), map->height(), 1, GL_RED, GL_FLOAT);
            // As floats, which the sampler filters at full precision.
            for (int i = 0; i < map->width() * map->height(); ++i)
                reinterpret_cast<float*>(image->data())[i] = map->at(i % map->width(), i / map->width());
            const osg::ref_ptr<osg::Texture2D> texture = new osg::Texture2D(image);
            texture->setInternalFormat(GL_R32F);
            texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
            texture->setWrap(osg::Texture::WRAP_S, osg::Texture::REPEAT);
            texture->setWrap(osg::Texture::WRAP_T, osg::Texture::REPEAT);
            getStateSet()->setTextureAttribute(heightUnit, texture.get());
        }
    }

    float density = 1;
    bool isSettling = false;

protected:
    using Stage = std::tuple<osg::Shader::Type, const char*, std::string>;

    osg::ref_ptr<osg::Program> makeProgram(const std::vector<Stage>& stages) const {
        osg::ref_ptr<osg::Program> program = new osg::Program;
        const auto add = [&](osg::Shader::Type type, const std::string& text) {
            program->addShader(new osg::Shader(
                type, render::assembleSource(render::Surroundings{.lights = 1}.defines() + text, 430, _key, {})));
        };
        for (const auto& [type, file, defines] : stages)
            add(type, fmt::format("#define TERRAIN {:d}\n{}{}{}", _displacement.map != nullptr, defines,
                                  sourceOf("pn.glsl"), sourceOf(file)));
        if (std::get<0>(stages.front()) != osg::Shader::COMPUTE)
            add(osg::Shader::FRAGMENT, "#include \"shade.frag\"\n");
        return program;
    }

    static osg::Vec3f eyeOf(const osg::State& state) {
        return osg::Matrixd::inverse(state.getModelViewMatrix()).getTrans();
    }

    void setUniforms(const osg::State& state) const {
        const GLuint program = state.getLastAppliedProgramObject()->getHandle();
        glUniform1f(glGetUniformLocation(program, "baseline_density"), density);
        glUniform3fv(glGetUniformLocation(program, "baseline_eye"), 1, eyeOf(state).ptr());
        glUniformMatrix4fv(glGetUniformLocation(program, "baseline_toClip"), 1, GL_FALSE,
                           osg::Matrixf(state.getModelViewMatrix() * state.getProjectionMatrix()).ptr());
        glUniform1i(glGetUniformLocation(program, "baseline_heights"), heightUnit);
        glUniform2f(glGetUniformLocation(program, "baseline_height"), _displacement.factor, _displacement.offset);
    }

    GLuint uploadVertices() const {
        std::vector<glm::vec4> slots;
        for (std::size_t i = 0; i < _shape.positions.size(); ++i) {
            slots.insert(slots.end(), {glm::vec4(_shape.positions[i], _shape.uvs[i].x),
                                       glm::vec4(_shape.uvs[i].y, _shape.normals[i]),
                                       _shape.colors.empty() ? glm::vec4(1) : _shape.colors[i]});
        }
        return makeBuffer(slots);
    }

    Shape _shape;
    osg::BoundingBox _box;
    render::ProgramKey _key;
    surface::Displacement _displacement;
    mutable GLuint _arrays = 0;
};

class Textbook : public BaselineDrawable {
public:
    Textbook(Shape shape, osg::Node& model) : BaselineDrawable(std::move(shape), model) {
        getStateSet()->setAttribute(makeProgram({{osg::Shader::VERTEX, "textbook.vert", ""},
                                                 {osg::Shader::TESSCONTROL, "textbook.tesc", ""},
                                                 {osg::Shader::TESSEVALUATION, "textbook.tese", "#define EMITS\n"}}));
        _clusters.resize((_shape.triangles.size() + clusterSize - 1) / clusterSize);
        for (std::size_t i = 0; i < _shape.triangles.size(); ++i) {
            const glm::vec3 corner = _shape.positions[_shape.triangles[i]];
            Cluster& cluster = _clusters[i / clusterSize];
            cluster.box = i % clusterSize == 0 ? surface::boxOf(corner) : grow(cluster.box, corner);
            cluster.longest = std::max(cluster.longest,
                                       distance(corner, _shape.positions[_shape.triangles[i - i % 3 + (i + 1) % 3]]));
        }
    }

    void drawImplementation(osg::RenderInfo& renderInfo) const override {
        osg::State& state = *renderInfo.getState();
        if (isSettling)
            return;
        if (_arrays == 0) {
            glCreateVertexArrays(1, &_arrays);
            glVertexArrayVertexBuffer(_arrays, 0, uploadVertices(), 0, 48);
            glVertexArrayElementBuffer(_arrays, makeBuffer(_shape.triangles));
            for (GLuint slot = 0; slot < 3; ++slot) {
                glEnableVertexArrayAttrib(_arrays, slot);
                glVertexArrayAttribFormat(_arrays, slot, 4, GL_FLOAT, GL_FALSE, 16 * slot);
                glVertexArrayAttribBinding(_arrays, slot, 0);
            }
        }
        setUniforms(state);
        state.bindVertexArrayObject(_arrays);
        glPatchParameteri(GL_PATCH_VERTICES, 3);

        // llvmpipe garbles a draw that yields more than 65,535 vertices.
        const osg::Vec3f eye = eyeOf(state);
        const glm::vec2 range = _displacement.range();
        std::size_t first = 0;
        float vertices = 0;
        const auto drawUpTo = [&first](std::size_t end) {
            glDrawElements(GL_PATCHES, static_cast<GLsizei>(end - first), GL_UNSIGNED_INT,
                           reinterpret_cast<const void*>(4 * first)); // NOLINT(performance-no-int-to-ptr)
            glFlush(); // as ours does, so that the driver's threads start on the pixels
            first = end;
        };
        for (std::size_t i = 0; i < _clusters.size(); ++i) {
            const surface::Box box{_clusters[i].box.low + glm::vec3(0, range.x, 0),
                                   _clusters[i].box.high + glm::vec3(0, range.y, 0)};
            const float away = surface::distanceTo(box, {eye.x(), eye.y(), eye.z()});
            const float side = 2 + std::min(1.2f * density * _clusters[i].longest / std::max(away, 1e-6f), 63.0f);
            if ((vertices += 15 * side * side) > 65535) {
                drawUpTo(i * clusterSize);
                vertices = 15 * side * side;
            }
        }
        drawUpTo(_shape.triangles.size());
        state.unbindVertexArrayObject();
    }

private:
    static constexpr std::size_t clusterSize = 45;
    struct Cluster {
        surface::Box box;
        float longest;
    };
    std::vector<Cluster> _clusters;
};

class Khoury : public BaselineDrawable {
public:
    Khoury(Shape shape, osg::Node& model, int leaf) : BaselineDrawable(std::move(shape), model), _leaf(leaf) {
        getStateSet()->setAttribute(
            makeProgram({{osg::Shader::VERTEX, "khoury.vert", "#define EMITS\n#define FETCHES\n"}}));
        _update = makeProgram(
            {{osg::Shader::COMPUTE, "khoury.comp", fmt::format("#define FETCHES\n#define LEAF {}.0\n", leaf)}});
        // The scheme bisects the edge opposite the first corner, which should be the longest. Labels go with corners.
        for (auto corners = _shape.triangles.begin(); corners != _shape.triangles.end(); corners += 3) {
            const auto opposite = [&](int i) {
                return distance(_shape.positions[corners[(i + 1) % 3]], _shape.positions[corners[(i + 2) % 3]]);
            };
            std::rotate(corners, corners + std::max({0, 1, 2}, [&](int a, int b) { return opposite(a) < opposite(b); }),
                        corners + 3);
        }
    }

    void drawImplementation(osg::RenderInfo& renderInfo) const override {
        osg::State& state = *renderInfo.getState();
        if (_arrays == 0)
            createBuffers();
        const osg::Program::PerContextProgram* drawing = state.getLastAppliedProgramObject();
        const std::array<GLuint, 4> noKeys{0, 1, 1, 0};
        const std::array<GLuint, 2> noLeaves{3U * _leaf * _leaf, 0};
        glNamedBufferSubData(_buffers[3], 0, sizeof noKeys, noKeys.data());
        glNamedBufferSubData(_buffers[4], 0, sizeof noLeaves, noLeaves.data());
        glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, 5, _buffers.data());
        _update->apply(state);
        setUniforms(state);
        glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, _buffers[2]);
        glDispatchComputeIndirect(0);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        std::swap(_buffers[2], _buffers[3]);

        drawing->useProgram();
        state.setLastAppliedProgramObject(drawing);
        if (isSettling)
            return;
        setUniforms(state);
        state.bindVertexArrayObject(_arrays);
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, _buffers[4]);
        glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, nullptr);
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, 0);
        state.unbindVertexArrayObject();
    }

private:
    void createBuffers() const {
        constexpr std::size_t room = 4'000'000;
        const auto faces = static_cast<GLuint>(_shape.triangles.size() / 3);
        std::vector<glm::uvec2> keys{{(faces + 63) / 64, 1}, {1, faces}};
        for (GLuint face = 0; face < faces; ++face)
            keys.emplace_back(face, 1);
        _buffers = {uploadVertices(), makeBuffer(_shape.triangles), makeBuffer(keys, room), makeBuffer(keys, room),
                    makeBuffer(std::vector<glm::uvec2>(4), room)};

        std::vector<glm::vec2> points;
        std::vector<GLuint> indices;
        for (int y = 0; y <= _leaf; ++y) {
            for (int x = 0; x + y <= _leaf; ++x) {
                const auto here = static_cast<GLuint>(points.size());
                const GLuint above = here + static_cast<GLuint>(_leaf + 1 - y);
                points.push_back(glm::vec2(x, y) / static_cast<float>(_leaf));
                if (x + y < _leaf)
                    indices.insert(indices.end(), {here, here + 1, above});
                if (x + y + 1 < _leaf)
                    indices.insert(indices.end(), {here + 1, above + 1, above});
            }
        }
        glCreateVertexArrays(1, &_arrays);
        glVertexArrayElementBuffer(_arrays, makeBuffer(indices));
        glVertexArrayVertexBuffer(_arrays, 0, makeBuffer(points), 0, 8);
        glVertexArrayVertexBuffer(_arrays, 1, _buffers[4], 32, 8);
        glVertexArrayAttribFormat(_arrays, 0, 2, GL_FLOAT, GL_FALSE, 0);
        glVertexArrayAttribIFormat(_arrays, 1, 2, GL_UNSIGNED_INT, 0);
        glVertexArrayBindingDivisor(_arrays, 1, 1);
        glEnableVertexArrayAttrib(_arrays, 0);
        glEnableVertexArrayAttrib(_arrays, 1);
    }

    int _leaf;
    osg::ref_ptr<osg::Program> _update;
    mutable std::array<GLuint, 5> _buffers{};
};

class BaselineNode : public Baseline {
public:
    BaselineNode(BaselineDrawable* drawable, const osg::MatrixTransform& model) : _drawable(drawable) {
        setMatrix(model.getMatrix());
        addChild(drawable);
    }

    void setDensity(float density) override { _drawable->density = density; }
    void setSettling(bool isSettling) override { _drawable->isSettling = isSettling; }

private:
    BaselineDrawable* _drawable;
};

} // namespace

osg::ref_ptr<Baseline> textbookPn(const Shape& shape, osg::MatrixTransform& model) {
    return new BaselineNode(new Textbook(shape, model), model);
}

osg::ref_ptr<Baseline> khoury(const Shape& shape, osg::MatrixTransform& model, int leaf) {
    return new BaselineNode(new Khoury(shape, model, leaf), model);
}

} // namespace bench
