#include "export/MeshExporter.h"

#include "convert/Look.h"
#include "document/AddObjects.h"
#include "export/ExportMaterial.h"
#include "export/ExportRig.h"
#include "export/ExportVertexData.h"
#include "mesh/Quads.h"

namespace osgTessera::exporting {
namespace {

/// Brings values within what glTF allows, and leaves those that are there already as they are.
void mend(std::string_view name, std::vector<float>& values, std::size_t components) {
    for (float& value : values)
        value = !std::isfinite(value) ? 0 : name == "COLOR_0" ? std::clamp(value, 0.0f, 1.0f) : value;
    for (std::size_t i = 0; i < values.size() && (name == "NORMAL" || name == "TANGENT"); i += components) {
        const osg::Vec3f direction(values[i], values[i + 1], values[i + 2]);
        if (const float length = direction.length(); std::abs(length - 1) > 1e-4f)
            std::copy_n((std::isnormal(length) ? direction / length : osg::Z_AXIS).ptr(), 3, &values[i]);
        if (components == 4)
            values[i + 3] = values[i + 3] < 0 ? -1 : 1;
    }
}

/// The faces of a geometry that convertSubgraph() has replaced, on arrays that may be changed.
convert::Faces facesOf(const scene::Primitive& primitive) {
    convert::Faces faces{primitive.geometry.vertices, {}, primitive.quads, {}, {}};
    if (faces.quads.empty())
        faces.triangles = primitive.triangles();
    scene::VertexArrays::forEach(faces.vertices, []<typename Array>(std::string_view, osg::ref_ptr<Array>& array) {
        array = array ? new Array(array->begin(), array->end()) : nullptr;
    });
    return faces;
}

} // namespace

const osg::StateSet& MeshExporter::stateBelow(const osg::StateSet& inherited, const osg::StateSet* own) {
    if (!own)
        return inherited;
    osg::ref_ptr<osg::StateSet>& state = _states[{&inherited, own}];
    if (!state) {
        state = convert::stateBelow(inherited, own);
        if (!own->getName().empty())
            state->setName(own->getName());
        if (own->getUserDataContainer())
            state->setUserDataContainer(const_cast<osg::UserDataContainer*>(own->getUserDataContainer()));
    }
    return *state;
}

int MeshExporter::attribute(std::string_view name, const osg::Array& array) {
    const auto* first = static_cast<const float*>(array.getDataPointer());
    const auto components = static_cast<std::size_t>(array.getDataSize());
    std::vector<float> values(first, first + array.getNumElements() * components);
    mend(name, values, components);
    return document::addAttribute(_out.asset, values,
                                  {.components = array.getDataSize(), .hasBounds = name == "POSITION"});
}

void MeshExporter::addQuads(Tree& primitive, mesh::Indices quads) {
    if (!quads.empty())
        _out.asset.setExtension(primitive, "ULTRA_primitive_quads",
                                {{"indices", document::addIndices(_out.asset, quads, false)}});
}

Tree MeshExporter::exportOwn(const scene::Primitive& primitive) {
    const auto once = [this](const void* source, const auto& add) {
        const auto found = _indices.find(source);
        return found != _indices.end() ? found->second : _indices[source] = add();
    };
    Tree json;
    scene::VertexArrays::forEach(primitive.geometry.vertices, [&](const std::string& name, const auto& array) {
        // Only positions have bounds, so one array in two roles must be written twice.
        if (array)
            json["attributes"][name] = once(name == "POSITION" ? array->getDataPointer() : array.get(),
                                            [&] { return attribute(name, *array); });
    });
    const osg::PrimitiveSet& elements = primitive.elements();
    if (elements.getDrawElements())
        json["indices"] = once(&elements, [&] { return document::addIndices(_out.asset, primitive.indices()); });
    if (elements.getMode() != GL_TRIANGLES)
        json["mode"] = elements.getMode();
    const auto materialIndex = [&](const scene::Material& material) {
        return once(&material, [&] { return exportMaterial(_out, _textures, material.parameters()); });
    };
    if (const int index = materialIndex(*primitive.material); index >= 0)
        json["material"] = index;
    Tree mappings;
    for (const auto& [name, material] : primitive.variants) {
        const int index = materialIndex(*material);
        mappings.push_back({{"material", index >= 0 ? index : _out.addOnce(Collection::Materials, Tree::object())},
                            {"variants", {variantIndex(_out, name)}}});
    }
    if (!mappings.is_null())
        _out.asset.setExtension(json, "KHR_materials_variants", {{"mappings", mappings}});
    addQuads(json, primitive.quads);
    exportOutline(_out, primitive, json);
    if (const auto& deformation = primitive.geometry.vertices.deformation) {
        Tree& written = _deformations[deformation.get()];
        if (written.is_null())
            written = exportDeformation(_out, *deformation);
        json.merge_patch(written);
    }
    return json;
}

MeshExporter::Classic MeshExporter::exportClassic(convert::Faces faces, const ClassicLook& look, bool isMirrored) {
    Classic result;
    scene::VertexArrays& vertices = faces.vertices;
    if (!vertices.positions)
        return result;
    if (vertices.colors && look.usesVertexColors()) {
        const bool isOneColor =
            std::ranges::adjacent_find(*vertices.colors, std::not_equal_to()) == vertices.colors->end();
        result.color = isOneColor ? vertices.colors->front() : osg::Vec4f(1, 1, 1, 1);
        if (isOneColor)
            vertices.colors = nullptr;
        else
            std::ranges::transform(*vertices.colors, vertices.colors->begin(), linearColor);
    } else {
        vertices.colors = nullptr;
    }
    // The texture's coordinates come first, and the sets have no gaps.
    result.hasUvs = look.uvUnit() && vertices.uvs[*look.uvUnit()];
    if (result.hasUvs)
        std::swap(vertices.uvs[0], vertices.uvs[*look.uvUnit()]);
    std::stable_partition(vertices.uvs.begin(), vertices.uvs.end(), [](const auto& set) { return set.valid(); });
    for (const osg::ref_ptr<osg::Vec2Array>& set : vertices.uvs) {
        for (std::size_t i = 0; set && i < set->size(); ++i)
            (*set)[i].y() = 1 - (*set)[i].y();
    }
    for (auto [list, corners] : {std::pair(&faces.triangles, 3), std::pair(&faces.quads, 4)}) {
        for (auto face = list->begin(); look.turnsFaces(isMirrored) && face != list->end(); face += corners)
            std::reverse(face + 1, face + corners);
    }

    Tree attributes;
    scene::VertexArrays::forEach(vertices, [&](const std::string& name, const auto& array) {
        if (array)
            attributes[name] = attribute(name, *array);
    });
    const auto add = [&](mesh::Indices indices, int mode) {
        if (!indices.empty())
            result.primitives.push_back(
                {{"attributes", attributes}, {"indices", document::addIndices(_out.asset, indices)}, {"mode", mode}});
    };
    add(mesh::halvesOf(faces.quads), GL_TRIANGLES);
    if (!faces.quads.empty())
        addQuads(result.primitives.back(), faces.quads);
    add(faces.triangles, GL_TRIANGLES);
    add(faces.lines, GL_LINES);
    add(faces.points, GL_POINTS);
    return result;
}

std::vector<Tree> MeshExporter::primitivesOf(const osg::Drawable& drawable, const osg::StateSet& state,
                                             bool isMirrored) {
    const auto* ours = dynamic_cast<const scene::PrimitiveDrawable*>(&drawable);
    const scene::Primitive* own = ours && ours->mesh() ? &ours->primitive() : nullptr;
    if (own && !own->material->parameters().factors.classic) {
        _out.checkOutside(ours->mesh()->outsideFile());
        if (!_own.contains(own))
            _own[own] = exportOwn(*own);
        return {_own[own]};
    }
    const osg::Geometry* geometry = drawable.asGeometry();
    if (!geometry) {
        _out.lose("it is no osg::Geometry, and is left out", drawable);
        return {};
    }
    for (const osg::ref_ptr<osg::PrimitiveSet>& set : geometry->getPrimitiveSetList()) {
        if (!own && (set->getMode() == GL_PATCHES || set->getNumInstances() > 1))
            _out.lose("its patches or instances need its shaders, and are left out", drawable);
    }
    if (!own && geometry->getNumVertexAttribArrays() > 0)
        _out.lose("its generic vertex attributes are left out", drawable);

    const osg::StateSet& inForce =
        stateBelow(state, own ? own->material->parameters().underlying.get() : drawable.getStateSet());
    const ClassicLook& look =
        _looks.try_emplace(&inForce, _out, _textures, const_cast<osg::StateSet&>(inForce), drawable).first->second;
    const auto [entry, isNew] =
        _classic.try_emplace({own ? static_cast<const void*>(own) : geometry, look.usesVertexColors(),
                              look.turnsFaces(isMirrored), look.uvUnit()});
    try {
        if (isNew)
            entry->second = exportClassic(own ? facesOf(*own) : convert::readFaces(*geometry), look, isMirrored);
    } catch (const std::invalid_argument& error) {
        _out.lose(fmt::format("{}, so it is left out", error.what()), drawable);
    }
    std::vector<Tree> primitives = entry->second.primitives;
    for (Tree& primitive : primitives)
        primitive["material"] =
            look.material(_out, entry->second.color, entry->second.hasUvs, primitive["mode"] == GL_TRIANGLES);
    return primitives;
}

} // namespace osgTessera::exporting
