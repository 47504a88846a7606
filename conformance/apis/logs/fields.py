"""What the keys of a logged request are for."""

from __future__ import annotations

import re

from ...core.exchange import Json
from ...suite.case_file import Thinking
from ...suite.family import Switch

# How a client reaches a server. These often hold secrets, and are never copied.
CONNECTION_KEYS = {
    *("headers", "extra_headers", "default_headers", "cookies", "authorization", "auth"),
    *("api_key", "api_base", "base_url", "api_version", "organization", "project"),
    *("params", "extra_query", "timeout", "max_retries"),
}
# These describe the transport, the log's entry or the reply, and never the request's body.
ENTRY_KEYS = {
    *("method", "idempotency_key", "post_parser", "follow_redirects", "security", "qualifiers"),
    *("stream_mode", "synthesize_event_and_data", "span_name", "span_route", "span_attributes"),
    *("span_query_params", "span_content_query_params", "span_created_id"),
    *("id", "custom_id", "request_id", "trace_id", "client", "level", "logger"),
    *("time", "timestamp", "duration", "status", "status_code", "response"),
}
# These fields only affect sampling or transport. A case's output is scripted, so they are dropped.
IGNORED_FIELDS = {
    *("model", "stream", "stream_options", "seed", "logprobs", "top_logprobs", "logit_bias"),
    *("max_tokens", "max_completion_tokens", "max_output_tokens", "min_tokens"),
    *("temperature", "top_p", "top_k", "min_p"),
    *("frequency_penalty", "presence_penalty", "repetition_penalty"),
    *("user", "metadata", "store", "service_tier", "keep_alive", "anthropic_version"),
    *("prompt_cache_key", "prompt_cache_retention", "cache_salt", "cache_control"),
    *("safety_identifier", "request_id", "priority", "prompt_logprobs", "return_token_ids"),
    *("include", "reasoning.summary", "text.verbosity", "verbosity"),
    *("add_generation_prompt", "add_special_tokens"),
    *CONNECTION_KEYS,
}
# Any other key may be data, so no message shows it.
FIELD_NAME = re.compile(r"[A-Za-z_@][A-Za-z_.-]{0,40}\d{0,2}")


def take_switch(template_arguments: Json, switch: Switch) -> Thinking:
    """The setting that the switch has there, which is then removed. Any other value stays."""
    settings = {repr(switch.on): True, repr(switch.off): False, "None": None}
    if switch.argument is None or switch.argument not in template_arguments:
        return "absent"
    if repr(template_arguments[switch.argument]) not in settings:
        return "absent"
    return settings[repr(template_arguments.pop(switch.argument))]
