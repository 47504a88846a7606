from sample_results import failed, passed

from thinkcheck.audit.advice import Adviser
from thinkcheck.audit.failures import check_key
from thinkcheck.core.results import Finding
from thinkcheck.engines.remedies import Remedy, with_remedies
from thinkcheck.engines.worker.serve_command import ServerConfig

CALLS = Finding("calls", "Calls are lost", "vllm 1", (), (), False, 1, None, ())
DRAFTS = Finding("drafts", "Drafts slip through", "vllm 1", (), (), False, 1, None, ())
WRONG = ServerConfig("qwen3", "wrong", drafts=2)
RIGHT, USELESS, HARMFUL, MUTE = (
    Remedy(name, {"tool_parser": name}) for name in ("right", "useless", "harmful", "mute")
)
NO_DRAFTS = Remedy("no drafts", {"drafts": 0})


def run_checks(remedies, title="", keys=None):
    config = with_remedies(WRONG, remedies)
    holds = {
        "calls": config.tool_parser in ("right", "harmful"),
        "drafts": not config.drafts,
        "answer": config.tool_parser != "harmful",
    }
    results = {case: (passed if ok else failed)(case) for case, ok in holds.items()}
    if config.tool_parser == "mute":
        results["calls"] = passed("calls", status="skip")
    asked = [case for case, _, _ in keys] if keys else holds
    return [results[case] for case in asked]


def blocking(results):
    return [result for result in results if result.failed]


def advice(*candidates):
    failures = {CALLS: [failed("calls")], DRAFTS: [failed("drafts")]}
    return Adviser(run_checks, run_checks([]), failures, blocking).advise(candidates)


def outcomes(found):
    return {remedy.description: (remedy.worked, remedy.outcome) for remedy in found.tried}


def test_remedies_add_up_until_the_audit_passes():
    found = advice([USELESS, RIGHT], [NO_DRAFTS])
    assert (found.remedies, found.passes) == ((RIGHT, NO_DRAFTS), True)
    assert found.workarounds == {"calls": "right", "drafts": "no drafts"}
    assert outcomes(found) == {
        "useless": (False, "the failures remain"),
        "right": (True, "it fixes 1 finding"),
        "no drafts": (True, "it fixes 1 finding"),
    }


def test_a_remedy_is_offered_only_for_what_it_fixed():
    found = advice([RIGHT])
    assert (found.workarounds, found.passes) == ({"calls": "right"}, False)


def test_a_remedy_that_breaks_another_check_is_not_offered():
    found = advice([HARMFUL])
    assert (found.remedies, found.workarounds) == ((), {})
    assert outcomes(found) == {"harmful": (False, "it adds a failure for your clients, in answer")}
    assert found.rejected == {"calls": "harmful; it adds a failure for your clients, in answer"}


def test_a_harmful_remedy_does_not_keep_the_others_from_being_offered():
    assert advice([NO_DRAFTS], [HARMFUL]).remedies == (NO_DRAFTS,)
    assert advice([HARMFUL], [NO_DRAFTS]).remedies == (NO_DRAFTS,)
    assert advice([HARMFUL, RIGHT]).remedies == (RIGHT,)


def test_neither_a_useless_remedy_nor_one_that_only_skips_is_offered():
    assert advice([USELESS, MUTE]).remedies == ()


def test_one_new_failure_rules_a_remedy_out_however_much_it_fixes():
    lost = [failed(f"call-{number}") for number in range(100)]
    after = [*(passed(result.case) for result in lost), failed("answer")]
    adviser = Adviser(lambda *_: after, [*lost, passed("answer")], {CALLS: lost}, blocking)
    assert adviser.advise([[RIGHT]]).remedies == ()


def test_a_remedy_that_cures_most_of_a_finding_says_that_some_is_left():
    lost = [failed(f"call-{number}") for number in range(3)]
    after = [passed("call-0"), passed("call-1"), lost[2]]
    found = Adviser(lambda *_: after, lost, {CALLS: lost}, blocking).advise([[RIGHT]])
    assert found.workarounds == {"calls": "right, though a few of these requests still fail"}


def test_a_remedy_that_sets_the_same_flag_takes_the_place_of_an_earlier_one():
    both = Remedy("both", {"tool_parser": "right", "drafts": 0})
    found = advice([RIGHT], [both])
    assert (found.remedies, set(found.workarounds.values())) == ((both,), {"both"})
    assert outcomes(found)["right"] == (False, "another remedy fixes more")


def test_a_passed_check_that_a_remedy_cannot_affect_is_not_made_again():
    asked = []

    def recording(remedies, title, keys):
        asked.append({case for case, _, _ in keys})
        return run_checks(remedies, title, keys)

    before = run_checks([])
    unaffected = {check_key(result) for result in before}
    failures = {CALLS: [failed("calls")]}
    adviser = Adviser(recording, before, failures, lambda _: [], lambda _: unaffected)
    assert adviser.advise([[RIGHT]]).workarounds == {"calls": "right"}
    assert asked[-1] == {"calls", "drafts"}  # these two failed, so they are always made again
