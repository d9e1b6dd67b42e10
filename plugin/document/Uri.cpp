#include "document/Uri.h"

#include "document/Base64.h"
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

Bytes readDataUri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos)
        throw Error("its data URI has no comma before the data");
    if (uri.substr(0, comma).ends_with(";base64"))
        return ownBytes(decodeBase64(uri.substr(comma + 1)));
    const std::string text = decodePercent(uri.substr(comma + 1));
    return ownBytes({text.begin(), text.end()});
}

std::string lowerCase(std::string text) {
    for (char& letter : text)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

/// `file` is relative to the model's folder. Throws if the rules forbid it.
bool liesOutside(const fs::path& file, const UriScope& scope) {
    constexpr std::array<std::string_view, 7> allowed{".bin", ".png", ".jpg", ".jpeg", ".dds", ".webp", ".ktx2"};
    if (*file.begin() != "..")
        return false;
    if (scope.sandbox)
        throw Error("leaves the model's folder, which `sandbox` forbids");
    if (std::ranges::find(allowed, lowerCase(file.extension())) == allowed.end())
        throw Error("leaves the model's folder, and is neither an image nor a .bin file");
    return true;
}

/// Models made on Windows and macOS name files in any letter case.
fs::path spelledAsOnDisk(fs::path found, const fs::path& name) {
    std::error_code error;
    for (const fs::path& part : name) {
        std::vector<fs::path> alike;
        for (fs::directory_iterator entry = fs::exists(found / part, error) ? fs::directory_iterator()
                                                                            : fs::directory_iterator(found, error);
             entry != fs::directory_iterator(); entry.increment(error)) {
            if (lowerCase(entry->path().filename()) == lowerCase(part))
                alike.push_back(entry->path().filename());
        }
        if (alike.size() > 1)
            throw Error("is not there, and {} files differ from it only in letter case", alike.size());
        found /= alike.empty() ? part : alike.front();
    }
    return found;
}

Bytes fetchUri(const fs::path& name, const UriScope& scope) {
    const bool isOutside = liesOutside(name, scope);
    try {
        Bytes bytes = ownText(scope.fetch(uriOfPath(name)));
        bytes.outsideFile = isOutside ? name : "";
        return bytes;
    } catch (const std::runtime_error& error) {
        throw Error("cannot be fetched: {}", error.what());
    }
}

Bytes readFileUri(std::string_view uri, const UriScope& scope) {
    const std::string name = pathOfUri(uri);
    if (name.empty() || name.find('\0') != std::string::npos)
        throw Error("is not a file name");
    // A scheme or a drive letter ends at a colon that comes before any slash.
    if (name.front() == '/' || uri.find(':') < uri.find('/'))
        throw Error("is absolute, and only relative URIs are followed");
    if (scope.fetch)
        return fetchUri(fs::path(name).lexically_normal(), scope);
    if (!scope.folder)
        throw Error("cannot be found: the model came from a stream with no local folder in its database path");

    std::error_code error;
    const fs::path folder = fs::canonical(*scope.folder, error);
    const fs::path file = error ? fs::path() : fs::canonical(spelledAsOnDisk(folder, name), error);
    if (error)
        throw Error("cannot be read: {}", error.message());
    const bool isOutside = liesOutside(file.lexically_relative(folder), scope);
    Bytes bytes = mapFile(file);
    if (isOutside)
        bytes.outsideFile = file;
    return bytes;
}

} // namespace

fs::path pathOfUri(std::string_view uri) {
    std::string name = decodePercent(uri);
    std::ranges::replace(name, '\\', '/');
    return name;
}

std::string uriOfPath(const fs::path& path) {
    constexpr std::string_view plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    std::string uri;
    for (const char letter : path.generic_string())
        uri += plain.find(letter) != std::string_view::npos ? std::string(1, letter)
                                                            : fmt::format("%{:02X}", static_cast<std::uint8_t>(letter));
    return uri;
}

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
