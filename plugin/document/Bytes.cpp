#include "document/Bytes.h"

#include "document/Diagnostics.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sstream>
#include <system_error>

namespace osgTessera::document {

Bytes copyOf(const Bytes& bytes) {
    Bytes copy = ownBytes({bytes.data.begin(), bytes.data.end()});
    copy.outsideFile = bytes.outsideFile;
    return copy;
}

Bytes mapFile(const std::filesystem::path& path) {
    const auto failure = [] { return Error("cannot be read: {}", std::generic_category().message(errno)); };

    // O_NONBLOCK, so that opening a named pipe does not wait for a writer.
    int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        throw failure();
    const std::unique_ptr<int, void (*)(int*)> closer(&descriptor, [](int* open) { ::close(*open); });

    struct stat status {};
    if (::fstat(descriptor, &status) != 0)
        throw failure();
    if (!S_ISREG(status.st_mode))
        throw Error("is not a regular file");
    const auto size = static_cast<std::size_t>(status.st_size);
    // Mapping and unmapping cost more than copying this much.
    if (size < std::size_t{256} << 10) {
        const std::shared_ptr<std::uint8_t[]> bytes(new std::uint8_t[size]);
        const ssize_t count = ::read(descriptor, bytes.get(), size);
        if (count < 0)
            throw failure();
        return {bytes, {bytes.get(), static_cast<std::size_t>(count)}};
    }

    void* address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (address == MAP_FAILED)
        throw failure();
    return {std::shared_ptr<void>(address, [size](void* mapped) { ::munmap(mapped, size); }),
            {static_cast<const std::uint8_t*>(address), size},
            {},
            true};
}

void releaseMapped(std::span<const std::uint8_t> bytes) {
    const std::size_t intoPage =
        reinterpret_cast<std::uintptr_t>(bytes.data()) % static_cast<std::size_t>(::getpagesize());
    ::madvise(const_cast<std::uint8_t*>(bytes.data()) - intoPage, bytes.size() + intoPage, MADV_DONTNEED);
}

Bytes readStream(std::istream& stream) {
    std::ostringstream copy;
    copy << stream.rdbuf();
    return ownText(std::move(copy).str());
}

void DistinctBytes::add(std::span<const std::uint8_t> data) {
    const std::string_view text(reinterpret_cast<const char*>(data.data()), data.size());
    if (_seen.emplace(data.size(), std::hash<std::string_view>()(text.substr(text.size() / 2, 1024))).second)
        _total += data.size();
}

} // namespace osgTessera::document
