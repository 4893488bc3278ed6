// SPDX-License-Identifier: Apache-2.0
// FeatureTracker::trackRig, beside a tracker for each camera.
#include "test_precomp.hpp"

#include <set>

namespace opencv_test {
namespace {

using Mats = std::vector<Mat>;
using RigTracks = std::vector<Tracks>;

/// The arguments of one frame. A list is empty or has an entry for each camera.
struct Shot {
    Mats images;
    Mats rights{};
    Mats masks{};
    std::vector<Points> predicted{};
};

std::vector<UMat> allUploaded(const Mats& images)
{
    std::vector<UMat> copies;
    for (const Mat& image : images)
        copies.push_back(image.empty() ? UMat() : uploaded(image));
    return copies;
}

template <typename Entry>
Entry entryAt(const std::vector<Entry>& list, size_t camera)
{
    return list.empty() ? Entry() : list[camera];
}

/// A rig, and a tracker on the CPU for each camera, which it must equal in all but the ids.
class RigBesideSingles {
public:
    explicit RigBesideSingles(const TrackerParams& p) : rig(FeatureTracker::create(p)), params_(p)
    {
    }

    /// With Memory::Device the left images are UMats, and so is the rest if `areAllUploaded`.
    void run(Memory path, const Shot& shot, bool areAllUploaded = false)
    {
        if (path == Memory::Host) {
            const OpenClScope onCpu(false);
            rig->trackRig(shot.images, tracks, shot.rights, shot.masks, shot.predicted);
        } else if (areAllUploaded) {
            Mats predicted;
            for (const Points& points : shot.predicted)
                predicted.push_back(points.empty() ? Mat() : Mat(points).reshape(1));
            rig->trackRig(allUploaded(shot.images), tracks, allUploaded(shot.rights),
                          allUploaded(shot.masks), allUploaded(predicted));
        } else {
            rig->trackRig(allUploaded(shot.images), tracks, shot.rights, shot.masks,
                          shot.predicted);
        }
    }

    void check(const Shot& shot)
    {
        ASSERT_EQ(shot.images.size(), tracks.size());
        while (singles_.size() < tracks.size())
            singles_.push_back({FeatureTracker::create(params_), {}, {}});
        for (size_t i = 0; i < tracks.size(); ++i) {
            Single& single = singles_[i];
            if (!shot.images[i].empty()) {
                const OpenClScope onCpu(false);
                single.tracks =
                    tracksOf(*single.tracker, Memory::Host, shot.images[i], entryAt(shot.rights, i),
                             entryAt(shot.masks, i), entryAt(shot.predicted, i));
            }
            Tracks expected = single.tracks;
            for (size_t n = 0; n < std::min(expected.size(), tracks[i].size()); ++n)
                expected[n].id = idInRig(single, expected[n].id, tracks[i][n].id);
            EXPECT_TRUE(sameList(expected, tracks[i])) << "camera " << i;
        }
    }

    void track(Memory path, const Shot& shot, bool areAllUploaded = false)
    {
        run(path, shot, areAllUploaded);
        EXPECT_TRUE(ranIn(path));
        check(shot);
    }

    void dropFirstOf(size_t camera)
    {
        Single& single = singles_[camera];
        single.tracker->drop({single.tracks.at(0).id});
        rig->drop({tracks[camera].at(0).id});
        single.tracks.erase(single.tracks.begin());
        tracks[camera].erase(tracks[camera].begin());
    }

    void add(Point2f point, int camera)
    {
        Single& single = singles_[camera];
        std::vector<int64> own;
        std::vector<int64> ids;
        single.tracker->add(Points{point}, own);
        rig->add(Points{point}, ids, camera);
        single.tracks.push_back({own.at(0), 0, point, point, {NAN, NAN}, 1});
        tracks[camera].push_back(single.tracks.back());
        EXPECT_EQ(ids.at(0), idInRig(single, own[0], ids[0]));
    }

