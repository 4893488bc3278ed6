// SPDX-License-Identifier: Apache-2.0
// oclfeat::BFMatcher against all pairs, and against cv::BFMatcher where that works.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

struct Problem {
    bool suitsDevice() const { return norm == NORM_HAMMING && k <= 2 && query.cols <= 256; }

    Mat query;
    std::vector<Mat> sets;
    std::vector<Mat> masks{};
    int k = 2;
    bool crossCheck = false;
    int norm = NORM_HAMMING;
};

MatchLists compacted(MatchLists lists)
{
    lists.erase(std::remove_if(lists.begin(), lists.end(),
                               [](const std::vector<DMatch>& list) { return list.empty(); }),
                lists.end());
    return lists;
}

MatchLists singly(const std::vector<DMatch>& matches)
{
    MatchLists lists;
    for (const DMatch& match : matches)
        lists.push_back({match});
    return lists;
}

//! `Class` decides whose methods are called: ours, or OpenCV's that lead to the same search.
template <typename Class>
void expectThrough(const Problem& p, Memory memory, const MatchLists& expected)
{
    const Ptr<Class> matcher = oclfeat::BFMatcher::create(p.norm, p.crossCheck);
    const Memory path = p.suitsDevice() ? memory : Memory::Host;
    const bool isCompact = oneIn(rng, 2);
    Placed query = placedInNoise(rng, p.query, memory);
    std::vector<Placed> sets;
    for (const Mat& set : p.sets)
        matcher->add(
            sets.emplace_back(placedInNoise(rng, set, pick(rng, {Memory::Host, memory}))).array());
    MatchLists lists(3, {DMatch()});
    matcher->knnMatch(query.array(), lists, p.k, p.masks, isCompact);
    EXPECT_TRUE(sameList(isCompact ? compacted(expected) : expected, lists));
    EXPECT_TRUE(ranIn(path));

    std::vector<DMatch> matches(3);
    if (p.k == 1) {
        matcher->match(query.array(), matches, p.masks);
        EXPECT_TRUE(sameList(compacted(expected), singly(matches)));
    }
    if (p.sets.size() > 1)
        return;
    Placed mask = placedInNoise(rng, p.masks.empty() ? Mat() : p.masks[0], memory);
    matcher->knnMatch(query.array(), sets[0].array(), lists, p.k, mask.array());
    EXPECT_TRUE(sameList(expected, lists));
    EXPECT_TRUE(ranIn(path));
    if (p.k == 1) {
        matcher->match(query.array(), sets[0].array(), matches, mask.array());
        EXPECT_TRUE(sameList(compacted(expected), singly(matches)));
    }
}

void expectMatches(const Problem& p)
{
    SCOPED_TRACE(text("query ", p.query.size(), ", ", p.sets.size(), " sets from ",
                      p.sets[0].size(), ", ", p.masks.size(), " masks, k ", p.k, ", crossCheck ",
                      p.crossCheck, ", norm ", p.norm));
    const MatchLists expected =
        reference::nearest(p.query, p.sets, p.masks, p.norm, p.k, p.crossCheck);
    for (const Memory memory : pathsAtHand()) {
        SCOPED_TRACE(text(memory));
        if (oneIn(rng, 2))
            expectThrough<oclfeat::BFMatcher>(p, memory, expected);
        else
            expectThrough<DescriptorMatcher>(p, memory, expected);
    }
    const bool stockWorks = std::all_of(p.sets.begin(), p.sets.end(), [&](const Mat& set) {
        return set.rows >= p.k && set.rows < 1 << 18;
    });
    if (stockWorks && (!p.crossCheck || (p.sets.size() == 1 && p.masks.empty()))) {
        cv::BFMatcher stock(p.norm, p.crossCheck);
        stock.add(p.sets);
        MatchLists lists;
        stock.knnMatch(p.query, lists, p.k, p.masks);
        EXPECT_TRUE(sameList(lists, expected)) << "the definition against OpenCV";
    }
}

