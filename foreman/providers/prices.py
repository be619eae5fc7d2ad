"""List prices, from the data that genai-prices ships with."""

from foreman.providers import PROVIDERS
from foreman.providers.base import Model, Usage


def cost_usd(model: Model, usage: Usage, version: str | None = None) -> float | None:
    """What the tokens cost, or None when the price is not known."""
    import genai_prices

    if usage.total is None:
        return None
    tokens = genai_prices.Usage(input_tokens=usage.input or 0, output_tokens=usage.output or 0)
    lists = [{"provider_api_url": model.base_url}] if model.base_url else []
    for price_list in (*lists, {"provider_id": PROVIDERS[model.provider].price_list}):
        for name in filter(None, (version, model.model)):
            try:
                return round(float(genai_prices.calc_price(tokens, name, **price_list).total_price), 8)  # type: ignore[call-overload]
            except (LookupError, ValueError):
                continue
    return None
