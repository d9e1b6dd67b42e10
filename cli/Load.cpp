#include "Commands.h"

#include <fmt/core.h>

namespace osgTessera::cli {

ReadResult load(const LoadRequest& request) {
    ReadResult result = readFile(request.file, request.options);
    for (const std::string& warning : result.warnings)
        fmt::print(stderr, "tessera: warning: {}\n", warning);
    if (!result.root)
        throw std::runtime_error(result.error);
    return result;
}

} // namespace osgTessera::cli
