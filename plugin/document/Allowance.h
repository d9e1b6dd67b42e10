#pragma once

#include <atomic>
#include <cstddef>

namespace osgTessera::document {

/// The memory that a file may ask for, for one purpose: a floor, and so much more for each byte that it holds.
/// Any thread may spend it.
class Allowance {
public:
    Allowance(std::size_t floorMegabytes, std::size_t perByte) : _limit(floorMegabytes << 20), _perByte(perByte) {}

    void earn(std::size_t bytesHeld) { _limit += _perByte * bytesHeld; }

    /// False once too much has been spent.
    bool spend(std::size_t bytes) { return (_spent += bytes) <= _limit; }

    std::size_t megabytes() const { return _limit >> 20; }

private:
    std::atomic<std::size_t> _limit;
    std::size_t _perByte;
    std::atomic<std::size_t> _spent = 0;
};

} // namespace osgTessera::document
