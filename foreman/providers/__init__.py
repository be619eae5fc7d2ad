"""The providers. Each is one file that lowers a schema, reads a reply and calls its SDK, and one entry here."""

from foreman.providers import gemini, openai

PROVIDERS = {provider.name: provider for provider in (openai.PROVIDER, gemini.PROVIDER)}
