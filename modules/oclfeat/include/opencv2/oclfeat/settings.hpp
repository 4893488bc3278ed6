// SPDX-License-Identifier: Apache-2.0
#ifndef OPENCV_OCLFEAT_SETTINGS_HPP
#define OPENCV_OCLFEAT_SETTINGS_HPP

#include <opencv2/core.hpp>

namespace cv {
namespace oclfeat {

//! @addtogroup oclfeat_settings
//! @{

/** @brief Reads the settings of any of this module's objects from a YAML, JSON or XML file.

It takes a file as people type it, also where cv::FileStorage would refuse or misread that. What it
cannot take throws, with the file and the line or the key, and changes nothing.

@param algorithm A detector, a tracker, a matcher or a CLAHE.
@param filename The file.
@param name The key at the top of the file that the settings lie under. If it is empty, they lie
under the object's default name or at the top.
*/
CV_EXPORTS void readSettings(Algorithm& algorithm, const String& filename,
                             const String& name = String());

/** @brief Writes an object's settings. The file is replaced whole, or the call throws.

@param algorithm As for readSettings.
@param filename One that ends in `.xml` or `.json` gets that format, and any other YAML. A further
`.gz` makes it a gzip file.
@param name The key to put the settings under; at the top if it is empty.
*/
CV_EXPORTS void writeSettings(const Algorithm& algorithm, const String& filename,
                              const String& name = String());

//! @}

//! @cond IGNORED

// As Algorithm::load finds them: under the first key if the name is empty. False if there is no
// such key.
CV_EXPORTS bool readSettings(Algorithm& algorithm, const String& source, const String& name,
                             bool isText);

// In namespace cv: makes Algorithm's two loaders read as readSettings does.
#define OCLFEAT_LOADER(Class, function, isText)                                                    \
    template <>                                                                                    \
    inline Ptr<oclfeat::Class> Algorithm::function<oclfeat::Class>(const String& source,           \
                                                                   const String& objname)          \
    {                                                                                              \
        const Ptr<oclfeat::Class> made = oclfeat::Class::create();                                 \
        return oclfeat::readSettings(*made, source, objname, isText) ? made                        \
                                                                     : Ptr<oclfeat::Class>();      \
    }
#define OCLFEAT_LOADERS(Class)                                                                     \
    OCLFEAT_LOADER(Class, load, false)                                                             \
    OCLFEAT_LOADER(Class, loadFromString, true) static_assert(true, "")

//! @endcond

} // namespace oclfeat
} // namespace cv

#endif
