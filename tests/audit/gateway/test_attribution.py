"""Whose fault a result is, and the options that ask for a gateway."""

from dataclasses import replace

import pytest

from thinkcheck.audit.gateway.attribution import is_worth_sending, of_the_gateway
from thinkcheck.audit.options import AuditOptions
from thinkcheck.audit.recording import Audited
from thinkcheck.core.audit_record import AuditRecord
from thinkcheck.core.errors import InputError
from thinkcheck.core.faults import Fault
from thinkcheck.core.results import CaseFacts, Observed, Result, Run
from thinkcheck.findings.grouping import with_findings
from thinkcheck.reports.audit_screen import print_audits
from thinkcheck.reports.fix_status import FixStatuses
from thinkcheck.reports.wording import finding_facts


def result(status, **fields):
    if status in ("fail", "warn", "error"):
        fields |= {"fault": Fault.BYPASS, "observed": Observed()}
    return Result("vllm 0.19.0", "gemma4", "gemma4", "off[false]", "gate", status, **fields)


@pytest.mark.parametrize(
    ("direct", "via", "status"),
    [
        (result("pass"), "pass", "pass"),
        (result("pass"), "warn", "warn"),
        (result("pass"), "fail", "fail"),
        (result("warn"), "warn", "skip"),
        (result("warn"), "fail", "fail"),
        (result("fail"), "fail", "skip"),
        (result("error"), "fail", "skip"),
        (result("skip", skip="grammar-refused-script"), "fail", "skip"),
        (result("skip", skip="not-applicable"), "fail", "skip"),
    ],
)
def test_the_gateway_is_blamed_only_for_what_the_engine_alone_does_not_do(direct, via, status):
    own = of_the_gateway(direct, result(via) if is_worth_sending(direct) else None)
    assert (own.engine, own.status, own.key[1:]) == ("gateway", status, direct.key[1:])
    assert (own.fault is not None) == own.at_fault


@pytest.mark.parametrize(
    ("traits", "status"),
    [
        (("reasoning-not-shown",), "fail"),
        (("reasoning-not-shown", "template-omits-it"), "skip"),
        (("tool-not-shown",), "skip"),
    ],
)
def test_reasoning_that_is_lost_under_the_gateways_own_key_is_its_fault(traits, status):
    direct = replace(result("skip", skip="not-applicable"), check="rendering")
    via = replace(result("fail"), check="rendering", observed=Observed(reply_traits=traits))
    assert is_worth_sending(direct)
    assert of_the_gateway(direct, via).status == status


def test_the_screen_sends_the_user_to_the_gateway_and_not_to_another_release(capsys):
    run = with_findings(Run((of_the_gateway(result("pass"), result("fail")),)))
    record = AuditRecord("m", "vllm 1", "gemma4", "", False, 0, (), (), gateway="http://gateway")
    print_audits(Audited(record, run, {"off[false]": "false"}).recorded())
    screen = capsys.readouterr().out
    assert "change the gateway's settings" in screen
    assert "--find-fix" not in screen


def test_a_gateways_fault_is_never_a_catalogued_bug_of_the_engine():
    def finding_of(failure):
        facts = CaseFacts(("thinking-off", "prompt-closed"))
        [finding] = with_findings(Run((failure,), cases={"gemma4/off[false]": facts})).findings
        return finding

    failure = replace(result("fail"), refs=("vllm-project/vllm#39130",))
    assert finding_of(failure).id == "vllm-gemma4-thinking-off"
    own = of_the_gateway(result("pass"), failure)
    finding = finding_of(own)
    assert (finding.catalogued, finding.fixed_in, own.refs) == (False, None, ())
    assert finding.id.startswith("gateway-")
    facts = finding_facts(finding, [own], FixStatuses(Run((own,))))
    assert facts == [("finding", finding.id), ("added by", "the gateway")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"via": "http://127.0.0.1:4000"}, "--via needs --port"),
        ({"port": 8000}, "need --via"),
        ({"via_model": "chat"}, "need --via"),
        ({"via": "http://127.0.0.1:4000", "port": 0}, "from 1 to 65535"),
        ({"via": "http://localhost:4000/v1", "port": 4000}, "cannot be one"),
        ({"via": "127.0.0.1:4000", "port": 8000}, "--via: the URL must look like"),
        ({"via": "http://me:secret@127.0.0.1:4000", "port": 8000}, "must hold no login"),
    ],
)
def test_options_that_name_no_gateway_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        AuditOptions(**options)


def test_several_services_cannot_share_the_port(cli, tmp_path):
    service = "{image: 'vllm/vllm-openai:v0.19.0', command: org/chat}"
    (tmp_path / "compose.yaml").write_text(f"services: {{a: {service}, b: {service}}}")
    via = ["--via", "http://127.0.0.1:4000", "--port", 8000]
    done = cli("audit", *via, "--file", "compose.yaml", cwd=tmp_path)
    assert done.exit_code == 2
    assert "choose it with --service: a, b" in done.output
