// SPDX-License-Identifier: Apache-2.0
#include "test_precomp.hpp"

#include "support/session.hpp"

CV_TEST_MAIN("oclfeat", beginSession(argv[0]))
