// SPDX-License-Identifier: Apache-2.0
// What must not change a result: tiling, aliasing, tuning, the path, the run.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! Wide and tall enough for every shape to have tiles that touch no edge.
Size roomySize()
{
    return {rng.uniform(400, 450), rng.uniform(100, 130)};
}

using Property = TestWithParam<Variant>;

TEST_P(Property, TilesEqualTheWhole)
{
    for (int n = 0; hasCase(n, 8); ++n) {
        const Size size{rng.uniform(2, 200), rng.uniform(2, 60)};
        const Trial trial(GetParam(), Layout::whole(size));
        const Point cut{rng.uniform(1, size.width), rng.uniform(1, size.height)};
        for (const Memory memory : pathsAtHand()) {
            const Mat whole = trial.run(memory, memory);
            const Placed src(trial.parent, memory);
            const Placed dy(trial.dyParent, memory);
            for (const Point corner :
                 {Point(0, 0), Point(size.width, 0), Point(0, size.height), Point(size)}) {
                const Rect tile(corner, cut);
                SCOPED_TRACE(text(trial, ", tile ", tile, ", ", memory));
                // An explicit dstsize fits only the whole image.
                const Operation call = trial.call.readsParent
                                           ? trial.call
                                           : GetParam().draw(rng, tile.size(), Anchors::Centred);
                if (call.readsParent != trial.call.readsParent)
                    continue;
                const Mat expected =
                    call.readsParent
                        ? whole(tile)
                        : call.resultIn(memory, Placed(trial.parent(tile), memory).array(),
                                        Placed(trial.dyParent(tile), memory).array());
                EXPECT_TRUE(sameBits(expected, call.resultIn(memory, src.view(tile).array(),
                                                             dy.view(tile).array())));
                EXPECT_TRUE(ranIn(memory));
            }
        }
    }
}

TEST_P(Property, InPlaceEqualsOutOfPlace)
{
    for (int n = 0; hasCase(n, 6); ++n) {
        const BufferPoolScope pool(oneIn(rng, 2));
        const Trial trial(GetParam(), Layout::random(rng, caseSize(rng, 3 * n)));
        for (const Memory memory : pathsAtHand()) {
            SCOPED_TRACE(text(trial, ", ", memory));
            const Mat expected = trial.run(memory, memory);
            for (const bool intoDy : {false, true}) {
                Placed src(trial.parent, trial.layout.roi, memory);
                Placed dy(trial.dyParent, trial.layout.roi, memory);
                Placed& dst = intoDy ? dy : src;
                trial.call.run(src.array(), dy.array(), dst.array());
                EXPECT_TRUE(ranIn(memory));
                EXPECT_TRUE(sameBits(expected, dst.pixels()));
            }
        }
    }
}

TEST_P(Property, DeviceEqualsCpuAndItself)
{
    for (int n = 0; hasCase(n, 3); ++n) {
        const Trial trial(GetParam(), Layout::random(rng, caseSize(rng, 9 * n)));
        SCOPED_TRACE(trial);
        const reference::Answer answer = trial.answer();
        const Mat cpu = trial.run(Memory::Host, Memory::Host);
        const Mat device = trial.run(Memory::Device, Memory::Device);
        EXPECT_TRUE(ranOnDevice());
        EXPECT_TRUE(within(mutualTolerance(answer, cpu.depth()), cpu, device));
        EXPECT_TRUE(sameBits(cpu, trial.run(Memory::Host, Memory::Host)));
        EXPECT_TRUE(sameBits(device, trial.run(Memory::Device, Memory::Device)));
    }
}

