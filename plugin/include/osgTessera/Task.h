#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace osgTessera {

/// How long work reports. Calls come one at a time, but from any thread.
struct Task {
    /// Gets the step in hand, and the share of it that is done. Returning false makes the work throw Cancelled.
    std::function<bool(std::string_view step, double share)> onProgress = {};
    /// Gets "object: cause" for what the work skipped or could not keep. Without it, OSG's log does.
    std::function<void(const std::string& warning)> onWarning = {};
};

class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("cancelled") {}
};

} // namespace osgTessera
