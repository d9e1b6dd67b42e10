#pragma once

#include "document/Bytes.h"

#include <functional>

namespace osgTessera::document {

/// A file's bytes, in order.
using Pieces = std::vector<Bytes>;

std::size_t sizeOf(const Pieces& pieces);

/// Writes a file and its side files, all or nothing. Side files never replace anything, and the main file is renamed
/// into place last, so a kill at any moment leaves the old model whole. A failure also removes what was written.
class Transaction {
public:
    /// `onWritten` is given each run of bytes as it is written, and may throw.
    Transaction(std::filesystem::path file, std::function<void(std::size_t)> onWritten);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    const std::filesystem::path& file() const { return _file; }
    const std::filesystem::path& folder() const { return _folder; }

    /// Returns the name, relative to the folder, that has these bytes: `wanted` unless another file has taken it.
    std::filesystem::path addSideFile(const std::filesystem::path& wanted, const Pieces& pieces);
    void commit(const Pieces& pieces);

private:
    std::filesystem::path writeTemporary(const Pieces& pieces);
    void createFolders(const std::filesystem::path& folder);

    std::filesystem::path _file;
    std::filesystem::path _folder;
    std::function<void(std::size_t)> _onWritten;
    std::vector<std::filesystem::path> _created;
};

} // namespace osgTessera::document
