# SPDX-License-Identifier: Apache-2.0
"""Images of a device's flash, with NVS and with ZMS, in binary and in Intel HEX."""

from contextlib import suppress
from functools import partial

from fuzz.reader import Reader
from ioe import MalformedError
from ioe._device import describe, flash_image
from ioe._device.partition import ERASED, Partition
from ioe._device.settings_stores import STORES
from ioe._files import records
from ioe._files.records import Kind

SIZE, SECTOR = 8192, 2048


def read(data, _):
    with suppress(MalformedError):
        describe._of_image(data)


def read_padded(data, choice):
    """An image of any other size has no layout."""
    read(data[:SIZE].ljust(SIZE, ERASED), choice)


def read_setting(place, settings, name, data, choice):
    """The entries' checksums are then right."""
    read(place.build(settings | {name: data[:500]}), choice)


def readers(patch):
    issuer, long = (records.frame(Kind.BULLETIN_ISSUER, bytes(size)) for size in (33, 1100))
    bulletin = records.header(Kind.BULLETIN) + bytes(73)
    contents = flash_image.Contents({3: issuer, 19: long}, bulletin, is_locked=True)
    settings = dict(flash_image.settings_of(contents))
    for store in STORES.values():
        image = (place := Partition(store, SIZE, SECTOR, 4)).build(settings)
        assert describe._of_image(image)["locked"]
        yield Reader(read_padded, image)
        for name, value in settings.items():
            yield Reader(partial(read_setting, place, settings, name), value)
    yield Reader(read, flash_image.to_hex(image[:64], 0xF8000).encode())
    yield Reader(read, flash_image.to_hex(image, 0xF8000).encode())
