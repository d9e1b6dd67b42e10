#include "programs/Programs.h"
#include "support/ImageFiles.h"
#include "support/Saved.h"

#include <csignal>
#include <sys/resource.h>

using namespace fixtures;
using osgTessera::Layout;
namespace fs = std::filesystem;

namespace {

std::map<std::string, std::string> contentsOf(const TemporaryFolder& folder) {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder / ""))
        files[entry.path().lexically_relative(folder / "")] = entry.is_regular_file() ? readBytes(entry.path()) : "";
    return files;
}

/// A textured box as a.gltf and a.bin, with its image at `image`.
void writeSeparate(const fs::path& folder, const std::string& image = "maps/a b.png",
                   const std::string& uri = "maps/a%20b.png") {
    GltfBuilder gltf = modelOf({plane(40, 40).withoutQuads()}, {{"normalTexture", {{"index", 0}}}});
    gltf.add("textures", {{"source", gltf.add("images", {{"uri", uri}})}});
    writeFile(folder / "a.gltf", gltf.gltf("a.bin"));
    writeFile(folder / "a.bin", gltf.binary);
    writeFile(folder / image, solidPng({0.5f, 0.5f, 1, 1}));
}

} // namespace

TEST(Save, KeepsOddJsonToTheLetter) {
    const std::string json =
        R"({"z":{},"asset":{"version":"2.0","extras":[]},"nodes":[{"name":"caf)"
        "\xE9"
        R"( \"q\"\\\u0000","extras":)"
        R"({"b":18446744073709551615,"a":-9223372036854775808,"wide":123456789012345678901234567890,)"
        R"("n":null,"n":1,"real":1.0,"tiny":5e-324,"pi":3.141592653589793,"huge":1e+300}}],)"
        R"("extensionsRequired":["X_new"],"extensions":{"X_new":{"e":{}}},"samplers":[]})";
    const TemporaryFolder folder;
    writeFile(folder / "a.gltf", "\xEF\xBB\xBF" + json + "\r\n");
    Model::open(folder / "a.gltf").save(folder / "b.gltf");
    EXPECT_EQ(glbOf(Model::open(folder / "b.gltf")).substr(20, json.size()), json);
}

TEST(Save, TheCorpusSurvivesEveryForm) {
    SKIP_WITHOUT_CORPUS();
    const TemporaryFolder folder;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    for (const fs::path& file : corpusFiles()) {
        SCOPED_TRACE(file);
        const SavedFile original(file);
        const std::size_t views = original.json.value("bufferViews", OrderedJson()).size();
        fs::path from = file;
        for (const auto& [name, layout] :
             {std::pair("a.glb", Layout::AsRead), {"b.gltf", Layout::Separate}, {"c.gltf", Layout::Embedded}}) {
            const fs::path to = folder / std::to_string(outputs.size()) / name;
            fs::create_directory(to.parent_path());
            Listener listener;
            Model::open(from, {}, listener.task).save(to, layout, listener.task);
            EXPECT_TRUE(SavedFile(to).content(views) == original.content(views)) << name;
            outputs.push_back(from = to);
        }
        inputs.push_back(file);
    }
    EXPECT_EQ(inputs.size(), 196U);
    if (!hasValidator())
        return;
    auto before = validatorErrors(inputs);
    // The validator has a code for a buffer that names no data only in a GLB, though two inputs have that fault.
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (readFile(inputs[i]).error.find("buffers[0]: has no data") != std::string::npos)
            before[i].emplace_back("BUFFER_MISSING_GLB_DATA");
    }
    const auto after = validatorErrors(outputs);
    for (std::size_t i = 0; i < after.size(); ++i)
        EXPECT_THAT(after[i], testing::IsSubsetOf(before[i / 3])) << inputs[i / 3] << " as " << outputs[i];
}

TEST(Save, SettingsKeepWhatTheyDoNotKnow) {
    GltfBuilder gltf = modelOf({plane()});
    gltf.json["nodes"][0]["extras"] = {{"osgTessera", {{"future", 1}, {"level", 3}, {"outline", true}}}, {"mine", "x"}};
    gltf.addRootNode({{"extras", "a note"}});
    Model model = modelFrom(gltf);
    model.setSettings(
        0, model.settings(0).unset(osgTessera::Setting::Level).set("pixelError", "0.25").set("freeze", "on"));
    model.setRegion(0, osgTessera::Region{{{2, 5}}});
    model.setSettings(1, osgTessera::Settings().set("level", "9"));
    const Json json = saved(model).json;
    EXPECT_EQ(json["nodes"][0]["extras"],
              R"({"mine":"x","osgTessera":{"future":1,"outline":true,"pixelError":0.25,"region":[[[2,5]]]}})"_json);
    EXPECT_EQ(json["nodes"][1]["extras"], R"({"extras":"a note","osgTessera":{"level":9}})"_json);
    EXPECT_EQ(json["asset"]["extras"]["osgTessera"]["version"], 1);
}

