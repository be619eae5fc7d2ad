"""One decision, asked through each client library in each of its manners."""

import json
import os

from pydantic import BaseModel

URL = os.environ["MOCK_URL"]
KEY = "sk-live-0123456789abcdefghij"
MODEL = "mock"


class Verdict(BaseModel):
    urgent: bool


def _said(text):
    return [{"role": "user", "content": text}]


def _openai(kind="OpenAI"):
    import openai

    return getattr(openai, kind)(base_url=f"{URL}/v1", api_key=KEY)


def openai_sync(text):
    reply = _openai().chat.completions.parse(model=MODEL, messages=_said(text), response_format=Verdict)
    return reply.choices[0].message.parsed


async def openai_async(text):
    return json.loads((await _openai("AsyncOpenAI").responses.create(model=MODEL, input=text)).output_text)


def openai_stream(text):
    chunks = _openai().chat.completions.create(model=MODEL, messages=_said(text), stream=True)
    return json.loads("".join(choice.delta.content or "" for chunk in chunks for choice in chunk.choices))


async def openai_async_stream(text):
    events = await _openai("AsyncOpenAI").responses.create(model=MODEL, input=text, stream=True)
    return json.loads("".join([event.delta async for event in events if event.type.endswith("delta")]))


def _gemini():
    from google import genai

    return genai.Client(api_key=KEY, http_options={"base_url": URL})


def gemini_sync(text):
    with _gemini() as client:
        return json.loads(client.models.generate_content(model=MODEL, contents=text).text)


async def gemini_async(text):
    async with _gemini().aio as client:
        return json.loads((await client.models.generate_content(model=MODEL, contents=text)).text)


def gemini_stream(text):
    with _gemini() as client:
        return json.loads(
            "".join(part.text for part in client.models.generate_content_stream(model=MODEL, contents=text))
        )


def _anthropic(kind="Anthropic"):
    import anthropic

    return getattr(anthropic, kind)(base_url=URL, api_key=KEY).messages


def anthropic_sync(text):
    return json.loads(_anthropic().create(model=MODEL, max_tokens=9, messages=_said(text)).content[0].text)


async def anthropic_async(text):
    reply = await _anthropic("AsyncAnthropic").create(model=MODEL, max_tokens=9, messages=_said(text))
    return json.loads(reply.content[0].text)


def anthropic_stream(text):
    with _anthropic().stream(model=MODEL, max_tokens=9, messages=_said(text)) as stream:
        return json.loads("".join(stream.text_stream))


def _agent():
    from pydantic_ai import Agent, PromptedOutput
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(base_url=f"{URL}/v1", api_key=KEY)
    return Agent(OpenAIChatModel(MODEL, provider=provider), output_type=PromptedOutput(Verdict))


def pydantic_ai_sync(text):
    return _agent().run_sync(text).output


async def pydantic_ai_async(text):
    return (await _agent().run(text)).output


async def pydantic_ai_stream(text):
    async with _agent().run_stream(text) as run:
        return await run.get_output()


def _instructor(kind):
    import instructor

    return instructor.from_openai(_openai(kind), mode=instructor.Mode.JSON)


def instructor_sync(text):
    return _instructor("OpenAI").create(model=MODEL, messages=_said(text), response_model=Verdict)


async def instructor_async(text):
    return await _instructor("AsyncOpenAI").create(model=MODEL, messages=_said(text), response_model=Verdict)


def instructor_stream(text):
    *_, last = _instructor("OpenAI").create_partial(model=MODEL, messages=_said(text), response_model=Verdict)
    return last.model_dump()


def _langchain():
    from langchain_openai import ChatOpenAI

    return ChatOpenAI(model=MODEL, base_url=f"{URL}/v1", api_key=KEY)


def langchain_sync(text):
    return _langchain().with_structured_output(Verdict).invoke(text)


async def langchain_async(text):
    return await _langchain().with_structured_output(Verdict).ainvoke(text)


def langchain_stream(text):
    return json.loads("".join(chunk.text for chunk in _langchain().stream(text)))
