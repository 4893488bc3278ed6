// SPDX-License-Identifier: Apache-2.0
// The arithmetic of FLOW_NORMALIZED, for both paths; docs/tracking.md defines it. They supply only
// exact sums over windows: of the earlier image I, its Sobel gradients X and Y, and the later
// image J. A constant added to X or Y changes nothing.
//
// A *cell* is the square between four whole positions of the window in the later image. The steps
// at its corners are interpolated, so a step that stays in it reads no pixel.
#pragma once

#include "shared/covariance.h"
#include "shared/flow.h"

SHARED_BEGIN

enum { SUBPIXEL_BITS = 4, SUBPIXELS = 1 << SUBPIXEL_BITS };

// The indices of the sums over the earlier window, and of those over a later one.
enum { SUM_X, SUM_Y, SUM_I, SUM_XX, SUM_XY, SUM_YY, SUM_XI, SUM_YI, SUM_II, TEMPLATE_SUMS };
enum { SUM_XJ, SUM_YJ, SUM_J, SUM_JJ, CORNER_SUMS };

// Returns where the earlier window starts on one axis of a level, in subpixels. Above level 0 it
// lies on whole pixels, and inside the level or else in its middle, because a reflection moves
// against the scene.
SHARED_FUNCTION int templateStart(float origin, int level, int window, int length)
{
    if (level == 0)
        return nearestInt(origin * (float)SUBPIXELS);
    const int last = length - window - 1;
    const int start = nearestInt(origin) < last ? nearestInt(origin) : last;
    const int first = last > 0 ? 1 : (length - window) / 2;
    return (start > first ? start : first) * SUBPIXELS;
}

// What the steps need of the earlier window.
struct Template {
    Total sumX, sumY;
    float ownX, ownY; // The covariances of X and of Y with I, once I is normalised.
    float xx, xy, yy; // Turns a difference of such covariances into a step.
    float eigenvalue; // The smaller one of the gradients, in the unit of minEigThreshold.
};
SHARED_STRUCT(Template, 40);

// Returns false if the window has too little texture to be followed.
SHARED_FUNCTION bool makeTemplate(SHARED_LOCAL Template* t, const Total* sums, int pixels,
                                  FlowRules rules)
{
    const float unit = 0x1p-16F * rules.perPixel * rules.perPixel;
    const float xx = covarianceOf(pixels, sums[SUM_XX], sums[SUM_X], sums[SUM_X]) * unit;
    const float xy = covarianceOf(pixels, sums[SUM_XY], sums[SUM_X], sums[SUM_Y]) * unit;
    const float yy = covarianceOf(pixels, sums[SUM_YY], sums[SUM_Y], sums[SUM_Y]) * unit;
    const float variance = covarianceOf(pixels, sums[SUM_II], sums[SUM_I], sums[SUM_I]);
    const float normal = reciprocalRoot(variance);
    t->sumX = sums[SUM_X];
    t->sumY = sums[SUM_Y];
    t->ownX = covarianceOf(pixels, sums[SUM_XI], sums[SUM_X], sums[SUM_I]) * normal;
    t->ownY = covarianceOf(pixels, sums[SUM_YI], sums[SUM_Y], sums[SUM_I]) * normal;
    t->eigenvalue = 0.5F * (xx + yy - exactRoot((xx - yy) * (xx - yy) + 4 * xy * xy));

    const float determinant = xx * yy - xy * xy;
    const float root = reciprocalRoot(determinant > 0 ? determinant : 1);
    const float scale = 8 * unit * variance * normal * root * root; // Sobel's gain is 8.
    t->xx = yy * scale;
    t->xy = -xy * scale;
    t->yy = xx * scale;
    // This tests the eigenvalue without its root, which then only `err` waits for.
    const float least = rules.leastEigenvalue;
    return variance > 0 && determinant > 0 && xx >= least && yy >= least &&
           (xx - least) * (yy - least) >= xy * xy;
}

// The search on one level. Positions are the later window's, from the earlier one's first pixel.
struct Search {
    float x, y;
    float lastX, lastY; // The step before.
    float biasX, biasY; // What is taken off every step; see setBias.
    float cellX, cellY;
    float stepsX[4], stepsY[4]; // At the cell's corners, in raster order.
};
SHARED_STRUCT(Search, 64);

