#include "scene/BatchDrawable.h"

#include "pipeline/DrawTables.h"
#include "render/ContextResources.h"
#include "render/SurfaceProgram.h"
#include "render/Surroundings.h"

#include <algorithm>

namespace osgTessera::scene {

BatchDrawable::BatchDrawable(std::shared_ptr<const BatchPool> pool, const osg::StateSet& state)
    : _pool(std::move(pool)), _state(&state) {
    takeArrays(_pool->geometry);
}

const osg::StateSet& BatchDrawable::marker() {
    static const osg::ref_ptr<osg::StateSet> state = [] {
        osg::ref_ptr<osg::StateSet> made = new osg::StateSet;
        made->addUniform(new osg::Uniform(render::batchUniform, true));
        made->addUniform(new osg::Uniform("tessera_places", render::placeUnit));
        return made;
    }();
    return *state;
}

void BatchDrawable::add(const PrimitiveDrawable& drawable, const osg::Matrixd& modelView) {
    _members.push_back({drawable.slot.index, rowsOf(modelView), &drawable});
}

float BatchDrawable::nearestDistance() const {
    float nearest = FLT_MAX;
    for (const Member& member : _members)
        nearest = std::min(nearest, distanceFromEye(member.drawable->getBoundingBox(), member.rows));
    return nearest;
}

osg::Matrixf BatchDrawable::Member::matrix() const {
    const glm::mat4 columns = transpose(glm::mat4(rows[0], rows[1], rows[2], {0, 0, 0, 1}));
    return osg::Matrixf(&columns[0].x);
}

/// Only osgShadow asks for it.
osg::BoundingBox BatchDrawable::computeBoundingBox() const {
    osg::BoundingBox bounds;
    for (const Member& member : _members)
        bounds.expandBy(toOsg(surface::placed(member.rows.data(), toBox(member.drawable->getBoundingBox()))));
    return bounds;
}

/// For a viewer's statistics, which only count.
void BatchDrawable::accept(osg::PrimitiveFunctor& functor) const {
    for (const Member& member : _members)
        member.drawable->accept(functor);
}

void BatchDrawable::drawOneByOne(osg::RenderInfo& renderInfo) const {
    osg::State& state = *renderInfo.getState();
    for (const Member& member : _members) {
        state.applyModelViewMatrix(osg::Matrixd(member.matrix()));
        if (state.getUseModelViewAndProjectionUniforms())
            state.applyModelViewAndProjectionUniformsIfRequired();
        member.drawable->draw(renderInfo);
    }
}

void BatchDrawable::drawImplementation(osg::RenderInfo& renderInfo) const {
    osg::State& state = *renderInfo.getState();
    const bool isFar =
        mayShadeVertices(state) &&
        shadesVertices(state, *_members.front().drawable->primitive().material, _pool->grain(), nearestDistance());
    const osg::Program::PerContextProgram* program = render::SurfaceProgram::prepare(state, _state.get(), isFar);
    if (!program)
        return drawOneByOne(renderInfo);
    if (!std::ranges::is_sorted(_members, {}, &Member::slot))
        std::ranges::stable_sort(_members, {}, &Member::slot);

    // A slot that is seen once has its own place in the table, so that runs of them are one draw. One that is seen more
    // often is drawn as instances, whose places follow.
    struct Draw {
        std::uint32_t firstSlot;
        std::uint32_t endSlot;
        int firstPlace; ///< which the shader adds the slot to
        int instances;
    };
    const std::uint32_t lowest = _members.front().slot;
    std::vector<std::array<glm::vec4, 3>> places(_members.back().slot - lowest + 1);
    std::vector<Draw> draws;
    for (auto member = _members.begin(); member != _members.end();) {
        const std::uint32_t slot = member->slot;
        const auto end = std::find_if(member, _members.end(), [slot](const Member& each) { return each.slot != slot; });
        if (end - member > 1) {
            draws.push_back({slot, slot + 1, static_cast<int>(places.size() - slot), static_cast<int>(end - member)});
            std::transform(member, end, std::back_inserter(places), [](const Member& each) { return each.rows; });
        } else {
            if (draws.empty() || draws.back().endSlot != slot || draws.back().instances > 1)
                draws.push_back({slot, slot, -static_cast<int>(lowest), 1});
            ++draws.back().endSlot;
            places[slot - lowest] = member->rows;
        }
        member = end;
    }

    pipeline::DrawTables::of(state).bindPlaces(state, {places.front().data(), 3 * places.size()}, nullptr);
    drawWith(renderInfo, [&](std::size_t offset) {
        std::vector<GLsizei> counts;
        std::vector<const void*> starts;
        for (const Draw& draw : draws) {
            const std::uint32_t first = _pool->firstIndices[draw.firstSlot];
            const auto count = static_cast<GLsizei>(_pool->firstIndices[draw.endSlot] - first);
            const void* start = pipeline::bufferOffset(offset + first * sizeof(GLushort));
            if (draw.instances == 1) {
                counts.push_back(count);
                starts.push_back(start);
            } else {
                pipeline::DrawTables::setFirstPlace(*program, draw.firstPlace);
                glDrawElementsInstanced(GL_TRIANGLES, count, GL_UNSIGNED_SHORT, start, draw.instances);
            }
        }
        pipeline::DrawTables::setFirstPlace(*program, -static_cast<int>(lowest));
        glMultiDrawElements(GL_TRIANGLES, counts.data(), GL_UNSIGNED_SHORT, starts.data(),
                            static_cast<GLsizei>(counts.size()));
    });
    render::ContextResources::of(state).countDrawn(_members.size() * _pool->firstIndices.back() /
                                                   (3 * _pool->firstIndices.size()));
}

} // namespace osgTessera::scene
