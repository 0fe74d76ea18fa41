"""Receipts, repeats and refusals."""

import gzip

import pandas as pd
import pytest

from builders import listings, query
from knownfor.core.errors import InputError
from knownfor.synthetic.sample import sample_files
from knownfor.workspace.imports import store


def test_every_row_is_accounted_for(workspace, write):
    text = "curator_id,member_id,list_name\na,b,Food\na,b,Food\n,c,Food\n\na,1.23E+18,Food\na,d,Food,oops\na,e\n"
    [file] = workspace.import_data(write("lists.csv", text)).files
    assert (file.read, file.loaded, file.duplicate, file.skipped) == (6, 2, 1, 3)
    assert [(skip.lines, skip.reason.split()[:3]) for skip in file.skips] == [
        ([4], ["curator_id", "is", "empty"]),
        ([6], ["member_id", "was", "rounded"]),
        ([7], ["more", "values", "than"]),
    ]


def test_importing_again_changes_nothing(sample_copy):
    before = sample_copy.info(), sample_copy.fingerprint(), query(sample_copy, "SELECT count(*) FROM post_rows")
    receipt = sample_copy.import_data(sample_files())
    assert all(file.duplicate == file.read > 0 for file in receipt.files)
    assert (
        sample_copy.info(),
        sample_copy.fingerprint(),
        query(sample_copy, "SELECT count(*) FROM post_rows"),
    ) == before


def test_counts(workspace, write):
    write("l.csv", "curator_id,member_id,list_name\na,b,Food\na,c,Food\na,b,News\nd,b,Food\n")
    write("a.csv", "account_id,latitude,longitude\na,1,2\nb,0,0\nz,,\n")
    write("f.csv", "follower_id,followee_id\na,y\n")
    write("notes.md", "Not data")
    folder = write("p.csv", "author_id,text,repost_of_author_id\na,,x\na,hello,NA\n").parent
    assert workspace.import_data(folder).passed_over == ["notes.md"]
    assert workspace.info() == {
        "accounts": 7,
        "located_accounts": 1,
        "lists": 3,
        "listings": 4,
        "follows": 1,
        "posts": 2,
        "authors": 1,
        "reposts": 1,
    }


def test_a_row_that_two_imports_brought_is_stored_for_both_and_counted_once(workspace):
    workspace.import_data(listings(("a", "b")))
    [file] = workspace.import_data(listings(("a", "b"), ("a", "c"))).files
    assert (file.loaded, file.duplicate, workspace.info()["listings"]) == (1, 1, 2)
    assert query(workspace, "SELECT import_id, count(*) FROM listing_rows GROUP BY 1 ORDER BY 1") == [(1, 1), (2, 2)]


def test_later_details_add_to_an_account_and_never_blank_it(workspace, write):
    workspace.import_data(write("1.csv", "account_id,handle,latitude,longitude\n1,old,10,20\n2,new,,\n"))
    workspace.import_data(write("2.csv", "account_id,handle\n1,new\n"))
    assert query(workspace, "SELECT account_id, handle, latitude FROM accounts ORDER BY 1") == [
        ("1", "new", 10),
        ("2", "new", None),
    ]


def test_a_renamed_list_stays_one_list(workspace, write):
    workspace.import_data(write("1.csv", "list_id,list_name,curator_id,member_id\n9,Fod,a,b\n"))
    receipt = workspace.import_data(write("2.csv", "list_id,list_name,curator_id,member_id\n9,Food,a,b\n"))
    assert receipt.remarks() == ["Also new: details of lists (1)."]
    assert query(workspace, "SELECT name FROM lists") == [("Food",)]


def test_a_post_id_with_other_content_is_reported(workspace, write):
    workspace.import_data(write("1.csv", "post_id,author_id,text,created_at\n1,a,first,2020-01-01\n"))
    [file] = workspace.import_data(
        write("2.csv", "post_id,author_id,text\n1,a,first\n1,a,edited\n2,a,x\n2,a,y\n")
    ).files
    assert (file.loaded, file.duplicate, file.skips[0].lines) == (1, 1, [3, 5])
    assert query(workspace, "SELECT text FROM posts ORDER BY 1") == [("first",), ("x",)]


def test_topics_come_from_names_unless_given(workspace):
    rows = [("a", "b", "SF-Foodies", None), ("a", "c", "My tech list 2", None), ("a", "d", "News", "Local News")]
    workspace.import_data(pd.DataFrame(rows, columns=["curator_id", "member_id", "list_name", "topic"]))
    assert set(workspace.dataset("listings").listings.topic_sizes.index) == {"sf", "foodies", "tech", "Local News"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "bad.csv is empty"),
        ("curator_id,list_name\na,Food\n", "looks like listings but has no member_id column"),
        ("who,text\na,hello\n", "looks like posts but has no author_id column"),
        ("account_id,latitude\na,1\n", "has no longitude column"),
        ("x,y\n1,2\n", "too few columns that Knownfor knows"),
        ("account_id,Account ID\n1,2\n", "more than one account_id column"),
        ("account_id,latitude,longitude\na,1,2\nb,-97.7,30.3\n", r"line 3: latitude -97.7 is out of range.*swapped"),
        ("follower_id,followee_id\na,\n", "has no usable row"),
        (gzip.compress(b"follower_id,followee_id\n" * 99, mtime=0)[:30], "cannot be read"),
        (b"PAR1 broken", "cannot be read"),
    ],
)
def test_one_bad_file_stops_the_import_with_its_cause(workspace, write, content, message):
    workspace.import_data(listings(("a", "b")))
    before = workspace.info()
    with pytest.raises(InputError, match=message):
        workspace.import_data(listings(("new", "rows")), write("bad.csv", content))
    assert workspace.info() == before


def test_a_failed_first_import_creates_no_workspace(workspace, write):
    with pytest.raises(InputError, match="empty below its header"):
        workspace.import_data(write("lists.csv", "curator_id,member_id\n"))
    assert not workspace.folder.exists()


def test_a_fault_while_storing_leaves_nothing_behind(workspace, monkeypatch):
    workspace.import_data(listings(("a", "b")))
    before = workspace.info()
    monkeypatch.setattr(store, "hide_repeats", lambda db, tables: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        workspace.import_data(listings(("c", "d")), pd.DataFrame({"follower_id": ["e"], "followee_id": ["f"]}))
    assert workspace.info() == before
