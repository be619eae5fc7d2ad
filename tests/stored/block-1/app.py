import datetime, json, os, sys, time, uuid
from concurrent.futures import ThreadPoolExecutor
from urllib.request import Request, urlopen

PROMPT = "You sort tickets.\nAnswer in English."


def post(*messages, **more):
    said = [{"role": "system", "content": PROMPT}, *({"role": "user", "content": each} for each in messages)]
    body = json.dumps({"model": "mock", "messages": said, **more}).encode()
    request = Request(os.environ.get("MOCK_URL", "http://127.0.0.1:1") + "/v1/chat/completions", body, {"content-type": "application/json"})
    return json.load(urlopen(request))["choices"][0]["message"]


def ask(*messages):
    return json.loads(post(*messages)["content"])


def triage(text):
    return ask(text)
