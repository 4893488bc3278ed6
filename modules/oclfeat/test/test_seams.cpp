// SPDX-License-Identifier: Apache-2.0
// Inputs on both sides of where one group's work ends, or one method gives way to another.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

using Seams = ListFormTest;

// Twelve rows of a band fit up to 1,344 bytes across.
TEST_P(Seams, FastInBands)
{
    for (const int cols : {7, 16, 17, 1008, 1009, 1344, 1345})
        for (const int rows : {7, 14, 15, 31})
            expectFast(noise(rng, {cols, rows}, CV_8UC1), 10, !oneIn(rng, 4));
    for (const int cols : {672, 673})
        expectFast(noise(rng, {cols, 30}, CV_16UC1), 3000, true);
}

// A score's byte lies beside its neighbours', and must not borrow from them.
TEST_P(Seams, FastAtEveryThreshold)
{
    Mat image = noise(rng, {64, 24}, CV_8UC1);
    image.colRange(32, 64) = image.colRange(32, 64) > 200;
    for (int level = 0; level <= 255 && !HasFailure(); ++level)
        expectFast(image, level, level % 2 == 0);
}

TEST_P(Seams, ListsThatGrowAndShrinkFarBeyondTheGuess)
{
    const Mat busy = noise(rng, {700, 500}, CV_8UC1);
    ASSERT_GT(fastOf(busy, 0, false).size() * sizeof(KeyPoint), size_t{1} << 20);
    for (const int level : {255, 0, 100, 0})
        expectFast(busy, level, false);
}

// Discs of up to 16, or for many corners 64, are painted. Some distances are those of whole pixels.
TEST_P(Seams, GoodFeaturesAtEveryKindOfDistance)
{
    const Mat busy = noise(rng, {257, 200}, CV_8UC1);
    for (const double distance :
         {1.01, std::sqrt(2.0), 2.0, 5.0, 5.0001, 13.0, 16.0, 16.01, 17.0, 32.5, 64.0, 64.01})
        for (const int most : {0, 100, 600})
            expectFeatures(busy, {most, 0.001, distance});
    // Equal corners in rows, each of which waits for the one before.
    for (const double distance : {4.5, 9.0, 70.0})
        expectFeatures(checkerboard({1300, 21}, 4), {0, 0.01, distance});
}

TEST_P(Seams, LevelQuotasAmongManyCells)
{
    GridParams p = orbSlamPreset();
    p.levels = 2;
    p.cellSize = {9, 8};
    p.margin = 3;
    const Mat equalDots = dots({400, 300}, 5);
    // A share ends in the first round, in a later one, or never.
    for (const Mat& image : {noise(rng, equalDots.size(), CV_8UC1), equalDots})
        for (const int most : {1, 470, 1000, 4000, 50000}) {
            p.maxFeatures = most;
            expectGrid(image, p, randomTracks(rng, image.size(), pick(rng, {0, 900})));
        }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Seams, ValuesIn(bothForms));

//! The block's side.
class SlidingBlock : public TestWithParam<int> {
protected:
    void expectTheCpusBits(const Mat& parent, Rect roi, int border) const
    {
        SCOPED_TRACE(text(roi, " of ", parent.size(), ", border ", border));
        const Operation op = make::response(CV_8UC1, GetParam(), 3, {true, 0.04}, border);
        const Mat expected = op.resultIn(Memory::Host, parent(roi));
        EXPECT_TRUE(sameBits(expected, op.resultIn(Memory::Device, uploaded(parent)(roi))));
        EXPECT_TRUE(ranOnDevice());
    }

    const ShapeScope form{"responseLarge", {4, 4, 16, 4, oclfeat::TILE_STAGED}};
};

// A strip is 224 to 240 pixels wide.
TEST_P(SlidingBlock, GivesTheCpusBits)
{
    for (const int cols : {1, 3, 15, 223, 225, 233, 241, 451})
        for (const int border : {BORDER_CONSTANT, BORDER_REFLECT, BORDER_REFLECT_101}) {
            const Mat parent =
                noise(rng, {cols + pick(rng, {0, 0, 6, 40}), pick(rng, {1, 9, 70})}, CV_8UC1);
            const int top = rng.uniform(0, parent.rows) / 2;
            expectTheCpusBits(
                parent, {rng.uniform(0, parent.cols - cols + 1), top, cols, parent.rows - top},
                border);
        }
}

TEST_P(SlidingBlock, HoldsTheLargestSums)
{
    Mat stripes(60, 99, CV_8UC1);
    for (int x = 0; x < stripes.cols; ++x)
        stripes.col(x) = x % 4 < 2 ? 0 : 255;
    expectTheCpusBits(stripes, {{}, stripes.size()}, BORDER_REFLECT_101);
}

INSTANTIATE_TEST_CASE_P(Oclfeat, SlidingBlock, Values(18, 31));

} // namespace
} // namespace opencv_test
