"""The manual page and the shell completions agree with --help."""

import re
import shutil
import subprocess
import unittest

from harness import BERTH, SOURCE, BerthTest

BASH = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _berth; echo "${COMPREPLY[@]}" """
# What the completion hands to zsh's own functions is printed instead.
ZSH = """_arguments() { print -l -- $@ }; _describe() { print -l -- ${(P)2} }
words=("$@"); CURRENT=$#; complete() { source $1 }; complete $0"""


class Help(BerthTest):
    def setUp(self) -> None:
        super().setUp()
        listed = self.berth("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        names = [line.split()[0] for line in listed.splitlines()]
        self.helps = {name: self.berth(name, "--help").stdout for name in names}
        self.flags = {
            name: re.findall(r"^  (?:-., |    )(--[a-z-]+)", text.split("\nFlags:\n")[1], re.M)
            for name, text in self.helps.items()
        }

    def complete(self, shell: str, *words: str) -> str:
        script, file = (BASH, "berth.bash") if shell == "bash" else (ZSH, "_berth")
        command = [shell, "-c", script, SOURCE / "completions" / file, BERTH, *words]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def test_every_command_has_an_example(self) -> None:
        for name, text in self.helps.items():
            self.assertIn(f"berth {name}", text.split("\nExample:\n")[1])
            self.assertEqual(self.berth("help", name).stdout, text)
            self.assertLessEqual(max(map(len, text.splitlines())), 100, name)

    def test_the_manual_page_has_every_flag_where_it_belongs(self) -> None:
        page = (SOURCE / "docs/berth.1").read_text().replace(r"\-", "-")
        parts = re.split(r"^\.S[HS] (?:berth )?(\w+)", page, flags=re.M)
        sections = dict(zip(parts[1::2], parts[2::2]))
        for name, flags in self.flags.items():
            text = sections[name] + sections["SYNOPSIS"]
            text += sections["INPUT"] if "--strict" in flags else ""
            text += sections["CLIENTS"] if "--server" in flags else ""
            self.assertEqual(set(flags) - set(re.findall("--[a-z-]+", text)), set(), name)

    def test_bash_completes(self) -> None:
        self.assertEqual(self.complete("bash", "").split(), [*self.helps, "--help", "--version"])
        for name, flags in self.flags.items():
            self.assertEqual(self.complete("bash", name, "--").split(), flags)
        self.assertEqual(self.complete("bash", "run", "-o", "").split(), ["table", "json"])
        self.assertEqual(self.complete("bash", "run", "--output", "=", "j").split(), ["json"])
        self.assertEqual(self.complete("bash", "run", "--summary", "").split(), [])

    @unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
    def test_zsh_completes(self) -> None:
        self.assertEqual(re.findall(r"^(\w+):", self.complete("zsh", ""), re.M), list(self.helps))
        for name, flags in self.flags.items():
            specs = self.complete("zsh", name, "-")
            self.assertEqual(re.findall(r"^\*(--[a-z-]+)", specs, re.M), flags)
        self.assertRegex(self.complete("zsh", "run", ""), r"\*-o=\[.*\]:value:\(table json\)")
