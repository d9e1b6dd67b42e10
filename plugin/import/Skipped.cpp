#include "import/Skipped.h"

#include "import/MaterialNames.h"

namespace osgTessera::import {
namespace {

using document::Collection;
using document::itemsOf;
using document::Json;
using document::memberOf;

void warnOfUnusedImages(const document::Document& document, document::Warnings& warnings) {
    std::vector<bool> isUsed(document.all(Collection::Images).size());
    const auto use = [&isUsed](const Json& holder) {
        if (const Json& source = memberOf(holder, "source"); source.IsUint() && source.GetUint() < isUsed.size())
            isUsed[source.GetUint()] = true;
    };
    for (const Json& material : isUsed.empty() ? std::span<const Json>() : document.all(Collection::Materials)) {
        for (const MapName& map : mapNames()) {
            const Json& index = memberOf(memberOf(holderIn(material, map.holder), map.name), "index");
            if (!index.IsUint())
                continue;
            const Json& texture = document.all(Collection::Textures)[index.GetUint()];
            use(texture);
            if (const Json& extensions = memberOf(texture, "extensions"); extensions.IsObject()) {
                for (const auto& extension : extensions.GetObject())
                    use(extension.value);
            }
        }
    }
    if (const auto count = std::count(isUsed.begin(), isUsed.end(), false); count > 0)
        warnings.add("images[{}]{}: no material uses {}",
                     std::find(isUsed.begin(), isUsed.end(), false) - isUsed.begin(),
                     count > 1 ? fmt::format(" and {} more", count - 1) : "", count > 1 ? "them" : "it");
}

} // namespace

void warnOfWhatIsSkipped(const document::Document& document, document::Warnings& warnings) {
    bool readsAll = true;
    for (const Json& name : itemsOf(memberOf(document.root(), "extensionsUsed"))) {
        if (document::isSupportedExtension(document::textOf(name)))
            continue;
        readsAll = false;
        if (!document::isMetadataExtension(document::textOf(name)))
            warnings.add("extensionsUsed: {} is not read, and the model draws without it", document::textOf(name));
    }
    // Another extension may use an image, and baking leaves height maps behind on purpose.
    if (readsAll && memberOf(memberOf(memberOf(document.root(), "asset"), "extras"), "osgTessera").IsNull())
        warnOfUnusedImages(document, warnings);
}

} // namespace osgTessera::import
