# SPDX-License-Identifier: Apache-2.0

enable_language(CXX)

# ns-3's pkg-config files are malformed on Debian 12, so its libraries are named directly.
set(modules core network internet mobility spectrum propagation lr-wpan sixlowpan energy)
list(TRANSFORM modules PREPEND ns3-)

add_executable(star
  model/gateway-application.cc
  model/node-energy-model.cc
  model/processor.cc
  model/protection.cc
  model/sensor-application.cc
  scenarios/star.cc
)
set_target_properties(star PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
# The simulation takes a moment; optimising ns-3's headers would take far longer.
target_compile_options(star PRIVATE -O0 -g0)
target_include_directories(star PRIVATE model)
target_link_libraries(star PRIVATE ioe ${modules})
