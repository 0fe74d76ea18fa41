"""Text arrives as it was written, whatever encoding or notation a program saved it in."""

import pytest

from knownfor.core.errors import InputError
from knownfor.ingest.questions import UnansweredError
from knownfor.ingest.sources.walk import Upload


def texts(workspace, content, **options):
    [file] = workspace.preview(Upload("posts.csv", content), **options)
    return [row["text"] for row in file.rows]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Dziękuję za świeży chleb, był pyszny", "cp1250"),
        ("Děkuji za čerstvý chléb, přijdu zítra", "cp1250"),
        ("Köszönöm a kenyeret, hétfőn újra jövök", "cp1250"),
        ("Ευχαριστώ για το φρέσκο ψωμί", "cp1253"),
        ("תודה על הלחם הטרי של הבוקר", "cp1255"),
        ("Ačiū už šviežią duoną, ji labai skani", "cp1257"),
        ("ขอบคุณสำหรับขนมปังสดใหม่", "cp874"),
        ("謝謝你們今天早上的新鮮麵包", "cp950"),
        ("Merci pour le pain, à bientôt chère Hélène", "cp1252"),
    ],
)
def test_windows_code_pages(workspace, text, encoding):
    assert texts(workspace, f'author_id,text\na,"{text}"\n'.encode(encoding)) == [text]


def test_two_encodings_that_are_as_likely_are_asked_about(workspace):
    content = 'author_id,text\na,"Şehirde daha çok ağaç ve bisiklet yolu istiyoruz, lütfen ışık"\n'.encode("cp1254")
    with pytest.raises(InputError, match=r"Şehirde in cp1254.*Give its encoding"):
        texts(workspace, content)
    assert texts(workspace, content, encoding="cp1254")[0].startswith("Şehirde")


@pytest.mark.parametrize(
    ("whole", "cut"),
    [
        ("Pão quentinho", "Yum 🥖".encode()[:-2]),
        ("Pão e café quentinho", "Um café, por favor".encode("cp1252")),
        ("Pão quentinho 🥖", "Yum 🥖".encode()[:-1] + "…".encode()),
        ("Pão quentinho", b"Yum \xed\xa0\xbd"),
        ("Свежий хлеб", "Вкусно".encode()[:-1]),
        ("焼きたてのパン", "おいしい".encode()[:-1]),
        ("Pão quentinho", "Um café".encode()[:-1]),
    ],
)
def test_a_cut_letter_costs_only_itself(workspace, whole, cut):
    first, second = texts(workspace, b"author_id,text\na," + cut + f"\nb,{whole}\n".encode())
    assert (first[:2], "\ufffd" in first, second) == (cut.decode(errors="ignore")[:2], True, whole)


def test_half_an_emoji_in_otherwise_plain_text_leaves_the_rest_as_it_is(workspace):
    first, second = texts(workspace, b"author_id,text\na,Yum \xf0\x9f\nb,Fresh bread\n")
    assert (first[:4], second) == ("Yum ", "Fresh bread")


def test_a_wrong_encoding_is_refused_where_it_would_break_most_letters(workspace):
    with pytest.raises(InputError, match="not valid text"):
        texts(workspace, "author_id,text\na,Свежий хлеб\n".encode("cp1251"), encoding="utf-8")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("<U+0445><U+043B><U+0435><U+0431> <U+0001F956>", "хлеб 🥖"),
        ("Yum <ed><U+00A0><U+00BE><ed><U+00B5><U+0096> <f0><9f><a5><96> it<e2><80><99>s", "Yum 🥖 🥖 it’s"),
        (r"b'P\xc3\xa3o\nit\'s \\o/'", "Pão\nit's \\o/"),
        (r"u'P\xe3o \U0001f956'", "Pão 🥖"),
        (r"P\u00e3o \ud83e\udd56 it\xe2\x80\x99s", "Pão 🥖 it’s"),
        ("<p>One &amp;lt; <a href='x'>#<span>bake</span></a></p><p>Two<br />lines</p>", "One &lt; #bake\nTwo\nlines"),
        ("It&#39;s good<br>Really", "It's good\nReally"),
        (r"b'day party in C:\users, I <3 <b> and a<ab>", r"b'day party in C:\users, I <3 <b> and a<ab>"),
    ],
)
def test_notations_are_read(workspace, written, meant):
    assert texts(workspace, f'username,text\nann,"{written}"\n'.encode()) == [meant]


def test_notations_are_read_in_handles_and_places_too(workspace, write, stored):
    workspace.import_data(write("a.csv", "username,text,location\nb'ann',b'Hi',Malm<U+00F6>\n"))
    assert stored("accounts") == [("@ann", "ann", "Malmö")]


def test_a_mention_in_html_keeps_its_server(workspace):
    link = '<a href=""https://far.example/@bo"" class=""u-url mention"">@<span>bo</span></a>'
    assert texts(workspace, f'acct,content\nann@home.example,"<p>Hi {link}</p>"\n'.encode()) == ["Hi @bo@far.example"]


def test_a_text_column_that_is_empty_throughout_is_the_wrong_one(workspace, write, stored):
    path = write("a.csv", "author_id,text,words\na,,Rye\nb,,Spelt\n")
    with pytest.raises(UnansweredError, match=r"text, that is empty in every row \(it also has: words\)"):
        workspace.import_data(path)
    workspace.import_data(write("b.csv", "username,full_text,tweet\nann,,Rye\n"))
    assert stored("posts") == [("@ann", "Rye", None)]
    assert "empty in every row" in workspace.import_data(path, columns={"text": "text"}).remarks()[-1]
