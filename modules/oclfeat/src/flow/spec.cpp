// SPDX-License-Identifier: Apache-2.0
#include "flow/flow.hpp"
#include "flow/settings.hpp"
#include "pyramid/reduce.hpp"

#include <opencv2/oclfeat/limits.hpp>

#include <cmath>

namespace cv::oclfeat::flow {

void checkSettings(const char* function, Size winSize, int maxLevel, TermCriteria criteria,
                   double minEigThreshold)
{
    checkSides(function, "winSize", winSize, 3, MAX_WINDOW_SIZE);
    checkRange(function, "maxLevel", maxLevel, 0, INT_MAX);
    checkCriteria(function, criteria);
    OCLFEAT_REQUIRE(function, !std::isnan(minEigThreshold),
                    "minEigThreshold is NaN; use a number, such as 1e-4");
}

Spec::Spec(const char* function, Size winSize, int lastLevel, TermCriteria criteria,
           double minEigThreshold, bool normalized)
    : window(winSize), maxLevel(lastLevel), isNormalized(normalized)
{
    checkSettings(function, winSize, maxLevel, criteria, minEigThreshold);
    iterations =
        (criteria.type & TermCriteria::COUNT) != 0 ? std::clamp(criteria.maxCount, 0, 100) : 30;
    const double epsilon =
        (criteria.type & TermCriteria::EPS) != 0 ? std::clamp(criteria.epsilon, 0.0, 10.0) : 0.01;
    lastStep = epsilon * epsilon;
    leastEigenvalue = static_cast<float>(std::clamp<double>(minEigThreshold, -FLT_MAX, FLT_MAX));
}

int Spec::levelsFor(Size image) const
{
    int count = 1;
    while (count <= maxLevel && takes(image = pyramid::halved(image)))
        ++count;
    return count;
}

shared::FlowRules Spec::rules(int levels, bool hasGuesses) const
{
    return {reachOf(lastStep),
            levels - 1,
            iterations,
            leastEigenvalue,
            hasGuesses,
            static_cast<float>(lastStep),
            1 / static_cast<float>(window.area())};
}

shared::Reach reachOf(double square)
{
    if (square < 0)
        return {0, 0, 1, 0, 0};
    // The square of any normal float lies within these bounds.
    square = std::clamp(square, 0x1p-260, 0x1p260);
    int exponent = 0;
    const auto significand =
        static_cast<shared::Bits64>(std::ldexp(std::frexp(square, &exponent), DBL_MANT_DIG));
    // Up to half a ULP more still rounds to the limit; exactly half only if the limit is even.
    constexpr int spareBits = 8;
    constexpr double rounding = 8 * FLT_EPSILON;
    const auto toFloat = [](double value) {
        return static_cast<float>(std::min<double>(value, FLT_MAX));
    };
    return {((2 * significand + 1) << (spareBits - 1U)) - significand % 2,
            exponent - DBL_MANT_DIG - spareBits, 0, toFloat(square * (1 - rounding) - 4 * FLT_MIN),
            toFloat(square * (1 + rounding) + 4 * FLT_MIN)};
}

} // namespace cv::oclfeat::flow
