#include <osgTessera/Read.h>

#include "import/ImportScene.h"

namespace osgTessera {

ReadResult import::readNamed(const std::string& name, const std::function<ReadResult(document::Warnings&)>& read) {
    ReadResult result;
    document::Warnings warnings;
    try {
        result = read(warnings);
    } catch (const std::bad_alloc&) {
        result.error = fmt::format("{}: there is not enough memory to load it", name);
    } catch (const std::exception& error) {
        result.error = fmt::format("{}: {}", name, error.what());
    }
    for (const std::string& warning : warnings.take())
        result.warnings.push_back(fmt::format("{}: {}", name, warning));
    return result;
}

namespace {

template <typename LoadBytes>
ReadResult read(LoadBytes loadBytes, const std::string& name, const std::optional<std::filesystem::path>& folder,
                const ReadOptions& options) {
    return import::readNamed(name, [&](document::Warnings& warnings) {
        const document::Document document(document::splitContainer(loadBytes()),
                                          {folder, options.sandbox, options.fetch}, {}, warnings);
        return import::importScene(document, options, warnings);
    });
}

} // namespace

ReadResult readFile(const std::filesystem::path& file, const ReadOptions& options) {
    return read([&file] { return document::mapFile(file); }, file.string(),
                file.has_parent_path() ? file.parent_path() : ".", options);
}

ReadResult readStream(std::istream& stream, const std::string& name, const std::optional<std::filesystem::path>& folder,
                      const ReadOptions& options) {
    return read([&stream] { return document::readStream(stream); }, name, folder, options);
}

} // namespace osgTessera
