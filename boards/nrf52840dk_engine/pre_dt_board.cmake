# SPDX-License-Identifier: Apache-2.0

include(${ZEPHYR_BASE}/boards/nordic/nrf52840dk/pre_dt_board.cmake)
