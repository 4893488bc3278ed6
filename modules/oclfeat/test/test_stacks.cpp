// SPDX-License-Identifier: Apache-2.0
// Stacks: each plane of a result is what that plane gives alone, at the cost of one image.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

namespace of = oclfeat;

//! Planes, rows and columns.
using Sides = Vec3i;

Mat planeOf(const Mat& stack, int plane)
{
    return {stack.size[1], stack.size[2], stack.type(), stack.data + plane * stack.step[0],
            stack.step[1]};
}

Mat noiseStack(const Sides& sides, int type)
{
    return noise(rng, {sides[2], sides[0] * sides[1]}, type).reshape(0, 3, sides.val);
}

//! Through a map, because OpenCV's download ignores the gaps between planes.
Mat pixelsOf(InputArray stack)
{
    return stack.getMat().clone();
}

//! A stack of noise, which may be a range of a larger one.
struct Stack {
    Stack(const Sides& sides, int type, Memory where, const Sides& before = {},
          const Sides& after = {})
        : memory(where), hostParent(noiseStack(before + sides + after, type))
    {
        if (memory != Memory::Host)
            deviceParent = uploaded(hostParent);
        for (int axis = 0; axis < 3; ++axis)
            ranges.emplace_back(before[axis], before[axis] + sides[axis]);
        select();
    }

    //! Another range of the same parent.
    Stack shifted(const Sides& by) const
    {
        Stack other = *this;
        for (int axis = 0; axis < 3; ++axis)
            other.ranges[axis] = ranges[axis] + by[axis];
        other.select();
        return other;
    }

    void select()
    {
        if (memory == Memory::Host)
            host = hostParent(ranges);
        else
            device = deviceParent(ranges);
    }

    _InputOutputArray array()
    {
        return memory == Memory::Host ? _InputOutputArray(host) : _InputOutputArray(device);
    }

    //! The parent's bytes, with the stack's own as zeros.
    Mat surroundings() const
    {
        const Mat parent = memory == Memory::Host ? hostParent.clone() : pixelsOf(deviceParent);
        for (int plane = 0; plane < ranges[0].size(); ++plane)
            planeOf(parent(ranges), plane).reshape(1) = 0;
        return Mat(1, static_cast<int>(parent.total()), parent.type(), parent.data).clone();
    }

    Memory memory;
    Mat hostParent;
    UMat deviceParent;
    std::vector<Range> ranges;
    Mat host;
    UMat device;
};

//! Whole, or with margins along some of the axes.
Stack randomlyPlaced(const Sides& sides, int type, Memory memory)
{
    Sides before;
    Sides after;
    for (int axis = 0; axis < 3; ++axis)
        if (oneIn(rng, 2)) {
            before[axis] = rng.uniform(0, 3);
            after[axis] = rng.uniform(0, 3);
        }
    return {sides, type, memory, before, after};
}

AssertionResult hasPlanes(const std::vector<Mat>& expected, InputArray result)
{
    const Mat stack = pixelsOf(result);
    if (stack.dims != 3 || stack.size[0] != static_cast<int>(expected.size()))
        return testing::AssertionFailure() << "it is not a stack of " << expected.size();
    for (int plane = 0; plane < stack.size[0]; ++plane)
        if (AssertionResult same = sameBits(expected[plane], planeOf(stack, plane)); !same)
            return same << ", in plane " << plane;
    return testing::AssertionSuccess();
}

std::vector<Mat> resultsAlone(const Operation& op, Memory path, InputArray src,
                              InputArray second = noArray())
{
    const Mat first = pixelsOf(src);
    const Mat other = second.empty() ? first : pixelsOf(second);
    std::vector<Mat> results;
    for (int plane = 0; plane < first.size[0]; ++plane) {
        results.push_back(
            op.resultIn(path, planeOf(first, plane).clone(), planeOf(other, plane).clone()));
        EXPECT_TRUE(ranIn(path));
    }
    return results;
}

Memory pathOf(Memory from, Memory to)
{
    return from == Memory::Host ? to : from;
}

