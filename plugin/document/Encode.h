#pragma once

#include "document/Asset.h"
#include "document/Transaction.h"

namespace osgTessera::document {

enum class Form : std::uint8_t {
    Binary,   ///< a GLB
    Embedded, ///< JSON with data URIs
    Separate, ///< JSON with side files
    AsRead,   ///< JSON, whose data stays in the kind of place that it came from
};

/// Decides where buffers and images go, writes the side files, and returns the main file. Without `files`, the form
/// must be one that needs none. Throws Error.
Pieces encode(Asset asset, Form form, Transaction* files, Warnings& warnings);

struct ImageType {
    std::string_view mimeType;
    std::string_view extension;
};

/// By content. Nothing if it is no image that glTF or an extension names.
std::optional<ImageType> imageTypeOf(std::string_view file);

} // namespace osgTessera::document
