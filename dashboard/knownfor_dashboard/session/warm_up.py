"""The note that shows while the kernels compile in the background."""

from streamlit.delta_generator import DeltaGenerator

from knownfor.synthetic.sample import warm_up_job


def note(slot: DeltaGenerator) -> None:
    """It does not refresh itself: a timed rerun can race with a click, and undo what that put in the URL."""
    if (status := warm_up_job().status()) and status.state == "running":
        meaning = "Each analysis is compiled for this machine once. Until then, the first fit of each takes longer."
        slot.badge("Compiling in the background", color="gray", help=meaning)
