#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <set>
#include <span>
#include <string_view>
#include <vector>

namespace osgTessera::document {

/// A range of bytes that keeps its storage alive.
struct Bytes {
    std::shared_ptr<const void> owner;
    std::span<const std::uint8_t> data;
    /// The file that they came from, if it lies outside the model's folder. Such bytes are not to be copied unasked.
    std::string outsideFile = {};
    bool isMapped = false;

    Bytes slice(std::size_t offset, std::size_t length) const {
        return {owner, data.subspan(offset, length), outsideFile, isMapped};
    }
    std::string_view text() const { return {reinterpret_cast<const char*>(data.data()), data.size()}; }
};

/// Takes over a vector or a string.
template <typename Elements>
Bytes ownElements(Elements elements) {
    auto owner = std::make_shared<const Elements>(std::move(elements));
    return {owner, {reinterpret_cast<const std::uint8_t*>(owner->data()), owner->size() * sizeof(*owner->data())}};
}
inline Bytes ownBytes(std::vector<std::uint8_t> bytes) {
    return ownElements(std::move(bytes));
}
inline Bytes ownText(std::string text) {
    return ownElements(std::move(text));
}
Bytes copyOf(const Bytes& bytes);

/// Maps a regular file, or reads a small one. Whatever outlives the load must be copied out, since the file can change
/// on disk.
Bytes mapFile(const std::filesystem::path& path);

/// Takes part of a mapped file out of this process's memory. It comes back if it is read again.
void releaseMapped(std::span<const std::uint8_t> bytes);

Bytes readStream(std::istream& stream);

/// Adds up the sizes of data, and counts once what a file names many times.
class DistinctBytes {
public:
    void add(std::span<const std::uint8_t> data);
    std::size_t total() const { return _total; }

private:
    std::set<std::pair<std::size_t, std::size_t>> _seen; ///< the size, and the hash of a sample
    std::size_t _total = 0;
};

} // namespace osgTessera::document
