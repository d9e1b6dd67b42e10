#pragma once

#include "document/Asset.h"

#include <osgTessera/Region.h>
#include <osgTessera/Settings.h>

// A node's `extras.osgTessera`.

namespace osgTessera::edit {

Settings settingsOf(const document::Asset& asset, int node);
std::optional<Region> regionOf(const document::Asset& asset, int node);

/// These touch only the keys whose value changes, and give the file its format version.
void storeSettings(document::Asset& asset, int node, const Settings& settings);
void storeRegion(document::Asset& asset, int node, const std::optional<Region>& region);

/// Joins consecutive marked faces.
std::vector<FaceRun> runsOf(const std::vector<bool>& isMarked);
std::vector<bool> marksOf(std::span<const FaceRun> runs, std::size_t faceCount);

} // namespace osgTessera::edit
