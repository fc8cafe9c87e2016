"""The command line: usage, exit statuses, output files and what reaches a terminal."""

import errno
import fcntl
import json
import os
import pty
import re
import resource
import signal
import struct
import subprocess
import termios
import time
from xml.etree import ElementTree

from harness import BERTH, SOURCE, BerthTest, job, named, own, pool

TOUR = SOURCE / "scenarios/tour.yaml"
ROOM = pool("main", 2, {"cpu": 4, "memory": "8Gi"})
SMALL = [ROOM, job("a", {"cpu": 1})]
RUNS = {"expect": {"binding": "default/a-job", "state": "Running"}}
WAITS = {"expect": {"binding": "default/a-job", "state": "Pending"}}
REFUSED = {"release": "default/none-job"}


class Usage(BerthTest):
    def test_version_names_what_it_follows(self) -> None:
        for word in ("berth 0.", "Kubernetes 1.34.3", "Karmada f8fdd02", "Kueue ff69552"):
            self.assertIn(word, self.berth("--version").stdout)

    def test_no_command_shows_the_help_as_an_error(self) -> None:
        self.assertEqual(self.berth(status=2).stderr, self.berth("--help").stdout)

    def test_slips_are_named(self) -> None:
        self.write(SMALL, "in.json")
        for words, said in [
            ("rnu in.json", "did you mean run?"),
            ("in.json", "did you mean: berth run in.json"),
            ("-o json run", "a command must come before -o"),
            ("run", "run needs INPUT"),
            ("run --sumary in.json", "did you mean --summary?"),
            ("run in.json --until", "missing argument for --until"),
            ("run -o yaml in.json", '"yaml" is not one of table|json'),
            ("run --until soon in.json", '--until: "soon" is not a duration'),
            ("run --cluster east in.json", '"east" is not NAME=PATH'),
            ("run --strict --keep-going in.json", "do not go together"),
            ("run --set estimator=Guess in.json", "estimator"),
            ("run missing.yaml", "missing.yaml"),
            ("explain in.json", "explain needs binding/NS/NAME|pod/NS/NAME INPUT"),
            ("explain job/a in.json", "neither binding/NAMESPACE/NAME nor pod/"),
            ("explain job/a in.json", "named after its workload and kind"),
            ("run --set sead=1 in.json", 'unknown field; did you mean "seed"?'),
            ("explain binding/a in.json", "found; did you mean binding/default/a-job?"),
            ("explain pod/default/a-1 in.json", "did you mean pod/default/a-0?"),
            ("explain pod/other/a-0 in.json", "did you mean pod/default/a-0?"),
            ("capacity pod/default/a-0 in.json", "is not binding/NAMESPACE/NAME"),
        ]:
            with self.subTest(words):
                done = self.berth(*words.split(), status=2)
                self.assertIn(said, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_output_is_spelt_as_kubectl_spells_it(self) -> None:
        forms = ("-ojson", "-o=json", "--output=json")
        self.assertEqual(len({self.berth("run", TOUR, form).stdout for form in forms}), 1)
        self.assertEqual(json.loads(self.berth("run", "-ojson", TOUR).stdout)["time"], 600)

    def test_any_file_name_will_do(self) -> None:
        for name in ("-odd.json", "größe.json"):
            self.write(SMALL, name)
            self.berth("run", "--", name, env={**os.environ, "LC_ALL": "C"})

    def test_standard_input(self) -> None:
        result = self.json("run", "-", input=self.write(SMALL).read_text())
        self.assertEqual(result["summary"]["bindings"], {"Running": 1})

    def test_set_overrides_stock_and_results_name_both(self) -> None:
        result = self.json("run", "--set", "estimator=Accurate", "--stock", self.write(SMALL))
        wanted = {"estimator": "Accurate", "bindingPreemption": False, "failoverAfter": "never"}
        self.assertEqual({key: result["settings"][key] for key in wanted}, wanted)

    def test_until_leaves_later_steps_and_says_so(self) -> None:
        path = self.write([own("Scenario", "s", steps=[RUNS, {"at": "1h", **WAITS}]), *SMALL])
        done = self.berth("run", "--strict", "--until", "10m", "-o", "json", path)
        self.assertIn("ended at 10m, with 1 step of the scenario left", done.stderr)
        result = json.loads(done.stdout)
        self.assertEqual((result["time"], result["settings"]["until"]), (600, 600))
        self.assertEqual(len(result["expectations"]), 1)

    def test_an_advance_does_not_pass_until(self) -> None:
        path = self.write([own("Scenario", "s", steps=[RUNS, {"advance": "1h"}, WAITS]), *SMALL])
        done = self.berth("run", "--until", "10m", "-o", "json", path)
        self.assertIn("ended at 10m, with 2 steps of the scenario left", done.stderr)
        self.assertEqual(json.loads(done.stdout)["time"], 600)

    def test_warnings_errors_and_skips(self) -> None:
        slip = self.write([ROOM, job("a", {}, nodeSelecter={"a": "b"})], "slip.json")
        self.assertRegex(self.berth("run", slip).stderr, r"slip.json:\d+:\d+: warning: .*Selecter")
        self.berth("run", "--strict", slip, status=2)
        bad = self.write([*SMALL, job("b", {"cpu": "-1"})], "bad.json")
        said = self.berth("validate", "bad.json", status=2).stderr
        self.assertRegex(said, r"^bad.json:\d+:\d+: Job default/b: spec\.")
        bindings = self.json("run", "--keep-going", bad)["bindings"]
        self.assertEqual(list(named(bindings)), ["default/a-job"])

    def test_validate_runs_nothing(self) -> None:
        path = self.write([own("Scenario", "s", steps=[WAITS, REFUSED]), *SMALL])
        self.assertIn("1 Job, 1 NodePool", self.berth("validate", path).stdout)


def limit_file_size() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))


