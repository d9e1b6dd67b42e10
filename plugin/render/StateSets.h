#pragma once

#include "render/MaterialInputs.h"

#include <osg/State>
#include <osg/StateSet>

namespace osgTessera::render {

/// The program, textures, uniforms and modes that draw a material in a style, outline included.
osg::ref_ptr<osg::StateSet> createStateSet(const MaterialFactors& factors, const BoundMaps& maps, const Style& style);

/// Whether what is about to be drawn blends on both sides, and so needs its back faces under its front faces.
bool drawsBackFacesFirst(const osg::State& state, const MaterialFactors& factors, const Style& style);

/// While it lives, the other side of each face is the front.
class OtherWinding {
public:
    OtherWinding(osg::State& state, bool isNeeded);
    OtherWinding(const OtherWinding&) = delete;
    OtherWinding& operator=(const OtherWinding&) = delete;
    ~OtherWinding();

private:
    osg::State& _state;
    const osg::StateAttribute* _original = nullptr;
};

void showOnly(osg::State& state, bool backFaces);

} // namespace osgTessera::render
