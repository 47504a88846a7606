name: Missed bug
description: A parser or a server mishandles a model's output, but thinkcheck passes it.
body:
  - type: markdown
    attributes:
      value: Remove API keys and private prompts from everything that you paste.
  - type: input
    id: versions
    attributes:
      label: Versions
      description: The output of `thinkcheck --version`, the engine's release, and the model's name.
    validations:
      required: true
  - type: textarea
    id: bug
    attributes:
      label: The bug
      description: >-
        What did the client receive, and what should it have received? Link the engine's own issue
        if there is one.
    validations:
      required: true
  - type: textarea
    id: request
    attributes:
      label: The request and the model's output
      description: >-
        Paste the serve command, the request's body and, if you have it, the model's raw output with
        its special tokens. `thinkcheck case` turns the last two into a case file, which helps most.
      render: text
    validations:
      required: true
  - type: textarea
    id: run
    attributes:
      label: The run that passed
      description: >-
        Paste your thinkcheck command and its output. For `run` and `probe`, add `--verbose`, which
        lists what was not checked.
      render: text
    validations:
      required: true