TEST(Save, OverTheInputChangesNoOtherFile) {
    const TemporaryFolder folder;
    writeSeparate(folder / "");
    fs::permissions(folder / "a.gltf", fs::perms(0640));
    auto before = contentsOf(folder);
    Model model = Model::open(folder / "a.gltf");
    model.save(folder / "a.gltf");
    EXPECT_EQ(contentsOf(folder).size(), before.size());

    osgTessera::addOutlines(model, {0}, 30);
    model.save(folder / "a.gltf");
    before.erase("a.gltf");
    EXPECT_THAT(contentsOf(folder), testing::IsSupersetOf(before));
    const SavedFile file(folder / "a.gltf");
    EXPECT_THAT(file.json["buffers"][0]["uri"], testing::MatchesRegex("a~[0-9a-f]{8}\\.bin"));
    EXPECT_EQ(file.json["images"][0]["uri"], "maps/a%20b.png");
    EXPECT_EQ(fs::status(folder / "a.gltf").permissions(), fs::perms(0640));
}

TEST(Save, ReplacesNoUnrelatedFileAndFollowsNoLinkOut) {
    const TemporaryFolder folder;
    writeSeparate(folder / "in");
    writeFile(folder / "out/b.bin", "someone else's");
    fs::create_directory(folder / "elsewhere");
    fs::create_directory_symlink(folder / "elsewhere", folder / "out/maps");
    fs::create_symlink(folder / "elsewhere/new.png", folder / "out/a b.png");
    Model::open(folder / "in/a.gltf").save(folder / "out/b.gltf");
    EXPECT_EQ(readBytes(folder / "out/b.bin"), "someone else's");
    EXPECT_TRUE(fs::is_empty(folder / "elsewhere"));
    EXPECT_EQ(SavedFile(folder / "out/b.gltf").content(1), SavedFile(folder / "in/a.gltf").content(1));
}

TEST(Save, AFullDiskOrACancelLeavesTheFolderAsItWas) {
    const TemporaryFolder folder;
    writeSeparate(folder / "in");
    writeFile(folder / "out/a.gltf", "the old model");
    const auto before = contentsOf(folder);
    const Outcome full =
        run({"prlimit", "--fsize=20000", "tessera", "convert", folder / "in/a.gltf", folder / "out/a.gltf"});
    EXPECT_EQ(full.status, 1);
    EXPECT_THAT(full.errors, HasSubstr("a.gltf: cannot be saved: File too large"));
    EXPECT_EQ(contentsOf(folder), before);

    const Model model = Model::open(folder / "in/a.gltf");
    for (int steps = 0; steps < 4; ++steps) {
        int left = steps;
        EXPECT_THROW(model.save(folder / "out/a.gltf", Layout::AsRead, {[&left](auto, double) { return left-- > 0; }}),
                     osgTessera::Cancelled);
        EXPECT_EQ(contentsOf(folder), before);
    }
    EXPECT_FAILURE(model.save(folder / "gone/a.glb"), "a.glb: cannot be saved: No such file");
}

TEST(Save, AKillAtAnyStepLeavesTheOldModelWhole) {
    GTEST_FLAG_SET(death_test_style, "fast");
    const TemporaryFolder folder;
    writeSeparate(folder / "");
    const OrderedJson before = SavedFile(folder / "a.gltf").content(1);
    Model model = Model::open(folder / "a.gltf");
    osgTessera::addOutlines(model, {0}, 30);
    for (int steps = 3; steps >= 0; --steps) {
        const osgTessera::Task dying{
            [left = steps](auto, double) mutable { return left-- > 0 || std::raise(SIGKILL) != 0; }};
        const TemporaryFolder copy;
        fs::copy(folder / "", copy / "", fs::copy_options::recursive);
        EXPECT_EXIT(model.save(copy / "a.gltf", Layout::AsRead, dying), testing::KilledBySignal(SIGKILL), "");
        EXPECT_EQ(SavedFile(copy / "a.gltf").content(1), before);
    }
}

