"""The wire protocols. Each is one pure file that encodes a request and decodes a reply, and one entry here."""

from foreman.apis import anthropic, chat, gemini, responses

APIS = {api.name: api for api in (chat.API, responses.API, gemini.API, anthropic.API)}
