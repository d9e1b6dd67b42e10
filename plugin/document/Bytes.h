#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace osgTessera::document {

/// A range of bytes that keeps its storage alive.
struct Bytes {
    std::shared_ptr<const void> owner;
    std::span<const std::uint8_t> data;

    Bytes slice(std::size_t offset, std::size_t length) const { return {owner, data.subspan(offset, length)}; }
    std::string_view text() const { return {reinterpret_cast<const char*>(data.data()), data.size()}; }
};

Bytes ownBytes(std::vector<std::uint8_t> bytes);

/// Maps a regular file. Whatever outlives the load must be copied out, since the file can change on disk.
Bytes mapFile(const std::filesystem::path& path);

Bytes readStream(std::istream& stream);

} // namespace osgTessera::document
