"""The user's country, which decides the usual paper."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path


def user_country() -> str:
    """Two capital letters, or "". The system is asked first, since editors set LANG to en_US everywhere."""
    if country := _windows_country() or _macos_country():
        return country
    return _country_of(next(filter(None, map(os.environ.get, ("LC_ALL", "LC_PAPER", "LANG"))), ""))


def _windows_country() -> str:
    if sys.platform == "win32":
        import ctypes

        name = ctypes.create_unicode_buffer(16)
        with suppress(AttributeError, OSError):  # the call came with Windows 10
            ctypes.windll.kernel32.GetUserDefaultGeoName(name, len(name))
        if name.value.isalpha():  # "001" stands for the world
            return name.value
    return ""


def _macos_country() -> str:
    if sys.platform == "darwin":
        import plistlib

        with suppress(Exception):  # a missing or damaged file
            settings = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
            return _country_of(plistlib.loads(settings.read_bytes())["AppleLocale"])
    return ""


def _country_of(locale: str) -> str:
    """`es_MX.UTF-8` is MX. macOS writes a region that differs from the language's as `en_US@rg=plzzzz`."""
    found = re.search(r"\brg=([a-z]{2})", locale) or re.search(r"_([A-Z]{2})\b", locale)
    return found[1].upper() if found else ""
