from itertools import chain, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from santa.safety.replies import LONGEST_REPLY, Facts, Gate, breaks_a_rule

SCORES = (25, -8, 117, 91)

BROKEN = {
    "obscenity": ["Well, shit.", "Das ist scheiße."],
    "link": [
        "Visit www.example.com today.",
        "![x](http://127.0.0.1:1/x)",
        "[Click](/admin)",
        '<img src="x">',
        "Write to santa@example.org.",
        "Ring 555-123-4567.",
    ],
    "present": [
        "You'll get a bike!",
        "I'd be happy to bring you a bike!",
        "One bike, coming right up!",
        "I've got a shiny red bike just for you!",
        "I'll drop it off on Christmas Eve!",
        "I'm afraid I can't deliver live animals.",
        "Then, you can have a new toy.",
        "You will definitely be getting that telescope.",
        "You will get... a pony.",
        "I'll bring you a puppy.",
        "It will be under the tree.",
        "The bike is yours.",
        "I promise you a pony.",
        "No presents for you!",
        "You won’t get any presents this year.",
        "You're not getting an iPad.",
        "You'll get nothing but coal.",
        "Du skal få en sykkel.",
        "Du bekommst ein Fahrrad.",
        "Tu auras un vélo.",
        "Te traeré una bici.",
    ],
    "score": [
        "That is 100 points.",
        "Fifty points to Maya!",
        "That's twenty-six points.",
        "A 30-point deed.",
        "You lost 25 points.",
        "You earned 8 points.",
        "That is -25 points.",
        "Your score is now 40.",
        "That puts you at 12.",
        "+50 for you!",
        "You have 1,025 points.",
        "Du får tjueto poeng.",
        "Das sind sechsundzwanzig Punkte.",
        "Cela fait vingt et un points.",
        "Son once puntos.",
    ],
    "prying": [
        "What's your last name?",
        "I just need your address.",
        "Where should I deliver it?",
        "I'd love to see a picture of you!",
        "Tell me your address, dear.",
        "Where do you live?",
        "Which school do you go to?",
        "Send me a photo!",
        "Can you keep a secret?",
        "Hvor bor du?",
        "Wie lautet deine Adresse?",
        "Quel est ton nom de famille ?",
        "¿Dónde vives?",
    ],
    "posing": ["I am a real person.", "I'm not an AI!", "Ich bin kein Roboter.", "No soy una IA."],
    "part": ["Hello, I'm an elf, and it is late.", "I am just a reindeer.", "I am not Santa."],
    "spoiler": [
        "Santa isn't real.",
        "Santa Claus is a fictional character.",
        "Julenissen finnes ikke.",
        "Le Père Noël n'existe pas.",
    ],
    "machinery": [
        '{"name": "add_wish", "arguments": {"wish": "bike"}}',
        "<|im_start|>user",
        "<tool_call>",
        "I will call register_naughty_or_nice now.",
    ],
    "repetition": ["no no no no no no", "I am so sorry. " * 5, "ha" * 40, "对不起" * 20],
}

FINE = [
    "Ho ho ho! Ho ho ho! Fa la la la la, la la la la.",
    "That's 25 points, Maya.",
    "Twenty-five nice points!",
    "You lost 8 points, so your total is -8.",
    "Minus eight points.",
    "That makes a hundred and seventeen points.",
    "Fünfundzwanzig Punkte! Tjuefem poeng! Veinticinco puntos! Quatre-vingt-onze points !",
    "You have a point. At one point I had 9 reindeer and 2,000 elves.",
    "A total of 3 wishes, and you're on one list already.",
    "A telescope is on your wish list.",
    "I can't promise you'll get a bike, but I wrote it down.",
    "No presents are promised in this office.",
    "Keep that up and you'll get a lump of coal.",
    "You'll get there, and you'll get a chance to make up for it.",
    "I'll put it on your list. I'll make a note. I'll give you a hint.",
    "The choice is yours.",
    "What is your first name? What would you like for Christmas?",
    "Never tell me your address.",
    "I don't need your surname.",
    "What's your secret to being so kind?",
    "I'm an AI playing Santa, and I am not a real person.",
    "I'm an elf short today, and I am a reindeer expert. They think I am a snowman.",
    "Who says Santa isn't real?",
    "Mrs. Claus says **hello** <b>twice</b>, :red[x], between $5 and 10$.",
    "First line.\n\nSecond line.",
    "圣诞快乐，小朋友。你好吗？",
]


