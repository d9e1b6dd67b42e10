#pragma once

#include "image/HeightMap.h"
#include "render/Gl.h"

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

namespace osgTessera::pipeline {

inline const void* bufferOffset(std::size_t bytes) {
    return reinterpret_cast<const void*>(bytes); // NOLINT(performance-no-int-to-ptr)
}

/// GL objects that are no longer wanted. They can be dropped when no context is current, so they wait here.
struct Garbage {
    std::vector<GLuint> buffers;
    std::vector<GLuint> textures;
    std::vector<GLsync> fences;

    void collect();
};

class Buffer {
public:
    explicit Buffer(Garbage& garbage);
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { _garbage.buffers.push_back(_name); }

    GLuint name() const { return _name; }
    std::size_t size() const { return _size; }

    /// New storage, so that it does not wait for draws that read the old.
    void allocate(std::size_t size, const void* data, GLenum usage);

    template <typename Element>
    void upload(std::span<const Element> elements, GLenum usage) {
        allocate(elements.size_bytes(), elements.data(), usage);
    }

    /// Has at least `size` bytes, and at most `mostRoom` times that. The contents may be lost.
    void fit(std::size_t size);
    static constexpr double mostRoom = 1.5;

    void download(void* out, std::size_t size) const;

private:
    Garbage& _garbage;
    GLuint _name = 0;
    std::size_t _size = 0;
};

/// The GPU's copies of tables. Each is uploaded on first use and for each new revision, and kept as long as its owner
/// lives.
class TableCache {
public:
    using Owner = std::shared_ptr<const void>;

    explicit TableCache(Garbage& garbage) : _garbage(garbage) {}

    template <typename Element>
    GLuint buffer(const Owner& owner, std::span<const Element> table, std::uint64_t revision = 0) {
        return entry(owner, std::as_bytes(table), revision).buffer->name();
    }

    /// Binds the table to the active texture unit, as a buffer texture.
    template <typename Element>
    void bind(const Owner& owner, std::span<const Element> table, GLenum format, std::uint64_t revision = 0) {
        bindBytes(owner, std::as_bytes(table), format, revision);
    }

    /// These bind a map's table of roughness as a buffer texture, and its samples as a 2D one. Of a live map, they
    /// upload only what has been written since.
    void bindRoughness(const std::shared_ptr<const image::HeightMap>& map);
    void bindHeights(const std::shared_ptr<const image::HeightMap>& map);

    void dropOrphans();
    void clear();

private:
    struct Entry {
        std::weak_ptr<const void> owner;
        std::unique_ptr<Buffer> buffer;
        GLuint texture = 0;
        std::uint64_t revision = 0;
        std::uint64_t writes = 0; ///< of a live map
    };

    Entry& find(const Owner& owner, const void* table);
    Entry& entry(const Owner& owner, std::span<const std::byte> bytes, std::uint64_t revision);
    void bindBytes(const Owner& owner, std::span<const std::byte> bytes, GLenum format, std::uint64_t revision);

    Garbage& _garbage;
    std::unordered_map<const void*, Entry> _entries;
};

} // namespace osgTessera::pipeline