//! Fills a destination that fits, and leaves what is around it.
void expectPlanes(const Operation& op, Stack src, Stack second, Stack dst)
{
    const Memory path = pathOf(src.memory, dst.memory);
    const std::vector<Mat> expected = resultsAlone(op, path, src.array(), second.array());
    const Mat around = dst.surroundings();
    op.run(src.array(), second.array(), dst.array());
    EXPECT_TRUE(ranIn(path));
    EXPECT_TRUE(hasPlanes(expected, dst.shifted({}).array()));
    EXPECT_TRUE(sameBits(around, dst.surroundings()));
}

Sides resultSides(const Operation& op, const Sides& sides)
{
    const Size size = op.dstSizeFor({sides[2], sides[1]});
    return {sides[0], size.height, size.width};
}

void expectPlanes(const Operation& op, const Sides& sides, Memory memory)
{
    expectPlanes(op, {sides, op.type, memory}, {sides, op.type, memory},
                 {resultSides(op, sides), op.dstType, memory});
}

Operation blur()
{
    return make::gaussianBlur(CV_8UC1, {3, 3}, 0);
}

class StackOf : public TestWithParam<Variant> {
protected:
    void expectRandomCases(const std::vector<Memory>& memories) const
    {
        for (int n = 0; hasCase(n, 8); ++n) {
            const Sides sides(n == 0 ? 1 : rng.uniform(2, 7), rng.uniform(1, n % 2 ? 5 : 40),
                              rng.uniform(1, 90));
            const Operation op = GetParam().draw(rng, {sides[2], sides[1]}, Anchors::Any);
            SCOPED_TRACE(text(sides, ", ", op.arguments));
            const Memory from = memories[n % memories.size()];
            const Memory to = from == memories[0] && oneIn(rng, 2) ? Memory::Host : memories[0];
            expectPlanes(op, randomlyPlaced(sides, op.type, from),
                         randomlyPlaced(sides, op.type, from),
                         randomlyPlaced(resultSides(op, sides), op.dstType, to));
        }
    }
};

TEST_P(StackOf, EqualsItsPlanesOnCpu)
{
    expectRandomCases({Memory::Host});
}

TEST_P(StackOf, EqualsItsPlanesOnDevice)
{
    expectRandomCases({Memory::Device, Memory::Host});
}

std::vector<Variant> stackVariants()
{
    std::vector<Variant> variants = coreVariants();
    variants.insert(variants.end(),
                    {sepFilterVariant(CV_8UC1, CV_8U, {4, 2}), sobelVariant(CV_8UC1, CV_16S, 3),
                     sobelVariant(CV_8UC1, CV_16S, FILTER_SCHARR), pyrDownVariant(CV_8UC3),
                     pyrDownVariant(CV_8UC1, of::PYR_ARM_COMPUTE)});
    return variants;
}

INSTANTIATE_TEST_CASE_P(Oclfeat, StackOf, testing::ValuesIn(stackVariants()), NameOfParam());

TEST(Oclfeat_Stacks, ThatOnlyTheCpuTakesRunOnCpu)
{
    for (const Variant& variant : cpuOnlyVariants()) {
        SCOPED_TRACE(variant.name);
        expectPlanes(variant.draw(rng, {17, 9}, Anchors::Any), {3, 9, 17}, Memory::Host);
    }
}

TEST(Oclfeat_Stacks, TakeTheKernelsOfAGpu)
{
    const of::Shape registers{4, 4, 32, 4, of::TILE_REGISTERS};
    const of::Shape staged{4, 6, 16, 8, of::TILE_STAGED};
    const auto harris = [](int block) { return make::response(CV_8UC1, block, 3, {true, 0.04}); };
    const std::pair<Operation, of::Shape> cases[] = {
        {make::convolve(CV_32FC1, -1, positiveWeights({5, 5})), registers},
        {make::gaussianBlur(CV_8UC1, {7, 7}, 2), staged},
        {harris(3), registers},
        {harris(17), staged}, // Its sums slide.
        {make::fastScore(CV_8UC1, 20), registers}};
    for (const auto& [op, shape] : cases) {
        SCOPED_TRACE(op.name);
        const ShapeScope scope(op.family, shape);
        expectPlanes(op, {3, 21, 48}, Memory::Device);
    }
}

