#include "showcase/Lettering.h"

#include <map>

namespace fixtures {
namespace {

/// Pen strokes on a grid 4 wide and 6 high: two digits a point, and a space lifts the pen.
std::string_view strokesOf(char letter) {
    static const std::map<char, std::string_view> strokes{
        {' ', ""},
        {'A', "002640 1232"},
        {'C', "4536160501103041"},
        {'D', "00063645413000"},
        {'E', "46060040 0333"},
        {'F', "460600 0333"},
        {'G', "45361605011030414323"},
        {'H', "0006 4046 0343"},
        {'I', "2026 1030 1636"},
        {'K', "0006 4602 1340"},
        {'L', "060040"},
        {'N', "00064046"},
        {'O', "100105163645413010"},
        {'P', "00063645443303"},
        {'Q', "100105163645413010 2240"},
        {'R', "00063645443303 2340"},
        {'S', "453616050413334241301001"},
        {'T', "0646 2620"},
        {'U', "060110304146"},
    };
    return strokes.at(letter);
}

} // namespace

Shape lettering(std::string_view text) {
    constexpr float advance = 6;
    constexpr float halfWidth = 0.55f;
    Shape shape;
    glm::vec3 origin(1 - advance * static_cast<float>(text.size()) / 2, -3, 0);
    for (const char letter : text) {
        const std::string_view strokes = strokesOf(letter);
        const auto point = [&](std::size_t at) {
            return origin + glm::vec3(strokes[at] - '0', strokes[at + 1] - '0', 0);
        };
        for (std::size_t at = 0; at + 2 < strokes.size(); at += 2) {
            if (strokes[at + 2] == ' ') {
                ++at;
                continue;
            }
            const glm::vec3 direction = glm::normalize(point(at + 2) - point(at));
            const glm::vec3 start = point(at) - 0.6f * halfWidth * direction;
            const glm::vec3 end = point(at + 2) + 0.6f * halfWidth * direction;
            const glm::vec3 left = halfWidth * glm::vec3(-direction.y, direction.x, 0);
            shape.addPolygon({(start - left) / 6.0f, (end - left) / 6.0f, (end + left) / 6.0f, (start + left) / 6.0f});
        }
        origin.x += advance;
    }
    shape.normals.clear();
    return shape.withoutOutline();
}

} // namespace fixtures
