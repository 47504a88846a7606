"""Choosing the remedies that may help a deployment, and running its checks with them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path

from ..core.errors import InputError
from ..core.faults import Fault
from ..core.results import Result
from ..engines.environments.example_templates import example_templates
from ..engines.environments.releases import Release
from ..engines.plugins.family_facts import PARSER_NAME
from ..engines.plugins.writing import why_no_plugin, write_plugin
from ..engines.registry import recipes
from ..engines.remedies import Remedy, with_remedies
from .auditor import Auditor
from .failures import CheckKey
from .template_remedies import may_need_another_template, template_remedies

_NOT_THE_PARSER = (Fault.MISSING_FEATURE, Fault.REFUSED, Fault.NOT_SHOWN)


class RemedyTrial:
    def __init__(self, auditor: Auditor, scratch: Path) -> None:
        self._auditor, self._scratch = auditor, scratch
        self._by_template: dict[Path | None, Auditor] = {None: auditor}
        self.remarks: list[str] = []

    def candidates(self, failures: Sequence[Result]) -> list[list[Remedy]]:
        """Groups of alternatives, the cheapest for the operator first."""
        auditor = self._auditor
        config, family = auditor.config, auditor.served.model.family
        settings = {case.name: case.setting for case in auditor.cases}
        by_default = any(settings.get(result.case) in ("absent", "null") for result in failures)
        groups = auditor.engine.remedies(config, family, fails_by_default=by_default)
        if not config.tool_parser and all(r.fault is not Fault.MISSING_FEATURE for r in failures):
            groups = [group for group in groups if "tool_parser" not in group[0].fields]
        if may_need_another_template(failures):
            groups.append(self._templates())
        if any(result.fault not in _NOT_THE_PARSER for result in failures):
            groups.append(self._plugin())
        return groups

    def run_checks(
        self, remedies: Sequence[Remedy], title: str, keys: Collection[CheckKey] | None
    ) -> list[Result]:
        for plugin in (remedy.plugin for remedy in remedies if remedy.plugin):
            self._auditor.engine.load_plugin(plugin)
        template = next((remedy.template for remedy in remedies if remedy.template), None)
        if template and template not in self._by_template:
            self._by_template[template] = self._auditor.with_template(template)
        config = with_remedies(self._auditor.config, remedies)
        return self._by_template[template].run_checks(config, title, keys)

    def unaffected_by(self, remedies: Sequence[Remedy]) -> set[CheckKey]:
        if any(remedy.template for remedy in remedies):
            return set()
        return self._auditor.unaffected_by(with_remedies(self._auditor.config, remedies))

    def _plugin(self) -> list[Remedy]:
        config, family = self._auditor.config, self._auditor.served.model.family
        product = self._auditor.engine.setup.spec.product
        uses_the_plugin = config.reasoning_parser == PARSER_NAME
        if uses_the_plugin or config.front_end != "python" or why_no_plugin(product, family):
            return []
        written = write_plugin(product, family, self._scratch)
        description = "use the reference parser as a plugin (--fix DIR writes it)"
        return [Remedy(description, {"reasoning_parser": written.parser}, plugin=written.file)]

    def _templates(self) -> list[Remedy]:
        engine = self._auditor.engine
        if (product := engine.setup.spec.product) not in recipes():
            return []
        try:
            templates = example_templates(Release.of(product, engine.id.version))
        except InputError as error:
            self.remarks.append(f"No other chat template was tried, because {error}.")
            return []
        return template_remedies(self._auditor.served.model, templates, product)
