"""Every scenario meets its expectations, and gives the same events under --reference."""

import re
from collections.abc import Iterator
from pathlib import Path

from harness import SOURCE, BerthTest, Json, for_each_file

# A pattern in an expectation, and what makes it false.
LIES = [
    (r"state: (?!Pending)\w+", "state: Pending"),
    (r"state: Pending", "state: Running"),
    (r"(?<!at): (\d+)(?=[,}])", r": 9\1"),
    (r"victims: \[[^]]*\]", "victims: [default/nobody-job]"),
    (r"gates: \[[^]]*\]", "gates: [example.com/none]"),
    (r"node: [\w-]+", "node: nowhere"),
    (r"message: [^}]+", "message: nothing of the kind"),
]


def falsified(line: str) -> Iterator[tuple[str, int]]:
    """False forms of a step, each with the exit status that it must give."""
    if "expect:" in line:
        for pattern, lie in LIES:
            for match in re.finditer(pattern, line):
                yield line[: match.start()] + match.expand(lie) + line[match.end() :], 1
    elif "refused: true" in line:
        yield line.replace(", refused: true", ""), 2
    elif "s, release: " in line:
        yield line.replace("}\n", ", refused: true}\n"), 1


class ScenarioTest(BerthTest):
    def check(self, path: Path) -> Json:
        done = self.berth("run", path)
        self.assertNotIn("of the scenario left", done.stderr)
        result = self.json("run", "--events", "fast.jsonl", path)
        self.assertTrue(result["expectations"], "the scenario expects nothing")
        self.assertEqual(self.json("run", "--reference", "--events", "plain.jsonl", path), result)
        with (self.dir / "fast.jsonl").open() as fast, (self.dir / "plain.jsonl").open() as plain:
            for event, reference_event in zip(fast, plain, strict=True):
                self.assertEqual(event, reference_event)
        return result


@for_each_file(SOURCE.glob("scenarios/*.yaml"))
class Examples(ScenarioTest):
    """Those that are installed."""


@for_each_file(p for p in SOURCE.glob("tests/scenarios/*/*.yaml") if p.parent.name != "parts")
class Rules(ScenarioTest):
    """Those that pin a rule or a mended fault."""


@for_each_file(SOURCE.glob("tests/acceptance/*.yaml"))
class Acceptance(ScenarioTest):
    """Worked out before the program was written. Each must also fail once a step is falsified."""

    def check(self, path: Path) -> Json:
        result, text = super().check(path), path.read_text()
        steps = text.count("expect:") + text.count("refused: true")
        self.assertEqual(len(result["expectations"]), steps)
        for line in text.splitlines(keepends=True):
            for wrong, status in falsified(line):
                with self.subTest(wrong.strip()):
                    self.berth("run", self.write(text.replace(line, wrong, 1)), status=status)
        return result
