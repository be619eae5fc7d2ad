"""List prices, from the data that genai-prices ships with."""

import ipaddress
from urllib.parse import urlsplit

from foreman.apis.messages import CachedTokens, Usage

_NONE_CACHED = CachedTokens()


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def cost_usd(
    url: str, price_list: str | None, names: tuple[str | None, ...], usage: Usage, cached: CachedTokens = _NONE_CACHED
) -> float | None:
    """What the tokens cost, or None at an unknown price. A model on this machine has none, whatever its name."""
    if usage.total is None or is_loopback(urlsplit(url).hostname or ""):
        return None
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=usage.input or 0,
        output_tokens=usage.output or 0,
        cache_read_tokens=cached.read,
        cache_write_tokens=cached.written,
    )
    providers = [{"provider_api_url": url}] + ([{"provider_id": price_list}] if price_list else [])
    for provider in providers:
        for name in filter(None, names):
            try:
                return round(float(genai_prices.calc_price(tokens, name, **provider).total_price), 8)  # type: ignore[call-overload]
            except (LookupError, ValueError):
                continue
    return None
