#include <osgTessera/Model.h>
#include <osgTessera/Read.h>

#include <osg/ValueObject>
#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>

namespace {

/// osgDB has no way to ask for a URL's bytes, but its curl plugin gives them to the reader of the name's extension. So
/// a URL gets a fragment, which is never sent, that ends in this one's.
class BytesReader : public osgDB::ReaderWriter {
public:
    static constexpr const char* extension = "tesserabytes";

    BytesReader() { supportsExtension(extension, "The files that a glTF model on a server names"); }
    const char* className() const override { return "osgTessera byte reader"; }

    using osgDB::ReaderWriter::readObject;
    ReadResult readObject(std::istream& stream, const Options*) const override {
        return new osg::StringValueObject(std::string(std::istreambuf_iterator<char>(stream), {}));
    }

    static std::string fetch(const std::string& url, const Options& given) {
        const osg::ref_ptr<Options> options = given.cloneOptions();
        options->setObjectCacheHint(Options::CACHE_NONE);
        ReadResult result = osgDB::Registry::instance()->readObject(url + "#." + extension, options.get());
        if (const auto* bytes = dynamic_cast<const osg::StringValueObject*>(result.getObject()))
            return bytes->getValue();
        throw std::runtime_error(result.statusMessage());
    }
};

/// Built once for each extension, since that is all that tells a stream's writer which form is wanted.
class ReaderWriterGltf : public osgDB::ReaderWriter {
public:
    ReaderWriterGltf() {
        supportsExtension(TESSERA_EXTENSION, isTile     ? "3D Tiles batched model (read only)"
                                             : isBinary ? "Binary glTF 2.0"
                                                        : "glTF 2.0");
        for (const osgTessera::SettingInfo& info : osgTessera::settingsTable())
            supportsOption(std::string(info.name) + "=<" + osgTessera::describeValues(info) + ">",
                           std::string(info.help));
        supportsOption("scene=<index>", "The scene to read.");
        supportsOption("variant=<name>", "The materials to show.");
        supportsOption("animation=<name or off>", "The clip that plays.");
        supportsOption("environment=<file>", "A panorama that lights the model.");
        supportsOption("sandbox", "Follows no URI out of the model's folder.");
        supportsOption("gltfZUp", "Does not turn the model between Y-up and Z-up.");
        supportsOption("gltfSkipImagery", "Reads no images.");
        supportsOption("gltfEmbed", "Writes a .gltf with its data inside it, and a stream as such a .gltf.");
        supportsOption("copyOutside", "Lets data from outside a model's folder go into what is written.");
    }

    const char* className() const override { return "osgTessera glTF reader and writer"; }

    using osgDB::ReaderWriter::readNode;
    using osgDB::ReaderWriter::readObject;
    using osgDB::ReaderWriter::writeNode;
    using osgDB::ReaderWriter::writeObject;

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
        std::optional<std::string> base;
        if (options && !options->getDatabasePathList().empty())
            base = options->getDatabasePathList().front().empty() ? "." : options->getDatabasePathList().front();
        return read(name, options, [&](osgTessera::ReadOptions ours) {
            if (base && osgDB::containsServerAddress(*base))
                ours.fetch = [&](const std::string& uri) { return BytesReader::fetch(*base + "/" + uri, *options); };
            return osgTessera::readStream(stream, name, base, ours);
        });
    }

    WriteResult writeObject(const osg::Object& object, const std::string& file, const Options* options) const override {
        return object.asNode() ? writeNode(*object.asNode(), file, options) : WriteResult::FILE_NOT_HANDLED;
    }
    WriteResult writeObject(const osg::Object& object, std::ostream& stream, const Options* options) const override {
        return object.asNode() ? writeNode(*object.asNode(), stream, options) : WriteResult::FILE_NOT_HANDLED;
    }

    WriteResult writeNode(const osg::Node& node, const std::string& file, const Options* options) const override {
        if (!acceptsExtension(osgDB::getLowerCaseFileExtension(file)))
            return WriteResult::FILE_NOT_HANDLED;
        return write(node, file, options,
                     [&file](const osgTessera::Model& model, bool embeds, const osgTessera::Task& task) {
                         model.save(file, embeds ? osgTessera::Layout::Embedded : osgTessera::Layout::Separate, task);
                     });
    }

    WriteResult writeNode(const osg::Node& node, std::ostream& stream, const Options* options) const override {
        return write(node, "glTF stream", options,
                     [&](const osgTessera::Model& model, bool embeds, const osgTessera::Task& task) {
                         model.write(stream, isBinary && !embeds, task);
                     });
    }

private:
    static constexpr bool isBinary = std::string_view(TESSERA_EXTENSION) == "glb";
    static constexpr bool isTile = std::string_view(TESSERA_EXTENSION) == "b3dm";

    template <typename Write>
    static WriteResult write(const osg::Node& node, const std::string& name, const Options* options, Write writeWith) {
        if (isTile)
            return WriteResult::FILE_NOT_HANDLED;
        const osgTessera::Task task{.onWarning = [&name](const std::string& warning) {
            OSG_WARN << "osgTessera: " << name << ": " << warning << std::endl;
        }};
        try {
            const auto ours = osgTessera::ReadOptions::parse(options ? options->getOptionString() : "");
            writeWith(osgTessera::Model::fromScene(node, ours, task), ours.embeds, task);
            return WriteResult::FILE_SAVED;
        } catch (const std::exception& error) {
            return {std::string_view(error.what()).starts_with(name) ? error.what() : name + ": " + error.what()};
        }
    }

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

static const osgDB::RegisterReaderWriterProxy<ReaderWriterGltf> registration;
static const osgDB::RegisterReaderWriterProxy<BytesReader> bytesRegistration;
