#include "document/Container.h"

#include "document/Diagnostics.h"
#include "document/Json.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace osgTessera::document {
namespace {

constexpr std::size_t headerSize = 12;
constexpr std::size_t chunkHeaderSize = 8;

std::size_t wordAt(const Bytes& file, std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, file.data.data() + offset, sizeof word);
    return word;
}

Container splitGlb(const Bytes& file) {
    if (file.data.size() < headerSize + chunkHeaderSize)
        throw Error("GLB header: the file is cut short at {} bytes", file.data.size());
    if (const std::size_t version = wordAt(file, 4); version != 2)
        throw Error("GLB header: this is glTF {}.0, and only glTF 2 is read", version);
    const std::size_t length = wordAt(file, 8);
    if (length > file.data.size())
        throw Error("GLB header: the file is cut short at {} of {} bytes", file.data.size(), length);

    Container container;
    std::size_t chunk = 0;
    for (std::size_t offset = headerSize; offset + chunkHeaderSize <= length; ++chunk) {
        const std::size_t size = wordAt(file, offset);
        const std::string_view type = file.text().substr(offset + 4, 4);
        offset += chunkHeaderSize;
        if (size > length - offset)
            throw Error("GLB chunk {}: its {} bytes run past the end of the file", chunk, size);
        if (chunk == 0 && type == "JSON")
            container.json = file.slice(offset, size);
        else if (type == std::string_view("BIN\0", 4) && !container.binary)
            container.binary = file.slice(offset, size);
        else
            container.otherChunks.push_back(file.slice(offset - chunkHeaderSize, size + chunkHeaderSize));
        offset += size;
    }
    if (container.json.data.empty())
        throw Error("GLB chunk 0: it must hold the JSON");
    return container;
}

std::optional<std::array<double, 3>> centerIn(const Bytes& featureText, const Bytes& featureBytes) {
    if (featureText.text().find("RTC_CENTER") == std::string_view::npos)
        return {};
    const JsonTree table(featureText.text());
    const Json& stated = memberOf(table.root(), "RTC_CENTER");
    const Json& offset = memberOf(stated, "byteOffset");
    std::array<double, 3> center{NAN, NAN, NAN};
    for (std::size_t i = 0; i < 3; ++i) {
        if (itemsOf(stated).size() == 3)
            center[i] = numberOf(itemsOf(stated)[i], NAN);
        else if (offset.IsUint() && offset.GetUint() + 3 * sizeof(float) <= featureBytes.data.size())
            center[i] =
                std::bit_cast<float>(static_cast<std::uint32_t>(wordAt(featureBytes, offset.GetUint() + 4 * i)));
        if (!(std::abs(center[i]) < 1e30))
            throw Error("b3dm feature table: RTC_CENTER must be three numbers");
    }
    return center;
}

Container splitTile(const Bytes& file) {
    constexpr std::size_t tileHeaderSize = 28;
    if (file.data.size() < tileHeaderSize)
        throw Error("b3dm header: the file is cut short at {} bytes", file.data.size());
    // The lengths of the feature table's JSON and bytes, and of the batch table's. Two headers from before 3D Tiles 1.0
    // are shorter, so that one of their lengths is the start of some text, which reads as hundreds of megabytes.
    std::array<std::size_t, 4> sizes{wordAt(file, 12), wordAt(file, 16), wordAt(file, 20), wordAt(file, 24)};
    std::size_t offset = tileHeaderSize;
    if (constexpr std::size_t text = 0x22000000; sizes[2] >= text || sizes[3] >= text) {
        offset = sizes[2] >= text ? 20 : 24;
        sizes = {0, 0, offset == 20 ? 0 : sizes[0], sizes[1]};
    }
    const std::size_t start = offset + sizes[0] + sizes[1] + sizes[2] + sizes[3];
    if (start > file.data.size() || !file.text().substr(start).starts_with("glTF"))
        throw Error("b3dm header: there is no GLB after its tables, at byte {}", start);
    Container container = splitGlb(file.slice(start, file.data.size() - start));
    container.center = centerIn(file.slice(offset, sizes[0]), file.slice(offset + sizes[0], sizes[1]));
    container.hasBatchTable = sizes[2] + sizes[3] > 0;
    return container;
}

} // namespace

Container splitContainer(const Bytes& file) {
    const std::string_view text = file.text();
    if (text.empty())
        throw Error("the file is empty");
    if (text.starts_with("version https://git-lfs"))
        throw Error("this is a Git LFS pointer, not the model; run `git lfs pull`");
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw Error("the file is UTF-16, and glTF must be saved as UTF-8");

    Container container = text.starts_with("glTF")   ? splitGlb(file)
                          : text.starts_with("b3dm") ? splitTile(file)
                                                     : Container{file, {}, {}};
    if (container.json.text().starts_with("\xEF\xBB\xBF"))
        container.json.data = container.json.data.subspan(3);
    return container;
}

} // namespace osgTessera::document
