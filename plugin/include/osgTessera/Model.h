#pragma once

#include <osgTessera/Read.h>
#include <osgTessera/Region.h>
#include <osgTessera/Task.h>

#include <memory>

namespace osgTessera {
namespace document {
class Asset;
}

/// glTF node indices.
using Nodes = std::vector<int>;

/// Where a .gltf keeps its buffers and images.
enum class Layout : std::uint8_t {
    AsRead,   ///< each in the kind of place that it came from; a .glb's in side files
    Embedded, ///< in data URIs
    Separate, ///< in side files
};

/// A glTF file in memory, exactly as it was read, for editing and saving. A copy is cheap and does not follow later
/// changes, so copies serve as undo steps and can be given to other threads.
///
/// Failures throw std::runtime_error, as "file: object: cause", and leave the model and all files as they were.
class Model {
public:
    /// An empty one.
    Model();
    explicit Model(document::Asset asset);

    /// Opens glTF as it is, and converts any other format that OSG reads. Of the options, `sandbox` and `copyOutside`
    /// count.
    static Model open(const std::filesystem::path& file, const ReadOptions& options = {}, const Task& task = {});
    /// Converts any scene graph. Of the options, `zUp` and `copyOutside` count.
    static Model fromScene(const osg::Node& scene, const ReadOptions& options = {}, const Task& task = {});

    /// Writes a .glb or a .gltf, by the file's extension: all of it, or nothing.
    void save(const std::filesystem::path& file, Layout layout = Layout::AsRead, const Task& task = {}) const;
    /// Writes a GLB, or else JSON with all data embedded.
    void write(std::ostream& stream, bool isBinary = true, const Task& task = {}) const;
    /// The scene graph that saving and reading would give.
    ReadResult read(const ReadOptions& options = {}) const;

    /// The files outside the model's folder that it names. Saving names them and does not copy them, and an edit that
    /// needs their data fails, until copyOutside() is called.
    std::vector<std::string> outsideFiles() const;
    void copyOutside();

    int nodeCount() const;
    /// The nodes that have no parent, in any scene.
    Nodes roots() const;
    /// With their lower levels of detail.
    Nodes nodesNamed(std::string_view name) const;

    /// A node's own settings. Setting them keeps the keys that this version does not know.
    Settings settings(int node) const;
    void setSettings(int node, const Settings& settings);
    /// For each of the file's primitives, drawn or not.
    std::optional<Region> region(int node) const;
    void setRegion(int node, const std::optional<Region>& region);

    /// True for a copy, until either is changed.
    bool isSameAs(const Model& other) const { return _asset == other._asset; }

    /// For the library's own use.
    const document::Asset& asset() const { return *_asset; }

private:
    document::Asset& change();

    std::shared_ptr<document::Asset> _asset;
};

} // namespace osgTessera
