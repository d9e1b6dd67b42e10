#include "programs/Programs.h"
#include "support/Picture.h"

#include <osgDB/ReadFile>

#include <regex>

using namespace fixtures;

TEST(CommandLine, InfoCountsWhatIsDrawn) {
    const TemporaryFolder folder;
    Shape shape = plane(3, 2);
    shape.outline = {0, 1, 1, 2, 0, 11, 5};
    GltfBuilder gltf = modelOf({shape});
    gltf.addRootNode({{"mesh", 0}});
    const std::string file = folder / "a \"b\" \xFF.glb";
    writeFile(file, gltf.glb());

    const Outcome outcome = run({"tessera", "info", file, "--json"});
    ASSERT_EQ(outcome.status, 0);
    const Json report = Json::parse(outcome.output);
    EXPECT_EQ(report["nodes"], 2);
    EXPECT_EQ(report["triangles"], 24);
    EXPECT_EQ(report["quads"], 12);
    EXPECT_EQ(report["outlineEdges"], 4);
    EXPECT_EQ(report["packedMaterials"], 0);
    EXPECT_THAT(report["warnings"].get<std::vector<std::string>>(), ElementsAre(HasSubstr("odd count")));
    EXPECT_THAT(run({"tessera", "info", showcaseFile}).output, testing::ContainsRegex("packedMaterials +1\n"));
}

TEST(CommandLine, RenderNeedsNoDisplayAndTakesItsCameraAndSettings) {
    const TemporaryFolder folder;
    writeFile(folder / "box.glb", modelOf({box()}, unlit({0, 1, 0, 1})).glb());
    for (const std::string name : {"out.png", "out.TGA"}) {
        const Outcome outcome = run({"tessera", "render", "--set", "outlineColor=#ff0000", folder / "box.glb", "-o",
                                     folder / name, "--size", "61x41", "--eye", "-6,-6,0", "--target", "0,0,0", "--set",
                                     "outlineWidth=6", "--background", "#0000ff"});
        ASSERT_EQ(outcome.status, 0) << outcome.errors;
        const Picture picture(osgDB::readRefImageFile(folder / name));
        EXPECT_EQ(picture.width(), 61);
        EXPECT_COLOR(picture.center(), 255, 0, 0);
        EXPECT_COLOR(picture.at(23, 20), 0, 255, 0);
        EXPECT_COLOR(picture.at(0, 0), 0, 0, 255);
    }
}

TEST(CommandLine, RenderWritesASequence) {
    const TemporaryFolder folder;
    ASSERT_EQ(run({"tessera", "render", showcaseFile, "-o", folder / "f.png", "--size", "99x99", "--frames", "3",
                   "--motion", "zoom-out", "--background", "#ff00ff"})
                  .status,
              0);
    EXPECT_GT(Picture(osgDB::readRefImageFile(folder / "f_0000.png")).covered(),
              4 * Picture(osgDB::readRefImageFile(folder / "f_0002.png")).covered());
}

TEST(CommandLine, FailuresExitWithOneAndUsageErrorsWithTwo) {
    const TemporaryFolder folder;
    GltfBuilder gltf = modelOf({plane()});
    gltf.json["nodes"][0]["mesh"] = 4;
    writeFile(folder / "bad.glb", gltf.glb());
    const auto expect = [](const std::vector<std::string>& words, int status, const char* message) {
        const Outcome outcome = run(words);
        EXPECT_EQ(outcome.status, status) << message;
        EXPECT_THAT(outcome.errors, HasSubstr(message));
    };
    const std::string out = folder / "out.png";
    expect({"tessera", "info", folder / "bad.glb"}, 1, "bad.glb: nodes[0].mesh: there is no meshes[4]");
    expect({"tessera", "info", folder / "gone.glb"}, 1, "gone.glb: cannot be read");
    expect({"tessera", "render", showcaseFile, "-o", folder / "gone/out.png"}, 1, "out.png: cannot be written");
    expect({"tessera"}, 2, "subcommand");
    expect({"tessera", "render", showcaseFile}, 2, "--output");
    expect({"tessera", "render", showcaseFile, "-o", folder / "out.gif"}, 2, ".png or .tga");
    expect({"tessera", "render", showcaseFile, "-o", out, "--set", "level=99"}, 2, "level must be");
    expect({"tessera", "render", showcaseFile, "-o", out, "--set", "levle=9"}, 2, "no setting \"levle\"");
    expect({"tessera", "render", showcaseFile, "-o", out, "--size", "0x5"}, 2, "--size");
    expect({"tessera", "render", showcaseFile, "-o", out, "--eye", "1,2"}, 2, "--eye");
    EXPECT_FALSE(std::filesystem::exists(out));
}

