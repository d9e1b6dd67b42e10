#include "programs/Programs.h"

#include <fmt/format.h>

#include <arpa/inet.h>
#include <cstring>

namespace fixtures {
namespace {

/// An X window dump of 32-bit pixels, blue first.
Picture readXwd(const std::filesystem::path& file) {
    const std::string bytes = readBytes(file);
    std::array<std::uint32_t, 6> header{};
    std::memcpy(header.data(), bytes.data(), sizeof header);
    const int width = static_cast<int>(ntohl(header[4]));
    const int height = static_cast<int>(ntohl(header[5]));
    const osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(width, height, 1, GL_RGB, GL_UNSIGNED_BYTE);
    const char* pixel = &bytes.at(bytes.size() - std::size_t{4} * width * height);
    for (int y = height - 1; y >= 0; --y) {
        for (int x = 0; x < width; ++x, pixel += 4)
            std::reverse_copy(pixel, pixel + 3, image->data(x, y));
    }
    return Picture(image);
}

} // namespace

Picture osgviewerPicture(const std::string& file, glm::ivec2 size, const osgTessera::offscreen::Pose& pose,
                         const osg::Vec4f& clear, const std::vector<std::string>& options) {
    const TemporaryFolder folder;
    // A camera path that stands still.
    const osg::Quat turn = osg::Matrixd::inverse(pose.viewMatrix()).getRotate();
    const std::string place = fmt::format("{} {} {} {} {} {} {}\n", pose.eye.x(), pose.eye.y(), pose.eye.z(), turn.x(),
                                          turn.y(), turn.z(), turn.w());
    writeFile(folder / "still.path", "0 " + place + "1000 " + place);
    std::vector<std::string> words{std::string(TESSERA_SOURCE) + "/tests/programs/on-display.sh",
                                   "--size",
                                   fmt::format("{}x{}", size.x, size.y),
                                   std::string(TESSERA_SOURCE) + "/tests/programs/screenshot.sh",
                                   folder / "screen.xwd",
                                   "osgviewer",
                                   "--clear-color",
                                   fmt::format("{},{},{}", clear.r(), clear.g(), clear.b()),
                                   "-p",
                                   folder / "still.path",
                                   file};
    words.insert(words.end(), options.begin(), options.end());
    const Outcome viewer = run(words);
    if (viewer.status != 0)
        throw std::runtime_error(viewer.output + viewer.errors);
    EXPECT_THAT(viewer.output + viewer.errors, testing::Not(testing::ContainsRegex("OpenGL error|FAILED")));
    return readXwd(folder / "screen.xwd");
}

} // namespace fixtures
