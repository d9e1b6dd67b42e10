#pragma once

#include "document/AccessorView.h"
#include "document/Lazy.h"

#include <osg/Array>
#include <osg/PrimitiveSet>

#include <atomic>

namespace osgTessera::import {

/// Hands out buffer objects, so that small meshes share one and large ones do not. Each thread has its own.
class BufferPool {
public:
    void place(osg::Array& array);
    void place(osg::DrawElements& elements);

private:
    template <typename Buffer>
    struct Open {
        osg::ref_ptr<Buffer> buffer;
        std::size_t bytes = 0;

        void add(osg::BufferData& data);
    };

    Open<osg::VertexBufferObject> _vertices;
    Open<osg::ElementBufferObject> _elements;
};

/// Turns accessors into OSG arrays, each once however many primitives name it. Safe on any thread.
class ArrayImporter {
public:
    struct Elements {
        osg::ref_ptr<osg::DrawElements> elements;
        std::uint32_t greatest = 0;
    };

    explicit ArrayImporter(const document::Document& document);

    /// An osg::Vec2Array, Vec3Array or Vec4Array. With `alphaIsOptional`, a VEC3 gets a fourth component of 1.
    template <typename Array>
    osg::ref_ptr<Array> floats(int accessor, BufferPool& pool, bool alphaIsOptional = false);

    /// For an accessor that has been read as floats.
    bool isFinite(int accessor);

    Elements elements(int accessor, GLenum mode, std::size_t vertexCount, BufferPool& pool);

    std::vector<std::uint32_t> indices(int accessor);
    /// Those of a vertex, or of a key. Throws unless they are finite, with that many to an element.
    std::vector<float> numbers(int accessor, int components);
    /// Counts what is made from an object of the file against the model's memory. Throws if that is too much.
    void charge(std::string_view list, int index, std::size_t elements, std::size_t bytesPerElement);
    void charge(document::Collection collection, int index, std::size_t elements, std::size_t bytesPerElement) {
        charge(nameOf(collection), index, elements, bytesPerElement);
    }
    void charge(int accessor, std::size_t elements, std::size_t bytesPerElement) {
        charge(document::Collection::Accessors, accessor, elements, bytesPerElement);
    }

    const document::Document& source() const { return _document; }

private:
    struct Cached {
        osg::ref_ptr<osg::BufferData> data;
        std::uint32_t greatest = 0; ///< of indices
        bool isFinite = true;       ///< of floats
    };

    document::AccessorView view(int accessor, std::size_t bytesPerElement);

    const document::Document& _document;
    std::vector<document::Lazy<Cached>> _cache;
    /// Accessors can overlap, or have no data at all, so a small file could otherwise ask for any amount of memory.
    document::Allowance _allowance{256, 64};
};

} // namespace osgTessera::import
