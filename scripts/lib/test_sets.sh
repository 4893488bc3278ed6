# SPDX-License-Identifier: Apache-2.0
# The named subsets of opencv_test_oclfeat.
# shellcheck shell=bash
# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# choose_tests SET: sets `only`, the patterns of the tests to run, or `except`, of those to leave
# out. A set that stands for all host code names what it leaves out, so that a new suite joins it.
choose_tests() {
    only=() except=()
    case $1 in
    all) ;;
    answers)
        # These do not depend on a runtime's compiler, or take hours on llvmpipe.
        except=('*'{Accuracy.Cpu,Backend,BadArguments,BeyondTheDevice,CandidateShape,Cost,DriverFault}'*'
            '*'{Leak,Lifetime,Limits,Offload,OtherTileStyle,Overlap,Process,Programs,Property}'*'
            '*'{SmallWorkGroups,RigFault,Threads,TrackerFault,Tuning}'*')
        ;;
    quick)
        only=('*Backend.Mats*' '*Backend.UMats*' '*BuildPyramid.Each*/0' '*/Grid.*/defaults'
            '*FlowCase.TakesEvery*' '*TrackerForm*' '*Rig.EqualsItsCameras/defaults'
            '*Oclfeat_Drivers.Work*')
        ;;
    cpu)
        only=('*Accuracy.Cpu*' '*BeyondTheDevice*' '*OnCpu*' '*FlowCase*' '*'{Flow,Anchors,Stereo}'.TheCpu*'
            '*'{ShortRings,CellRows}'.*' '*GridLevels.AreOpenCVs*' '*GridDescriptors.MeetTheDefinition'
            '*/'{Blur,Fourier,Holes,NotANumber,ExactResponse,NormalizedWindow,AnchorForm,StereoForm}'.*'
            '*/'{FlowWindow,Fast,Suppression,GoodFeatures,OrbForm,MatcherForm,SubPixel,Equalization}'.*')
        ;;
    sanitized)
        # AddressSanitizer holds freed memory back, which these would take for a leak.
        except=('*Leak.*')
        # GCC 12's does not guard its allocator against a fork, so a child can hang in it.
        except+=('*Fork.AChildUsesWhatAnotherThreadWasUsing')
        ;;
    races) only=('*/SharedObject.*/0') ;;
    *) fail "--tests=$1 is not all, answers, quick, cpu or sanitized" ;;
    esac
}

set_sanitizer_options() {
    # OpenCL drivers and OpenCV's singletons leak by design. The plain run has tests for leaks.
    export ASAN_OPTIONS=${ASAN_OPTIONS:-detect_leaks=0} UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}
}

# Prints the full name of each test that the command selects.
list_tests() {
    "$@" --gtest_list_tests |
        awk '/^[^ ]+\.( |$)/ { suite = $1 } /^  [^ ]/ && suite { print suite $1 }'
}

# run_tests COMMAND...: runs the chosen set, unless the command has a --gtest_filter. It fails if
# nothing is selected, or if a pattern of the set matches no test, as after a renaming.
run_tests() {
    local pattern names filter
    names=$(list_tests "$@" '--gtest_filter=*')
    for pattern in "${only[@]}" "${except[@]}"; do
        grep -qx -- "$(sed 's/\./\\./g; s/\*/.*/g' <<<"$pattern")" <<<"$names" ||
            fail "no test matches $pattern; correct it in scripts/lib/test_sets.sh"
    done
    filter=$(IFS=: && echo "${only[*]}${except[*]:+-}${except[*]}")
    [[ -z $filter ]] || local -x GTEST_FILTER=$filter
    names=$(list_tests "$@")
    [[ $* == *--gtest_also_run_disabled_tests* ]] || names=$(sed /DISABLED_/d <<<"$names")
    [[ -n $names ]] || fail "the filter selects no test"
    "$@"
}
