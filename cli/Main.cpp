#include "Commands.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <osgDB/FileNameUtils>

namespace {

using namespace osgTessera;

constexpr int failure = 1;
constexpr int usageError = 2;

std::string settingsHelp() {
    std::string text = "Settings:";
    for (const SettingInfo& info : settingsTable())
        text += fmt::format("\n  {:<19}{} (default {})\n{:21}{}", info.name, describeValues(info), info.defaultText, "",
                            info.help);
    return text;
}

void addSharedOptions(CLI::App& command, cli::LoadRequest& request, const std::string& setHelp) {
    command.add_flag("--sandbox", request.options.sandbox, "Follow no URI out of the model's folder");
    const auto setAll = [&request](const std::vector<std::string>& assignments) {
        for (const std::string& assignment : assignments) {
            const std::size_t equals = assignment.find('=');
            try {
                request.options.settings.set(assignment.substr(0, equals),
                                             equals == std::string::npos ? "" : assignment.substr(equals + 1));
            } catch (const std::invalid_argument& error) {
                throw CLI::ValidationError("--set", error.what());
            }
        }
    };
    command.add_option_function<std::vector<std::string>>("--set", setAll, setHelp + "; may be repeated")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    command.footer(settingsHelp());
}

void addLoadOptions(CLI::App& command, cli::LoadRequest& request) {
    command.add_option("FILE", request.file, "A .gltf, .glb or .b3dm file")->required();
    command.add_option("--scene", request.options.scene, "The scene to read")
        ->check(CLI::NonNegativeNumber.description(""));
    command.add_option("--variant", request.options.variant, "The materials to show")->type_name("NAME");
    addSharedOptions(command, request, "A setting for every node");
}

auto endsIn(const std::string& one, const std::string& other) {
    return [=](const std::string& file) {
        const std::string extension = osgDB::getLowerCaseFileExtension(file);
        return extension == one || extension == other ? std::string()
                                                      : fmt::format("must end in .{} or .{}", one, other);
    };
}

void addConvertOptions(CLI::App& command, cli::LoadRequest& input, cli::ConvertRequest& request) {
    command.add_option("IN", input.file, "glTF, or any format that OSG reads")->required();
    command.add_option("OUT", request.output, "A .glb or .gltf file; it may be IN")
        ->required()
        ->check(endsIn("glb", "gltf"));
    command.add_option("--node", request.nodes, "Change only this node and all below it; may be repeated")
        ->type_name("NAME")
        ->allow_extra_args(false);
    addSharedOptions(command, input, "A setting to store on those nodes, or else on the roots");
    command.add_option("--outlines", request.outlines, "Outline borders, and creases sharper than this")
        ->type_name("DEGREES")
        ->check(CLI::Range(0.0, 180.0).description(""));
    command.add_flag("--quads", request.quads, "Pair triangles into quads");
    const auto setPack = [&request](const std::string& name) {
        request.pack = name == "dds" ? PackedFormat::Dds : PackedFormat::Png;
    };
    CLI::Option* pack = command
                            .add_option_function<std::string>("--pack", setPack,
                                                              "Pack normals, roughness and metallic into one texture")
                            ->check(CLI::IsMember({"png", "dds"}));
    command.add_flag("--unpack", request.unpack, "Go back to the core textures")->excludes(pack);
    CLI::Option* displace =
        command.add_option("--displace", request.displace, "Attach a PNG or JPEG height map")->type_name("IMAGE");
    command.add_option("--height", request.height, "How far its white lies above its black, in mesh units (default 1)")
        ->needs(displace);
    command.add_flag("--bake", request.bake, "Write the tessellated, displaced surface as ordinary geometry");
    CLI::Option* embed = command.add_flag_callback(
        "--embed", [&request] { request.layout = Layout::Embedded; }, "Put a .gltf's data inside it");
    command
        .add_flag_callback(
            "--separate", [&request] { request.layout = Layout::Separate; }, "Put a .gltf's data in side files")
        ->excludes(embed);
    command.add_flag("--copy-outside", input.options.copyOutside,
                     "Let data from outside the model's folder into the output");
    command.callback([&input] {
        for (const SettingInfo& info : settingsTable()) {
            if (!info.isStored && input.options.settings.has(info.id))
                throw CLI::ValidationError("--set", fmt::format("{} is never stored in a file", info.name));
        }
    });
}

void addPoint(CLI::App& command, const std::string& name, std::optional<osg::Vec3d>& point, const std::string& help) {
    const auto set = [&point, name](const std::string& text) {
        const std::vector<std::string> parts = CLI::detail::split(text, ',');
        point.emplace();
        for (std::size_t i = 0; i < 3; ++i) {
            if (parts.size() != 3 || !CLI::detail::lexical_cast(parts[i], point->ptr()[i]) ||
                !std::isfinite(point->ptr()[i]))
                throw CLI::ValidationError(name, "must be three numbers, as X,Y,Z");
        }
    };
    command.add_option_function<std::string>(name, set, help)->type_name("X,Y,Z");
}

void addRenderOptions(CLI::App& command, offscreen::Shot& request) {
    const auto setSize = [&request](const std::string& text) {
        const std::vector<std::string> parts = CLI::detail::split(text, 'x');
        for (std::size_t i = 0; i < 2; ++i) {
            int& side = request.size[i];
            if (parts.size() != 2 || !CLI::detail::lexical_cast(parts[i], side) || side < 1 || side > 16384)
                throw CLI::ValidationError("--size", "must be WxH, each from 1 to 16384");
        }
    };
    const auto setBackground = [&request](const std::string& text) {
        if (text.size() != 7 || text[0] != '#' ||
            text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos)
            throw CLI::ValidationError("--background", "must be #rrggbb");
        const auto channel = [&text](std::size_t at) {
            return static_cast<float>(std::stoi(text.substr(at, 2), nullptr, 16));
        };
        request.background = osg::Vec4f(channel(1), channel(3), channel(5), 255) / 255;
    };
    using enum offscreen::Motion;
    static const std::map<std::string, offscreen::Motion> motions{
        {"rotate", Rotate}, {"zoom-in", ZoomIn}, {"zoom-out", ZoomOut}, {"random", Random}};

    command.add_option("-o,--output", request.output, "The picture to write")
        ->required()
        ->type_name("OUT.png|tga")
        ->check(endsIn("png", "tga"));
    command.add_option_function<std::string>("--size", setSize, "In pixels (default 1280x720)")->type_name("WxH");
    addPoint(command, "--eye", request.eye, "Where the camera is, with Z up (default: in front, at -Y)");
    addPoint(command, "--target", request.target, "What it looks at (default: the model's centre)");
    command.add_option("--camera", request.camera, "One of the file's cameras, by its name, its node's, or its number")
        ->type_name("NAME")
        ->excludes("--eye", "--target");
    command.add_option("--time", request.time, "Seconds into the clip; a sequence goes on at 30 frames a second")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.0, 1e9).description(""));
    command.add_option("--samples", request.samples, "Multisampling (default none)")->check(CLI::Range(0, 16));
    command.add_option_function<std::string>("--background", setBackground, "(default: osgviewer's)")
        ->type_name("#rrggbb");
    command.add_option("--frames", request.frames, "Write a sequence: OUT_0000.png and on")
        ->check(CLI::Range(1, 100000));
    command
        .add_option_function<std::string>(
            "--motion", [&request](const std::string& name) { request.motion = motions.at(name); },
            "How the camera moves through a sequence (default rotate)")
        ->check(CLI::IsMember(motions));
}

