// SPDX-License-Identifier: Apache-2.0
// Tests that need a process of their own: the program runs itself again for that one test.
#pragma once

#include <map>
#include <string>

namespace opencv_test {

//! Whether runInChild started this process.
bool inChild();

//! Runs the current test again with these variables set, and fails unless it passes and the process
//! exits cleanly. Returns what it printed.
std::string runInChild(const std::map<std::string, std::string>& environment = {});

//! For a test whose body needs a process of its own: true in the child, and false after running it.
inline bool isInOwnProcess(const std::map<std::string, std::string>& environment = {})
{
    if (!inChild())
        runInChild(environment);
    return inChild();
}

} // namespace opencv_test
