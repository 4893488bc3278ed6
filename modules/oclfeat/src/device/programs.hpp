// SPDX-License-Identifier: Apache-2.0
// The sources in opencl/, which the build embeds with their includes resolved.
#pragma once

#include <string>

namespace cv::oclfeat::programs {

struct Program {
    const char* name;
    const char* text;
};

/// Returns a text in which each kernel serves many cameras; see opencl/lib/rig.cl.
std::string forRig(std::string text);

extern const Program filter;
extern const Program filter_bytes;
extern const Program grey;
extern const Program histogram;
extern const Program response;
extern const Program sliding_response;
extern const Program sub_pixel;
extern const Program pyr_down;
extern const Program pyr_levels;
extern const Program byte_levels;
extern const Program resize;
extern const Program fast_score;
extern const Program fast_marks;
extern const Program suppress;
extern const Program peaks;
extern const Program sort;
extern const Program space_out;
extern const Program join;
extern const Program grid_tracks;
extern const Program grid_select;
extern const Program grid_quotas;
extern const Program grid_ranks;
extern const Program grid_shares;
extern const Program grid_rounds;
extern const Program orb_find;
extern const Program orb_cuts;
extern const Program describe;
extern const Program hamming;
extern const Program flow_points;
extern const Program follow_tracks;
extern const Program match_stereo;

} // namespace cv::oclfeat::programs
