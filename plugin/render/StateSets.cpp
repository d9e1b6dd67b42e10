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

/// Each has _MAP after it for its texel, and _MAP_UV for its coordinates.
constexpr std::array<std::string_view, inputCount> inputMacros{
    "BASE_COLOR",     "ROUGHNESS",   "METALLIC",        "NORMAL", "OCCLUSION",      "EMISSIVE",     "SPECULAR",
    "SPECULAR_COLOR", "SHEEN_COLOR", "SHEEN_ROUGHNESS", "SLOPE",  "BASE_COLOR",     "GLOSS",        "COAT",
    "COAT_ROUGHNESS", "COAT_NORMAL", "ANISOTROPY",      "FILM",   "FILM_THICKNESS", "TRANSMISSION", "THICKNESS"};

constexpr std::array layers{Input::SheenColor, Input::Clearcoat, Input::Anisotropy, Input::Iridescence,
                            Input::Transmission};

/// After what is opaque, and before OSG's transparent bin.
constexpr int transmissionBin = 9;

const BoundMap& mapOf(const BoundMaps& maps, Input input) {
    return maps[static_cast<std::size_t>(input)];
}

/// Exporters mark solid things as BLEND. Drawn so, with no depth, they would show what lies behind them.
bool blends(const MaterialFactors& factors, const BoundMaps& maps, const Style& style) {
    const osg::Texture2D* texture =
        mapOf(maps, factors.isSpecularGlossiness ? Input::Diffuse : Input::BaseColor).texture;
    const bool mapHasAlpha = texture && (!texture->getImage() || texture->getImage()->getPixelFormat() == GL_RGBA);
    return factors.alphaMode == AlphaMode::Blend &&
           (factors.color().a() < 1 || style.hasTranslucentColors || mapHasAlpha);
}

class StateSetBuilder {
public:
    StateSetBuilder(const MaterialFactors& factors, const BoundMaps& maps, const Style& style)
        : _factors(factors), _maps(maps), _style(style), _blends(blends(factors, maps, style)) {}

