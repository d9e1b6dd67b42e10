#include "serialize/Record.h"

#include <osgTessera/Read.h>

#include <algorithm>
#include <cstring>

namespace osgTessera::scene {
namespace {

std::vector<std::uint32_t> readIndices(RecordReader& in, const char* name, std::size_t vertexCount,
                                       std::size_t multiple) {
    std::vector<std::uint32_t> indices;
    in.elements(name, indices);
    RecordReader::expect(indices.size() % multiple == 0 && (indices.empty() || std::ranges::max(indices) < vertexCount),
                         name);
    return indices;
}

template <typename Record, typename Variants>
void transferVariants(Record& record, Variants& variants) {
    record.list("Variants", variants, [&record](auto& variant) {
        record.line("Variant", variant.first);
        record.reference("Material", variant.second);
    });
}

template <typename Record, typename AnyDeformation>
void transferDeformation(Record& record, AnyDeformation& deformation) {
    record.line("Deformation", deformation.influenceSets, deformation.targetParts);
    record.elements("Influences", deformation.influences);
    record.elements("Offsets", deformation.offsets);
}

std::shared_ptr<const surface::Deformation> readDeformation(RecordReader& in, mesh::Positions positions) {
    const auto deformation = std::make_shared<surface::Deformation>();
    transferDeformation(in, *deformation);
    deformation->vertexCount = static_cast<int>(positions.size());
    const auto sets = static_cast<std::size_t>(deformation->influenceSets);
    const auto parts = static_cast<std::size_t>(deformation->targetParts);
    const auto isInRange = [](const glm::vec4& each) {
        return all(greaterThanEqual(each, glm::vec4(0))) && all(lessThan(each, glm::vec4(65536)));
    };
    RecordReader::expect(sets <= surface::Deformation::mostInfluenceSets && parts <= 3 &&
                             deformation->influences.size() == 2 * sets * positions.size() &&
                             std::ranges::all_of(deformation->influences, isInRange),
                         "Deformation");
    deformation->measure(positions);
    return sets + parts > 0 ? deformation : nullptr;
}

void writePrimitive(RecordWriter& out, const Primitive& primitive) {
    VertexArrays::forEach(primitive.geometry.vertices, [&out](const std::string& name, const auto& array) {
        out.line(name.c_str(), array.valid());
        // OSG's form of an array is stored once, however many primitives share it.
        if (array)
            out.stream.writeArray(array.get());
    });
    const std::vector<std::uint32_t> indices = primitive.indices();
    out.line("Mode", primitive.elements().getMode());
    out.elements("Indices", indices);
    out.elements("Quads", primitive.quads);
    out.elements("Outline", primitive.outlinePairs);
    out.elements("Silhouettes", primitive.silhouettePairs);
    out.line("OutlineColor", primitive.outlineColor.has_value(), primitive.outlineColor.value_or(0));
    out.reference("Material", primitive.material);
    transferVariants(out, primitive.variants);
    static const surface::Deformation none;
    transferDeformation(out, primitive.geometry.vertices.deformation ? *primitive.geometry.vertices.deformation : none);
}

VertexArrays readVertices(RecordReader& in) {
    VertexArrays vertices;
    const osg::ref_ptr<osg::VertexBufferObject> buffer = new osg::VertexBufferObject;
    VertexArrays::forEach(vertices, [&]<typename Array>(const std::string& name, osg::ref_ptr<Array>& array) {
        if (!in.value<bool>(name.c_str()))
            return;
        array = dynamic_cast<Array*>(in.stream.readArray().get());
        RecordReader::expect(array && vertices.positions && array->size() == vertices.positions->size(), name.c_str());
        array->setBinding(osg::Array::BIND_PER_VERTEX);
        if (!array->getBufferObject())
            array->setBufferObject(buffer.get());
    });
    const auto isFinite = [](const osg::Vec3f& each) { return !(each * 0).isNaN(); };
    RecordReader::expect(vertices.positions && std::ranges::all_of(*vertices.positions, isFinite), "POSITION");
    return vertices;
}

Primitive readPrimitive(RecordReader& in) {
    Primitive primitive;
    primitive.geometry.vertices = readVertices(in);
    primitive.hasTranslucentColors = primitive.geometry.vertices.hasTranslucentColors();
    const std::size_t count = primitive.positions().size();
    const auto mode = in.value<unsigned>("Mode");
    const std::vector<std::uint32_t> indices = readIndices(in, "Indices", count, 1);
    osg::ref_ptr<osg::PrimitiveSet>& elements = primitive.geometry.elements;
    if (indices.empty())
        elements = new osg::DrawArrays(mode, 0, static_cast<GLsizei>(count));
    else if (count > 0xFFFF)
        elements = new osg::DrawElementsUInt(mode, indices.begin(), indices.end());
    else
        elements = new osg::DrawElementsUShort(mode, indices.begin(), indices.end());
    if (!indices.empty())
        elements->setBufferObject(new osg::ElementBufferObject);
    RecordReader::expect(mode <= GL_TRIANGLE_FAN && elements->getNumIndices() >= (primitive.hasFaces() ? 3U : 1U),
                         "Mode");
    primitive.quads = readIndices(in, "Quads", count, 4);
    primitive.outlinePairs = readIndices(in, "Outline", count, 2);
    primitive.silhouettePairs = readIndices(in, "Silhouettes", count, 2);
    bool hasColor = false;
    in.line("OutlineColor", hasColor, primitive.outlineColor.emplace());
    if (!hasColor)
        primitive.outlineColor.reset();
    in.reference("Material", primitive.material);
    transferVariants(in, primitive.variants);
    primitive.geometry.vertices.deformation = readDeformation(in, primitive.positions());
    return primitive;
}

/// As an option string.
std::string textOf(const Settings& settings) {
    std::string text;
    for (const SettingInfo& info : settingsTable()) {
        if (info.isStored && settings.has(info.id))
            text.append(text.empty() ? "" : " ").append(info.name).append("=").append(settings.text(info.id));
    }
    return text;
}

Settings readSettings(RecordReader& in, const char* name) {
    return ReadOptions::parse(in.value<std::string>(name)).settings;
}

} // namespace

void Serializer::write(RecordWriter& out, const Mesh& mesh) {
    out.checkOutside(mesh._outsideFile);
    out.line("Primitives", mesh._primitives.size());
    for (const Primitive& primitive : mesh._primitives)
        writePrimitive(out, primitive);
}

void Serializer::read(RecordReader& in, Mesh& mesh) {
    std::vector<Primitive> primitives;
    for (auto count = in.value<unsigned>("Primitives"); count > 0; --count)
        primitives.push_back(readPrimitive(in));
    mesh.setPrimitives(std::move(primitives));
}

void Serializer::write(RecordWriter& out, const NodeRegion& region) {
    out.list("Primitives", region._faces, [&out](const std::vector<FaceRun>& runs) { out.elements("Runs", runs); });
}

void Serializer::read(RecordReader& in, NodeRegion& region) {
    in.list("Primitives", region._faces, [&in](std::vector<FaceRun>& runs) { in.elements("Runs", runs); });
}

void Serializer::write(RecordWriter& out, const SettingsObject& settings) {
    out.line("Own", textOf(settings.own));
    out.line("Inherited", textOf(settings.inherited));
}

void Serializer::read(RecordReader& in, SettingsObject& settings) {
    settings.own = readSettings(in, "Own");
    settings.inherited = readSettings(in, "Inherited");
}

/// Its arrays and its state set follow from the rest, so OSG's own wrappers for a geometry are not used.
void Serializer::write(RecordWriter& out, const PrimitiveDrawable& drawable) {
    out.object("Mesh", drawable._fileMesh.get());
    out.line("Variant", drawable._mesh ? drawable._mesh->_variantName : std::string());
    out.object("Pose", drawable._pose.get());
    out.object("Instances", drawable._instances.get());
    out.line("Primitive", drawable._primitive, drawable._isMirrored, drawable._spansNodes);
    out.object("Region", drawable._region.get());
    out.line("Settings", textOf(effectiveSettings(drawable)));
    out.line("NodeMask", drawable.getNodeMask());
    out.object("UpdateCallback", drawable.getUpdateCallback());
    out.object("EventCallback", drawable.getEventCallback());
    out.object("CullCallback", drawable.getCullCallback());
}

void Serializer::read(RecordReader& in, PrimitiveDrawable& drawable) {
    const osg::ref_ptr<Mesh> mesh = in.object<Mesh>("Mesh");
    const auto variant = in.value<std::string>("Variant");
    const osg::ref_ptr<Pose> pose = drawable._pose = in.object<Pose>("Pose");
    drawable._instances = in.object<Instances>("Instances");
    for (std::size_t i = 0; mesh && pose && i < mesh->primitives().size(); ++i) {
        const auto& deformation = mesh->primitives()[i].geometry.vertices.deformation;
        RecordReader::expect(!deformation || deformation->suits(pose->weights().size(), pose->jointCount()), "Pose");
    }
    unsigned primitive = 0;
    in.line("Primitive", primitive, drawable._isMirrored, drawable._spansNodes);
    RecordReader::expect(!mesh || primitive < mesh->primitives().size(), "Primitive");
    drawable.setMesh(mesh.get());
    if (mesh)
        drawable.setVariant(variant);
    drawable._primitive = primitive;
    drawable._region = in.object<NodeRegion>("Region");
    drawable.applySettings(readSettings(in, "Settings"));
    drawable.setNodeMask(in.value<unsigned>("NodeMask"));
    drawable.setUpdateCallback(in.object<osg::Callback>("UpdateCallback"));
    drawable.setEventCallback(in.object<osg::Callback>("EventCallback"));
    drawable.setCullCallback(in.object<osg::Callback>("CullCallback"));
}

} // namespace osgTessera::scene
