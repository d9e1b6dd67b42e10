#pragma once

namespace osgTessera::scene {

// MSFT_lod goes by the share of the screen that a node covers, so a lens and a screen must be assumed: osgviewer's
// 30 degrees, and 1,080 pixels.
inline constexpr double halfHeightAtUnitDistance = 0.26795;
inline constexpr double coveredScreenPixels = 1080;

} // namespace osgTessera::scene
