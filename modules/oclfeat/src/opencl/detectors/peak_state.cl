// SPDX-License-Identifier: Apache-2.0
// What goodFeaturesToTrack's kernels pass on to each other. The host knows only its size.

// Positive floats order as their bits do; the top bits are a logarithmic histogram's bin.
#define BIN_SHIFT 20
#define BINS 2048

typedef struct {
    uint best;     // Bits of the highest response inside the mask.
    int gathered;  // Keys that gatherPeaks wrote.
    int eligible;  // At least the number of peaks above the quality level.
    int isPartial; // Some of those did not fit.
    int histogram[BINS];
} PeakState;
