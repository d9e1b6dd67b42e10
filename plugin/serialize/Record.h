#pragma once

#include "scene/ModelRoot.h"
#include "scene/NodeSettings.h"
#include "scene/PrimitiveDrawable.h"

#include <osgDB/InputStream>
#include <osgDB/OutputStream>

// Each of our objects is one record in .osgb and .osgt, which starts with the format's version.

namespace osgTessera::scene {

/// Raise it when a record changes, and keep reading the older ones.
inline constexpr unsigned recordVersion = 1;

struct RecordWriter {
    osgDB::OutputStream& stream;

    template <typename... Values>
    void line(const char* name, const Values&... values) {
        stream << stream.PROPERTY(name);
        (put(values), ...);
        stream << std::endl;
    }
    void object(const char* name, const osg::Object* value);
    void bytes(const char* name, std::span<const std::byte> value);

    // These have the same form in RecordReader, so that one function can do for both.
    template <typename Type>
    void reference(const char* name, const osg::ref_ptr<Type>& value) {
        object(name, value.get());
    }
    template <typename Element>
    void elements(const char* name, const std::vector<Element>& values) {
        bytes(name, std::as_bytes(std::span(values)));
    }
    template <typename Item, typename Transfer>
    void list(const char* name, const std::vector<Item>& items, const Transfer& transfer) {
        line(name, items.size());
        std::ranges::for_each(items, transfer);
    }

    /// Throws unless the file is empty, or the options say `copyOutside`.
    void checkOutside(const std::string& file) const;

private:
    void put(const std::string& text) { stream.writeWrappedString(text); }
    void put(std::size_t count) { stream << static_cast<unsigned>(count); }
    template <typename Value>
    void put(const Value& value) {
        stream << value;
    }
};

/// Its functions throw std::runtime_error if the record is broken.
struct RecordReader {
    osgDB::InputStream& stream;
    unsigned version = 0;

    template <typename... Values>
    void line(const char* name, Values&... values) {
        stream >> stream.PROPERTY(name);
        (take(values), ...);
        expect(!stream.getException(), name);
    }
    template <typename Value>
    Value value(const char* name) {
        Value result{};
        line(name, result);
        return result;
    }
    template <typename Type>
    osg::ref_ptr<Type> object(const char* name) {
        line(name);
        return stream.readObjectOfType<Type>();
    }
    std::vector<std::uint8_t> bytes(const char* name);

    /// It must not be null.
    template <typename Type>
    void reference(const char* name, osg::ref_ptr<Type>& target) {
        target = object<Type>(name);
        expect(target.valid(), name);
    }
    template <typename Element>
    void elements(const char* name, std::vector<Element>& values) {
        const std::vector<std::uint8_t> stored = bytes(name);
        values.resize(stored.size() / sizeof(Element));
        std::copy_n(stored.data(), values.size() * sizeof(Element), reinterpret_cast<std::uint8_t*>(values.data()));
    }
    template <typename Item, typename Transfer>
    void list(const char* name, std::vector<Item>& items, const Transfer& transfer) {
        for (auto count = value<unsigned>(name); count > 0; --count)
            transfer(items.emplace_back());
    }

    static void expect(bool holds, const char* what);

private:
    void take(std::string& text) { stream.readWrappedString(text); }
    template <typename Value>
    void take(Value& value) {
        stream >> value;
    }
};

struct Serializer {
    static void write(RecordWriter& out, const ImageSource& image);
    static void read(RecordReader& in, ImageSource& image);
    static void write(RecordWriter& out, const Texture& texture);
    static void read(RecordReader& in, Texture& texture);
    static void write(RecordWriter& out, const Material& material);
    static void read(RecordReader& in, Material& material);
    static void write(RecordWriter& out, const Mesh& mesh);
    static void read(RecordReader& in, Mesh& mesh);
    static void write(RecordWriter& out, const NodeRegion& region);
    static void read(RecordReader& in, NodeRegion& region);
    static void write(RecordWriter& out, const SettingsObject& settings);
    static void read(RecordReader& in, SettingsObject& settings);
    static void write(RecordWriter& out, const PrimitiveDrawable& drawable);
    static void read(RecordReader& in, PrimitiveDrawable& drawable);
    static void write(RecordWriter& out, const Pose& pose);
    static void read(RecordReader& in, Pose& pose);
    static void write(RecordWriter& out, const Instances& instances);
    static void read(RecordReader& in, Instances& instances);
    static void write(RecordWriter& out, const ModelRoot& root);
    static void read(RecordReader& in, ModelRoot& root);
    static void write(RecordWriter&, const InheritanceWatcher&) {}
    static void read(RecordReader&, InheritanceWatcher&) {}
};

} // namespace osgTessera::scene
