// SPDX-License-Identifier: Apache-2.0
// BFMatcher: its checks, its sets and its forms of result.
#include "call/dispatch.hpp"
#include "call/offload.hpp"
#include "call/stored.hpp"
#include "matching/matching.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/oclfeat/limits.hpp>
#include <opencv2/oclfeat/matching.hpp>

#include <cmath>

namespace cv::oclfeat {
namespace {

using matching::Job;
using matching::Neighbour;
using matching::TrainSet;
using MatchLists = std::vector<std::vector<DMatch>>;

constexpr const char* MATCHER = "BFMatcher";

bool countsBits(int norm)
{
    return norm == NORM_HAMMING || norm == NORM_HAMMING2;
}

struct StoredMatcher {
    struct Settings {
        int normType;
        bool crossCheck;
    };
    static constexpr const char* NAME = MATCHER;

    static void check(const Settings& settings)
    {
        const int norm = settings.normType;
        OCLFEAT_REQUIRE(
            NAME, countsBits(norm) || norm == NORM_L1 || norm == NORM_L2 || norm == NORM_L2SQR,
            "normType is %d; use NORM_L1 (2), NORM_L2 (4), NORM_L2SQR (5), "
            "NORM_HAMMING (6) or NORM_HAMMING2 (7)",
            norm);
    }

    template <typename Some, typename Visit>
    static void forEachKey(Some& settings, Visit& visit)
    {
        visit("normType", settings.normType,
              ValueNames{nullptr, nullptr, "NORM_L1", nullptr, "NORM_L2", "NORM_L2SQR",
                         "NORM_HAMMING", "NORM_HAMMING2"});
        visit("crossCheck", settings.crossCheck);
    }
};

/// Returns the arrays of a vector, or a single array as a list of one. noArray() gives none.
std::vector<Input> arraysOf(const char* name, InputArrayOfArrays arrays)
{
    std::vector<Input> inputs;
    if (isImageList(arrays)) {
        for (int i = 0; i < static_cast<int>(arrays.total()); ++i)
            inputs.emplace_back(arrays, i);
    } else if (arrays.kind() != _InputArray::NONE) {
        OCLFEAT_REQUIRE(MATCHER, arrays.isMat() || arrays.isUMat() || arrays.isMatx(),
                        "%s is not a matrix; give a Mat, a UMat or a vector of them", name);
        inputs.emplace_back(arrays);
    }
    return inputs;
}

/// Merges the base class's two collections. They have equal lengths, and each set is in only one.
std::vector<Input> setsOf(const std::vector<Mat>& onHost, const std::vector<UMat>& onDevice)
{
    std::vector<Input> sets;
    sets.reserve(onHost.size());
    for (size_t i = 0; i < onHost.size(); ++i)
        sets.push_back(onDevice[i].empty() ? Input(onHost[i]) : Input(onDevice[i]));
    return sets;
}

/// The parameters of one matching call.
struct Question {
    int norm;
    bool isMutual;
    int most;
    float bound = FLT_MAX;
};

/// Checks the train sets and their masks, and returns the sets that are not empty.
std::vector<TrainSet> checkedSets(InputArray query, const std::vector<Input>& sets,
                                  std::vector<Input> masks)
{
    if (masks.empty() || (masks.size() == 1 && masks.front().empty()))
        masks.assign(sets.size(), Input(noArray()));
    OCLFEAT_REQUIRE(MATCHER, masks.size() == sets.size(),
                    "there are %zu masks; give none, or one for each of the %zu train sets",
                    masks.size(), sets.size());
    std::vector<TrainSet> checked;
    int rows = 0;
    for (size_t i = 0; i < sets.size(); ++i) {
        if (sets[i].empty())
            continue;
        checkMatrix(MATCHER, "a train set", sets[i].array());
        const Size size = sets[i].size();
        OCLFEAT_REQUIRE(MATCHER, sets[i].type() == query.type() && size.width == query.cols(),
                        "train set %zu has rows of %d %s; give it the query's, %d %s", i,
                        size.width, typeToString(sets[i].type()).c_str(), query.cols(),
                        typeToString(query.type()).c_str());
        const Input& mask = masks[i];
        if (!mask.empty())
            checkMatrix(MATCHER, "a mask", mask.array());
        OCLFEAT_REQUIRE(
            MATCHER,
            mask.empty() ||
                (mask.type() == CV_8UC1 && mask.size() == Size(size.height, query.rows())),
            "mask %zu has %d rows of %d %s; give CV_8UC1 with a row for each of the %d queries and "
            "a column for each of the %d train rows",
            i, mask.size().height, mask.size().width, typeToString(mask.type()).c_str(),
            query.rows(), size.height);
        OCLFEAT_REQUIRE(MATCHER, size.height <= INT_MAX - rows,
                        "the train sets have over %d rows; match them in parts", INT_MAX);
        checked.push_back({sets[i], mask, static_cast<int>(i), rows});
        rows += size.height;
    }
    return checked;
}

JobSize sizeOf(const Job& job)
{
    JobSize size{rates::MATCHING, 0,
                 static_cast<double>(job.query.extent().pixels()) * job.trainRows()};
    size.addUpload(job.query);
    for (const TrainSet& set : job.sets) {
        size.addUpload(set.rows);
        size.addUpload(set.mask);
    }
    return size;
}

/// Runs a whole call in its constructor; deliver() then converts the result to the caller's form.
class Answer {
public:
    Answer(Question question, InputArray query, const std::vector<Input>& sets,
           InputArrayOfArrays masks)
    {
        CV_TRACE_FUNCTION();
        Call call(MATCHER);
        checkRange(MATCHER, "k", question.most, 1, INT_MAX);
        OCLFEAT_REQUIRE(MATCHER, !question.isMutual || question.most == 1,
                        "k is %d; with crossCheck use 1", question.most);
        if (query.empty() || sets.empty()) {
            Call::skip("there is nothing to match");
            return;
        }
        checkMatrix(MATCHER, "the query", query);
        checkRange(MATCHER, "the query's width", query.cols(), 1, MAX_IMAGE_SIDE);
        if (countsBits(question.norm))
            checkGrey(MATCHER, "the query", query, {CV_8U});
        else
            checkGrey(MATCHER, "the query", query, {CV_8U, CV_32F});
        Job job{Input(query),   checkedSets(query, sets, arraysOf("the mask", masks)),
                question.norm,  question.most,
                question.bound, question.isMutual};
        if (job.sets.empty()) {
            found_.ends.resize(job.queries());
            Call::skip("there is nothing to match");
            return;
        }
        const bool hasUMat =
            query.isUMat() || std::any_of(job.sets.begin(), job.sets.end(),
                                          [](const TrainSet& set) { return set.rows.umat(); });
        const JobSize size = sizeOf(job);
        call.dispatch(
            hasUMat, [&] { found_ = searchOnDevice(job); }, [&] { found_ = searchOnCpu(job); },
            &size);
        sets_ = std::move(job.sets);
    }