//! Half of them have so few set bits that most distances tie.
Problem randomProblem(int cols, int type)
{
    const bool ties = oneIn(rng, 2);
    const auto rows = [&](int count) {
        const Mat values = noise(rng, {cols, count}, type);
        return ties && type == CV_8UC1 ? Mat((values > 250) & 3) : values;
    };
    Problem p{rows(pick(rng, {1, 7, 9, 50, 130})), {}};
    const bool hasMasks = oneIn(rng, 2);
    for (int sets = pick(rng, {1, 1, 2, 4}); sets > 0; --sets) {
        const bool mayBeEmpty = !p.sets.empty() && oneIn(rng, 5);
        p.sets.push_back(mayBeEmpty ? Mat() : rows(pick(rng, {1, 2, 31, 80, 257, 700})));
        const Size size(p.sets.back().rows, p.query.rows);
        if (hasMasks)
            p.masks.push_back(size.empty() || oneIn(rng, 5)
                                  ? Mat()
                                  : Mat(noise(rng, size, CV_8UC1) - pick(rng, {9, 128, 253})));
    }
    p.crossCheck = oneIn(rng, 3);
    p.k = p.crossCheck ? 1 : rng.uniform(1, 3);
    return p;
}

using MatcherForm = ListFormTest;

TEST_P(MatcherForm, MeetsTheDefinition)
{
    for (int n = 0; hasCase(n, 80); ++n)
        expectMatches(randomProblem(pick(rng, {32, 32, 61}), CV_8UC1));
}

TEST_P(MatcherForm, TwoNearestWhereASetHasOneRow)
{
    const Mat query = noise(rng, {32, 20}, CV_8UC1);
    const Mat many = noise(rng, {32, 30}, CV_8UC1);
    const Mat one = query.row(4).clone();
    expectMatches({query, {one, many}});
    expectMatches({query, {many, one, many}});
    expectMatches({query, {one}});
}

TEST_P(MatcherForm, CrossCheckKeepsMutualMatchesOnly)
{
    const Mat fifty = noise(rng, {32, 50}, CV_8UC1);
    const Mat eighty = noise(rng, {32, 80}, CV_8UC1);
    const Mat mask = noise(rng, {80, 50}, CV_8UC1) > 128;
    expectMatches({fifty, {eighty}, {}, 1, true});
    expectMatches({eighty, {fifty}, {}, 1, true});
    expectMatches({fifty, {eighty}, {mask}, 1, true});
    expectMatches({eighty, {fifty}, {Mat(mask.t())}, 1, true});
}

TEST_P(MatcherForm, ASetOf262144Rows)
{
    const Mat train = noise(rng, {32, 1 << 18}, CV_8UC1);
    Mat query = noise(rng, {32, 2}, CV_8UC1);
    query.push_back(train.row(train.rows - 1));
    expectMatches({query, {train}});
}

INSTANTIATE_TEST_CASE_P(Oclfeat, MatcherForm, ValuesIn(bothForms));

TEST(Oclfeat_Matcher, TheShortestAndTheLongestDescriptors)
{
    for (const int cols : {1, 256, 257}) {
        expectMatches(randomProblem(cols, CV_8UC1));
        expectMatches({Mat::zeros(1, cols, CV_8UC1), {Mat(2, cols, CV_8UC1, Scalar(255))}});
    }
}

//! Rows are shorter than a vector, whole vectors, or end in a part of one.
Problem problemOfAnyNorm()
{
    const int norm = pick<int>(rng, {NORM_L1, NORM_L2, NORM_L2SQR, NORM_HAMMING, NORM_HAMMING2});
    Problem p = randomProblem(pick(rng, {1, 5, 15, 16, 17, 32, 61, 64, 131}),
                              norm < NORM_HAMMING && oneIn(rng, 2) ? CV_32FC1 : CV_8UC1);
    p.norm = norm;
    return p;
}

