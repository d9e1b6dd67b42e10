#include "render/SlopeUpload.h"

#include "render/Gl.h"

#include <glm/glm.hpp>
#include <osg/State>

#include <map>
#include <mutex>
#include <utility>

namespace osgTessera::render {
namespace {

class SlopeUpload : public osg::Texture2D::SubloadCallback {
public:
    explicit SlopeUpload(std::shared_ptr<const image::HeightMap> map)
        : _map(std::move(map)), _revision(_map->revision()) {
        for (int level = 0; level == 0 || _mips.back().size() > 1; ++level)
            _mips.emplace_back(static_cast<std::size_t>(sizeOf(level).x) * sizeOf(level).y);
        filter({{0, 0}, sizeOf(0)});
    }

    int levelCount() const { return static_cast<int>(_mips.size()); }

    void load(const osg::Texture2D&, osg::State& state) const override {
        const std::scoped_lock lock(_mutex);
        catchUp();
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
        for (int level = 0; level < levelCount(); ++level)
            glTexImage2D(GL_TEXTURE_2D, level, GL_RG16F, sizeOf(level).x, sizeOf(level).y, 0, GL_RG, GL_FLOAT,
                         _mips[level].data());
        _uploaded[state.getContextID()] = _revision;
    }

    void subload(const osg::Texture2D&, osg::State& state) const override {
        const std::scoped_lock lock(_mutex);
        catchUp();
        for (const image::HeightMap::Change& change :
             _map->changesSince(std::exchange(_uploaded[state.getContextID()], _revision))) {
            for (int level = 0; level < levelCount(); ++level) {
                const auto [low, high] = areaAt(level, change.area);
                glPixelStorei(GL_UNPACK_ROW_LENGTH, sizeOf(level).x);
                glTexSubImage2D(GL_TEXTURE_2D, level, low.x, low.y, high.x - low.x, high.y - low.y, GL_RG, GL_FLOAT,
                                &at(level, low.x, low.y));
            }
            glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
        }
    }

private:
    glm::ivec2 sizeOf(int level) const { return max(glm::ivec2(_map->width(), _map->height()) >> level, 1); }
    glm::vec2& at(int level, int x, int y) const {
        return _mips[level][static_cast<std::size_t>(y) * sizeOf(level).x + x];
    }

    /// A height changes its neighbours' slopes too.
    image::Rectangle areaAt(int level, const image::Rectangle& area) const {
        return {min(max(area.low - 1, 0) >> level, sizeOf(level) - 1), min((area.high >> level) + 1, sizeOf(level))};
    }

    void filter(const image::Rectangle& area) const {
        for (int level = 0; level < levelCount(); ++level) {
            const auto [low, high] = areaAt(level, area);
            for (int y = low.y; y < high.y; ++y) {
                for (int x = low.x; x < high.x; ++x)
                    at(level, x, y) = level == 0 ? _map->slopeAt(x, y) : meanUnder(level - 1, 2 * glm::ivec2(x, y));
            }
        }
    }

    glm::vec2 meanUnder(int level, glm::ivec2 low) const {
        const glm::ivec2 high = min(low + 1, sizeOf(level) - 1);
        return 0.25f * (at(level, low.x, low.y) + at(level, high.x, low.y) + at(level, low.x, high.y) +
                        at(level, high.x, high.y));
    }

    void catchUp() const {
        for (const image::HeightMap::Change& change : _map->changesSince(std::exchange(_revision, _map->revision())))
            filter(change.area);
    }

    std::shared_ptr<const image::HeightMap> _map;
    mutable std::mutex _mutex; ///< for the rest
    mutable std::vector<std::vector<glm::vec2>> _mips;
    mutable std::uint64_t _revision;
    mutable std::map<unsigned, std::uint64_t> _uploaded; ///< by context
};

} // namespace

void setLiveSlopes(osg::Texture2D& texture, std::shared_ptr<const image::HeightMap> map) {
    texture.setTextureSize(map->width(), map->height());
    const osg::ref_ptr<SlopeUpload> upload = new SlopeUpload(std::move(map));
    texture.setNumMipmapLevels(static_cast<unsigned>(upload->levelCount()));
    texture.setSubloadCallback(upload.get());
    texture.setDataVariance(osg::Object::DYNAMIC);
}

} // namespace osgTessera::render
