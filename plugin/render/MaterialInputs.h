#pragma once

#include "render/Style.h"

#include <osg/Texture2D>
#include <osg/Vec3f>
#include <osg/Vec4f>

#include <array>
#include <cfloat>
#include <optional>
#include <string_view>

namespace osgTessera::render {

enum class AlphaMode : std::uint8_t { Opaque, Mask, Blend };

/// Linear values, with glTF's meanings and defaults.
struct MaterialFactors {
    osg::Vec4f baseColor{1, 1, 1, 1};
    osg::Vec3f emissive;
    float emissiveStrength = 1;
    float metallic = 1;
    float roughness = 1;
    float normalScale = 1;
    float occlusionStrength = 1;
    float ior = 1.5f;
    float specular = 1;
    osg::Vec3f specularColor{1, 1, 1};
    osg::Vec3f sheenColor;
    float sheenRoughness = 0;
    float clearcoat = 0;
    float clearcoatRoughness = 0;
    float clearcoatNormalScale = 1;
    float anisotropy = 0;
    float anisotropyRotation = 0;
    float iridescence = 0;
    float iridescenceIor = 1.3f;
    float thinnestFilm = 100; ///< nanometres
    float thickestFilm = 400;
    float transmission = 0;
    float thickness = 0;
    float attenuationDistance = FLT_MAX;
    osg::Vec3f attenuationColor{1, 1, 1};
    /// These three then stand in for the base colour, metallic and roughness.
    bool isSpecularGlossiness = false;
    osg::Vec4f diffuse{1, 1, 1, 1};
    osg::Vec3f glossColor{1, 1, 1};
    float glossiness = 1;
    AlphaMode alphaMode = AlphaMode::Opaque;
    float alphaCutoff = 0.5f;
    bool isDoubleSided = false;
    bool isUnlit = false;
    float heightFactor = 1;
    float heightOffset = 0;
    /// For a converted OSG model, which fixed function's rules light and its own state sets blend and cull: which
    /// parts of the osg::Material follow the vertex colour, as in shaders/classic.glsl.
    std::optional<int> classic;

    bool hasSheen() const { return sheenColor != osg::Vec3f(); }
    const osg::Vec4f& color() const { return isSpecularGlossiness ? diffuse : baseColor; }
};

/// What a texture can feed. Files hold these numbers, so a new one goes last.
enum class Input : std::uint8_t {
    BaseColor,
    Roughness,
    Metallic,
    Normal,
    Occlusion,
    Emissive,
    Specular,
    SpecularColor,
    SheenColor,
    SheenRoughness,
    Height,
    Diffuse,
    SpecularGlossiness,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormal,
    Anisotropy,
    Iridescence,
    IridescenceThickness,
    Transmission,
    Thickness,
};

inline constexpr std::size_t inputCount = 21;

/// The two rows of an affine map of (u, v, 1).
using UvTransform = std::array<osg::Vec3f, 2>;

enum class NormalEncoding : std::uint8_t { Xyz, Xy, SignedXy };

struct BoundMap {
    osg::Texture2D* texture = nullptr;
    std::string_view channels;
    unsigned uvSet = 0;
    std::optional<UvTransform> transform;
    NormalEncoding normalEncoding = NormalEncoding::Xyz;
};

using BoundMaps = std::array<BoundMap, inputCount>;

/// Lines and points have no surface to take a normal from, so without their own they show their colour unlit.
inline bool isLit(const MaterialFactors& factors, const Style& style) {
    return !factors.isUnlit && (style.hasNormals || (style.hasFaces && !style.wireframe));
}

/// Whether the input could change the picture.
inline bool usesInput(const MaterialFactors& factors, const Style& style, Input input) {
    const bool lit = isLit(factors, style);
    const bool hasFrame = style.hasTangents || (style.hasFaces && !style.wireframe);
    switch (input) {
    case Input::BaseColor:
        return !factors.isSpecularGlossiness;
    case Input::Diffuse:
        return factors.isSpecularGlossiness;
    case Input::SpecularGlossiness:
        return lit && factors.isSpecularGlossiness;
    case Input::Emissive:
        return !factors.isUnlit && factors.emissive * factors.emissiveStrength != osg::Vec3f();
    case Input::Occlusion:
        return lit;
    case Input::Normal:
        return lit && hasFrame;
    case Input::Height:
        return lit && style.hasNormals && !style.wireframe && style.displacementScale != 0;
    case Input::SheenColor:
    case Input::SheenRoughness:
        return lit && factors.hasSheen();
    case Input::Clearcoat:
    case Input::ClearcoatRoughness:
        return lit && factors.clearcoat > 0;
    case Input::ClearcoatNormal:
        return lit && factors.clearcoat > 0 && hasFrame;
    case Input::Anisotropy:
        return lit && factors.anisotropy > 0 && hasFrame;
    case Input::Iridescence:
    case Input::IridescenceThickness:
        return lit && factors.iridescence > 0;
    case Input::Transmission:
        return lit && factors.transmission > 0 && style.hasFaces;
    case Input::Thickness:
        return lit && factors.transmission > 0 && style.hasFaces && factors.thickness > 0;
    default:
        return lit && !factors.isSpecularGlossiness;
    }
}

} // namespace osgTessera::render
