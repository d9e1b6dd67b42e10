#include "document/Decompress.h"

#include "document/ComponentType.h"
#include "document/Diagnostics.h"

#include <draco/compression/decode.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <meshoptimizer.h>

namespace osgTessera::document {
namespace {

void applyFilter(std::string_view filter, std::vector<std::uint8_t>& bytes, std::size_t count, std::size_t stride) {
    if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    else if (filter == "QUATERNION" && stride == 8)
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    else if (filter == "EXPONENTIAL" && stride % 4 == 0)
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    else if (filter != "NONE")
        throw Error("the filter {:.20} is not read at a byteStride of {}", filter, stride);
}

} // namespace

Bytes decodeMeshopt(const Json& extension, const Bytes& buffer) {
    const auto number = [&extension](std::string_view name) -> std::size_t {
        return memberOf(extension, name).IsNull() ? 0 : memberOf(extension, name).GetUint64();
    };
    const std::size_t count = number("count");
    const std::size_t stride = number("byteStride");
    if (number("byteOffset") + number("byteLength") > buffer.data.size())
        throw Error("it ends past the {} bytes of buffers[{}]", buffer.data.size(), number("buffer"));
    const std::span<const std::uint8_t> stream = buffer.data.subspan(number("byteOffset"), number("byteLength"));

    // meshoptimizer asserts these conditions.
    const std::string_view mode = textOf(memberOf(extension, "mode"));
    if (mode == "ATTRIBUTES" ? stride % 4 != 0
                             : (stride != 2 && stride != 4) || (mode == "TRIANGLES" && count % 3 != 0))
        throw Error("{} elements of {} bytes do not suit the mode {}", count, stride, mode);
    const auto decode = mode == "ATTRIBUTES" ? meshopt_decodeVertexBuffer
                        : mode == "TRIANGLES"
                            ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
                            : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
    std::vector<std::uint8_t> bytes(count * stride);
    if (decode(bytes.data(), count, stride, stream.data(), stream.size()) != 0)
        throw Error("its stream is broken, or newer than the installed meshoptimizer");
    if (const Json& filter = memberOf(extension, "filter"); filter.IsString())
        applyFilter(textOf(filter), bytes, count, stride);
    return ownBytes(std::move(bytes));
}

std::size_t DracoMesh::statedBytes(std::span<const std::uint8_t> stream) {
    // Draco sets memory aside for the counts that follow the header, before it reads any more.
    constexpr std::size_t countsStart = 11;
    constexpr std::size_t bytesPerElement = 32;
    if (stream.size() < countsStart || stream[5] != 2 || stream[6] != 2 || stream[7] != draco::TRIANGULAR_MESH)
        throw Error("broken Draco data: it is not a mesh in version 2.2 of the format, as glTF demands");
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(stream.data() + countsStart), stream.size() - countsStart);
    draco::GeometryMetadata metadata;
    std::uint8_t traversal = 0;
    std::array<std::uint32_t, 2> counts{};
    if (((stream[10] & 0x80) != 0 && !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) ||
        (stream[8] == draco::MESH_EDGEBREAKER_ENCODING && !buffer.Decode(&traversal)) ||
        !draco::DecodeVarint(&counts[0], &buffer) || !draco::DecodeVarint(&counts[1], &buffer))
        throw Error("broken Draco data: its header is cut short");
    return bytesPerElement * (std::size_t{counts[0]} + counts[1]);
}

DracoMesh::DracoMesh(std::span<const std::uint8_t> stream) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(stream.data()), stream.size());
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok())
        throw Error("broken Draco data: {}", result.status().error_msg_string());
    _mesh = std::move(result).value();
}

Bytes DracoMesh::attribute(int id, const tinygltf::Accessor& accessor) const {
    const draco::PointAttribute* source = _mesh->GetAttributeByUniqueId(static_cast<std::uint32_t>(id));
    if (!source)
        throw Error("the Draco data has no attribute {}", id);
    const auto components =
        static_cast<std::int8_t>(tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type)));
    Bytes bytes;
    withComponentType(accessor.componentType, [&]<typename Component>(Component) {
        std::vector<Component> values(std::size_t{_mesh->num_points()} * components);
        for (draco::PointIndex point(0); point < _mesh->num_points(); ++point) {
            if (!source->ConvertValue(source->mapped_index(point), components,
                                      &values[std::size_t{point.value()} * components]))
                throw Error("Draco attribute {} does not fit its accessor's type", id);
        }
        bytes = ownElements(std::move(values));
    });
    return bytes;
}

Bytes DracoMesh::indices() const {
    std::vector<std::uint32_t> list;
    list.reserve(std::size_t{3} * _mesh->num_faces());
    for (draco::FaceIndex face(0); face < _mesh->num_faces(); ++face) {
        for (const draco::PointIndex& corner : _mesh->face(face))
            list.push_back(corner.value());
    }
    return ownElements(std::move(list));
}

} // namespace osgTessera::document
