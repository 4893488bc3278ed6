// SPDX-License-Identifier: Apache-2.0
// Settings files, as the classes write them and as people type them.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

void readYaml(Algorithm& object, const std::string& body)
{
    const FileStorage file("%YAML:1.0\n---\n" + body, FileStorage::READ | FileStorage::MEMORY);
    object.read(file.root());
}

std::string storedForm(const Algorithm& object)
{
    FileStorage file(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    object.write(file);
    return file.releaseAndGetString();
}

Ptr<oclfeat::ORB> unusualOrb()
{
    return oclfeat::ORB::create(35, 1.5F, 3, 19, 1, 4, ORB::FAST_SCORE, 21, 9);
}

//! No setting of release 1.0 has its default.
GridParams unusualGrid()
{
    GridParams p{33, 9, 11, oclfeat::TIES_KEEP, oclfeat::RESPONSE_HARRIS, 5, 4, std::sqrt(2.0)};
    p.cellSize = {21, 45};
    p.gridPerLevel = true;
    p.perCell = 6;
    p.margin = 8;
    p.trackRadius = 7.3F;
    p.maxFeatures = 321;
    return p;
}

//! No setting of the first version has its default.
TrackerParams unusualTracker()
{
    TrackerParams p;
    p.maxTracks = 321;
    p.detector.perCell = 2;
    p.equalization = oclfeat::EQUALIZE_CLAHE;
    p.clipLimit = 2.5;
    p.claheTiles = {6, 4};
    p.winSize = {15, 17};
    p.maxLevel = 5;
    p.criteria = {TermCriteria::COUNT, 12, 0.25};
    p.minEigThreshold = 0.125;
    p.backwardTolerance = -1;
    p.mergeDistance = 7.5F;
    p.subPixWindow = 4;
    return p;
}

TrackerParams withUnusualAnchorsAndSearch(TrackerParams p)
{
    p.normalize = p.anchor = false;
    p.maxDisparity = 77;
    p.rectified = true;
    return p;
}

auto fieldsOf(const GridParams& p)
{
    return std::pair(describe(p), p.scaleFactor);
}

auto fieldsOf(const TrackerParams& p)
{
    return std::tuple(p.maxTracks, describe(p.detector), p.equalization, p.clipLimit, p.claheTiles,
                      p.winSize, p.maxLevel, p.criteria.type, p.criteria.maxCount,
                      p.criteria.epsilon, p.minEigThreshold, p.backwardTolerance, p.mergeDistance,
                      p.subPixWindow, p.normalize, p.anchor, p.maxDisparity, p.rectified);
}

//! The file gives these parameters, through Algorithm::load and through read.
template <typename Class>
void expectParamsIn(const std::string& path, const typename Class::Params& expected)
{
    const Ptr<Class> byName = Class::create();
    byName->read(path);
    for (const Ptr<Class>& object : {Algorithm::load<Class>(path), byName}) {
        ASSERT_TRUE(object) << path;
        EXPECT_EQ(fieldsOf(expected), fieldsOf(object->getParams())) << path;
    }
}

TEST(Oclfeat_Settings, ParamsSurviveEveryFormat)
{
    GridParams grid = unusualGrid();
    grid.levelQuotas = true;
    grid.minDistance = 7.25F;
    TrackerParams tracking = withUnusualAnchorsAndSearch(unusualTracker());
    tracking.anchor = true;
    tracking.detector = grid;
    tracking.backwardTolerance = 0.3F;
    tracking.criteria = {TermCriteria::EPS, 7, 0.123};
    const TemporaryFolder folder;
    for (const char* extension : {".yml", ".xml", ".json"}) {
        const std::string path = folder.path + "/settings" + extension;
        GridDetector::create(grid)->save(path);
        expectParamsIn<GridDetector>(path, grid);
        FeatureTracker::create(tracking)->save(path);
        expectParamsIn<FeatureTracker>(path, tracking);
    }
}

TEST(Oclfeat_Settings, VersionOneFilesGiveTheirParams)
{
    for (const char* extension : {".yml", ".xml", ".json"})
        expectParamsIn<GridDetector>(text(OCLFEAT_TEST_FIXTURES "/grid_detector_v1", extension),
                                     unusualGrid());
    expectParamsIn<FeatureTracker>(OCLFEAT_TEST_FIXTURES "/feature_tracker_v1.yml",
                                   unusualTracker());
}

TEST(Oclfeat_Settings, AVersionTwoFileGivesItsParams)
{
    expectParamsIn<FeatureTracker>(OCLFEAT_TEST_FIXTURES "/feature_tracker_v2.yml",
                                   withUnusualAnchorsAndSearch(unusualTracker()));
}

TEST(Oclfeat_Settings, EveryClassReadsWhatItSavedAndItsVersionOneFile)
{
    const std::tuple<const char*, Ptr<Algorithm>, std::function<Ptr<Algorithm>()>> classes[] = {
        {"grid_detector", GridDetector::create(unusualGrid()),
         [] { return GridDetector::create(); }},
        {"feature_tracker", FeatureTracker::create(unusualTracker()),
         [] { return FeatureTracker::create(); }},
        {"clahe", oclfeat::createCLAHE(2, {3, 4}), [] { return oclfeat::createCLAHE(); }},
        {"fast_detector",
         oclfeat::FastFeatureDetector::create(35, false, FastFeatureDetector::TYPE_7_12),
         [] { return oclfeat::FastFeatureDetector::create(); }},
        {"gftt_detector", oclfeat::GFTTDetector::create(35, 0.5, 4, 5, 7, true, 0.1),
         [] { return oclfeat::GFTTDetector::create(); }},
        {"orb", unusualOrb(), [] { return oclfeat::ORB::create(); }},
        {"bf_matcher", oclfeat::BFMatcher::create(NORM_HAMMING, true),
         [] { return oclfeat::BFMatcher::create(); }}};
    const TemporaryFolder folder;
    const std::string saved = folder.path + "/settings.yml";
    for (const auto& [name, unusual, create] : classes) {
        unusual->save(saved);
        for (const std::string& path : {saved, text(OCLFEAT_TEST_FIXTURES "/", name, "_v1.yml")}) {
            const Ptr<Algorithm> fresh = create();
            ASSERT_NE(storedForm(*unusual), storedForm(*fresh));
            fresh->read(FileStorage(path, FileStorage::READ).root());
            EXPECT_EQ(storedForm(*unusual), storedForm(*fresh)) << path;
        }
    }
}

TEST(Oclfeat_Settings, DetectorClassesHaveOpenCVsKeys)
{
    const Ptr<FastFeatureDetector> fast = oclfeat::FastFeatureDetector::create();
    readYaml(*fast, "name: \"Feature2D.FastFeatureDetector\"\nthreshold: 9\n"
                    "nonmaxSuppression: 0\ntype: 1\n");
    EXPECT_EQ(9, fast->getThreshold());
    EXPECT_FALSE(fast->getNonmaxSuppression());
    EXPECT_EQ(FastFeatureDetector::TYPE_7_12, fast->getType());

    const Ptr<GFTTDetector> good = oclfeat::GFTTDetector::create();
    readYaml(*good, "nfeatures: 9\nqualityLevel: 0.5\nminDistance: 4.\nblockSize: 5\ngradSize: 7\n"
                    "useHarrisDetector: 1\nk: 0.1\n");
    EXPECT_EQ(storedForm(*oclfeat::GFTTDetector::create(9, 0.5, 4, 5, 7, true, 0.1)),
              storedForm(*good));

    const Ptr<ORB> orb = oclfeat::ORB::create();
    readYaml(*orb, "nfeatures: 35\nscaleFactor: 1.5\nnlevels: 3\nedgeThreshold: 19\nfirstLevel: 1\n"
                   "wta_k: 4\nscoreType: FAST_SCORE\npatchSize: 21\nfastThreshold: 9\n");
    EXPECT_EQ(storedForm(*unusualOrb()), storedForm(*orb));
    EXPECT_TRUE(isRefused("HARRIS_SCORE or FAST_SCORE", [&] { readYaml(*orb, "scoreType: 2\n"); }));
}

TEST(Oclfeat_Settings, TakeValuesAsPeopleTypeThem)
{
    const Ptr<FeatureTracker> tracker = FeatureTracker::create();
    readYaml(*tracker, "equalization: \"cv::oclfeat::EQUALIZE_CLAHE\"\n"
                       "minEigThreshold: '1e-3'\n"
                       "detector:\n"
                       "  ties: TIES_DROP  # as in OpenCV\n"
                       "  response: response_harris\n"
                       "  gridPerLevel: true\n"
                       "  threshold: \"35\"\n"
                       "  scaleFactor: \" 1.2 \"\n"
                       "  cellSize: [\"30\", 20.0]\n");
    GridParams expected = FeatureTracker::Params().detector;
    expected.ties = oclfeat::TIES_DROP;
    expected.response = oclfeat::RESPONSE_HARRIS;
    expected.gridPerLevel = true;
    expected.threshold = 35;
    expected.scaleFactor = 1.2;
    expected.cellSize = {30, 20};
    EXPECT_EQ(describe(expected), describe(tracker->getParams().detector));
    EXPECT_EQ(oclfeat::EQUALIZE_CLAHE, tracker->getParams().equalization);
    EXPECT_EQ(1e-3, tracker->getParams().minEigThreshold);
    readYaml(*tracker, "detector:\n  gridPerLevel: False\n");
    EXPECT_FALSE(tracker->getParams().detector.gridPerLevel);
}

TEST(Oclfeat_Settings, RefuseWhatTheyCannotUnderstand)
{
    const std::pair<const char*, const char*> cases[] = {
        {"ties: RESPONSE_FAST", "TIES_DROP"},
        {"levels: 2\narcLength: 99", "arcLength"},
        {"ties: 3", "TIES_DROP"},
        {"gridPerLevel: maybe", "gridPerLevel"},
        {"threshold: \"35 or so\"", "threshold"},
        {"threshold: \"\"", "threshold"},
        {"threshold: \"3.5\"", "threshold"},
        {"scaleFactor: \"1,2\"", "scaleFactor"},
        {"cellSize: 30", "cellSize"},
        {"treshold: 7", "the nearest is \"threshold\""},
        {"format: 3\nname: oclfeat_CLAHE\nclipLimit: 2", "none of its settings"}};
    for (const auto& [body, message] : cases) {
        const Ptr<GridDetector> detector = GridDetector::create();
        const std::string typed = text(body, "\n");
        EXPECT_TRUE(isRefused(message, [&] { readYaml(*detector, typed); })) << body;
        EXPECT_EQ(describe(GridParams()), describe(detector->getParams())) << body;
    }
}

TEST(Oclfeat_Settings, WarnOfAnUnknownKey)
{
    readYaml(*GridDetector::create(), "format: 3\nname: mine\nlevels: 2\ncell_size: [9, 9]\n");
    if (inChild())
        return;
    const std::string log = runInChild({{"OPENCV_LOG_LEVEL", "WARNING"}});
    EXPECT_NE(std::string::npos, log.find(R"("cell_size" is unknown; the nearest is "cellSize")"));
    EXPECT_EQ(log.find("is unknown"), log.rfind("is unknown")) << log;
}

} // namespace
} // namespace opencv_test
