import json
import os
from urllib.request import Request, urlopen


def sort(text):
    url = os.environ.get("MOCK_URL", "http://127.0.0.1:1") + "/v1/chat/completions"
    body = json.dumps({"model": "mock", "messages": [{"role": "user", "content": text}]}).encode()
    reply = json.load(urlopen(Request(url, body, {"content-type": "application/json"})))
    return json.loads(reply["choices"][0]["message"]["content"])
