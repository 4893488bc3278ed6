// SPDX-License-Identifier: Apache-2.0
// A plugin for qemu-aarch64 that records what a program's one thread executes between two marks.
// It ends the program's current line of output with tab-separated fields: the number of
// instructions, and then stretches of them from all over the call, as hexadecimal words.
#include "marks.hpp"

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <deque>
#include <random>
#include <vector>

// The part of qemu's interface that is used here, as of qemu 7 and 8. Debian ships no header.
extern "C" {
struct Translation;
struct Instruction;
using Id = uint64_t;
using OnSystemCall = void(Id, unsigned cpu, int64_t number, uint64_t, uint64_t, uint64_t, uint64_t,
                          uint64_t, uint64_t, uint64_t, uint64_t);
void qemu_plugin_register_vcpu_syscall_cb(Id, OnSystemCall*);
void qemu_plugin_register_vcpu_tb_trans_cb(Id, void (*)(Id, Translation*));
void qemu_plugin_register_vcpu_tb_exec_cb(Translation*, void (*)(unsigned, void*), int, void*);
size_t qemu_plugin_tb_n_insns(const Translation*);
Instruction* qemu_plugin_tb_get_insn(const Translation*, size_t);
const void* qemu_plugin_insn_data(const Instruction*);
int qemu_plugin_version = 1;
}

namespace {

constexpr size_t STRETCHES = 60;
/// Long enough that filling the modelled pipeline takes a small part of a stretch's time.
constexpr size_t STRETCH_LENGTH = 1500;

/// Instructions that run one after another, up to a branch.
using Block = std::vector<uint32_t>;

std::deque<Block> translated;
std::vector<const Block*> executed;
bool isRecording = false;

/// Each of equal parts of the call gives a stretch. That starts at a random place, because even
/// steps could meet the same phase of a loop every time.
void printStretches(size_t total)
{
    std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): runs must agree
    auto block = executed.begin();
    size_t passed = 0;
    for (size_t part = 0; part < STRETCHES; ++part) {
        const size_t start = (part * total + random() % total) / STRETCHES;
        while (block != executed.end() && passed < start)
            passed += (*block++)->size();
        std::putchar('\t');
        for (const size_t end = passed + STRETCH_LENGTH; block != executed.end() && passed < end;
             passed += (*block++)->size())
            for (const uint32_t word : **block)
                std::printf("%08x ", word);
    }
}

void printCall()
{
    size_t total = 0;
    for (const Block* block : executed)
        total += block->size();
    std::printf("\t%zu", total);
    printStretches(total);
    std::putchar('\n');
    std::fflush(stdout);
}

void onExecution(unsigned /*cpu*/, void* block)
{
    if (isRecording)
        executed.push_back(static_cast<const Block*>(block));
}

void onTranslation(Id /*plugin*/, Translation* translation)
{
    Block& block = translated.emplace_back(qemu_plugin_tb_n_insns(translation));
    for (size_t i = 0; i < block.size(); ++i)
        std::memcpy(&block[i], qemu_plugin_insn_data(qemu_plugin_tb_get_insn(translation, i)),
                    sizeof(uint32_t));
    qemu_plugin_register_vcpu_tb_exec_cb(translation, onExecution, 0, &block);
}

void onSystemCall(Id /*plugin*/, unsigned /*cpu*/, int64_t /*number*/, uint64_t descriptor,
                  uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t)
{
    if (static_cast<int>(descriptor) == START_MARK) {
        executed.clear();
        isRecording = true;
    } else if (static_cast<int>(descriptor) == END_MARK) {
        isRecording = false;
        printCall();
    }
}

} // namespace

extern "C" int qemu_plugin_install(Id plugin, const void* /*info*/, int /*argc*/, char** /*argv*/)
{
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, onTranslation);
    qemu_plugin_register_vcpu_syscall_cb(plugin, onSystemCall);
    return 0;
}
