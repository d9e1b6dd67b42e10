#include <osgTessera/Model.h>

#include "document/Encode.h"
#include "edit/Edit.h"
#include "edit/StoredSettings.h"
#include "export/ExportScene.h"
#include "import/ImportScene.h"

#include <osgTessera/Tessellation.h>

#include <osgDB/FileNameUtils>
#include <osgDB/Registry>

namespace osgTessera {
namespace {

namespace fs = std::filesystem;
using document::Asset;
using document::Collection;
using document::Form;

osg::ref_ptr<osg::Node> readForeign(const fs::path& file) {
    // For the same message as a glTF file gets if it cannot be opened.
    document::mapFile(file);
    osgDB::ReaderWriter::ReadResult result = readWithQuads(fs::absolute(file));
    if (!result.validNode())
        throw document::Error("OSG cannot read it: {}", result.statusMessage());
    if (result.getNode()->getName().empty())
        result.getNode()->setName(file.stem());
    return result.getNode();
}

} // namespace

Model::Model() : Model(Asset()) {}

Model::Model(Asset asset) : _asset(std::make_shared<Asset>(std::move(asset))) {}

Model Model::open(const fs::path& file, const ReadOptions& options, const Task& task) {
    return edit::naming(file, [&] {
        edit::Reporter reporter(task, "Reading");
        reporter.progress(0);
        if (const std::string type = osgDB::getLowerCaseFileExtension(file);
            type != "gltf" && type != "glb" && type != "b3dm" && !type.empty())
            return fromScene(*readForeign(file), options, task);

        Asset asset(document::mapFile(file), {fs::absolute(file).parent_path(), options.sandbox}, reporter.warnings);
        asset.fileName = file.filename();
        Model model(std::move(asset));
        if (options.copyOutside)
            model.copyOutside();
        reporter.finish();
        return model;
    });
}

Model Model::fromScene(const osg::Node& scene, const ReadOptions& options, const Task& task) {
    edit::Reporter reporter(task, "Converting");
    Model model(exporting::exportScene(scene, options, reporter));
    reporter.finish();
    return model;
}

void Model::save(const fs::path& file, Layout layout, const Task& task) const {
    edit::naming(file.string() + ": cannot be saved", [&] {
        const std::string type = osgDB::getLowerCaseFileExtension(file);
        if (type != "gltf" && type != "glb")
            throw document::Error("its name must end in .glb or .gltf");
        const Form form = type == "glb"                ? Form::Binary
                          : layout == Layout::Embedded ? Form::Embedded
                          : layout == Layout::Separate ? Form::Separate
                                                       : Form::AsRead;
        edit::Reporter reporter(task, "Saving");
        reporter.progress(0);
        std::size_t written = 0;
        const std::size_t total = _asset->byteCount();
        document::Transaction files(
            file, [&](std::size_t size) { reporter.progress(std::min(written += size, total), total); });
        files.commit(document::encode(*_asset, form, &files, reporter.warnings));
        reporter.finish();
    });
}

void Model::write(std::ostream& stream, bool isBinary, const Task& task) const {
    edit::Reporter reporter(task, "Saving");
    const document::Pieces pieces =
        document::encode(*_asset, isBinary ? Form::Binary : Form::Embedded, nullptr, reporter.warnings);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        reporter.progress(i, pieces.size());
        stream << pieces[i].text();
    }
    if (!stream.flush())
        throw document::Error("the stream cannot be written");
    reporter.finish();
}

ReadResult Model::read(const ReadOptions& options) const {
    return import::readNamed(
        _asset->fileName.empty() ? "model" : _asset->fileName.string(),
        [&](document::Warnings& warnings) { return import::importScene(*_asset->view(warnings), options, warnings); });
}

std::vector<std::string> Model::outsideFiles() const {
    std::vector<std::string> files;
    for (const Collection collection : {Collection::Buffers, Collection::Images}) {
        for (int i = 0; i < _asset->count(collection); ++i) {
            if (const auto& bytes = _asset->item(collection, i).bytes; bytes && !bytes->outsideFile.empty())
                files.push_back(bytes->outsideFile);
        }
    }
    return files;
}

void Model::copyOutside() {
    for (const Collection collection : {Collection::Buffers, Collection::Images}) {
        for (int i = 0; i < _asset->count(collection); ++i) {
            if (const auto& bytes = _asset->item(collection, i).bytes; bytes && !bytes->outsideFile.empty())
                change().changeItem(collection, i).bytes->outsideFile.clear();
        }
    }
}

int Model::nodeCount() const {
    return _asset->count(Collection::Nodes);
}

Nodes Model::roots() const {
    const std::vector<int> parents = edit::parentsOf(*_asset);
    Nodes found;
    for (int node = 0; node < nodeCount(); ++node) {
        if (parents[node] < 0)
            found.push_back(node);
    }
    return found;
}

Nodes Model::nodesNamed(std::string_view name) const {
    Nodes found;
    for (int node = 0; node < nodeCount(); ++node) {
        if (const document::Tree& own = document::at(_asset->get(Collection::Nodes, node), "name");
            own.is_string() && document::stringIn(own) == name) {
            found.push_back(node);
            std::ranges::copy(edit::lowerLevelsOf(*_asset, node), std::back_inserter(found));
        }
    }
    return found;
}

Settings Model::settings(int node) const {
    return edit::settingsOf(*_asset, node);
}

void Model::setSettings(int node, const Settings& settings) {
    if (settings.stored() != this->settings(node))
        edit::storeSettings(change(), node, settings);
}

std::optional<Region> Model::region(int node) const {
    return edit::regionOf(*_asset, node);
}

void Model::setRegion(int node, const std::optional<Region>& region) {
    if (region != this->region(node))
        edit::storeRegion(change(), node, region);
}

Asset& Model::change() {
    if (_asset.use_count() > 1)
        _asset = std::make_shared<Asset>(*_asset);
    return *_asset;
}

} // namespace osgTessera
