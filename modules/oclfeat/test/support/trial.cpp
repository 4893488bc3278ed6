// SPDX-License-Identifier: Apache-2.0
#include "trial.hpp"

namespace opencv_test {

Trial::Trial(const Variant& variant, RNG& rng, const Layout& where, Anchors anchors)
    : layout(where), call(variant.draw(rng, where.roi.size(), anchors)),
      parent(noise(rng, where.parent, variant.srcType)),
      dyParent(noise(rng, where.parent, variant.srcType))
{
    call.description = variant.name + ", " + call.description;
    // Faint images keep whole weights from saturating every pixel, and have many ties.
    if (oneIn(rng, 4))
        parent.convertTo(parent, -1, 1.0 / 64);
}

reference::Answer Trial::answer() const
{
    if (!call.readsParent)
        return call.define(parent(layout.roi), dyParent(layout.roi));
    const reference::Answer whole = call.define(parent, dyParent);
    return {whole.value(layout.roi), whole.bound};
}

Mat Trial::stockResult() const
{
    Mat result;
    call.stock(call.readsParent ? parent : parent(layout.roi).clone(), result);
    return call.readsParent ? result(layout.roi) : result;
}

Mat Trial::run(Memory from, Memory to) const
{
    Placed src(parent, layout.roi, from);
    Placed dy(dyParent, layout.roi, from);
    Placed dst(Mat(), to);
    call.run(src.array(), dy.array(), dst.array());
    return dst.pixels();
}

Mat Trial::runInto(const Layout& target, Memory from, Memory to) const
{
    RNG rng(target.parent.area());
    Mat guarded = noise(rng, target.parent, call.dstType);
    Placed src(parent, layout.roi, from);
    Placed dy(dyParent, layout.roi, from);
    Placed dst(guarded, target.roi, to);
    call.run(src.array(), dy.array(), dst.array());

    const Mat after = dst.parentPixels();
    after(target.roi).copyTo(guarded(target.roi));
    EXPECT_TRUE(sameBits(guarded, after)) << "written outside " << target;
    EXPECT_TRUE(sameBits(parent, src.parentPixels())) << "the source changed";
    return after(target.roi);
}

std::ostream& operator<<(std::ostream& stream, const Trial& trial)
{
    return stream << trial.call.description << ", source " << trial.layout;
}

} // namespace opencv_test
