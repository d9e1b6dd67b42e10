#pragma once

#include "document/Allowance.h"
#include "document/Bytes.h"
#include "document/Container.h"
#include "document/Decompress.h"
#include "document/Diagnostics.h"
#include "document/Json.h"
#include "document/Lazy.h"
#include "document/Schema.h"
#include "document/Uri.h"

#include <tiny_gltf.h>

#include <atomic>
#include <map>
#include <variant>

namespace osgTessera::document {

struct BufferView {
    std::span<const std::uint8_t> bytes;
    std::size_t stride = 0; ///< 0 when tightly packed
    bool isMapped = false;
};

/// Buffers, views and images that are in memory already, whatever the JSON says of their place.
using SuppliedBytes = std::map<std::pair<Collection, int>, Bytes>;

/// A glTF file as checked JSON plus bytes. Objects are parsed into tinygltf's structs when they are asked for, which
/// any thread may do. Every index found in them is valid.
class Document {
public:
    Document(const Container& container, UriScope scope, SuppliedBytes supplied, Warnings& warnings);

    const Json& root() const { return _tree.root(); }
    std::span<const Json> all(Collection collection) const {
        return _collections[static_cast<std::size_t>(collection)];
    }

    tinygltf::Accessor accessor(int index) const;
    tinygltf::Material material(int index) const;
    tinygltf::Mesh mesh(int index) const;
    tinygltf::Node node(int index) const;
    tinygltf::Sampler sampler(int index) const;
    tinygltf::Texture texture(int index) const;

    /// These throw if the bytes are missing or out of range.
    BufferView bufferView(int index) const;
    const Bytes& buffer(int index) const;
    Bytes image(int index) const;
    /// The elements of an accessor that only a Draco stream has, if it is one. Its count and its component type are
    /// made to match them.
    std::optional<Bytes> dracoElements(int index, tinygltf::Accessor& accessor) const;
    bool isInDraco(int accessor) const { return _dracoPlaces.contains(accessor); }

    /// Of a tile, or of CESIUM_RTC: what the model's coordinates are relative to, once they are Z-up.
    const std::array<double, 3>& center() const { return _center; }

    bool hasBinaryChunk() const { return _hasBinaryChunk; }
    /// A buffer's file that lies outside the model's folder; empty if none does.
    std::string outsideBuffer() const;

    /// The size of all buffers that have data.
    std::size_t bufferBytes() const { return _bufferBytes; }
    std::size_t jsonBytes() const { return _tree.size(); }

private:
    template <typename Object>
    Object parse(Collection collection, int index) const;
    Bytes readBuffer(std::size_t index, const Container& container) const;

    std::size_t countBufferBytes() const;
    void admitDecompressed(std::size_t bytes) const;
    void findDracoAccessors();
    std::optional<BufferView> decompressedView(int index, const tinygltf::BufferView& view) const;

    struct DracoPlace {
        int view;
        int attribute; ///< -1 for the indices
    };

    std::map<int, DracoPlace> _dracoPlaces;              ///< by accessor
    mutable std::map<int, Lazy<DracoMesh>> _dracoMeshes; ///< by view
    mutable std::map<int, Lazy<Bytes>> _meshoptViews;
    mutable Allowance _decompressed{256, 256};
    std::size_t _bufferBytes = 0;

    JsonTree _tree;
    UriScope _scope;
    SuppliedBytes _supplied;
    bool _hasBinaryChunk;
    std::array<double, 3> _center;
    std::array<std::span<const Json>, collectionNames.size()> _collections;
    /// A buffer that cannot be read is an error only once something needs it.
    std::vector<std::variant<Bytes, std::string>> _buffers;
};

} // namespace osgTessera::document
