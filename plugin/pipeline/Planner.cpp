#include "pipeline/Planner.h"

#include "pipeline/Refinement.h"

#include <numbers>

namespace osgTessera::pipeline {
namespace {

/// At this, no face is divided any more.
constexpr float greatestPressure = 1e6f;
constexpr float pressureStep = std::numbers::sqrt2_v<float>;

/// The factor, in whole steps, for bytes that are `excess` times too many. Bytes fall with the pressure or, on rough
/// ground, with its square; assuming the latter never overshoots.
float stepsFor(double excess) {
    return std::pow(pressureStep, std::max(1.0f, static_cast<float>(std::ceil(std::log2(excess)))));
}

} // namespace

void Budget::startFrame() {
    // Easing one step can double the bytes, and must not bring the pressure straight back.
    if (_wanted > _limit)
        _pressure = std::min(_pressure * stepsFor(_wanted / _limit), greatestPressure);
    else if (_wanted * 2.2 < _limit)
        _pressure = _pressure < 1.5f ? 1 : _pressure / pressureStep;
    _limit = std::numeric_limits<double>::infinity();
    _wanted = _granted = 0;
}

void Budget::record(double limit, double wanted, double granted) {
    _limit = std::min(_limit, limit);
    _wanted += wanted;
    _granted += granted;
}

surface::Detail coarsened(surface::Detail detail, float pressure) {
    detail.pixelError *= pressure;
    if (detail.level > 0)
        detail.level = std::max(std::floor(detail.level / std::sqrt(pressure)), 1.0f);
    return detail;
}

FittedPlan fitPlan(surface::PlanRequest request, const Room& room) {
    const surface::Detail asked = request.detail;
    FittedPlan fitted;
    for (float pressure = 1;;) {
        request.detail = coarsened(asked, pressure);
        fitted.plan = std::make_shared<const surface::Plan>(surface::makePlan(request));
        fitted.bytes = 0;
        double excess = 0;
        for (std::size_t i = 0; i < fitted.plan->parts.size(); ++i) {
            const surface::SurfacePrimitive& primitive = request.surface->primitives[i];
            const surface::Part& part = fitted.plan->parts[i];
            fitted.bytes += static_cast<double>(Refinement::bytesFor(primitive, part, room.isTagged));
            excess =
                std::max(excess, static_cast<double>(Refinement::largestBufferFor(primitive, part, room.isTagged)) /
                                     static_cast<double>(room.largestBuffer));
        }
        if (pressure == 1)
            fitted.wanted = fitted.bytes;
        excess = std::max(excess, fitted.bytes / std::max(room.bytes, 1.0));
        if (excess <= 1 || pressure >= greatestPressure || request.detail.level == 1)
            return fitted;
        pressure *= stepsFor(excess);
    }
}

FittedPlan revisePlan(const FittedPlan& earlier, bool isTagged) {
    FittedPlan revised{
        std::make_shared<const surface::Plan>(surface::makePlan(earlier.plan->request, earlier.plan.get()))};
    for (std::size_t i = 0; i < revised.plan->parts.size(); ++i)
        revised.bytes += static_cast<double>(
            Refinement::bytesFor(revised.plan->request.surface->primitives[i], revised.plan->parts[i], isTagged));
    revised.wanted = earlier.wanted + revised.bytes - earlier.bytes;
    return revised;
}

} // namespace osgTessera::pipeline
