"""Flows, written briefly."""

import copy
import random


def call(name, device, action, **arguments):
    return {"id": name, "do": "call", "device": device, "action": action} | ({"with": arguments} if arguments else {})


def branch(name, when, then, otherwise=None):
    return {"id": name, "do": "branch", "when": when, "then": then} | ({"else": otherwise} if otherwise else {})


def each(name, tag, *steps):
    return {"id": name, "do": "for_each", "in": {"devices": tag}, "as": "item", "steps": list(steps)}


def put(name, value):
    return {"id": name, "do": "set", "value": value}


def flow(*steps, **more):
    return {"steps": list(steps), **more}


DOCK = {"event": "sensor.door_dock.opened"}
LOBBY = call("on", "light.lobby", "turn_on")
TELL = call("tell", "notify.facilities", "send", message="The dock is open.")
ALARM = flow(branch("late", {"gt": ["$.world.time", "21:00"]}, [TELL]), name="alarm", trigger=DOCK)

CASES = """\
why: It must ring at night only.
input: If the dock opens after nine, say so.
simulate:
  - name: by day
    advance: [{fire_event: sensor.door_dock.opened}]
    expect: {absent: [calls]}
  - name: by night
    advance: [{to_time: 21:30, fire_event: sensor.door_dock.opened}]
    expect:
      contains: {calls: notify.facilities.send}
      len_gte: {fired: 1}
      equals:
        state.notify.facilities.sent_today: 1
        plan.max_risk: external_side_effect
        world.time: 21:30
        "$.runs[*].trace.steps[?(@.calls=='notify.facilities')].input.action": send
"""


ODD = [
    None,
    True,
    0,
    -1.5,
    "",
    "$.",
    "$.item",
    "$.steps",
    "$.steps.on.output",
    "$.world.time",
    "$.input.n",
    "$.steps.p.output.0",
]


def damaged_flows(seed, number):
    rng = random.Random(seed)
    for _ in range(number):
        program = copy.deepcopy(
            flow(
                LOBBY,
                put("p", ["$.input.n"]),
                each(
                    "e",
                    "lighting",
                    branch(
                        "b",
                        {"or": [{"lt": ["$.input.n", 5]}]},
                        [call("c", "$.item", "set_brightness", percent=5)],
                        [TELL],
                    ),
                ),
                input={"fields": [{"name": "n", "type": "number"}]},
                output={"o": "$.steps.p.output"},
            )
        )
        for _ in range(rng.randint(0, 2)):
            node = program
            while isinstance(
                inner := node[key := rng.choice(list(node) if isinstance(node, dict) else range(len(node)))],
                dict | list,
            ):
                if not inner or rng.random() < 0.15:
                    break
                node = inner
            node[key] = copy.deepcopy(rng.choice(ODD))
        yield program, {"n": rng.choice([1, 9, None])}