    Ptr<FeatureTracker> rig;
    RigTracks tracks;

private:
    struct Single {
        Ptr<FeatureTracker> tracker;
        Tracks tracks;
        std::map<int64, int64> idsInRig;
    };

    /// A new track may have any id in the rig that no other has had.
    int64 idInRig(Single& single, int64 own, int64 seen)
    {
        const auto [known, isNew] = single.idsInRig.emplace(own, seen);
        EXPECT_TRUE(!isNew || usedIds_.insert(seen).second) << "the id " << seen << " came twice";
        return known->second;
    }

    TrackerParams params_;
    std::vector<Single> singles_;
    std::set<int64> usedIds_;
};

/// Cameras of several sizes; the second has a right image, and the third colour and a mask.
class Scenes {
public:
    static constexpr int FRAMES = 8;

    explicit Scenes(const std::vector<Size>& sizes)
    {
        for (const Size size : sizes)
            frames_.push_back(movingScene(rng, size, FRAMES));
        mask_ = discMask(rng, sizes.at(2));
    }

    Shot at(int frame) const
    {
        Shot shot{{}, Mats(frames_.size()), Mats(frames_.size())};
        for (const Mats& camera : frames_)
            shot.images.push_back(camera[frame]);
        shot.rights[1] = moved(shot.images[1], {-3, 0});
        cv::cvtColor(frames_[2][frame], shot.images[2] = Mat(), cv::COLOR_GRAY2BGR);
        shot.masks[2] = mask_;
        return shot;
    }

private:
    std::vector<Mats> frames_;
    Mat mask_;
};

const std::vector<Size> mixedSizes{{200, 150}, {131, 97}, {160, 120}, {64, 40}, {200, 150}};

Points shifted(const Tracks& tracks)
{
    Points points = pointsOf(tracks);
    for (Point2f& point : points)
        point.x += 1;
    points.at(0).x = NAN;
    return points;
}

struct RigCase : Named {
    void (*change)(TrackerParams&);
};

std::vector<RigCase> rigCases()
{
    return {{{"defaults"}, [](TrackerParams&) {}},
            {{"everyStage"},
             [](TrackerParams& p) {
                 p.equalization = oclfeat::EQUALIZE_CLAHE;
                 p.subPixWindow = 3;
                 p.maxTracks = 20;
                 p.detector.levels = 3;
                 p.detector.scaleFactor = 1.5;
                 p.detector.levelQuotas = true;
             }},
            {{"splitCells"}, [](TrackerParams& p) {
                 p.equalization = oclfeat::EQUALIZE_HISTOGRAM;
                 p.maxTracks = 6;
                 p.detector.perCell = 8;
                 p.detector.cellSize = {64, 64};
             }}};
}

class Rig : public TestWithParam<RigCase> {
protected:
    /// Edits tracks, rests and resizes cameras, and takes each frame's path from `paths` in turn.
    void expectSingles(const std::vector<Memory>& paths) const
    {
        TrackerParams params;
        GetParam().change(params);
        RigBesideSingles rig(params);
        const Scenes scenes(mixedSizes);
        for (int frame = 0; frame < Scenes::FRAMES; ++frame) {
            SCOPED_TRACE(text("frame ", frame));
            Shot shot = scenes.at(frame);
            if (frame == 2 || frame == 5) {
                rig.dropFirstOf(0);
                rig.add({60.5F, 45.25F}, 1);
                shot.predicted = {shifted(rig.tracks[0]), shifted(rig.tracks[1]), {}, {}, {}};
            }
            if (frame == 1 || frame == 5)
                shot.images[4] = Mat();
            if (frame >= 3)
                shot.images[3] =
                    shot.images[0](Rect(3, 5, frame == 4 && !params.subPixWindow ? 5 : 150, 100));
            if (frame == 0) // A camera joins later.
                shot = {{shot.images[0]}};
            rig.track(paths[frame % paths.size()], shot, frame % 2 == 1);
        }
        for (const Tracks& tracks : rig.tracks)
            EXPECT_TRUE(!tracks.empty() && tracks.front().age > 0);
    }
};

TEST_P(Rig, EqualsItsCamerasOnCpu)
{
    expectSingles({Memory::Host});
}

TEST_P(Rig, EqualsItsCameras)
{
    requireDevice();
    expectSingles({Memory::Device});
    expectSingles({Memory::Device, Memory::Device, Memory::Host});
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Rig, testing::ValuesIn(rigCases()), NameOfParam());

using RigForm = StyleTest;

TEST_P(RigForm, CostsWhatOneCameraDoes)
{
    const Scenes scenes(mixedSizes);
    TrackerParams params;
    params.maxTracks = 4; // More than a camera's cells would give that camera a longer sort.
    RigBesideSingles rig(params);
    const Ptr<FeatureTracker> single = FeatureTracker::create(params);
    for (int frame = 0; frame < 4; ++frame) {
        Shot shot = scenes.at(frame);
        shot.images[2] = scenes.at(frame).images[0](Rect({}, mixedSizes[2]));
        const std::vector<UMat> images = allUploaded(shot.images);
        const std::vector<UMat> masks = allUploaded(shot.masks);
        Tracks tracks;
        const DriverCost one = costOf([&] { single->trackStereo(images[0], images[0], tracks); });
        const DriverCost all =
            costOf([&] { rig.rig->trackRig(images, rig.tracks, shot.rights, masks); });
        EXPECT_TRUE(ranOnDevice());
        rig.check(shot);
        EXPECT_LE(all.launches, one.launches);
        if (frame > 0) {
            EXPECT_EQ(1, all.waits);
            EXPECT_EQ(0, all.allocations);
        }
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, RigForm, testing::ValuesIn(bothForms));

TEST(Oclfeat_Rig, TakesTheMostCamerasInMemoryThatGrowsWithThem)
{
    requireDevice();
    const Mats frames = movingScene(rng, {96, 64}, 3);
    TrackerParams params;
    params.maxTracks = 4;
    const auto bytesFor = [&](int cameras) {
        oclfeat::releaseScratch();
        const size_t before = oclfeat::scratchBytes();
        RigBesideSingles rig(params);
        for (int frame = 0; frame < 2; ++frame) {
            Shot shot;
            for (int camera = 0; camera < cameras; ++camera)
                shot.images.push_back(frames[frame + camera % 2]);
            rig.track(Memory::Device, shot);
        }
        return oclfeat::scratchBytes() - before;
    };
    const size_t few = bytesFor(4);
    EXPECT_LE(few, 4 * (8 * frames[0].total() + size_t{2048} * params.maxTracks));
    EXPECT_LE(bytesFor(oclfeat::MAX_CAMERAS), few * oclfeat::MAX_CAMERAS / 4);
}

TEST(Oclfeat_Rig, CamerasBeyondTheListSitOut)
{
    for (const Memory path : pathsAtHand()) {
        const Scenes scenes(mixedSizes);
        RigBesideSingles rig({});
        rig.track(path, scenes.at(0));
        const Shot first{{scenes.at(1).images[0]}};
        rig.tracks = {tracksOf(*rig.rig, path, first.images[0])};
        rig.check(first);
        rig.run(path, {});
        EXPECT_TRUE(rig.tracks.empty());
        rig.track(path, scenes.at(2));
        EXPECT_EQ(1, rig.tracks[4].at(0).age);

        rig.rig->clear();
        rig.rig->trackRig(Mats(5), rig.tracks);
        EXPECT_EQ(5,
                  std::count_if(rig.tracks.begin(), rig.tracks.end(), std::mem_fn(&Tracks::empty)));
    }
}

TEST(Oclfeat_Rig, ARefusedFrameChangesNoCamera)
{
    for (const Memory path : pathsAtHand()) {
        const Scenes scenes(mixedSizes);
        RigBesideSingles rig({});
        rig.track(path, scenes.at(0));
        const RigTracks before = rig.tracks;
        const auto expectRefused = [&](const char* cause, void (*spoil)(Shot&)) {
            Shot shot = scenes.at(5);
            spoil(shot);
            EXPECT_TRUE(isRefused(cause, [&] { rig.run(path, shot); }));
            ASSERT_EQ(before.size(), rig.tracks.size());
            EXPECT_TRUE(sameList(before[0], rig.tracks[0]));
        };
        expectRefused("rights has 4 entries", [](Shot& shot) { shot.rights.pop_back(); });
        expectRefused("masks has 6 entries", [](Shot& shot) { shot.masks.emplace_back(); });
        expectRefused("predicted has 1 entry", [](Shot& shot) { shot.predicted = {{}}; });
        expectRefused("at most 256", [](Shot& shot) { shot = {Mats(257, shot.images[3])}; });
        expectRefused("camera 4: the image is CV_32FC1",
                      [](Shot& shot) { shot.images[4] = Mat::ones(50, 50, CV_32F); });
        expectRefused("camera 3: left is 64x40 and right is 131x97",
                      [](Shot& shot) { shot.rights[3] = shot.rights[1]; });
        expectRefused("camera 4: the mask is 160x120",
                      [](Shot& shot) { shot.masks[4] = shot.masks[2]; });
        expectRefused("camera 4: predicted has 1 points", [](Shot& shot) {
            shot.predicted = {{}, {}, {}, {}, {{1, 1}}};
        });
        EXPECT_TRUE(isRefused("images is not a vector",
                              [&] { rig.rig->trackRig(scenes.at(5).images[0], rig.tracks); }));
        std::vector<int64> ids;
        EXPECT_TRUE(isRefused("camera is 5", [&] { rig.rig->add(Points{{1, 1}}, ids, 5); }));
        rig.track(path, scenes.at(1));
    }
}

/// Whether strict mode is on, in which the frame is refused and given again.
using RigFault = TestWithParam<bool>;

TEST_P(RigFault, LosesNothing)
{
    const Scenes scenes({{96, 64}, {80, 60}, {72, 56}});
    TrackerParams params;
    params.maxTracks = 5;
    const auto shotAt = [&](int frame) {
        Shot shot = scenes.at(frame);
        if (frame == 0) // The right image will need more memory, so the cameras' levels move.
            shot.rights.clear();
        return shot;
    };
    for (const DriverCall kind :
         {DriverCall::Launch, DriverCall::SilentLaunch, DriverCall::ShortLaunch,
          DriverCall::Transfer, DriverCall::Allocate, DriverCall::Finish}) {
        int failing = 0;
        for (bool hasFailed = true; hasFailed; ++failing) {
            SCOPED_TRACE(text("call ", failing, " of kind ", static_cast<int>(kind)));
            RigBesideSingles rig(params);
            rig.track(Memory::Device, shotAt(0));
            const Shot shot = shotAt(1);
            const std::vector<UMat> images = allUploaded(shot.images);
            const auto call = [&] {
                rig.rig->trackRig(images, rig.tracks, shot.rights, shot.masks);
            };
            bool wasRefused = false;
            {
                const StrictScope strict(GetParam());
                const DriverWatch watch(kind, failing, failing);
                wasRefused = isRefused("strict mode", call);
                hasFailed = watch.calls() > failing;
            }
            EXPECT_EQ(hasFailed && GetParam(), wasRefused);
            if (wasRefused)
                call();
            EXPECT_TRUE(hasFailed && !wasRefused ? ranOnCpu() : ranOnDevice());
            rig.check(shot);
            rig.track(Memory::Device, shotAt(2));
        }
        EXPECT_GT(failing, 1);
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, RigFault, testing::Bool());

} // namespace
} // namespace opencv_test