TEST(CommandLine, AMissingPipelineFallsBackWithOneWarning) {
    const TemporaryFolder folder;
    const std::string out = folder / "out.png";
    for (const char* version : {"MESA_GL_VERSION_OVERRIDE=4.5COMPAT", "MESA_GL_VERSION_OVERRIDE=4.1COMPAT",
                                "MESA_GL_VERSION_OVERRIDE=3.3COMPAT"}) {
        const Outcome outcome =
            run({version, "MESA_EXTENSION_OVERRIDE=-GL_EXT_mesh_shader", "tessera", "render", showcaseFile, "-o", out,
                 "--size", "200x200", "--set", "pipeline=mesh", "--background", "#ff00ff"});
        EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1) << outcome.errors;
        EXPECT_THAT(outcome.errors, HasSubstr("pipeline"));
        EXPECT_GT(Picture(osgDB::readRefImageFile(out)).covered(), 2500);
    }
}

TEST(CommandLine, ConvertEditsNamedNodesOfAnyFormat) {
    const TemporaryFolder folder;
    writeFile(folder / "two.obj",
              "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\no left\nf 1 2 3\nf 1 3 4\no right\nf 1 2 3\nf 1 3 4\n");
    const std::string out = folder / "two.glb";
    const Outcome outcome = run({"tessera", "convert", folder / "two.obj", out, "--node", "right", "--quads",
                                 "--outlines", "30", "--set", "level=9"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(outcome.errors, testing::Not(HasSubstr("tessera")));
    const Json report = Json::parse(run({"tessera", "info", out, "--json"}).output);
    EXPECT_EQ(std::tie(report["triangles"], report["quads"], report["outlineEdges"]), std::tuple(4, 1, 4));

    const auto expect = [&](std::vector<std::string> words, int status, const char* message) {
        words.insert(words.begin(), {"tessera", "convert", out});
        const Outcome failed = run(words);
        EXPECT_EQ(failed.status, status) << message;
        EXPECT_THAT(failed.errors, HasSubstr(message));
    };
    expect({out, "--node", "middle"}, 1, "two.glb: nodes: none is named \"middle\"");
    expect({out, "--displace", folder / "two.obj"}, 1, "two.obj: is not a PNG");
    expect({folder / "a.obj"}, 2, ".glb or .gltf");
    expect({out, "--outlines", "200"}, 2, "--outlines");
    expect({out, "--set", "freeze=on"}, 2, "never stored");
    expect({out, "--pack", "dds", "--unpack"}, 2, "excludes");
}

TEST(CommandLine, ConvertShowsProgressOnlyOnATerminal) {
    const TemporaryFolder folder;
    const Outcome outcome = run({std::string("IN=") + showcaseFile, "OUT=" + (folder / "a.glb").string(), "script",
                                 "-qec", R"(tessera convert "$IN" "$OUT" --outlines 30)", "/dev/null"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.output, testing::ContainsRegex("Finding outlines [1-9][0-9]%"));
}

TEST(CommandLine, AShaderThatFailsIsLoggedOnceAndTheModelDrawsMoreSimply) {
    if (Studio studio;
        studio.home(new osg::Group).covered() == 0 &&
        !std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("llvmpipe"))
        GTEST_SKIP() << "it needs Mesa, which can be told to refuse shaders";
    const TemporaryFolder folder;
    writeFile(folder / "a.glb", modelOf({sphere(8, 4)}).glb());
    for (const auto& [version, failures] : {std::pair("330", 1), {"120", 2}}) {
        const Outcome outcome =
            run({std::string("MESA_GLSL_VERSION_OVERRIDE=") + version, "MESA_GL_VERSION_OVERRIDE=4.5COMPAT", "tessera",
                 "render", folder / "a.glb", "-o", folder / "a.png", "--size", "100x100", "--frames", "4",
                 "--background", "#ff00ff"});
        const std::string all = outcome.output + outcome.errors;
        for (const char* line : {"glLinkProgram.*FAILED", "Program .* infolog:\n.*error"}) {
            const std::regex log(line);
            EXPECT_EQ(std::distance(std::sregex_iterator(all.begin(), all.end(), log), {}), failures) << all;
        }
        EXPECT_GT(Picture(osgDB::readRefImageFile(folder / "a_0003.png")).covered(), 1500);
    }
}
