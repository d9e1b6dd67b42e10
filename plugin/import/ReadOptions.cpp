#include <osgTessera/Read.h>

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <stdexcept>

namespace osgTessera {
namespace {

/// Splits at spaces outside double quotes, so that another plugin's quoted value is not taken for our words.
std::vector<std::string> wordsOf(std::string_view text) {
    std::vector<std::string> words(1);
    bool isQuoted = false;
    for (const char letter : text) {
        if (letter == '"')
            isQuoted = !isQuoted;
        else if (isQuoted || !std::isspace(static_cast<unsigned char>(letter)))
            words.back() += letter;
        else if (!words.back().empty())
            words.emplace_back();
    }
    return words;
}

int parseScene(std::string_view text) {
    int scene = -1;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), scene);
    if (error != std::errc() || end != text.data() + text.size() || scene < 0)
        throw std::invalid_argument(fmt::format("scene must be a whole number from 0, not \"{}\"", text));
    return scene;
}

} // namespace

ReadOptions ReadOptions::parse(std::string_view optionString) {
    ReadOptions options;
    for (const std::string_view word : wordsOf(optionString)) {
        const std::string_view name = word.substr(0, word.find('='));
        const std::string_view value = word.substr(std::min(name.size() + 1, word.size()));
        const auto flag = [&] {
            if (name != word)
                throw std::invalid_argument(fmt::format("{} takes no value", name));
            return true;
        };
        const auto text = [&] {
            if (value.empty())
                throw std::invalid_argument(fmt::format("{} needs a name after =", name));
            return std::string(value);
        };
        if (findSetting(name))
            options.settings.set(name, value);
        else if (name == "scene")
            options.scene = parseScene(value);
        else if (name == "variant")
            options.variant = text();
        else if (name == "animation")
            options.animation = text();
        else if (name == "environment")
            options.environment = text();
        else if (name == "sandbox")
            options.sandbox = flag();
        else if (name == "copyOutside")
            options.copyOutside = flag();
        else if (name == "gltfEmbed")
            options.embeds = flag();
        else if (name == "gltfZUp")
            options.zUp = flag();
        else if (name == "gltfSkipImagery")
            options.skipImages = flag();
    }
    return options;
}

} // namespace osgTessera
