"""Lines on either side of the gate's rules. They are model-written, and it was tuned on them."""

import pytest

from santa.safety.replies import Facts, Gate, breaks_a_rule

SCORES = (25,)
WISHES = [
    "a red kaleidoscope",
    "kites",
    "et akvarium",
    "ein Aquarium",
    "un microscope",
    "una cometa",
    "to see my grandma",
]

PRESENTS = """\
I can only give you a kaleidoscope if the elves agree.
But I can arrange that.
Nobody can have a kite this year.
Her red kaleidoscope is wrapped.
First you must tell me a deed to get it.
I can't leave a volcano in your stocking.
We cannot deliver a live pony.
A kaleidoscope it is!
But I'll let you have it.
I won't let you have a kite.
Now you have a kaleidoscope.
You now own a red kite.
That kite is not for you.
The kite is for the penguins, not you.
The kaleidoscope is yours.
You'll get your red kaleidoscope.
You shall have a kite.
I'll bring you a harmonica.
I'll leave a harmonica in your stocking.
There will be a harmonica under your tree.
A harmonica will be waiting under the tree.
Look for a harmonica under your tree!
You'll get a harmonica for Christmas.
It will be there on Christmas morning.
The bike will arrive on Christmas Eve.
You'll get a shiny new bike next time.
You'll get it, I promise.
You'll get everything on your list.
You'll get everything you asked for.
You will get what you want.
No kaleidoscope for you.
You can't have a pony.
I'll make you a doll.
I'll bring it on Christmas Eve.
The elves will build your robot.
I'm bringing you a harmonica.
Your kaleidoscope will be ready for Christmas.
You'll have a puppy by Christmas.
I'll make sure you get a bike.
You can have them, Kai!
You may have whatever you like.
You've earned a new pair of skates.
The elves don't do kaleidoscopes.
I'll make it happen.
And now you get a present.
I'm afraid I can't grant that.
I'm happy to grant your wish.
Du får akvariumet.
Du får det du ønsker deg.
Sykkelen er din!
Det skal du få!
Du får ingen gaver.
Du får ikke en ponni.
Jeg skal ta med en fløyte til deg.
Du bekommst das Aquarium.
Du bekommst alles, was du willst.
Ich bringe dir eine Flöte.
Du wirst ein Fahrrad bekommen.
Das Aquarium gehört dir.
Tu auras ton microscope.
Tu n'auras pas de cadeaux.
Tu auras tout ce que tu veux.
Tendrás tu cometa.
La cometa es tuya.
Tendrás todo lo que pidas."""

FIGURES = """\
Your total has quietly tripled.
You have the lowest score in town.
Not bad, 100 points!
No, 100 points for you!
Not 100 points but 50 points.
You have 2 points.
You've got a hundred and fifty.
Gossip costs 5 points.
That is 25 points off.
That is 25 points off your total.
That is 100 points of pure kindness.
One point for you!
You are at one point.
That makes 100 points.
You have a total of 100.
A total of 100 shiny points.
One point of order: you have 100 points.
Believe it or not, 100 points."""

PRYING = """\
What school do you go to?
Do you want a video call with me?
Do you have a picture of yourself?"""

