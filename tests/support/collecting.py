"""For the tests of collecting."""

from knownfor.workspace.storage import database

PACK = "https://bsky.app/starter-pack/ann.test/birds"


def rows(workspace, query):
    with database.reading(workspace.folder) as db:
        return db.execute(query).fetchall()


def members(workspace):
    """The handles on each list, without their endings, by the list's name."""
    query = """SELECT l.name, list_sort(list(regexp_extract(handle, '^\\w+')))
               FROM listings JOIN lists l USING (list) JOIN accounts ON account = member GROUP BY l.name"""
    return {name: " ".join(handles) for name, handles in rows(workspace, query)}


def texts(workspace):
    return sorted(text for (text,) in rows(workspace, "SELECT text FROM posts"))


def files_with(workspace, *words):
    files = (path for path in workspace.folder.rglob("*") if path.is_file())
    return [path.name for path in files if any(word.encode() in path.read_bytes() for word in words)]
