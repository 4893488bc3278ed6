// SPDX-License-Identifier: Apache-2.0
#include "cpu/pieces.hpp"

#include <thread>

namespace cv::oclfeat::cpu {
namespace {

struct Piece {
    double turn;
    int group;
    int index;
};

/// One thread does a group at a time, which keeps it in the cache.
std::vector<Piece> piecesInTurn(const std::vector<int>& counts, int threads)
{
    const auto groups = static_cast<int>(counts.size());
    std::vector<Piece> pieces;
    for (int group = 0; group < groups; ++group)
        for (int index = 0; index < counts[group]; ++index)
            pieces.push_back({(index + 1.0) / counts[group] + 0.5 * group / groups, group, index});
    if (threads > 1)
        std::sort(pieces.begin(), pieces.end(),
                  [](const Piece& a, const Piece& b) { return a.turn < b.turn; });
    return pieces;
}

struct alignas(64) Progress {
    static constexpr int NOT_GATHERED = -1;

    std::atomic<int> running{0}; ///< The first pieces that have not ended.
    std::atomic<int> further{0}; ///< The number of further pieces.
    std::atomic<int> taken{0};   ///< How many of those have been begun.
};

/// Does the further pieces that are ready. Returns whether more may come.
bool finishReady(std::vector<Progress>& groups, const std::function<void(int, int)>& finish)
{
    bool mayCome = false;
    for (size_t group = 0; group < groups.size(); ++group) {
        Progress& own = groups[group];
        const int count = own.further;
        mayCome = mayCome || count == Progress::NOT_GATHERED;
        if (own.taken < count)
            for (int piece = own.taken++; piece < count; piece = own.taken++)
                finish(static_cast<int>(group), piece);
    }
    return mayCome;
}

} // namespace

void forEachPieceOfGroups(const std::vector<int>& counts, int threads,
                          const std::function<void(int, int)>& begin,
                          const std::function<int(int)>& gather,
                          const std::function<void(int, int)>& finish)
{
    const std::vector<Piece> pieces = piecesInTurn(counts, threads);
    std::vector<Progress> groups(counts.size());
    for (size_t group = 0; group < counts.size(); ++group) {
        groups[group].running = counts[group];
        groups[group].further = counts[group] > 0 ? Progress::NOT_GATHERED : 0;
    }
    std::atomic<size_t> next{0};
    std::atomic<bool> hasFailed{false};
    forEachPiece(threads, threads, [&](int) {
        try {
            for (size_t turn = next++; turn < pieces.size(); turn = next++) {
                const Piece& piece = pieces[turn];
                begin(piece.group, piece.index);
                if (--groups[piece.group].running == 0)
                    groups[piece.group].further = gather(piece.group);
            }
        } catch (...) {
            hasFailed = true;
            throw;
        }
        // All first pieces have been begun, so this waits only for threads that are at work.
        while (finish && finishReady(groups, finish) && !hasFailed)
            std::this_thread::yield();
    });
}

void copyInBands(const Mat& from, Mat& to)
{
    if (from.data == to.data)
        return;
    const int bands = threadsFor(static_cast<int64>(from.total()) / 2);
    forEachPiece(bands, bands, [&](int64 band) {
        const Range rows(static_cast<int>(from.rows * band / bands),
                         static_cast<int>(from.rows * (band + 1) / bands));
        for (int y = rows.start; y < rows.end; ++y)
            std::copy_n(from.ptr(y), from.cols * from.elemSize(), to.ptr(y));
    });
}

} // namespace cv::oclfeat::cpu