SHARED_FUNCTION void startSearch(Search* search, float x, float y)
{
    search->x = x;
    search->y = y;
    search->lastX = search->lastY = search->biasX = search->biasY = 0;
    search->cellX = search->cellY = NAN;
}

// Whether the cell serves the present position. It extrapolates a little, which saves a fifth of
// the cells.
SHARED_FUNCTION bool isInCell(const Search* search, int level)
{
    const float slack = level > 0 ? 0.5F : 0.0625F;
    const float x = search->x - search->cellX;
    const float y = search->y - search->cellY;
    return x >= -slack && x <= 1 + slack && y >= -slack && y <= 1 + slack;
}

// Sets the step that the sums over a later window ask for. Returns false if that window is flat.
SHARED_FUNCTION bool findStep(float* stepX, float* stepY, SHARED_LOCAL const Template* t,
                              const Total* sums, int pixels)
{
    const float variance = covarianceOf(pixels, sums[SUM_JJ], sums[SUM_J], sums[SUM_J]);
    const float normal = reciprocalRoot(variance);
    const float x = t->ownX - covarianceOf(pixels, sums[SUM_XJ], t->sumX, sums[SUM_J]) * normal;
    const float y = t->ownY - covarianceOf(pixels, sums[SUM_YJ], t->sumY, sums[SUM_J]) * normal;
    *stepX = t->xx * x + t->xy * y;
    *stepY = t->xy * x + t->yy * y;
    return variance > 0;
}

SHARED_FUNCTION float betweenCorners(const float* at, float x, float y)
{
    const float across = at[1] - at[0];
    return at[0] + x * across + y * (at[2] - at[0] + x * (at[3] - at[2] - across));
}

// Resampling lowers a window's contrast, so even the earlier image itself asks for a small step,
// which would add up to pixels in a slow motion. Given its cell, this makes that step 0.
SHARED_FUNCTION void setBias(Search* search, float x, float y)
{
    search->biasX = betweenCorners(search->stepsX, x, y);
    search->biasY = betweenCorners(search->stepsY, x, y);
}

// Takes a step, and returns whether it ends the level. A step that undoes the last one is halved,
// and one that goes on by over half of it is doubled.
SHARED_FUNCTION bool takeStep(Search* search, int level, FlowRules rules)
{
    const float inX = search->x - search->cellX;
    const float inY = search->y - search->cellY;
    const float x = betweenCorners(search->stepsX, inX, inY) - search->biasX;
    const float y = betweenCorners(search->stepsY, inX, inY) - search->biasY;
    const float lastX = search->lastX;
    const float lastY = search->lastY;
    const float limit = level > 0 ? 25 * rules.epsilonSquared : rules.epsilonSquared;
    const bool isShort = x * x + y * y <= limit;
    const bool swings = (x + lastX) * (x + lastX) + (y + lastY) * (y + lastY) <= limit;
    const bool creeps = x * lastX + y * lastY > 0.5F * (lastX * lastX + lastY * lastY);
    const float factor = isShort ? 1.0F : swings ? 0.5F : creeps ? 2.0F : 1.0F;
    search->x += factor * x;
    search->y += factor * y;
    search->lastX = x;
    search->lastY = y;
    return isShort || swings;
}

// `err` is the mean of |gain * J + offset - RESIDUAL_ONE * I|, which has an exact sum.
enum { RESIDUAL_ONE = 1024 };

struct Exposure {
    int gain, offset;
};
SHARED_STRUCT(Exposure, 8);

// Returns what gives J the contrast and the mean of I. Each array has a sum, and then that of the
// squares.
SHARED_FUNCTION Exposure exposureBetween(const Total* ofI, const Total* ofJ, int pixels,
                                         FlowRules rules)
{
    const float variance = covarianceOf(pixels, ofI[1], ofI[0], ofI[0]);
    const float ratio = variance * reciprocalRoot(variance) *
                        reciprocalRoot(covarianceOf(pixels, ofJ[1], ofJ[0], ofJ[0]));
    const int gain = nearestInt((ratio < 64 ? ratio : 64) * (float)RESIDUAL_ONE);
    const float offset = (float)((int)RESIDUAL_ONE * ofI[0] - gain * ofJ[0]) * rules.perPixel;
    const Exposure exposure = {gain, nearestInt(offset)};
    return exposure;
}

SHARED_END
