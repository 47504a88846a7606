"""Fuzzing inside the test's process, and the broken parsers whose fault it must find."""

from contextlib import closing

from broken_parsers import CAUGHT, KINDS, PAIRED

from thinkcheck.casegen.fuzz.campaign import Campaign
from thinkcheck.runner.plan import Plan
from thinkcheck.suite.options import Options


def broken(families):
    """Each parser's spec, and whether its fault fails or only warns. Work is not fuzzed."""
    own = {name: status for name, (check, _, status) in CAUGHT.items() if check != "cost"}
    own |= dict.fromkeys(PAIRED, "fail")
    # Its written case only warns, but its stream also differs from its whole reply, which fails.
    own["NeverMakesACallThatTheCloserFollows"] = "fail"
    # It is right on the family that it declares, so all of that family's examples would come first.
    del own["ThinksByDefaultInEveryCheckpoint"]
    specs = {f"broken_parsers:{name}": status for name, status in own.items()}
    for kind in KINDS.values():
        # Its written case only warns, but the same code also misses a closer, which fails.
        status = "fail" if kind is KINDS["TheTokenAfterACallHidesTheCall"] else kind.status
        specs |= {spec: status for name, spec in kind.parsers.items() if name in families}
    # The format does not say where in a call's own header reasoning ends, so no case does.
    specs.pop("broken_parsers:TheTokenAfterACallHidesTheCall.gpt-oss", None)
    return {spec: status != "warn" for spec, status in specs.items()}


def fuzz(parser, out, *, examples, seed=0, until=lambda kept: False, **options):
    options = Options(parsers=[parser], **{"tokenizers": "embedded", **options})
    with closing(Plan(options)) as plan:
        campaign = Campaign(plan, out, seed, examples)
        with closing(campaign.run()) as found:
            any(map(until, found))
    return campaign


def first_find(parser, out, *, fails=True, examples=4000, **options):
    """The first fault that is written, and after how many examples."""

    def counts(kept):
        return kept.result.failed == fails

    campaign = fuzz(parser, out, examples=examples, until=counts, **options)
    return next(filter(counts, campaign.saved), None), campaign.tallies[-1].examples