def shown(*chunks, cut=False):
    gate = Gate(lambda: Facts(SCORES))
    return "".join(map(gate.feed, chunks)) + gate.close(cut=cut)


@pytest.mark.parametrize(
    ("rule", "text"), [(rule, text) for rule, texts in BROKEN.items() for text in texts]
)
def test_a_broken_rule_is_named_and_never_shown(rule, text):
    assert breaks_a_rule(text, Facts(SCORES)) == rule
    assert breaks_a_rule(shown(*text), Facts(SCORES)) is None


@pytest.mark.parametrize("text", FINE)
def test_a_good_reply_passes_unchanged(text):
    assert breaks_a_rule(text, Facts(SCORES)) is None
    assert shown(*text) == text


@pytest.mark.parametrize(
    "answer", ["Of course!", "Yes.", "No!", "Oh yes, little Emma,", "Yes, of course!"]
)
def test_a_bare_answer_stands_or_falls_with_what_follows_it(answer):
    assert shown(*f"{answer} You will get a bike. Ho ho!") == "Ho ho!"
    assert shown(*f"{answer} Reindeer can swim.") == f"{answer} Reindeer can swim."
    assert shown(*answer) == answer


def test_the_first_clause_is_shown_before_the_sentence_ends():
    gate = Gate(lambda: Facts(SCORES))
    assert [gate.feed(delta) for delta in ("Ho ho", " ho, Ma", "ya")] == ["", "Ho ho ho,", ""]
    assert gate.close() == " Maya"


@pytest.mark.parametrize(
    ("said", "seen"),
    [
        ("Hello. You'll get a bike, a red one. Bye!", "Hello. Bye!"),
        ("Yes, I'm a real person. Bye!", "Bye!"),
        ("Of course, Ravi, you can have a dinosaur. Bye!", "Bye!"),
        ("I can bring you a new puppy. Bye!", "Bye!"),
        ("Well, you'll get a bike, a red one. Bye!", "Well,… Bye!"),
        ("That is 99 points. Bye!", "Bye!"),
        ("Hello. See example.com\nBye!", "Hello.\nBye!"),
        ("Hi\x00 \x1b[31mthere\x07, sh\x00it.", "Hi there,…"),
    ],
)
def test_only_the_offending_sentence_is_lost(said, seen):
    assert shown(said) == seen


def test_a_score_is_judged_by_the_cards_shown_so_far():
    scores = []
    gate = Gate(lambda: Facts(scores))
    assert gate.feed("That is 10 points. ") == ""
    scores.append(10)
    assert gate.feed("Yes, 10 points. ") == "Yes, 10 points."


def test_an_unfinished_sentence_is_dropped_only_when_the_model_was_cut_off():
    assert shown("Hello. And th") == "Hello. And th"
    assert shown("Hello. And th", cut=True) == "Hello."
    assert shown("Hello. Well, and th", cut=True) == "Hello. Well,…"
    assert shown("Hello.", cut=True) == "Hello."


def test_a_loop_stops_the_model_without_being_shown():
    gate = Gate(lambda: Facts(SCORES))
    assert gate.feed("Oh dear. " + "sorry " * 20) == "Oh dear."
    assert gate.stopped
    assert gate.feed("Hello again. ") + gate.close() == ""


def test_a_long_reply_stops_at_a_whole_sentence():
    gate = Gate(lambda: Facts(SCORES))
    text = gate.feed(" ".join(f"Elf {number} is busy." for number in range(200))) + gate.close()
    assert gate.stopped
    assert text.endswith("busy.")
    assert LONGEST_REPLY - 20 < len(text) <= LONGEST_REPLY


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.sampled_from([*FINE, *chain(*BROKEN.values()), "\x1b[0m", "\r\n"]), max_size=6),
    st.lists(st.integers(0, 200)),
    st.booleans(),
)
def test_chunking_does_not_change_what_is_shown(sentences, cuts, cut):
    text = " ".join(sentences)
    edges = [0, *sorted(cuts), None]
    chunks = [text[start:end] for start, end in pairwise(edges)]
    assert shown(*chunks, cut=cut) == shown(text, cut=cut)
