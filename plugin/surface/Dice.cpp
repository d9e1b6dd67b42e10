#include "surface/Dice.h"

#include "mesh/Outline.h"
#include "mesh/Weld.h"
#include "parallel/Loops.h"
#include "surface/FaceGrid.h"

#include <optional>

namespace osgTessera::surface {
namespace {

using mesh::noIndex;

/// For each of the file's faces, its place in meshlet order.
std::vector<int> placesOfFaces(const SurfacePrimitive& primitive) {
    std::vector<int> places(primitive.faceCount());
    for (std::size_t place = 0; place < places.size(); ++place)
        places[primitive.fileFaces[place]] = static_cast<int>(place);
    return places;
}

class Dicer {
public:
    Dicer(const Evaluator& face, const PrimitiveInput& input)
        : _face(face), _input(input), _level(static_cast<int>(face.rule.level)), _edges(input.faces().size()),
          _atVertices(input.positions.size(), noIndex) {
        if (!input.outlinePairs.empty())
            _outline.emplace(input.positions, input.triangles, input.outlinePairs);
    }

    void add(std::uint32_t number, int place) {
        const auto corners = static_cast<std::size_t>(_face.corners);
        _number = number;
        _corners = _input.faces().subspan(number * corners, corners);
        _face.loadFace(place);
        _dicing = uniformDicing(_face, _level);
        const int inside = _dicing.inside.x;

        _grid.assign(static_cast<std::size_t>(_face.vertexCount(_tile, _dicing)), noIndex);
        for (int y = 0; y < inside; ++y) {
            for (int x = 0; x < inside; ++x)
                addCell({x, y});
        }
        if (_outline)
            addOutline();
    }

    Diced diced;

private:
    /// The slot of a sample that other faces can have too; null for one inside the face.
    std::uint32_t* sharedSlot(const vec4& weights) {
        std::array<std::size_t, 4> used{};
        std::size_t count = 0;
        for (std::size_t corner = 0; corner < _corners.size(); ++corner) {
            if (weights[static_cast<int>(corner)] != 0)
                used[count++] = corner;
        }
        if (count != 2)
            return count == 1 ? &_atVertices[_corners[used[0]]] : nullptr;
        const std::size_t higher = _corners[used[0]] > _corners[used[1]] ? used[0] : used[1];
        const std::size_t edge = _edges.add(_corners[used[0]], _corners[used[1]]);
        const auto steps = static_cast<std::size_t>(_level);
        _onEdges.resize(_edges.edges().size() * steps, noIndex);
        return &_onEdges[edge * steps +
                         static_cast<std::size_t>(std::lround(weights[static_cast<int>(higher)] * _face.rule.level))];
    }

    std::uint32_t sampleAt(ivec2 point) {
        point = _face.mergedPoint(_tile, _dicing, point);
        std::uint32_t& sample = _grid[_face.gridIndex(_tile, _dicing, point)];
        if (sample == noIndex) {
            const vec2 at = _face.gridPoint(_tile, _dicing, point);
            const vec4 weights = _face.cornerWeights(at);
            std::uint32_t* shared = sharedSlot(weights);
            std::uint32_t& slot = shared ? *shared : sample;
            if (slot == noIndex) {
                slot = static_cast<std::uint32_t>(diced.samples.size());
                diced.samples.push_back({_number, at, weights});
            }
            sample = slot;
        }
        return sample;
    }

    void addCell(ivec2 cell) {
        if (!_face.hasTriangle(_tile, _dicing, cell, 0))
            return;
        const bool isWhole = _face.hasTriangle(_tile, _dicing, cell, 1);
        const uvec4 corner(sampleAt(cell), sampleAt(cell + ivec2(1, 0)), isWhole ? sampleAt(cell + 1) : noIndex,
                           sampleAt(cell + ivec2(0, 1)));
        if (_tile.isQuad && all(notEqual(corner, uvec4(corner.y, corner.z, corner.w, corner.x)))) {
            diced.quads.insert(diced.quads.end(), {corner.x, corner.y, corner.z, corner.w});
            return;
        }
        // Beside an edge that stays whole, a quad's cells lose a corner.
        for (int half = 0; half < (isWhole ? 2 : 1); ++half) {
            if (const uvec3 t = _face.cellTriangle(_tile, half, corner); t.x != t.y && t.y != t.z && t.z != t.x)
                diced.triangles.insert(diced.triangles.end(), {t.x, t.y, t.z});
        }
    }

