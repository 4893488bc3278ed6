// SPDX-License-Identifier: Apache-2.0
// Follows corners through a sequence of pictures, and prints how many live on in each.
#include <opencv2/imgcodecs.hpp>
#include <opencv2/oclfeat.hpp>

#include <iostream>
#include <vector>

int main(int argc, char** argv)
try {
    if (argc < 3) {
        std::cerr << "usage: " << argv[0] << " FRAME FRAME...\n";
        return 2;
    }

    //! [create]
    cv::oclfeat::FeatureTracker::Params params;
    params.maxTracks = 300;
    const cv::Ptr<cv::oclfeat::FeatureTracker> tracker =
        cv::oclfeat::FeatureTracker::create(params);
    std::vector<cv::oclfeat::Track> tracks;
    //! [create]

    for (int n = 1; n < argc; ++n) {
        const cv::Mat frame = cv::imread(argv[n], cv::IMREAD_GRAYSCALE);
        if (frame.empty()) {
            std::cerr << "cannot read " << argv[n] << '\n';
            return 1;
        }

        //! [track]
        tracker->track(frame, tracks);
        int followed = 0;
        double distance = 0;
        for (const cv::oclfeat::Track& track : tracks) {
            followed += track.age > 0 ? 1 : 0;
            distance += cv::norm(track.point - track.previous);
        }
        //! [track]

        std::cout << argv[n] << ": " << tracks.size() << " tracks, " << followed << " followed, by "
                  << (followed > 0 ? distance / followed : 0) << " px\n";
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
