# Each entry is run against every row of the termination contract, on each family's vocabulary.
format: 1
termination:
  - id: json-schema
    why: With draft tokens, the stop token can land in the middle of a batch.
    refs: [vllm-project/vllm#52805]
    schema: &arguments
      type: object
      properties: {city: {type: string}}
      required: [city]
      additionalProperties: false
    output: '{"city": "Oslo"}'
    invalid: '{"city": 7}'

  - id: tool-call-required
    why: With tool_choice required, the whole output is a list of calls under one schema.
    refs: [vllm-project/vllm#52805]
    schema:
      type: array
      minItems: 1
      items:
        type: object
        properties: {name: {enum: [get_weather]}, parameters: *arguments}
        required: [name, parameters]
        additionalProperties: false
    output: '[{"name": "get_weather", "parameters": {"city": "Oslo"}}]'
    invalid: '[{"name": "get_time"'

  - id: tool-call-auto
    why: With tool_choice auto, text is free around a strict call, so only the stop token ends it.
    refs: [vllm-project/vllm#52805]
    tag: {trigger: "<function=", begin: "<function=get_weather>", end: "</function>"}
    schema: *arguments
    output: 'Let me look. <function=get_weather>{"city": "Oslo"}</function>'
    invalid: '<function=get_weather>{"city": 7}'

  - id: second-stop-token
    why: This model has two stop tokens, and either may end a document.
    stop: second
    schema: *arguments
    output: '{"city": "Oslo"}'
    invalid: '{"city": 7}'