TEST(Oclfeat_MatcherOnCpu, TakesOtherNormsAndMoreNeighbours)
{
    for (int n = 0; hasCase(n, 120); ++n) {
        Problem p = problemOfAnyNorm();
        p.k = p.crossCheck ? 1 : pick(rng, {1, 2, 3, 7, 16, 17, 40, INT_MAX});
        expectMatches(p);
    }
}

TEST(Oclfeat_MatcherOnCpu, RadiusMatchIncludesTheRadius)
{
    for (int n = 0; hasCase(n, 60); ++n) {
        const Problem p = problemOfAnyNorm();
        MatchLists expected = reference::nearest(p.query, p.sets, p.masks, p.norm, INT_MAX, false);
        const std::vector<DMatch>& first = expected.front();
        const float met = first.empty() ? 2 : first[first.size() / 8].distance;
        const float radius = std::max(pick(rng, {met, met, met, 0.F, INFINITY}), 1e-6F);
        for (std::vector<DMatch>& list : expected)
            while (!list.empty() && list.back().distance > radius)
                list.pop_back();
        oclfeat::BFMatcher matcher(p.norm, p.crossCheck);
        matcher.add(p.sets);
        MatchLists lists;
        matcher.radiusMatch(uploaded(p.query), lists, radius, p.masks, n % 2 == 0);
        EXPECT_TRUE(sameList(n % 2 == 0 ? compacted(expected) : expected, lists));
        EXPECT_TRUE(ranOnCpu());
    }
}

// Each row has the same values in another order, so only OpenCV's rounding tells them apart.
TEST(Oclfeat_MatcherOnCpu, RanksSumsThatDifferOnlyInRounding)
{
    const Mat floats = noise(rng, {131, 1}, CV_32FC1);
    const Mat tiny = floats * 1e-23;
    const Mat bytes = noise(rng, {1500, 1}, CV_8UC1) | 128;
    for (const Mat& values : {floats, tiny, bytes}) {
        Mat train = repeat(values, 200, 1);
        for (int row = 0; row < train.rows; ++row)
            randShuffle(train.row(row), 1, &rng);
        const Mat query = Mat::zeros(values.size(), values.type());
        for (const int norm : {NORM_L1, NORM_L2, NORM_L2SQR})
            for (const int k : {1, 2, 9})
                expectMatches({query, {train}, {}, k, false, norm});
    }
}

TEST(Oclfeat_MatcherOnCpu, RowsThatAreNotFiniteMatchNothing)
{
    const Mat query = noise(rng, {20, 3}, CV_32FC1);
    Mat train = noise(rng, {20, 60}, CV_32FC1);
    Mat finite = Mat::ones(query.rows, train.rows, CV_8UC1);
    for (int row = 0; row < train.rows; row += 2) {
        train.at<float>(row, row % train.cols) = pick(rng, {NAN, -NAN, INFINITY, -INFINITY});
        finite.col(row) = 0;
    }
    for (const int norm : {NORM_L1, NORM_L2})
        for (const int k : {2, 60}) {
            MatchLists lists;
            oclfeat::BFMatcher(norm).knnMatch(query, train, lists, k);
            EXPECT_TRUE(
                sameList(reference::nearest(query, {train}, {finite}, norm, k, false), lists));
        }
}

// A byte cannot hold the count of 256 bits.
TEST(Oclfeat_MatcherOnCpu, RanksRowsThatDifferInNearlyEveryBit)
{
    for (const int cols : {32, 64, 1024, 1025}) {
        Mat train(70, cols, CV_8UC1, Scalar(255));
        for (int row = 3; row < train.rows; ++row)
            for (int n = rng.uniform(0, 3); n > 0; --n)
                train.at<uchar>(row, rng.uniform(0, cols)) = 254;
        for (const int k : {1, 2, 70})
            expectMatches({Mat::zeros(5, cols, CV_8UC1), {train}, {}, k});
    }
}

