#pragma once

#include <osg/LOD>

namespace osgTessera::exporting {

struct LodLevel {
    std::vector<unsigned> children;
    double leastCoverage; ///< the share of the screen below which the next level takes over
};

/// What a LOD shows at each distance, nearest first. A child whose range spans several levels is in each.
std::vector<LodLevel> levelsOf(const osg::LOD& lod);

} // namespace osgTessera::exporting
