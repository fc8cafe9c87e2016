"""The examples of the README and the manual do what they show, and their links lead somewhere.

In a `console` block, each `$ berth` command that needs no server is run by the shell, in a folder
that holds scenarios/ and examples/, and any `yaml` block whose first line is `# NAME.yaml`. It must
exit with 0, or as a following `$ echo $?` shows. If output is shown it must be the same, where
`...` stands for any text. A `c` block that begins `/* NAME.c` is that file of examples/.
"""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import BERTH, SOURCE, BerthTest, for_each_file

RUNS_ALONE = re.compile(r"berth (run|explain|capacity|validate|compare|bench|--version)\b")


def blocks(text: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


def examples(block: str) -> Iterator[tuple[str, str, int]]:
    """Each command, with the output and the exit status that are shown for it."""
    turns = [turn.partition("\n") for turn in re.split(r"^\$ ", block.replace("\\\n", ""), 0, re.M)]
    for (command, _, shown), (after, _, status) in zip(turns[1:], [*turns[2:], ("", "", "")]):
        if RUNS_ALONE.match(command):
            yield command, shown.strip("\n"), int(status) if after == "echo $?" else 0


class Readme(BerthTest):
    text = (SOURCE / "README.md").read_text()

    def test_its_table_has_every_page(self) -> None:
        listed = re.findall(r"^\| \[.*?\]\(docs/(.*?\.md)\) \|", self.text, re.M)
        self.assertCountEqual(listed, [page.name for page in SOURCE.glob("docs/*.md")])

    def test_its_questions_about_scenarios_are_answered(self) -> None:
        (self.dir / "scenarios").symlink_to(SOURCE / "scenarios")
        commands = re.findall(r"\| `berth (.* scenarios/\S+)` \|", self.text)
        self.assertTrue(commands)
        for command in commands:
            self.berth(*shlex.split(command))


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@for_each_file([*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")])
class Pages(BerthTest):
    def check(self, path: Path) -> None:
        text = path.read_text()
        for link in re.findall(r"\]\((?![a-z]+:)([^)#\s]+)", text):
            self.assertTrue((path.parent / link).exists(), f"the link to {link}")
        for link, anchor in re.findall(r"\]\((?![a-z]+:)([^)#\s]*)#([^)]+)\)", text):
            self.assertIn(anchor, anchors(path.parent / link if link else path), link)
        for folder in ("scenarios", "examples"):
            (self.dir / folder).symlink_to(SOURCE / folder)
        for block in blocks(text, "yaml"):
            if name := re.match(r"# ([\w-]+\.yaml)\n", block):
                self.write(block, name[1])
        for block in blocks(text, "c"):
            if name := re.match(r"/\* (\w+\.c) ", block):
                (example,) = SOURCE.glob(f"examples/*/{name[1]}")
                self.assertEqual(block, example.read_text())
        for block in blocks(text, "console"):
            for command, shown, status in examples(block):
                with self.subTest(command):
                    self.run_example(command, shown, status)

    def run_example(self, command: str, shown: str, status: int) -> None:
        shell = ["bash", "-o", "pipefail", "-c", 'berth() { "$BERTH" "$@"; }; exec 2>&1;' + command]
        environment = {**os.environ, "BERTH": BERTH}
        done = subprocess.run(shell, cwd=self.dir, env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout)
        pattern = ".*".join(re.escape(part.strip("\n")) for part in shown.split("..."))
        if shown and not re.fullmatch(pattern, done.stdout.strip("\n"), re.S):
            self.assertEqual(done.stdout.strip("\n"), shown)