// More pairs than one launch takes.
TEST(Oclfeat_Matcher, ABillionPairs)
{
    applyTestTag(CV_TEST_TAG_LONG);
    const Mat train = noise(rng, {32, 33000}, CV_8UC1);
    Mat query;
    flip(train, query, 0);
    std::vector<DMatch> matches;
    oclfeat::releaseScratch();
    oclfeat::BFMatcher(NORM_HAMMING).match(uploaded(query), uploaded(train), matches);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_LT(oclfeat::scratchBytes(), 2 * query.total());
    ASSERT_EQ(33000U, matches.size());
    for (const DMatch& match : matches)
        ASSERT_EQ(train.rows - 1 - match.queryIdx, match.trainIdx);
}

TEST(Oclfeat_Matcher, NothingToMatchGivesNoMatches)
{
    const Mat rows = noise(rng, {32, 5}, CV_8UC1);
    for (const Memory memory : pathsAtHand())
        for (const bool crossCheck : {false, true}) {
            oclfeat::BFMatcher ours(NORM_HAMMING, crossCheck);
            const DescriptorMatcher& base = ours;
            Placed some(rows, memory);
            Placed none(Mat(), memory);
            MatchLists found(5, std::vector<DMatch>(1));
            ours.match(some.array(), none.array(), found[0]);
            base.match(some.array(), none.array(), found[1]);
            ours.match(some.array(), Mat(0, 32, CV_8UC1), found[2]);
            ours.match(none.array(), some.array(), found[3]);
            ours.match(some.array(), found[4]);
            EXPECT_TRUE(sameList(MatchLists(5), found));

            MatchLists lists(2, {DMatch()});
            base.knnMatch(some.array(), none.array(), lists, 1);
            EXPECT_TRUE(sameList(MatchLists(5), lists));
            ours.knnMatch(none.array(), some.array(), lists, 1);
            EXPECT_TRUE(lists.empty());
        }
}

TEST(Oclfeat_Matcher, ACloneOwnsItsSets)
{
    const Mat query = noise(rng, {32, 9}, CV_8UC1);
    Mat first = noise(rng, {32, 20}, CV_8UC1);
    UMat second = uploaded(query);
    oclfeat::BFMatcher matcher(NORM_HAMMING);
    matcher.add(std::vector<UMat>{second});
    matcher.add(first);
    const MatchLists expected =
        reference::nearest(query, {query, first}, {}, NORM_HAMMING, 2, false);
    const Ptr<DescriptorMatcher> copy = matcher.clone();
    EXPECT_TRUE(matcher.clone(true)->empty());
    first.setTo(0);
    second.setTo(0);
    matcher.clear();
    EXPECT_TRUE(matcher.empty());
    MatchLists lists;
    copy->knnMatch(query, lists, 2);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_TRUE(sameList(expected, lists));
}

TEST(Oclfeat_Matcher, RefusalsNameTheCauseAndChangeNothing)
{
    const UMat rows = uploaded(Mat::ones(4, 32, CV_8UC1));
    oclfeat::BFMatcher matcher(NORM_HAMMING);
    matcher.add(rows);
    MatchLists lists(7);
    const std::pair<const char*, std::function<void()>> cases[] = {
        {"normType", [] { oclfeat::BFMatcher::create(NORM_INF); }},
        {"k is 0", [&] { matcher.knnMatch(rows, rows, lists, 0); }},
        {"crossCheck",
         [&] { oclfeat::BFMatcher(NORM_HAMMING, true).knnMatch(rows, rows, lists, 2); }},
        {"CV_32FC1", [&] { matcher.knnMatch(Mat::ones(4, 32, CV_32FC1), lists, 1); }},
        {"rows of 16", [&] { matcher.knnMatch(rows, rows.colRange(0, 16), lists, 1); }},
        {"mask 0", [&] { matcher.knnMatch(rows, rows, lists, 1, Mat::ones(4, 5, CV_8UC1)); }},
        {"2 masks", [&] { matcher.knnMatch(rows, lists, 1, std::vector<Mat>(2)); }}};
    for (const auto& [cause, call] : cases) {
        EXPECT_TRUE(isRefused(cause, call));
        EXPECT_EQ(7U, lists.size());
    }
}

} // namespace
} // namespace opencv_test
