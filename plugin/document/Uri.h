#pragma once

#include "document/Bytes.h"

#include <functional>
#include <optional>

namespace osgTessera::document {

/// Where a model's URIs lead.
struct UriScope {
    std::optional<std::filesystem::path> folder; ///< the model's; a bare stream has none
    bool sandbox = false;                        ///< follow nothing outside the folder
    /// Stands in for the folder: gets a relative URI that the rules allow, and may throw.
    std::function<std::string(const std::string&)> fetch = {};
};

/// Between a relative URI and a file's name.
std::filesystem::path pathOfUri(std::string_view uri);
std::string uriOfPath(const std::filesystem::path& path);

/// The bytes of a data URI, or of a file that the rules in docs/reading.md allow.
Bytes readUri(std::string_view uri, const UriScope& scope);

} // namespace osgTessera::document
