#pragma once

#include "render/MaterialInputs.h"

#include <osg/State>
#include <osg/StateSet>

namespace osgTessera::render {

/// The program, textures, uniforms and modes that draw a material in a style, outline included.
osg::ref_ptr<osg::StateSet> createStateSet(const MaterialFactors& factors, const BoundMaps& maps, const Style& style);

/// Whether what is about to be drawn blends on both sides, and so needs its back faces under its front faces.
bool drawsBackFacesFirst(const osg::State& state, const MaterialFactors& factors, const Style& style);

void showOnly(osg::State& state, bool backFaces);

} // namespace osgTessera::render
