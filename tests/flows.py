"""Flows, written briefly."""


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
TELL = call("tell", "notify.facilities", "send", message="The dock is open.")
ALARM = flow(branch("late", {"gt": ["$.world.time", "21:00"]}, [TELL]), name="alarm", trigger=DOCK)