    void addOutline() {
        const std::array<ivec2, 4> places{ivec2(0), ivec2(1, 0), ivec2(_tile.isQuad ? 1 : 0, 1), ivec2(0, 1)};
        const auto addLine = [&](std::size_t from, std::size_t to) {
            const ivec2 start = places[from] * _dicing.inside;
            const ivec2 step = places[to] - places[from];
            for (int i = 0; i < _dicing.inside.x; ++i) {
                if (const uvec2 pair(sampleAt(start + i * step), sampleAt(start + (i + 1) * step)); pair.x != pair.y)
                    diced.outlinePairs.insert(diced.outlinePairs.end(), {pair.x, pair.y});
            }
        };
        for (std::size_t from = 0; from < _corners.size(); ++from) {
            if (const std::size_t to = (from + 1) % _corners.size(); _outline->hasEdge(_corners[from], _corners[to]))
                addLine(from, to);
        }
        if (_tile.isQuad && _outline->hasEdge(_corners[0], _corners[2]))
            addLine(0, 2);
    }

    Evaluator _face;
    const PrimitiveInput& _input;
    const int _level;
    const Tile _tile = _face.wholeFace();
    std::optional<mesh::Outline> _outline;
    mesh::EdgeTable _edges;
    std::vector<std::uint32_t> _atVertices;
    std::vector<std::uint32_t> _onEdges; ///< for each edge, by steps from its lower vertex

    // Of the face in hand.
    std::uint32_t _number = 0;
    mesh::Indices _corners;
    Dicing _dicing{};
    std::vector<std::uint32_t> _grid;
};

/// The normals that shaders/vertex.glsl gives a face.
class FaceNormals {
public:
    FaceNormals(const Evaluator& face, const PrimitiveInput& input, std::size_t number) : _isQuad(face.corners == 4) {
        for (int i = 0; i < face.corners; ++i)
            _corner[i] = unitOrZero(input.normals[input.faces()[number * face.corners + i]]);
        for (int i = 0; i < face.corners; ++i)
            _middle[i] = edgeNormal(face.sides[i].p0, _corner[i], face.sides[i].p3, _corner[(i + 1) % face.corners],
                                    face.rule.curvature);
    }

