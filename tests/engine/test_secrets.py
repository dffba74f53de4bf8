# SPDX-License-Identifier: Apache-2.0
"""What the RTL shows of its secrets: nothing in its time, on its bus, or after a wipe."""

from random import Random

import pytest

from generate.engine.outputs import ALL_CLOCKS
from lab.engine.model import MAP, ROW_BITS, Engine
from model.bls12_381 import P

ROW_COUNT = (MAP.KEY - MAP.ROW) // MAP.ROW_STRIDE
COMMANDS = [each for each in ALL_CLOCKS if each not in ("WIPE", "CLAIM")]
SECRET_REGISTERS = ("SHA_STATE", "SHA_BLOCK", "AES_KEY", "AES_CHAIN", "AES_BLOCK")


def fill(engine, draw):
    engine.set_modulus(P)
    engine.put(0, [draw() % P for _ in range(ROW_COUNT)])
    for slot in range(4):
        engine.set_key(slot, draw(), ROW_BITS)
    for name in SECRET_REGISTERS:
        engine.write(getattr(MAP, name), draw(), getattr(MAP, f"{name}_WORDS"))


def random_bits(seed):
    source = Random(seed)
    return lambda: source.getrandbits(ROW_BITS)


@pytest.mark.parametrize("command", COMMANDS)
def test_time_and_addresses_are_the_same_for_any_keys_and_values(command):
    engine, seen = Engine(), set()
    for draw in (lambda: 0, lambda: 2**ROW_BITS - 1, random_bits(1)):
        fill(engine, draw)
        engine.call("take_path")
        seen.add((engine.do(command), engine.call("take_path")))
    ((clocks, _),) = seen
    assert 0.8 * ALL_CLOCKS[command] < clocks <= ALL_CLOCKS[command]


def test_two_paths_of_one_length_are_told_apart():
    engine, paths = Engine(), set()
    for command in ("G1_ADD", "G2_ADD"):
        engine.call("take_path")
        engine.start(command)
        paths.add((engine.run(300), engine.call("take_path")))
        engine.do("WIPE")
    assert len(paths) == 2


def state_of(engine, folder):
    engine.call("save", bytes(folder / "state"))
    return (folder / "state").read_bytes()


@pytest.mark.parametrize("ending", ["wipe", "reset", None])
@pytest.mark.parametrize(
    ("command", "clocks"),
    [("G2_MULTIPLY", 40_000), ("CURVE_SUM_3", 30_017), ("G1_ADD", 999), ("SHA256", 30)]
    + [(each, 5) for each in ("CBC_DECRYPT", "CTR", "GCM_ABSORB")],
)
def test_a_wipe_or_a_reset_leaves_no_bit_that_depends_on_a_secret(
    tmp_path, command, clocks, ending
):
    states = set()
    for seed in (1, 2):
        fill(engine := Engine(), random_bits(seed))
        for earlier in ("GCM_START", "GCM_ABSORB", "SHA256", "FIELD"):
            engine.do(earlier)
        engine.start(command)
        engine.run(clocks)
        if ending == "wipe":
            engine.start("WIPE")
        elif ending == "reset":
            engine.call("reset")
        engine.run(ALL_CLOCKS["WIPE"])
        states.add(state_of(engine, tmp_path))
    assert len(states) == (1 if ending else 2)


def test_no_address_gives_a_key_and_each_refusal_is_reported():
    engine, key = Engine(), 0xA5A5A5A5
    engine.write(MAP.AES_KEY, key * (2**128 // (2**32 - 1)), 4)
    for slot in range(4):
        engine.set_key(slot, key * (2**ROW_BITS // (2**32 - 1)), ROW_BITS)
    assert engine.read(MAP.STATUS) == 0
    found = {engine.read(address) for address in range(0x1000)}
    assert found == {0, MAP.IDENTITY, MAP.REFUSED}


@pytest.mark.parametrize(
    "misuse",
    [
        lambda engine: engine.write(MAP.COMMAND, len(ALL_CLOCKS)),
        lambda engine: engine.write(MAP.STATUS, 0),
        lambda engine: engine.write(MAP.ROW + 4 * MAP.ROW_WORDS, 1),
        lambda engine: (engine.start("SHA256"), engine.start("CTR")),
        lambda engine: (engine.start("SHA256"), engine.write(MAP.AES_KEY, 1)),
        lambda engine: (engine.start("G1_ADD"), engine.read(MAP.ROW)),
    ],
)
def test_what_is_ignored_is_remembered_until_a_wipe(misuse):
    engine = Engine()
    engine.do("CLAIM")
    misuse(engine)
    engine.run()
    assert engine.read(MAP.STATUS) == MAP.CLAIMED | MAP.REFUSED
    engine.do("WIPE")
    assert engine.read(MAP.STATUS) == 0


def test_the_interrupt_is_high_while_it_is_wanted_and_the_engine_is_idle():
    engine, levels = Engine(), []
    for step in (
        lambda: engine.start("SHA256"),
        lambda: engine.write(MAP.INTERRUPT, 1),
        engine.run,
        lambda: engine.write(MAP.INTERRUPT, 0),
    ):
        step()
        levels.append(engine.call("interrupts"))
    assert levels == [0, 0, 1, 0]
