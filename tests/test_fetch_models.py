import fetch_models

from thinkcheck.errors import InputError
from thinkcheck.suite.family import load_families


def test_what_the_hub_serves_is_kept_and_the_rest_is_named(tmp_path, monkeypatch):
    families, source = load_families(), tmp_path / "hub"
    source.mkdir()
    (source / "tokenizer.json").write_text("{}")

    def download(name):
        if name != families["qwen3"].repository:
            raise InputError("it is gated")
        return source, name

    monkeypatch.setattr(fetch_models, "download", download)
    missing = fetch_models.fetch(tmp_path / "models", [families["gemma4"], families["qwen3"]])
    assert missing == ["gemma4: it is gated"]
    assert [str(p.relative_to(tmp_path)) for p in tmp_path.glob("models/*/*")] == [
        "models/qwen3/tokenizer.json"
    ]
