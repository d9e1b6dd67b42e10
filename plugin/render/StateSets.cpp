#include "render/StateSets.h"

#include "render/SurfaceProgram.h"

#include <fmt/core.h>
#include <osg/BlendFunc>
#include <osg/CullFace>
#include <osg/Depth>
#include <osg/FrontFace>
#include <osg/PatchParameter>
#include <osg/PolygonMode>

#include <algorithm>

namespace osgTessera::render {
namespace {

constexpr std::array<std::string_view, inputCount> inputMacros{
    "BASE_COLOR_MAP", "ROUGHNESS_MAP",      "METALLIC_MAP",    "NORMAL_MAP",          "OCCLUSION_MAP", "EMISSIVE_MAP",
    "SPECULAR_MAP",   "SPECULAR_COLOR_MAP", "SHEEN_COLOR_MAP", "SHEEN_ROUGHNESS_MAP", "SLOPE_MAP"};

/// The first unit after base colour's 0 and osgShadow's 1.
constexpr int firstOtherUnit = 2;

const BoundMap& mapOf(const BoundMaps& maps, Input input) {
    return maps[static_cast<std::size_t>(input)];
}

/// Exporters mark solid things as BLEND. Drawn so, with no depth, they would show what lies behind them.
bool blends(const MaterialFactors& factors, const BoundMaps& maps, const Style& style) {
    const osg::Texture2D* texture = mapOf(maps, Input::BaseColor).texture;
    const bool mapHasAlpha = texture && (!texture->getImage() || texture->getImage()->getPixelFormat() == GL_RGBA);
    return factors.alphaMode == AlphaMode::Blend &&
           (factors.baseColor.a() < 1 || style.hasTranslucentColors || mapHasAlpha);
}

class StateSetBuilder {
public:
    StateSetBuilder(const MaterialFactors& factors, const BoundMaps& maps, const Style& style)
        : _factors(factors), _maps(maps), _style(style), _blends(blends(factors, maps, style)) {}

    osg::ref_ptr<osg::StateSet> build() {
        addFactors();
        addMaps();
        addOutline();
        addModes();
        const bool isShaded = _style.view == View::Shaded;
        _key.defineIf(_style.hasNormals && (isLit(_factors, _style) || !isShaded), "NORMALS");
        _key.defineIf(_style.hasColors, "COLORS");
        _key.defineIf(needsTags(_style.view), "VIEW_TAG");
        if (!isShaded)
            _key.define("VIEW", std::to_string(static_cast<int>(_style.view)));
        if (_factors.classic)
            _key.define("CLASSIC", std::to_string(*_factors.classic));
        if (_style.showsPatches)
            _stateSet->setAttribute(new osg::PatchParameter(_style.corners));
        _stateSet->setAttribute(new SurfaceProgram(std::move(_key)));
        return _stateSet;
    }

private:
    template <typename Value>
    void uniform(std::string_view name, const Value& value) {
        _stateSet->addUniform(new osg::Uniform(fmt::format("tessera_{}", name).c_str(), value));
    }

    void addFactors() {
        uniform("baseColor", _factors.baseColor);
        if (_key.defineIf(_factors.alphaMode == AlphaMode::Mask, "ALPHA_MASK"))
            uniform("alphaCutoff", _factors.alphaCutoff);
        _key.defineIf(_blends, "ALPHA_BLEND");
        if (_key.defineIf(usesInput(_factors, _style, Input::Emissive), "EMISSIVE"))
            uniform("emissive", _factors.emissive * _factors.emissiveStrength);
        if (!_key.defineIf(isLit(_factors, _style), "LIT"))
            return;

        // Most materials are wholly one or the other, and need not pay for both.
        _key.defineIf(_factors.metallic <= 0, "DIELECTRIC");
        _key.defineIf(_factors.metallic >= 1 && !mapOf(_maps, Input::Metallic).texture, "METAL");
        _key.defineIf(_factors.isDoubleSided, "DOUBLE_SIDED");
        uniform("surface",
                osg::Vec4f(_factors.metallic, _factors.roughness, _factors.normalScale, _factors.occlusionStrength));
        const float amplitude = (_factors.ior - 1) / (_factors.ior + 1);
        uniform("specular", osg::Vec4f(_factors.specularColor * amplitude * amplitude, _factors.specular));
        if (_key.defineIf(_factors.hasSheen(), "SHEEN"))
            uniform("sheen", osg::Vec4f(_factors.sheenColor, _factors.sheenRoughness));
    }