TEST(Save, AFileOutsideTheFolderIsCopiedOnlyWhenAllowed) {
    const TemporaryFolder folder;
    writeSeparate(folder / "in", "../private.png", "../private.png");
    const std::string secret = readBytes(folder / "private.png");
    fs::create_directories(folder / "out/deep");
    Listener listener;
    Model model = Model::open(folder / "in/a.gltf");
    model.save(folder / "out/deep/a.glb", Layout::AsRead, listener.task);
    EXPECT_THAT(listener.warnings, ElementsAre(HasSubstr("is named and not copied")));
    EXPECT_EQ(SavedFile(folder / "out/deep/a.glb").json["images"][0]["uri"], "../../private.png");
    EXPECT_THAT(readBytes(folder / "out/deep/a.glb"), testing::Not(HasSubstr(secret)));
    EXPECT_FAILURE(osgTessera::packTextures(model, {0}, osgTessera::PackedFormat::Png), "--copy-outside");
    for (const std::string name : {"b.glb", "b.osgb"}) {
        const Outcome refused = run({"osgconv", folder / "in/a.gltf", folder / name});
        EXPECT_THAT(refused.output + refused.errors, HasSubstr("copyOutside"));
        EXPECT_THAT(readBytes(folder / name), testing::Not(HasSubstr(secret)));
        run({"osgconv", "-O", "copyOutside", folder / "in/a.gltf", folder / name});
        EXPECT_THAT(readBytes(folder / name), HasSubstr(secret));
    }

    model.copyOutside();
    model.save(folder / "out/a.gltf");
    EXPECT_EQ(readBytes(folder / "out/private.png"), secret);
}

TEST(Save, CarriesUnknownChunksAndTheFilesOfExtensions) {
    const TemporaryFolder folder;
    GltfBuilder gltf = modelOf({plane()});
    gltf.json["extensions"]["EXT_structural_metadata"]["schemaUri"] = "schema.json";
    const std::string chunk("\4\0\0\0MINEdata", 12);
    std::string file = gltf.glb() + chunk;
    const auto size = static_cast<std::uint32_t>(file.size());
    file.replace(8, 4, reinterpret_cast<const char*>(&size), 4);
    writeFile(folder / "in/a.glb", file);
    writeFile(folder / "in/schema.json", "{}");
    Model::open(folder / "in/a.glb").save(folder / "b.glb");
    EXPECT_THAT(readBytes(folder / "b.glb"), testing::EndsWith(chunk));
    EXPECT_EQ(readBytes(folder / "schema.json"), "{}");
}

TEST(Save, RepeatingEditsDoesNotGrowTheFile) {
    const TemporaryFolder folder;
    writeSeparate(folder / "");
    const std::string file = folder / "a.glb";
    ASSERT_EQ(run({"tessera", "convert", folder / "a.gltf", file}).status, 0);
    std::vector<std::uintmax_t> sizes;
    for (const char* format : {"dds", "png", "dds", "dds"}) {
        const Outcome outcome = run({"tessera", "convert", file, file, "--quads", "--outlines", "20", "--pack", format,
                                     "--displace", folder / "maps/a b.png", "--height", "0.1", "--set", "level=2"});
        ASSERT_EQ(outcome.status, 0) << outcome.errors;
        sizes.push_back(fs::file_size(file));
        EXPECT_EQ(saved(Model::open(file)).json["images"].size(), 3U);
    }
    EXPECT_LE(sizes[2], sizes[0]);
    EXPECT_EQ(sizes[3], sizes[2]);
}

TEST(Save, WhatHoldsNoDataHasNoEmptyBufferAndReadsBack) {
    const TemporaryFolder folder;
    for (const char* name : {"a.glb", "a.gltf"}) {
        Model::fromScene(*osg::ref_ptr(new osg::Group)).save(folder / name);
        EXPECT_FALSE(SavedFile(folder / name).json.contains("buffers"));
        EXPECT_TRUE(readFile(folder / name).root);

        writeFile(folder / "empty.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{}],
            "buffers": [{"byteLength": 0, "uri": "data:application/octet-stream;base64,"}]})");
        Model::open(folder / "empty.gltf").save(folder / name);
        EXPECT_TRUE(readFile(folder / name).root);
        EXPECT_NO_THROW(Model::open(folder / name));
    }
}
