#pragma once

#include "render/MaterialInputs.h"
#include "render/Style.h"
#include "scene/Texture.h"
#include "surface/VertexLayout.h"

#include <osg/StateSet>
#include <osg/UserDataContainer>

#include <map>
#include <string>

namespace osgTessera::scene {

/// Where one input of the shading comes from.
struct TextureMap {
    osg::ref_ptr<Texture> texture; ///< null for none
    std::string channels;          ///< a GLSL swizzle
    unsigned uvSet = 0;
    std::optional<render::UvTransform> transform;
};

using TextureMaps = std::array<TextureMap, render::inputCount>;

struct MaterialParameters {
    std::string name;
    render::MaterialFactors factors;
    TextureMaps maps;
    TextureMaps packedMaps; ///< stand in for `maps` while packed textures are on
    osg::ref_ptr<osg::UserDataContainer> userData;
    osg::ref_ptr<const osg::StateSet> underlying; ///< a converted geometry's own state set
};

/// A material's parameters, and the state sets that draw it.
class Material : public Shared<Material> {
public:
    static constexpr const char* typeName = "Material";
    Material() = default;

    explicit Material(MaterialParameters parameters) : _parameters(std::move(parameters)) {}

    const MaterialParameters& parameters() const { return _parameters; }
    bool isPacked() const;

    /// The map that feeds an input, before any is known not to decode; null for none.
    const TextureMap* preferredMap(render::Input input, const render::Style& style) const;

    /// The state set for a style, shared by all who ask for the same. It decodes the images that it needs.
    osg::ref_ptr<osg::StateSet> stateSet(const render::Style& style, const ImageSource::Warn& warn);

    void forEachTexture(const std::function<void(const Texture&)>& visit) const;

private:
    friend Serializer;

    osg::ref_ptr<osg::StateSet> createStateSet(const render::Style& style, const ImageSource::Warn& warn) const;

    MaterialParameters _parameters;
    std::mutex _mutex;
    std::map<render::Style, osg::ref_ptr<osg::StateSet>> _stateSets;
    std::size_t _nextSweep = 0;
};

} // namespace osgTessera::scene
