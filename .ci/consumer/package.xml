<?xml version="1.0"?>
<!-- SPDX-License-Identifier: Apache-2.0 -->
<package format="3">
  <name>consumer</name>
  <version>0.0.0</version>
  <description>A user's project in a ROS workspace</description>
  <maintainer email="oclfeat@example.invalid">The oclfeat project</maintainer>
  <license>Apache-2.0</license>

  <depend>oclfeat</depend>

  <export>
    <build_type>cmake</build_type>
  </export>
</package>
