#include "document/Transaction.h"

#include "document/Diagnostics.h"

#include <libdeflate.h>

#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <random>
#include <unistd.h>

namespace osgTessera::document {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t bytesPerWrite = std::size_t{8} << 20;

void check(bool hasSucceeded) {
    if (!hasSucceeded)
        throw std::system_error(errno, std::generic_category());
}

bool holds(const fs::path& file, const Pieces& pieces) {
    std::error_code error;
    if (fs::file_size(file, error) != sizeOf(pieces) || ::access(file.c_str(), R_OK) != 0)
        return false;
    const Bytes bytes = mapFile(file);
    std::string_view rest = bytes.text();
    for (const Bytes& piece : pieces) {
        if (!rest.starts_with(piece.text()))
            return false;
        rest.remove_prefix(piece.data.size());
    }
    return true;
}

/// "a.bin" and "a~0123abcd.bin" both become "a~" and a checksum of the new bytes, so that names do not grow.
fs::path freshName(const fs::path& wanted, const Pieces& pieces, std::uint32_t attempt) {
    std::uint32_t sum = attempt;
    for (const Bytes& piece : pieces)
        sum = piece.data.empty() ? sum : libdeflate_crc32(sum, piece.data.data(), piece.data.size());
    std::string stem = wanted.stem();
    if (stem.size() > 9 && stem[stem.size() - 9] == '~')
        stem.resize(stem.size() - 9);
    return wanted.parent_path() / fmt::format("{}~{:08x}{}", stem, sum, wanted.extension().string());
}

} // namespace

std::size_t sizeOf(const Pieces& pieces) {
    std::size_t size = 0;
    for (const Bytes& piece : pieces)
        size += piece.data.size();
    return size;
}

Transaction::Transaction(fs::path file, std::function<void(std::size_t)> onWritten)
    : _file(std::move(file)), _onWritten(std::move(onWritten)) {
    std::error_code error;
    _folder = fs::canonical(fs::absolute(_file).parent_path(), error);
    if (error)
        throw std::system_error(error);
    if (fs::exists(_file) && !fs::is_regular_file(_file))
        throw Error("is not a regular file");
    // A rename would replace even a file that its owner has made read-only.
    check(!fs::exists(_file) || ::access(_file.c_str(), W_OK) == 0);
}

Transaction::~Transaction() {
    std::error_code ignored;
    for (; !_created.empty(); _created.pop_back())
        fs::remove(_created.back(), ignored);
}

fs::path Transaction::writeTemporary(const Pieces& pieces) {
    fs::path path = _folder / fmt::format(".tessera-{:08x}.tmp", std::random_device()());
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "wbxe"), std::fclose);
    check(stream != nullptr);
    _created.push_back(path);
    for (const Bytes& piece : pieces) {
        for (std::size_t done = 0; done < piece.data.size(); done += bytesPerWrite) {
            const std::size_t size = std::min(bytesPerWrite, piece.data.size() - done);
            check(std::fwrite(&piece.data[done], 1, size, stream.get()) == size);
            _onWritten(size);
        }
    }
    check(std::fflush(stream.get()) == 0 && ::fsync(::fileno(stream.get())) == 0);
    return path;
}

void Transaction::createFolders(const fs::path& folder) {
    if (fs::exists(folder))
        return;
    createFolders(folder.parent_path());
    fs::create_directory(folder);
    _created.push_back(folder);
}

fs::path Transaction::addSideFile(const fs::path& wanted, const Pieces& pieces) {
    const auto isInside = [this](const fs::path& name) {
        std::error_code error;
        const fs::path target = fs::weakly_canonical(_folder / name, error);
        return !error && *target.lexically_relative(_folder).begin() != "..";
    };
    // A name that leads out of the folder, by itself or through a link, loses its path.
    const fs::path normal = wanted.lexically_normal();
    const fs::path first = *normal.begin() != ".." && isInside(normal) ? normal : normal.filename();
    fs::path name = first;
    for (std::uint32_t attempt = 0; name == _file.filename() || fs::exists(fs::symlink_status(_folder / name));
         ++attempt) {
        if (name != _file.filename() && isInside(name) && holds(_folder / name, pieces))
            return name;
        name = freshName(first, pieces, attempt);
    }

    const fs::path temporary = writeTemporary(pieces);
    createFolders((_folder / name).parent_path());
    // Claiming the name first means that a file which another program has just made is not replaced.
    const int claim = ::open((_folder / name).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    check(claim >= 0);
    ::close(claim);
    _created.push_back(_folder / name);
    fs::rename(temporary, _folder / name);
    return name;
}

void Transaction::commit(const Pieces& pieces) {
    const fs::path temporary = writeTemporary(pieces);
    if (fs::exists(_file))
        fs::permissions(temporary, fs::status(_file).permissions());
    fs::rename(temporary, _file);
    _created.clear();
}

} // namespace osgTessera::document
