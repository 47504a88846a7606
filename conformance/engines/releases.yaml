# The engine releases that thinkcheck was run on. `make matrix`, the tests and the messages read this.
#
#   tried     Each ran at least one family with no `error` result. Oldest first.
#   matrix    Those that `make matrix` measures. The tests run the first and the last.
#   refused   Releases that are known not to work, and why.
format: 1
engines:
  vllm:
    tried:
      ["0.19.0", "0.20.2", "0.21.0", "0.22.1", "0.23.0", "0.24.0", "0.25.1", "0.26.0", "0.27.1",
       "0.28.0", "0.29.0", "0.30.0", "0.31.0", "0.32.0", "0.33.0", "0.34.0", "0.35.0", "0.36.0"]
    matrix: ["0.19.0", "0.24.0", "0.29.0", "0.35.0", "0.36.0"]
    refused:
      - releases: "<0.19"
        reason: it has no `vllm.config.reasoning`, which thinkcheck needs to run a scripted model
  sglang:
    tried: ["0.5.22", "0.5.23", "1.0.1"]
    matrix: ["0.5.23", "1.0.1"]
    refused:
      - releases: "<0.5.22"
        reason: it has no `create_context`, which thinkcheck needs to run a scripted model
  llama.cpp:
    tried: ["9222", "1.0.0.dev0+f5e6915"]  # the second is the source in llama-cpp-python 0.3.38
    matrix: ["9222"]
  ollama:
    tried: ["0.20.2", "0.24.0"]
    matrix: ["0.20.2", "0.24.0"]
    refused:
      - releases: ">=0.30"
        reason: >-
          it no longer logs the prompts that it gives the model, and thinkcheck needs them to
          script the reply. `thinkcheck probe` still checks a running server
