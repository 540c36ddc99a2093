"""Answers the cases on stdin with the copy of packaging that pip uses."""

import json
import sys
from typing import TypedDict

from pip._vendor import packaging
from pip._vendor.packaging.specifiers import InvalidSpecifier, SpecifierSet
from pip._vendor.packaging.version import Version


class Release(TypedDict):
    version: str


class Case(TypedDict):
    range: str
    releases: list[Release]
    prereleases: int


def judge(case: Case) -> dict[str, object]:
    texts = [release["version"] for release in case["releases"]]
    first = Version(texts[0])
    try:
        specifiers = SpecifierSet(case["range"])
    except InvalidSpecifier:
        return {"valid": False}
    candidates = specifiers.filter(texts, prereleases=[None, True, False][case["prereleases"]])
    return {
        "valid": True,
        "order": [(Version(text) > first) - (Version(text) < first) for text in texts],
        "matches": [specifiers.contains(text, prereleases=True) for text in texts],
        "chosen": max(candidates, key=Version, default=""),
    }


# Earlier releases exclude too much with "<" and ">", and their pre-release rule differs.
if Version(packaging.__version__) < Version("26.1"):
    json.dump({"lacks": "a pip with packaging 26.1 or later"}, sys.stdout)
else:
    json.dump({"judge": f"packaging {packaging.__version__}", "answers": [judge(c) for c in json.load(sys.stdin)]}, sys.stdout)
