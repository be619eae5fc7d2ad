import json
import os
from urllib.request import Request, urlopen

URL = os.environ.get("MOCK_URL", "http://127.0.0.1:1")
PROMPT = "You sort tickets.\nAnswer in English."


def post(*messages, **more):
    said = [{"role": "system", "content": PROMPT}, *({"role": "user", "content": each} for each in messages)]
    body = json.dumps({"model": "mock", "messages": said, **more}).encode()
    request = Request(URL + "/v1/chat/completions", body, {"content-type": "application/json"})
    return json.load(urlopen(request))["choices"][0]["message"]


def ask(*messages):
    return json.loads(post(*messages)["content"])


def triage(text):
    return ask(text, urlopen(Request(URL + "/photo", b"{}")).read().hex())
