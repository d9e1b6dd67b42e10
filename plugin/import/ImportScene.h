#pragma once

#include "document/Document.h"
#include "import/MeshImporter.h"

#include <osgTessera/Read.h>

#include <functional>

namespace osgTessera::import {

/// Builds one scene's graph, and fills `root` and `nodes` of the result. Throws document::Error.
/// It takes over what `parts` holds, and leaves there all that it used.
ReadResult importScene(const document::Document& document, const ReadOptions& options, document::Warnings& warnings,
                       Imported* parts = nullptr);

/// Runs `read`, and turns what it throws and warns of into messages that start with `name`.
ReadResult readNamed(const std::string& name, const std::function<ReadResult(document::Warnings&)>& read);

} // namespace osgTessera::import
