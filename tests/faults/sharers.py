"""What each user of a shared workspace does. All that they write differs, so a lost write shows in the counts."""

from builders import label, listings
from faults.children import command
from knownfor import Workspace

ROUNDS = 2


def notebook(folder, name, account):
    workspace = Workspace(folder)
    for turn in range(ROUNDS):
        workspace.import_data(listings((f"{name}{turn}", "shared"), (f"{name}{turn}", f"{name}{turn}-own")))
        label(workspace, account, 1, f"{name}{turn}")
        counts = workspace.info()
        assert counts["listings"] == 2 * counts["lists"]
    workspace.correct_place(account, "10.25, 20.25", account=True)
    return workspace.recommend(1, account="reader", model="popularity").expert_id.tolist()


def command_line(folder, files, out):
    ended = [command("import", file, "-w", folder) for file in files]
    return [*ended, command("recommend", "--model", "popularity", "--out", out, "-w", folder)]
