#include "document/Asset.h"

namespace osgTessera::document {
namespace {

using enum Collection;

template <typename Value>
Value& unshared(std::shared_ptr<Value>& pointer) {
    if (pointer.use_count() > 1)
        pointer = std::make_shared<Value>(*pointer);
    return *pointer;
}

void findAttachments(const Tree& value, const Tree::json_pointer& place, const UriScope& scope,
                     std::vector<Attachment>& found, Warnings& warnings) {
    if (!value.is_structured())
        return;
    for (const auto& member : value.items()) {
        const std::string_view uri = stringIn(member.value());
        try {
            if ((member.key() == "uri" || member.key() == "schemaUri") && !uri.empty() && !uri.starts_with("data:"))
                found.push_back({place / member.key(), copyOf(readUri(uri, {scope.folder, true}))});
        } catch (const Error& error) {
            warnings.add("{}: {}; only its name is kept", (place / member.key()).to_string().substr(1), error.what());
        }
        findAttachments(member.value(), place / member.key(), scope, found, warnings);
    }
}

/// Where the bytes that a view, or its compressed form, takes from a buffer end.
std::size_t endWithin(const Tree& view, int buffer) {
    const auto number = [&view](const char* name) {
        return at(view, name).is_number() ? view[name].get<std::size_t>() : 0;
    };
    std::size_t end = indexIn(at(view, "buffer")) == buffer ? number("byteOffset") + number("byteLength") : 0;
    for (const Tree& extension : at(view, "extensions"))
        end = std::max(end, endWithin(extension, buffer));
    return end;
}

} // namespace

Asset::Asset() : _root(std::make_shared<Tree>(Tree{{"asset", {{"version", "2.0"}, {"generator", "osgTessera"}}}})) {}

Asset::Asset(const Bytes& file, const UriScope& scope, Warnings& warnings) : isNew(false) {
    const Container container = splitContainer(file);
    Warnings ofDrawing;
    const Document document(container, scope, {}, ofDrawing);
    _root = std::make_shared<Tree>(parseTree(container.json.text()));
    for (std::size_t i = 0; i < _items.size(); ++i) {
        const auto found = _root->find(collectionNames[i]);
        if (found == _root->end() || !found->is_array())
            continue;
        for (Tree& json : std::exchange(*found, Tree::array())) {
            const bool isOurs = at(json, "extras", "osgTessera", "added") == true;
            _items[i].push_back(std::make_shared<Item>(Item{std::move(json), {}, isOurs}));
        }
    }
    for (const Bytes& chunk : container.otherChunks)
        otherChunks.push_back(copyOf(chunk));
    if (container.center) {
        setExtension(*_root, "CESIUM_RTC", {{"center", document.center()}});
        require("CESIUM_RTC");
    }
    if (container.hasBatchTable)
        warnings.add("b3dm batch table: glTF has no place for it, so it is not saved");
    readResources(document, warnings);
    findAttachments(at(root(), "extensions"), Tree::json_pointer("/extensions"), scope, attachments, warnings);
    detachOurViews();
}

/// The bytes are copied, since the files can change on disk while the asset lives.
void Asset::readResources(const Document& document, Warnings& warnings) {
    bool hasDataUri = false;
    bool hasOther = false;
    for (const Collection collection : {Buffers, Images}) {
        for (int i = 0; i < count(collection); ++i) {
            const Tree& uri = at(get(collection, i), "uri");
            try {
                if (collection == Buffers || uri.is_string())
                    items(collection)[i]->bytes =
                        copyOf(collection == Buffers ? document.buffer(i) : document.image(i));
            } catch (const Error& error) {
                // A buffer that names no data is the stand-in for a compressed one.
                if (collection == Images)
                    warnings.add("images[{}]: {}; only its name is kept", i, error.what());
                else if (uri.is_string() || (i == 0 && document.hasBinaryChunk()))
                    throw;
            }
            if (item(collection, i).bytes)
                (stringIn(uri).starts_with("data:") ? hasDataUri : hasOther) = true;
        }
    }
    isEmbedded = hasDataUri && !hasOther;
}

/// Takes the views that an earlier save appended off their buffer's end, so that this one can lay them out anew.
void Asset::detachOurViews() {
    int first = count(BufferViews);
    while (first > 0 && item(BufferViews, first - 1).isOurs && !get(BufferViews, first - 1).contains("extensions"))
        --first;
    for (int i = 0; i < first; ++i)
        items(BufferViews)[i]->isOurs = false;
    if (first == count(BufferViews))
        return;

    const int buffer = indexIn(at(get(BufferViews, first), "buffer"));
    std::optional<Bytes>& whole = items(Buffers)[buffer]->bytes;
    const auto startOf = [&](int view) {
        return endWithin(get(BufferViews, view), buffer) - get(BufferViews, view)["byteLength"].get<std::size_t>();
    };
    // Another program may have moved them since. Then they stay where they are.
    bool isTail = whole && whole->outsideFile.empty();
    std::size_t end = startOf(first);
    for (int i = 0; i < count(BufferViews) && isTail; ++i) {
        const std::size_t viewEnd = endWithin(get(BufferViews, i), buffer);
        isTail = i < first ? viewEnd <= end : viewEnd > 0 && viewEnd <= whole->data.size() && startOf(i) - end < 4;
        end = i < first ? end : viewEnd;
    }
    isTail = isTail && whole->data.size() - end < 4;
    for (int i = first; i < count(BufferViews); ++i) {
        Item& view = *items(BufferViews)[i];
        view.isOurs = isTail;
        if (isTail)
            view.bytes = whole->slice(startOf(i), view.json["byteLength"].get<std::size_t>());
    }
    if (isTail) {
        whole = whole->slice(0, startOf(first));
        change(Buffers, buffer)["byteLength"] = whole->data.size();
    }
}

Tree& Asset::changeRoot() {
    return unshared(_root);
}

Item& Asset::changeItem(Collection collection, int index) {
    return unshared(items(collection).at(index));
}

int Asset::add(Collection collection, Tree json, std::optional<Bytes> bytes) {
    items(collection).push_back(std::make_shared<Item>(Item{std::move(json), std::move(bytes), true}));
    return count(collection) - 1;
}

int Asset::homeBuffer() {
    for (int i = 0; i < count(Buffers); ++i) {
        if (item(Buffers, i).bytes && item(Buffers, i).bytes->outsideFile.empty())
            return i;
    }
    return add(Buffers, {{"byteLength", 0}}, Bytes());
}

int Asset::addView(Bytes bytes, Tree json) {
    json["buffer"] = homeBuffer();
    json["byteLength"] = bytes.data.size();
    return add(BufferViews, std::move(json), std::move(bytes));
}

void Asset::remove(Collection collection, const std::vector<bool>& isRemoved) {
    Items kept;
    for (int i = 0; i < count(collection); ++i) {
        if (!isRemoved[i])
            kept.push_back(items(collection)[i]);
    }
    if (kept.empty() && root().contains(nameOf(collection)))
        changeRoot().erase(std::string(nameOf(collection)));
    items(collection) = std::move(kept);
}

void Asset::setExtension(Tree& object, const std::string& name, Tree value) {
    object["extensions"][name] = std::move(value);
    touchedExtensions.insert(name);
}

void Asset::require(const std::string& extension) {
    if (const std::span<const Tree> names = itemsIn(at(root(), "extensionsRequired"));
        std::find(names.begin(), names.end(), extension) == names.end())
        changeRoot()["extensionsRequired"].push_back(extension);
}

void Asset::eraseExtension(Tree& object, const std::string& name) {
    if (at(object, "extensions").contains(name))
        touchedExtensions.insert(name);
    eraseWithin(object, "extensions", name);
}

std::size_t Asset::byteCount() const {
    std::size_t total = 0;
    for (const Collection collection : {Buffers, BufferViews, Images}) {
        for (const std::shared_ptr<Item>& each : items(collection))
            total += each->bytes ? each->bytes->data.size() : 0;
    }
    return total;
}

std::vector<int> Asset::itemsUnlike(const Asset& other, Collection collection) const {
    std::vector<int> unlike;
    for (int i = 0; i < count(collection); ++i) {
        if (items(collection)[i] != other.items(collection)[i])
            unlike.push_back(i);
    }
    return unlike;
}

std::string Asset::text(bool isIndented) const {
    Tree whole = root();
    // The members are all made first, since adding one moves the others.
    for (std::size_t i = 0; i < _items.size(); ++i) {
        if (!_items[i].empty())
            whole[collectionNames[i]] = Tree::array();
    }
    Splices splices;
    for (std::size_t i = 0; i < _items.size(); ++i) {
        for (const std::shared_ptr<Item>& each : _items[i])
            splices[&at(whole, collectionNames[i])].push_back(&each->json);
    }
    return textOfTree(whole, isIndented, splices);
}

std::unique_ptr<const Document> Asset::view(Warnings& warnings) const {
    SuppliedBytes supplied;
    for (const Collection collection : {Buffers, BufferViews, Images}) {
        for (int i = 0; i < count(collection); ++i) {
            if (const std::optional<Bytes>& bytes = item(collection, i).bytes)
                supplied.emplace(std::pair(collection, i), *bytes);
        }
    }
    return std::make_unique<const Document>(Container{ownText(text()), {}, {}}, UriScope(), std::move(supplied),
                                            warnings);
}

} // namespace osgTessera::document
