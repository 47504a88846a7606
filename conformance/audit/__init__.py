"""Whether an operator's `vllm serve` command enforces a schema."""
