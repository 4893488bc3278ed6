// SPDX-License-Identifier: Apache-2.0
// Slides any filter's window down a band of an image.
#pragma once

#include "cpu/rows.hpp"
#include "filters/linear_filter.hpp"

namespace cv::oclfeat::filters {
OCLFEAT_SIMD_BEGIN

/// It goes through copies of the rows with their border. read(reader, y, to) makes one, of up to
/// `room` elements if that is more. sum(rows, y) makes `step` rows of the result from y on, and may
/// be asked to pass the band's end.
template <typename Work, typename Read, typename Sum>
void slideOverCopies(const cpu::HostSource& source, const LinearFilter& filter, int cols,
                     Range band, int step, size_t room, const Read& read, const Sum& sum)
{
    // Each row is made a turn early, since a load is slow soon after stores that it straddles.
    const int height = filter.size.height + step;
    const cpu::RowReader reader(source, -filter.anchor.x, cols + filter.size.width - 1);
    cpu::RowRing<Work> copies(height, std::max(room, reader.inside.count + reader.outside.size()));
    AutoBuffer<Work*> rows(2 * height); // The ring twice over, so that any window is contiguous.
    for (int i = 0; i < height; ++i)
        rows[i] = rows[i + height] = copies[i];
    for (int y = band.start, next = y, top = 0; y < band.end; y += step) {
        for (; next < y + height; ++next, top = top + 1 == height ? 0 : top + 1)
            read(reader, next - filter.anchor.y, rows[top]);
        sum(&rows[top], y);
    }
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::filters
