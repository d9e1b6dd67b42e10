#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <vector>

namespace osgTessera::document {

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

    /// While no other thread is asking.
    const std::optional<Value>& made() const { return _value; }

private:
    std::mutex _mutex;
    std::optional<Value> _value;
};

/// By their place in the list, plus `offset`.
template <typename Value>
std::map<int, Value> madeValues(const std::vector<Lazy<Value>>& list, int offset = 0) {
    std::map<int, Value> values;
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (list[i].made())
            values.emplace_hint(values.end(), static_cast<int>(i) + offset, *list[i].made());
    }
    return values;
}

template <typename Value>
void setValues(std::vector<Lazy<Value>>& list, const std::map<int, Value>& values, int offset = 0) {
    for (const auto& entry : values)
        list[entry.first - offset].get([&entry] { return entry.second; });
}

} // namespace osgTessera::document
