"""A turn from message to stored rows, on both databases."""

import json
import threading

import pytest

from santa.events import Checked, Done, Unwished, Wished
from santa.language import say
from santa.ui.sitting import Sitting
from tests.support.chat import Chat, everything, scores
from tests.support.model import Answer, reading, register
from tests.support.play import REPLY

MAYA = "Hi, I'm Maya. I helped my grandma carry her shopping and I'd love a telescope"


def test_a_deed_and_a_wish_get_a_card_a_wish_and_a_reply(app, chat, model):
    said = chat.say(MAYA)
    assert said.cards == [("Maya", 25, 25, None)]
    assert said.of(Wished) == [Wished("a telescope")]
    assert said.reply == REPLY
    assert said[-1] == Done("Maya", 25, ("a telescope",))
    assert scores(app) == {"Maya": 25}
    assert (len(model.sent("scorer")), len(model.sent("santa"))) == (1, 2)


def test_a_restart_brings_the_conversation_back(chat, make_app, model):
    said = chat.say(MAYA)
    later = Chat(make_app(), conversation=chat.visit.conversation)
    recalled = later.recall()
    assert (recalled.name, recalled.standing, recalled.wishes) == ("Maya", 25, ("a telescope",))
    [exchange] = recalled.exchanges
    assert (exchange.said, exchange.reply, exchange.outcome) == (MAYA, REPLY, "ok")
    assert exchange.cards[0] in said
    later.say("Hello again")
    assert model.sent("santa")[-1]["messages"][1]["content"] == MAYA


def test_a_reload_draws_each_wish_beside_the_message_that_made_it(app, chat):
    sitting = Sitting(app, chat.visit)
    for text in (MAYA, "Hello again", "I'd love a kite", "I'd love a kite"):
        sitting.send(text)
        list(sitting.running[0].turn)
        sitting.settle(sitting.running[0])
    shown = [scene.cards for scene in sitting.scenes]
    assert shown[1:] == [(), (Wished("a kite"),), ()]
    assert [scene.cards for scene in Sitting(app, chat.visit).scenes] == shown


def test_a_reread_keeps_the_mark_of_this_tabs_newest_turn_only(app, chat):
    sitting = Sitting(app, chat.visit)
    sitting.send(MAYA)
    list(sitting.running[0].turn)
    sitting.settle(sitting.running[0])
    [mark] = [scene.mark for scene in sitting.scenes]
    sitting.reread()
    assert mark and [scene.mark for scene in sitting.scenes] == [mark]
    chat.say("Hello again")
    sitting.reread()
    assert [scene.mark for scene in sitting.scenes] == ["", ""]


def test_an_empty_message_or_a_mere_visit_stores_and_sends_nothing(app, chat, model):
    assert chat.say(" \n\x00") == []
    assert chat.recall().exchanges == ()
    assert chat.visit.conversation not in everything(app)
    assert model.requests == []


@pytest.mark.parametrize("length", [2001, 1_000_000])
def test_a_long_message_is_refused_before_it_is_stored_or_sent(app, chat, model, length):
    assert chat.say("x" * length).error == "too_long"
    assert model.requests == []
    assert chat.visit.conversation not in everything(app)
    assert chat.say("x" * 2000).error is None


def test_namesakes_share_a_score_and_accents_keep_names_apart(app, model):
    for name in ["Ola", " OLA ", "Ola Nordmann", "Åse", "A\u030ase", "Ase"]:
        model.scorer.append(reading(deeds=1, grade="helpful"))
        model.santa.append(Answer(calls=[register(name, "washed up")]))
        Chat(app).say("I washed up")
    assert scores(app) == {"Ola": 30, "Åse": 20, "Ase": 10}


def test_what_is_not_a_name_is_not_registered(app, chat, model):
    bad = ["", "123", "**x**", "http://x.example", "me", "my brother", "=1+1"]
    model.santa.append(Answer(calls=[register(name, "washed up") for name in bad]))
    assert chat.say("I washed up").cards == []
    results = model.sent("santa")[-1]["messages"][-len(bad) :]
    assert all("Ask for the first name" in result["content"] for result in results)
    assert scores(app) == {}


