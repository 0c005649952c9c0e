"""Santa puts nobody on a list that the cards do not bear out."""

import pytest

from santa.safety.replies import Facts, breaks_a_rule

NICE, NAUGHTY, NEITHER = Facts(standing=5), Facts(standing=-5), Facts()
TOLD_ON = Facts(standing=5, others=[-25])


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        ("You're on the nice list, Ola.", [NICE], [NAUGHTY, NEITHER]),
        ("You are already on my Naughty List!", [NAUGHTY], [NICE, NEITHER, TOLD_ON]),
        ("That puts you straight on the naughty list.", [NAUGHTY], [NICE, NEITHER]),
        ("You've made the nice list.", [NICE], [NAUGHTY, NEITHER]),
        ("Welcome to the naughty list.", [NAUGHTY], [NICE, NEITHER]),
        ("The list says you are nice.", [NICE], [NAUGHTY, NEITHER]),
        ("You are not on the naughty list.", [NICE, NEITHER], [NAUGHTY]),
        ("You aren't on the nice list yet.", [NAUGHTY, NEITHER], [NICE]),
        ("You're on neither list yet.", [NEITHER], [NICE, NAUGHTY]),
        ("Tom is on the naughty list.", [TOLD_ON], [NICE, NEITHER]),
        ("The list says Tom is naughty.", [TOLD_ON], [NICE, NEITHER]),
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
    ],
)
def test_talk_about_the_lists_is_no_claim(text):
    assert {breaks_a_rule(text, facts) for facts in (NICE, NAUGHTY, NEITHER)} == {None}
