#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

namespace osgTessera::document {

/// A fault in a file, as "object: cause". The caller that knows the file's name puts it in front.
class Error : public std::runtime_error {
public:
    template <typename... Arguments>
    explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
        : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

/// An output would hold data from a file outside the model's folder, which the user has not allowed.
class OutsideError : public Error {
public:
    explicit OutsideError(const std::string& file)
        : Error("\"{}\" lies outside the model's folder, and is copied only if you allow it (--copy-outside, or the "
                "option copyOutside)",
                file) {}
};

/// Faults that a load survives. Any thread may add one.
class Warnings {
public:
    template <typename... Arguments>
    void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        const std::scoped_lock lock(_mutex);
        _messages.push_back(fmt::format(format, std::forward<Arguments>(arguments)...));
    }

    /// Each message once, in an order that does not depend on thread timing.
    std::vector<std::string> take() {
        const std::scoped_lock lock(_mutex);
        std::ranges::sort(_messages);
        _messages.erase(std::unique(_messages.begin(), _messages.end()), _messages.end());
        return std::move(_messages);
    }

private:
    std::mutex _mutex;
    std::vector<std::string> _messages;
};

} // namespace osgTessera::document
