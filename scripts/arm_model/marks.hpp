// SPDX-License-Identifier: Apache-2.0
// How the emulated program tells the plugin where a call starts and ends: it writes nothing to one
// of these file descriptors, which cannot be open.
#pragma once

constexpr int START_MARK = -77;
constexpr int END_MARK = -78;
