// SPDX-License-Identifier: Apache-2.0
// Where shapes come from: overrides, the tuning file and the table's rows.
#include "test_precomp.hpp"

#include <filesystem>

namespace opencv_test {
namespace {

std::string describe(const oclfeat::Shape& shape)
{
    return FamilyShape("", shape).name;
}

TEST(Oclfeat_Tuning, OverridesAndResets)
{
    const std::string builtIn = describe(oclfeat::getShape("energy"));
    const oclfeat::Shape unusual{4, 3, 2, 8, oclfeat::TILE_REGISTERS};
    {
        const ShapeScope shape("energy", unusual);
        EXPECT_EQ(describe(unusual), describe(oclfeat::getShape("energy")));
    }
    EXPECT_THROW(oclfeat::getShape("noSuchFamily"), cv::Exception);
    EXPECT_THROW(oclfeat::candidateShapes("noSuchFamily"), cv::Exception);
    EXPECT_THROW(oclfeat::setShape("noSuchFamily", unusual), cv::Exception);
    const oclfeat::Shape badShapes[] = {
        {5, 1, 8, 8, oclfeat::TILE_LOOPS}, {32, 1, 8, 8, oclfeat::TILE_REGISTERS},
        {4, 0, 8, 8, oclfeat::TILE_LOOPS}, {4, 33, 8, 8, oclfeat::TILE_LOOPS},
        {4, 1, 3, 8, oclfeat::TILE_LOOPS}, {4, 1, 8, 0, oclfeat::TILE_LOOPS}};
    for (const oclfeat::Shape& bad : badShapes)
        EXPECT_THROW(oclfeat::setShape("energy", bad), cv::Exception) << describe(bad);
    EXPECT_EQ(builtIn, describe(oclfeat::getShape("energy")));
}

constexpr oclfeat::Shape saved{8, 3, 2, 8, oclfeat::TILE_LOOPS};
constexpr const char* warning = "oclfeat ignores OPENCV_OCLFEAT_";

std::string replaced(std::string whole, const std::string& part, const std::string& by)
{
    const size_t place = whole.find(part);
    CV_Assert(place != std::string::npos);
    return whole.replace(place, part.size(), by);
}

std::string everyShapeInUse()
{
    std::string shapes = "shapes:";
    for (const String& family : oclfeat::tunableKernels())
        shapes += " " + describe(oclfeat::getShape(family));
    return shapes + "\n";
}

//! A child prints its shapes, and checks that an override comes and goes on top of them.
class Oclfeat_TuningFile : public testing::Test {
protected:
    static bool reportsAsChild()
    {
        requireDevice();
        if (!inChild())
            return false;
        const std::string shapes = everyShapeInUse();
        {
            const ShapeScope shape("pyrDown", {4, 7, 1, 1, oclfeat::TILE_LOOPS});
            EXPECT_EQ(7, oclfeat::getShape("pyrDown").rows);
        }
        EXPECT_EQ(shapes, everyShapeInUse());
        std::cout << shapes;
        return true;
    }

    std::string childWith(const std::string& contents) const
    {
        std::ofstream(path, std::ios::binary) << contents;
        return runInChild({{"OPENCV_OCLFEAT_TUNING", path}, {"OPENCV_LOG_LEVEL", "WARNING"}});
    }

