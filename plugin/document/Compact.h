#pragma once

#include "document/Asset.h"

namespace osgTessera::document {

/// Drops the objects of ours that nothing uses any more, and brings `extensionsUsed` up to date. Only the run of our
/// objects at the end of each array is renumbered, because unknown extensions may hold the index of any other.
void compact(Asset& asset);

} // namespace osgTessera::document
