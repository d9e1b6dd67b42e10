#pragma once

#include <osgDB/ReaderWriter>

namespace osgTessera::convert {

/// Reads any format through osgDB, with its quads whole, as a graph that the caller may change.
osgDB::ReaderWriter::ReadResult readForeign(const std::string& file, const osgDB::Options* options);

} // namespace osgTessera::convert
