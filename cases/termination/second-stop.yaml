format: 1
family: [gemma4, gemma4-31b, gpt-oss, nemotron-v3, qwen3, qwen3-thinking-2507, qwen3.5, qwen3.8]
termination:
  - id: second-stop-token
    why: These models have two stop tokens, and either may end a document.
    stop: second
    schema:
      type: object
      properties: {city: {type: string}}
      required: [city]
      additionalProperties: false
    output: '{"city": "Oslo"}'
    invalid: '{"city": 7}'
