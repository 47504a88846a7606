name: False alarm
description: thinkcheck reports a failure, but the parser or the server behaves correctly.
body:
  - type: markdown
    attributes:
      value: Remove API keys and private prompts from everything that you paste.
  - type: input
    id: versions
    attributes:
      label: Versions
      description: The output of `thinkcheck --version`, and the engine's release if you used one.
    validations:
      required: true
  - type: textarea
    id: failure
    attributes:
      label: The failure
      description: >-
        Each failure ends with a command that repeats it. Paste that command and its output.
      render: text
    validations:
      required: true
  - type: dropdown
    id: tokenizer
    attributes:
      label: Does it also fail with the model's real tokenizer?
      description: Add `--tokenizers real` to the command. An audit always uses the model's own files.
      options:
        - It fails with the real tokenizer.
        - It fails only with the stand-in.
        - I could not try.
    validations:
      required: true
  - type: textarea
    id: why
    attributes:
      label: Why the behaviour is correct
      description: >-
        The best evidence is the model's chat template, its publisher's documentation, or a request
        to a real server together with the reply.
    validations:
      required: true
