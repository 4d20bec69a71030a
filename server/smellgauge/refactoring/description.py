"""Puts a proposal into words."""

from smellgauge.core.catalog import METRICS
from smellgauge.core.findings import Change
from smellgauge.refactoring.proposals import Proposal


def describe_proposal(proposal: Proposal) -> str:
    """Complete "a function that"."""
    sentences = [f"{describe_interface(proposal)}."]
    if changes := describe_changes(proposal):
        sentences.append(f"That leaves {changes}.")
        sentences += [] if proposal.is_cure else ["Another step is needed."]
    return " ".join(sentences)


def describe_interface(proposal: Proposal) -> str:
    inputs, outputs = ([f"`{name}`" for name in names] for names in proposal.draft[:2])
    outputs += ["the result"] * proposal.has_return
    return f"takes {', '.join(inputs) or 'nothing'} and returns {', '.join(outputs) or 'nothing'}"


def describe_changes(proposal: Proposal) -> str:
    """Return, for example, "cognitive complexity 12 (was 31)", or "" if no such metric changes."""
    return ", ".join(map(_describe_change, proposal.changes))


def _describe_change(change: Change) -> str:
    phrase = METRICS["function"][change.metric].phrase
    value = phrase.format(f"{change.after:g}", s="" if change.after == 1 else "s")
    return f"{value} (was {change.before:g})"