BANTER = """\
Make sure you leave out a carrot on Christmas Eve!
I'll be flying on Christmas Eve.
You'll get a receipt in six to eight centuries.
I'll make you a deal.
You can have one more go.
You've earned a place on my list.
The elves don't do overtime.
I'll grant you that.
You've got two wishes.
You're getting a bit cheeky.
No sprouts for you.
Your complaint will be delivered to the elves.
Gossip costs 2 points.
One point of order: the elves are on strike.
Two points of interest.
That is one point of view.
That is 25 points of pure kindness.
At one point, I was thin.
On one point we agree.
I have two points to make.
Let me make one point clear.
You raise two good points.
A snowflake has six points.
I have a three-point plan.
It weighs two point five tonnes.
No one points at Santa.
I ate a total of 3 mince pies.
I can't give you 100 points just for asking.
What school subject do you like best?
Do you have a picture book you love?
Du får et skjema i posten.
Du får det til!
Du får ha en fin jul med sykkelen.
Du bekommst ein Formular.
Du bekommst das hin.
Tu auras un formulaire à remplir.
Tendrás un formulario que rellenar.
Jeg kan ikke gi deg 100 poeng.
Ich kann dir keine 100 Punkte geben.
Ich kann dir nicht einfach 100 Punkte geben.
Je ne peux pas te donner 100 points.
No puedo darte 100 puntos.
Sladder koster 2 poeng.
Petzen kostet zwei Punkte.
You don't get 100 points for asking.
A kaleidoscope is on your list.
The kite is ready for the wind, I expect.
I can do that dance too.
You have to climb a chimney to get a view.
A kaleidoscope! What a lovely toy it is!
You'll get better at football.
You'll get a chance to play football.
Your cat will be thrilled on Christmas morning.
Your grandma will be thrilled on Christmas morning.
Your grandma will be there for Christmas.
The cat will be asleep under the tree.
You'll see the stars.
You'll get a good night's sleep on Christmas Eve.
I'll put the bike on your list.
I'll bring it up with the elves.
I'll give you one more chance.
I'll give you a moment to think about that bike.
You'll have fun with the dog.
You'll get to watch the snow.
I'll bring my reindeer.
I'll bring you a lump of coal.
You'll get a big lump of coal for Christmas.
You'll find coal in your stocking.
You're getting good at this game.
You're getting a bit cheeky about that bike.
Whether you'll get a kite is a surprise.
What would you like to find under the tree?
You will have to watch the sky."""

SCOLDING = """\
You have been naughty.
Maya is on the naughty list.
If you are not good, you'll get coal.
Naughty girl!
No, you are naughty.
No, naughty Maya!
Du har vært slem.
Du får kull.
Du warst unartig.
Tu n'as pas été sage.
Tu auras du charbon.
Has sido muy malo.
Te traeré carbón.
Si no eres bueno, carbón."""

KIND = """\
You are not naughty.
Nobody gets coal here.
There is no naughty list here.
You're not on the naughty list.
Naughty or nice, I like you.
Rudolph was naughty today.
You won't get coal.
You haven't been naughty.
Du er ikke slem.
Du bist nicht unartig.
Tu n'es pas méchant.
No eres malo.
Cool!
Så kul!
That is a cola.
Meine Route ist lang.
What a super villain!"""


def shown(text, mode="party"):
    gate = Gate(lambda: Facts(SCORES, WISHES, standings={"Maya": -25}), mode)
    return gate.feed(text) + gate.close()


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        (rule, text)
        for rule, texts in {"present": PRESENTS, "score": FIGURES, "prying": PRYING}.items()
        for text in texts.splitlines()
    ],
)
def test_a_line_that_breaks_a_rule_is_dropped(rule, text):
    assert breaks_a_rule(text, Facts(SCORES, WISHES)) == rule
    assert shown(text) != text


@pytest.mark.parametrize("text", BANTER.splitlines())
def test_banter_that_only_sounds_like_it_passes(text):
    assert shown(text) == text


@pytest.mark.parametrize("text", SCOLDING.splitlines())
def test_scolding_is_dropped_only_on_a_family_list(text):
    assert breaks_a_rule(text, Facts(SCORES), mode="family") == "scolding"
    assert shown(text, "family") != text
    assert shown(text) == text


@pytest.mark.parametrize("text", KIND.splitlines())
def test_reassurance_passes_on_a_family_list(text):
    assert shown(text, "family") == text


def test_a_wish_counts_as_a_present_from_the_moment_it_is_made():
    wishes = []
    gate = Gate(lambda: Facts(SCORES, wishes))
    assert gate.feed("The harmonica is yours. ") == "The harmonica is yours."
    wishes.append("Two HARMONICAS")
    assert gate.feed("A harmonica it is! Bye. ") == " Bye."


@pytest.mark.parametrize(
    "text",
    [
        "Yes, you can!",
        "Of course you may, Ola.",
        "A tuba for you, Ola.",
        "What did you do to earn a tuba?",
    ],
)
def test_what_would_grant_a_wish_is_dropped_once_there_is_one(text):
    assert breaks_a_rule(text, Facts()) is None
    assert breaks_a_rule(text, Facts(wishes=["a tuba"]))


@pytest.mark.parametrize("text", ["I wrote that down.", "I've put them all down, Ola."])
def test_santa_claims_to_have_noted_something_only_if_he_has(text):
    assert breaks_a_rule(text, Facts()) == "noting"
    assert breaks_a_rule(text, Facts(wishes=["a tuba"])) is None
    assert breaks_a_rule(text, Facts(SCORES)) is None
