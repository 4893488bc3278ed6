// SPDX-License-Identifier: Apache-2.0
// Read by OpenCV's binding generator and never compiled. It restates the structs of the public
// headers in the form the generator needs: a declared constructor, and no default initialisers,
// which OpenCV 4.6 cannot parse. The defaults still come from the public headers.

namespace cv {
namespace oclfeat {

class GridDetector {
public:
    struct CV_EXPORTS_W_SIMPLE Params {
        CV_WRAP Params();
        CV_PROP_RW int threshold;
        CV_PROP_RW int fallbackThreshold;
        CV_PROP_RW int arcLength;
        CV_PROP_RW Ties ties;
        CV_PROP_RW Response response;
        CV_PROP_RW int blockSize;
        CV_PROP_RW int levels;
        CV_PROP_RW double scaleFactor;
        CV_PROP_RW Size cellSize;
        CV_PROP_RW bool gridPerLevel;
        CV_PROP_RW int perCell;
        CV_PROP_RW int margin;
        CV_PROP_RW float trackRadius;
        CV_PROP_RW int maxFeatures;
        CV_PROP_RW float minDistance;
        CV_PROP_RW bool levelQuotas;
    };
};

class FeatureTracker {
public:
    struct CV_EXPORTS_W_SIMPLE Params {
        CV_WRAP Params();
        CV_PROP_RW int maxTracks;
        CV_PROP_RW GridDetector::Params detector;
        CV_PROP_RW Equalization equalization;
        CV_PROP_RW double clipLimit;
        CV_PROP_RW Size claheTiles;
        CV_PROP_RW Size winSize;
        CV_PROP_RW int maxLevel;
        CV_PROP_RW TermCriteria criteria;
        CV_PROP_RW double minEigThreshold;
        CV_PROP_RW float backwardTolerance;
        CV_PROP_RW float mergeDistance;
        CV_PROP_RW int subPixWindow;
        CV_PROP_RW bool normalize;
        CV_PROP_RW bool anchor;
        CV_PROP_RW int maxDisparity;
        CV_PROP_RW bool rectified;
    };
};

struct CV_EXPORTS_W_SIMPLE Track {
    CV_PROP int64 id;
    CV_PROP int age;
    CV_PROP Point2f point;
    CV_PROP Point2f previous;
    CV_PROP Point2f right;
    CV_PROP float quality;
};

struct CV_EXPORTS_W_SIMPLE Shape {
    CV_WRAP Shape();
    CV_PROP_RW int cols;
    CV_PROP_RW int rows;
    CV_PROP_RW int groupCols;
    CV_PROP_RW int groupRows;
    CV_PROP_RW TileStyle style;
};

} // namespace oclfeat
} // namespace cv
