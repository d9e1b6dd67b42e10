#include "export/ClassicLook.h"

#include "convert/Look.h"

#include <osg/AlphaFunc>
#include <osg/BlendFunc>
#include <osg/CullFace>
#include <osg/FrontFace>
#include <osg/Material>
#include <osg/TexEnv>
#include <osg/TexMat>

namespace osgTessera::exporting {
namespace {

using Attribute = osg::StateAttribute;

bool isOn(const osg::StateSet& state, GLenum mode) {
    return (state.getMode(mode) & Attribute::ON) != 0;
}

template <typename Type>
const Type* attributeOf(const osg::StateSet& state, Attribute::Type type) {
    return dynamic_cast<const Type*>(state.getAttribute(type));
}

Tree colorFactor(const osg::Vec4f& color, int components) {
    Tree factor;
    for (int i = 0; i < components; ++i)
        factor.push_back(shortest(linearColor(color)[i]));
    return factor;
}

/// Blinn-Phong's exponent n gives a lobe like GGX's with alpha^2 = 2 / (n + 2), and alpha is roughness squared.
double roughnessOf(const osg::Material& material) {
    const osg::Vec4f& specular = material.getSpecular(osg::Material::FRONT);
    const float exponent = material.getShininess(osg::Material::FRONT);
    return std::max({specular.r(), specular.g(), specular.b()}) > 0 && exponent > 0
               ? shortest(std::pow(2 / (exponent + 2), 0.25f))
               : 1;
}

void noteOtherState(Export& out, const osg::StateSet& state, const osg::Object& where) {
    static const std::set<Attribute::Type> understood{Attribute::MATERIAL,   Attribute::CULLFACE,  Attribute::FRONTFACE,
                                                      Attribute::ALPHAFUNC,  Attribute::BLENDFUNC, Attribute::DEPTH,
                                                      Attribute::LIGHTMODEL, Attribute::SHADEMODEL};
    for (const auto& [key, attribute] : state.getAttributeList()) {
        if (!understood.contains(key.first))
            out.lose(fmt::format("its {} has no form in glTF, and is left out", attribute.first->className()), where);
    }
    const auto* blend = attributeOf<osg::BlendFunc>(state, Attribute::BLENDFUNC);
    if (blend && isOn(state, GL_BLEND) &&
        (blend->getSource() != GL_SRC_ALPHA || blend->getDestination() != GL_ONE_MINUS_SRC_ALPHA))
        out.lose("its BlendFunc becomes ordinary alpha blending", where);
}

} // namespace

osg::Vec4f linearColor(osg::Vec4f color) {
    for (int i = 0; i < 4; ++i) {
        const float value = color[i] > 0 ? std::min(color[i], 1.0f) : 0;
        color[i] = i == 3 || value == 1 ? value
                   : value <= 0.04045f  ? value / 12.92f
                                        : std::pow((value + 0.055f) / 1.055f, 2.4f);
    }
    return color;
}

ClassicLook::ClassicLook(Export& out, TextureExporter& textures, osg::StateSet& state, const osg::Object& where)
    : _isLit(state.getMode(GL_LIGHTING) == Attribute::INHERIT || isOn(state, GL_LIGHTING)),
      _culls(isOn(state, GL_CULL_FACE)) {
    const auto* material = attributeOf<osg::Material>(state, Attribute::MATERIAL);
    if (material)
        out.describe(*material, _json);
    out.describe(state, _json);
    _json["pbrMetallicRoughness"] = {{"metallicFactor", 0.0},
                                     {"roughnessFactor", material ? roughnessOf(*material) : 1}};
    if (material) {
        _diffuse = material->getDiffuse(osg::Material::FRONT);
        _usesVertexColors = !_isLit || material->getColorMode() == osg::Material::DIFFUSE ||
                            material->getColorMode() == osg::Material::AMBIENT_AND_DIFFUSE;
        if (const Tree glow = colorFactor(material->getEmission(osg::Material::FRONT), 3);
            _isLit && glow != Tree{0, 0, 0})
            _json["emissiveFactor"] = glow;
    }
    addTexture(out, textures, state, where);

    const auto* test = attributeOf<osg::AlphaFunc>(state, Attribute::ALPHAFUNC);
    const bool masks =
        test && isOn(state, GL_ALPHA_TEST) &&
        (test->getFunction() == osg::AlphaFunc::GREATER || test->getFunction() == osg::AlphaFunc::GEQUAL);
    if (isOn(state, GL_BLEND)) {
        _json["alphaMode"] = "BLEND";
    } else if (masks) {
        _json["alphaMode"] = "MASK";
        _json["alphaCutoff"] = shortest(std::max(test->getReferenceValue(), 1.0f / 256));
    }
    const auto* cull = attributeOf<osg::CullFace>(state, Attribute::CULLFACE);
    const auto* front = attributeOf<osg::FrontFace>(state, Attribute::FRONTFACE);
    _cullsFront = cull && cull->getMode() == osg::CullFace::FRONT;
    _isClockwise = front && front->getMode() == osg::FrontFace::CLOCKWISE;
    if (!_isLit)
        out.asset.setExtension(_json, "KHR_materials_unlit", Tree::object());
    noteOtherState(out, state, where);
}

void ClassicLook::addTexture(Export& out, TextureExporter& textures, osg::StateSet& state, const osg::Object& where) {
    for (unsigned unit = 0; unit < state.getTextureAttributeList().size(); ++unit) {
        const osg::Texture* texture = convert::enabledTexture(state, unit);
        if (!texture)
            continue;
        const bool isFlat =
            texture->getTextureTarget() == GL_TEXTURE_2D || texture->getTextureTarget() == GL_TEXTURE_1D;
        if (_uvUnit || unit >= surface::maximumUvSets || !isFlat ||
            (state.getTextureMode(unit, GL_TEXTURE_GEN_S) & Attribute::ON) != 0) {
            out.lose(fmt::format("its {} on unit {} is left out: only the first 2D texture with coordinates of its own "
                                 "becomes the base colour",
                                 texture->className(), unit),
                     where);
            continue;
        }
        const int index = textures.texture(*texture);
        if (index < 0)
            continue;
        _uvUnit = unit;
        _texture = {{"index", index}};
        // The coordinates are written with v turned over, so the matrix is turned on both sides.
        if (const auto* transform =
                dynamic_cast<const osg::TexMat*>(state.getTextureAttribute(unit, Attribute::TEXMAT))) {
            const osg::Matrixf flip = osg::Matrixf::scale(1, -1, 1) * osg::Matrixf::translate(0, 1, 0);
            if (!setPlacement(out, _texture, 0,
                              convert::uvTransformOf(flip * osg::Matrixf(transform->getMatrix()) * flip)))
                out.lose("the shear of its TexMat is left out", where);
        }
        const Attribute* combiner = state.getTextureAttribute(unit, Attribute::TEXENV);
        const auto* environment = dynamic_cast<const osg::TexEnv*>(combiner);
        _replacesColor = environment && (environment->getMode() == osg::TexEnv::REPLACE ||
                                         environment->getMode() == osg::TexEnv::DECAL);
        _usesVertexColors = _usesVertexColors && !_replacesColor;
        if (combiner && !_replacesColor && !(environment && environment->getMode() == osg::TexEnv::MODULATE))
            out.lose(fmt::format("its {} is left out, and the texture modulates", combiner->className()), where);
    }
}

int ClassicLook::material(Export& out, const std::optional<osg::Vec4f>& color, bool hasUvs, bool hasFaces) const {
    Tree json = _json;
    if (const osg::Vec4f base = color.value_or(_diffuse); base != osg::Vec4f(1, 1, 1, 1) && !_replacesColor)
        json["pbrMetallicRoughness"]["baseColorFactor"] = colorFactor(base, 4);
    if (hasUvs) {
        json["pbrMetallicRoughness"]["baseColorTexture"] = _texture;
        // Fixed function multiplies emission by the texture too.
        if (json.contains("emissiveFactor"))
            json["emissiveTexture"] = _texture;
    }
    if (!_culls && hasFaces)
        json["doubleSided"] = true;
    return out.addOnce(Collection::Materials, std::move(json));
}

} // namespace osgTessera::exporting