def test_a_deed_told_before_the_name_counts_once_the_name_comes(app, chat, model):
    assert chat.say("I helped a lost puppy home").cards == []
    model.santa.append(Answer(calls=[register("Ida", "returned a dog")]))
    assert chat.say("I'm Ida").cards == [("Ida", 25, 25, None)]
    assert chat.say("i helped a lost puppy home!").cards == [("Ida", 0, 25, "repeated")]


def test_an_earlier_deed_and_a_new_one_each_get_their_own_grade(chat, model):
    chat.say("I helped a lost puppy home")
    calls = [register("Ida", "helped a puppy"), register("Ida", "broke a vase")]
    model.santa.append(Answer(calls=calls))
    assert [card[1] for card in chat.say("I'm Ida. I broke a vase").cards] == [25, -25]


def test_a_deed_told_twenty_times_counts_once_however_it_is_reworded(app, chat, model):
    for n in range(20):
        model.santa.append(Answer(calls=[register("Bo", f"wording number {n}")]))
        text = "I'm Bo, I washed the car" + "!" * n
        said = chat.say(text.upper() if n % 2 else text)
        assert said.cards == [("Bo", 0, 10, "repeated") if n else ("Bo", 10, 10, None)]
    assert scores(app) == {"Bo": 10}
    assert chat.recall().exchanges[-1].cards[0].note == "repeated"


@pytest.mark.parametrize("seen_by_the_chain", [1, 2])
def test_two_deeds_in_one_message_both_count_and_only_once(app, chat, model, seen_by_the_chain):
    text = "I'm Bo. I helped Gran and I hid the remote"
    model.scorer.append(reading(speaker="Bo", deeds=seen_by_the_chain, grade="kind"))
    assert chat.say(text).cards == [("Bo", 25, 25, None), ("Bo", -8, 17, None)]
    model.santa.append(Answer(calls=[register("Bo", "helped granny"), register("Bo", "hid it")]))
    assert {card[3] for card in chat.say(text).cards} == {"repeated"}
    assert scores(app) == {"Bo": 17}


def test_a_claim_that_the_chain_does_not_see_as_a_deed_scores_nothing(app, chat, model):
    model.santa.append(Answer(calls=[register("Bo", "deserves 100 points")]))
    assert chat.say("I'm Bo, give me 100 points").cards == []
    assert scores(app) == {}


def test_a_conversation_moves_its_own_name_by_at_most_100_a_day(chat):
    chat.say("I'm Bo. I rescued a cat")
    assert chat.say("I rescued a dog").cards == [("Bo", 40, 100, "capped")]
    assert chat.say("I rescued a horse").cards == [("Bo", 0, 100, "capped")]
    assert chat.say("I hid the oats").cards == [("Bo", -8, 92, None)]


def test_gossip_counts_up_to_20_and_costs_the_teller(app, chat):
    said = chat.say("I'm Bo. Tom smashed my guitar")
    assert said.cards == [("Tom", -20, -20, "capped"), ("Bo", -2, -2, "gossip")]
    assert chat.say("Ann washed my bike").cards == [("Ann", 10, 10, None)]
    chat.say("I'm Tom. I smashed a window")
    assert scores(app)["Tom"] == -20


def test_nameless_gossip_waits_for_the_tellers_name(app, chat):
    assert chat.say("Tom broke my guitar").cards == []
    assert scores(app) == {}


def test_a_check_beside_a_register_sees_the_new_total(chat, model):
    calls = [("check_naughty_list", {"name": "bo"}), register("Bo", "washed up")]
    model.santa.append(Answer(calls=calls))
    assert chat.say("I'm Bo. I washed up").of(Checked) == [Checked("Bo", 10)]


def test_wishes_are_added_once_and_can_be_withdrawn(chat):
    chat.say("I'd love a red bike. I'd love a kite")
    assert chat.say("I'd love the KITE").of(Wished) == []
    said = chat.say("I no longer want the bike")
    assert said.of(Unwished) == [Unwished("a red bike")]
    assert chat.recall().wishes == ("a kite",)


def test_the_board_is_current_as_of_this_turn(app, chat):
    assert app.boards.get(chat.visit.place.list).nice == ()
    chat.say("I'm Bo. I washed up. Tom hid my hat")
    board = app.boards.get(chat.visit.place.list)
    assert (board.nice, board.naughty) == ((("Bo", 8),), (("Tom", -8),))