    vec3 at(const Sample& sample) const {
        return unitOrZero(_isQuad ? quadNormal(_corner, _middle, sample.at)
                                  : triangleNormal(mat3(_corner), mat3(_middle), vec3(sample.weights)));
    }

private:
    bool _isQuad;
    mat4x3 _corner{0};
    mat4x3 _middle{0};
};

/// Samples at one place whose normals were alike, as across a UV seam, get the same new one.
void followDisplacement(const SurfaceMesh& surface, std::span<const Diced> diced, std::vector<Shape>& shapes) {
    Shape all;
    for (const Shape& shape : shapes) {
        all.positions.insert(all.positions.end(), shape.positions.begin(), shape.positions.end());
        all.normals.insert(all.normals.end(), shape.normals.begin(), shape.normals.end());
        all.normals.resize(all.positions.size());
    }
    std::vector<std::uint32_t> groups = mesh::weld(all.positions);
    std::vector<std::uint32_t> nextGroup(groups.size(), noIndex);
    for (std::uint32_t i = 0; i < groups.size(); ++i) {
        for (std::uint32_t& group = groups[i]; group != i && dot(all.normals[group], all.normals[i]) < 0.999f;)
            group = nextGroup[group] == noIndex ? nextGroup[group] = i : nextGroup[group];
    }

    std::vector<vec3> areas(groups.size());
    for (std::size_t p = 0, first = 0; p < shapes.size(); first += shapes[p++].positions.size()) {
        for (const std::size_t corners : {3, 4}) {
            const mesh::Indices faces = corners == 3 ? diced[p].triangles : diced[p].quads;
            for (std::size_t face = 0; face < faces.size(); face += corners) {
                const auto at = [&](std::size_t corner) { return shapes[p].positions[faces[face + corner]]; };
                const vec3 area = cross(at(2) - at(0), at(corners - 1) - at(1));
                for (const std::uint32_t sample : faces.subspan(face, corners))
                    areas[groups[first + sample]] += area;
            }
        }
    }
    for (std::size_t p = 0, first = 0; p < shapes.size(); first += shapes[p++].positions.size()) {
        for (std::size_t i = 0; surface.primitives[p].displacement.map && i < shapes[p].normals.size(); ++i) {
            vec3& normal = shapes[p].normals[i];
            if (const vec3 faces = unitOrZero(areas[groups[first + i]]); faces != vec3(0))
                normal = dot(faces, normal) < 0 ? -faces : faces;
        }
    }
}

} // namespace

Diced dice(const SurfaceMesh& surface, std::size_t primitive, const PrimitiveInput& input, const Detail& detail,
           const RegionMask* region) {
    Dicer dicer(evaluatorFor(surface, primitive, detail, region), input);
    const std::vector<int> places = placesOfFaces(surface.primitives[primitive]);
    for (std::uint32_t face = 0; face < places.size(); ++face)
        dicer.add(face, places[face]);
    return std::move(dicer.diced);
}

int uniformLevelFor(const SurfaceMesh& surface, const Detail& detail, float pixels) {
    const Box box = surface.extent.at(detail.displacementScale);
    int level = 1;
    for (std::size_t primitive = 0; primitive < surface.primitives.size(); ++primitive) {
        Evaluator face = evaluatorFor(surface, primitive, detail, nullptr);
        face.rule.pixelScale.x = pixels / std::max(distance(box.low, box.high), 1e-30f);
        for (std::size_t i = 0; i < surface.primitives[primitive].faceCount(); ++i) {
            face.loadFace(static_cast<int>(i));
            face.measureFace();
            const ivec2 inside = face.measureTile(face.wholeFace()).inside;
            level = std::max({level, inside.x, inside.y});
        }
    }
    return std::min(level, highestLevel);
}

std::vector<Shape> placeSamples(const SurfaceMesh& surface, std::span<const PrimitiveInput> inputs,
                                std::span<const Diced> diced, const Detail& detail, const RegionMask* region) {
    std::vector<Shape> shapes(diced.size());
    for (std::size_t p = 0; p < diced.size(); ++p) {
        const std::vector<Sample>& samples = diced[p].samples;
        const std::vector<int> places = placesOfFaces(surface.primitives[p]);
        Shape& shape = shapes[p];
        shape.positions.resize(samples.size());
        shape.normals.resize(inputs[p].normals.empty() ? 0 : samples.size());
        parallel::forRanges({0, samples.size(), 256}, [&](const auto& range) {
            Evaluator face = evaluatorFor(surface, p, detail, region);
            std::optional<FaceNormals> normals;
            for (std::size_t i = range.begin(); i < range.end(); ++i) {
                if (i == range.begin() || samples[i].face != samples[i - 1].face) {
                    face.loadFace(places[samples[i].face]);
                    if (!shape.normals.empty())
                        normals.emplace(face, inputs[p], samples[i].face);
                }
                shape.positions[i] = face.surfacePoint(samples[i].at);
                if (normals)
                    shape.normals[i] = normals->at(samples[i]);
            }
        });
    }
    if (surface.isDisplaced && detail.displacementScale > 0)
        followDisplacement(surface, diced, shapes);
    return shapes;
}

} // namespace osgTessera::surface
