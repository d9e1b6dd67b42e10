#include <osgTessera/Tessellation.h>

#include "convert/Faces.h"
#include "convert/Look.h"
#include "mesh/Quads.h"
#include "scene/NodeSettings.h"
#include "scene/PrimitiveDrawable.h"

#include <fmt/core.h>
#include <osg/Billboard>
#include <osg/Geode>

#include <algorithm>
#include <set>

namespace osgTessera {
namespace {

/// Geometry that is drawn together and in one space. It becomes one mesh, so that its edges meet.
struct Batch {
    struct Source {
        osg::ref_ptr<osg::Geometry> geometry;
        osg::ref_ptr<osg::Group> parent;
        std::size_t firstPrimitive;
        std::size_t endPrimitive;
    };

    std::vector<scene::Primitive> primitives;
    std::vector<Source> sources;
};

scene::Primitive primitiveOf(const scene::VertexArrays& vertices, const osg::ref_ptr<scene::Material>& material,
                             const std::vector<std::uint32_t>& triangles) {
    scene::Primitive primitive;
    const osg::ref_ptr<osg::DrawElementsUInt> elements =
        new osg::DrawElementsUInt(GL_TRIANGLES, triangles.begin(), triangles.end());
    elements->setElementBufferObject(new osg::ElementBufferObject);
    primitive.geometry = {vertices, elements};
    primitive.material = material;
    return primitive;
}

void addPrimitives(convert::Faces faces, const osg::ref_ptr<scene::Material>& material,
                   std::vector<scene::Primitive>& primitives) {
    const osg::ref_ptr<osg::VertexBufferObject> buffer = new osg::VertexBufferObject;
    scene::DrawData{faces.vertices, nullptr}.forEachGLObject(
        [&buffer](osg::Object& array) { static_cast<osg::Array&>(array).setBufferObject(buffer.get()); });
    if (!faces.quads.empty()) {
        primitives.push_back(primitiveOf(faces.vertices, material, mesh::halvesOf(faces.quads)));
        primitives.back().quads = std::move(faces.quads);
    }
    if (!faces.triangles.empty())
        primitives.push_back(primitiveOf(faces.vertices, material, faces.triangles));
}

/// Puts a batch's drawables where its geometry was. Points and lines stay behind in the original.
void replace(Batch batch) {
    const osg::ref_ptr<const scene::Mesh> mesh = new scene::Mesh(std::move(batch.primitives));
    for (const Batch::Source& source : batch.sources) {
        unsigned place = source.parent->getChildIndex(source.geometry.get());
        const osg::ref_ptr<osg::Geometry> rest = new osg::Geometry(*source.geometry);
        for (unsigned set = rest->getNumPrimitiveSets(); set-- > 0;) {
            // Attributes that are bound by primitive set count on the sets' places.
            if (convert::hasFaces(*rest->getPrimitiveSet(set)))
                rest->setPrimitiveSet(set, new osg::DrawArrays(GL_POINTS, 0, 0));
        }
        const bool hasRest =
            std::ranges::any_of(rest->getPrimitiveSetList(), [](const auto& set) { return set->getNumIndices() > 0; });

        // A switch or a LOD gives meaning to its children's places, so one child must stay one.
        osg::ref_ptr<osg::Group> holder = source.parent;
        if (holder->asGeode()) {
            holder->removeChild(place);
        } else {
            holder = new osg::Group;
            source.parent->setChild(std::exchange(place, 0), holder.get());
        }
        for (std::size_t i = source.firstPrimitive; i < source.endPrimitive; ++i) {
            const osg::ref_ptr<scene::PrimitiveDrawable> drawable =
                new scene::PrimitiveDrawable(mesh.get(), i, false, true);
            drawable->setName(source.geometry->getName());
            drawable->setNodeMask(source.geometry->getNodeMask());
            drawable->setUserDataContainer(source.geometry->getUserDataContainer());
            holder->insertChild(place++, drawable.get());
            drawable->applySettings(effectiveSettings(*drawable));
        }
        if (hasRest)
            holder->insertChild(place, rest.get());
    }
}

class Converter {
public:
    std::vector<std::string> warnings;

    /// For a group whose children are each in a space, or seen at a time, of their own.
    void convertApart(osg::Group& group, const osg::StateSet& inherited) {
        Batch batch;
        gather(group, inherited, batch);
        if (!batch.primitives.empty())
            replace(std::move(batch));
    }

private:
    void gather(osg::Group& group, const osg::StateSet& inherited, Batch& batch) {
        if (!_seen.insert(&group).second)
            return;
        const osg::ref_ptr<osg::StateSet> state = convert::stateBelow(inherited, group.getStateSet());
        const bool showsAll =
            typeid(group) == typeid(osg::Group) || typeid(group) == typeid(osg::Geode) || group.asTransform();
        for (unsigned i = 0; i < group.getNumChildren(); ++i) {
            osg::Node& child = *group.getChild(i);
            if (osg::Group* inner = child.asGroup()) {
                if (showsAll && !inner->asTransform() && inner->getNumParents() == 1)
                    gather(*inner, *state, batch);
                else
                    convertApart(*inner, *state);
            } else if (child.asGeometry() && !dynamic_cast<scene::PrimitiveDrawable*>(&child)) {
                Batch alone;
                add(*child.asGeometry(), group, *state, showsAll ? batch : alone);
                if (!alone.primitives.empty())
                    replace(std::move(alone));
            }
        }
    }

    void add(osg::Geometry& geometry, osg::Group& parent, const osg::StateSet& inherited, Batch& batch) {
        try {
            if (geometry.getUpdateCallback() || geometry.getCullCallback() || geometry.getDrawCallback() ||
                geometry.getDataVariance() == osg::Object::DYNAMIC)
                throw std::invalid_argument("it is dynamic");
            if (std::ranges::any_of(geometry.getPrimitiveSetList(),
                                    [](const auto& set) { return set->getNumInstances() > 0; }))
                throw std::invalid_argument("it is instanced");
            if (dynamic_cast<osg::Billboard*>(&parent))
                throw std::invalid_argument("it is a billboard");
            convert::Faces faces = convert::readFaces(geometry);
            if (faces.triangles.empty() && faces.quads.empty())
                return;
            const std::size_t first = batch.primitives.size();
            addPrimitives(std::move(faces),
                          convert::materialLike(geometry, *convert::stateBelow(inherited, geometry.getStateSet())),
                          batch.primitives);
            batch.sources.push_back({&geometry, &parent, first, batch.primitives.size()});
        } catch (const std::invalid_argument& error) {
            warnings.push_back(fmt::format("geometry \"{}\" under \"{}\" is not tessellated: {}", geometry.getName(),
                                           parent.getName(), error.what()));
        }
    }

    std::set<const osg::Group*> _seen;
};

} // namespace

std::vector<std::string> convertSubgraph(osg::Group& subgraph) {
    const osg::ref_ptr<osg::StateSet> inherited = new osg::StateSet;
    const osg::NodePathList paths = subgraph.getParentalNodePaths();
    for (const osg::Node* above : paths.front()) {
        // A camera's state set has the host's defaults, which may hold a program that stands in for fixed function.
        if (above != &subgraph && !above->asCamera() && above->getStateSet())
            inherited->merge(*above->getStateSet());
    }
    Converter converter;
    converter.convertApart(subgraph, *inherited);
    subgraph.addUpdateCallback(new scene::InheritanceWatcher);
    setOwnSettings(subgraph, ownSettings(subgraph));
    return std::move(converter.warnings);
}

} // namespace osgTessera