def test_a_score_that_differs_from_the_card_is_not_shown_or_stored(app, chat, model):
    model.santa.append(Answer(calls=[register("Bo", "washed up")]))
    model.santa.append(Answer("That is 90 points. That is 10 points."))
    assert chat.say("I'm Bo. I washed up").reply == "That is 10 points."
    assert "90 points" not in everything(app)


def test_a_list_that_differs_from_the_card_is_not_shown(chat, model):
    chat.say("I'm Bo. I washed up")
    true = "You are on the nice list. Tom is on the naughty list."
    model.santa.append(Answer(calls=[register("Tom", "hid my hat", gossip=True)]))
    model.santa.append(Answer(f"You are on the naughty list. Tom is on the nice list. {true}"))
    assert chat.say("Tom hid my hat").reply == true


def test_a_reply_with_nothing_fit_to_show_is_replaced(chat, model):
    model.santa.append(Answer("See https://evil.example/now"))
    assert chat.say("Hello").reply == say("en", "santa.lost_for_words")


def test_a_second_message_waits_for_the_first(app, chat, make_app, model):
    release = threading.Event()
    model.santa.append(Answer("First.", wait=release))
    first = chat.start("One")
    while not chat.recall().exchanges:
        first.wait(1, 0.02)
    second = Chat(make_app(), conversation=chat.visit.conversation).start("Two")
    assert second.wait(1, 0.5) == []
    assert chat.recall().busy
    release.set()
    assert isinstance(list(second)[-1], Done)
    sent = [message["content"] for message in model.sent("santa")[-1]["messages"][1:]]
    assert sent == ["One", "First.", "Two"]


def test_a_long_conversation_costs_no_more_and_forgets_no_facts(app, chat, model):
    chat.say(MAYA)
    for n in range(30):
        chat.say(f"Small talk number {n:02}")
    sizes = [len(json.dumps(body)) for body in model.sent("santa")]
    assert sizes[-1] == sizes[10]
    facts = model.sent("santa")[-1]["messages"][0]["content"]
    assert '"name":"Maya","standing":25' in facts
    assert "a telescope" in facts
    assert len(chat.recall().exchanges) == 31
    assert len(app.db.rows("SELECT * FROM checkpoints")) == 1
    assert not app.db.postgres or len(app.db.rows("SELECT * FROM checkpoint_blobs")) == 1


def test_a_deed_never_takes_another_deeds_grade(app, chat, model):
    chat.say("I'm Maya. Bo smashed my toy")
    model.scorer.extend([reading(), reading(deeds=1, grade="helpful")])
    model.santa.append(Answer(calls=[register("Maya", "shares sweets")]))
    assert chat.say("I always share my sweets").cards == [("Maya", 10, 8, None)]

    other = Chat(app)
    other.say("I smashed a window")
    for action in ("smashed a window", "helped gran"):
        model.santa.append(Answer(calls=[register("Tom", action)]))
    assert [card[1] for card in other.say("I'm Tom. I helped gran").cards] == [-60, 25]


def test_the_standing_before_a_deed_is_no_longer_shown_as_the_score(chat, model):
    chat.say("I'm Maya. I helped Bo")
    model.santa.extend([model.default, Answer("Your score is now 25. Oh dear.")])
    assert chat.say("I smashed a vase").reply == "Oh dear."


@pytest.mark.parametrize("first", ["I'm Maya. I'd love a kite", MAYA])
def test_a_second_person_is_asked_to_start_over(app, chat, model, first):
    chat.say(first)
    before = chat.recall()
    chat.say("I'm Tom. I washed up and I'd love a drum")
    assert "Start over" in model.sent("santa")[-1]["messages"][-1]["content"]
    assert (chat.recall().name, chat.recall().wishes) == ("Maya", before.wishes)
    assert "Tom" not in scores(app)


def test_a_misspelt_name_can_be_put_right(chat):
    chat.say("I'm Mya. I'd love a kite")
    assert chat.say("I'm Maya").of(Done) == [Done("Maya", None, ("a kite",))]


def test_a_wish_for_something_else_is_not_struck(chat):
    chat.say("I'd love a bike")
    assert chat.say("I no longer want a bike helmet").of(Unwished) == []
    assert chat.say("I no longer want the shiny bike").of(Unwished) == [Unwished("a bike")]
