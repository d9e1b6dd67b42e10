#pragma once

#include "scene/Axes.h"
#include "scene/Shared.h"

#include <algorithm>
#include <memory>
#include <vector>

namespace osgTessera::scene {

/// The places, in a node's space, in which its mesh is drawn.
class Instances : public Shared<Instances> {
public:
    static constexpr const char* typeName = "Instances";
    Instances() = default;

    explicit Instances(std::vector<Trs> places) { setPlaces(std::move(places)); }

    const std::vector<Trs>& places() const { return _places; }
    /// rowsOf() each matrix, with those that mirror last.
    const std::shared_ptr<const std::vector<glm::vec4>>& rows() const { return _rows; }
    int uprightCount() const { return _uprightCount; }
    float greatestScale() const { return _greatestScale; }

private:
    friend Serializer;

    void setPlaces(std::vector<Trs> places) {
        _places = std::move(places);
        std::array<std::vector<glm::vec4>, 2> rows;
        for (const Trs& place : _places) {
            const osg::Matrixd matrix = place.matrix();
            for (const auto scale : place.scale._v)
                _greatestScale = std::max(_greatestScale, static_cast<float>(std::abs(scale)));
            std::ranges::copy(rowsOf(matrix), std::back_inserter(rows[mirrors(matrix) ? 1 : 0]));
        }
        _uprightCount = static_cast<int>(rows[0].size() / 3);
        rows[0].insert(rows[0].end(), rows[1].begin(), rows[1].end());
        _rows = std::make_shared<const std::vector<glm::vec4>>(std::move(rows[0]));
    }

    std::vector<Trs> _places;
    std::shared_ptr<const std::vector<glm::vec4>> _rows;
    int _uprightCount = 0;
    float _greatestScale = 0;
};

} // namespace osgTessera::scene
