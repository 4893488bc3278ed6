// SPDX-License-Identifier: Apache-2.0
// The names by which the generated binding code refers to this module's types.
#ifdef HAVE_OPENCV_OCLFEAT
using GridDetector_Params = cv::oclfeat::GridDetector::Params;
using vector_Shape = std::vector<cv::oclfeat::Shape>;
#endif
