#include "serialize/Record.h"

#include "document/Base64.h"
#include "document/Diagnostics.h"

#include <osgTessera/Read.h>

#include <osgDB/ObjectWrapper>
#include <osgDB/Registry>

namespace osgTessera::scene {
namespace {

/// Bytes go in steps, each with a value after it that fails to read at the end of the file, so that a wrong size asks
/// for no more memory than the file can fill.
constexpr std::size_t bytesPerStep = std::size_t{16} << 20;

/// Text streams otherwise round every later number to six digits, which moves vertices and far-off transforms.
std::ostream& keepAllDigits(std::ostream& stream) {
    stream.precision(std::numeric_limits<double>::max_digits10);
    return stream;
}

template <typename Type>
bool writeRecord(osgDB::OutputStream& stream, const osg::Object& object) {
    RecordWriter out{stream};
    stream << recordVersion << keepAllDigits << stream.BEGIN_BRACKET << std::endl;
    try {
        Serializer::write(out, dynamic_cast<const Type&>(object));
    } catch (const std::exception& error) {
        stream.throwException(error.what());
    }
    stream << stream.END_BRACKET << std::endl;
    return true;
}

template <typename Type>
bool readRecord(osgDB::InputStream& stream, osg::Object& object) {
    RecordReader in{stream};
    stream >> in.version >> stream.BEGIN_BRACKET;
    try {
        if (in.version > recordVersion)
            throw document::Error("it is of version {}, and needs a newer osgTessera", in.version);
        Serializer::read(in, dynamic_cast<Type&>(object));
        stream >> stream.END_BRACKET;
    } catch (const std::exception& error) {
        if (!stream.getException())
            stream.throwException(fmt::format("osgTessera::{}: {}", object.className(), error.what()));
    }
    return true;
}

template <typename Type>
osg::Object* create() {
    return new Type;
}

template <typename Type>
osgDB::RegisterWrapperProxy wrap(const std::string& name, const std::string& bases = "osg::Object") {
    return {create<Type>, "osgTessera::" + name, bases + " osgTessera::" + name, [](osgDB::ObjectWrapper* wrapper) {
                wrapper->addSerializer(
                    new osgDB::UserSerializer<osg::Object>(
                        "Version", [](const osg::Object&) { return true; }, readRecord<Type>, writeRecord<Type>),
                    osgDB::BaseSerializer::RW_USER);
            }};
}

// They are in the library, since OSG drops an object that has no wrapper and still reports success.
const std::array<osgDB::RegisterWrapperProxy, 11> wrappers{
    wrap<ImageSource>("ImageSource"),
    wrap<Texture>("Texture"),
    wrap<Material>("Material"),
    wrap<Mesh>("Mesh"),
    wrap<NodeRegion>("NodeRegion"),
    wrap<SettingsObject>("SettingsObject"),
    wrap<PrimitiveDrawable>("PrimitiveDrawable"),
    wrap<Pose>("Pose"),
    wrap<Instances>("Instances"),
    wrap<ModelRoot>("ModelRoot", "osg::Object osg::Node osg::Group osg::Transform osg::MatrixTransform"),
    wrap<InheritanceWatcher>("InheritanceWatcher", "osg::Object osg::Callback osg::NodeCallback")};

} // namespace

void RecordWriter::object(const char* name, const osg::Object* value) {
    stream << stream.PROPERTY(name);
    stream.writeObject(value);
}

void RecordWriter::bytes(const char* name, std::span<const std::byte> value) {
    const std::string_view text(reinterpret_cast<const char*>(value.data()), value.size());
    if (!stream.isBinary())
        return line(name, document::encodeBase64(text));
    line(name, text.size());
    for (std::size_t done = 0; done < text.size(); done += bytesPerStep) {
        stream.writeCharArray(&text[done], static_cast<unsigned>(std::min(bytesPerStep, text.size() - done)));
        line("Intact", true);
    }
}

void RecordWriter::checkOutside(const std::string& file) const {
    if (!file.empty() &&
        !ReadOptions::parse(stream.getOptions() ? stream.getOptions()->getOptionString() : "").copyOutside)
        throw document::OutsideError(file);
}

std::vector<std::uint8_t> RecordReader::bytes(const char* name) {
    if (!stream.isBinary())
        return document::decodeBase64(value<std::string>(name));
    std::vector<std::uint8_t> result;
    for (const std::size_t size = value<unsigned>(name); result.size() < size;) {
        const std::size_t count = std::min(bytesPerStep, size - result.size());
        result.resize(result.size() + count);
        stream.readCharArray(reinterpret_cast<char*>(&result[result.size() - count]), static_cast<unsigned>(count));
        expect(value<bool>("Intact"), name);
    }
    return result;
}

void RecordReader::expect(bool holds, const char* what) {
    if (!holds)
        throw document::Error("its {} cannot be right", what);
}

} // namespace osgTessera::scene
