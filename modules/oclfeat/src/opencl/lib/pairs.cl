// SPDX-License-Identifier: Apache-2.0
// Two 16-bit numbers in a word.
//
// Every other byte of an image makes such a pair as it lies, in the high halves. The low halves are
// then its neighbours, which change no order between unequal pixels.

PARAMETER(HAS_PAIRS); // pickInPairs is one instruction, so the kernel compares two pixels at once.
