format: 1
family: [stored]
generated: true
cases:
  - id: "off"
    enable_thinking: false
    messages: [{role: user, content: Hi}]
    output: '{"a": 1}'
    expect: {is_reasoning_end: true, boundary: prompt, reasoning: null, content: '{"a": 1}'}
  - id: every-key
    why: It uses every key of a chat request.
    refs: [vllm-project/vllm#39130]
    level: advisory
    enable_thinking: [true, null, absent]
    chat_template_kwargs: {unused: 1}
    continue_final_message: false
    tools: [{type: function, function: {name: f}}]
    messages:
      - {role: system, content: Be brief.}
      - {role: assistant, content: "", reasoning_content: a, reasoning: a, thinking: a, tool_calls: [{id: c}]}
      - {role: tool, name: f, tool_call_id: c, content: Done.}
    output: ["<think>Hm.</think>", {plain: '{"a": "<think>"}'}]
    schema: {type: object}
    expect: {is_reasoning_end: false, boundary: {after: </think>}, reasoning: Hm.}
  - id: raw
    prompt: <think>
    output: Hm
    finish: length
    expect: {is_reasoning_end: false, boundary: never}
termination:
  - id: tagged
    tag: {trigger: <f, begin: <f>, end: </f>}
    schema: {type: object}
    output: <f>{}</f>
    invalid: <f>1
    stop: second
