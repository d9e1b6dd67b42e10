#pragma once

#include "pipeline/Request.h"

namespace osgTessera::pipeline {

/// Shares one context's memory budget among all that it draws. When they ask for too much, all get coarser alike.
class Budget {
public:
    /// Ends the last frame's account.
    void startFrame();

    /// What every pixel error is multiplied by, and every squared level divided by.
    float pressure() const { return _pressure; }
    double remaining(double limit) const { return limit - _granted; }
    double limit() const { return _limit; }

    /// `wanted` is at the present pressure; `granted` is less if that did not fit.
    void record(double limit, double wanted, double granted);

private:
    float _pressure = 1;
    double _limit = std::numeric_limits<double>::infinity();
    double _wanted = 0;
    double _granted = 0;
};

struct FittedPlan {
    std::shared_ptr<const surface::Plan> plan;
    double wanted = 0; ///< the bytes of the plan as it was asked for
    double bytes = 0;
};

/// What a plan's stored geometry must fit.
struct Room {
    double bytes;
    std::size_t largestBuffer;
    bool isTagged;
};

surface::Detail coarsened(surface::Detail detail, float pressure);

/// Makes the plan, and makes it again with less detail until it fits or no face is divided.
FittedPlan fitPlan(surface::PlanRequest request, const Room& room);
/// The same plan for newer heights. If that takes too much, the next frame's budget sees to it.
FittedPlan revisePlan(const FittedPlan& earlier, bool isTagged);

} // namespace osgTessera::pipeline
