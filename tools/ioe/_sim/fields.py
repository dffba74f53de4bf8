# SPDX-License-Identifier: Apache-2.0
"""The kinds of value that a scenario's settings take."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ioe._files.values import quoted
from ioe._sim.units import NUMBER, Dimension, suggestion


@dataclass(frozen=True)
class Field:
    # Raises ValueError.
    parse: Callable[[str], Any]
    # As it would be written. Without one, the value is None.
    default: str | None = None
    show: Callable[[Any], str] = str
    # These two are for the manual's reference.
    takes: str = ""
    meaning: str = ""

    def means(self, meaning: str) -> "Field":
        return replace(self, meaning=meaning)


@dataclass(frozen=True)
class Section:
    fields: Mapping[str, "Field | Section"] = field(default_factory=dict)
    # The field that a lone scalar sets, as in `link: mesh`.
    shorthand: str | None = None


def _words_or(words: Mapping[str, Any], inner: Field) -> Field:
    shown = {value: word for word, value in words.items()}
    return Field(
        lambda text: words[text.lower()] if text.lower() in words else inner.parse(text),
        inner.default,
        lambda value: shown.get(value) or inner.show(value),
        ", or ".join([inner.takes, *(f"`{word}`" for word in shown.values())]),
    )


def quantity(
    dimension: Dimension, least: str, most: str, default: str | None = None, **words: Any
) -> Field:
    def parse(text: str) -> float:
        if not dimension.parse(least) <= (value := dimension.parse(text)) <= dimension.parse(most):
            raise ValueError(f"{quoted(text)} is beyond the limits; keep it from {least} to {most}")
        return value

    return _words_or(words, Field(parse, default, dimension.show, f"{least} to {most}"))


def count(least: int, most: int, default: str | None = None, **words: Any) -> Field:
    def parse(text: str) -> int:
        digits = re.fullmatch(r"[0-9]{1,18}|[0-9]{1,3}([_,][0-9]{3}){1,5}", text)
        if digits is None or not least <= (value := int(re.sub("[_,]", "", text))) <= most:
            others = "".join(f", or {word}" for word in words)
            raise ValueError(
                f"{quoted(text)} will not do; use a whole number from {least:,} to {most:,}{others}"
            )
        return value

    return _words_or(words, Field(parse, default, takes=f"{least:,} to {most:,}"))


def size(dimension: Dimension, least: str, most: str, default: str | None = None) -> Field:
    """A whole number of bytes, whose unit may be left out."""
    inner = quantity(dimension, least, most)

    def parse(text: str) -> int:
        if (value := inner.parse(f"{text} B" if text.isdecimal() else text)) % 1:
            raise ValueError(f"{quoted(text)} is no whole number of bytes; round it")
        return int(value)

    return Field(parse, default, "{} B".format, inner.takes)


def number(least: float, most: float, default: str) -> Field:
    def parse(text: str) -> float:
        if not re.fullmatch(NUMBER, text) or not least <= float(text) <= most:
            raise ValueError(f"{quoted(text)} will not do; use a number from {least} to {most}")
        return float(text)

    return Field(parse, default, "{:g}".format, f"{least} to {most}")


def choice(known: Collection[str], default: str | None = None, **aliases: str) -> Field:
    by_fold = {each.casefold(): each for each in known} | aliases

    def parse(text: str) -> str:
        if text not in known and text.casefold() not in by_fold:
            raise ValueError(f"{quoted(text)} is not known; {suggestion(text, known)}")
        return text if text in known else by_fold[text.casefold()]

    return Field(parse, default, takes=", ".join(f"`{each}`" for each in known))


def flag(default: str | None = None) -> Field:
    word = choice(("yes", "no"), true="yes", false="no", on="yes", off="no")
    return Field(
        lambda text: word.parse(text) == "yes",
        default,
        lambda on: "yes" if on else "no",
        word.takes,
    )


def text(longest: int, default: str | None = None) -> Field:
    def parse(given: str) -> str:
        given = " ".join(given.split())
        if len(given) > longest or not given.replace("\u200d", "").isprintable():
            raise ValueError(
                f"{quoted(given)} will not do; use up to {longest:,} visible characters"
            )
        return given

    return Field(parse, default, takes=f"Up to {longest:,} characters")
