"""Both colour schemes can be read, by the contrast that WCAG asks for, and print is light."""

import re

import pytest

from fabrickb.api.web.static_files import static_files

TONES = ("good", "warn", "bad", "open", "accent")
GROUNDS = ("paper", "ground", "plain-wash", *(f"{tone}-wash" for tone in TONES))
TEXT = [(text, ground) for text in ("ink", "quiet", "accent") for ground in GROUNDS]
TEXT += [(tone, ground) for tone in TONES for ground in ("paper", "ground", f"{tone}-wash")]
SHAPES = [(shape, ground) for shape in ("edge", "focus", "orange") for ground in ("paper", "ground")]
_VARIABLE = re.compile(r"--([\w-]+): (#[0-9a-f]+)")  # "--ink: #1b2430"


def luminance(colour):
    digits = colour[1:] if len(colour) == 7 else "".join(digit * 2 for digit in colour[1:])
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in (byte / 255 for byte in bytes.fromhex(digits))
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(*colours):
    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.fixture
def schemes():
    light, dark = static_files()["page.css"].data.decode().split("@media screen and (prefers-color-scheme: dark)")
    return dict(_VARIABLE.findall(light)), dict(_VARIABLE.findall(dark))


def test_text_and_shapes_stand_out_in_both_schemes(schemes):
    assert schemes[0].keys() == schemes[1].keys()
    for colours in schemes:
        for pairs, least in ((TEXT, 4.5), (SHAPES, 3)):
            assert [pair for pair in pairs if contrast(*map(colours.get, pair)) < least] == []


def test_every_colour_is_a_variable():
    for name, file in static_files().items():
        if name.endswith(".css"):
            rest = _VARIABLE.sub("", file.data.decode())
            assert re.findall(r"#[0-9a-f]{3,8}\b|rgba?\(|\b(?:white|black)\b(?!-)", rest) == [], name


def test_a_dark_screen_prints_light(browser):
    with browser.new_context(color_scheme="dark") as context:
        tab, text = context.new_page(), "getComputedStyle(document.body).color"
        tab.add_style_tag(content=static_files()["page.css"].data.decode())
        assert tab.evaluate(text) == "rgb(228, 232, 238)"
        tab.emulate_media(media="print")
        assert tab.evaluate(text) == "rgb(27, 36, 48)"
