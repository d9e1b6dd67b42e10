#include "export/LodLevels.h"

#include "scene/Coverage.h"

#include <algorithm>
#include <set>

namespace osgTessera::exporting {

std::vector<LodLevel> levelsOf(const osg::LOD& lod) {
    const unsigned count = std::min(lod.getNumChildren(), lod.getNumRanges());
    std::set<float> bounds;
    for (unsigned i = 0; i < count; ++i)
        bounds.insert({lod.getMinRange(i), lod.getMaxRange(i)});
    const bool isByDistance = lod.getRangeMode() == osg::LOD::DISTANCE_FROM_EYE_POINT;
    std::vector<float> steps(bounds.begin(), bounds.end());
    if (!isByDistance)
        std::ranges::reverse(steps);

    std::vector<LodLevel> levels;
    for (std::size_t step = 1; step < steps.size(); ++step) {
        const double size = isByDistance ? lod.getBound().radius() / (scene::halfHeightAtUnitDistance * steps[step])
                                         : steps[step] / scene::coveredScreenPixels;
        LodLevel level{{}, size > 1e-9 ? std::min(size * size, 1.0) : 0};
        const auto [low, high] = std::minmax(steps[step - 1], steps[step]);
        for (unsigned i = 0; i < count; ++i) {
            if (lod.getMinRange(i) <= low && high <= lod.getMaxRange(i))
                level.children.push_back(i);
        }
        if (!levels.empty() || !level.children.empty())
            levels.push_back(std::move(level));
    }
    return levels;
}

} // namespace osgTessera::exporting