int run(int argc, char** argv) {
    CLI::App app("Inspects, draws and converts glTF files.", "tessera");
    app.set_version_flag("--version", TESSERA_VERSION);
    app.require_subcommand(1);

    cli::LoadRequest model;
    bool asJson = false;
    CLI::App& info = *app.add_subcommand("info", "Count what a model holds, and list its warnings");
    addLoadOptions(info, model);
    info.add_flag("--json", asJson, "Print JSON");

    offscreen::Shot picture;
    CLI::App& render = *app.add_subcommand("render", "Draw a model into a picture; needs no display");
    addLoadOptions(render, model);
    addRenderOptions(render, picture);
    render.add_option("--animation", model.options.animation, "The clip that plays, or off (default: the first)")
        ->type_name("NAME");
    render.add_option("--environment", model.options.environment, "A panorama that lights the model")
        ->type_name("IMAGE");

    cli::ConvertRequest changes;
    CLI::App& convert = *app.add_subcommand("convert", "Save a model as glTF, with outlines, quads, packing or baking");
    addConvertOptions(convert, model, changes);

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : usageError;
    }
    if (info.parsed())
        cli::info(model, asJson);
    else if (convert.parsed())
        cli::convert(model, changes);
    else
        offscreen::takeShot(*cli::load(model).root, picture);
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "tessera: " << error.what() << '\n';
        return failure;
    }
}