class Files(BerthTest):
    def test_events_replace_earlier_events_but_never_a_dump(self):
        dump = self.write([pool("main", 1, {"cpu": 4})], "dump.json")
        work = self.write([job("a", {"cpu": 1})], "work.json")
        before = dump.read_text()
        said = self.berth("run", "--events", dump, work, status=2).stderr
        self.assertIn("looks like input", said)
        self.assertEqual(dump.read_text(), before)
        for _ in range(2):
            self.berth("run", "--events", "events.json", dump, work)

    def scenario(self, *steps: object) -> str:
        return self.write([own("Scenario", "guard", steps=steps), *SMALL]).name

    def listing(self) -> list[str]:
        return sorted(path.name for path in self.dir.iterdir())

    def test_no_file_is_written_twice_or_over_input(self) -> None:
        fleet = self.write(SMALL, "fleet")
        before = fleet.read_text()
        (self.dir / "link").symlink_to("fleet")
        for words, said in [
            ("--db out --events out", "--db and --events both name out"),
            ("--db out --report out-wal", "--db and --report both name out-wal"),
            ("--junit out --events ./out", "--events and --junit both name out"),
            ("--junit - --report -", "both name standard output"),
            ("--events - --junit /dev/stdout", "both name /dev/stdout"),
            ("--junit out --report link", "INPUT and --report both name link"),
            ("--db fleet", "INPUT and --db both name fleet"),
            ("--events jobs.CSV", "looks like input"),
        ]:
            with self.subTest(words):
                done = self.berth("run", *words.split(), "fleet", status=2)
                self.assertIn(said, done.stderr)
                self.assertEqual((done.stdout, self.listing()), ("", ["fleet", "link"]))
        with fleet.open() as redirected:
            self.berth("run", "--events", "fleet", "-", status=2, stdin=redirected)
        self.assertEqual(fleet.read_text(), before)
        self.berth("run", "--events", "/dev/null", "--junit", "/dev/null", "fleet")

    def test_a_full_disk_is_status_3(self) -> None:
        with open("/dev/full", "w") as full:
            for words in (["run", TOUR], ["run", "-ojson", TOUR], ["--help"], ["validate", TOUR]):
                said = self.berth(*words, status=3, stdout=full).stderr
                self.assertIn("cannot write standard output: No space left", said)

    def test_a_file_that_cannot_be_made_is_status_3(self) -> None:
        for flag in ("--events", "--junit"):
            for path in ("missing/out", ".", ""):
                self.assertIn("cannot write", self.berth("run", flag, path, TOUR, status=3).stderr)

    def test_a_failed_write_keeps_the_old_file(self) -> None:
        old = self.write("old", "events")
        self.berth("run", "--events", old, TOUR, status=3, preexec_fn=limit_file_size)
        self.assertEqual((old.read_text(), self.listing()), ("old", ["events"]))

    def test_a_refused_step_leaves_no_events(self) -> None:
        said = self.berth("run", "--events", "events", self.scenario(REFUSED), status=2).stderr
        self.assertRegex(said, r"^input.json:\d+:\d+: .*default/none-job")
        self.assertEqual(self.listing(), ["input.json"])

    def test_a_stopped_run_leaves_nothing(self) -> None:
        command = [BERTH, "run", "--events", "events", "-"]
        with subprocess.Popen(command, cwd=self.dir, stdin=subprocess.PIPE) as process:
            while not self.listing() and process.poll() is None:
                time.sleep(0.01)
            process.terminate()
            self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertEqual(self.listing(), [])

    def test_a_link_is_followed_and_the_mode_kept(self) -> None:
        real = self.write("old", "real")
        real.chmod(0o600)
        (self.dir / "link").symlink_to("real")
        self.berth("run", "--events", "link", TOUR)
        self.assertTrue(real.read_text().startswith('{"seq":1,'))
        self.assertEqual(real.stat().st_mode & 0o777, 0o600)

    def test_events_can_go_to_standard_output(self) -> None:
        lines = self.berth("run", "--events", "-", "-ojson", TOUR).stdout.splitlines()
        *events, result = map(json.loads, lines)
        self.assertEqual([event["seq"] for event in events], list(range(1, len(events) + 1)))
        self.assertEqual(result["time"], 600)

    def junit(self, path: str, status: int, *flags: str) -> ElementTree.Element:
        self.berth("run", "--junit", "junit.xml", *flags, path, status=status)
        return ElementTree.parse(self.dir / "junit.xml").getroot()[0]

    def test_junit_tells_every_outcome(self) -> None:
        odd = {"expect": {"binding": "default/a-job", "message": '<&">\x1b\uffff'}}
        suite = self.junit(self.scenario(RUNS, odd, REFUSED, RUNS), 2)
        counts = {"tests": "4", "failures": "1", "errors": "1", "skipped": "1"}
        self.assertEqual(suite.attrib, {"name": "guard", **counts})
        outcomes = [[child.tag for child in case] for case in suite]
        self.assertEqual(outcomes, [[], ["failure"], ["skipped"], ["error"]])
        self.assertIn('<&\\">', suite[1][0].attrib["message"])

    def test_junit_of_a_good_run_and_of_bad_input(self) -> None:
        self.assertEqual([len(case) for case in self.junit(self.scenario(RUNS), 0)], [0, 0])
        suite = self.junit(self.write("kind: [").name, 2)
        self.assertIn("input.yaml:", suite[0][0].attrib["message"])

    def test_junit_tells_of_another_file_that_cannot_be_opened(self) -> None:
        for flag in ("--db", "--events", "--report"):
            suite = self.junit(self.scenario(RUNS), 3, flag, f"missing/{flag}")
            self.assertIn(f"missing/{flag}", suite[0][0].attrib["message"])