TEST_P(Property, NewSizesWeightsAndThresholdsCompileNothing)
{
    const auto run = [&](int n, Size size) {
        const auto layout = n % 2 == 0 ? Layout::aligned : Layout::unaligned;
        const Trial trial(GetParam(), layout(size), Anchors::Centred);
        trial.runInto(layout(trial.dstSize), Memory::Device, Memory::Device);
        EXPECT_TRUE(ranOnDevice());
    };
    // A border or an alignment may have a program of its own, so the warm-up meets them all.
    for (int n = 0; n < 100; ++n)
        run(n, {16, 8});
    const DriverWatch builds(DriverCall::Build);
    for (int n = 0; n < 48; ++n)
        run(n, caseSize(rng, n / 2));
    EXPECT_EQ(0, builds.calls());
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Property, ValuesIn(coreVariants()), NameOfParam());

//! Variants whose destination has the source's type, so that the two can share a parent.
using Overlap = TestWithParam<Variant>;

TEST_P(Overlap, ShiftedDestination)
{
    for (int n = 0; hasCase(n, 6); ++n) {
        const Size size = caseSize(rng, 3 * n);
        const Trial trial(GetParam(), {size + Size(17, 17), Rect(Point(8, 8), size)});
        const Rect target(Point{rng.uniform(0, 17), rng.uniform(0, 17)}, trial.dstSize);
        for (const Memory memory : pathsAtHand()) {
            SCOPED_TRACE(text(trial, " to ", target, ", ", memory));
            Mat expected = trial.parent.clone();
            trial.run(memory, memory).copyTo(expected(target));
            Placed src(trial.parent, trial.layout.roi, memory);
            Placed dy(trial.dyParent, trial.layout.roi, memory);
            trial.call.run(src.array(), dy.array(), src.view(target).array());
            EXPECT_TRUE(ranIn(memory));
            EXPECT_TRUE(sameBits(expected, src.parentPixels()));
        }
    }
}

