#include <osgTessera/Read.h>

#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>

namespace {

class ReaderWriterGltf : public osgDB::ReaderWriter {
public:
    ReaderWriterGltf() {
        supportsExtension("gltf", "glTF 2.0");
        supportsExtension("glb", "Binary glTF 2.0");
        for (const osgTessera::SettingInfo& info : osgTessera::settingsTable())
            supportsOption(std::string(info.name) + "=<" + osgTessera::describeValues(info) + ">",
                           std::string(info.help));
        supportsOption("scene=<index>", "The scene to read.");
        supportsOption("sandbox", "Follows no URI out of the model's folder.");
        supportsOption("gltfZUp", "Does not turn the model from Y-up to Z-up.");
        supportsOption("gltfSkipImagery", "Reads no images.");
    }

    const char* className() const override { return "osgTessera glTF reader"; }

    using osgDB::ReaderWriter::readNode;
    using osgDB::ReaderWriter::readObject;

    ReadResult readObject(const std::string& file, const Options* options) const override {
        return readNode(file, options);
    }

    ReadResult readObject(std::istream& stream, const Options* options) const override {
        return readNode(stream, options);
    }

    ReadResult readNode(const std::string& file, const Options* options) const override {
        // A URL is left to the plugin that fetches it, which hands back a stream.
        if (!acceptsExtension(osgDB::getLowerCaseFileExtension(file)) || osgDB::containsServerAddress(file))
            return ReadResult::FILE_NOT_HANDLED;
        const std::string path = osgDB::findDataFile(file, options);
        if (path.empty())
            return ReadResult::FILE_NOT_FOUND;
        return read(file, options,
                    [&path](const osgTessera::ReadOptions& ours) { return osgTessera::readFile(path, ours); });
    }

    ReadResult readNode(std::istream& stream, const Options* options) const override {
        std::string name = options ? options->getPluginStringData("STREAM_FILENAME") : "";
        if (name.empty())
            name = "glTF stream";
        std::optional<std::filesystem::path> folder;
        if (options && !options->getDatabasePathList().empty()) {
            const std::string& first = options->getDatabasePathList().front();
            if (!osgDB::containsServerAddress(first))
                folder = first.empty() ? "." : first;
        }
        return read(name, options, [&](const osgTessera::ReadOptions& ours) {
            return osgTessera::readStream(stream, name, folder, ours);
        });
    }

private:
    template <typename Read>
    static ReadResult read(const std::string& name, const Options* options, Read readWith) {
        osgTessera::ReadOptions ours;
        try {
            ours = osgTessera::ReadOptions::parse(options ? options->getOptionString() : "");
        } catch (const std::invalid_argument& error) {
            return {name + ": option " + error.what()};
        }
        const osgTessera::ReadResult result = readWith(ours);
        for (const std::string& warning : result.warnings) {
            OSG_WARN << "osgTessera: " << warning << std::endl;
        }
        return result.root ? ReadResult(result.root.get()) : ReadResult(result.error);
    }
};

} // namespace

REGISTER_OSGPLUGIN(gltf, ReaderWriterGltf)
