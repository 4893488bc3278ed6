// SPDX-License-Identifier: Apache-2.0
#include "odometry/drive.hpp"

#include <algorithm>
#include <cmath>

namespace samples {
namespace {

/// One 3x4 matrix a line, row by row.
std::vector<NumberLine> readMatrices(const fs::path& path)
{
    std::vector<NumberLine> lines = readNumbers(path);
    for (const NumberLine& line : lines)
        if (line.values.size() != cv::Matx34d::channels)
            throw FileError(path, line.place + "has " + std::to_string(line.values.size()) +
                                      " numbers; give the 12 of a 3x4 matrix, with decimal points");
    return lines;
}

/// `leftCamera` is the number in its label, if the lines have labels.
StereoRig readRig(const fs::path& path, int leftCamera)
{
    const std::vector<NumberLine> lines = readMatrices(path);
    const auto projectionOf = [&](int camera) {
        const std::string label = cv::format("P%d:", camera);
        for (const NumberLine& line : lines)
            if (line.label == label)
                return line.values.data();
        if (lines.size() < 2 || !lines.front().label.empty())
            throw FileError(path, "has no " + label + " line, nor two lines without labels");
        return lines[camera - leftCamera].values.data();
    };
    const cv::Matx34d left(projectionOf(leftCamera));
    const cv::Matx34d right(projectionOf(leftCamera + 1));
    const StereoRig rig{left.get_minor<3, 3>(0, 0), (left(0, 3) - right(0, 3)) / left(0, 0),
                        left(0, 2) - right(0, 2)};
    if (!(left(0, 0) > 0 && left(1, 1) > 0 && rig.baseline > 0) ||
        std::abs(left(0, 0) - right(0, 0)) > 1e-4 * left(0, 0))
        throw FileError(path,
                        "these are not the projections of a rectified pair, the left one first");
    return rig;
}

Poses readPoses(const fs::path& path, size_t frames)
{
    Poses poses;
    for (const NumberLine& line : readMatrices(path)) {
        const cv::Matx34d matrix(line.values.data());
        const cv::Matx33d rotation = matrix.get_minor<3, 3>(0, 0);
        if (!(cv::norm(rotation * rotation.t() - cv::Matx33d::eye()) < 0.05))
            throw FileError(path, line.place + "its first three columns are not a rotation");
        poses.emplace_back(rotation, cv::Vec3d(matrix.col(3).val));
    }
    if (poses.size() < frames)
        throw FileError(path, cv::format("has %zu poses for %zu frames", poses.size(), frames));
    const cv::Affine3d toFirst = poses.front().inv();
    for (cv::Affine3d& pose : poses)
        pose = toFirst * pose;
    return poses;
}

} // namespace

Drive openDrive(const fs::path& folder, const fs::path& posesFile, size_t frames)
{
    struct Layout {
        const char *left, *right;
        int leftCamera;
    };
    const std::vector<Layout> layouts{
        {"image_l", "image_r", 0}, {"image_0", "image_1", 0}, {"image_2", "image_3", 2}};
    const auto layout = std::find_if(layouts.begin(), layouts.end(), [&](const Layout& candidate) {
        return fs::is_directory(folder / candidate.left);
    });
    if (layout == layouts.end())
        throw FileError(folder, "is not a folder that holds image_l, image_0 or image_2");

    Drive drive{listPictures(folder / layout->left),
                listPictures(folder / layout->right),
                readRig(folder / "calib.txt", layout->leftCamera),
                {},
                {folder / "calib.txt"}};
    if (drive.left.empty() || drive.left.size() != drive.right.size())
        throw FileError(folder, cv::format("has %zu left and %zu right frames; it needs pairs",
                                           drive.left.size(), drive.right.size()));
    drive.left.resize(std::min(frames, drive.left.size()));
    drive.right.resize(drive.left.size());
    const fs::path poses = posesFile.empty() ? folder / "poses.txt" : posesFile;
    if (!posesFile.empty() || fs::exists(poses)) {
        drive.truth = readPoses(poses, drive.left.size());
        drive.truth.resize(drive.left.size());
        drive.texts.push_back(poses);
    }
    return drive;
}

std::string textOf(const Poses& poses)
{
    std::string text;
    for (const cv::Affine3d& pose : poses)
        for (int i = 0; i < 12; ++i)
            text += cv::format("%e%c", pose.matrix.val[i], i < 11 ? ' ' : '\n');
    return text;
}

} // namespace samples
