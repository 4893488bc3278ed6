// SPDX-License-Identifier: Apache-2.0
// Two 16-bit numbers in a word.
//
// Four bytes of an image form such a pair without unpacking: every other pixel is the high byte of
// a number. Its neighbour is the low byte, which cannot change the order of unequal pixels.

PARAMETER(HAS_PAIRS); // pickInPairs is one instruction, so the kernel compares two pixels at once.
