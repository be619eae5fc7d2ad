"""Made-up reply bodies, in the shapes that the providers use."""

import json


def _text(answer):
    return answer if isinstance(answer, str) or answer is None else json.dumps(answer, ensure_ascii=False)


def chat(answer, finish="stop", model="mock-2026-01", **message):
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": model,
        "choices": [
            {"index": 0, "message": {"role": "assistant", "content": _text(answer), **message}, "finish_reason": finish}
        ],
        "usage": {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120},
    }


def response(answer, status="completed", before=(), **more):
    part = (
        answer if isinstance(answer, dict) and "refusal" in answer else {"type": "output_text", "text": _text(answer)}
    )
    return {
        "object": "response",
        "status": status,
        "model": "mock-2026-01",
        "output": [*before, {"type": "message", "role": "assistant", "content": [part]}],
        "usage": {"input_tokens": 100, "output_tokens": 20},
        **more,
    }


def gemini(answer, finish="STOP", before=()):
    content = {"role": "model"} | ({} if answer is None else {"parts": [*before, {"text": _text(answer)}]})
    return {
        "candidates": [{"content": content, "finishReason": finish}],
        "modelVersion": "mock-2026-01",
        "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 13, "thoughtsTokenCount": 7},
    }


def error(message, **more):
    return {"error": {"message": message, **more}}