    const TemporaryFolder folder;
    // FileStorage would take the end of this name for an option.
    const std::string path = folder.path + "/my shapes.gz?base64";
};

TEST_F(Oclfeat_TuningFile, GivesAnotherProcessItsShapesAsSavedOrAsPeopleTypeThem)
{
    if (reportsAsChild())
        return;
    const ShapeScope shape("pyrDown", saved);
    oclfeat::saveShapes(path);
    const std::string good = contentsOf(path);
    const std::string typed =
        replaced(good.substr(good.find("version")), "version: 1", "version: \"1\" # see: devices");
    for (const std::string& contents :
         {good, "\n# mine\n" + replaced(typed, "cols: 8", "cols: 08")}) {
        const std::string log = childWith(contents);
        EXPECT_NE(std::string::npos, log.find(everyShapeInUse())) << log;
        EXPECT_EQ(std::string::npos, log.find(warning)) << log;
    }
}

TEST_F(Oclfeat_TuningFile, Version1Opens)
{
    if (reportsAsChild())
        return;
    const std::string log =
        childWith(replaced(contentsOf(OCLFEAT_TEST_FIXTURES "/tuning_v1.yml"), "A made-up device",
                           cv::ocl::Device::getDefault().name() + "  ")); // As some drivers pad it.
    // The fixture's nth family has tiles of n rows.
    const ShapeScope restores("pyrDown", saved);
    int rows = 0;
    for (const char* family : {"denseSmall", "denseBytes", "denseMedium", "denseLarge",
                               "separableSmall", "separableLarge", "oneRow", "oneColumn", "energy",
                               "responseSmall", "responseLarge", "pyrDown", "fastScore"}) {
        ++rows;
        oclfeat::setShape(family, {8, rows, 2, 4, static_cast<oclfeat::TileStyle>(rows % 3)});
    }
    EXPECT_NE(std::string::npos, log.find(everyShapeInUse())) << log;
}

TEST_F(Oclfeat_TuningFile, IsIgnoredAsAWholeIfItDoesNotFit)
{
    if (reportsAsChild())
        return;
    {
        const ShapeScope shape("denseSmall", saved);
        oclfeat::saveShapes(path);
    }
    const std::string good = contentsOf(path);
    const std::string device = cv::ocl::Device::getDefault().name();
    const std::vector<std::pair<std::string, std::string>> causes{
        {replaced(good, device, "Another GPU"), "it is for \"Another GPU\""},
        {replaced(good, "version: 1", "version: 2"), "version"},
        {replaced(good, "cols: 8", "cols: 5"), "denseSmall: cols is 5"},
        {replaced(good, "rows: 3", "rows: many"), "rows is not a whole number"},
        {replaced(good, "style: 1", "style: 7"), "style"},
        {good + "cols: 16\n", "\"cols\" belongs in another map"},
        {good + "version: 1\n", "twice"},
        {good.substr(0, good.find("   energy")), "lacks"},
        {good + std::string(20000, '\n'), "over 16384 bytes"},
        {"%YAML:1.0\n---\n- 1\n", "lacks"},
        {"%YAML:1.0\n---\nshapes: " + std::string(1000, '['), "damaged"},
        {std::string("\x89PNG\0\1", 6), "damaged"},
        {"", "empty"}};
    for (const auto& [contents, cause] : causes) {
        const std::string log = childWith(contents);
        EXPECT_NE(std::string::npos, log.find(cause, log.find(warning))) << cause << "\n" << log;
        EXPECT_EQ(log.find(warning), log.rfind(warning)) << log;
        EXPECT_NE(std::string::npos, log.find(everyShapeInUse())) << log;
    }
    for (const std::string& unreadable : {folder.path, folder.path + "/missing"})
        EXPECT_NE(std::string::npos,
                  runInChild({{"OPENCV_OCLFEAT_TUNING", unreadable}}).find("cannot be read"));
}

TEST_F(Oclfeat_TuningFile, SavingNamesWhatIsInTheWay)
{
    requireDevice();
    EXPECT_TRUE(
        isRefused(folder.path + ": cannot be written", [&] { oclfeat::saveShapes(folder.path); }));
    const OpenClScope off(false);
    EXPECT_TRUE(isRefused("none is in use", [&] { oclfeat::saveShapes(path); }));
    EXPECT_FALSE(std::filesystem::exists(path));
}

TEST(Oclfeat_Tuning, TheEnvironmentNamesARow)
{
    if (inChild()) {
        std::cout << "style " << int{oclfeat::getShape("denseLarge").style} << "\n";
        return;
    }
    const auto childWith = [](const char* row) {
        return runInChild({{"OPENCV_OCLFEAT_SHAPES", row}});
    };
    for (const std::string row :
         {"nvidia", "intel", "amd", "mesa", "mali", "adreno", "gpu", "cpu"}) {
        const std::string log = childWith(row.c_str());
        const oclfeat::TileStyle style = row == "cpu" ? oclfeat::TILE_LOOPS : oclfeat::TILE_STAGED;
        EXPECT_NE(std::string::npos, log.find(text("style ", int{style}))) << log;
        EXPECT_EQ(std::string::npos, log.find(warning)) << log;
    }
    EXPECT_NE(std::string::npos, childWith("voodoo").find("SHAPES=voodoo; use nvidia"));
}

TEST(Oclfeat_Tuning, MaliAndAdrenoGetTheirRowsFromEitherDriver)
{
    requireDevice();
    if (inChild()) {
        constexpr unsigned type = 0x1000, name = 0x102B, vendor = 0x102C; // OpenCL's queries.
        disguiseDevice(type, cv::ocl::Device::TYPE_GPU);
        disguiseDevice(name, environmentValue("DEVICE_NAME") + '\0');
        disguiseDevice(vendor, environmentValue("DEVICE_VENDOR") + '\0');
        const cv::ocl::OpenCLExecutionContextScope scope(twinContext());
        std::cout << everyShapeInUse();
        return;
    }
    const auto shapesOf = [](const char* name, const char* vendor, const char* row = "") {
        const std::string log = runInChild(
            {{"DEVICE_NAME", name}, {"DEVICE_VENDOR", vendor}, {"OPENCV_OCLFEAT_SHAPES", row}});
        const size_t first = log.find("shapes:");
        if (first == std::string::npos)
            throw SkipTestException("the device cannot be disguised");
        return log.substr(first, log.find('\n', first) - first);
    };
    const std::string other = shapesOf("PowerVR B-Series", "Imagination Technologies");
    const std::string mali = shapesOf("", "", "mali"), adreno = shapesOf("", "", "adreno");
    EXPECT_NE(other, mali);
    EXPECT_NE(other, adreno);
    EXPECT_EQ(mali, shapesOf("Mali-G610 r0p0", "ARM"));
    EXPECT_EQ(mali, shapesOf("Mali-G610 MC4 (Panfrost)", "Arm"));
    EXPECT_EQ(adreno, shapesOf("QUALCOMM Adreno(TM) 750", "QUALCOMM"));
    EXPECT_EQ(adreno, shapesOf("FD660", "Qualcomm"));
}

TEST(Oclfeat_Tuning, ADumpedProgramBuildsFromItsFileAlone)
{
    if (inChild()) {
        UMat half;
        const auto call = [&] { oclfeat::pyrDown(uploaded(Mat::ones(8, 8, CV_8UC1)), half); };
        if (std::filesystem::exists(environmentValue("OPENCV_OCLFEAT_DUMP_DIR")))
            call();
        else
            EXPECT_TRUE(isRefused("cannot be written", call));
        return;
    }
    const TemporaryFolder folder;
    runInChild({{"OPENCV_OCLFEAT_DUMP_DIR", folder.path + "/missing"}});
    runInChild({{"OPENCV_OCLFEAT_DUMP_DIR", folder.path}});
    ASSERT_FALSE(std::filesystem::is_empty(folder.path));
    const std::string source =
        contentsOf(std::filesystem::directory_iterator(folder.path)->path().string());
    const std::string options = source.substr(2, source.find('\n') - 2) + " -w";
    EXPECT_FALSE(cv::ocl::Kernel("pyrDown", cv::ocl::ProgramSource(source), options).empty());
}

} // namespace
} // namespace opencv_test
