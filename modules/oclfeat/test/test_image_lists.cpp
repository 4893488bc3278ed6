// SPDX-License-Identifier: Apache-2.0
// GridDetector and ORB on lists of images, beside their calls for one.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

using Mats = std::vector<Mat>;

struct ListDetector : Named {
    Ptr<Feature2D> (*make)();
};

std::vector<ListDetector> listDetectors()
{
    return {{{"orb"}, []() -> Ptr<Feature2D> { return oclfeat::ORB::create(40, 1.2F, 3, 15); }},
            {{"grid"}, []() -> Ptr<Feature2D> { return GridDetector::create(); }},
            {{"quotas"}, []() -> Ptr<Feature2D> {
                 GridParams p;
                 p.levels = 3;
                 p.scaleFactor = 1.2;
                 p.gridPerLevel = p.levelQuotas = true;
                 p.maxFeatures = 30;
                 return GridDetector::create(p);
             }}};
}

std::vector<UMat> onDevice(const Mats& images)
{
    std::vector<UMat> copies(images.size());
    for (size_t i = 0; i < images.size(); ++i)
        images[i].copyTo(copies[i]);
    return copies;
}

class ImageLists : public TestWithParam<ListDetector> {
protected:
    /// The descriptors are asked for in the images' own kind of memory.
    template <typename Image>
    void expectSingles(const std::vector<Image>& given, const Mats& images, const Mats& masks)
    {
        const Memory path = std::is_same_v<Image, UMat> ? Memory::Device : Memory::Host;
        std::vector<KeyPoints> found(1, KeyPoints(3));
        detector->detect(given, found, masks);
        EXPECT_TRUE(ranIn(path));
        std::vector<KeyPoints> described = found;
        std::vector<Image> rows;
        detector->compute(given, described, rows);
        EXPECT_TRUE(ranIn(path));
        ASSERT_EQ(images.size(), found.size());
        ASSERT_EQ(images.size(), rows.size());
        for (size_t i = 0; i < images.size(); ++i) {
            KeyPoints expected;
            single->detect(images[i], expected, masks.empty() ? Mat() : masks[i]);
            EXPECT_TRUE(sameList(expected, found[i])) << "image " << i;
            EXPECT_TRUE(sameFeatures(describedBy(*single, images[i], expected),
                                     {described[i], _InputArray(rows[i]).getMat().clone()}))
                << "image " << i;
        }
        EXPECT_FALSE(found.front().empty());
    }

    void expectSingles(const Mats& images, const Mats& masks = {})
    {
        expectSingles(images, images, masks);
        if (!isWithoutDevice())
            expectSingles(onDevice(images), images, masks);
    }

    const Ptr<Feature2D> detector = GetParam().make();
    const Ptr<Feature2D> single = GetParam().make();
};

TEST_P(ImageLists, EqualTheirImages)
{
    Mat colour;
    cv::merge(Mats{scene(rng, {90, 70}), scene(rng, {90, 70}), scene(rng, {90, 70})}, colour);
    // The dots tie in every score, and so overflow ORB's shortlist.
    Mats images{scene(rng, {200, 150}), Mat(), colour, scene(rng, {5, 4}), dots({400, 300}, 4)};
    expectSingles(images, {discMask(rng, {200, 150}), {}, discMask(rng, {90, 70}), {}, {}});
    std::swap(images[0], images[2]);
    expectSingles(images);
    expectSingles({images[0]});
    // Two sizes that share the launch of a single level, though only one has aligned rows.
    expectSingles({cv::repeat(images[2], 10, 8), images[2]});
    // GridDetector gives these their own launches.
    expectSingles({cv::repeat(images[2], 8, 7), cv::repeat(images[2], 7, 8)});
}

TEST_P(ImageLists, MayBeLongerThanARig)
{
    const Mat whole = scene(rng, {400, 80});
    Mats images;
    for (int x = 0; x <= oclfeat::MAX_CAMERAS + 1; ++x)
        images.push_back(whole(Rect(x, 0, 96, 80)));
    expectSingles(images);
}

TEST_P(ImageLists, CostWhatOneImageDoes)
{
    const std::vector<UMat> images =
        onDevice({scene(rng, {200, 150}), scene(rng, {131, 97}), scene(rng, {160, 120})});
    const auto costsOf = [&](const std::vector<UMat>& list) {
        std::vector<KeyPoints> found;
        Mats rows;
        const DriverCost detection = costOf([&] { detector->detect(list, found); });
        return std::array{detection, costOf([&] { detector->compute(list, found, rows); })};
    };
    const auto one = costsOf({images[0]});
    oclfeat::releaseScratch();
    costsOf(images);
    const auto all = costsOf(images);
    EXPECT_TRUE(ranOnDevice());
    for (size_t call = 0; call < all.size(); ++call) {
        EXPECT_LE(all[call].launches, one[call].launches);
        EXPECT_EQ(1, all[call].waits);
        EXPECT_EQ(0, all[call].allocations);
    }
}

TEST_P(ImageLists, MayComeFromSeveralThreads)
{
    requireDevice();
    const Mats images{scene(rng, {90, 70}), scene(rng, {131, 97}), scene(rng, {160, 120})};
    std::vector<KeyPoints> expected;
    single->detect(images, expected);
    onThreads(3, [&](int thread) {
        for (int call = thread; call < thread + 6; ++call) {
            const int count = 1 + call % 3;
            std::vector<KeyPoints> found;
            detector->detect(onDevice({images.begin(), images.begin() + count}), found);
            EXPECT_TRUE(ranOnDevice());
            for (int i = 0; i < count; ++i)
                EXPECT_TRUE(sameList(expected[i], found.at(i)));
        }
    });
}

TEST_P(ImageLists, ABadImageChangesNoOutput)
{
    const Mats images{scene(rng, {90, 70}), Mat::ones(70, 90, CV_32F)};
    const KeyPoints before{KeyPoint(40, 30, 7, 0)};
    std::vector<KeyPoints> lists{before, before};
    Mats rows(1);
    EXPECT_TRUE(isRefused("CV_32F", [&] { detector->detect(images, lists); }));
    EXPECT_TRUE(isRefused("CV_32F", [&] { detector->compute(images, lists, rows); }));
    EXPECT_TRUE(sameList(before, lists.at(0)));
    EXPECT_EQ(1U, rows.size());
}

INSTANTIATE_TEST_CASE_P(Oclfeat, ImageLists, testing::ValuesIn(listDetectors()), NameOfParam());

} // namespace
} // namespace opencv_test
