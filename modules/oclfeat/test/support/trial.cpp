// SPDX-License-Identifier: Apache-2.0
#include "../test_precomp.hpp"

namespace opencv_test {

Trial::Trial(const Variant& variant, const Layout& where, Anchors anchors)
    : layout(where), call(variant.draw(rng, where.roi.size(), anchors)),
      dstSize(call.dstSizeFor(where.roi.size())), parent(noise(rng, where.parent, call.type)),
      dyParent(noise(rng, where.parent, call.type))
{
    call.name = variant.name;
    // Faint images keep whole weights from saturating every pixel, and have many ties.
    if (oneIn(rng, 4))
        parent.convertTo(parent, -1, 1.0 / 64);
}

reference::Answer Trial::answer() const
{
    if (!call.readsParent)
        return call.define({parent(layout.roi), dyParent(layout.roi)});
    const reference::Answer whole = call.define({parent, dyParent});
    return {whole.value(layout.roi), whole.bound};
}

Mat Trial::stockResult() const
{
    Mat result;
    State state;
    call.stock(
        {call.readsParent ? parent : parent(layout.roi).clone(), noArray(), {}, result, state});
    return call.readsParent ? result(layout.roi) : result;
}

Mat Trial::run(Memory from, Memory to) const
{
    return call.resultIn(to, Placed(parent, layout.roi, from).array(),
                         Placed(dyParent, layout.roi, from).array());
}

Mat Trial::runInto(const Layout& target, Memory from, Memory to) const
{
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
    return stream << trial.call << ", " << trial.call.arguments << ", source " << trial.layout;
}

} // namespace opencv_test
