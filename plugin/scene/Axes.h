#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <osg/Matrixd>

#include <array>

namespace osgTessera::scene {

inline osg::Matrixd yUpToZUp() {
    return {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1};
}

/// A move, a turn and a stretch, which apply in the reverse of that order.
struct Trs {
    osg::Vec3d translation;
    osg::Quat rotation;
    osg::Vec3d scale{1, 1, 1};

    osg::Matrixd matrix() const {
        // A quaternion that rounding left off unit length is used as written, as other viewers use it.
        const glm::dquat turn(rotation.w(), rotation.x(), rotation.y(), rotation.z());
        osg::Matrixd result(
            &glm::mat4_cast(std::abs(glm::length(turn) - 1) < 0.005 ? turn : glm::normalize(turn))[0][0]);
        result.preMultScale(scale);
        result.setTrans(translation);
        return result;
    }

    bool operator==(const Trs&) const = default;
};

/// An affine matrix as the shaders' tables hold it: what gives x, y and z.
inline std::array<glm::vec4, 3> rowsOf(const osg::Matrixd& matrix) {
    const auto row = [&matrix](int i) { return glm::vec4(matrix(0, i), matrix(1, i), matrix(2, i), matrix(3, i)); };
    return {row(0), row(1), row(2)};
}

/// Whether it turns the winding of faces over.
inline bool mirrors(const osg::Matrixd& matrix) {
    const auto row = [&matrix](int i) { return osg::Vec3d(matrix(i, 0), matrix(i, 1), matrix(i, 2)); };
    return (row(0) ^ row(1)) * row(2) < 0;
}

} // namespace osgTessera::scene