TEST(Oclfeat_Stacks, NeedNotBeAlignedWhereTheirRowsAre)
{
    requireDevice();
    const ShapeScope scope("denseBytes", {8, 4, 32, 4, of::TILE_REGISTERS});
    const Sides sides(3, 5, 32);
    const size_t steps[] = {5 * 32 + 1, 32};
    Mat bytes = noise(rng, {3 * (5 * 32 + 1), 1}, CV_8UC1);
    const Mat stack(3, sides.val, CV_8UC1, bytes.data, steps);
    const std::vector<Mat> expected = resultsAlone(blur(), Memory::Device, stack);
    UMat result;
    blur().run(stack.getUMat(ACCESS_READ), noArray(), result);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_TRUE(hasPlanes(expected, result));
}

TEST(Oclfeat_Stacks, MayOverlapTheirDestination)
{
    // Without gaps; with fewer planes than rows; with more.
    for (const auto& [sides, margin] : {std::pair<Sides, Sides>({4, 9, 33}, {1, 0, 0}),
                                        {{4, 9, 33}, {1, 1, 1}},
                                        {{9, 4, 33}, {1, 1, 1}}})
        for (const Memory memory : pathsAtHand())
            for (const int direction : {-1, 0, 1}) {
                SCOPED_TRACE(text(sides, margin, ", ", memory, ", direction ", direction));
                const Stack src(sides, CV_8UC1, memory, margin, margin);
                expectPlanes(blur(), src, src, src.shifted(margin * direction));
            }
}

TEST(Oclfeat_Stacks, AndImagesReplaceEachOtherInADestination)
{
    for (const Memory from : pathsAtHand())
        for (const Memory to : pathsAtHand()) {
            Stack dst({2, 2, 2}, CV_32FC1, to);
            for (const int planes : {3, 1, 2}) {
                Stack src({planes, 6, 10}, CV_8UC1, from);
                const std::vector<Mat> expected =
                    resultsAlone(blur(), pathOf(from, to), src.array());
                blur().run(src.array(), noArray(), dst.array());
                EXPECT_TRUE(hasPlanes(expected, dst.array()));
                blur().run(Placed(planeOf(src.hostParent, 0), from).array(), noArray(),
                           dst.array());
                EXPECT_TRUE(sameBits(expected[0], dst.array()));
            }
        }
}

template <typename Image>
void expectPyramid(Stack src, Memory path)
{
    std::vector<Image> levels;
    for (int call = 0; call < 2; ++call) {
        of::buildPyramid(src.array(), levels, 3);
        EXPECT_TRUE(ranIn(path));
    }
    ASSERT_EQ(4U, levels.size());
    const Mat stack = pixelsOf(src.array());
    std::vector<Mat> expected(stack.size[0]);
    for (size_t level = 0; level < levels.size(); ++level) {
        for (int plane = 0; plane < stack.size[0]; ++plane)
            if (level == 0)
                expected[plane] = planeOf(stack, plane).clone();
            else
                cv::pyrDown(expected[plane].clone(), expected[plane]);
        EXPECT_TRUE(hasPlanes(expected, levels[level])) << "in level " << level;
    }
}

class StackPyramid : public TestWithParam<of::TileStyle> {};

TEST_P(StackPyramid, IsAVectorOfStacks)
{
    const ShapeScope scope("pyrDown", {4, 2, 16, 8, GetParam()});
    for (const Memory from : pathsAtHand())
        for (const Sides& sides : {Sides(1, 37, 45), Sides(5, 37, 45), Sides(5, 1, 2)})
            for (const Sides& margin : {Sides(), Sides(1, 2, 3)}) {
                SCOPED_TRACE(text(from, sides, margin));
                const Stack src(sides, CV_8UC1, from, margin, margin);
                expectPyramid<Mat>(src, from);
                expectPyramid<UMat>(src, pathsAtHand().back());
            }
}

TEST_P(StackPyramid, FallsBackIntoUMats)
{
    const StrictScope lenient(false);
    expectPyramid<UMat>({{3, 9, 12}, CV_8UC(5), Memory::Host, {1, 2, 3}}, Memory::Host);
}

INSTANTIATE_TEST_CASE_P(Oclfeat, StackPyramid, testing::ValuesIn(bothForms));

