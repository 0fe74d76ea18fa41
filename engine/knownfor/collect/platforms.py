"""The collectors by platform, and what must hold before one starts."""

from knownfor.collect import credentials, x
from knownfor.collect.bluesky import Bluesky
from knownfor.collect.collector import Collector
from knownfor.collect.mastodon import Mastodon
from knownfor.collect.plan import Plan, is_private_channel
from knownfor.core.errors import InputError

COLLECTORS: dict[str, type[Collector]] = {"bluesky": Bluesky, "x": x.X, "mastodon": Mastodon}


def checked(plan: Plan) -> list[str]:
    """Refuses a plan that cannot work, without contacting anyone. Gives the names of the secrets that it needs."""
    needs = COLLECTORS[plan.platform].check(plan)
    if needs and plan.service and not is_private_channel(plan.service):
        raise InputError(f"A token or password would travel to {plan.service} unencrypted. Give an https address.")
    return needs


def missing_secrets(plan: Plan) -> dict[str, str]:
    """What the analyst must be asked for, by name, since neither the environment nor the keyring has it."""
    return {name: credentials.MEANINGS[name] for name in checked(plan) if not credentials.stored(name)}


def estimate(plan: Plan) -> list[str]:
    """What the plan would cost, as sentences. Only X charges."""
    return x.estimate(plan) if plan.platform == "x" else []
