"""One account, and the workspace at a glance."""

from typing import TYPE_CHECKING

from knownfor.api.base import Base
from knownfor.stand_in import marked

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.account.dossier import Dossier


class Accounts(Base):
    def search(self, text: str, most: int = 50) -> "pd.DataFrame":
        """Accounts whose id is `text`, or whose handle or name holds it: the closest matches, then the most listed."""
        from knownfor.account.search import Directory

        data = self.dataset("listings", "profiles")
        return marked(Directory(data).search(text, most), data.listings.stand_in)

    def account(self, name: str) -> "Dossier":
        """What the data says of the account with this id or handle: its facts, lists, standing and similar accounts."""
        from knownfor.account.dossier import Dossier

        data = self.dataset("listings", "follows", "posts", "profiles")
        return Dossier(data, data.accounts.find(str(name)))

    def readiness(self) -> "pd.DataFrame":
        """For each analysis: whether the workspace supports it, on what basis, and what it still needs."""
        from knownfor.overview.readiness import Holdings

        return Holdings.of(self.folder, self.dataset("listings", "follows")).readiness()
