"""Prints [scene, is valid] pairs: the project's own scenes, then seeded mutations of them.

The verdicts are those of an independent validator, on the schema in the file named.
"""

import copy
import json
import random
import re
import sys
from pathlib import Path
from typing import Any, Iterator

from jsonschema import Draft202012Validator

SCENE_IN_PROSE = r"```json\n(.*?)```|-d '(\{.*?)'"
MUTATIONS = 1500
ODD_VALUES: list[Any] = [None, True, False, 0, 1, 1.5, -1, 2.0, 1e12, "", "auto", "#abc", "#abcd",
                         "a.png", [], [1, 2], [1, 2, 3, 4], ["~"], {}, {"unknown": 1}]


def own_scenes() -> Iterator[Any]:
    for path in sorted(Path("examples").glob("*.json")):
        yield json.loads(path.read_text())
    for path in [Path("README.md"), *sorted(Path("docs").glob("*.md"))]:
        for block, argument in re.findall(SCENE_IN_PROSE, path.read_text(), re.S):
            if '"tilemap"' not in block + argument:
                continue
            if "defaults" in json.loads(block + argument):
                project = json.loads(Path("docs/project.schema.json").read_text())
                Draft202012Validator(project).validate(json.loads(block + argument))
            else:
                yield json.loads(block + argument)


class Mutator:
    """Walks down the schema, so that every key and both sides of every bound are in reach."""

    def __init__(self, schema: Any) -> None:
        self.definitions = schema["$defs"]
        self.random = random.Random(1)

    def settle(self, schema: Any) -> Any:
        if "$ref" in schema:
            return self.settle(self.definitions[schema["$ref"].split("/")[-1]])
        return self.settle(self.random.choice(schema["anyOf"])) if "anyOf" in schema else schema

    def plausible(self, schema: Any) -> Any:
        schema = self.settle(schema)
        if schema["type"] == "object":
            return {key: self.plausible(schema["properties"][key])
                    for key in schema.get("required", [])}
        if schema["type"] == "array":
            return [self.plausible(schema["items"]) for _ in range(schema.get("minItems", 1))]
        usual = {"string": "#123456", "boolean": True}.get(schema["type"], 1)
        return self.random.choice(schema.get("enum", [schema.get("minimum", usual)]))

    def mutate(self, schema: Any, value: Any) -> Any:
        schema = self.settle(schema)
        if self.random.random() < 0.08:
            return self.random.choice(ODD_VALUES)
        if schema.get("properties"):
            value = value if isinstance(value, dict) else self.plausible(schema)
            key = self.random.choice(list(schema["properties"]))
            if key in value and self.random.random() < 0.2:
                del value[key]
            else:
                value[key] = self.mutate(schema["properties"][key], value.get(key))
            return value
        if schema["type"] == "array":
            value = self.plausible(schema)
            return [self.mutate(schema["items"], None), *value[self.random.choice([0, 1, 1, 2]):]]
        edges = [schema[bound] + step for bound in ("minimum", "maximum") if bound in schema
                 for step in (-1, -0.5, 0, 0, 0.5, 1)]
        return self.random.choice(edges or [self.plausible(schema), self.random.choice(ODD_VALUES)])


def main() -> None:
    schema = json.loads(Path(sys.argv[1]).read_text())
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    scenes = list(own_scenes())
    for scene in scenes:
        validator.validate(scene)
    mutator = Mutator(schema)
    body = {"$ref": "#/$defs/body"}
    mutants = [mutator.mutate(schema, copy.deepcopy(scenes[i % len(scenes)]))
               for i in range(MUTATIONS // 2)]
    mutants += [{"tilemap": "a.png", "water": mutator.mutate(body, None)}
                for _ in range(MUTATIONS // 2)]
    json.dump([[scene, validator.is_valid(scene)] for scene in scenes + mutants], sys.stdout)


if __name__ == "__main__":
    main()
