"""Accounts and lists come together whatever the order of imports, and apart again when one is undone."""

import json

import pytest

from builders import label, query
from knownfor import Workspace
from knownfor.core.errors import InputError

FILES = {
    "by handle": "curator,list_id,member\nAnn,7,@Bo\nAnn,7,@di\n",
    "members": json.dumps({"data": [{"id": "2", "username": "bo"}], "__twarc": {"url": "/2/lists/7/members"}}),
    "list": json.dumps(
        {"id_str": "7", "name": "Bakers", "slug": "b", "member_count": 5, "user": {"id_str": "1", "screen_name": "ann"}}
    ),
}


def state(workspace):
    lists = workspace.lists()[["list_name", "curator_id", "loaded", "declared"]]
    return (
        workspace.info(),
        query(workspace, "SELECT account_id, handle FROM accounts ORDER BY 1"),
        lists.to_csv(index=False),
    )


def importing(folder, write, names):
    workspace = Workspace(folder)
    for name in names:
        workspace.import_data(write(name, FILES[name]))
    return workspace


@pytest.mark.parametrize("order", [list(FILES), list(FILES)[::-1], ["members", "list", "by handle"]], ids=", ".join)
def test_any_order_gives_one_list_and_undo_leaves_what_the_rest_would_make(tmp_path, write, order):
    workspace = importing(tmp_path / "all", write, order)
    counts, accounts, lists = state(workspace)
    assert (counts["lists"], counts["listings"], accounts) == (1, 2, [("1", "ann"), ("2", "bo"), ("@di", "di")])
    assert lists.splitlines()[1:] == ["Bakers,1,2,5"]
    workspace.undo(2)
    rest = importing(tmp_path / "rest", write, order[::2])
    assert (state(workspace), workspace.fingerprint()) == (state(rest), rest.fingerprint())


def test_a_list_of_unknown_owner_can_be_analysed_meanwhile(workspace, write):
    receipt = workspace.import_data(write("members", FILES["members"]))
    assert "stand-in" in receipt.notes[-1]
    assert len(workspace.dataset("listings").listings.curator) == 1


def test_the_own_tables_ids_are_never_merged_and_a_shared_handle_joins_nobody(workspace, write):
    workspace.import_data(write("a.csv", "account_id,handle\n1,ann\n2,ann\n@bo,\n3,bo\n"))
    workspace.import_data(write("b.csv", "username,text\nann,Hi\nbo,Ho\n"))
    assert list(workspace.accounts().account_id) == ["1", "2", "3", "@ann", "@bo"]


def test_a_handle_joins_its_present_holder_before_a_former_one(workspace, write):
    workspace.import_data(
        write("a.csv", "account_id,handle\n1,ann\n1,anna\n2,ann\n"), write("b.csv", "user,text\nann,Hi\n")
    )
    assert query(workspace, "SELECT account_id FROM posts JOIN account_ids ON account = author") == [("2",)]


def test_platforms_never_collide(workspace, write):
    rows = "1,ann,Hi,Twitter\n1,ann,Hi,reddit\n1,ann,Hi,Mastodon\n,ann,Ho,reddit\n,ann,Ho,tiktok\n"
    workspace.import_data(write("a.csv", "user_id,username,text,platform\n" + rows))
    assert list(workspace.accounts().account_id) == ["1", "mastodon:1", "reddit:1", "tiktok:@ann"]


@pytest.mark.parametrize("decided", ["before joining", "after joining"])
@pytest.mark.parametrize(("undone", "left"), [(1, "1"), (2, "@ann")])
def test_decisions_follow_their_account_when_it_is_joined_and_comes_apart(workspace, write, decided, undone, left):
    def decide(account):
        label(workspace, account, 1)
        workspace.correct_place(account, "10.25, 20.25", account=True)

    def decided_on():
        placed = workspace.accounts()[["account_id", "latitude"]].to_numpy().tolist()
        return placed, list(workspace.stances().account_id), list(workspace.corrections().subject)

    workspace.import_data(write("a.csv", "username,text\nann,Hi\n"))
    if decided == "before joining":
        decide("@ann")
    workspace.import_data(write("b.csv", "account_id,handle\n1,ann\n"))
    if decided == "after joining":
        decide("1")
    assert decided_on() == ([["1", 10.25]], ["1"], ["1"])
    workspace.undo(undone)
    assert decided_on() == ([[left, 10.25]], [left], [left])


def test_accounts_that_come_apart_keep_their_own_corrections(workspace, write):
    workspace.import_data(write("a.csv", "username,text\nann,Hi\n"), write("b.csv", "account_id\n1\n"))
    workspace.correct_place("1", "10.25, 10.25", account=True)
    workspace.correct_place("@ann", "20.25, 20.25", account=True)
    workspace.import_data(write("c.csv", "account_id,handle\n1,ann\n"))
    assert list(workspace.accounts().latitude) == list(workspace.corrections().latitude) == [20.25]
    workspace.undo()
    assert workspace.accounts().set_index("account_id").latitude.to_dict() == {"1": 10.25, "@ann": 20.25}
    workspace.import_data(write("c.csv", "account_id,handle\n1,ann\n"))
    workspace.restore_place("1", account=True)
    assert workspace.corrections().empty


def test_the_commands_answer_list_and_undo(command, write, workspace):
    where = ("-w", workspace.folder)
    for number in (71, 72):
        folder = write(f"members_{number}_p1.json", json.dumps({"ids": [number], "next_cursor": 0})).parent
    assert command("import", folder, "--members-of", "{digits}", "--owner", "9", *where)[0] == 0
    assert [line.split() for line in command("lists", *where)[1].splitlines()[2:]] == [
        ["71", "9", "1"],
        ["72", "9", "1"],
    ]
    assert "members_71_p1.json and 1 more" in command("imports", *where)[1]
    assert "no import 5" in command("undo", 5, *where)[2]
    assert command("undo", *where)[0] == 0
    assert not any(workspace.info().values())
    with pytest.raises(InputError, match="nothing to undo"):
        workspace.undo()
