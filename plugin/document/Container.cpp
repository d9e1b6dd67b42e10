#include "document/Container.h"

#include "document/Diagnostics.h"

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

} // namespace

Container splitContainer(const Bytes& file) {
    const std::string_view text = file.text();
    if (text.empty())
        throw Error("the file is empty");
    if (text.starts_with("version https://git-lfs"))
        throw Error("this is a Git LFS pointer, not the model; run `git lfs pull`");
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw Error("the file is UTF-16, and glTF must be saved as UTF-8");

    Container container = text.starts_with("glTF") ? splitGlb(file) : Container{file, {}, {}};
    if (container.json.text().starts_with("\xEF\xBB\xBF"))
        container.json.data = container.json.data.subspan(3);
    return container;
}

} // namespace osgTessera::document
