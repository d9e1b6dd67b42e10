#pragma once

#include "export/Export.h"

namespace osgTessera::exporting {

/// A new file whose one scene is the graph. What glTF cannot hold goes to the reporter's warnings.
document::Asset exportScene(const osg::Node& root, const ReadOptions& options, edit::Reporter& reporter);

} // namespace osgTessera::exporting
