"""The request for the state of the text models."""

from berrypick.protocol.fields import Tagged


class GetModelNotice(Tagged, kw_only=True, tag="model_notice"):
    """The reply is text that says which model is unavailable and how to fix that, or else ""."""
