#include "export/ExportTransform.h"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace osgTessera::exporting {
namespace {

bool areSkew(const glm::dvec3& a, const glm::dvec3& b, double tolerance) {
    return std::abs(dot(a, b)) > tolerance * length(a) * length(b);
}

/// Turns the columns until they are at right angles, and returns the turn: Hestenes' one-sided Jacobi method.
glm::dmat3 squareUp(glm::dmat3& matrix) {
    glm::dmat3 turn(1);
    for (int step = 0; step < 60; ++step) {
        const int i = step % 3;
        const int j = (i + 1) % 3;
        if (!areSkew(matrix[i], matrix[j], 1e-14))
            continue;
        const double angle =
            0.5 * std::atan(2 * dot(matrix[i], matrix[j]) / (dot(matrix[i], matrix[i]) - dot(matrix[j], matrix[j])));
        for (glm::dmat3* each : {&matrix, &turn}) {
            const glm::dvec3 first = (*each)[i];
            (*each)[i] = std::cos(angle) * first + std::sin(angle) * (*each)[j];
            (*each)[j] = std::cos(angle) * (*each)[j] - std::sin(angle) * first;
        }
    }
    return turn;
}

/// For columns at right angles, of which some may be zero.
void setRotationAndScale(Tree& node, glm::dmat3 axes) {
    glm::dvec3 scale(length(axes[0]), length(axes[1]), length(axes[2]));
    scale.x *= determinant(axes) < 0 ? -1 : 1;
    const double least = 1e-15 * std::max({std::abs(scale.x), scale.y, scale.z});
    for (int i = 0; i < 3; ++i)
        axes[i] = std::abs(scale[i]) > least ? axes[i] / scale[i] : glm::dvec3(0);
    for (int i = 0; i < 3; ++i) {
        const glm::dvec3 known = axes[(i + 1) % 3] + axes[(i + 2) % 3];
        glm::dvec3 free = cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
        for (int tried = 0; length(free) < 0.5; ++tried)
            free = glm::dmat3(1)[(i + tried) % 3] - known * known[(i + tried) % 3];
        axes[i] = axes[i] == glm::dvec3(0) ? normalize(free) : axes[i];
    }

    if (const glm::dquat q = normalize(quat_cast(axes)); q.x != 0 || q.y != 0 || q.z != 0)
        node["rotation"] = {q.x + 0, q.y + 0, q.z + 0, q.w};
    if (any(greaterThan(abs(scale - 1.0), glm::dvec3(1e-14))))
        node["scale"] = {scale.x, scale.y, scale.z};
}

} // namespace

std::optional<Tree> setTransform(Tree& node, const osg::Matrixd& matrix) {
    if (const osg::Vec3d move = matrix.getTrans(); move != osg::Vec3d())
        node["translation"] = {move.x(), move.y(), move.z()};
    glm::dmat3 axes(glm::make_mat4(matrix.ptr()));
    // Matrices that were floats once are only this square.
    constexpr double rounding = 2e-6;
    std::optional<Tree> inner;
    if (areSkew(axes[0], axes[1], rounding) || areSkew(axes[1], axes[2], rounding) ||
        areSkew(axes[2], axes[0], rounding))
        setRotationAndScale(inner.emplace(Tree::object()), transpose(squareUp(axes)));
    setRotationAndScale(node, axes);
    return inner;
}

} // namespace osgTessera::exporting
