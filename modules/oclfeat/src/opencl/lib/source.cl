// SPDX-License-Identifier: Apache-2.0
// The type of the source image.

PARAMETER(SRC_DEPTH);
PARAMETER(SRC_CN); // Channels.

typedef TYPE_OF(SRC_DEPTH) Src;
#define SRC_BYTES BYTES_OF(SRC_DEPTH)
