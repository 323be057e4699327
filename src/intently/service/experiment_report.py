"""What the running experiment, or else the latest, has found over its whole run."""

from collections import defaultdict

import msgspec

from intently.evaluation.verdicts import judge
from intently.records.experiments import ExperimentReport
from intently.records.measures import Verdict
from intently.service.installation import Installation, today
from intently.settings import Experiment
from intently.store import experiments
from intently.store.transaction import Transaction

_NONE = Verdict("undecided", "No experiment has run. See `experiment` in the settings.")
_decode_setup = msgspec.json.Decoder(Experiment).decode


def report_experiment(home: Installation, tx: Transaction) -> ExperimentReport:
    setup = running = home.settings.experiment
    if setup is None and (latest := experiments.latest(tx)):
        setup = _decode_setup(latest)
    if setup is None:
        return ExperimentReport(None, False, _NONE)
    everyone = experiments.people(tx, msgspec.json.encode(setup).decode(), setup.days)
    outcomes, this_day, waiting = defaultdict(list), today(), 0
    for arm, first_day, _, mean in everyone:
        # Only a value that can no longer change may be bet on. The last clicks get a day to arrive.
        if first_day + setup.days < this_day:
            outcomes[arm].append(mean)
        else:
            waiting += 1
    verdict, people, effect, more = judge(setup, outcomes)
    searches = sum(count for _, _, count, _ in everyone)
    return ExperimentReport(setup, bool(running), verdict, searches, people, waiting, effect, more)


def live_verdict(home: Installation, tx: Transaction) -> Verdict | None:
    report = report_experiment(home, tx)
    return report.verdict if report.setup else None