    osg::ref_ptr<osg::StateSet> build() {
        addFactors();
        addMaps();
        addLayers();
        addOutline();
        addDeformation();
        addModes();
        const bool isShaded = _style.view == View::Shaded;
        _key.defineIf(_style.hasNormals && (isLit(_factors, _style) || !isShaded || _style.hasSilhouettes), "NORMALS");
        _key.defineIf(_style.hasColors, "COLORS");
        _key.defineIf(needsTags(_style.view), "VIEW_TAG");
        if (!isShaded)
            _key.define("VIEW", std::to_string(static_cast<int>(_style.view)));
        if (_factors.classic)
            _key.define("CLASSIC", std::to_string(*_factors.classic));
        _key.isEven = isShaded && isLit(_factors, _style) && _style.hasNormals && _key.lookups.empty() &&
                      !_factors.classic && !_factors.isSpecularGlossiness &&
                      std::ranges::none_of(layers, [this](Input input) { return uses(input); });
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

    bool uses(Input input) const { return usesInput(_factors, _style, input); }
    bool hasMap(Input input) const { return mapOf(_maps, input).texture != nullptr; }

    void addFactors() {
        uniform("baseColor", _factors.color());
        if (_key.defineIf(_factors.alphaMode == AlphaMode::Mask, "ALPHA_MASK"))
            uniform("alphaCutoff", _factors.alphaCutoff);
        _key.defineIf(_blends, "ALPHA_BLEND");
        if (_key.defineIf(uses(Input::Emissive), "EMISSIVE"))
            uniform("emissive", _factors.emissive * _factors.emissiveStrength);
        if (!_key.defineIf(isLit(_factors, _style), "LIT"))
            return;

        const bool isGloss = _factors.isSpecularGlossiness;
        const float metallic = isGloss ? 0 : _factors.metallic;
        // Most materials are wholly one or the other, and need not pay for both.
        _key.defineIf(metallic <= 0, "DIELECTRIC");
        _key.defineIf(metallic >= 1 && !hasMap(Input::Metallic), "METAL");
        _key.defineIf(_factors.isDoubleSided, "DOUBLE_SIDED");
        uniform("surface", osg::Vec4f(metallic, isGloss ? 1 - _factors.glossiness : _factors.roughness,
                                      _factors.normalScale, _factors.occlusionStrength));
        const float amplitude = (_factors.ior - 1) / (_factors.ior + 1);
        uniform("specular", isGloss ? osg::Vec4f(_factors.glossColor, 1)
                                    : osg::Vec4f(_factors.specularColor * amplitude * amplitude, _factors.specular));
    }

    void addLayers() {
        const MaterialFactors& from = _factors;
        if (_key.defineIf(uses(Input::SheenColor), "SHEEN"))
            uniform("sheen", osg::Vec4f(from.sheenColor, from.sheenRoughness));
        if (_key.defineIf(uses(Input::Clearcoat), "COAT"))
            uniform("coat", osg::Vec3f(from.clearcoat, from.clearcoatRoughness, from.clearcoatNormalScale));
        const bool hasDirection = _style.hasTangents || hasMap(Input::Normal) || hasMap(Input::Anisotropy);
        const bool isAnisotropic = _key.defineIf(uses(Input::Anisotropy) && hasDirection, "ANISOTROPY");
        if (isAnisotropic)
            uniform("anisotropy",
                    osg::Vec3f(std::cos(from.anisotropyRotation), std::sin(from.anisotropyRotation), from.anisotropy));
        _key.defineIf(_style.hasTangents && (isAnisotropic || hasMap(Input::Normal) || hasMap(Input::ClearcoatNormal)),
                      "TANGENTS");
        if (_key.defineIf(uses(Input::Iridescence), "FILM"))
            uniform("film", osg::Vec4f(from.iridescence, from.iridescenceIor, from.thinnestFilm, from.thickestFilm));
        if (!_key.defineIf(uses(Input::Transmission), "TRANSMISSION"))
            return;
        // An index of 0 stands for an infinite one.
        uniform("transmission", osg::Vec3f(from.transmission, from.ior < 1 ? 0 : 1 / from.ior, from.thickness));
        uniform("backdrop", backdropUnit);
        _stateSet->setRenderBinDetails(transmissionBin, "DepthSortedBin");
        if (_key.defineIf(uses(Input::Thickness), "VOLUME"))
            uniform("attenuation", osg::Vec4f(from.attenuationColor, 1 / std::max(from.attenuationDistance, 1e-20f)));
    }

    void addDeformation() {
        if (_style.influenceSets > 0 || _style.targetParts > 0) {
            _key.define("INFLUENCE_SETS", std::to_string(_style.influenceSets));
            _key.define("TARGET_PARTS", std::to_string(_style.targetParts));
            uniform("influences", influenceUnit);
            uniform("offsets", offsetUnit);
            uniform("pose", poseUnit);
        }
        if (_key.defineIf(_style.isInstanced, "INSTANCED"))
            uniform("places", placeUnit);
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
                addLookup(map, lookup, inputMacros[input] == "BASE_COLOR" ? 0 : _nextUnit++);
            }
            _key.define(fmt::format("{}_MAP", inputMacros[input]), fmt::format("texel{}.{}", lookup, map.channels));
            _key.define(fmt::format("{}_MAP_UV", inputMacros[input]), fmt::format("uv{}", lookup));
            if (static_cast<Input>(input) == Input::Height)
                uniform("heightFactor", _factors.heightFactor * _style.displacementScale);
            if (static_cast<Input>(input) == Input::Normal) {
                _key.defineIf(map.normalEncoding != NormalEncoding::Xyz, "NORMAL_MAP_XY");
                _key.defineIf(map.normalEncoding == NormalEncoding::SignedXy, "NORMAL_MAP_SIGNED");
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
        _key.defineIf(_style.hasSilhouettes, _style.corners == 0 ? "SILHOUETTES" : "CONTOURS");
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
    int _nextUnit = firstMapUnit;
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

OtherWinding::OtherWinding(osg::State& state, bool isNeeded) : _state(state) {
    static const std::array<osg::ref_ptr<osg::FrontFace>, 2> windings{new osg::FrontFace,
                                                                      new osg::FrontFace(osg::FrontFace::CLOCKWISE)};
    if (!isNeeded)
        return;
    const auto* front =
        static_cast<const osg::FrontFace*>(state.getLastAppliedAttribute(osg::StateAttribute::FRONTFACE));
    _original = front ? front : windings[0].get();
    state.applyAttribute(windings[front && front->getMode() == osg::FrontFace::CLOCKWISE ? 0 : 1].get());
}

OtherWinding::~OtherWinding() {
    if (_original)
        _state.applyAttribute(_original);
}

void showOnly(osg::State& state, bool backFaces) {
    static const osg::ref_ptr<osg::CullFace> cullFront = new osg::CullFace(osg::CullFace::FRONT);
    static const osg::ref_ptr<osg::CullFace> cullBack = new osg::CullFace(osg::CullFace::BACK);
    state.applyMode(GL_CULL_FACE, true);
    state.applyAttribute(backFaces ? cullFront.get() : cullBack.get());
}

} // namespace osgTessera::render
