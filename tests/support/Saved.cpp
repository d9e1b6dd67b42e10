#include "support/Saved.h"

#include "programs/Programs.h"

#include <cstring>

namespace fixtures {
namespace {

template <typename Number>
Number numberAt(const std::string& bytes, std::size_t offset) {
    Number number{};
    std::memcpy(&number, bytes.substr(offset, sizeof number).data(), sizeof number);
    return number;
}

std::string bytesOf(const std::string& uri, const std::filesystem::path& folder) {
    std::string bytes;
    if (!uri.starts_with("data:")) {
        for (std::size_t i = 0; i < uri.size(); i += uri[i] == '%' ? 3 : 1)
            bytes += uri[i] == '%' ? static_cast<char>(std::stoi(uri.substr(i + 1, 2), nullptr, 16)) : uri[i];
        return readBytes(folder / bytes);
    }
    unsigned bits = 0;
    for (std::size_t i = uri.find(',') + 1, count = 0; i < uri.size() && uri[i] != '='; ++i) {
        const int c = uri[i] & 0x7F;
        bits = bits << 6 | (c == '+' ? 62 : c == '/' ? 63 : c >= 'a' ? c - 71 : c >= 'A' ? c - 65 : c + 4);
        if ((count += 6) >= 8)
            bytes += static_cast<char>(bits >> (count -= 8));
    }
    return bytes;
}

std::size_t digest(const std::string& bytes) {
    return std::hash<std::string>()(bytes);
}

} // namespace

SavedFile::SavedFile(const std::filesystem::path& file) : folder(file.parent_path()) {
    const std::string bytes = readBytes(file);
    const bool isBinary = bytes.starts_with("glTF");
    const std::size_t length = isBinary ? numberAt<std::uint32_t>(bytes, 12) : 0;
    json = OrderedJson::parse(isBinary ? bytes.substr(20, length) : bytes);
    for (const OrderedJson& buffer : json.value("buffers", OrderedJson())) {
        const bool isChunk = isBinary && buffers.empty() && bytes.size() > 28 + length;
        buffers.push_back(buffer.contains("uri") ? bytesOf(buffer["uri"], folder)
                          : isChunk              ? bytes.substr(28 + length)
                                                 : "");
    }
}

std::string SavedFile::view(int index) const {
    const OrderedJson& place = json["bufferViews"][index];
    const std::string& buffer = buffers.at(place["buffer"]);
    return buffer.empty() ? buffer : buffer.substr(place.value("byteOffset", 0U), place["byteLength"]);
}

std::string SavedFile::image(int index) const {
    const OrderedJson& place = json["images"][index];
    return place.contains("uri") ? bytesOf(place["uri"], folder) : view(place["bufferView"]);
}

std::vector<double> SavedFile::numbers(int accessor) const {
    const OrderedJson& source = json["accessors"][accessor];
    const std::string bytes = view(source["bufferView"]);
    const int type = source["componentType"];
    const std::size_t size = type == 5121 ? 1 : type == 5123 ? 2 : 4;
    const std::size_t components = source["type"] == "SCALAR" ? 1 : source["type"].get<std::string>().back() - '0';
    const std::size_t stride =
        json["bufferViews"][source["bufferView"].get<int>()].value("byteStride", size * components);
    std::vector<double> result;
    for (std::size_t i = 0; i < source["count"].get<std::size_t>() * components; ++i) {
        const std::size_t at = source.value("byteOffset", 0U) + i / components * stride + i % components * size;
        result.push_back(type == 5126   ? double{numberAt<float>(bytes, at)}
                         : type == 5125 ? numberAt<std::uint32_t>(bytes, at)
                         : type == 5123 ? numberAt<std::uint16_t>(bytes, at)
                                        : numberAt<std::uint8_t>(bytes, at));
    }
    return result;
}

OrderedJson SavedFile::content(std::size_t viewCount) const {
    OrderedJson result = json;
    for (int i = 0; json.contains("images") && i < static_cast<int>(json["images"].size()); ++i) {
        for (const char* name : {"uri", "bufferView", "mimeType"})
            result["images"][i].erase(name);
        result["images"][i]["bytes"] = digest(image(i));
    }
    for (const char* name : {"buffers", "bufferViews"}) {
        if (viewCount == 0)
            result.erase(name);
    }
    if (viewCount == 0)
        return result;
    for (OrderedJson& buffer : result["buffers"]) {
        buffer.erase("uri");
        buffer.erase("byteLength");
    }
    result["bufferViews"].get_ref<OrderedJson::array_t&>().resize(viewCount);
    for (std::size_t i = 0; i < viewCount; ++i)
        result["bufferViews"][i]["bytes"] = digest(view(static_cast<int>(i)));
    return result;
}

Model modelFrom(const GltfBuilder& gltf) {
    const TemporaryFolder folder;
    writeFile(folder / "model.glb", gltf.glb());
    return Model::open(folder / "model.glb");
}

std::string glbOf(const Model& model) {
    std::ostringstream stream;
    model.write(stream);
    return stream.str();
}

SavedFile saved(const Model& model) {
    const TemporaryFolder folder;
    model.save(folder / "saved.glb");
    if (hasValidator()) {
        EXPECT_THAT(validatorErrors({folder / "saved.glb"}).at(0), IsEmpty());
    }
    return SavedFile(folder / "saved.glb");
}

ReadResult reloaded(const Model& model, const std::string& options) {
    ReadResult result = tryRead(glbOf(model), options);
    if (!result.root)
        throw std::runtime_error(result.error);
    return result;
}

bool hasValidator() {
    return std::getenv("TESSERA_VALIDATOR") != nullptr;
}

std::vector<std::vector<std::string>> validatorErrors(const std::vector<std::string>& files) {
    std::vector<std::string> words{std::string("NODE_PATH=") + std::getenv("TESSERA_VALIDATOR"), "node",
                                   TESSERA_SOURCE "/tests/support/validate.cjs"};
    words.insert(words.end(), files.begin(), files.end());
    const Outcome outcome = run(words);
    if (outcome.status != 0)
        throw std::runtime_error(outcome.errors);
    return Json::parse(outcome.output);
}

std::vector<std::filesystem::path> corpusFiles() {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus())) {
        if (entry.path().extension() == ".gltf" || entry.path().extension() == ".glb")
            files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

} // namespace fixtures