    void deliver(std::vector<DMatch>& matches) const
    {
        matches.resize(found_.all.size());
        for (size_t query = 0; query < found_.ends.size(); ++query)
            fill(query, matches.data() + beginOf(query));
    }

    /// Reuses the lists that `matches` already has, which saves allocating them.
    void deliver(MatchLists& matches, bool isCompact) const
    {
        matches.resize(found_.ends.size());
        size_t lists = 0;
        for (size_t query = 0; query < found_.ends.size(); ++query) {
            const size_t count = found_.ends[query] - beginOf(query);
            if (count == 0 && isCompact)
                continue;
            matches[lists].resize(count);
            fill(query, matches[lists++].data());
        }
        matches.resize(lists);
    }

private:
    size_t beginOf(size_t query) const { return query == 0 ? 0 : found_.ends[query - 1]; }

    void fill(size_t query, DMatch* matches) const
    {
        for (size_t i = beginOf(query); i < found_.ends[query]; ++i) {
            const Neighbour neighbour = found_.all[i];
            const TrainSet& set =
                std::partition_point(sets_.begin() + 1, sets_.end(), [&](const TrainSet& other) {
                    return other.firstRow <= neighbour.row;
                })[-1];
            *matches++ = {static_cast<int>(query), neighbour.row - set.firstRow, set.image,
                          neighbour.distance};
        }
    }

