#pragma once

#include <osgTessera/Authoring.h>

#include <osg/Geometry>
#include <osg/Image>

namespace osgTessera {

/// What a node's own mesh has, as its file says.
struct NodeFacts {
    std::string name;
    int parent = -1;
    Nodes children;
    bool hasMesh = false;
    bool hasQuads = false;
    bool hasOutline = false;
    bool isPacked = false;
    bool isDisplaced = false;
};

/// One texture of a material.
struct TextureFacts {
    std::string role;   ///< as glTF names it: "normalTexture"
    std::string format; ///< "PNG", "JPEG", or "DDS" and its compression
    int width = 0;
    int height = 0;
    std::size_t gpuBytes = 0; ///< with mips, while it is drawn
    bool isPacked = false;
    osg::ref_ptr<osg::Image> thumbnail; ///< RGBA, top row first; null if it cannot be decoded
};

/// What some nodes and all below them hold and draw.
struct Summary {
    std::size_t faces = 0; ///< a quad is one
    std::size_t quads = 0;
    std::size_t outlinePairs = 0;
    std::size_t trianglesDrawn = 0; ///< in the last frame that drew each
    bool isTessellated = false;
    double meshRadius = 0; ///< of the largest mesh, in its own units
    std::vector<std::string> materials;
    std::vector<std::string> extensions;
};

/// Where a line meets a surface as it is drawn.
struct Hit {
    Edge edge;          ///< names the node and the primitive too; it is the face's side that is nearest
    std::uint32_t face; ///< numbered as in a Region
    osg::Vec3d point;   ///< in the space of the scene's parent
};

/// The scene graph of a model, which follows that model's edits. Change it only between frames.
class LiveScene {
public:
    /// Throws std::runtime_error if the model cannot be drawn.
    explicit LiveScene(const Model& model);
    /// Takes from `previous` the meshes, materials and images that are the same. It may be drawn meanwhile, on another
    /// thread, but not changed.
    LiveScene(const Model& model, const LiveScene& previous);
    LiveScene(const LiveScene&) = delete;
    LiveScene& operator=(const LiveScene&) = delete;
    ~LiveScene();

    /// Follows a model that differs only in settings and regions, without reading anything again. For any other it
    /// returns false and changes nothing.
    bool follow(const Model& model);
    /// The long part of what follow() and setOverrides() would do for these, which any thread may do beforehand while
    /// the scene is drawn. Null if they would be quick.
    std::function<void()> preparation(const Model& model, const Settings& overrides) const;

    /// Settings that hold for every node, whatever the model says.
    void setOverrides(const Settings& overrides);

    osg::MatrixTransform& root() const;
    /// Null for a node outside the scene.
    osg::MatrixTransform* node(int index) const;
    const Nodes& topNodes() const;
    /// The nodes and all below them, each once.
    Nodes subtrees(const Nodes& nodes) const;
    const NodeFacts& facts(int node) const;
    /// Without the overrides.
    const Settings& own(int node) const;
    Settings effective(int node) const;
    const std::vector<std::string>& warnings() const;
    /// The nodes that draw the first glTF object which a message names, such as "materials[2]".
    Nodes nodesConcerned(std::string_view message) const;

    /// Whether any primitive is, with the overrides in force.
    bool isTessellated() const;
    Summary summarize(const Nodes& nodes) const;
    /// Returns the work of decoding the images, which any thread may do at any time.
    std::function<std::vector<TextureFacts>()> textures(const Nodes& nodes, std::size_t most, int thumbnailSize) const;

    /// The first visible face between two points, curved and displaced as the settings say.
    std::optional<Hit> pick(const osg::Vec3d& from, const osg::Vec3d& to) const;
    /// A node's region, with the meshlet of the hit put in or taken out. Taking one out of no region leaves the rest.
    Region withMeshlet(const std::optional<Region>& region, const Hit& hit, bool isMarked) const;
    /// The faces of a node's region as triangles near its surface, in the node's space; null if it has no region.
    osg::ref_ptr<osg::Geometry> regionGeometry(int node) const;

    struct State;

private:
    std::unique_ptr<State> _state;
};

} // namespace osgTessera
