"""What the providers say that a posted schema may hold."""

import jsonschema_rs

OPENAI_KEYWORDS = {
    *(
        "type",
        "description",
        "enum",
        "anyOf",
        "$ref",
        "$defs",
        "properties",
        "required",
        "additionalProperties",
        "items",
    ),
    *(
        "pattern",
        "format",
        "multipleOf",
        "minimum",
        "maximum",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "minItems",
        "maxItems",
    ),
}


GEMINI_KEYWORDS = OPENAI_KEYWORDS - {"pattern", "multipleOf", "exclusiveMinimum", "exclusiveMaximum"} | {"prefixItems"}


def nodes(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", ())]
    for node in [*inner, *schema.get("prefixItems", ()), schema.get("items"), schema.get("additionalProperties")]:
        if isinstance(node, dict):
            yield from nodes(node)


def assert_accepted(contract):
    """The providers' published rules, written out apart from the code that meets them."""
    for provider, keywords in (("openai", OPENAI_KEYWORDS), ("gemini", GEMINI_KEYWORDS)):
        posted = contract.response_schema(provider)
        jsonschema_rs.Draft202012Validator(posted, offline=True)
        assert posted["type"] == "object"
        for node in nodes(posted):
            assert node.keys() <= keywords
            assert node.keys() & {"type", "anyOf"} or list(node) == ["$ref"]
            if provider == "gemini":
                assert not any(isinstance(value, bool) or value is None for value in node.get("enum", ()))
            elif node.get("type") == "object":
                assert (node["required"], node["additionalProperties"]) == (list(node["properties"]), False)
