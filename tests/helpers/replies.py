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


def anthropic(answer, stop="end_turn", blocks=None):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "mock-2026-01",
        "content": [{"type": "text", "text": _text(answer)}] if blocks is None else blocks,
        "stop_reason": stop,
        "usage": {"input_tokens": 100, "output_tokens": 20},
    }


def chat_tool_call(name, arguments, call_id="call_1"):
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return chat(None, "tool_calls", tool_calls=[call])


def _events(events, end=""):
    named = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
    text = "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(named, events, strict=True))
    return 200, (text + end).encode(), {"content-type": "text/event-stream"}


def _halves(answer):
    text = _text(answer)
    return text[: len(text) // 2], text[len(text) // 2 :]


def chat_stream(answer):
    whole = chat(answer) | {"object": "chat.completion.chunk"}
    deltas = [{"role": "assistant", "content": ""}, *({"content": half} for half in _halves(answer)), {}]
    choices = [{"index": 0, "delta": delta, "finish_reason": None if delta else "stop"} for delta in deltas]
    chunks = [whole | {"choices": [choice], "usage": None} for choice in choices]
    return _events([*chunks, whole | {"choices": []}], "data: [DONE]\n\n")


def response_stream(answer):
    deltas = [{"type": "response.output_text.delta", "delta": half} for half in _halves(answer)]
    return _events([*deltas, {"type": "response.completed", "response": response(answer)}])


def gemini_stream(answer):
    first, last = _halves(answer)
    return _events([{"candidates": [{"content": {"role": "model", "parts": [{"text": first}]}}]}, gemini(last)])


def anthropic_stream(answer):
    deltas = [{"type": "text_delta", "text": half} for half in _halves(answer)]
    return _events(
        [
            {"type": "message_start", "message": anthropic(None, None, [])},
            {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
            *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 20}},
            {"type": "message_stop"},
        ]
    )
