#include "convert/Faces.h"

#include <osg/TemplatePrimitiveIndexFunctor>

#include <map>

namespace osgTessera::convert {
namespace {

/// Any of the array types that fixed function takes, as floats. Bytes are colours, and so are normalised.
osg::Vec4f valueAt(const osg::Array& array, unsigned index) {
    if (index >= array.getNumElements())
        throw std::invalid_argument("an index is past the end of an array");
    osg::Vec4f value(0, 0, 0, 1);
    const void* element = array.getDataPointer(index);
    for (int i = 0; i < std::min(array.getDataSize(), 4); ++i) {
        switch (array.getDataType()) {
        case GL_FLOAT:
            value[i] = static_cast<const float*>(element)[i];
            break;
        case GL_DOUBLE:
            value[i] = static_cast<float>(static_cast<const double*>(element)[i]);
            break;
        case GL_UNSIGNED_BYTE:
            value[i] = static_cast<float>(static_cast<const std::uint8_t*>(element)[i]) / 255;
            break;
        default:
            throw std::invalid_argument("an array is not of floats, doubles or bytes");
        }
    }
    return value;
}

const osg::Array* bound(const osg::Array* array) {
    return array && array->getBinding() != osg::Array::BIND_OFF && array->getNumElements() > 0 ? array : nullptr;
}

/// Takes the faces of one primitive set after another, and makes one vertex of all corners that are alike.
class FaceReader {
public:
    void start(const osg::Geometry& geometry, unsigned set) {
        _geometry = &geometry;
        _set = set;
    }

    void operator()(unsigned) {}
    void operator()(unsigned, unsigned) {}
    void operator()(unsigned a, unsigned b, unsigned c) {
        faces.triangles.insert(faces.triangles.end(), {vertex(a), vertex(b), vertex(c)});
    }

    void operator()(unsigned a, unsigned b, unsigned c, unsigned d) {
        const std::array<std::uint32_t, 4> quad{vertex(a), vertex(b), vertex(c), vertex(d)};
        const auto at = [&](std::size_t corner) { return (*faces.vertices.positions)[quad[corner % 4]]; };
        const osg::Vec3f normal = (at(2) - at(0)) ^ (at(3) - at(1));
        bool isConvex = true;
        for (std::size_t corner = 0; corner < 4; ++corner)
            isConvex = isConvex && ((at(corner + 1) - at(corner)) ^ (at(corner + 3) - at(corner))) * normal >= 0;
        if (isConvex)
            faces.quads.insert(faces.quads.end(), quad.begin(), quad.end());
        else
            faces.triangles.insert(faces.triangles.end(), {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
    }

    Faces faces;

private:
    template <typename Array>
    void append(osg::ref_ptr<Array>& target, const osg::Array* source, const osg::Vec4f& value) {
        if (!source)
            return;
        if (!target)
            target = new Array(osg::Array::BIND_PER_VERTEX);
        std::copy_n(value.ptr(), Array::ElementDataType::num_components, target->asVector().emplace_back().ptr());
    }

    std::uint32_t vertex(unsigned index) {
        const std::array<const osg::Array*, 4> arrays{_geometry->getVertexArray(), bound(_geometry->getNormalArray()),
                                                      bound(_geometry->getColorArray()),
                                                      bound(_geometry->getTexCoordArray(0))};
        std::array<osg::Vec4f, 4> values;
        for (std::size_t i = 0; i < arrays.size(); ++i) {
            const osg::Array::Binding binding = arrays[i] ? arrays[i]->getBinding() : osg::Array::BIND_OFF;
            if (arrays[i])
                values[i] = valueAt(*arrays[i], binding == osg::Array::BIND_OVERALL             ? 0
                                                : binding == osg::Array::BIND_PER_PRIMITIVE_SET ? _set
                                                                                                : index);
        }
        if (!std::isfinite(values[0].length2()))
            throw std::invalid_argument("a position is NaN or infinite");
        const auto [entry, isNew] =
            _numbers.try_emplace(std::bit_cast<std::array<std::uint32_t, 16>>(values), _numbers.size());
        if (isNew) {
            append(faces.vertices.positions, arrays[0], values[0]);
            append(faces.vertices.normals, arrays[1], values[1]);
            append(faces.vertices.colors, arrays[2], values[2]);
            append(faces.vertices.uvs[0], arrays[3], values[3]);
        }
        return entry->second;
    }

    const osg::Geometry* _geometry = nullptr;
    unsigned _set = 0;
    std::map<std::array<std::uint32_t, 16>, std::uint32_t> _numbers;
};

/// OSG's functor, except that a fan or a polygon of four is one quad, which is how the OBJ reader leaves them.
struct FaceFunctor : osg::TemplatePrimitiveIndexFunctor<FaceReader> {
    using Base = osg::TemplatePrimitiveIndexFunctor<FaceReader>;

    static GLenum modeOf(GLenum mode, GLsizei count) {
        return count == 4 && (mode == GL_TRIANGLE_FAN || mode == GL_POLYGON) ? GL_QUADS : mode;
    }

    void drawArrays(GLenum mode, GLint first, GLsizei count) override {
        Base::drawArrays(modeOf(mode, count), first, count);
    }
    void drawElements(GLenum mode, GLsizei count, const GLubyte* indices) override {
        Base::drawElements(modeOf(mode, count), count, indices);
    }
    void drawElements(GLenum mode, GLsizei count, const GLushort* indices) override {
        Base::drawElements(modeOf(mode, count), count, indices);
    }
    void drawElements(GLenum mode, GLsizei count, const GLuint* indices) override {
        Base::drawElements(modeOf(mode, count), count, indices);
    }
};

} // namespace

Faces readFaces(const osg::Geometry& geometry) {
    FaceFunctor functor;
    for (unsigned set = 0; geometry.getVertexArray() && set < geometry.getNumPrimitiveSets(); ++set) {
        functor.start(geometry, set);
        if (geometry.getPrimitiveSet(set)->getNumInstances() > 0)
            throw std::invalid_argument("it is instanced");
        if (hasFaces(*geometry.getPrimitiveSet(set)))
            geometry.getPrimitiveSet(set)->accept(functor);
    }
    return std::move(functor.faces);
}

} // namespace osgTessera::convert
