#include "document/Document.h"

#include "document/Check.h"
#include "document/TypedParser.h"

namespace osgTessera::document {

Document::Document(const Container& container, UriScope scope, SuppliedBytes supplied, Warnings& warnings)
    : _tree(container.json.text()), _scope(std::move(scope)), _supplied(std::move(supplied)),
      _hasBinaryChunk(container.binary) {
    checkDocument(_tree.root(), warnings);
    for (std::size_t i = 0; i < _collections.size(); ++i)
        _collections[i] = itemsOf(memberOf(root(), collectionNames[i]));

    for (std::size_t i = 0; i < all(Collection::Buffers).size(); ++i) {
        try {
            _buffers.emplace_back(readBuffer(i, container));
        } catch (const Error& error) {
            _buffers.emplace_back(fmt::format("buffers[{}]: {}", i, error.what()));
        }
    }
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
    const std::span<const std::uint8_t> buffer = this->buffer(view.buffer).data;
    if (view.byteOffset + view.byteLength > buffer.size())
        throw Error("bufferViews[{}]: ends at byte {}, past the {} bytes of buffers[{}]", index,
                    view.byteOffset + view.byteLength, buffer.size(), view.buffer);
    return {buffer.subspan(view.byteOffset, view.byteLength), view.byteStride};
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

std::size_t Document::bufferBytes() const {
    std::size_t total = 0;
    for (const auto& [place, bytes] : _supplied)
        total += place.first == Collection::BufferViews ? bytes.data.size() : 0;
    for (const auto& buffer : _buffers) {
        if (const auto* bytes = std::get_if<Bytes>(&buffer))
            total += bytes->data.size();
    }
    return total;
}

} // namespace osgTessera::document
