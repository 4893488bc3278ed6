// SPDX-License-Identifier: Apache-2.0
#include "../test_precomp.hpp"

namespace opencv_test {
namespace {

Inputs randomInputs(const Operation& op, Size size)
{
    const Mat view = sourceImage(scene(rng, size), size, op.type);
    return op.inputsFrom(view, moved(view, {1, 1}), rng);
}

} // namespace

Job::Job(const Operation& op, const Inputs& given)
    : operation(op), inputs(given), name(text(op, " ", op.arguments)), source(given.src),
      answer(op.answerFor(given))
{
}

Job::Job(const Operation& op, Size size) : Job(op, randomInputs(op, size)) {}

Placed Job::start(InputArray src, Memory to) const
{
    Placed image(Mat(), to);
    std::vector<Mat> onHost(operation.outputs);
    std::vector<UMat> onDevice(operation.outputs);
    const _InputOutputArray dst = operation.outputs == 1 ? image.array()
                                  : to == Memory::Host   ? _InputOutputArray(onHost)
                                                         : onDevice;
    State state;
    operation.ours({src, inputs.second, inputs.points, dst, state});
    return operation.dstType >= 0 ? image : Placed(numbersOf(resultsOf(dst, state)), Memory::Host);
}

AssertionResult Job::isRight(InputArray src, Memory to) const
{
    return meets(answer, start(src, to).pixels()) << " (" << name << ")";
}

AssertionResult Job::isRightBy(Memory path, InputArray src, Memory to) const
{
    const AssertionResult right = src.empty() ? isRight(uploaded(source), to) : isRight(src, to);
    return right ? ranIn(path) << " (" << name << ")" : right;
}

std::vector<Operation> checkedOperations()
{
    std::vector<Operation> chosen;
    for (const Operation& op : operations())
        if (op.isChecked)
            chosen.push_back(op);
    return chosen;
}

std::vector<Job> allJobs(Size size)
{
    std::vector<Job> jobs;
    for (Operation& op : checkedOperations())
        jobs.emplace_back(op, size);
    for (const Variant& variant : coreVariants()) {
        Operation op = variant.draw(rng, size, Anchors::Centred);
        while (op.readsParent)
            op = variant.draw(rng, size, Anchors::Centred);
        op.name = variant.name;
        jobs.emplace_back(op, Inputs{noise(rng, size, op.type), noise(rng, size, op.type)});
    }
    return jobs;
}

AssertionResult areRightWhenQueued(const std::vector<Job>& jobs, size_t times)
{
    std::vector<std::pair<const Job*, Placed>> results;
    for (size_t n = 0; n < times * jobs.size(); ++n) {
        const Job& job = jobs[n % jobs.size()];
        results.emplace_back(&job, job.start(uploaded(job.source), Memory::Device));
        if (!ranOnDevice())
            return ranOnDevice() << " (" << job.name << ")";
        uploaded(Mat::zeros(job.source.size(), job.source.type()));
    }
    for (const auto& [job, result] : results)
        if (AssertionResult right = meets(job->answer, result.pixels()); !right)
            return right << " (" << job->name << ")";
    return testing::AssertionSuccess();
}

void expectFallback(const Job& job, const UMat& src)
{
    EXPECT_TRUE(job.isRightOnCpu(src));
    const StrictScope strict;
    EXPECT_THROW(job.start(src, Memory::Device), cv::Exception) << job.name;
    EXPECT_EQ(oclfeat::BACKEND_NONE, oclfeat::lastBackend());
}

void expectRepeats(const Operation& op, const Mat& image, int runs)
{
    Frame<Mat> onCpu(op, {image});
    Frame<UMat> onDevice(op, {image});
    onCpu.run(op.ours);
    const Mat expected = numbersOf(onCpu.results());
    for (int run = 0; run < runs; ++run) {
        onDevice.state->wipe();
        onDevice.outputs[0].release();
        onDevice.run(op.ours);
        ASSERT_TRUE(ranOnDevice());
        ASSERT_TRUE(sameBits(expected, numbersOf(onDevice.results()))) << op << ", run " << run;
    }
}

Mat resultOf(const Operation& op, const Mat& image, Memory memory)
{
    Mat result = op.resultIn(memory, Placed(image, memory).array());
    EXPECT_TRUE(ranIn(memory)) << op;
    return result;
}

void expectStockBits(const Operation& op, const Mat& image)
{
    Frame<Mat> stock(op, {image});
    stock.run(op.stock);
    for (const Memory memory : pathsAtHand())
        EXPECT_TRUE(sameBits(stock.outputs[0], resultOf(op, image, memory)))
            << op << ", " << op.arguments << ", " << image.size() << " " << memory;
}

} // namespace opencv_test
