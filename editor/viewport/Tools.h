#pragma once

#include "editor/document/Document.h"

// What a click or a stroke on the model does.

namespace osgTessera::editor {

enum class Tool : std::uint8_t { Select, Mark, Edge };

/// With `extends`, the node joins the selection or leaves it.
void selectAt(Document& document, const std::optional<Hit>& hit, bool extends);
/// Marks or unmarks the meshlets that were hit. Marking turns tessellation on where it is off.
void markMeshlets(Document& document, const std::vector<Hit>& hits, bool isMarked, int gesture);
void toggleEdge(Document& document, const Hit& hit);

} // namespace osgTessera::editor
