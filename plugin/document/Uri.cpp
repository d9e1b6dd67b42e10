#include "document/Uri.h"

#include "document/Diagnostics.h"

#include <array>
#include <cctype>
#include <charconv>

namespace osgTessera::document {
namespace {

namespace fs = std::filesystem;

std::string decodePercent(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char* digits = text.data() + i + 1;
        std::uint8_t byte = 0;
        if (text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            decoded += static_cast<char>(byte);
            i += 2;
        } else {
            decoded += text[i];
        }
    }
    return decoded;
}

constexpr std::uint8_t notBase64 = 0xFF;
constexpr auto base64Values = [] {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> values{};
    values.fill(notBase64);
    for (std::size_t i = 0; i < alphabet.size(); ++i)
        values[static_cast<std::uint8_t>(alphabet[i])] = static_cast<std::uint8_t>(i);
    return values;
}();

std::vector<std::uint8_t> decodeBase64(std::string_view text) {
    text = text.substr(0, text.find_last_not_of('=') + 1);
    std::vector<std::uint8_t> bytes((text.size() + 3) / 4 * 3);
    unsigned seen = 0;
    const auto decodeGroup = [&seen](const char* in, std::uint8_t* out) {
        std::uint32_t bits = 0;
        for (int i = 0; i < 4; ++i) {
            const std::uint8_t value = base64Values[static_cast<std::uint8_t>(in[i])];
            seen |= value;
            bits = bits << 6 | value;
        }
        for (int i = 0; i < 3; ++i)
            out[i] = static_cast<std::uint8_t>(bits >> (16 - 8 * i));
    };

    const std::size_t groups = text.size() / 4;
    for (std::size_t group = 0; group < groups; ++group)
        decodeGroup(text.data() + 4 * group, bytes.data() + 3 * group);
    if (text.size() % 4 != 0)
        decodeGroup((std::string(text.substr(4 * groups)) + "AAA").data(), bytes.data() + 3 * groups);
    if (seen == notBase64)
        throw Error("its data URI is not valid base64");
    bytes.resize(text.size() * 3 / 4);
    return bytes;
}

Bytes readDataUri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos)
        throw Error("its data URI has no comma before the data");
    if (uri.substr(0, comma).ends_with(";base64"))
        return ownBytes(decodeBase64(uri.substr(comma + 1)));
    const std::string text = decodePercent(uri.substr(comma + 1));
    return ownBytes({text.begin(), text.end()});
}

bool mayLieOutside(const fs::path& file) {
    constexpr std::array<std::string_view, 7> allowed{".bin", ".png", ".jpg", ".jpeg", ".dds", ".webp", ".ktx2"};
    std::string extension = file.extension().string();
    for (char& letter : extension)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return std::ranges::find(allowed, extension) != allowed.end();
}

Bytes readFileUri(std::string_view uri, const UriScope& scope) {
    std::string name = decodePercent(uri);
    std::ranges::replace(name, '\\', '/');
    if (name.empty() || name.find('\0') != std::string::npos)
        throw Error("is not a file name");
    // A scheme or a drive letter ends at a colon that comes before any slash.
    if (name.front() == '/' || uri.find(':') < uri.find('/'))
        throw Error("is absolute, and only relative URIs are followed");
    if (!scope.folder)
        throw Error("cannot be found: the model came from a stream with no local folder in its database path");

    std::error_code error;
    const fs::path folder = fs::canonical(*scope.folder, error);
    const fs::path file = error ? fs::path() : fs::canonical(folder / name, error);
    if (error)
        throw Error("cannot be read: {}", error.message());
    if (*file.lexically_relative(folder).begin() == "..") {
        if (scope.sandbox)
            throw Error("leaves the model's folder, which `sandbox` forbids");
        if (!mayLieOutside(file))
            throw Error("leaves the model's folder, and is neither an image nor a .bin file");
    }
    return mapFile(file);
}

} // namespace

Bytes readUri(std::string_view uri, const UriScope& scope) {
    if (uri.starts_with("data:"))
        return readDataUri(uri);
    try {
        return readFileUri(uri, scope);
    } catch (const Error& error) {
        throw Error("\"{}\" {}", uri, error.what());
    }
}

} // namespace osgTessera::document
