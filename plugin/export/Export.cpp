#include "export/Export.h"

#include "import/Extras.h"
#include "scene/NodeSettings.h"

#include <osg/Plane>
#include <osg/UserDataContainer>
#include <osg/ValueObject>

#include <charconv>

namespace osgTessera::exporting {
namespace {

/// Null for a type that JSON has no form for, and for NaN.
struct ValueReader : osg::ValueObject::GetValueVisitor { // NOLINT(bugprone-exception-escape): freeing a tree allocates
    Tree result;

    template <typename Number>
    void number(Number value) {
        if constexpr (std::is_same_v<Number, float>)
            number(shortest(value));
        else if (std::isfinite(static_cast<double>(value)))
            result = value;
    }
    template <typename Number>
    void numbers(const Number* values, int count) {
        Tree list;
        for (int i = 0; i < count; ++i) {
            number(values[i]);
            list.push_back(std::exchange(result, {}));
        }
        result = std::move(list);
    }

    using GetValueVisitor::apply;
    void apply(bool value) override { result = value; }
    void apply(char value) override { number(int{value}); }
    void apply(unsigned char value) override { number(value); }
    void apply(short value) override { number(value); }
    void apply(unsigned short value) override { number(value); }
    void apply(int value) override { number(value); }
    void apply(unsigned value) override { number(value); }
    void apply(float value) override { number(value); }
    void apply(double value) override { number(value); }
    void apply(const std::string& value) override { result = asUtf8(value); }
    void apply(const osg::Vec2f& value) override { numbers(value.ptr(), 2); }
    void apply(const osg::Vec3f& value) override { numbers(value.ptr(), 3); }
    void apply(const osg::Vec4f& value) override { numbers(value.ptr(), 4); }
    void apply(const osg::Vec2d& value) override { numbers(value.ptr(), 2); }
    void apply(const osg::Vec3d& value) override { numbers(value.ptr(), 3); }
    void apply(const osg::Vec4d& value) override { numbers(value.ptr(), 4); }
    void apply(const osg::Quat& value) override { numbers(value._v, 4); }
    void apply(const osg::Plane& value) override { numbers(value.ptr(), 4); }
    void apply(const osg::Matrixf& value) override { numbers(value.ptr(), 16); }
    void apply(const osg::Matrixd& value) override { numbers(value.ptr(), 16); }
};

std::optional<Tree> valueOf(const osg::Object& object) {
    ValueReader reader;
    if (const auto* value = dynamic_cast<const osg::ValueObject*>(&object))
        value->get(reader);
    if (reader.result.is_null())
        return {};
    try {
        if (bool isJson = false; object.getUserValue(import::jsonMark, isJson))
            return document::parseTree(document::stringIn(reader.result));
    } catch (const document::Error&) {
        // A host has since set it to other text, which is written as that.
    }
    return std::move(reader.result);
}

} // namespace

void Export::lose(const std::string& what, const osg::Object& where) {
    Loss& loss = _losses[what];
    if (loss.count++ == 0)
        loss.first = where.getName().empty() ? fmt::format("an unnamed {}", where.className())
                                             : fmt::format("{} \"{}\"", where.className(), where.getName());
}

void Export::reportLosses() {
    for (const auto& [what, loss] : _losses)
        _reporter.warnings.add("{}{}: {}", loss.first,
                               loss.count > 1 ? fmt::format(" and {} more", loss.count - 1) : "", what);
}

void Export::checkOutside(const std::string& file) const {
    if (!file.empty() && !options.copyOutside)
        throw document::OutsideError(file);
}

void Export::describe(const osg::Object& object, Tree& json) {
    if (!object.getName().empty())
        json["name"] = asUtf8(object.getName());
    addExtras(object.getUserDataContainer(), object, json);
}

void Export::addExtras(const osg::UserDataContainer* values, const osg::Object& owner, Tree& json) {
    if (!values)
        return;
    for (unsigned i = 0; i < values->getNumUserObjects(); ++i) {
        const osg::Object* object = values->getUserObject(i);
        if (!object || dynamic_cast<const scene::SettingsObject*>(object))
            continue;
        if (std::optional<Tree> value = valueOf(*object))
            json["extras"][asUtf8(object->getName())] = std::move(*value);
        else
            lose(fmt::format("a user object ({}) has no form in JSON, and is left out", object->className()), owner);
    }
    for (const std::string& description : values->getDescriptions()) {
        if (const Tree& list = document::at(json, "extras", "descriptions");
            description != import::keepDescription && (list.is_null() || list.is_array()))
            json["extras"]["descriptions"].push_back(asUtf8(description));
    }
}

int Export::addOnce(Collection collection, Tree json) {
    const auto [entry, isNew] = _added.try_emplace({collection, document::textOfTree(json)});
    if (isNew)
        entry->second = asset.add(collection, std::move(json));
    return entry->second;
}

std::string asUtf8(const std::string& text) {
    struct {
        void Put(char) {} // NOLINT(readability-identifier-naming): RapidJSON's name
    } nowhere;
    // Padded, since the check reads a whole sequence even where the text ends within it.
    const std::string padded = text + "   ";
    rapidjson::StringStream stream(padded.c_str());
    bool isValid = true;
    while (isValid && stream.Tell() < text.size())
        isValid = rapidjson::UTF8<>::Validate(stream, nowhere);
    if (isValid)
        return text;
    std::string converted;
    for (const unsigned char letter : text) {
        if (letter >= 0x80)
            converted += static_cast<char>(0xC0 | letter >> 6);
        converted += static_cast<char>(letter >= 0x80 ? 0x80 | (letter & 0x3F) : letter);
    }
    return converted;
}

double shortest(float value) {
    const std::string text = fmt::format("{}", value);
    double result = value;
    std::from_chars(text.data(), text.data() + text.size(), result);
    return result;
}

} // namespace osgTessera::exporting
