#include "document/Document.h"

#include "document/Check.h"
#include "document/TypedParser.h"

namespace osgTessera::document {

Document::Document(const Container& container, UriScope scope, SuppliedBytes supplied, Warnings& warnings)
    : _tree(container.json.text()), _scope(std::move(scope)), _supplied(std::move(supplied)),
      _hasBinaryChunk(container.binary), _center(container.center.value_or(std::array<double, 3>{})) {
    checkDocument(_tree.root(), warnings);
    for (std::size_t i = 0; const Json& each : itemsOf(memberOf(extensionOf(root(), "CESIUM_RTC"), "center")))
        _center[i++] += each.GetDouble();
    for (std::size_t i = 0; i < _collections.size(); ++i)
        _collections[i] = itemsOf(memberOf(root(), collectionNames[i]));

    for (std::size_t i = 0; i < all(Collection::Buffers).size(); ++i) {
        try {
            _buffers.emplace_back(readBuffer(i, container));
        } catch (const Error& error) {
            _buffers.emplace_back(fmt::format("buffers[{}]: {}", i, error.what()));
        }
    }
    // The tables are filled now, so that threads only look things up in them.
    for (int i = 0; i < std::ssize(all(Collection::BufferViews)); ++i) {
        if (memberOf(all(Collection::BufferViews)[i], "extensions").IsObject())
            _meshoptViews[i];
    }
    findDracoAccessors();
    _bufferBytes = countBufferBytes();
    _decompressed.earn(_bufferBytes);
}

void Document::findDracoAccessors() {
    for (const Json& mesh : all(Collection::Meshes)) {
        for (const Json& primitive : itemsOf(memberOf(mesh, "primitives"))) {
            const Json& draco = extensionOf(primitive, "KHR_draco_mesh_compression");
            if (!draco.IsObject())
                continue;
            const int view = memberOf(draco, "bufferView").GetInt();
            // An accessor that has a view is the file's fallback, which is quicker to read.
            const auto add = [&](const Json& accessor, int attribute) {
                if (accessor.IsInt() && memberOf(all(Collection::Accessors)[accessor.GetUint()], "bufferView").IsNull())
                    _dracoPlaces[accessor.GetInt()] = {view, attribute};
            };
            _dracoMeshes[view];
            add(memberOf(primitive, "indices"), -1);
            for (const auto& attribute : memberOf(draco, "attributes").GetObject())
                add(memberOf(memberOf(primitive, "attributes"), textOf(attribute.name)), attribute.value.GetInt());
        }
    }
}

std::optional<Bytes> Document::dracoElements(int index, tinygltf::Accessor& accessor) const {
    const auto found = _dracoPlaces.find(index);
    if (found == _dracoPlaces.end())
        return {};
    const DracoPlace place = found->second;
    try {
        const DracoMesh& mesh = _dracoMeshes.at(place.view).get([&] {
            const std::span<const std::uint8_t> stream = bufferView(place.view).bytes;
            admitDecompressed(DracoMesh::statedBytes(stream));
            return DracoMesh(stream);
        });
        if (place.attribute < 0)
            accessor.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
        Bytes bytes = place.attribute < 0 ? mesh.indices() : mesh.attribute(place.attribute, accessor);
        // Encoders merge and split vertices, and some leave the accessor's count as it was.
        accessor.count = bytes.data.size() / static_cast<std::size_t>(accessor.ByteStride({}));
        return bytes;
    } catch (const Error& error) {
        throw Error("bufferViews[{}]: KHR_draco_mesh_compression: {}", place.view, error.what());
    }
}

std::optional<BufferView> Document::decompressedView(int index, const tinygltf::BufferView& view) const {
    for (const std::string_view name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        const Json& extension = extensionOf(all(Collection::BufferViews)[index], name);
        if (!extension.IsObject())
            continue;
        const auto decode = [&] {
            admitDecompressed(memberOf(extension, "count").GetUint64() * memberOf(extension, "byteStride").GetUint64());
            return decodeMeshopt(extension, buffer(memberOf(extension, "buffer").GetInt()));
        };
        try {
            return BufferView{_meshoptViews.at(index).get(decode).data, view.byteStride};
        } catch (const Error& error) {
            if (!std::holds_alternative<Bytes>(_buffers[view.buffer]))
                throw Error("bufferViews[{}]: {}: {}", index, name, error.what());
        }
    }
    return {};
}

Bytes Document::readBuffer(std::size_t index, const Container& container) const {
    if (const auto found = _supplied.find({Collection::Buffers, index}); found != _supplied.end())
        return found->second;
    const Json& buffer = all(Collection::Buffers)[index];
    const Json& uri = memberOf(buffer, "uri");
    if (!uri.IsString() && !(index == 0 && container.binary))
        throw Error("has no data: neither a uri nor a GLB binary chunk");
    const Bytes bytes = uri.IsString() ? readUri(textOf(uri), _scope) : *container.binary;
    const std::size_t length = memberOf(buffer, "byteLength").GetUint64();
    if (bytes.data.size() < length)
        throw Error("its data is cut short at {} of {} bytes", bytes.data.size(), length);
    return bytes.slice(0, length);
}

template <typename Object>
Object Document::parse(Collection collection, int index) const {
    Object object;
    if (const std::string error = parseTyped(all(collection)[index], object); !error.empty())
        throw Error("{}[{}]: {}", nameOf(collection), index, error);
    return object;
}

tinygltf::Accessor Document::accessor(int index) const {
    return parse<tinygltf::Accessor>(Collection::Accessors, index);
}

tinygltf::Material Document::material(int index) const {
    return parse<tinygltf::Material>(Collection::Materials, index);
}

tinygltf::Mesh Document::mesh(int index) const {
    return parse<tinygltf::Mesh>(Collection::Meshes, index);
}

tinygltf::Node Document::node(int index) const {
    return parse<tinygltf::Node>(Collection::Nodes, index);
}

tinygltf::Sampler Document::sampler(int index) const {
    return parse<tinygltf::Sampler>(Collection::Samplers, index);
}

tinygltf::Texture Document::texture(int index) const {
    return parse<tinygltf::Texture>(Collection::Textures, index);
}

const Bytes& Document::buffer(int index) const {
    if (const auto* failure = std::get_if<std::string>(&_buffers[index]))
        throw Error("{}", *failure);
    return std::get<Bytes>(_buffers[index]);
}

BufferView Document::bufferView(int index) const {
    const auto view = parse<tinygltf::BufferView>(Collection::BufferViews, index);
    if (const auto found = _supplied.find({Collection::BufferViews, index}); found != _supplied.end())
        return {found->second.data, view.byteStride};
    if (const std::optional<BufferView> decompressed = decompressedView(index, view))
        return *decompressed;
    const std::span<const std::uint8_t> buffer = this->buffer(view.buffer).data;
    if (view.byteOffset + view.byteLength > buffer.size())
        throw Error("bufferViews[{}]: ends at byte {}, past the {} bytes of buffers[{}]", index,
                    view.byteOffset + view.byteLength, buffer.size(), view.buffer);
    return {buffer.subspan(view.byteOffset, view.byteLength), view.byteStride, this->buffer(view.buffer).isMapped};
}

Bytes Document::image(int index) const {
    if (const auto found = _supplied.find({Collection::Images, index}); found != _supplied.end())
        return found->second;
    const Json& image = all(Collection::Images)[index];
    const Json& view = memberOf(image, "bufferView");
    const Json& uri = memberOf(image, "uri");
    if (view.IsNull() && uri.IsNull())
        throw Error("has neither a uri nor a bufferView");
    return view.IsNull() ? readUri(textOf(uri), _scope) : Bytes{{}, bufferView(view.GetInt()).bytes};
}

std::string Document::outsideBuffer() const {
    for (const auto& buffer : _buffers) {
        if (const auto* bytes = std::get_if<Bytes>(&buffer); bytes && !bytes->outsideFile.empty())
            return bytes->outsideFile;
    }
    return {};
}

std::size_t Document::countBufferBytes() const {
    std::size_t total = 0;
    for (const auto& [place, bytes] : _supplied)
        total += place.first == Collection::BufferViews ? bytes.data.size() : 0;
    DistinctBytes distinct;
    for (const auto& buffer : _buffers) {
        if (const auto* bytes = std::get_if<Bytes>(&buffer))
            distinct.add(bytes->data);
    }
    return total + distinct.total();
}

void Document::admitDecompressed(std::size_t bytes) const {
    if (!_decompressed.spend(bytes))
        throw Error("it takes the decompressed data past {} MB, far more than the buffers hold",
                    _decompressed.megabytes());
}

} // namespace osgTessera::document
