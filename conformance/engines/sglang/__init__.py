"""SGLang. `worker/` runs in SGLang's own interpreter, and the rest runs in ours."""

from ..spec import EngineSpec, Identity, Launch, OfficialImage, ParserPackage, Recipe

RUST_SERVER = "SGLANG_RUST_SERVER"
PLUGIN_GROUP = "sglang.srt.plugins"  # the entry points that every process of SGLang calls
# These change how a request is rendered, constrained or parsed, and name no file or address.
PASSED_VARIABLES = frozenset(
    {
        "SGLANG_DEFAULT_THINKING",
        "SGLANG_DSV4_REASONING_EFFORT",
        "SGLANG_DSV41_REASONING_EFFORT",
        "SGLANG_ENABLE_RESPONSE_TEMPLATE_TURN_GRAMMAR",
        "SGLANG_FORWARD_UNKNOWN_TOOLS",
        "SGLANG_INKLING_DEFAULT_REASONING_EFFORT",
        "SGLANG_TOOL_STRICT_LEVEL",
    }
)

_RECIPE = Recipe(
    modules=(
        "sglang.srt.constrained.xgrammar_backend",
        "sglang.srt.entrypoints.http_server",
    ),
    undeclared=("dill", "triton<=3.9.0"),
    imports_torchvision=True,
    parser_packages=(
        ParserPackage(
            needed_by="sglang/srt/parser/deepseek_recipe_renderer.py",
            declared_as="sgl-deepseek-recipe",  # SGLang's own build of DeepSeek's package
            tried="deepseek-recipe==0.2.0",
        ),
        ParserPackage(
            needed_by="sglang/srt/parser/inkling_renderer.py",
            declared_as="tml-renderers",
            tried="tml-renderers==0.4.1",
        ),
    ),
)
_LAUNCH = Launch(
    commands=(("sglang", "serve"), ("-m", "sglang.launch_server")),
    images=(OfficialImage(r"(.*-)?sglang", (), "/sgl-workspace/sglang"),),
    typical_flags=r"--(model-path|mem-fraction-static|tp-size)(=|$)",
    variable_prefixes=("SGLANG_", "SGL_"),
    honoured_variables=PASSED_VARIABLES | {RUST_SERVER},
    reads_template_source=True,
)

SPECS = [
    EngineSpec(
        "sglang",
        ".engine:SglangEngine",
        ("python", "tool_parser"),
        recipe=_RECIPE,
        launch=_LAUNCH,
        identity=Identity("sglang", "/get_server_info", "version"),
        plugin_target=".plugin_target:SglangTarget",
    )
]
