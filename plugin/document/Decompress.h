#pragma once

#include "document/Bytes.h"
#include "document/Json.h"

#include <tiny_gltf.h>

namespace draco {
class Mesh;
}

// Each of these throws Error.

namespace osgTessera::document {

/// A view's bytes, given its meshopt extension and the buffer which that names.
Bytes decodeMeshopt(const Json& extension, const Bytes& buffer);

/// One KHR_draco_mesh_compression stream.
class DracoMesh {
public:
    explicit DracoMesh(std::span<const std::uint8_t> stream);
    /// About what decoding will take, by the stream's header.
    static std::size_t statedBytes(std::span<const std::uint8_t> stream);

    /// Tightly packed, in the accessor's own type.
    Bytes attribute(int id, const tinygltf::Accessor& accessor) const;
    /// A list of triangles, in 32 bits.
    Bytes indices() const;

private:
    std::shared_ptr<const draco::Mesh> _mesh;
};

} // namespace osgTessera::document
