// SPDX-License-Identifier: Apache-2.0
// Which variants run. Each entry costs at least one OpenCL compilation.
#include "variants.hpp"

#include <array>

namespace catalogue {

using namespace cv;

namespace {

Variant randomVariant(RNG& rng)
{
    const int depth = pick(rng, {CV_8U, CV_16U, CV_16S, CV_32F});
    const int ddepth = pick(rng, {CV_8U, CV_16U, CV_16S, CV_32F});
    const int type = CV_MAKETYPE(depth, rng.uniform(1, 5));
    const int greyType = pick(rng, {CV_8UC1, CV_16UC1, CV_32FC1});
    const int aperture = pick<int>(rng, {1, 3, 5, 7, FILTER_SCHARR});
    const int reach = pick(rng, {4, 8, 16, 32});
    const Size window{rng.uniform(1, reach), rng.uniform(1, reach)};
    const Size wideWindow{rng.uniform(1, 2 * reach), rng.uniform(1, 2 * reach)};
    switch (rng.uniform(0, 10)) {
    case 0:
        return denseVariant(type, ddepth, wideWindow);
    case 1:
        return separableVariant(type, ddepth, wideWindow);
    case 2:
        return laplacianVariant(type, ddepth, window.width | 1);
    case 3:
        return gaussianVariant(type, std::max(3, wideWindow.width | 1));
    case 4:
        return energyVariant(CV_MAKETYPE(depth, pick(rng, {1, 3, 4})));
    case 5:
        return pyrDownVariant(type);
    case 6:
        return harrisVariant(greyType, window.width, aperture);
    case 7:
        return minEigenVariant(greyType, window.width, aperture);
    case 8:
        return gradientsVariant(pick(rng, {CV_16SC1, CV_32FC1}), window);
    default:
        return fastScoreVariant(greyType == CV_8UC1 ? CV_8UC1 : CV_16UC1, rng.uniform(9, 13));
    }
}

std::vector<std::pair<std::string, Variant>> familyVariants()
{
    return {{"denseSmall", denseVariant(CV_32FC1, CV_32F, {3, 3})},
            {"denseBytes", denseVariant(CV_8UC3, CV_8U, {3, 3})},
            {"denseMedium", denseVariant(CV_32FC1, CV_32F, {7, 5})},
            {"denseLarge", denseVariant(CV_32FC1, CV_16S, {13, 10})},
            {"oneRow", denseVariant(CV_8UC1, CV_32F, {19, 1})},
            {"oneColumn", denseVariant(CV_32FC1, CV_32F, {1, 19})},
            {"separableSmall", gaussianVariant(CV_8UC1, 9)},
            {"separableLarge", separableVariant(CV_32FC1, CV_32F, {13, 5})},
            {"energy", energyVariant(CV_8UC3)},
            {"responseSmall", harrisVariant(CV_8UC1, 3, 3)},
            {"responseLarge", minEigenVariant(CV_8UC1, 5, 3)},
            {"pyrDown", pyrDownVariant(CV_8UC1)},
            {"fastScore", fastScoreVariant(CV_8UC1, 9)}};
}

} // namespace

Variant variantOfFamily(const std::string& family)
{
    for (const auto& [name, variant] : familyVariants())
        if (name == family)
            return variant;
    CV_Error(Error::StsBadArg, "no test variant runs the family " + family);
}

FamilyShape::FamilyShape(const std::string& kernel, const oclfeat::Shape& candidate)
    : Named{text(kernel, std::array{"_registers_", "_loops_", "_staged_"}.at(candidate.style),
                 candidate.cols, "x", candidate.rows, "_group_", candidate.groupCols, "x",
                 candidate.groupRows)},
      family(kernel), shape(candidate)
{
}

std::vector<FamilyShape> shapesOf(const std::vector<std::string>& families)
{
    std::vector<FamilyShape> shapes;
    for (const std::string& family : families)
        for (const oclfeat::Shape& shape : oclfeat::candidateShapes(family))
            shapes.emplace_back(family, shape);
    return shapes;
}

Variant twoPassVariant()
{
    return separableVariant(CV_32FC1, CV_32F, {21, 19});
}

std::vector<Variant> coreVariants()
{
    std::vector<Variant> variants{laplacianVariant(CV_8UC1, CV_32F, 5), twoPassVariant(),
                                  gaussianVariant(CV_8UC1, 19), gradientsVariant(CV_32FC1, {4, 3})};
    for (const auto& entry : familyVariants())
        variants.push_back(entry.second);
    return variants;
}

std::vector<Variant> deviceVariants(int randomOnes)
{
    std::vector<Variant> variants = coreVariants();
    variants.insert(variants.end(), {denseVariant(CV_8UC1, CV_8U, {3, 3}),
                                     denseVariant(CV_16SC1, CV_8U, {1, 1}),
                                     denseVariant(CV_32FC1, CV_32F, {9, 9}),
                                     denseVariant(CV_8UC1, CV_16S, {17, 17}),
                                     minEigenVariant(CV_8UC1, 7, 3),
                                     denseVariant(CV_16UC2, CV_16U, {4, 2}),
                                     denseVariant(CV_8UC4, CV_32F, {5, 5}),
                                     denseVariant(CV_32FC3, CV_16S, {6, 7}),
                                     denseVariant(CV_16SC4, CV_16S, {13, 20}),
                                     denseVariant(CV_32FC1, CV_32F, {63, 63}),
                                     separableVariant(CV_8UC1, CV_8U, {7, 7}),
                                     separableVariant(CV_16SC2, CV_32F, {1, 12}),
                                     separableVariant(CV_16UC3, CV_8U, {33, 1}),
                                     separableVariant(CV_8UC4, CV_16U, {18, 63}),
                                     laplacianVariant(CV_8UC1, CV_8U, 1),
                                     laplacianVariant(CV_32FC1, CV_32F, 3),
                                     laplacianVariant(CV_8UC3, CV_16S, 7),
                                     laplacianVariant(CV_16UC1, CV_16U, 13),
                                     laplacianVariant(CV_32FC2, CV_32F, 31),
                                     sepFilterVariant(CV_8UC1, CV_8U, {4, 2}),
                                     sepFilterVariant(CV_32FC1, CV_32F, {13, 5}),
                                     sobelVariant(CV_8UC1, CV_16S, 3),
                                     sobelVariant(CV_8UC1, CV_16S, FILTER_SCHARR),
                                     sobelVariant(CV_8UC1, CV_16S, 1),
                                     sobelVariant(CV_8UC3, CV_64F, 5),
                                     sobelVariant(CV_32FC1, CV_32F, 5),
                                     gaussianVariant(CV_32FC4, 3),
                                     gaussianVariant(CV_16UC1, 63),
                                     energyVariant(CV_16UC4),
                                     energyVariant(CV_16SC1),
                                     energyVariant(CV_32FC3),
                                     pyrDownVariant(CV_8UC1, oclfeat::PYR_ARM_COMPUTE),
                                     pyrDownVariant(CV_8UC3),
                                     pyrDownVariant(CV_16UC4),
                                     pyrDownVariant(CV_16SC2),
                                     pyrDownVariant(CV_32FC1),
                                     minEigenVariant(CV_8UC1, 3, 3),
                                     minEigenVariant(CV_32FC1, 3, 3),
                                     minEigenVariant(CV_16UC1, 2, 1),
                                     minEigenVariant(CV_8UC1, 1, FILTER_SCHARR),
                                     harrisVariant(CV_8UC1, 5, 7),
                                     harrisVariant(CV_32FC1, 4, 5),
                                     harrisVariant(CV_16UC1, 12, FILTER_SCHARR),
                                     harrisVariant(CV_8UC1, 31, 5),
                                     gradientsVariant(CV_16SC1, {5, 31}),
                                     fastScoreVariant(CV_8UC1, 10),
                                     fastScoreVariant(CV_16UC1, 11),
                                     fastScoreVariant(CV_8UC1, 12)});
    RNG rng(2024);
    for (int extra = 0; extra < randomOnes; ++extra) {
        variants.push_back(randomVariant(rng));
        variants.back().name += text("_soak", extra);
    }
    return variants;
}

std::vector<Variant> cpuOnlyVariants()
{
    return {denseVariant(CV_64FC1, CV_64F, {3, 3}),
            denseVariant(CV_32FC3, CV_64F, {4, 5}),
            denseVariant(CV_8SC1, CV_8S, {3, 3}),
            denseVariant(CV_32SC2, CV_32S, {9, 9}),
            denseVariant(CV_8UC2, CV_16S, {70, 45}),
            denseVariant(CV_32FC1, CV_32F, {33, 66}),
            laplacianVariant(CV_8UC1, CV_32S, 5),
            laplacianVariant(CV_16SC1, CV_8S, 7),
            sobelVariant(CV_16UC1, CV_64F, 31),
            minEigenVariant(CV_8UC1, 2, 23),
            harrisVariant(CV_32FC1, 3, 9),
            harrisVariant(CV_16UC1, 5, 31),
            denseVariant(CV_64FC2, CV_8U, {9, 9}),
            denseVariant(CV_8UC(5), CV_8U, {3, 3}),
            denseVariant(CV_16UC1, CV_32F, {64, 3}),
            separableVariant(CV_32FC1, CV_32F, {5, 71}),
            laplacianVariant(CV_64FC1, CV_64F, 5),
            gaussianVariant(CV_8UC1, 65),
            gaussianVariant(CV_64FC1, 9),
            energyVariant(CV_64FC3),
            pyrDownVariant(CV_64FC1),
            pyrDownVariant(CV_8UC(6)),
            harrisVariant(CV_8UC1, 32, 3),
            minEigenVariant(CV_32FC1, 45, 5),
            gradientsVariant(CV_16SC1, {33, 2})};
}

} // namespace catalogue
