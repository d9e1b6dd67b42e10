#include "document/Encode.h"

#include "document/Base64.h"
#include "document/Compact.h"

namespace osgTessera::document {
namespace {

namespace fs = std::filesystem;
using enum Collection;

Bytes padding(std::size_t size, char filler = '\0') {
    return ownText(std::string((4 - size % 4) % 4, filler));
}

Bytes word(std::size_t value) {
    const auto narrow = static_cast<std::uint32_t>(value);
    return ownText({reinterpret_cast<const char*>(&narrow), sizeof narrow});
}

void appendChunk(Pieces& file, std::string_view type, const Pieces& pieces, char filler) {
    const Bytes end = padding(sizeOf(pieces), filler);
    file.insert(file.end(), {word(sizeOf(pieces) + end.data.size()), ownText(std::string(type))});
    file.insert(file.end(), pieces.begin(), pieces.end());
    file.push_back(end);
}

std::string dataUri(std::string_view mimeType, const Pieces& pieces) {
    std::string bytes;
    bytes.reserve(sizeOf(pieces));
    for (const Bytes& piece : pieces)
        bytes += piece.text();
    return fmt::format("data:{};base64,", mimeType) + encodeBase64(bytes);
}

/// Replaces one member with another, in its place.
void swapMember(Tree& object, const std::string& from, const std::string& to, const Tree& value) {
    Tree result;
    for (const auto& member : object.items())
        result[member.key() == from ? to : member.key()] = member.value();
    result[to] = value;
    object = std::move(result);
}

class Encoder {
public:
    Encoder(Asset asset, Form form, Transaction* files, Warnings& warnings)
        : _asset(std::move(asset)), _form(form), _files(files), _warnings(warnings) {}

    Pieces run() {
        // First, so that no image is written that an edit has dropped; and again for the views that images leave.
        compact(_asset);
        for (int i = 0; i < _asset.count(Images); ++i)
            placeImage(i);
        if (_asset.count(Images) > 0)
            compact(_asset);
        placeBuffers();
        placeAttachments();
        markOurs();
        if (_form == Form::Binary)
            return glb();
        if (!_asset.otherChunks.empty())
            _warnings.add("GLB chunks: a .gltf has no place for the {} of unknown type", _asset.otherChunks.size());
        return {ownText(_asset.text(true))};
    }

private:
    bool embeds(std::string_view uri) const {
        if (_form == Form::AsRead)
            return uri.empty() ? _asset.isEmbedded : uri.starts_with("data:");
        return _form != Form::Separate;
    }

    /// The URI is kept as it is written wherever it still names the right file.
    std::string sideFile(std::string_view oldUri, const fs::path& wanted, const Pieces& pieces) {
        const fs::path name = _files->addSideFile(wanted, pieces);
        return !oldUri.empty() && name == pathOfUri(oldUri) ? std::string(oldUri) : uriOfPath(name);
    }

    /// A file outside the model's folder is pointed to from the new one, and not copied.
    bool keepsOutside(Collection collection, int index) {
        const fs::path file = _asset.item(collection, index).bytes->outsideFile;
        if (file.empty())
            return false;
        const std::string_view uri = stringIn(at(_asset.get(collection, index), "uri"));
        _warnings.add("{}[{}]: \"{}\" lies outside the model's folder, so it is named and not copied",
                      nameOf(collection), index, uri);
        if (std::error_code error; _files && !fs::equivalent(_files->folder() / pathOfUri(uri), file, error))
            _asset.change(collection, index)["uri"] = uriOfPath(file.lexically_relative(_files->folder()));
        return true;
    }

    void placeImage(int index) {
        const Item image = _asset.item(Images, index);
        const int view = indexIn(at(image.json, "bufferView"));
        // An image in one of the file's own views stays there, since views are never renumbered.
        const std::optional<Bytes> bytes = view >= 0 ? _asset.item(BufferViews, view).bytes : image.bytes;
        if (!bytes || (view >= 0 ? _form == Form::Binary : keepsOutside(Images, index)))
            return;
        const std::optional<ImageType> type = imageTypeOf(bytes->text());
        const std::string_view uri = stringIn(at(image.json, "uri"));
        Tree& json = _asset.change(Images, index);

        if (_form == Form::Binary && (type || json.contains("mimeType")) && !bytes->data.empty()) {
            swapMember(json, "uri", "bufferView", _asset.addView(*bytes));
            if (!json.contains("mimeType"))
                json["mimeType"] = type->mimeType;
        } else if (!embeds(uri)) {
            const bool isNamed = !uri.empty() && !uri.starts_with("data:");
            const fs::path name = isNamed ? pathOfUri(uri)
                                          : fs::path(fmt::format("{}_{}{}", _files->file().stem().string(), index,
                                                                 type ? type->extension : ".bin"));
            swapMember(json, "bufferView", "uri", sideFile(isNamed ? uri : "", name, {*bytes}));
        } else if (!uri.starts_with("data:")) {
            swapMember(json, "bufferView", "uri",
                       dataUri(type ? type->mimeType : "application/octet-stream", {*bytes}));
        }
    }