TEST(Oclfeat_Stacks, MayHaveMorePlanesThanOneLaunchTakes)
{
    // A prime number of planes repeats, so that one in the wrong place shows.
    constexpr int period = 7;
    const Sides sides(10000 * period, 2, 3);
    const Mat few = noiseStack({period, 2, 3}, CV_8UC1);
    const auto repeated = [&](const Mat& stack) {
        return repeat(Mat(1, static_cast<int>(stack.total()), CV_8UC1, stack.data),
                      sides[0] / period, 1);
    };
    Mat fewResults;
    blur().run(few, noArray(), fewResults);
    for (const Memory memory : pathsAtHand()) {
        Stack dst(sides, CV_8UC1, memory);
        blur().run(repeated(few).reshape(0, 3, sides.val), noArray(), dst.array());
        EXPECT_TRUE(ranIn(memory));
        const Mat expected = repeated(fewResults);
        EXPECT_TRUE(sameBits(expected, pixelsOf(dst.array()).reshape(0, 2, expected.size.p)));
    }
}

TEST(Oclfeat_Stacks, GiveTheSameOnAnyNumberOfThreadsOnCpu)
{
    const int threads = getNumThreads();
    setNumThreads(4);
    // Four planes go to a thread each, and the fifth is shared.
    expectPlanes(blur(), {5, 256, 300}, Memory::Host);
    expectPyramid<Mat>({{5, 256, 300}, CV_8UC1, Memory::Host}, Memory::Host);
    setNumThreads(threads);
}

TEST(Oclfeat_Stacks, CostWhatAnImageDoes)
{
    requireDevice();
    const auto usualCost = [](const Operation& op, InputArray src, OutputArray dst) {
        op.run(src, src, dst);
        cv::ocl::finish();
        const uint64_t images = deviceAllocationCount();
        const DriverCost cost = costOf([&] { op.run(src, src, dst); });
        EXPECT_TRUE(ranOnDevice());
        EXPECT_EQ(images, deviceAllocationCount());
        return Vec6i(cost.waits, cost.launches, cost.uploads, cost.downloads, cost.copies,
                     cost.allocations);
    };
    const Sides sides(12, 20, 30);
    for (const Operation& op :
         {blur(), twoPassVariant().draw(rng, {30, 20}, Anchors::Centred), make::pyrDown(CV_8UC1),
          make::response(CV_8UC1, 3, 3, {true, 0.04}), make::fastScore(CV_8UC1, 20)})
        for (const auto& [from, to] : {std::pair(Memory::Device, Memory::Device),
                                       {Memory::Host, Memory::Device},
                                       {Memory::Device, Memory::Host}})
            for (const Sides& margin : {Sides(), Sides(1, 2, 3)}) {
                Stack src(sides, op.type, from, margin);
                Stack dst(resultSides(op, sides), op.dstType, to, margin);
                Placed image(noise(rng, {30, 20}, op.type), from);
                EXPECT_EQ(usualCost(op, image.array(), Placed(Mat(), to).array()),
                          usualCost(op, src.array(), dst.array()))
                    << text(op.name, " from ", from, " to ", to, margin);
            }

    std::vector<UMat> levels;
    const auto launchesFor = [&](const UMat& src) {
        return costOf([&] { of::buildPyramid(src, levels, 3); }).launches;
    };
    EXPECT_EQ(launchesFor(uploaded(noise(rng, {30, 20}, CV_8UC1))),
              launchesFor(uploaded(noiseStack(sides, CV_8UC1))));
}

TEST(Oclfeat_Stacks, PastTwoGibibytesRunOnCpu)
{
    applyTestTag(CV_TEST_TAG_MEMORY_2GB, CV_TEST_TAG_LONG);
    const StrictScope lenient(false);
    // Only the ranges below are ever written.
    const Sides sides(2100, 1024, 1024);
    const std::vector<Range> ranges{{2097, 2100}, {0, 9}, {0, 33}};
    const Mat stack = noiseStack({3, 9, 33}, CV_8UC1);
    const std::vector<Mat> expected = resultsAlone(blur(), Memory::Host, stack);
    const UMat src = UMat(3, sides.val, CV_8UC1)(ranges);
    stack.copyTo(src.getMat(ACCESS_WRITE));
    UMat dst;
    blur().run(src, noArray(), dst);
    EXPECT_TRUE(ranOnCpu());
    EXPECT_TRUE(isWithoutDevice() || of::lastFallbackReason().find("2 GiB") != std::string::npos);
    EXPECT_TRUE(hasPlanes(expected, dst));
}

