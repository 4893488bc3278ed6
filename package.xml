<?xml version="1.0"?>
<!-- SPDX-License-Identifier: Apache-2.0 -->
<package format="3">
  <name>oclfeat</name>
  <version>1.2.0</version>
  <description>Filters and feature detection, tracking and matching for OpenCV, on OpenCL</description>
  <maintainer email="oclfeat@example.invalid">The oclfeat project</maintainer>
  <license file="LICENSE">Apache-2.0</license>

  <buildtool_depend>cmake</buildtool_depend>
  <build_depend>opencl-headers</build_depend>
  <depend>libopencv-dev</depend>

  <export>
    <build_type>cmake</build_type>
  </export>
</package>
