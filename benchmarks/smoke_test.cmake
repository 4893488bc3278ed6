# SPDX-License-Identifier: Apache-2.0
# Runs BENCHMARK on a tiny picture in WORK_DIR and checks the form of its output, never a time.
cmake_minimum_required(VERSION 3.16...3.31)

file(REMOVE_RECURSE "${WORK_DIR}")
string(RANDOM LENGTH 1200 ALPHABET 0123456789 RANDOM_SEED 1 digits)
string(REGEX REPLACE "." "\\0 " pixels "${digits}")
file(WRITE "${WORK_DIR}/noise.pgm" "P2\n40 30\n9\n${pixels}\n")

# Runs the benchmark with the remaining arguments and leaves what it printed in `output`.
function(expect status pattern)
  execute_process(COMMAND "${BENCHMARK}" ${ARGN} WORKING_DIRECTORY "${WORK_DIR}"
                  RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT result STREQUAL status OR NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "${ARGN}: expected status ${status} and '${pattern}', "
                        "got ${result}:\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect_file name pattern)
  file(READ "${WORK_DIR}/${name}" text)
  if(NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "${name} lacks '${pattern}':\n${text}")
  endif()
endfunction()

set(quick noise.pgm --sizes=64x48 --budget=0.01 --rotate-mb=0.1)
set(rows "--rows=^pyrDown/8U$,^FAST/8U$")

expect(0 "pyrDown/8U +64x48 +[0-9].*FAST/8U +64x48 +[0-9].*geometric mean +[0-9]"
       ${quick} ${rows} --out=table.csv)
if(output MATCHES "Device: OpenCL")
  expect_file(table.csv "^device,row,width,height,ours_us,.*\"FAST/8U\",64,48,[0-9]")
  expect(0 "1/1. pyrDown.*4x2:8x2=[0-9].*{[0-9, ]+TILE_[A-Z]+}, // pyrDown"
         ${quick} --sweep=pyrDown --shapes=4x2:8x2 --save=shapes.yml)
  # The file holds the winner, and the next run starts from it.
  string(REGEX MATCH "best: ([0-9x:]+)" best "${output}")
  set(ENV{OPENCV_OCLFEAT_TUNING} shapes.yml)
  expect(0 "64x48: ${CMAKE_MATCH_1}=" ${quick} --sweep=pyrDown --shapes=4x2:8x2)
  if(output MATCHES "ignores")
    message(FATAL_ERROR "The saved file was ignored:\n${output}")
  endif()
  unset(ENV{OPENCV_OCLFEAT_TUNING})
  expect(2 "no/such/shapes.yml: cannot be written" ${quick} --sweep --save=no/such/shapes.yml)
  expect(2 "noise.pgm: is an input" ${quick} --sweep --save=noise.pgm)
  expect(2 "--check-only excludes --save" ${quick} --sweep --save=shapes.yml --check-only)
  expect(0 "pinnedMat.*upload/8U +64x48 +[0-9.]+ +[0-9.]+\n.*download/32F" ${quick} --transfers)
  expect_file(table.csv "host_us,pinned_us,.*,first_call_ms\n.*,64,48,[0-9.]+,[0-9.]+,[0-9.]+,[0-9.]+,")
  # A shape that the library refuses fails the run, and the sweep still goes on.
  expect(1 "5x2:8x2=FAILED 4x2:8x2=[0-9]" ${quick} --sweep=pyrDown --shapes=5x2:8x2,4x2:8x2)
endif()

expect(0 "ORB1000/8U +96x80 ok\nhamming1000/8U +32x1000 ok\n$"
       noise.pgm --sizes=96x80 "--rows=ORB1000/,hamming1000/" --check-only)
expect(0 "geometric mean" ${quick} ${rows} --columns=fallback,mat --out=table.json)
expect_file(table.json "\"row\": \"FAST/8U\".*\"fallback_us\": [0-9].*\"geometric_means\"")
expect(0 " 1 host threads\nFAST/8U +64x48 ok\n$"
       ${quick} ${rows} --columns=fallback --check-only --shard=1/2 --threads=1)

expect(0 "by plane\npyrDown/8U +6 of 64x48 +[0-9][^\n]*\n$" ${quick} ${rows} --stacks=6)

if(HAS_TRACKING)
  expect(0 "tracker +64x48 +[0-9].*trackerStereo +64x48 +[0-9].*flow200 .*subPix200 +64x48 +[0-9]"
         ${quick} --tracking --rows=tracker,200)
  expect(0 "trackerStereo/x3 +64x48 +ok" ${quick} --tracking --rows=trackerStereo --cameras=3
         --check-only)
  file(COPY "${WORK_DIR}/noise.pgm" DESTINATION "${WORK_DIR}/frames")
  expect(1 "frames: holds fewer than two frames" --tracking frames)
  file(WRITE "${WORK_DIR}/frames/second.pgm" "P2\n40 30\n9\n${pixels}\n")
  expect(0 "threads\ntracker +40x30 ok\ntrackerForward +40x30 ok\ntrackerPlain +40x30 ok\n$"
         --tracking frames --rows=tracker --check-only)
  expect(2 "no row of --tracking matches" --tracking frames --rows=Stereo)
endif()

expect(2 "cannot read the picture missing.png" missing.png)
expect(2 "unknown option --size" noise.pgm --size=64x48)
expect(2 "--shapes requires --sweep" noise.pgm --shapes=all)
expect(2 "--budget takes a number from 0 to 999999, not 'nan'" noise.pgm --budget=nan)
expect(2 "no set or row matches 'nothing'" noise.pgm --rows=nothing)
expect(2 "no/such/table.csv: cannot be written" ${quick} --out=no/such/table.csv)
