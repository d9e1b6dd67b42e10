#pragma once

#include "document/Document.h"

#include <osgTessera/Read.h>

namespace osgTessera::import {

/// Builds one scene's graph, and fills `root` and `nodes` of the result. Throws document::Error.
ReadResult importScene(const document::Document& document, const ReadOptions& options, document::Warnings& warnings);

} // namespace osgTessera::import
