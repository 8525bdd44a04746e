#!/usr/bin/env python3
"""Holds the sources to the layers that the add_layer calls in CMakeLists.txt declare.

usage: scripts/check_layers.py [ROOT]

It prints a line for each of these faults, and then exits with status 1:

- an include of a layer that the file's own does not stand on;
- a file in no layer, or in a namespace that is not its layer's;
- an include of a notation's folder from anywhere but that folder, a dialect's and the registry;
- an include of the operating system's headers below the layer `native`.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

PARTS = ("engine", "protocol", "server")
NOTATIONS = PurePosixPath("engine/notations")
REGISTRY = NOTATIONS / "registry.cpp"
# A dialect builds on the reader of another notation.
BASE_OF_DIALECT: dict[str | None, str] = {"jison": "yacc"}
ENTRY_POINT = PurePosixPath("server/main.cpp")
# Only this layer and those above it may start threads, or touch files and descriptors.
SYSTEM_LAYER = "native"
SYSTEM_HEADER = re.compile(
    r"thread|future|fstream|iostream|csignal|(unistd|fcntl|pthread|dirent)\.h|(sys|asio|spdlog)\b.*"
)

INCLUDE = re.compile(r'\s*#\s*include\s*(?:"(?P<own>[^"]+)"|<(?P<system>[^>]+)>)')
NAMESPACE = re.compile(r"namespace (earley\b[\w: ]*?) \{")


@dataclass(frozen=True)
class Layer:
    name: str
    folder: PurePosixPath
    namespace: str
    # Itself, and all that it stands on, however indirectly.
    visible: frozenset[str]


def arguments_by_keyword(words: list[str]) -> dict[str, list[str]]:
    """Of `ON base text NAMESPACE parsing`: {"ON": ["base", "text"], "NAMESPACE": ["parsing"]}."""
    arguments: dict[str, list[str]] = {}
    values: list[str] = []
    for word in words:
        if word.isupper():
            values = arguments.setdefault(word, [])
        else:
            values.append(word)
    return arguments


def read_layers(root: Path) -> dict[str, Layer]:
    """A layer stands only on those declared before it, so there can be no cycle."""
    layers: dict[str, Layer] = {}
    for part in PARTS:
        for call in re.findall(r"^add_layer\((.*?)\)", (root / part / "CMakeLists.txt").read_text(), re.M | re.S):
            name, *words = call.split()
            arguments = arguments_by_keyword(words)
            below = [layers[lower].visible for lower in arguments.get("ON", []) if lower in layers]
            folder = PurePosixPath(part, arguments.get("FOLDER", [name])[0])
            layers[name] = Layer(name, folder, arguments.get("NAMESPACE", [name])[0], frozenset({name}.union(*below)))
    return layers


def layer_of(path: PurePosixPath, layers: dict[str, Layer]) -> Layer | None:
    return next((layer for layer in layers.values() if layer.folder in path.parents), None)


def notation_of(path: PurePosixPath) -> str | None:
    return path.relative_to(NOTATIONS).parts[0] if NOTATIONS in path.parent.parents else None


def include_fault(path: PurePosixPath, layer: Layer, include: re.Match[str], layers: dict[str, Layer]) -> str | None:
    if header := include["system"]:
        if SYSTEM_HEADER.fullmatch(header) and SYSTEM_LAYER not in layer.visible:
            return f"<{header}> needs the operating system, and the layer {layer.name} runs without one"
        if not header.startswith(tuple(f"{part}/" for part in PARTS)):
            return None
    included = PurePosixPath(include["own"] or include["system"])
    other = layer_of(included, layers)
    if other is None or ".." in included.parts:
        return f"{included} is not the path of a layer's file, from the project's root"
    if other.name not in layer.visible:
        return f"{included} is in the layer {other.name}, which {layer.name} does not stand on"
    own = notation_of(path)
    if notation_of(included) not in (None, own, BASE_OF_DIALECT.get(own)) and path != REGISTRY:
        return f"{included} is private to the notation {notation_of(included)}"
    return None


def faults_in(path: PurePosixPath, text: str, layers: dict[str, Layer]) -> Iterator[tuple[int, str]]:
    """Each with its line."""
    layer = layer_of(path, layers)
    if layer is None:
        yield 1, "this file is in no layer"
        return
    namespace = notation_of(path) or layer.namespace
    has_namespace = False
    for number, line in enumerate(text.splitlines(), 1):
        if (include := INCLUDE.match(line)) and (fault := include_fault(path, layer, include, layers)):
            yield number, fault
        if opened := NAMESPACE.match(line):
            has_namespace = True
            if opened[1].replace("inline ", "").split("::")[:2] != ["earley", namespace]:
                yield number, f"the namespace here is earley::{namespace}, not {opened[1]}"
    if not has_namespace:
        yield 1, f"this file does not open the namespace earley::{namespace}"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    layers = read_layers(root)
    sources = sorted(file for part in PARTS for file in (root / part).rglob("*") if file.suffix in (".h", ".cpp"))
    status = 0
    for file in sources:
        path = PurePosixPath(file.relative_to(root))
        for line, fault in faults_in(path, file.read_text("utf-8"), layers) if path != ENTRY_POINT else ():
            print(f"{path}:{line}: {fault}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
