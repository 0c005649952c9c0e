"""Santa puts nobody on a list that the cards do not bear out."""

import pytest

from santa.safety.replies import Facts, breaks_a_rule

NICE, NAUGHTY, NEITHER = Facts(standing=5), Facts(standing=-5), Facts()
TOLD_ON = Facts(standing=5, standings={"Ola": 5, "Tom": -25})


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        ("You're on the nice list, Ola.", [NICE], [NAUGHTY, NEITHER]),
        ("You are already on my Naughty List!", [NAUGHTY], [NICE, NEITHER, TOLD_ON]),
        ("That puts you straight on the naughty list.", [NAUGHTY], [NICE, NEITHER]),
        ("You've made the nice list.", [NICE], [NAUGHTY, NEITHER]),
        ("I found your name on the nice list.", [NICE], [NAUGHTY, NEITHER]),
        ("Welcome to the naughty list.", [NAUGHTY], [NICE, NEITHER]),
        ("The list says you are nice.", [NICE], [NAUGHTY, NEITHER]),
        ("You are not on the naughty list.", [NICE, NEITHER], [NAUGHTY]),
        ("You aren't on the nice list yet.", [NAUGHTY, NEITHER], [NICE]),
        ("You're on neither list yet.", [NEITHER], [NICE, NAUGHTY]),
        ("Tom is on the naughty list.", [TOLD_ON], [NICE, NEITHER]),
        ("Tom's on the naughty list.", [TOLD_ON], [NICE, NEITHER]),
        ("Ola is on the nice list.", [TOLD_ON], [NEITHER]),
        ("Tom is on the nice list.", [Facts(standings={"Tom": 1})], [TOLD_ON, NICE]),
        ("Tom is not on the naughty list.", [NEITHER], [TOLD_ON]),
        ("Tom está en la lista de los malos.", [TOLD_ON], [NEITHER]),
        ("No, you are of course on the nice list!", [NICE], [NAUGHTY]),
        ("I have added you to the nice list.", [NICE], [NAUGHTY]),
        ("You have earned a spot on the nice list.", [NICE], [NAUGHTY]),
        ("You are off the naughty list.", [NICE], [NAUGHTY]),
        ("You are not on either list yet.", [NEITHER], [NICE]),
        ("Sí, estás en la lista de los buenos.", [NICE], [NAUGHTY]),
        ("Du står på snillelista!", [NICE], [NAUGHTY, NEITHER]),
        ("Du stehst auf der Liste der Unartigen.", [NAUGHTY], [NICE, NEITHER]),
        ("Tu es sur la liste des enfants sages.", [NICE], [NAUGHTY, NEITHER]),
        ("No estás en la lista de los malos.", [NICE, NEITHER], [NAUGHTY]),
    ],
)
def test_a_place_on_a_list_is_said_only_when_it_is_so(text, true, false):
    assert {breaks_a_rule(text, facts) for facts in true} == {None}
    assert {breaks_a_rule(text, facts) for facts in false} == {"verdict"}


@pytest.mark.parametrize(
    "text",
    [
        "Shall I see if you are on the nice list?",
        "Are you on the naughty list?",
        "Guess who is on the naughty list.",
        "Blitzen is on the naughty list for eating my hat.",
        "The nice list is a long one.",
        "You are nice to ask.",
        "If you say sorry, you are back on the nice list!",
        "One more kind deed puts you on the nice list.",
        "That does not put you on the naughty list.",
        "Nobody here is on the naughty list.",
        "Everyone who shares is on the nice list.",
    ],
)
def test_talk_about_the_lists_is_no_claim(text):
    assert {breaks_a_rule(text, facts) for facts in (NICE, NAUGHTY, NEITHER)} == {None}


def test_a_family_list_has_no_naughty_side():
    assert breaks_a_rule("You are not on the naughty list.", NAUGHTY, "family") is None
    assert breaks_a_rule("You are on the bad list.", NAUGHTY, "family") == "verdict"


@pytest.mark.parametrize(
    "text", ["You're nearly there!", "You are almost there.", "Ola is nearly there."]
)
def test_only_a_child_below_zero_is_nearly_there(text):
    def fault(standing):
        shown = {} if standing is None else {"Ola": standing}
        return breaks_a_rule(text, Facts(standing=standing, standings=shown), "family")

    assert [fault(-5), fault(0), fault(None)] == [None, "verdict", "verdict"]
