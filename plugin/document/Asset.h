#pragma once

#include "document/Container.h"
#include "document/Document.h"
#include "document/Tree.h"

#include <set>

namespace osgTessera::document {

/// One object of a top-level array.
struct Item {
    Tree json;
    std::optional<Bytes> bytes = {}; ///< of a buffer, an image with a URI, or a view of ours
    bool isOurs = false;             ///< an edit added it, so it goes when nothing uses it
};

/// A file that an extension of the root names.
struct Attachment {
    Tree::json_pointer place;
    Bytes bytes;
};

/// A glTF file for editing: its exact JSON, and its bytes. A copy shares every object until it changes that object.
class Asset {
public:
    /// A new file, with no scene.
    Asset();
    /// Reads the file and all that it names. Extensions that we cannot draw do not matter here. Throws Error.
    Asset(const Bytes& file, const UriScope& scope, Warnings& warnings);

    /// Without the arrays of `Collection`.
    const Tree& root() const { return *_root; }
    Tree& changeRoot();

    int count(Collection collection) const { return static_cast<int>(items(collection).size()); }
    const Item& item(Collection collection, int index) const { return *items(collection).at(index); }
    const Tree& get(Collection collection, int index) const { return item(collection, index).json; }
    Item& changeItem(Collection collection, int index);
    Tree& change(Collection collection, int index) { return changeItem(collection, index).json; }
    int add(Collection collection, Tree json, std::optional<Bytes> bytes = {});
    /// A view whose place in a buffer is chosen on saving.
    int addView(Bytes bytes, Tree json = Tree::object());
    /// Leaves it to the caller to renumber what points past them.
    void remove(Collection collection, const std::vector<bool>& isRemoved);

    /// These keep `extensionsUsed` true, once the file is saved.
    void setExtension(Tree& object, const std::string& name, Tree value);
    void require(const std::string& extension);
    void eraseExtension(Tree& object, const std::string& name);

    /// The buffer that takes the bytes of our views.
    int homeBuffer();

    /// Of its buffers, views and images.
    std::size_t byteCount() const;
    /// Whether it is a copy in which nothing has been changed.
    bool sharesAllWith(const Asset& other) const { return _root == other._root && _items == other._items; }

    /// The objects that are not shared with a copy which has as many.
    std::vector<int> itemsUnlike(const Asset& other, Collection collection) const;

    /// The whole JSON.
    std::string text(bool isIndented = false) const;
    /// The checked form, to read from. It keeps the bytes alive, and does not follow later changes.
    std::unique_ptr<const Document> view(Warnings& warnings) const;

    std::filesystem::path fileName; ///< of the file that it was read from, without the folder
    bool isNew = true;              ///< no file had it, so our objects need no mark
    bool isEmbedded = false;        ///< it was a .gltf with data URIs and no side files
    std::vector<Attachment> attachments;
    std::vector<Bytes> otherChunks; ///< of a GLB, each with its header
    std::set<std::string> touchedExtensions;

private:
    using Items = std::vector<std::shared_ptr<Item>>;

    const Items& items(Collection collection) const { return _items[static_cast<std::size_t>(collection)]; }
    Items& items(Collection collection) { return _items[static_cast<std::size_t>(collection)]; }

    void readResources(const Document& document, Warnings& warnings);
    void detachOurViews();

    std::shared_ptr<Tree> _root;
    std::array<Items, collectionNames.size()> _items;
};

} // namespace osgTessera::document
