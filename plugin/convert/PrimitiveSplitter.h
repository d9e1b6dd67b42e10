#pragma once

#include <osg/PrimitiveSet>

namespace osgTessera::convert {

/// Calls `take({indices})` for each point, line, triangle and quad of a primitive set. OSG's own functors cut quads in
/// two or cross a quad strip's corners, and skip the modes with adjacency.
template <typename Take>
class PrimitiveSplitter : public osg::PrimitiveIndexFunctor {
public:
    explicit PrimitiveSplitter(const Take& take) : _take(take) {}

    void drawArrays(GLenum mode, GLint first, GLsizei count) override {
        split(mode, count, [first](int i) { return static_cast<unsigned>(first + i); });
    }
    void drawElements(GLenum mode, GLsizei count, const GLubyte* indices) override { splitList(mode, count, indices); }
    void drawElements(GLenum mode, GLsizei count, const GLushort* indices) override { splitList(mode, count, indices); }
    void drawElements(GLenum mode, GLsizei count, const GLuint* indices) override { splitList(mode, count, indices); }

    void setVertexArray(unsigned, const osg::Vec2*) override {}
    void setVertexArray(unsigned, const osg::Vec3*) override {}
    void setVertexArray(unsigned, const osg::Vec4*) override {}
    void setVertexArray(unsigned, const osg::Vec2d*) override {}
    void setVertexArray(unsigned, const osg::Vec3d*) override {}
    void setVertexArray(unsigned, const osg::Vec4d*) override {}

private:
    template <typename Index>
    void splitList(GLenum mode, int count, const Index* indices) {
        split(mode, count, [indices](int i) { return unsigned{indices[i]}; });
    }

    template <typename At>
    void split(GLenum mode, int count, const At& at) {
        // Takes the corners at these offsets from each `step`th vertex, while `size` vertices are left.
        const auto repeat = [&](int step, int size, auto... offsets) {
            for (int i = 0; i + size <= count; i += step)
                _take({at(i + offsets)...});
        };
        using Mode = osg::PrimitiveSet;
        // A fan or a polygon of four is one quad, which is how the OBJ reader leaves them.
        switch (count == 4 && (mode == Mode::TRIANGLE_FAN || mode == Mode::POLYGON) ? GL_QUADS : mode) {
        case Mode::POINTS:
            return repeat(1, 1, 0);
        case Mode::LINES:
            return repeat(2, 2, 0, 1);
        case Mode::LINES_ADJACENCY:
            return repeat(4, 4, 1, 2);
        case Mode::LINE_STRIP:
            return repeat(1, 2, 0, 1);
        case Mode::LINE_STRIP_ADJACENCY:
            return repeat(1, 4, 1, 2);
        case Mode::LINE_LOOP:
            repeat(1, 2, 0, 1);
            return repeat(count, 3, count - 1, 0);
        case Mode::TRIANGLES:
            return repeat(3, 3, 0, 1, 2);
        case Mode::TRIANGLES_ADJACENCY:
            return repeat(6, 6, 0, 2, 4);
        case Mode::TRIANGLE_STRIP:
            return splitStrip(count, 1, at);
        case Mode::TRIANGLE_STRIP_ADJACENCY:
            return splitStrip(count / 2, 2, at);
        case Mode::QUADS:
            return repeat(4, 4, 0, 1, 2, 3);
        case Mode::QUAD_STRIP:
            return repeat(2, 4, 0, 1, 3, 2);
        case Mode::TRIANGLE_FAN:
        case Mode::POLYGON:
            for (int i = 2; i < count; ++i)
                _take({at(0), at(i - 1), at(i)});
        }
    }

    /// Strips are joined by triangles that repeat a vertex, which are no part of the surface.
    template <typename At>
    void splitStrip(int count, int spacing, const At& at) {
        for (int i = 0; i + 3 <= count; ++i) {
            const unsigned a = at(spacing * i);
            const unsigned b = at(spacing * (i + 1 + i % 2));
            const unsigned c = at(spacing * (i + 2 - i % 2));
            if (a != b && b != c && c != a)
                _take({a, b, c});
        }
    }

    const Take& _take;
};

} // namespace osgTessera::convert