    void placeBuffers() {
        std::vector<Pieces> contents(_asset.count(Buffers));
        std::vector<std::size_t> sizes(contents.size());
        for (int i = 0; i < _asset.count(Buffers); ++i) {
            contents[i] = {_asset.item(Buffers, i).bytes.value_or(Bytes())};
            sizes[i] = sizeOf(contents[i]);
        }
        for (int i = 0; i < _asset.count(BufferViews); ++i) {
            if (const std::optional<Bytes> bytes = _asset.item(BufferViews, i).bytes) {
                Tree& view = _asset.change(BufferViews, i);
                const int buffer = indexIn(view["buffer"]);
                if (sizes[buffer] % 4 != 0)
                    sizes[buffer] += contents[buffer].emplace_back(padding(sizes[buffer])).data.size();
                view["byteOffset"] = sizes[buffer];
                sizes[buffer] += contents[buffer].emplace_back(*bytes).data.size();
            }
        }
        for (int i = 0; i < _asset.count(Buffers); ++i) {
            if (_asset.item(Buffers, i).bytes && !keepsOutside(Buffers, i))
                placeBuffer(i, std::move(contents[i]));
        }
    }

    /// Buffers are never merged, because extensions hold offsets into them.
    void placeBuffer(int index, Pieces pieces) {
        Tree& json = _asset.change(Buffers, index);
        const std::string uri(stringIn(at(json, "uri")));
        const bool isData = uri.starts_with("data:");
        if (json["byteLength"] != sizeOf(pieces))
            json["byteLength"] = sizeOf(pieces);
        if (_form == Form::Binary && index == 0) {
            json.erase("uri");
            _binary = std::move(pieces);
        } else if (!embeds(uri)) {
            const bool isNamed = !uri.empty() && !isData && _asset.fileName == _files->file().filename();
            const std::string stem = _files->file().stem();
            const fs::path name = index == 0 ? stem + ".bin" : fmt::format("{}_{}.bin", stem, index);
            json["uri"] = sideFile(isData ? "" : uri, isNamed ? pathOfUri(uri) : name, pieces);
        } else {
            json["uri"] = dataUri(uri.starts_with("data:application/gltf-buffer") ? "application/gltf-buffer"
                                                                                  : "application/octet-stream",
                                  pieces);
        }
    }

    void placeAttachments() {
        for (const Attachment& attachment : _asset.attachments) {
            Tree& uri = _asset.changeRoot()[attachment.place];
            uri = _files ? sideFile(stringIn(uri), pathOfUri(stringIn(uri)), {attachment.bytes})
                         : dataUri("application/octet-stream", {attachment.bytes});
        }
    }

    void markOurs() {
        for (const Collection collection :
             {Meshes, Materials, Textures, Samplers, Images, Accessors, BufferViews, Buffers}) {
            for (int i = 0; i < _asset.count(collection) && !_asset.isNew; ++i) {
                if (_asset.item(collection, i).isOurs)
                    ourExtras(_asset.change(collection, i))["added"] = true;
            }
        }
    }

    Pieces glb() const {
        Pieces file{ownText("glTF"), word(2), word(0)};
        appendChunk(file, "JSON", {ownText(_asset.text())}, ' ');
        if (!_binary.empty())
            appendChunk(file, {"BIN\0", 4}, _binary, '\0');
        file.insert(file.end(), _asset.otherChunks.begin(), _asset.otherChunks.end());
        if (sizeOf(file) > UINT32_MAX)
            throw Error("its {} bytes are more than a .glb can hold; save it as .gltf", sizeOf(file));
        file[2] = word(sizeOf(file));
        return file;
    }

    Asset _asset;
    Form _form;
    Transaction* _files;
    Warnings& _warnings;
    Pieces _binary;
};

} // namespace

Pieces encode(Asset asset, Form form, Transaction* files, Warnings& warnings) {
    return Encoder(std::move(asset), form, files, warnings).run();
}

std::optional<ImageType> imageTypeOf(std::string_view file) {
    if (file.starts_with("\x89PNG"))
        return ImageType{"image/png", ".png"};
    if (file.starts_with("\xFF\xD8"))
        return ImageType{"image/jpeg", ".jpg"};
    if (file.starts_with("DDS "))
        return ImageType{"image/vnd-ms.dds", ".dds"};
    if (file.starts_with("\xABKTX 20"))
        return ImageType{"image/ktx2", ".ktx2"};
    if (file.size() > 12 && file.starts_with("RIFF") && file.substr(8, 4) == "WEBP")
        return ImageType{"image/webp", ".webp"};
    return {};
}

} // namespace osgTessera::document
