// SPDX-License-Identifier: Apache-2.0
// Plain Lucas-Kanade, with OpenCV's bits. flow/plain_cpu_simd.cpp rounds in the same steps.
#include "flow/reach.cl"
#include "flow/sums.cl"

#define SUM_SCALE 0x1p-20f

// The gradients' covariance.
typedef struct {
    float xx, xy, yy;
} Tensor;

INLINE Tensor loadWindow(Run* runs, Level earlier, float2 origin, __local Sums* sums)
{
    const Placement placement = placementAt(origin);
    FOR_EACH_RUN (n, place, placement) {
        Run* run = &runs[n];
        loadEarlier(run, parkedAt(sums, place), place, earlier, placement);
        if (FEW_REGISTERS) // Recomputed, so that it is not held.
            place = placeOfRun(n, workItem(placement.weights.y));
        fetch(run->dx, parkedAt(sums, place), DXS);
        storeProducts(sums, 0, place, run->dx, run->dx, false);
        fetch(run->dy, parkedAt(sums, place), DYS);
        storeProducts(sums, 1, place, run->dx, run->dy, false);
        storeProducts(sums, 2, place, run->dy, run->dy, false);
    }
    addChains(sums, 3, false);
    const Tensor tensor = {totalOf(sums, 0) * SUM_SCALE, totalOf(sums, 1) * SUM_SCALE,
                           totalOf(sums, 2) * SUM_SCALE};
    return tensor;
}

INLINE float eigenvaluePerPixel(Tensor t)
{
    const float spread = exactRoot((t.xx - t.yy) * (t.xx - t.yy) + 4 * t.xy * t.xy);
    return exactQuotient(t.yy + t.xx - spread, 2 * WINDOW_PIXELS);
}

// Sums the differences times the gradients. `held` is the pixel that the runs were last loaded for.
INLINE float2 mismatchAt(Run* runs, int2* held, Level later, float2 origin, __local Sums* sums)
{
    const Placement placement = placementAt(origin);
    const bool hasMoved = placement.pixel.x != held->x || placement.pixel.y != held->y;
    *held = placement.pixel;
    FOR_EACH_RUN (n, place, placement) {
        Run* run = &runs[n];
        if (hasMoved || FEW_REGISTERS)
            loadRows(run, place, later, placement);
        fetch(run->value, parkedAt(sums, place), VALUES);
        int changes[FLOW_RUN];
        UNROLL
        for (int c = 0; c < FLOW_RUN; ++c)
            changes[c] = changeAt(run, c, placement);
        fetch(run->dx, parkedAt(sums, place), DXS);
        storeProducts(sums, 0, place, changes, run->dx, true);
        fetch(run->dy, parkedAt(sums, place), DYS);
        storeProducts(sums, 1, place, changes, run->dy, true);
    }
    addChains(sums, 2, true);
    return (float2)(totalOf(sums, 0), totalOf(sums, 1)) * SUM_SCALE;
}

// Iterates `at` to where the window fits the later image. Returns false if it leaves the level.
INLINE bool descend(float2* at, Run* runs, Tensor t, float determinant, Level later,
                    FlowRules rules, __local Sums* sums)
{
    const float inverse = exactQuotient(1, determinant);
    float2 origin = *at - windowCentre(), last = NAN;
    int2 held = INT_MIN;
    bool hasSettled = false;
    int step = 0;
    for (; step < rules.iterations && !hasSettled && touches(origin, later); ++step) {
        const float2 b = mismatchAt(runs, &held, later, origin, sums);
        const float2 move = (float2)(t.xy * b.y - t.yy * b.x, t.xy * b.x - t.xx * b.y) * inverse;
        origin += move;
        const bool isShort = isWithin(move, rules.lastStep);
        const bool swings = fabs(move.x + last.x) <= 0.01f && fabs(move.y + last.y) <= 0.01f;
        *at = origin + windowCentre();
        if (swings && !isShort)
            *at -= move * 0.5f;
        hasSettled = isShort || swings;
        last = move;
    }
    return hasSettled || step == rules.iterations;
}

// Tracks one point through all levels. If it is found, `runs` still hold its window of level 0.
INLINE Flow follow(Pyramid from, Pyramid to, float2 start, float2 guess, FlowRules rules, Run* runs,
                   __local Sums* sums)
{
    Flow flow = {onLevel(guess, rules.topLevel), false, 0};
    for (int level = rules.topLevel; level >= 0; --level) {
        const Level earlier = levelOf(from, level);
        const float2 origin = onLevel(start, level) - windowCentre();
        flow.isFound = false;
        flow.eigenvalue = 0;
        if (touches(origin, earlier)) {
            const Tensor t = loadWindow(runs, earlier, origin, sums);
            const float determinant = t.xx * t.yy - t.xy * t.xy;
            flow.eigenvalue = eigenvaluePerPixel(t);
            if (flow.eigenvalue >= rules.leastEigenvalue && determinant >= FLT_EPSILON)
                flow.isFound =
                    descend(&flow.at, runs, t, determinant, levelOf(to, level), rules, sums);
        }
        flow.at *= level > 0 ? 2.0f : 1.0f;
    }
    flow.isFound = flow.isFound && isfinite(flow.at.x) && isfinite(flow.at.y);
    return flow;
}

// Returns the mean absolute difference in grey levels. Its sum is exact in any order.
INLINE float residualAt(Run* runs, Level later, float2 origin, __local Sums* sums)
{
    const Placement placement = placementAt(origin);
    FOR_EACH_RUN (n, place, placement) {
        loadRows(&runs[n], place, later, placement);
        fetch(runs[n].value, parkedAt(sums, place), VALUES);
        int sizes[FLOW_RUN];
        UNROLL
        for (int c = 0; c < FLOW_RUN; ++c)
            sizes[c] = abs(changeAt(&runs[n], c, placement));
        storeTerms(sums, 0, place, sizes, true);
    }
    addChains(sums, 1, true);
    return exactQuotient(totalOf(sums, 0), WINDOW_PIXELS << FLOW_VALUE_BITS);
}

// As in OpenCV, this loses a point whose last step took its window out of the image.
INLINE float residualOf(Flow* flow, Pyramid from, Pyramid to, float2 start, FlowRules rules,
                        Run* runs, __local Sums* sums)
{
    const float2 origin = flow->at - windowCentre();
    flow->isFound = flow->isFound && touches(origin, levelOf(to, 0));
    return flow->isFound ? residualAt(runs, levelOf(to, 0), origin, sums) : 0;
}
