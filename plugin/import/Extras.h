#pragma once

#include "document/Diagnostics.h"
#include "document/Json.h"

#include <osgTessera/Region.h>
#include <osgTessera/Settings.h>

#include <osg/UserDataContainer>

#include <optional>

namespace osgTessera::import {

inline constexpr int settingsVersion = 1;
/// A user value on a user value that is JSON text, so that the writer can tell it from a string that looks the same.
inline constexpr const char* jsonMark = "osgTessera.json";

/// The description that keeps a childless transform from the Optimizer.
inline constexpr const char* keepDescription = "glTF node";

/// Sets a user value on `target` for each of the extras of a glTF object. Objects, arrays and integers too wide for a
/// double become their JSON text. Extras that are not an object, or that have more than 10,000 members, become
/// one value, "extras". Returns the cost, in bytes or in as much work.
std::size_t copyExtras(const document::Json& object, osg::Object& target);

/// The settings in a node's `extras.osgTessera`. A bad value warns, and is left unset.
Settings storedSettings(const document::Json& node, int index, document::Warnings& warnings);

/// The node's `extras.osgTessera.region`, for each of the file's primitives. A malformed one warns, and is ignored.
std::optional<Region> storedRegion(const document::Json& node, int index, document::Warnings& warnings);

/// Warns if the file's settings are in a format that is newer than ours.
void checkSettingsVersion(const document::Json& root, document::Warnings& warnings);

} // namespace osgTessera::import