// Each getUMat() has a buffer object of its own, though the memory is one.
TEST_P(Overlap, TwoViewsOfOneMat)
{
    const Trial trial(GetParam(), Layout::whole({300, 64}), Anchors::Centred);
    const Rect target(Point(), trial.dstSize);
    const Mat expected = trial.run(Memory::Device, Memory::Device);
    for (const bool viewedSource : {false, true}) {
        const Mat image = trial.parent.clone();
        {
            const UMat dst = image.getUMat(ACCESS_RW)(target);
            if (viewedSource)
                trial.call.run(image.getUMat(ACCESS_READ), trial.dyParent, dst);
            else
                trial.call.run(image, trial.dyParent, dst);
            EXPECT_TRUE(ranOnDevice());
        }
        EXPECT_TRUE(sameBits(expected, image(target))) << trial << ", viewed " << viewedSource;
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Overlap,
                        Values(variantOfFamily("denseSmall"), variantOfFamily("denseBytes"),
                               twoPassVariant(), variantOfFamily("pyrDown"),
                               variantOfFamily("fastScore"), laplacianVariant(CV_8UC1, CV_8U, 1),
                               minEigenVariant(CV_32FC1, 3, 3), gradientsVariant(CV_32FC1, {4, 3})),
                        NameOfParam());

//! Compares the default shapes with those that `override` sets, on aligned and unaligned images.
void expectSameBitsWith(const Variant& variant, const std::function<ShapeScope()>& override)
{
    for (int n = 0; hasCase(n, 16); ++n) {
        const bool aligned = n % 2 == 0;
        const auto layout = aligned ? Layout::aligned : Layout::unaligned;
        const Size size = n % 16 < 6 ? roomySize() : caseSize(rng, rng.uniform(0, 12));
        const Trial trial(variant, layout(size), aligned ? Anchors::Centred : Anchors::Any);
        SCOPED_TRACE(trial);
        const Layout target = layout(trial.dstSize);
        const Mat expected = trial.runInto(target, Memory::Device, Memory::Device);
        const ShapeScope shapes = override();
        EXPECT_TRUE(sameBits(expected, trial.runInto(target, Memory::Device, Memory::Device)));
        EXPECT_TRUE(ranOnDevice());
    }
}

//! A quick run takes each family and a few other depths, because unrolled kernels compile slowly.
std::vector<Variant> styledVariants()
{
    if (soakFactor() > 1)
        return testedVariants();
    std::vector<Variant> variants{denseVariant(CV_16UC2, CV_16U, {4, 2}),
                                  gradientsVariant(CV_32FC1, {4, 3}),
                                  pyrDownVariant(CV_8UC1, oclfeat::PYR_ARM_COMPUTE),
                                  pyrDownVariant(CV_32FC1), fastScoreVariant(CV_16UC1, 11)};
    for (const String& family : oclfeat::tunableKernels())
        variants.push_back(variantOfFamily(family));
    return variants;
}

using OtherTileStyle = TestWithParam<Variant>;

TEST_P(OtherTileStyle, GivesTheSameBits)
{
    applyTestTag(CV_TEST_TAG_LONG);
    expectSameBitsWith(GetParam(), [] { return ShapeScope(otherTileStyle()); });
}

INSTANTIATE_TEST_CASE_P(Oclfeat, OtherTileStyle, ValuesIn(styledVariants()), NameOfParam());

using OtherTileStyleLists = TestWithParam<Operation>;

TEST_P(OtherTileStyleLists, AreTheSame)
{
    for (int n = 0; hasCase(n, 6); ++n) {
        const Size size = n % 6 < 2 ? roomySize() : caseSize(rng, rng.uniform(4, 12));
        const Job job(GetParam(), size);
        const Layout layout = (n % 2 == 0 ? Layout::aligned : Layout::unaligned)(job.source.size());
        const ShapeScope shapes(otherTileStyle());
        EXPECT_TRUE(
            job.isRightOnDevice(placedInNoise(rng, job.source, Memory::Device, layout).array()))
            << layout;
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, OtherTileStyleLists, ValuesIn(checkedOperations()), NameOfParam());

//! A quick run takes the candidates of one family that compiles fast; oclgrind.sh checks them all.
std::vector<FamilyShape> sampledShapes()
{
    if (soakFactor() > 1)
        return shapesOf(oclfeat::tunableKernels());
    std::vector<FamilyShape> shapes = shapesOf({"denseSmall"});
    for (const char* family : {"denseMedium", "separableSmall", "energy", "responseLarge"})
        shapes.emplace_back(family, oclfeat::Shape{4, 4, 16, 4, oclfeat::TILE_STAGED});
    return shapes;
}

using CandidateShape = TestWithParam<FamilyShape>;

TEST_P(CandidateShape, GivesTheSameBits)
{
    applyTestTag(CV_TEST_TAG_LONG);
    const FamilyShape& candidate = GetParam();
    expectSameBitsWith(variantOfFamily(candidate.family),
                       [&] { return ShapeScope(candidate.family, candidate.shape); });
}

INSTANTIATE_TEST_CASE_P(Oclfeat, CandidateShape, ValuesIn(sampledShapes()), NameOfParam());

// Without this a test of a family's shapes could run another family's kernel and prove nothing.
TEST(Oclfeat_Tuning, EachFamilyHasItsVariant)
{
    for (const String& family : oclfeat::tunableKernels()) {
        const Trial trial(variantOfFamily(family), Layout::whole({64, 40}));
        trial.run(Memory::Device, Memory::Device);
        // No other test uses this shape, so its program is new. Failing the build saves the time.
        const ShapeScope shape(family, {8, 29, 2, 2, oclfeat::TILE_LOOPS});
        const DriverWatch builds(DriverCall::Build, 0);
        trial.run(Memory::Device, Memory::Device);
        EXPECT_GT(builds.calls(), 0) << family;
    }
}

TEST(Oclfeat_Tuning, AnOversizedGroupIsHalved)
{
    oclfeat::Shape shape = oclfeat::getShape("denseSmall");
    shape.groupCols = 256;
    shape.groupRows = 256;
    expectSameBitsWith(variantOfFamily("denseSmall"),
                       [&] { return ShapeScope("denseSmall", shape); });
}

} // namespace
} // namespace opencv_test
