#pragma once

#include <osgTessera/Settings.h>

#include <osg/MatrixTransform>

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <vector>

namespace osgTessera {

struct ReadOptions {
    Settings settings;        ///< override the file's, for every node
    std::optional<int> scene; ///< else the file's `scene`, else its first
    std::string variant;      ///< of KHR_materials_variants; empty for the default materials
    std::string animation;    ///< the name of the clip that plays, or "off"; empty for the first
    std::string environment;  ///< a panorama's file, which lights the model
    bool sandbox = false;     ///< follow no URI out of the model's folder
    bool zUp = false;         ///< the file is Z-up already, so do not rotate it
    bool skipImages = false;
    bool embeds = false;      ///< a .gltf that the plugin writes has its data inside it
    bool copyOutside = false; ///< data from outside the model's folder may go into what is written
    /// For a model that is not on disk: returns the file at a relative URI, or throws std::runtime_error. Any thread
    /// may call it, and several at once.
    std::function<std::string(const std::string& uri)> fetch;

    /// Reads an osgDB option string. Words meant for other plugins are ignored.
    /// Throws std::invalid_argument for a bad value of one of ours.
    static ReadOptions parse(std::string_view optionString);
};

struct ReadResult {
    osg::ref_ptr<osg::MatrixTransform> root; ///< null when the file is refused
    std::string error;                       ///< why, as "file: object: cause"
    std::vector<std::string> warnings;       ///< in the same form
    /// By glTF node index; null for nodes outside the scene.
    std::vector<osg::ref_ptr<osg::MatrixTransform>> nodes;
};

/// Reads a .gltf, .glb or .b3dm file. A fault in the file comes back in the result, and is never thrown.
ReadResult readFile(const std::filesystem::path& file, const ReadOptions& options = {});

/// Reads from a stream. `name` is for messages. Without a `folder`, only embedded data can be reached.
ReadResult readStream(std::istream& stream, const std::string& name,
                      const std::optional<std::filesystem::path>& folder = {}, const ReadOptions& options = {});

} // namespace osgTessera