    std::vector<TrainSet> sets_;
    matching::Neighbours found_;
};

} // namespace

BFMatcher::BFMatcher(int norm, bool isMutual) : cv::BFMatcher(norm, isMutual)
{
    StoredMatcher::check({norm, isMutual});
}

Ptr<BFMatcher> BFMatcher::create(int norm, bool isMutual)
{
    return makePtr<BFMatcher>(norm, isMutual);
}

void BFMatcher::match(InputArray queryDescriptors, InputArray trainDescriptors,
                      std::vector<DMatch>& matches, InputArray mask) const
{
    Answer({normType, crossCheck, 1}, queryDescriptors, arraysOf("the train set", trainDescriptors),
           mask)
        .deliver(matches);
}

void BFMatcher::match(InputArray queryDescriptors, std::vector<DMatch>& matches,
                      InputArrayOfArrays masks)
{
    Answer({normType, crossCheck, 1}, queryDescriptors,
           setsOf(trainDescCollection, utrainDescCollection), masks)
        .deliver(matches);
}

void BFMatcher::knnMatch(InputArray queryDescriptors, InputArray trainDescriptors,
                         MatchLists& matches, int k, InputArray mask, bool compactResult) const
{
    Answer({normType, crossCheck, k}, queryDescriptors, arraysOf("the train set", trainDescriptors),
           mask)
        .deliver(matches, compactResult);
}

void BFMatcher::knnMatch(InputArray queryDescriptors, MatchLists& matches, int k,
                         InputArrayOfArrays masks, bool compactResult)
{
    Answer({normType, crossCheck, k}, queryDescriptors,
           setsOf(trainDescCollection, utrainDescCollection), masks)
        .deliver(matches, compactResult);
}

void BFMatcher::knnMatchImpl(InputArray queryDescriptors, MatchLists& matches, int k,
                             InputArrayOfArrays masks, bool compactResult)
{
    knnMatch(queryDescriptors, matches, k, masks, compactResult);
}

void BFMatcher::radiusMatchImpl(InputArray queryDescriptors, MatchLists& matches, float maxDistance,
                                InputArrayOfArrays masks, bool compactResult)
{
    Answer({normType, false, INT_MAX, std::nextafter(maxDistance, HUGE_VALF)}, queryDescriptors,
           setsOf(trainDescCollection, utrainDescCollection), masks)
        .deliver(matches, compactResult);
}

void BFMatcher::add(InputArrayOfArrays descriptors)
{
    for (const Input& set : arraysOf("the train set", descriptors)) {
        // A Matx's Mat does not own its values.
        trainDescCollection.push_back(set.umat()             ? Mat()
                                      : descriptors.isMatx() ? set.host().clone()
                                                             : set.host());
        utrainDescCollection.push_back(set.umat() ? *set.umat() : UMat());
    }
}

void BFMatcher::clear()
{
    // Freeing a set may wait for Python, and a child that is forked meanwhile must find none.
    const std::vector<Mat> onHost = std::move(trainDescCollection);
    const std::vector<UMat> onDevice = std::move(utrainDescCollection);
}

Ptr<DescriptorMatcher> BFMatcher::clone(bool emptyTrainData) const
{
    const Ptr<BFMatcher> copy = create(normType, crossCheck);
    for (size_t i = 0; !emptyTrainData && i < trainDescCollection.size(); ++i) {
        copy->trainDescCollection.push_back(trainDescCollection[i].clone());
        copy->utrainDescCollection.push_back(utrainDescCollection[i].clone());
    }
    return copy;
}

void BFMatcher::read(const FileNode& node)
{
    StoredMatcher::Settings settings{normType, crossCheck};
    readStored<StoredMatcher>(node, settings);
    StoredMatcher::check(settings);
    normType = settings.normType;
    crossCheck = settings.crossCheck;
}

void BFMatcher::write(FileStorage& storage) const
{
    writeFormat(storage);
    storage << "name" << getDefaultName();
    writeMap<StoredMatcher>(storage, {normType, crossCheck});
}

void BFMatcher::save(const String& filename) const
{
    writeSettings(*this, filename, getDefaultName());
}

String BFMatcher::getDefaultName() const
{
    return storedName<StoredMatcher>();
}

} // namespace cv::oclfeat
