#pragma once

#include <QIcon>

namespace osgTessera::editor {

/// "system", "light" or "dark".
void applyTheme(const QString& name);

QIcon applicationIcon();

} // namespace osgTessera::editor