    /// Inputs that read the same texels, as packed ones do, share one lookup.
    void addMaps() {
        std::vector<const BoundMap*> lookups;
        for (std::size_t input = 0; input < inputCount; ++input) {
            const BoundMap& map = _maps[input];
            if (!map.texture)
                continue;
            const auto same = std::ranges::find_if(lookups, [&map](const BoundMap* other) {
                return other->texture == map.texture && other->uvSet == map.uvSet && other->transform == map.transform;
            });
            const auto lookup = static_cast<std::size_t>(same - lookups.begin());
            if (same == lookups.end()) {
                lookups.push_back(&map);
                addLookup(map, lookup, static_cast<Input>(input) == Input::BaseColor ? 0 : _nextUnit++);
            }
            _key.define(inputMacros[input], fmt::format("texel{}.{}", lookup, map.channels));
            if (static_cast<Input>(input) == Input::Height) {
                _key.define("SLOPE_MAP_UV", fmt::format("uv{}", lookup));
                uniform("heightFactor", _factors.heightFactor * _style.displacementScale);
            }
            if (static_cast<Input>(input) == Input::Normal) {
                _key.define("NORMAL_MAP_UV", fmt::format("uv{}", lookup));
                _key.defineIf(map.normalEncoding != NormalEncoding::Xyz, "NORMAL_MAP_XY");
                _key.defineIf(map.normalEncoding == NormalEncoding::SignedXy, "NORMAL_MAP_SIGNED");
                _key.defineIf(_style.hasTangents, "TANGENTS");
            }
        }
    }

    void addLookup(const BoundMap& map, std::size_t lookup, int unit) {
        // The mode lets fixed function and shader generators find the base colour; the other maps are not for them.
        if (unit == 0)
            _stateSet->setTextureAttributeAndModes(0, map.texture);
        else
            _stateSet->setTextureAttribute(static_cast<unsigned>(unit), map.texture);
        uniform(fmt::format("map{}", lookup), unit);
        if (map.transform) {
            uniform(fmt::format("mapU{}", lookup), (*map.transform)[0]);
            uniform(fmt::format("mapV{}", lookup), (*map.transform)[1]);
        }
        _key.lookups.push_back({map.uvSet, map.transform.has_value()});
    }

    void addOutline() {
        if (!_key.defineIf(_style.hasOutline(), "OUTLINE"))
            return;
        const auto channel = [this](int shift) {
            return static_cast<float>(_style.outlineColor >> shift & 0xFF) / 255;
        };
        uniform("outlineColor", osg::Vec4f(channel(24), channel(16), channel(8), channel(0)));
        _key.defineIf(_style.corners == 4, "OUTLINE_DIAGONALS");
        uniform("outlineWidth", _style.outlineWidth);
    }

    void addModes() {
        const bool culls = _style.hasFaces && !_factors.isDoubleSided;
        if (!_factors.classic)
            _stateSet->setMode(GL_CULL_FACE, culls ? osg::StateAttribute::ON : osg::StateAttribute::OFF);
        if (_style.isMirrored)
            _stateSet->setAttribute(new osg::FrontFace(osg::FrontFace::CLOCKWISE));
        if (_style.wireframe)
            _stateSet->setAttribute(new osg::PolygonMode(osg::PolygonMode::FRONT_AND_BACK, osg::PolygonMode::LINE));
        if (_blends) {
            _stateSet->setAttributeAndModes(
                new osg::BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA));
            _stateSet->setAttribute(new osg::Depth(osg::Depth::LEQUAL, 0, 1, false));
            _stateSet->setRenderingHint(osg::StateSet::TRANSPARENT_BIN);
        }
    }

    const MaterialFactors& _factors;
    const BoundMaps& _maps;
    const Style& _style;
    bool _blends;
    int _nextUnit = firstOtherUnit;
    ProgramKey _key;
    osg::ref_ptr<osg::StateSet> _stateSet = new osg::StateSet;
};

} // namespace

osg::ref_ptr<osg::StateSet> createStateSet(const MaterialFactors& factors, const BoundMaps& maps, const Style& style) {
    return StateSetBuilder(factors, maps, style).build();
}

bool drawsBackFacesFirst(const osg::State& state, const MaterialFactors& factors, const Style& style) {
    return factors.alphaMode == AlphaMode::Blend && factors.isDoubleSided && style.hasFaces &&
           state.getLastAppliedMode(GL_BLEND) && !state.getLastAppliedMode(GL_CULL_FACE);
}

void showOnly(osg::State& state, bool backFaces) {
    static const osg::ref_ptr<osg::CullFace> cullFront = new osg::CullFace(osg::CullFace::FRONT);
    static const osg::ref_ptr<osg::CullFace> cullBack = new osg::CullFace(osg::CullFace::BACK);
    state.applyMode(GL_CULL_FACE, true);
    state.applyAttribute(backFaces ? cullFront.get() : cullBack.get());
}

} // namespace osgTessera::render
