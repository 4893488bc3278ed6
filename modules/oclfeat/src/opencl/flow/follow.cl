// SPDX-License-Identifier: Apache-2.0
// Pyramidal Lucas-Kanade for one point, by one group. Every work-item computes the same positions,
// so all take the same branches. Each kind defines the types Run and Sums, and:
//
// follow(from, to, start, guess, rules, runs, sums), which tracks a point through all levels, and
// residualOf(flow, from, to, start, rules, runs, sums), which then returns its `err`.
//
// The plain kind keeps its runs in the private array `runs`, and the normalised one in `sums`.

PARAMETER(NORMALIZED);

#if NORMALIZED
#include "flow/normalized.cl"
#else
#include "flow/plain.cl"
#endif
