// SPDX-License-Identifier: Apache-2.0
#include "catalogue.hpp"

#include <opencv2/core/check.hpp>

namespace catalogue {

using namespace cv;

void Table::add(const std::string& set, std::vector<Operation> entries)
{
    for (Operation& operation : entries)
        operations.emplace_back(std::move(operation)).set = set;
}

std::vector<Operation> operations()
{
    Table table;
    addImageOperations(table);
    addListOperations(table);
    addPointOperations(table);
    return std::move(table.operations);
}

std::string typeName(int type)
{
    const std::string depth = std::string(depthToString(CV_MAT_DEPTH(type))).substr(3);
    return CV_MAT_CN(type) == 1 ? depth : text(depth, "C", CV_MAT_CN(type));
}

Operation entry(const std::string& name, int type, Exactness exactness, const std::string& family)
{
    Operation operation;
    operation.name = name + "/" + typeName(type);
    operation.type = type;
    operation.exactness = exactness;
    operation.family = family;
    return operation;
}

Operation checked(Operation operation)
{
    CV_Assert(!operation.readsParent && !operation.takesPair && !operation.isTracker);
    operation.isChecked = true;
    return operation;
}

Operation costing(Operation operation, Cost cost)
{
    operation.cost = cost;
    return operation;
}

Operation preparing(Operation operation, const std::string& suffix,
                    const std::function<void(Inputs&, RNG&)>& step)
{
    operation.name += suffix.empty() ? "" : "/" + suffix;
    operation.prepare = [earlier = operation.prepare, step](Inputs& in, RNG& rng) {
        if (earlier)
            earlier(in, rng);
        step(in, rng);
    };
    return operation;
}

void makeNoise(Inputs& in, RNG& rng)
{
    in.src = noise(rng, in.src.size(), CV_8UC1);
}

void makeRoom(Inputs& in, RNG& rng)
{
    if (std::min(in.src.cols, in.src.rows) < 7)
        in.src = scene(rng, in.src.size() + Size(6, 6));
}

std::vector<Operation> misaligned(const Operation& operation)
{
    const auto widen = [](Inputs& in, RNG&) {
        copyMakeBorder(in.src.clone(), in.src, 0, 0, 0, 1 - in.src.cols % 2, BORDER_REFLECT);
    };
    return {preparing(operation, "odd", widen),
            preparing(operation, "roi", [](Inputs& in, RNG&) { in.src = asUnalignedRoi(in.src); })};
}

} // namespace catalogue
