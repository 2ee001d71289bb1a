"""Small requests, good and bad, and what must come back for each."""

import http.client
import json
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

from target import PATIENCE_SECONDS

# What any request may get while workers are being killed.
EXCUSES = {(500, "worker_died"), (503, "queue_full"), (504, "timeout")}


@dataclass
class Case:
    path: str
    body: bytes
    expected: bytes | tuple[int, str]


def good_case(program: Path, dice: random.Random, target: str = "", form: str = "") -> Case:
    """The right bytes are those of the command line. With a target, it is an export."""
    width = dice.randint(2, 5)
    rows = ["".join(dice.choices(".~", k=width)) + "~" for _ in range(dice.randint(1, 3))]
    form = form or dice.choice(["apng", "apng", "png", "gif"])
    output = {"frames": dice.randint(2, 5), "format": form}
    scene = json.dumps(
        {"tilemap": {"rows": rows}, "seed": dice.randrange(1000), "output": output}).encode()
    command = ["export", "--to", target] if target else ["render"]
    result = subprocess.run([str(program), *command, "-", "--device", "cpu", "-o", "-"], check=True,
                            input=scene, capture_output=True, timeout=PATIENCE_SECONDS).stdout
    return Case(f"/v1/export?to={target}" if target else "/v1/render", scene, result)


def make_cases(program: Path, dice: random.Random) -> list[Case]:
    good = [good_case(program, dice) for _ in range(18)]
    good += [good_case(program, dice, target) for target in ("godot", "love", "web")]
    good += [good_case(program, dice, form=form) for form in ("webm", "webm", "webp")]
    scene = good[0].body
    return good + [
        Case("/v1/render", scene[:-3], (400, "bad_json")),
        Case("/v1/render?absent=1", scene, (422, "unknown_key")),
        Case("/v1/render?water.style=absent", scene, (422, "bad_value")),
        Case("/v1/render", b'{"tilemap": "absent.tmx"}', (422, "missing_file")),
        Case("/v1/render?nonsense", scene, (400, "bad_request")),
        Case("/v1/export?to=absent", scene, (400, "bad_request")),
        Case("/v1/absent", scene, (404, "no_route")),
    ]


def attempt(connection: http.client.HTTPConnection, case: Case, dice: random.Random) -> str:
    """The outcome in a few words. They start with FAULT if it is not allowed."""
    headers = {"Content-Type": "application/json"}
    if dice.random() < 0.7:
        headers["Cache-Control"] = "no-cache"
    try:
        connection.request("POST", case.path, case.body, headers)
        if dice.random() < 0.02:
            connection.close()
            return "left before the answer"
        response = connection.getresponse()
        body = response.read()
        if response.status == 200:
            return "right bytes" if body == case.expected else "FAULT: wrong bytes"
        problem = json.loads(body)
        answer = (response.status, problem["code"])
        if answer == case.expected and problem["detail"]:
            return "right refusal"
        return f"{'' if answer in EXCUSES else 'FAULT: '}{answer[0]} {answer[1]}"
    except (OSError, ValueError, KeyError, http.client.HTTPException) as error:
        connection.close()
        return f"FAULT: {error!r}"
