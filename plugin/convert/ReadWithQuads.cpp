#include <osgTessera/Tessellation.h>

#include <osgDB/Registry>

namespace osgTessera {

osgDB::ReaderWriter::ReadResult readWithQuads(const std::string& file, const osgDB::Options* options) {
    using osgDB::Options;
    const osg::ref_ptr<Options> inner = options ? options->cloneOptions() : new Options;
    // The OBJ reader would turn quads into triangles.
    inner->setOptionString(inner->getOptionString() + " noTriStripPolygons");
    inner->setObjectCacheHint(Options::CacheHintOptions(inner->getObjectCacheHint() & ~Options::CACHE_NODES));
    return osgDB::Registry::instance()->readNode(file, inner.get());
}

} // namespace osgTessera