def read_terminal(descriptor: int) -> bytes:
    try:
        return os.read(descriptor, 65536)
    except OSError as error:
        if error.errno != errno.EIO:  # which is how a terminal ends
            raise
        return b""


class Terminal(BerthTest):
    def on_terminal(self, *args: object, wait_for: bytes = b"", **variables: str) -> str:
        """What a terminal 60 wide is sent. Standard input is held back until `wait_for` shows."""
        try:
            ours, theirs = pty.openpty()
        except OSError:
            self.skipTest("there are no terminals here, as in a bare chroot")
        self.addCleanup(os.close, ours)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        streams = {"stdin": subprocess.PIPE, "stdout": theirs, "stderr": theirs}
        shown = b""
        with subprocess.Popen([BERTH, *map(str, args)], env=environment, **streams) as process:
            os.close(theirs)
            while wait_for not in shown and (more := read_terminal(ours)):
                shown += more
            process.stdin.write(TOUR.read_bytes() if wait_for else b"")
            process.stdin.close()
            while more := read_terminal(ours):
                shown += more
        return shown.decode()

    def test_colour_only_on_a_terminal_that_wants_it(self) -> None:
        colour = r"\x1b\[\d+m"
        self.assertIn("\x1b[32mRunning\x1b[0m", self.on_terminal("run", TOUR))
        self.assertNotRegex(self.on_terminal("run", TOUR, NO_COLOR="1"), colour)
        self.assertNotIn("\x1b", self.on_terminal("run", TOUR, TERM="dumb"))
        self.assertNotRegex(self.on_terminal("run", "-ojson", TOUR), colour)
        self.assertNotIn("\x1b", self.berth("run", TOUR).stdout)

    def test_reasons_are_wrapped_to_its_width(self) -> None:
        shown = self.on_terminal("run", self.write([ROOM, job("a", {"cpu": 9})]), NO_COLOR="1")
        notes = [line for line in shown.splitlines() if line.startswith("    ")]
        self.assertGreater(len(notes), 1)
        self.assertLessEqual(max(map(len, notes)), 60)

    def test_progress_shows_after_a_second_and_is_erased(self) -> None:
        shown = self.on_terminal("run", "-", wait_for=b"reading the input", NO_COLOR="1")
        self.assertRegex(shown, r"^\r\[1s\] reading the input(.|\r)*\r\x1b\[KThe fleet at")

    def test_control_characters_are_shown_as_escapes(self) -> None:
        text = "red\x1b[31m\x07\x9b"
        check = {"binding": "default/a-job", "name": "c", "state": "Rejected", "message": text}
        steps = [{"check": check}, {"expect": {"binding": text, "state": "Running"}}]
        held = job("a", {}, meta={"annotations": {"berth.sim/admission-checks": "c"}})
        declared = {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "AdmissionCheck"}
        declared |= {"metadata": {"name": "c"}, "spec": {"controllerName": "example.com/c"}}
        path = self.write([own("Scenario", "s", steps=steps), ROOM, declared, held])
        for words in (["run", path], ["explain", "binding/a-job", path], [text], ["run", text]):
            done = self.berth(*words, status=None)
            self.assertIn(r"red\x1b[31m\x07\x9b", done.stdout + done.stderr)
            self.assertFalse(re.search("[\x1b\x07\x9b]", done.stdout + done.stderr))
