"""Recommend: whom should this curator add, and why?"""

from knownfor_dashboard.session import navigation, workspaces
from knownfor_dashboard.ui import controls
from knownfor_dashboard.views.recommend import evidence, find_experts, for_curator

study = workspaces.current()
data = study.dataset("listings", "follows")
data.need_listings()

controls.tabs(
    {
        "For a curator": lambda: for_curator.show(study, data),
        navigation.FIND_EXPERTS_TAB: lambda: find_experts.show(study, data),
        "Does context matter?": lambda: evidence.show(study),
    },
)
