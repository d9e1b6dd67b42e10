#include "import/MaterialNames.h"
#include "serialize/Record.h"

#include <osg/UserDataContainer>

#include <algorithm>

namespace osgTessera::scene {
namespace {

std::string keyOf(const import::FactorName& factor) {
    return std::string(factor.holder) + std::string(factor.map) + "." + std::string(factor.name);
}

/// By name, and only those that are set, so that a new factor needs no new version.
void writeFactors(RecordWriter& out, render::MaterialFactors factors) {
    out.line("Flags", static_cast<int>(factors.alphaMode), factors.isDoubleSided, factors.isUnlit,
             factors.isSpecularGlossiness, factors.classic.value_or(-1));
    render::MaterialFactors defaults;
    const std::vector<import::FactorName> unset = import::factorNames(defaults);
    for (auto other = unset.begin(); const import::FactorName& factor : import::factorNames(factors)) {
        if (std::ranges::equal(factor.values, other++->values))
            continue;
        out.line("Factor", keyOf(factor));
        for (const float value : factor.values)
            out.line("Value", value);
    }
    out.line("Factor", std::string("end"));
}

void readFactors(RecordReader& in, render::MaterialFactors& factors) {
    int alphaMode = 0;
    int classic = 0;
    in.line("Flags", alphaMode, factors.isDoubleSided, factors.isUnlit, factors.isSpecularGlossiness, classic);
    factors.alphaMode = static_cast<render::AlphaMode>(alphaMode);
    if (classic >= 0)
        factors.classic = classic;
    const std::vector<import::FactorName> names = import::factorNames(factors);
    for (std::string key; (key = in.value<std::string>("Factor")) != "end";) {
        const auto factor = std::ranges::find(names, key, keyOf);
        RecordReader::expect(factor != names.end(), "factor");
        for (float& value : factor->values)
            in.line("Value", value);
    }
}

void writeMaps(RecordWriter& out, const TextureMaps& maps) {
    for (std::size_t input = 0; input < maps.size(); ++input) {
        if (const TextureMap& map = maps[input]; map.texture) {
            out.line("Input", static_cast<int>(input));
            out.line("Place", map.channels, map.uvSet, map.transform.has_value());
            if (map.transform)
                out.line("Transform", (*map.transform)[0], (*map.transform)[1]);
            out.object("Texture", map.texture.get());
        }
    }
    out.line("Input", -1);
}

void readMaps(RecordReader& in, TextureMaps& maps) {
    for (int input = 0; (input = in.value<int>("Input")) >= 0;) {
        TextureMap& map = maps.at(input);
        bool isTransformed = false;
        in.line("Place", map.channels, map.uvSet, isTransformed);
        // The channels become part of a shader.
        RecordReader::expect(map.channels.find_first_not_of("rgba") == std::string::npos, "channels");
        if (isTransformed) {
            render::UvTransform& transform = map.transform.emplace();
            in.line("Transform", transform[0], transform[1]);
        }
        map.texture = in.object<Texture>("Texture");
    }
}

} // namespace

void Serializer::write(RecordWriter& out, const ImageSource& image) {
    out.checkOutside(image._outsideFile);
    out.bytes("File", std::as_bytes(image.encoded()));
}

void Serializer::read(RecordReader& in, ImageSource& image) {
    image._encoded = in.bytes("File");
}

void Serializer::write(RecordWriter& out, const Texture& texture) {
    const Sampler& sampler = texture._sampler;
    out.line("Sampler", int{sampler.minFilter}, int{sampler.magFilter}, int{sampler.wrapS}, int{sampler.wrapT});
    out.line("Use", static_cast<int>(texture._use));
    const std::vector<osg::ref_ptr<ImageSource>> files = texture.files();
    out.list("Sources", files, [&out](const osg::ref_ptr<ImageSource>& source) { out.reference("Source", source); });
    out.object("Converted", files.empty() ? texture._texture.get() : nullptr);
}

void Serializer::read(RecordReader& in, Texture& texture) {
    std::array<int, 4> codes{};
    in.line("Sampler", codes[0], codes[1], codes[2], codes[3]);
    texture._sampler = {osg::Texture::FilterMode(codes[0]), osg::Texture::FilterMode(codes[1]),
                        osg::Texture::WrapMode(codes[2]), osg::Texture::WrapMode(codes[3])};
    texture._use = static_cast<Texture::Use>(in.value<int>("Use"));
    in.list("Sources", texture._sources, [&in](osg::ref_ptr<ImageSource>& source) { in.reference("Source", source); });
    texture._texture = in.object<osg::Texture2D>("Converted");
}

void Serializer::write(RecordWriter& out, const Material& material) {
    const MaterialParameters& parameters = material._parameters;
    out.line("Label", parameters.name);
    writeFactors(out, parameters.factors);
    writeMaps(out, parameters.maps);
    writeMaps(out, parameters.packedMaps);
    out.object("Extras", parameters.userData.get());
    out.object("Underlying", parameters.underlying.get());
}

void Serializer::read(RecordReader& in, Material& material) {
    MaterialParameters& parameters = material._parameters;
    in.line("Label", parameters.name);
    readFactors(in, parameters.factors);
    readMaps(in, parameters.maps);
    readMaps(in, parameters.packedMaps);
    parameters.userData = in.object<osg::UserDataContainer>("Extras");
    parameters.underlying = in.object<osg::StateSet>("Underlying");
}

} // namespace osgTessera::scene
