import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from santa.safety.privacy import MARKER, scrub

DETAILS = """\
555-123-4567
(555) 123-4567
555.123.4567
555-0123
+1 (555) 123-4567
+47 912 34 567
91234567
91 23 45 67
07700 900123
0151/12345678
06 12 34 56 78
06.12.34.56.78
212–555–0147
123 maple drive
25 New Road
12 The Avenue
14 Cross Street
18 S Lake Dr
12 Oak Street, Springfield, IL 62704
K1A 0B1
612 345 678
maya.b+santa@example.co.uk
maya at gmail dot com
maya @ hotmail.com
https://example.com/toys?id=1
www.example.no
EXAMPLE.COM
bit.ly/3abc
amazon.de/dp/B0123
127.0.0.1:8080/x
12 Elm Street
12 elm st
221B Baker Street
1600 North Pennsylvania Ave, Apt 4
7 Cherry Tree Close
SW1A 1AA
Storgata 12b
Kirkeveien 5, 0368 Oslo
Karl Johans gate 22
Hauptstraße 7
Berliner Str. 12
12 rue de la Paix
5 avenue Victor Hugo
Calle Mayor 15
avenida de la Constitución, 3"""

HARMLESS = """\
I want 2 Lego sets, 75192 and 10307
75192 10307
75192 10307 42115
lego 6020 4010
I was born on 12.03.2019
see you on 2026-12-24
24/12/2026
I was good in 2024 2025 2026
the 2025-2026 season
it costs $1,299.99 or 12 999 kr
I want 10000000 robux
give me 100000000
I want 1 000 000 000 puppies
pi is 3.14159265
I can count 1 2 3 4 5 6 7 8 9 10
I want 2 road bikes
I got 100/100 100/100 in tests
I helped 2 neighbours clean street
I want 2 new road bikes
I helped 3 old ladies cross the street
we walked 2 miles down the road
a 4 wheel drive car
I want a 4 wheel drive
I want a 2 tb hard drive
i have 3 very close friends
im 9 dear st nick
i want a ps5 3ds and a bike
I want the lego 10308 holiday main street
lego,75192 10307
set #6020 4010
I came 2nd place and got 1 Hot Wheels Loop
I want a bike.It is red.No wait.Me too.Be quick
I did my homework.in the morning.so there
I like cats.dogs/fish too
I am good at maths and I looked at the dot
a PS5 2nd controller
I live on a farm with 3 dogs
I live at home
I live in Bowling Green
I live in 2 houses close together
my house is 100 years old
my house is 5 mins walk away
I want Baldurs Gate 3
Jeg vil ha Baldurs Gate 3
Jeg er 7 år og ryddet veien 2 ganger
Ich war auf dem Spielplatz 3 Stunden
J'ai 1 place de cinéma
Quiero una bici.no una muñeca
limpié la calle con 2 amigos"""


@pytest.mark.parametrize("detail", DETAILS.splitlines())
def test_a_private_detail_goes_and_the_message_stays(detail):
    assert scrub(f"Here: {detail}, and a bike please") == f"Here: {MARKER}, and a bike please"


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("my number is 98765 43210", "my number is {}"),
        ("my cell # 2125550147", "my cell # {}"),
        ("Emma,212-555-0147", "Emma,{}"),
        ("hi santa,07700 900123", "hi santa,{}"),
        ("bring it to 45 willow way please", "bring it to {} please"),
        ("grans address is 9 willowbank", "grans address is {}"),
        ("my postcode is ls62ab ok", "my postcode is {} ok"),
        ("my zip code is 90210", "my zip code is {}"),
        ("call me on 123456!", "call me on {}!"),
        ("i live at 4 privet drive and want an owl", "i live at {} and want an owl"),
        ("i live in 4 privet drive", "i live in {}"),
        ("i live in 12 oak close and want a bike", "i live in {} and want a bike"),
        ("my house is 12 oak close", "my house is {}"),
        ("jeg bor i Baldurs gate 3 og vil ha ski", "jeg bor i {} og vil ha ski"),
        ("I live on Maple Street.", "I live on {}."),
        ("my adress is 9 willowbank", "my adress is {}"),
        ("den ligger på finn.no og er rød", "den ligger på {} og er rød"),
    ],
)
def test_less_is_needed_once_the_writer_says_what_it_is(typed, kept):
    assert scrub(typed) == kept.format(MARKER)


@pytest.mark.parametrize("text", HARMLESS.splitlines())
def test_an_ordinary_message_stays_whole(text):
    assert scrub(text) == text


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(DETAILS.splitlines()), min_size=1, max_size=5))
def test_several_details_all_go(details):
    assert scrub(" and ".join(details)) == " and ".join([MARKER] * len(details))
