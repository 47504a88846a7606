"""A device that computes nothing. Import this before the rest of vLLM.

vLLM's CPU platform needs compiled kernels, and turns off the asynchronous scheduler that GPUs use.
"""

import os

os.environ.setdefault("VLLM_LOGGING_LEVEL", "ERROR")
os.environ["VLLM_REGEX_COMPILATION_TIMEOUT_S"] = (
    "0"  # or results would depend on the machine's load
)

import vllm.platforms
from vllm.platforms.interface import Platform, PlatformEnum


class NoDevice(Platform):  # type: ignore[misc]
    _enum = PlatformEnum.UNSPECIFIED
    device_name = device_type = "cpu"

    @classmethod
    def is_pin_memory_available(cls) -> bool:
        return False


vllm.platforms.current_platform = NoDevice()
