"""Scans of an invented book: justified pseudo-prose on a fixed grid of lines."""

import re
from collections.abc import Iterator

import numpy as np

from exhibit.sources.samples.press import scan, slug, stamp

COUNT = 48
WIDTH, HEIGHT = 1000, 1500
MEASURE, INNER_MARGIN = 730, 110
FIRST_BASELINE, LEADING, LINES = 200, 35, 33
TYPE_SIZE, WORD_SPACE, INDENT = 24, 5, 32
OPENING_DROP = 9  # lines left empty above a chapter's text

TITLE = "The Keeper of the Light"
CHAPTERS = {0: "The Harbour", 12: "A Winter Crossing", 22: "The Glass House", 36: "Slack Water"}
NUMERALS = ("I", "II", "III", "IV")
GRAMMAR = {
    "sentence": "<clause>|<time>, <clause>|<clause>, <link> <clause>|<clause>; <clause>"
    "|<time> <clause>, <link> <clause> <place>|it seemed to <person> that <clause>",
    "clause": "<person> <verb> <thing>|<person> <verb> <thing> <place>|<thing> <motion> <place>"
    "|<thing> <motion>|there was no <noun> <place>|<thing> was <quality> and <quality>",
    "thing": "the <noun>|the <quality> <noun>|that <quality> <noun>|every <noun>|her <noun>"
    "|the <noun> of the <noun>|his <quality> <noun>",
    "place": "beyond <thing>|under <thing>|in <thing>|at the edge of <thing>|by <thing>|far off",
    "person": "the keeper|my sister|the ferryman|our neighbour|the child|nobody|a stranger",
    "time": "at last|all that winter|towards evening|for a long while|once|by morning|even now",
    "link": "and|but|though|while|as if|until|for|because|and so|and yet",
    "verb": "remembered|watched|had forgotten|found|spoke of|kept|saw|drew|waited for|knew|left",
    "motion": "lay still|rose|faded|turned slowly|came and went|shone|drifted|grew dark|fell",
    "quality": "pale|old|quiet|distant|grey|narrow|bright|cold|familiar|low|patient|empty|thin",
    "noun": "light|sea|window|house|tide|letter|shore|lamp|road|voice|garden|boat|shadow|rain"
    "|harbour|photograph|door|sky|field|map|bell|river|wind|orchard|stair|horizon|salt|snow",
}


def draw(index: int, rng: np.random.Generator) -> tuple[np.ndarray, dict[str, str]]:
    sheet = np.zeros((HEIGHT, WIDTH), np.uint8)
    recto = index % 2 == 0
    left = INNER_MARGIN if recto else WIDTH - INNER_MARGIN - MEASURE
    middle = left + MEASURE / 2
    chapter = sum(start <= index for start in CHAPTERS)
    heading = list(CHAPTERS.values())[chapter - 1]
    baselines = range(FIRST_BASELINE, FIRST_BASELINE + LINES * LEADING, LEADING)
    stamp(sheet, slug(str(index + 1), 21), middle, baselines[-1] + 2 * LEADING, 0.5)
    if index in CHAPTERS:
        stamp(sheet, slug(NUMERALS[chapter - 1], 52, "Light"), middle, baselines[4], 0.5)
        stamp(sheet, slug(heading, 34, "It"), middle, baselines[6], 0.5)
        baselines = baselines[OPENING_DROP:]
    else:
        running_head = " ".join((heading if recto else TITLE).upper())
        stamp(sheet, slug(running_head, 17), middle, FIRST_BASELINE - 2 * LEADING, 0.5)
    lines = _lines(rng)
    for _ in range(0 if index in CHAPTERS else rng.integers(1, 9)):
        next(lines)  # most pages begin in the middle of a paragraph
    for baseline, line in zip(baselines, lines, strict=False):
        for x, word in line:
            stamp(sheet, word, left + x, baseline)
    return scan(sheet, rng), {"chapter": str(chapter), "side": "right" if recto else "left"}


def _phrase(kind: str, rng: np.random.Generator) -> str:
    forms = GRAMMAR[kind].split("|")
    return re.sub(r"<(\w+)>", lambda slot: _phrase(slot[1], rng), forms[rng.integers(len(forms))])


def _lines(rng: np.random.Generator) -> Iterator[list[tuple[float, np.ndarray]]]:
    """Endless paragraphs, a line at a time, as each word's left edge and ink."""
    while True:
        sentences = (_phrase("sentence", rng).capitalize() for _ in range(rng.integers(2, 9)))
        line: list[tuple[float, np.ndarray]] = []
        x = INDENT
        for text in (". ".join(sentences) + ".").split():
            word = slug(text, TYPE_SIZE)
            if x + word.shape[1] > MEASURE:
                stretch = (MEASURE - x + WORD_SPACE) / (len(line) - 1)
                yield [(edge + gaps * stretch, ink) for gaps, (edge, ink) in enumerate(line)]
                line, x = [], 0
            line.append((x, word))
            x += word.shape[1] + WORD_SPACE
        yield line
