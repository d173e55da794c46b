"""The dataset's two heavy steps as they are done in Python: `peers.py duplicates|functions FOLDER`.

It prints the result and the seconds taken, which leave out starting Python and importing.
"""

import json
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from antlr4 import CommonTokenStream, InputStream
from datasketch import MinHash, MinHashLSH
from solidity_parser.solidity_antlr4.SolidityLexer import SolidityLexer
from solidity_parser.solidity_antlr4.SolidityParser import SolidityParser

PERMUTATIONS, THRESHOLD, SHINGLE = 128, 0.8, 5
HIDDEN = re.compile(rb"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL)
TOKEN = re.compile(rb"[\w$]+|\S")


def shingles(path: Path) -> set[bytes]:
    tokens = TOKEN.findall(HIDDEN.sub(b" ", path.read_bytes()))
    return {b" ".join(tokens[at : at + SHINGLE]) for at in range(max(1, len(tokens) - SHINGLE + 1))}


def duplicates(paths: list[Path]) -> list[list[str]]:
    """Each pair of near-duplicates."""
    # The default weights would miss most pairs near the threshold.
    index = MinHashLSH(THRESHOLD, PERMUTATIONS, weights=(0.05, 0.95))
    sketches = MinHash.bulk(map(shingles, paths), num_perm=PERMUTATIONS)
    pairs = []
    for at, sketch in enumerate(sketches):
        near = [it for it in index.query(sketch) if sketch.jaccard(sketches[it]) >= THRESHOLD]
        pairs += [[paths[other].name, paths[at].name] for other in near]
        index.insert(at, sketch)
    return pairs


def definitions(node: Any) -> Iterator[Any]:
    if isinstance(node, SolidityParser.FunctionDefinitionContext):
        yield node
    else:
        for child in getattr(node, "children", None) or []:
            yield from definitions(child)


def functions(path: Path) -> list[dict[str, str]] | None:
    """Each function with statements and a comment just above it, unless the file does not parse."""
    text = path.read_text()
    tokens = CommonTokenStream(SolidityLexer(InputStream(text)))
    parser = SolidityParser(tokens)
    parser.removeErrorListeners()
    found = []
    for node in definitions(parser.sourceUnit()):
        comments, below = [], node.start
        for comment in reversed(tokens.getHiddenTokensToLeft(below.tokenIndex) or []):
            if text.count("\n", comment.stop, below.start) > 1:
                break
            comments.append(comment.text)
            below = comment
        if comments and node.block() and node.block().statement():
            code = text[node.start.start : node.stop.stop + 1]
            found.append({"comment": "\n".join(reversed(comments)), "code": code})
    return None if parser.getNumberOfSyntaxErrors() else found


def main(step: str, folder: str) -> None:
    started, paths = time.perf_counter(), sorted(Path(folder).iterdir())
    found = duplicates(paths) if step == "duplicates" else {it.name: functions(it) for it in paths}
    print(json.dumps({"seconds": time.perf_counter() - started, "found": found}))


if __name__ == "__main__":
    main(*sys.argv[1:])
