import pytest

import musicgram as mg
from helpers import ireal_link, read_text, read_texts, symbols, timed

LONG = "{*AT44C^7   |A-7   |D-7 G7 |N1E-7 A7 }        |N2C6   ][*BF^7   | x  |Bb7   |G7b9   Z"


def song(cells):
    return read_text("song.txt", ireal_link(("Song", "C", cells)))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("[T44C^7  A7|sD-7,Eb7,lG7 Z", "C^7@0+3 A7@3+1 D-7@4+1 Eb7@5+1 G7@6+2"),
        ("[T34C G7 |C G7 C |C   Z", "C@0+2 G7@2+1 C@3+1 G7@4+1 C@5+1 C@6+3"),
        ("[T54C- G-7 |T12F7 G7 Z", "C-@0+3 G-7@3+2 F7@5+3 G7@8+3"),
        ("[C   |ppG7 |n   |C W/B Z", "C@0+6 G7@6+2 C@12+2 C/B@14+2"),
        ("[C F | x  Z", "C@0+2 F@2+2 C@4+2 F@6+2"),
        ("[C   |G7   |   r|    |F   Z", "C@0+4 G7@4+4 C@8+4 G7@12+4 F@16+4"),
        ("[C   |    |G7(Db7)   ]    Y[fC*-^*<rit.>   Z", "C@0+8 G7@8+4 C-^@12+4"),
        ("{C |N1F G }N2 x ]", "C@0+4 F@4+2 G@6+2 C@8+8"),
    ],
)
def test_cells_give_the_beats(cells, expected):
    assert timed(song(cells)) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("{C |<3x>G }", "C G C G C G"),
        ("[C |<Fine>D ][E<D.C. al Fine> |F ]", "C D E F C D"),
        ("[C |SD Q|<*66D.S. al Coda>E ]    Y[QF Z", "C D E D F"),
        ("{C |N1D }N2E ][F<D.C. al 3rd End.> ]N3G Z", "C D C E F C G"),
    ],
)
def test_playing_order(cells, expected):
    assert symbols(song(cells)) == expected


LINK = ireal_link(("Long & Short", "A-", LONG))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("song.html", f'<h3><A HREF="{LINK}">Long</a></h3>'),
        ("song.txt", f"Try this:\r\n{LINK}\r\n\r\nSee you"),
        ("song.txt", "\n".join(LINK[i : i + 60] for i in range(0, len(LINK), 60))),
        ("song.html", f'<a href="irealbook://Long &amp; Short=Nobody=Swing=A-=n={LONG}">'),
        ("song", f"irealbook://Long & Short=Nobody=Swing=n=A-={LONG}\n"),
    ],
)
def test_every_kind_of_link(name, content):
    sheet = read_text(name, content)
    assert (sheet.title, str(sheet.key)) == ("Long & Short", "A minor")
    assert symbols(sheet) == "C^7 A-7 D-7 G7 E-7 A7 C^7 A-7 D-7 G7 C6 F^7 Bb7 G7b9"
    assert [(bar.number, bar.section) for bar in sheet.bars if bar.section][-1] == (9, "B")


def test_a_bad_song_does_not_stop_a_playlist():
    link = ireal_link(("One", "C", LONG), ("Two", "C", "[C |G77 Z"), ("Three", "C", "[F Z"))
    one, two, three = read_texts("list.txt", link)
    assert (one.title, three.title) == ("One", "Three")
    assert "tune 2 (Two), bar 2: cannot read 'G77'" in str(two)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LINK[:-40], "cut short"),
        (f'<a href="{LINK[:-40]}', "cut short"),
        ("<p>Hello</p>", "no iReal Pro link"),
        ("irealb://", "cut short"),
    ],
)
def test_bad_links(content, message):
    with pytest.raises(mg.InputError, match=message):
        read_text("song.html", content)


def test_qualities_in_words_and_an_empty_fifth_field():
    sheet = read_text("link.txt", "irealbook://T=Me=Swing=C==[Cmin13 |Fmaj7b5 |G7(add13) Z")
    assert [chord.form for chord in sheet.chords] == ["m7", "^7", "7"]
