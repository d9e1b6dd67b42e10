#pragma once

#include "editor/window/Files.h"

namespace osgTessera::editor {

/// What the window shows before a model is open.
QWidget* createWelcome(Files& files);

} // namespace osgTessera::editor
