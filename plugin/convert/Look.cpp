#include "convert/Look.h"

#include <osg/Material>
#include <osg/Program>
#include <osg/TexEnv>
#include <osg/TexMat>

namespace osgTessera::convert {
namespace {

using Attribute = osg::StateAttribute;

/// The bits of shaders/classic.glsl. With no material, OSG's default one tracks ambient and diffuse.
int trackedParts(const osg::Material* material) {
    switch (material ? material->getColorMode() : osg::Material::AMBIENT_AND_DIFFUSE) {
    case osg::Material::AMBIENT:
        return 1;
    case osg::Material::DIFFUSE:
        return 2;
    case osg::Material::AMBIENT_AND_DIFFUSE:
        return 3;
    case osg::Material::SPECULAR:
        return 4;
    case osg::Material::EMISSION:
        return 8;
    default:
        return 0;
    }
}

scene::TextureMap baseColorOf(osg::StateSet& state) {
    for (unsigned unit = 1; unit < state.getTextureAttributeList().size(); ++unit) {
        if (enabledTexture(state, unit))
            throw std::invalid_argument("it has a texture on a unit other than 0");
    }
    osg::Texture* texture = enabledTexture(state, 0);
    if (!texture)
        return {};
    auto* flat = dynamic_cast<osg::Texture2D*>(texture);
    const Attribute* combiner = state.getTextureAttribute(0, Attribute::TEXENV);
    const auto* environment = dynamic_cast<const osg::TexEnv*>(combiner);
    if (!flat || (state.getTextureMode(0, GL_TEXTURE_GEN_S) & Attribute::ON) != 0)
        throw std::invalid_argument("its texture is not a 2D one with coordinates of its own");
    if (combiner && !(environment && environment->getMode() == osg::TexEnv::MODULATE))
        throw std::invalid_argument("its texture does not modulate");

    scene::TextureMap map{new scene::Texture(flat), "rgba", 0, {}};
    if (const auto* transform = dynamic_cast<const osg::TexMat*>(state.getTextureAttribute(0, Attribute::TEXMAT)))
        map.transform = uvTransformOf(transform->getMatrix());
    return map;
}

} // namespace

osg::Texture* enabledTexture(osg::StateSet& state, unsigned unit) {
    auto* texture = dynamic_cast<osg::Texture*>(state.getTextureAttribute(unit, Attribute::TEXTURE));
    return texture && (state.getTextureMode(unit, texture->getTextureTarget()) & Attribute::ON) != 0 ? texture
                                                                                                     : nullptr;
}

osg::ref_ptr<osg::StateSet> stateBelow(const osg::StateSet& inherited, const osg::StateSet* own) {
    osg::ref_ptr<osg::StateSet> state = new osg::StateSet(inherited);
    if (own)
        state->merge(*own);
    return state;
}

osg::ref_ptr<scene::Material> materialLike(const osg::Geometry& geometry, osg::StateSet& inForce) {
    if (const auto* program = dynamic_cast<const osg::Program*>(inForce.getAttribute(Attribute::PROGRAM));
        program && !program->isFixedFunction())
        throw std::invalid_argument("it has a shader program of its own");
    scene::MaterialParameters parameters;
    parameters.underlying = geometry.getStateSet();
    parameters.maps[static_cast<std::size_t>(render::Input::BaseColor)] = baseColorOf(inForce);
    parameters.factors.classic =
        trackedParts(dynamic_cast<const osg::Material*>(inForce.getAttribute(Attribute::MATERIAL)));
    parameters.factors.isUnlit = (inForce.getMode(GL_LIGHTING) & (Attribute::ON | Attribute::INHERIT)) == 0;
    return new scene::Material(std::move(parameters));
}

render::UvTransform uvTransformOf(const osg::Matrixf& matrix) {
    return {osg::Vec3f(matrix(0, 0), matrix(1, 0), matrix(3, 0)), osg::Vec3f(matrix(0, 1), matrix(1, 1), matrix(3, 1))};
}

} // namespace osgTessera::convert
