// SPDX-License-Identifier: Apache-2.0
// The files that the module opens itself: as people type them, and on a full disk.
#include "test_precomp.hpp"

#include <csignal>
#include <filesystem>

#ifndef _WIN32
#include <sys/resource.h>
#endif

namespace opencv_test {
namespace {

class Oclfeat_SettingsFile : public testing::Test {
protected:
    std::string saved(const char* extension)
    {
        path = folder.path + "/settings" + extension;
        FeatureTracker::create()->save(path);
        return contentsOf(path);
    }

    FeatureTracker::Params read(const std::string& typed) const
    {
        std::ofstream(path, std::ios::binary) << typed;
        const Ptr<FeatureTracker> tracker = FeatureTracker::create();
        tracker->read(path);
        return tracker->getParams();
    }

    const TemporaryFolder folder;
    std::string path = folder.path + "/settings.yml";
};

TEST_F(Oclfeat_SettingsFile, OpensAsPeopleTypeIt)
{
    const std::string plain = "maxTracks: 35\nwinSize: [15, 17]\n";
    std::string utf16 = "\xff\xfe";
    for (const char letter : plain)
        utf16 += {letter, '\0'};
    const std::string files[] = {
        plain,
        utf16,
        "\xef\xbb\xbf" + plain,
        "# mine: [\n\n%YAML:1.0\n---\n" + plain,
        "\n%YAML 1.2\n--- # tracker\n" + plain + "...\n",
        "maxTracks: 35\r\nwinSize: [15, 17]",
        "maxTracks: 35\rwinSize: [15, 17]\r",
        "  maxTracks:\t35\t# was: 30\n  winSize: [15,\n      17]  \n",
        "maxTracks: 035\nwinSize: [015,017]\n",
        "'maxTracks': +35\n\"winSize\": [15, 17]\n",
        "winSize:\n- 015\n- 17\nmaxTracks: 0x23\n",
        "detector:\n" + plain,
        plain + "detector: # none yet",
        plain + "detector: {}\n",
        plain + "detector: null\n",
        plain + "detector:\n  gridPerLevel: true # default: false\n  ties: TIES_DROP # see: [1]\n",
        "maxTracks: 35\n...\n---\nwinSize: [15, 17]\n",
        "camera: \"a #1\"\noclfeat_FeatureTracker:\n  maxTracks: 35\n  winSize: [15, 17]\n",
        " \n\t{\"maxTracks\": 035, \"winSize\": [15, 17], \"detector\": {}}",
        "// mine\n{\"maxTracks\": \"35\",\n\"winSize\": [15, 17]} // done",
        R"(
<?xml version="1.0"?>
<opencv_storage><maxTracks>035</maxTracks>
<winSize>015 017</winSize><detector></detector></opencv_storage>)"};
    for (const std::string& file : files) {
        FeatureTracker::Params params;
        EXPECT_NO_THROW(params = read(file)) << file;
        EXPECT_EQ(35, params.maxTracks) << file;
        EXPECT_EQ(Size(15, 17), params.winSize) << file;
        EXPECT_EQ(file.find("gridPerLevel") != std::string::npos, params.detector.gridPerLevel);
    }
    EXPECT_EQ(4294967297.0, read("clipLimit: 4294967297").clipLimit);
}

TEST_F(Oclfeat_SettingsFile, AMatcherTakesANormByName)
{
    std::ofstream(path) << "normType: NORM_HAMMING\n";
    oclfeat::BFMatcher matcher;
    matcher.read(path);
    matcher.write(path);
    EXPECT_EQ(NORM_HAMMING, int{FileStorage(path, FileStorage::READ)["normType"]});
}

TEST_F(Oclfeat_SettingsFile, WhatIsAmbiguousNamesTheFileAndTheKeyOrLine)
{
    const std::string json = saved(".json");
    const std::string xml = saved(".xml");
    const std::string yaml = saved(".yml");
    const std::pair<std::string, const char*> cases[] = {
        {yaml + "maxTracks: 500\n", "maxTracks"},
        {yaml + "threshold: 35\n", "threshold"},
        {yaml + "   maxTracks: 500\n", "maxTracks"},
        {yaml + "      maxTracks: 500\n", "maxTracks"},
        {yaml + "---\nmaxTracks: 500\n", "maxTracks"},
        {yaml + yaml, "oclfeat_FeatureTracker"},
        {json + "maxTracks: 500\n", "maxTracks"},
        {json + ", \"maxTracks\": 500\n", "maxTracks"},
        {xml + "<maxTracks>500</maxTracks>\n", "maxTracks"},
        {"maxTracks: 5\nthreshold: 35\n", "threshold"},
        {"detector:\n  levels: 2\n  levels: 3\n", "levels"},
        {R"({"maxLevel": 1, "maxLevel": 2})", "maxLevel"},
        {"maxTracks: 4294967297\n", "maxTracks"},
        {"maxTracks: 0x100000001\n", "maxTracks"},
        {"winSize: [21, -4294967275]\n", "winSize"},
        {R"({"maxTracks": 4294967297})", "maxTracks"},
        {"<opencv_storage><maxTracks>4294967297</maxTracks></opencv_storage>", "maxTracks"},
        {"maxTracks:\nmaxLevel: 2\n", "maxTracks"},
        {"detector: 5\n", "detector"},
        {"# mine\n\nmaxTracks: 5\nmaxLevel = 2\n", "line 4, `maxLevel = 2`"},
        {"detector:\n\tlevels: 2\n", "indented by spaces"},
        {"{\n\"maxTracks\": 5\n\"maxLevel\": 2}", "line 3"},
        {std::string("maxTracks: 5\n\0maxLevel: 2\n", 26), "line 2"},
        {"# nothing\n", "not a map"},
        {"", "empty"}};
    for (const auto& [file, cause] : cases) {
        const auto call = [this, &typed = file] { read(typed); };
        EXPECT_TRUE(isRefused(cause, call)) << file;
        EXPECT_TRUE(isRefused(path, call)) << file;
    }
}

TEST_F(Oclfeat_SettingsFile, LoadReadsAsReadDoes)
{
    const std::string appended = saved(".yml") + "maxTracks: 500\n";
    std::ofstream(path) << appended;
    EXPECT_TRUE(isRefused("maxTracks", [&] { Algorithm::load<FeatureTracker>(path); }));
    const auto thresholdIn = [](const char* typed, const char* name = "") {
        const auto detector = Algorithm::loadFromString<GridDetector>(typed, name);
        return detector ? detector->getParams().threshold : -1;
    };
    const char* const two = "left:\n  threshold: 035\nright:\n  threshold: 9\n";
    EXPECT_EQ(35, thresholdIn("threshold: 035"));
    EXPECT_EQ(35, thresholdIn(two));
    EXPECT_EQ(9, thresholdIn(two, "right"));
    EXPECT_EQ(-1, thresholdIn(two, "rear"));
    EXPECT_EQ(-1, thresholdIn("# nothing"));
}

TEST_F(Oclfeat_SettingsFile, OpenCVReadsEveryFormatThatIsWritten)
{
    for (const char* extension : {".yml", ".JSON", ".xml", ".yml.gz", ".xml.gz", ".txt"}) {
        path = folder.path + "/settings" + extension;
        oclfeat::ORB::create(35)->save(path);
        EXPECT_EQ(35, int{FileStorage(path, FileStorage::READ)["oclfeat_ORB"]["nfeatures"]})
            << extension;
        oclfeat::ORB::create(36)->write(path);
        const Ptr<oclfeat::ORB> orb = oclfeat::ORB::create();
        orb->read(path);
        EXPECT_EQ(36, orb->getMaxFeatures()) << extension;
    }
    const Ptr<CLAHE> clahe = oclfeat::createCLAHE();
    oclfeat::writeSettings(*oclfeat::createCLAHE(2), path, "left");
    oclfeat::readSettings(*clahe, path, "left");
    EXPECT_EQ(2, clahe->getClipLimit());
}

TEST_F(Oclfeat_SettingsFile, ItsPathNeedNotBeAscii)
{
    namespace fs = std::filesystem;
    const fs::path file = folder.path / fs::u8path("caf\xc3\xa9/r\xc3\xa9glages.yml");
    fs::create_directory(file.parent_path());
    oclfeat::writeSettings(*oclfeat::createCLAHE(2), file.u8string());
    EXPECT_TRUE(fs::exists(file));
    const Ptr<CLAHE> clahe = oclfeat::createCLAHE();
    oclfeat::readSettings(*clahe, file.u8string());
    EXPECT_EQ(2, clahe->getClipLimit());
}

#ifndef _WIN32

TEST_F(Oclfeat_SettingsFile, AFullDiskLeavesTheOldFile)
{
    const std::string old = saved(".yml");
    std::vector<std::function<void()>> writers{[&] { FeatureTracker::create()->save(path); },
                                               [&] { GridDetector::create()->write(path); },
                                               [&] { oclfeat::createCLAHE()->save(path); },
                                               [&] { oclfeat::BFMatcher::create()->save(path); },
                                               [&] { oclfeat::ORB::create()->save(path + ".gz"); }};
    if (!isWithoutDevice())
        writers.emplace_back([&] { oclfeat::saveShapes(path); });
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{40, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    for (const auto& write : writers) {
        setrlimit(RLIMIT_FSIZE, &small);
        const AssertionResult refused = isRefused("cannot be written", write);
        setrlimit(RLIMIT_FSIZE, &usual);
        EXPECT_TRUE(refused);
        EXPECT_EQ(old, contentsOf(path));
        EXPECT_EQ(1, std::distance(std::filesystem::directory_iterator(folder.path), {}));
    }
    std::signal(SIGXFSZ, handler);
}

TEST_F(Oclfeat_SettingsFile, SavingKeepsALinkAndThePermissions)
{
    namespace fs = std::filesystem;
    saved(".yml");
    const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(path, own);
    const std::string link = folder.path + "/link.yml";
    fs::create_symlink("settings.yml", link);
    oclfeat::createCLAHE()->save(link);
    EXPECT_TRUE(fs::is_symlink(link));
    EXPECT_NE(std::string::npos, contentsOf(path).find("oclfeat_CLAHE"));
    EXPECT_TRUE(fs::status(path).permissions() == own);
}

#endif

} // namespace
} // namespace opencv_test
