#pragma once

#include "document/Document.h"

namespace osgTessera::import {

/// Names what the file has and the picture will lack: extensions that are not read, and images that nothing uses.
void warnOfWhatIsSkipped(const document::Document& document, document::Warnings& warnings);

} // namespace osgTessera::import
