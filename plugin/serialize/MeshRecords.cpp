#include "serialize/Record.h"

#include <osgTessera/Read.h>

#include <algorithm>
#include <cstring>

namespace osgTessera::scene {
namespace {

template <typename Element>
std::vector<Element> readElements(RecordReader& in, const char* name) {
    const std::vector<std::uint8_t> bytes = in.bytes(name);
    std::vector<Element> elements(bytes.size() / sizeof(Element));
    std::copy_n(bytes.data(), elements.size() * sizeof(Element), reinterpret_cast<std::uint8_t*>(elements.data()));
    return elements;
}

std::vector<std::uint32_t> readIndices(RecordReader& in, const char* name, std::size_t vertexCount,
                                       std::size_t multiple) {
    std::vector<std::uint32_t> indices = readElements<std::uint32_t>(in, name);
    RecordReader::expect(indices.size() % multiple == 0 && (indices.empty() || std::ranges::max(indices) < vertexCount),
                         name);
    return indices;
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
    out.bytes("Indices", std::as_bytes(std::span(indices)));
    out.bytes("Quads", std::as_bytes(std::span(primitive.quads)));
    out.bytes("Outline", std::as_bytes(std::span(primitive.outlinePairs)));
    out.object("Material", primitive.material.get());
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
    primitive.material = in.object<Material>("Material");
    RecordReader::expect(primitive.material.valid(), "Material");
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
    out.line("Primitives", region._faces.size());
    for (const std::vector<FaceRun>& runs : region._faces)
        out.bytes("Runs", std::as_bytes(std::span(runs)));
}

void Serializer::read(RecordReader& in, NodeRegion& region) {
    for (auto count = in.value<unsigned>("Primitives"); count > 0; --count)
        region._faces.push_back(readElements<FaceRun>(in, "Runs"));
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
    out.object("Mesh", drawable._mesh.get());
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
    unsigned primitive = 0;
    in.line("Primitive", primitive, drawable._isMirrored, drawable._spansNodes);
    RecordReader::expect(!mesh || primitive < mesh->primitives().size(), "Primitive");
    drawable._mesh = mesh;
    drawable._primitive = primitive;
    drawable._region = in.object<NodeRegion>("Region");
    drawable.applySettings(readSettings(in, "Settings"));
    drawable.setNodeMask(in.value<unsigned>("NodeMask"));
    drawable.setUpdateCallback(in.object<osg::Callback>("UpdateCallback"));
    drawable.setEventCallback(in.object<osg::Callback>("EventCallback"));
    drawable.setCullCallback(in.object<osg::Callback>("CullCallback"));
}

} // namespace osgTessera::scene