TEST(Oclfeat_Stacks, ThatAreWrongAreRefused)
{
    const Mat stack = noiseStack({3, 4, 5}, CV_32FC1);
    const Mat before = noise(rng, {5, 4}, CV_32FC1);
    Mat dst = before.clone();
    const auto refuses = [](const char* cause, InputArray src, OutputArray result) {
        return isRefused(cause, [&] { of::laplacian(src, result, -1); });
    };
    EXPECT_TRUE(refuses("src is empty", Mat(std::vector{0, 4, 5}, CV_32FC1), dst));
    EXPECT_TRUE(refuses("src has 4 dimensions", Mat(std::vector{2, 3, 4, 5}, CV_32FC1), dst));
    EXPECT_TRUE(refuses("give up to 16777216 planes",
                        Mat(std::vector{of::MAX_PLANES + 1, 1, 1}, CV_8UC1), dst));
    EXPECT_TRUE(
        refuses("keep each side", Mat(std::vector{1, 1, of::MAX_IMAGE_SIDE + 1}, CV_8UC1), dst));

    std::vector<float> numbers;
    Matx<float, 4, 5> matrix;
    std::vector<Mat> images;
    EXPECT_TRUE(refuses("cannot hold a stack", stack, numbers));
    EXPECT_TRUE(refuses("cannot hold a stack", stack, matrix));
    EXPECT_TRUE(refuses("give a Mat or a UMat", stack, images));
    EXPECT_TRUE(refuses("fixed to 5x4; the result is 3 planes of 5x4", stack, std::as_const(dst)));
    EXPECT_TRUE(refuses("fixed to 3 planes of 5x4; the result is 5x4", before, stack));
    EXPECT_TRUE(isRefused("dy is 5x4; give it the size of dx, 3 planes of 5x4", [&] {
        of::cornerHarrisFromGradients(stack, before, dst, {3, 3}, 0.04);
    }));
    EXPECT_TRUE(sameBits(before, dst));
}

TEST(Oclfeat_Stacks, AreRefusedByOtherFunctions)
{
    const Mat stack = noiseStack({3, 40, 50}, CV_8UC1);
    const Mat image = planeOf(stack, 0);
    Mat dst;
    KeyPoints keypoints;
    Points points{{20, 20}};
    Points moved;
    std::vector<uchar> status;
    std::vector<DMatch> matches;
    Tracks tracks;
    const std::function<void()> calls[] = {
        [&] { of::convolve(image, dst, -1, stack); },
        [&] { of::equalizeHist(stack, dst); },
        [&] { of::createCLAHE()->apply(stack, dst); },
        [&] { of::FAST(stack, keypoints, 20); },
        [&] { of::fastNMS(stack, dst); },
        [&] { of::goodFeaturesToTrack(stack, dst, 10, 0.01, 5); },
        [&] { of::goodFeaturesToTrack(image, dst, 10, 0.01, 5, stack); },
        [&] { of::FastFeatureDetector::create()->detect(stack, keypoints); },
        [&] { of::GFTTDetector::create()->detect(stack, keypoints); },
        [&] { of::ORB::create()->detect(stack, keypoints); },
        [&] { GridDetector::create()->detect(stack, keypoints); },
        [&] {
            of::cornerSubPix(stack, points, {3, 3}, {-1, -1}, {TermCriteria::COUNT, 5, 0});
        },
        [&] { of::calcOpticalFlowPyrLK(stack, stack, points, moved, status, noArray()); },
        [&] { of::calcOpticalFlowPyrLK(image, stack, points, moved, status, noArray()); },
        [&] { of::BFMatcher::create(NORM_HAMMING)->match(stack, image, matches); },
        [&] {
            of::BFMatcher::create(NORM_HAMMING)
                ->match(image, image, matches, noiseStack({1, 40, 40}, CV_8UC1));
        },
        [&] {
            of::calcOpticalFlowPyrLK(image, image, noiseStack({2, 3, 1}, CV_32FC2), moved, status,
                                     noArray());
        },
        [&] { FeatureTracker::create()->track(stack, tracks); }};
    for (const auto& call : calls)
        EXPECT_TRUE(isRefused("cannot be a stack", call)) << "call " << &call - calls;
}

} // namespace
} // namespace opencv_test
