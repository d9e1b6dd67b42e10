#include "scene/PrimitiveDrawable.h"

#include "pipeline/DrawTables.h"
#include "pipeline/Tessellator.h"
#include "render/ContextResources.h"
#include "render/StateSets.h"
#include "render/SurfaceProgram.h"

#include <osg/Polytope>

namespace osgTessera::scene {

void PrimitiveDrawable::drawImplementation(osg::RenderInfo& renderInfo) const {
    if (!_plain)
        return;
    osg::State& state = *renderInfo.getState();
    const bool isFar = _style.isInstanced && !isDeformed() && mayShadeVertices(state) &&
                       shadesVertices(state, *primitive().material, _mesh->grain(_primitive),
                                      distanceFromEye(getBoundingBox(), rowsOf(state.getModelViewMatrix())) /
                                          _instances->greatestScale());
    const Program* program = render::SurfaceProgram::prepare(state, getStateSet(), isFar);
    const render::MaterialFactors& factors = primitive().material->parameters().factors;
    if (program && factors.transmission > 0)
        pipeline::DrawTables::of(state).bindBackdrop(renderInfo);
    if (render::drawsBackFacesFirst(state, factors, _style)) {
        for (const bool backFaces : {true, false}) {
            render::showOnly(state, backFaces);
            drawOnce(renderInfo, program);
        }
        state.applyMode(GL_CULL_FACE, false);
    } else {
        drawOnce(renderInfo, program);
    }
    // Instances that are drawn together count themselves.
    if (!_instances || _tessellated || !program)
        render::ContextResources::of(state).countDrawn(primitive().triangleCount());
}

void PrimitiveDrawable::drawOnce(osg::RenderInfo& renderInfo, const Program* program) const {
    if (!_tessellated && program && (isDeformed() || _instances))
        return drawWithTables(renderInfo, *program);
    if (!_instances)
        return drawCopy(renderInfo);

    // Each tessellated instance has its own detail, and a host's program knows nothing of our tables.
    osg::State& state = *renderInfo.getState();
    const osg::Matrixd modelView = state.getModelViewMatrix();
    const surface::Box own =
        _tessellated ? request().surface->extent.at(_tessellated->settings.detail.displacementScale) : ownBox();
    const osg::BoundingBox box = toOsg(own);
    for (const Trs& place : _instances->places()) {
        const osg::Matrixd matrix = place.matrix();
        osg::Polytope view;
        view.setToUnitFrustum(false, false);
        view.transformProvidingInverse(matrix * modelView * state.getProjectionMatrix());
        if (!view.contains(box))
            continue;
        const render::OtherWinding winding(state, mirrors(matrix));
        state.applyModelViewMatrix(matrix * modelView);
        if (state.getUseModelViewAndProjectionUniforms())
            state.applyModelViewAndProjectionUniformsIfRequired();
        drawCopy(renderInfo);
    }
    state.applyModelViewMatrix(modelView);
}

void PrimitiveDrawable::drawWithTables(osg::RenderInfo& renderInfo, const Program& program) const {
    osg::State& state = *renderInfo.getState();
    pipeline::DrawTables& tables = pipeline::DrawTables::of(state);
    if (_style.influenceSets > 0 || _style.targetParts > 0)
        tables.bindPose(state, program, _plain->vertices.deformation, _pose->table());
    if (!_instances)
        return SharedArrays::drawImplementation(renderInfo);

    tables.bindPlaces(state, *_instances->rows(), _instances->rows());
    drawWith(renderInfo, [&](std::size_t offset) { drawInstances(state, program, offset); });
}

void PrimitiveDrawable::drawInstances(osg::State& state, const Program& program, std::size_t offset) const {
    render::ContextResources& resources = render::ContextResources::of(state);
    osg::PrimitiveSet& set = *_plain->elements;
    const auto indices = static_cast<GLsizei>(set.getNumIndices());
    const std::array bounds{0, _instances->uprightCount(), static_cast<int>(copyCount())};
    const int most = resources.capabilities().isSoftware
                         ? 3 * int{render::ContextResources::trianglesPerFlush} / indices + 1
                         : bounds.back();
    for (const int side : {0, 1}) {
        for (int first = bounds[side]; first < bounds[side + 1]; first += most) {
            const int count = std::min(most, bounds[side + 1] - first);
            const render::OtherWinding winding(state, side == 1);
            pipeline::DrawTables::setFirstPlace(program, first);
            if (osg::DrawElements* elements = set.getDrawElements())
                glDrawElementsInstanced(set.getMode(), indices, elements->getDataType(), pipeline::bufferOffset(offset),
                                        count);
            else
                glDrawArraysInstanced(set.getMode(), 0, indices, count);
            resources.countDrawn(static_cast<std::size_t>(count) * indices / 3);
        }
    }
}

void PrimitiveDrawable::drawCopy(osg::RenderInfo& renderInfo) const {
    if (!_tessellated && !isDeformed())
        return SharedArrays::drawImplementation(renderInfo);
    if (_tessellated && drawTessellated(renderInfo))
        return;
    // The context cannot tessellate, or the program cannot pose.
    const DrawData& data = _style.hasOutline() ? _mesh->outlined(_primitive).geometry : *_plain;
    drawLoose(renderInfo, _pose ? _pose->posed(data) : data);
}

bool PrimitiveDrawable::drawTessellated(osg::RenderInfo& renderInfo) const {
    const pipeline::Request wanted = request();
    pipeline::Tessellator& tessellator = pipeline::Tessellator::of(*renderInfo.getState());
    const pipeline::Drawn drawn = tessellator.draw(renderInfo, wanted, getStateSet());

    const std::scoped_lock lock(_tessellated->mutex);
    _tessellated->lastDrawn = drawn;
    for (pipeline::MeshPromise& promise : std::exchange(_tessellated->promises, {}))
        tessellator.readBack(*renderInfo.getState(), wanted, std::move(promise));
    return drawn.plan != nullptr;
}

} // namespace osgTessera::scene
