// SPDX-License-Identifier: Apache-2.0
// Prints the length and a hash of the CPU's result for each exact entry of the catalogue, on pairs
// of binary PGM files, so that two processors can be compared.
#include "catalogue/catalogue.hpp"
#include "catalogue/pgm.hpp"

#include <iostream>
#include <string_view>

namespace {

using namespace catalogue;

void printResults(const Operation& operation, const cv::Mat& first, const cv::Mat& second)
{
    cv::RNG rng(1);
    Frame<cv::Mat> frame(
        operation, operation.inputsFrom(sourceImage(first, first.size(), operation.type),
                                        sourceImage(second, first.size(), operation.type), rng));
    for (int call = 0; call < (operation.isTracker ? 4 : 1); ++call) {
        frame.run(operation.ours);
        const cv::Mat numbers = numbersOf(frame.results());
        CV_Assert(numbers.rows > 1);
        const std::string_view bytes(numbers.ptr<char>(), numbers.total() * numbers.elemSize());
        std::cout << operation.set << ' ' << operation << ' ' << numbers.rows << ' '
                  << std::hash<std::string_view>()(bytes) << '\n';
        std::swap(frame.inputs[0], frame.inputs[1]);
    }
}

} // namespace

int main(int argc, char** argv) // NOLINT(bugprone-exception-escape): a failure may just abort
{
    // Deeper pictures would come from a conversion in floats, which is OpenCV's and not ours.
    for (int n = 1; n + 1 < argc; n += 2)
        for (const Operation& operation : operations())
            if (operation.exactness != Exactness::none && CV_MAT_DEPTH(operation.type) == CV_8U)
                printResults(operation, readPgm(argv[n]), readPgm(argv[n + 1]));
}
