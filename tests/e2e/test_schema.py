"""The JSON Schema takes every scenario, and refuses what berth would."""

import json
import unittest

from harness import SOURCE, BerthTest, own, pool

try:
    import jsonschema
    import yaml
except ImportError:
    raise unittest.SkipTest("it needs the modules yaml and jsonschema") from None

SCHEMA = json.loads((SOURCE / "schema/berth.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)


class Schema(BerthTest):
    def test_it_is_a_schema(self) -> None:
        VALIDATOR.check_schema(SCHEMA)

    def test_every_scenario_is_valid(self) -> None:
        for folder in ("scenarios", "examples", "tests/scenarios", "tests/acceptance"):
            for path in (SOURCE / folder).rglob("*.yaml"):
                for document in yaml.safe_load_all(path.read_text()):
                    with self.subTest(path.name):
                        VALIDATOR.validate(without_refused_steps(document))

    def test_it_refuses_what_berth_refuses(self) -> None:
        for wrong in [
            own("Scenario", "s", estimator="Guess"),
            own("Scenario", "s", until="soon"),
            own("Scenario", "s", untill="1h"),
            own("Scenario", "s", steps=[{"relase": "default/a-job"}]),
            own("Scenario", "s", steps=[{"batch": [{"expect": {"summary": {}}}]}]),
            own("Scenario", "s", controllers=[{"check": "c", "outcome": "Maybe"}]),
            own("Trace", "t", template={}),
            pool("main", -1, {"cpu": 1}),
        ]:
            with self.subTest(wrong["spec"]):
                self.assertFalse(VALIDATOR.is_valid(wrong))
                self.berth("validate", "--strict", self.write([wrong]), status=2)


def without_refused_steps(document: object) -> object:
    """A step that is expected to be refused may well be invalid."""
    if isinstance(document, dict) and "steps" in document.get("spec", {}):
        document["spec"]["steps"] = [s for s in document["spec"]["steps"] if not s.get("refused")]
    return document
