#include "document/Base64.h"

#include "document/Diagnostics.h"

#include <array>

namespace osgTessera::document {
namespace {

constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::uint8_t notBase64 = 0xFF;
constexpr auto base64Values = [] {
    std::array<std::uint8_t, 256> values{};
    values.fill(notBase64);
    for (std::size_t i = 0; i < alphabet.size(); ++i)
        values[static_cast<std::uint8_t>(alphabet[i])] = static_cast<std::uint8_t>(i);
    return values;
}();

} // namespace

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

std::string encodeBase64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    for (std::size_t in = 0, out = 0; in < bytes.size(); in += 3, out += 4) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - in);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < count; ++i)
            bits |= std::uint32_t{static_cast<std::uint8_t>(bytes[in + i])} << (16 - 8 * i);
        for (std::size_t i = 0; i <= count; ++i)
            text[out + i] = alphabet[bits >> (18 - 6 * i) & 63];
    }
    return text;
}

} // namespace osgTessera::document
