// SPDX-License-Identifier: Apache-2.0
// Settings files, as the classes write them and as people type them.
#include "test_precomp.hpp"

#include "support/child.hpp"
#include "support/detection.hpp"

namespace opencv_test {
namespace {

using oclfeat::GridDetector;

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

//! The message, or an empty string if the file is taken.
std::string refusalOf(const std::string& body)
{
    const Ptr<GridDetector> detector = GridDetector::create();
    try {
        readYaml(*detector, body);
    } catch (const cv::Exception& error) {
        EXPECT_EQ(describe(GridParams()), describe(detector->getParams()));
        return error.err;
    }
    return "";
}

Ptr<oclfeat::ORB> unusualOrb()
{
    return oclfeat::ORB::create(35, 1.5F, 3, 19, 1, 4, ORB::FAST_SCORE, 21, 9);
}

TEST(Oclfeat_Settings, EveryClassReadsWhatItSaved)
{
    oclfeat::FeatureTracker::Params tracking;
    tracking.detector.threshold = 35;
    const std::pair<Ptr<Algorithm>, Ptr<Algorithm>> pairs[] = {
        {GridDetector::create(tracking.detector), GridDetector::create()},
        {oclfeat::FeatureTracker::create(tracking), oclfeat::FeatureTracker::create()},
        {oclfeat::createCLAHE(2, {3, 4}), oclfeat::createCLAHE()},
        {oclfeat::FastFeatureDetector::create(35, false, FastFeatureDetector::TYPE_7_12),
         oclfeat::FastFeatureDetector::create()},
        {oclfeat::GFTTDetector::create(35, 0.5, 4, 5, 7, true, 0.1),
         oclfeat::GFTTDetector::create()},
        {unusualOrb(), oclfeat::ORB::create()},
        {oclfeat::BFMatcher::create(NORM_HAMMING, true), oclfeat::BFMatcher::create()}};
    for (const auto& [saved, fresh] : pairs) {
        ASSERT_NE(storedForm(*saved), storedForm(*fresh));
        const std::string path = tempfile(".yml");
        saved->save(path);
        fresh->read(FileStorage(path, FileStorage::READ).root());
        EXPECT_EQ(0, std::remove(path.c_str()));
        EXPECT_EQ(storedForm(*saved), storedForm(*fresh));
    }
}

TEST(Oclfeat_Settings, VersionOneFilesAreReadByName)
{
    for (const char* extension : {".yml", ".xml", ".json"}) {
        const Ptr<GridDetector> detector = GridDetector::create();
        detector->read(text(OCLFEAT_TEST_FIXTURES "/grid_detector_v1", extension));
        EXPECT_EQ(33, detector->getParams().threshold) << extension;
    }
}

template <typename Class>
void expectStored(const char* name, const Ptr<Class>& fresh, const Ptr<Class>& expected)
{
    const FileStorage file(text(OCLFEAT_TEST_FIXTURES "/", name), FileStorage::READ);
    fresh->read(file.root());
    EXPECT_EQ(storedForm(*expected), storedForm(*fresh)) << name;
}

TEST(Oclfeat_Settings, VersionOneFilesOfOpenCVsClassesOpen)
{
    expectStored("clahe_v1.yml", oclfeat::createCLAHE(), oclfeat::createCLAHE(2, {3, 4}));
    expectStored("fast_detector_v1.yml", oclfeat::FastFeatureDetector::create(),
                 oclfeat::FastFeatureDetector::create(35, false, FastFeatureDetector::TYPE_7_12));
    expectStored("gftt_detector_v1.yml", oclfeat::GFTTDetector::create(),
                 oclfeat::GFTTDetector::create(35, 0.5, 4, 5, 7, true, 0.1));
    expectStored("orb_v1.yml", oclfeat::ORB::create(), unusualOrb());
    expectStored("bf_matcher_v1.yml", oclfeat::BFMatcher::create(),
                 oclfeat::BFMatcher::create(NORM_HAMMING, true));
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
    const Ptr<oclfeat::FeatureTracker> tracker = oclfeat::FeatureTracker::create();
    readYaml(*tracker, "equalization: \"cv::oclfeat::EQUALIZE_CLAHE\"\n"
                       "minEigThreshold: '1e-3'\n"
                       "detector:\n"
                       "  ties: TIES_DROP  # as in OpenCV\n"
                       "  response: response_harris\n"
                       "  gridPerLevel: true\n"
                       "  threshold: \"35\"\n"
                       "  scaleFactor: \" 1.2 \"\n"
                       "  cellSize: [\"30\", 20.0]\n");
    GridParams expected = oclfeat::FeatureTracker::Params().detector;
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
        {"ties: 3", "TIES_DROP"},
        {"gridPerLevel: maybe", "gridPerLevel"},
        {"threshold: \"35 or so\"", "threshold"},
        {"threshold: \"\"", "threshold"},
        {"threshold: \"3.5\"", "threshold"},
        {"scaleFactor: \"1,2\"", "scaleFactor"},
        {"cellSize: 30", "cellSize"},
        {"treshold: 7", "the nearest is \"threshold\""},
        {"format: 3\nname: oclfeat_CLAHE\nclipLimit: 2", "none of its settings"}};
    for (const auto& [body, message] : cases)
        EXPECT_NE(std::string::npos, refusalOf(text(body, "\n")).find(message)) << body;
}

TEST(Oclfeat_Settings, WarnOfAnUnknownKey)
{
    EXPECT_EQ("", refusalOf("format: 3\nname: mine\nlevels: 2\ncell_size: [9, 9]\n"));
    if (inChild())
        return;
    const std::string log = runInChild({{"OPENCV_LOG_LEVEL", "WARNING"}});
    EXPECT_NE(std::string::npos, log.find(R"("cell_size" is unknown; the nearest is "cellSize")"));
    EXPECT_EQ(log.find("is unknown"), log.rfind("is unknown")) << log;
}

} // namespace
} // namespace opencv_test
