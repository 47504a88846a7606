"""vLLM. `worker/` runs in vLLM's own interpreter, and the rest runs in ours."""

from ..spec import EngineSpec, Identity, Launch, OfficialImage, ParserPackage, Recipe

RUST_FRONT_END = "VLLM_USE_RUST_FRONTEND"
# These change how a request is rendered, constrained or parsed, and name no file or address.
PASSED_VARIABLES = frozenset(
    {
        "VLLM_BEAM_ALWAYS_CONSTRAIN_OUTPUT",
        "VLLM_ENFORCE_STRICT_TOOL_CALLING",
        "VLLM_GPT_OSS_HARMONY_SYSTEM_INSTRUCTIONS",
        "VLLM_TOOL_JSON_ERROR_AUTOMATIC_RETRY",
        "VLLM_USE_EXPERIMENTAL_PARSER_CONTEXT",
    }
)

_RECIPE = Recipe(
    modules=(
        "vllm.entrypoints.cli.serve",
        "vllm.reasoning",
        "vllm.v1.structured_output",
        "vllm.v1.core.sched.scheduler",
        "vllm.v1.engine.async_llm",
    ),
    undeclared=("httptools", "python-multipart", "uvicorn", "uvloop"),
    replacements={
        # It declares transformers<5, which cannot load Gemma 4's tokenizer.
        "==0.19.*": ("transformers==5.5.0", "xgrammar==0.1.33"),
        "==0.24.*": ("xgrammar==0.2.1",),
    },
    parser_packages=(
        ParserPackage(
            needed_by="vllm/reasoning/cohere_command_reasoning_parser.py",
            declared_as="cohere-melody",
            tried="cohere-melody==0.15.3",
        ),
    ),
)
_LAUNCH = Launch(
    commands=(
        ("vllm", "serve"),
        ("-m", "vllm.entrypoints.openai.api_server"),
        ("-m", "vllm.entrypoints.cli.main", "serve"),
    ),
    images=(
        OfficialImage(r"(.*-)?vllm-openai(-\w+)?", ("vllm", "serve"), "/vllm-workspace"),
        OfficialImage(r"vllm(-\w+)*-release-repo", ("vllm", "serve"), "/vllm-workspace"),
    ),
    typical_flags=r"--(max.model.len|gpu.memory.utilization|enable.auto.tool.choice)(=|$)",
    variable_prefixes=("VLLM_",),
    honoured_variables=PASSED_VARIABLES | {RUST_FRONT_END},
)
_OPTIONS = ("python", "tool_parser")

SPECS = [
    EngineSpec(
        "vllm",
        ".engine:VllmEngine",
        _OPTIONS,
        recipe=_RECIPE,
        launch=_LAUNCH,
        identity=Identity("vllm", "/version", "version"),
        plugin_target=".plugin_target:VllmTarget",
    ),
    EngineSpec("vllm-rust", ".engine:VllmEngine", _OPTIONS, front_end_of="vllm"),
]
