// SPDX-License-Identifier: Apache-2.0
#include "../test_precomp.hpp"

#include <filesystem>

namespace opencv_test {
namespace {

//! Empty if it is not there.
std::string dataFile(const std::string& name)
{
    const std::string folder = environmentValue("OCLFEAT_TEST_DATA");
    const std::string path = folder + "/" + name;
    return !folder.empty() && std::filesystem::exists(path) ? path : "";
}

bool isSynthetic(const std::string& name)
{
    return name.rfind("synthetic", 0) == 0;
}

} // namespace

std::string requiredDataFile(const std::string& name)
{
    std::string path = dataFile(name);
    if (path.empty())
        throw SkipTestException(name + " is not in OCLFEAT_TEST_DATA");
    return path;
}

std::string orSynthetic(const std::string& name)
{
    if (!dataFile(name).empty())
        return name;
    std::cout << "A synthetic scene stands in for " << name << "\n";
    return "synthetic/" + name;
}

Mat greyFrame(const std::string& name)
{
    RNG fixed = rngFor(name, 1);
    Mat frame = isSynthetic(name)
                    ? scene(fixed, {752, 480})
                    : imread(requiredDataFile(name), IMREAD_GRAYSCALE | IMREAD_ANYDEPTH);
    CV_Assert(!frame.empty());
    return frame;
}

std::vector<Mat> greyFrames(const std::string& folder)
{
    RNG fixed(1);
    if (isSynthetic(folder))
        return movingScene(fixed, {752, 480}, 3);
    std::vector<String> files;
    glob(requiredDataFile(folder) + "/*.png", files);
    std::vector<Mat> frames;
    frames.reserve(files.size());
    for (const String& file : files)
        frames.push_back(imread(file, IMREAD_GRAYSCALE));
    CV_Assert(frames.size() > 1);
    return frames;
}

Mat greyOf(const Mat& image)
{
    Mat grey = image.clone();
    if (image.channels() > 1)
        cvtColor(image, grey, COLOR_BGR2GRAY);
    return grey;
}

Mat anyFrame()
{
    return greyFrame(orSynthetic(eurocFrame));
}

std::vector<Mat> movingScene(RNG& source, Size size, int frames)
{
    const Mat still = scene(source, size);
    const Point2f drift(source.uniform(-3.F, 3.F), source.uniform(-3.F, 3.F));
    std::vector<Mat> sequence;
    for (int n = 0; n < frames; ++n) {
        const Mat frame = moved(still, drift * n, 0.7 * n);
        const Rect patch(
            {source.uniform(0, size.width / 2 + 1), source.uniform(0, size.height / 2 + 1)},
            size / 4);
        if (!patch.empty())
            scene(source, patch.size()).copyTo(frame(patch));
        sequence.push_back(frame);
    }
    return sequence;
}

} // namespace opencv_test
