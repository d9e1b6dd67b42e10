#pragma once

#include <mutex>
#include <optional>

namespace osgTessera::import {

/// A value made by the first thread that asks for it.
template <typename Value>
class Lazy {
public:
    template <typename Make>
    const Value& get(Make make) {
        const std::scoped_lock lock(_mutex);
        if (!_value)
            _value = make();
        return *_value;
    }

private:
    std::mutex _mutex;
    std::optional<Value> _value;
};

} // namespace osgTessera::import
