#include <osgTessera/Read.h>
#include <osgTessera/Tessellation.h>

#include <osgDB/FileNameUtils>
#include <osgDB/Registry>

namespace {

/// Reads model.obj.tessera as model.obj, converted so that it tessellates.
class ReaderWriterTessera : public osgDB::ReaderWriter {
public:
    ReaderWriterTessera() { supportsExtension("tessera", "Any model, tessellated by the options of the glTF plugin"); }

    const char* className() const override { return "osgTessera pseudo-loader"; }

    using osgDB::ReaderWriter::readNode;
    using osgDB::ReaderWriter::readObject;

    ReadResult readObject(const std::string& file, const Options* options) const override {
        return readNode(file, options);
    }

    ReadResult readNode(const std::string& file, const Options* options) const override {
        if (!acceptsExtension(osgDB::getLowerCaseFileExtension(file)))
            return ReadResult::FILE_NOT_HANDLED;

        osgTessera::Settings settings;
        try {
            settings = osgTessera::ReadOptions::parse(options ? options->getOptionString() : "").settings;
        } catch (const std::invalid_argument& error) {
            return {file + ": option " + error.what()};
        }
        ReadResult result = osgTessera::readWithQuads(osgDB::getNameLessExtension(file), options);
        if (!result.validNode())
            return result;

        const osg::ref_ptr<osg::Group> root = new osg::Group;
        root->addChild(result.getNode());
        osgTessera::setOwnSettings(*root, settings);
        for (const std::string& warning : osgTessera::convertSubgraph(*root)) {
            OSG_WARN << "osgTessera: " << file << ": " << warning << std::endl;
        }
        return root.get();
    }
};

} // namespace

REGISTER_OSGPLUGIN(tessera, ReaderWriterTessera)
