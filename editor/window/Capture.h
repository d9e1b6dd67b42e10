#pragma once

#include "editor/viewport/Viewport.h"

namespace osgTessera::editor {

/// Asks for a file and a size, and draws the model in the background as `tessera render` does, from the viewport's
/// camera and with its views.
void capture(Document& document, Viewport& viewport, bool isSequence);

} // namespace osgTessera::editor
