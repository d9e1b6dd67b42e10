#include "scene/Pose.h"

#include "scene/Axes.h"
#include "surface/PoseSurface.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <utility>

namespace osgTessera::scene {
namespace {

bool replaceFloats(std::span<const float> values, float* target) {
    if (std::equal(values.begin(), values.end(), target) ||
        !std::ranges::all_of(values, [](float each) { return std::abs(each) < 1e18f; }))
        return false;
    std::ranges::copy(values, target);
    return true;
}

template <typename Array>
void unshare(osg::ref_ptr<Array>& array, osg::BufferObject* buffer) {
    if (array) {
        array = new Array(array->begin(), array->end());
        array->setBinding(osg::Array::BIND_PER_VERTEX);
        array->setBufferObject(buffer);
    }
}

void moveVertices(const VertexArrays& rest, surface::Deformer deformer, const VertexArrays& posed) {
    const auto read = [](const auto& array, int i) { return array ? glm::make_vec3((*array)[i].ptr()) : glm::vec3(0); };
    const auto write = [](const auto& array, int i, const glm::vec3& value) {
        if (array)
            std::copy_n(&value.x, 3, (*array)[i].ptr());
    };
    for (int i = 0; i < deformer.vertexCount; ++i) {
        const auto moved = deformer.deform(i, read(rest.positions, i), read(rest.normals, i), read(rest.tangents, i));
        write(posed.positions, i, moved.position);
        write(posed.normals, i, surface::unitOrZero(moved.normal));
        write(posed.tangents, i, moved.tangent);
    }
    for (osg::Array* array :
         std::array<osg::Array*, 3>{posed.positions.get(), posed.normals.get(), posed.tangents.get()}) {
        if (array)
            array->dirty();
    }
}

} // namespace

Pose::Pose(std::vector<float> weights, std::size_t jointCount) : _weights(std::move(weights)) {
    for (std::size_t joint = 0; joint < jointCount; ++joint)
        std::ranges::copy(rowsOf(osg::Matrixd()), std::back_inserter(_jointRows));
    fillTable();
}

Pose::Pose(const Pose& other, const osg::CopyOp& copyOp)
    : osg::Object(other, copyOp), _weights(other._weights), _jointRows(other._jointRows) {
    fillTable();
}

void Pose::fillTable() {
    _table.texels.clear();
    for (std::size_t target = 0; target < _weights.size(); ++target) {
        if (_weights[target] != 0)
            _table.texels.emplace_back(target, _weights[target], 0, 0);
    }
    _table.activeTargets = static_cast<int>(_table.texels.size());
    _table.isSkinned = !_jointRows.empty();
    _table.texels.insert(_table.texels.end(), _jointRows.begin(), _jointRows.end());
    ++_revision;
}

bool Pose::setWeights(std::span<const float> weights) {
    const bool changes = weights.size() == _weights.size() && replaceFloats(weights, _weights.data());
    if (changes)
        fillTable();
    return changes;
}

bool Pose::setJoints(std::span<const glm::vec4> rows) {
    const bool changes = rows.size() == _jointRows.size() && !rows.empty() &&
                         replaceFloats({&rows[0].x, 4 * rows.size()}, &_jointRows[0].x);
    if (changes)
        fillTable();
    return changes;
}

const DrawData& Pose::posed(const DrawData& rest) {
    if (!rest.vertices.deformation)
        return rest;
    const std::scoped_lock lock(_mutex);
    auto& [data, revision] = _posed[&rest];
    if (data.vertices.deformation != rest.vertices.deformation) {
        const osg::ref_ptr<osg::VertexBufferObject> buffer = new osg::VertexBufferObject;
        data = rest;
        unshare(data.vertices.positions, buffer.get());
        unshare(data.vertices.normals, buffer.get());
        unshare(data.vertices.tangents, buffer.get());
        revision = 0;
    }
    if (std::exchange(revision, _revision) != _revision)
        moveVertices(rest.vertices, {*rest.vertices.deformation, _table}, data.vertices);
    return data;
}

std::shared_ptr<const surface::SurfaceMesh> Pose::posed(const std::shared_ptr<const surface::SurfaceMesh>& rest) {
    const std::scoped_lock lock(_mutex);
    if (_restSurface != rest) {
        _restSurface = rest;
        _surface = std::make_shared<surface::SurfaceMesh>(*rest);
        _surfaceRevision = 0;
    }
    const bool hasNewHeights = std::exchange(_surface->heightsRevision, rest->heightsRevision) != rest->heightsRevision;
    if (std::exchange(_surfaceRevision, _revision) != _revision || hasNewHeights)
        surface::poseSurface(*rest, _table, *_surface);
    return _surface;
}

void Pose::forEachGLObject(const render::ObjectVisitor& visit) {
    const std::scoped_lock lock(_mutex);
    for (const auto& [rest, posed] : _posed)
        posed.first.forEachGLObject(visit);
}

} // namespace osgTessera::scene
