#include "pipeline/GlObjects.h"

#include <utility>

namespace osgTessera::pipeline {

void Garbage::collect() {
    if (!buffers.empty())
        glDeleteBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
    if (!textures.empty())
        glDeleteTextures(static_cast<GLsizei>(textures.size()), textures.data());
    for (GLsync fence : fences)
        glDeleteSync(fence);
    *this = {};
}

Buffer::Buffer(Garbage& garbage) : _garbage(garbage) {
    glGenBuffers(1, &_name);
}

// The copy targets are used because OSG keeps no record of them that could go stale.

void Buffer::allocate(std::size_t size, const void* data, GLenum usage) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, _name);
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(size), data, usage);
    _size = size;
}

void Buffer::fit(std::size_t size) {
    size = std::max<std::size_t>(size, 256);
    if (_size < size || static_cast<double>(_size) > mostRoom * static_cast<double>(size))
        allocate(size + size / 5, nullptr, GL_DYNAMIC_COPY);
}

void Buffer::download(void* out, std::size_t size) const {
    glBindBuffer(GL_COPY_READ_BUFFER, _name);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(size), out);
}

TableCache::Entry& TableCache::find(const Owner& owner, const void* table) {
    Entry& found = _entries[table];
    // A new table can have the address of one that is gone.
    if (found.owner.expired()) {
        _garbage.textures.push_back(found.texture);
        found = {owner, nullptr, 0, 0, 0};
    }
    return found;
}

TableCache::Entry& TableCache::entry(const Owner& owner, std::span<const std::byte> bytes, std::uint64_t revision) {
    Entry& found = find(owner, bytes.data());
    const bool isNew = !found.buffer;
    if (isNew)
        found.buffer = std::make_unique<Buffer>(_garbage);
    if (std::exchange(found.revision, revision) != revision || isNew)
        found.buffer->upload(bytes, revision == 0 ? GL_STATIC_DRAW : GL_STREAM_DRAW);
    return found;
}

void TableCache::bindBytes(const Owner& owner, std::span<const std::byte> bytes, GLenum format,
                           std::uint64_t revision) {
    Entry& found = entry(owner, bytes, revision);
    const bool isNew = found.texture == 0;
    if (isNew)
        glGenTextures(1, &found.texture);
    glBindTexture(GL_TEXTURE_BUFFER, found.texture);
    if (isNew)
        glTexBuffer(GL_TEXTURE_BUFFER, format, found.buffer->name());
}

void TableCache::bindRoughness(const std::shared_ptr<const image::HeightMap>& map) {
    Entry& found = find(map, map->roughness().data());
    const std::uint64_t known = std::exchange(found.writes, map->revision());
    const bool isNew = !found.buffer;
    bind(map, map->roughness(), GL_RGBA32F);
    if (isNew || known == map->revision())
        return;
    glBindBuffer(GL_COPY_WRITE_BUFFER, found.buffer->name());
    constexpr std::size_t size = sizeof(image::HeightMap::Texel);
    for (const image::HeightMap::Change& change : map->changesSince(known)) {
        for (const auto& [first, count] : change.roughness)
            glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(first * size),
                            static_cast<GLsizeiptr>(count * size), &map->roughness()[first]);
    }
}

void TableCache::bindHeights(const std::shared_ptr<const image::HeightMap>& map) {
    Entry& found = find(map, map->samples().data());
    const std::uint64_t known = std::exchange(found.writes, map->revision());
    const bool isNew = found.texture == 0;
    if (isNew)
        glGenTextures(1, &found.texture);
    glBindTexture(GL_TEXTURE_2D, found.texture);
    if (!isNew && known == map->revision())
        return;
    glPixelStorei(GL_UNPACK_ALIGNMENT, 2);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, map->width());
    if (isNew) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R16, map->width(), map->height(), 0, GL_RED, GL_UNSIGNED_SHORT,
                     map->samples().data());
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    }
    for (const image::HeightMap::Change& change : map->changesSince(isNew ? map->revision() : known)) {
        const auto [low, high] = change.area;
        glTexSubImage2D(GL_TEXTURE_2D, 0, low.x, low.y, high.x - low.x, high.y - low.y, GL_RED, GL_UNSIGNED_SHORT,
                        &map->samples()[static_cast<std::size_t>(low.y) * map->width() + low.x]);
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void TableCache::clear() {
    for (auto& [table, each] : _entries)
        each.owner.reset();
    dropOrphans();
}

void TableCache::dropOrphans() {
    std::erase_if(_entries, [this](const auto& item) {
        const bool isOrphan = item.second.owner.expired();
        if (isOrphan)
            _garbage.textures.push_back(item.second.texture);
        return isOrphan;
    });
}

} // namespace osgTessera::pipeline
