// SPDX-License-Identifier: Apache-2.0
// Tests that need a process of their own: the program runs itself again for that one test, or
// forks.
#pragma once

#include <functional>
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

//! Runs the checks in a child of fork(), which must end without hanging.
void expectInFork(const std::function<void()>& checks);

} // namespace opencv_test
