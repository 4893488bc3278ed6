// SPDX-License-Identifier: Apache-2.0
#include "rows.hpp"

#include "common/program.hpp"

#include <algorithm>
#include <regex>
#include <stdexcept>

namespace bench {
namespace {

namespace ours = cv::oclfeat;
using GridParams = ours::GridDetector::Params;

const cv::Point centre(-1, -1);
constexpr double harrisK = 0.04;

/// "8U" or "8UC3".
std::string typeName(int type)
{
    const std::string depth = std::string(cv::depthToString(CV_MAT_DEPTH(type))).substr(3);
    return CV_MAT_CN(type) == 1 ? depth : depth + "C" + std::to_string(CV_MAT_CN(type));
}

Row named(const std::string& name, int type, const std::string& family)
{
    Row row;
    row.name = name + "/" + typeName(type);
    row.type = type;
    row.family = family;
    return row;
}

Row suffixed(Row row, const std::string& suffix)
{
    row.name += "/" + suffix;
    return row;
}

/// Positive weights that sum to about 1. A random matrix is not separable.
cv::Mat randomWeights(int rows, int cols)
{
    cv::Mat weights(rows, cols, CV_32F);
    cv::RNG(1).fill(weights, cv::RNG::UNIFORM, 0, 2.0 / (rows * cols));
    return weights;
}

std::string denseFamily(int side, int ddepth)
{
    if (side <= 5)
        return ddepth >= CV_32F ? "denseSmall" : "denseBytes";
    return side <= 11 ? "denseMedium" : "denseLarge";
}

std::string separableFamily(int taps)
{
    return taps <= 11 ? "separableSmall" : taps <= 17 ? "separableLarge" : "oneColumn";
}

std::string responseFamily(int block)
{
    return block <= 4 ? "responseSmall" : "responseLarge";
}

/// The default border is the only one that NPP's filter has.
Row dense(int side, int type, int border = cv::BORDER_REPLICATE)
{
    Row row = named(cv::format("convolve%d", side), type, denseFamily(side, CV_MAT_DEPTH(type)));
    const cv::Mat weights = randomWeights(side, side);
    row.multiplyAdds = side * side * CV_MAT_CN(type);
    row.ours = operation(
        [=](auto& f) { ours::convolve(f.src(), f.dst(), -1, weights, centre, 0, border); });
    if (border != cv::BORDER_WRAP)
        row.stock = operation(
            [=](auto& f) { cv::filter2D(f.src(), f.dst(), -1, weights, centre, 0, border); });
    if (type == CV_32FC1 && border == cv::BORDER_REPLICATE) {
        row.npp = NppFunction::filter;
        row.weights = weights;
    }
    return row;
}

Row separable(int taps, int type)
{
    Row row = named(cv::format("separable%d", taps), type, separableFamily(taps));
    const cv::Mat line = randomWeights(taps, 1);
    const cv::Mat weights = line * line.t();
    row.multiplyAdds = 2 * taps * CV_MAT_CN(type);
    row.ours = operation([=](auto& f) { ours::convolve(f.src(), f.dst(), -1, weights); });
    row.stock = operation([=](auto& f) { cv::sepFilter2D(f.src(), f.dst(), -1, line, line); });
    return row;
}

Row oneRow(int taps)
{
    Row row = named(cv::format("row%d", taps), CV_32FC1, "oneRow");
    const cv::Mat weights = randomWeights(1, taps);
    row.multiplyAdds = taps;
    row.ours = operation([=](auto& f) { ours::convolve(f.src(), f.dst(), -1, weights); });
    row.stock = operation([=](auto& f) { cv::filter2D(f.src(), f.dst(), -1, weights); });
    return row;
}

Row laplacian(int ksize, int type, int ddepth)
{
    Row row = named(cv::format("laplacian%d", ksize), type,
                    ksize <= 3 ? denseFamily(3, ddepth) : separableFamily(ksize));
    row.name += "-" + typeName(ddepth);
    row.exact = CV_MAT_DEPTH(type) == CV_8U;
    row.ours = operation([=](auto& f) { ours::laplacian(f.src(), f.dst(), ddepth, ksize); });
    row.stock = operation([=](auto& f) { cv::Laplacian(f.src(), f.dst(), ddepth, ksize); });
    row.stockCrashesOnCpuDevice = ksize >= 5;
    return row;
}

Row blur(int taps, int type)
{
    Row row = named(cv::format("gaussian%d", taps), type,
                    taps == 3 ? denseFamily(3, CV_MAT_DEPTH(type)) : separableFamily(taps));
    const cv::Size size(taps, taps);
    const double sigma = 2 * taps / 7.0;
    row.exact = CV_MAT_DEPTH(type) == CV_8U;
    row.ours = operation([=](auto& f) { ours::GaussianBlur(f.src(), f.dst(), size, sigma); });
    row.stock = operation([=](auto& f) { cv::GaussianBlur(f.src(), f.dst(), size, sigma); });
    return row;
}

Row sobel(int ksize, int type, int ddepth)
{
    Row row = named(cv::format("sobel%d", ksize), type,
                    ksize == 3 ? denseFamily(3, ddepth) : separableFamily(ksize));
    row.name += "-" + typeName(ddepth);
    row.exact = CV_MAT_DEPTH(type) == CV_8U;
    row.ours = operation([=](auto& f) { ours::Sobel(f.src(), f.dst(), ddepth, 1, 0, ksize); });
    row.stock = operation([=](auto& f) { cv::Sobel(f.src(), f.dst(), ddepth, 1, 0, ksize); });
    return row;
}

/// OpenCV has no such function: its users blur and then take a Laplacian, an approximation.
Row laplacianOfGaussian(double sigma, int type)
{
    const int taps = 2 * cvRound(4 * sigma) + 1;
    Row row = named(cv::format("log%d", taps), type, separableFamily(taps));
    const cv::Mat gaussian = cv::getGaussianKernel(taps, sigma, CV_32F);
    row.multiplyAdds = 4 * taps * CV_MAT_CN(type);
    row.ours = operation([=](auto& f) { ours::laplacianOfGaussian(f.src(), f.dst(), sigma); });
    row.stock = operation([=](auto& f) {
        cv::sepFilter2D(f.src(), f.kept->temporary, CV_32F, gaussian, gaussian);
        cv::Laplacian(f.kept->temporary, f.dst(), CV_32F);
    });
    return row;
}

Row energy(int type)
{
    Row row = named("energy", type, "energy");
    row.multiplyAdds = 9 * 9;
    row.ours = operation([](auto& f) { ours::laplacianEnergy(f.src(), f.dst()); });
    return row;
}

Row harris(int block, int type, int border = cv::BORDER_DEFAULT)
{
    Row row = named(cv::format("harris%d", block), type, responseFamily(block));
    row.ours = operation(
        [=](auto& f) { ours::cornerHarris(f.src(), f.dst(), block, 3, harrisK, border); });
    if (type != CV_16UC1 && border != cv::BORDER_WRAP)
        row.stock = operation(
            [=](auto& f) { cv::cornerHarris(f.src(), f.dst(), block, 3, harrisK, border); });
    if (block == 3 && type == CV_8UC1 && border == cv::BORDER_DEFAULT)
        row.npp = NppFunction::harris;
    return row;
}

Row minEigen(int block)
{
    Row row = named(cv::format("minEigen%d", block), CV_8UC1, responseFamily(block));
    row.ours = operation([=](auto& f) { ours::cornerMinEigenVal(f.src(), f.dst(), block); });
    row.stock = operation([=](auto& f) { cv::cornerMinEigenVal(f.src(), f.dst(), block); });
    return row;
}

/// The time does not depend on the values, so two views of the picture stand for the gradients.
Row harrisFromGradients(int block)
{
    Row row = named(cv::format("fromGradients%d", block), CV_32FC1, responseFamily(block));
    row.second = SecondInput::otherView;
    row.ours = operation([=](auto& f) {
        ours::cornerHarrisFromGradients(f.src(), f.inputs[1], f.dst(), {block, block}, harrisK);
    });
    return row;
}

Row pyrDown(int type, int border = cv::BORDER_DEFAULT)
{
    Row row = named("pyrDown", type, "pyrDown");
    row.exact = CV_MAT_DEPTH(type) != CV_32F;
    row.ours = operation([=](auto& f) { ours::pyrDown(f.src(), f.dst(), cv::Size(), border); });
    if (border != cv::BORDER_CONSTANT)
        row.stock = operation([=](auto& f) { cv::pyrDown(f.src(), f.dst(), cv::Size(), border); });
    if (type == CV_8UC1 && border == cv::BORDER_DEFAULT)
        row.npp = NppFunction::pyrDown;
    return row;
}

/// Level 0 is the source itself, so it is not left among the outputs.
Row pyramid(int levels)
{
    Row row = named(cv::format("pyramid%d", levels), CV_8UC1, "pyrDown");
    row.exact = true;
    row.ours = operation([=](auto& f) {
        ours::buildPyramid(f.src(), f.outputs, levels - 1);
        f.dst().release();
    });
    row.stock = operation([=](auto& f) {
        cv::buildPyramid(f.src(), f.outputs, levels - 1);
        f.dst().release();
    });
    return row;
}

Row equalization()
{
    Row row = named("equalizeHist", CV_8UC1, "");
    row.exact = true;
    row.ours = operation([](auto& f) { ours::equalizeHist(f.src(), f.dst()); });
    row.stock = operation([](auto& f) { cv::equalizeHist(f.src(), f.dst()); });
    return row;
}

Row clahe()
{
    Row row = named("CLAHE", CV_8UC1, "");
    row.exact = true;
    row.ours =
        operation([object = ours::createCLAHE(3)](auto& f) { object->apply(f.src(), f.dst()); });
    row.stock =
        operation([object = cv::createCLAHE(3)](auto& f) { object->apply(f.src(), f.dst()); });
    return row;
}

Row detector(const std::string& name, int type, const std::string& family)
{
    Row row = named(name, type, family);
    row.exact = true;
    return row;
}

/// The same contrast at either depth.
int fastThreshold(int type)
{
    return type == CV_16UC1 ? 20 * 257 : 20;
}

Row fastScore(int type)
{
    Row row = detector("fastScore", type, "fastScore");
    row.ours = operation([=](auto& f) { ours::fastScore(f.src(), f.dst(), fastThreshold(type)); });
    return row;
}

Row fastScoreThenNms()
{
    Row row = detector("fastNMS", CV_8UC1, "fastScore");
    row.ours = operation([](auto& f) {
        ours::fastScore(f.src(), f.dst(), fastThreshold(CV_8UC1));
        auto& corners = f.dst(1);
        ours::fastNMS(f.dst(), corners);
    });
    return row;
}

Row fast(int type)
{
    Row row = detector("FAST", type, "fastScore");
    const int threshold = fastThreshold(type);
    row.ours = operation([=](auto& f) { ours::FAST(f.src(), f.kept->keypoints[0], threshold); });
    if (type == CV_8UC1)
        row.stock = operation([=](auto& f) { cv::FAST(f.src(), f.kept->keypoints[0], threshold); });
    return row;
}

Row goodFeatures(int count, double distance, SecondInput second = SecondInput::none)
{
    Row row = detector(cv::format("goodFeatures%d", count), CV_8UC1, responseFamily(3));
    row.second = second;
    const auto maskOf = [](auto& f) {
        return f.inputs.size() > 1 ? cv::_InputArray(f.inputs[1]) : cv::_InputArray();
    };
    row.ours = operation([=](auto& f) {
        ours::goodFeaturesToTrack(f.src(), f.kept->corners, count, 0.01, distance, maskOf(f));
    });
    row.stock = operation([=](auto& f) {
        cv::goodFeaturesToTrack(f.src(), f.kept->corners, count, 0.01, distance, maskOf(f));
    });
    return row;
}

Row grid(const std::string& name, const GridParams& params)
{
    Row row = detector(name, CV_8UC1, "fastScore");
    row.ours =
        operation([=](auto& f) { detectorOf(f, params).detect(f.src(), f.kept->keypoints[0]); });
    return row;
}

Row stereoGrid(const std::string& name, const GridParams& params)
{
    Row row = detector(name, CV_8UC1, "fastScore");
    row.second = SecondInput::otherView;
    row.ours =
        operation([=](auto& f) { detectorOf(f, params).detect(f.inputs, f.kept->keypoints); });
    return row;
}

GridParams withLevels(int levels)
{
    GridParams params;
    params.levels = levels;
    return params;
}

GridParams orbSlamLevels()
{
    GridParams params = withLevels(8);
    params.scaleFactor = 1.2;
    params.gridPerLevel = true;
    params.cellSize = {35, 35};
    params.fallbackThreshold = 7;
    return params;
}

/// The strongest of all levels, without quotas.
Row orbSlamStrongest()
{
    GridParams params = orbSlamLevels();
    params.ties = ours::TIES_DROP;
    params.margin = 19;
    params.perCell = 2;
    params.maxFeatures = 1000;
    return grid("orbSlam3Top1000", params);
}

Row svo()
{
    GridParams params = withLevels(3);
    params.cellSize = {30, 30};
    params.response = ours::RESPONSE_MIN_EIGEN;
    return grid("svo", params);
}

/// Replenishes a 5x5 grid that already holds 100 tracks.
Row openVins(const std::string& name, float minDistance)
{
    Row row = detector(name, CV_8UC1, "fastScore");
    row.ours = operation([=](auto& f) {
        const cv::Size size = f.src().size();
        GridParams params;
        params.cellSize = {cv::divUp(size.width, 5), cv::divUp(size.height, 5)};
        params.perCell = 9;
        params.minDistance = minDistance;
        cv::RNG random(1);
        std::vector<cv::Point2f> tracked(100);
        for (cv::Point2f& point : tracked)
            point = cv::Point{random.uniform(0, size.width), random.uniform(0, size.height)};
        detectorOf(f, params).replenish(f.src(), tracked, f.kept->keypoints[0]);
    });
    return row;
}

Row laidOut(Row row, Layout layout)
{
    row.layout = layout;
    row.npp = NppFunction::none;
    return suffixed(row, layout == Layout::oddWidth ? "odd" : "roi");
}

std::vector<Row> listRows()
{
    Row smooth = suffixed(fast(CV_8UC1), "smooth");
    smooth.texture = Texture::smooth;
    Row noise = suffixed(fast(CV_8UC1), "noise");
    noise.texture = Texture::noise;
    Row unlimited = goodFeatures(0, 10);
    unlimited.name = "goodFeaturesAll/8U";
    return {smooth, noise, unlimited};
}

std::vector<Row> targetRows()
{
    return {dense(3, CV_32FC1),
            dense(5, CV_32FC1),
            dense(9, CV_32FC1),
            dense(17, CV_32FC1),
            harris(3, CV_8UC1),
            laplacianOfGaussian(1, CV_8UC1),
            energy(CV_8UC3),
            pyrDown(CV_8UC1),
            pyramid(5),
            fastScoreThenNms(),
            fast(CV_8UC1),
            goodFeatures(1000, 10),
            grid("grid1", withLevels(1)),
            grid("grid4", withLevels(4)),
            stereoGrid("grid4Stereo", withLevels(4)),
            grid("orbSlam3Quotas", orbSlamPreset())};
}

std::vector<Row> smoothingRows()
{
    return {blur(3, CV_8UC1),
            blur(5, CV_8UC1),
            blur(7, CV_8UC1),
            blur(7, CV_8UC3),
            blur(7, CV_32FC1),
            sobel(3, CV_8UC1, CV_16S),
            sobel(3, CV_8UC1, CV_32F),
            sobel(3, CV_32FC1, CV_32F),
            sobel(5, CV_8UC1, CV_16S),
            laplacian(1, CV_8UC1, CV_64F),
            laplacian(1, CV_32FC1, CV_32F),
            laplacian(5, CV_32FC1, CV_32F)};
}

std::vector<Row> typeRows()
{
    std::vector<Row> rows;
    for (const int type : {CV_8UC1, CV_16UC1, CV_16SC1, CV_8UC3, CV_8UC4, CV_32FC3, CV_32FC4})
        for (const int side : {3, 5})
            rows.push_back(dense(side, type));
    for (const int type : {CV_8UC1, CV_8UC3})
        rows.insert(rows.end(), {dense(9, type), separable(9, type)});
    for (const int type : {CV_32FC1, CV_8UC3})
        rows.push_back(laplacianOfGaussian(1, type));
    for (const int type : {CV_8UC1, CV_8UC4, CV_16UC3, CV_32FC1})
        rows.push_back(energy(type));
    for (const int type : {CV_16UC1, CV_32FC1})
        rows.push_back(harris(3, type));
    for (const int type : {CV_16UC1, CV_16SC1, CV_32FC1, CV_8UC3, CV_8UC4, CV_32FC3})
        rows.push_back(pyrDown(type));
    rows.insert(rows.end(), {fastScore(CV_8UC1), fastScore(CV_16UC1), fast(CV_16UC1)});
    return rows;
}

std::vector<Row> borderRows()
{
    const std::vector<std::pair<int, std::string>> borders{{cv::BORDER_CONSTANT, "constant"},
                                                           {cv::BORDER_REPLICATE, "replicate"},
                                                           {cv::BORDER_REFLECT, "reflect"},
                                                           {cv::BORDER_REFLECT_101, "reflect101"},
                                                           {cv::BORDER_WRAP, "wrap"}};
    std::vector<Row> rows;
    for (const auto& [border, name] : borders) {
        if (border != cv::BORDER_REPLICATE)
            rows.push_back(suffixed(dense(5, CV_32FC1, border), name));
        if (border != cv::BORDER_DEFAULT)
            rows.insert(rows.end(), {suffixed(harris(3, CV_8UC1, border), name),
                                     suffixed(pyrDown(CV_8UC1, border), name)});
    }
    return rows;
}

std::vector<Row> windowRows()
{
    std::vector<Row> rows{dense(7, CV_32FC1), dense(31, CV_32FC1)};
    for (const int taps : {9, 17, 31, 63})
        rows.push_back(separable(taps, CV_32FC1));
    rows.insert(rows.end(),
                {oneRow(31), laplacianOfGaussian(2, CV_8UC1), laplacianOfGaussian(4, CV_8UC1)});
    for (const int ksize : {1, 3, 5})
        for (const int ddepth : {CV_16S, CV_32F})
            rows.push_back(laplacian(ksize, CV_8UC1, ddepth));
    for (const int block : {2, 4, 5, 6, 7, 15, 31})
        rows.push_back(harris(block, CV_8UC1));
    rows.insert(rows.end(), {minEigen(3), minEigen(7), harrisFromGradients(3)});
    return rows;
}

std::vector<Row> layoutRows()
{
    std::vector<Row> rows;
    for (const Row& row : {dense(3, CV_32FC1), dense(9, CV_32FC1), dense(3, CV_8UC1),
                           harris(3, CV_8UC1), laplacianOfGaussian(1, CV_8UC1), energy(CV_8UC3),
                           pyrDown(CV_8UC1), fast(CV_8UC1), goodFeatures(1000, 10)})
        for (const Layout layout : {Layout::oddWidth, Layout::unalignedRoi})
            rows.push_back(laidOut(row, layout));
    return rows;
}

std::vector<Row> slamRows()
{
    Row vins = goodFeatures(150, 30, SecondInput::mask);
    vins.name = "vins/8U";
    return {grid("orbSlam3", orbSlamLevels()),
            orbSlamStrongest(),
            openVins("openVins", 0),
            openVins("openVinsSpaced", 10),
            svo(),
            vins};
}

/// The rows that speak for their family in a sweep.
bool isRepresentative(const Row& row)
{
    static const std::regex names("(convolve(3|5|9|17)|separable(17|31)|row31)/32F|energy/8UC3|"
                                  "(convolve(3|5)|log9|harris(3|7)|pyrDown|fastScore)/8U");
    return std::regex_match(row.name, names);
}

std::vector<Row> allRows()
{
    std::vector<Row> all;
    const auto add = [&all](std::vector<Row> rows, const std::vector<std::string>& sets) {
        for (Row& row : rows) {
            row.sets = sets;
            if (isRepresentative(row))
                row.sets.emplace_back("tuning");
            all.push_back(std::move(row));
        }
    };
    add(targetRows(), {"all", "targets"});
    add({equalization(), clahe()}, {"all", "histograms"});
    add(matchingRows(), {"all", "matching"});
    add(smoothingRows(), {"all", "smoothing"});
    add(typeRows(), {"all", "cliffs", "types"});
    add(borderRows(), {"all", "cliffs", "borders"});
    add(windowRows(), {"all", "cliffs", "windows"});
    add(layoutRows(), {"all", "cliffs", "layouts"});
    add(slamRows(), {"all", "cliffs", "slam"});
    add(listRows(), {"all", "cliffs", "lists"});
    return all;
}

} // namespace

GridParams orbSlamPreset()
{
    GridParams params = orbSlamLevels();
    params.ties = ours::TIES_DROP;
    params.margin = 19;
    params.perCell = 4;
    params.maxFeatures = 1000;
    params.levelQuotas = true;
    return params;
}

std::regex patternOf(const std::string& choice)
{
    try {
        return std::regex(choice);
    } catch (const std::regex_error&) {
        throw samples::UsageError("--rows: '" + choice + "' is not a regular expression");
    }
}

std::vector<Row> chooseRows(const std::vector<std::string>& choices)
{
    const std::vector<Row> all = allRows();
    std::vector<bool> chosen(all.size());
    for (const std::string& choice : choices) {
        const std::regex pattern = patternOf(choice);
        bool found = false;
        for (size_t i = 0; i < all.size(); ++i) {
            const Row& row = all[i];
            if (std::count(row.sets.begin(), row.sets.end(), choice) > 0 ||
                std::regex_search(row.name, pattern))
                chosen[i] = found = true;
        }
        if (!found)
            throw samples::UsageError("--rows: no set or row matches '" + choice +
                                      "'; --list --rows=all shows them");
    }
    std::vector<Row> rows;
    for (size_t i = 0; i < all.size(); ++i)
        if (chosen[i])
            rows.push_back(all[i]);
    return rows;
}

} // namespace bench
