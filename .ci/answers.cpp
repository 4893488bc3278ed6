// SPDX-License-Identifier: Apache-2.0
// Prints the length and a hash of the CPU's result for each exact entry of the catalogue, on pairs
// of binary PGM files, so that two processors can be compared.
#include "catalogue/catalogue.hpp"

#include <fstream>
#include <iostream>
#include <string_view>

namespace {

using namespace catalogue;

// Not by imgcodecs, which would need a hundred more libraries on the other processor.
cv::Mat readPicture(const char* path)
{
    std::ifstream file(path, std::ios::binary);
    std::string kind;
    cv::Size size;
    int white = 0;
    (file >> kind >> size.width >> size.height >> white).ignore();
    CV_Assert(file && kind == "P5" && white == 255);
    cv::Mat picture(size, CV_8UC1);
    CV_Assert(file.read(picture.ptr<char>(), size.area()));
    return picture;
}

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
                printResults(operation, readPicture(argv[n]), readPicture(argv[n + 1]));
}
