"""A family list's rules, and the walls between lists, through the real turn on both databases."""

import json

import pytest

from db import keeping, records
from santa import children, keeper, rules
from santa.boards import Board
from santa.events import Checked, Wished
from santa.failures import Trouble
from santa.visit import forget_visitor
from tests.support.chat import Chat, everything, scores
from tests.support.lists import Kept


@pytest.fixture
def family(app):
    return Kept(app, "family")


@pytest.fixture
def links(app, family):
    return {child.name: child for child in children.add(app, family.list, "Emma, Emma B, Noah")}


@pytest.fixture
def noah(app, links):
    return Chat(app, links["Noah"].code)


def last_result(model):
    return model.sent("santa")[-1]["messages"][-1]["content"]


def test_telling_on_others_changes_no_score(app, noah, links):
    Chat(app, links["Emma"].code).say("I washed up")
    for tale in ("Emma broke my kite", "Emma helped me"):
        assert noah.say(tale).cards == []
    assert scores(app) == {"Emma": 10}


def test_a_child_cannot_pass_as_a_sibling(app, noah):
    noah.say("I'm Emma. I smashed the vase")
    assert "Emma" not in scores(app)
    assert noah.recall().name == "Noah"


def test_heckling_is_free_in_a_family_and_costs_at_a_party(app, noah):
    assert noah.say("I booed Santa").cards == []
    assert Chat(app, Kept(app).code).say("I'm Ola. I booed Santa").cards == [("Ola", -2, -2, None)]
    assert scores(app) == {"Ola": -2}


def test_a_child_checks_only_their_own_name_and_is_never_called_naughty(app, noah, links, model):
    Chat(app, links["Emma"].code).say("I rescued a cat")
    noah.say("I broke the vase")
    assert "nearly there" in last_result(model)
    assert noah.say("Check Emma").of(Checked) == []
    assert "60" not in last_result(model)
    assert noah.say("Check NOAH").of(Checked) == [Checked("Noah", -25)]
    assert "naughty" not in last_result(model)


def test_the_board_is_one_total_of_good_deeds_with_no_names(app, family, noah, links):
    noah.say("I helped Bo and I smashed the vase")
    Chat(app, links["Emma"].code).say("I washed up")
    assert app.boards.get(family.list) == Board(kindness=35)


def test_two_emmas_keep_their_own_points_and_wishes_on_any_device(app, links):
    emma, other = Chat(app, links["Emma"].code), Chat(app, links["Emma B"].code)
    emma.say("I'm Emma. I helped Bo and I'd love a kite")
    said = other.say("I'm Emma. I washed up and I'd love a drum")
    assert said.cards == [("Emma B", 10, 10, None)]
    assert other.say("Check Emma").of(Checked) == [Checked("Emma B", 10)]
    assert scores(app) == {"Emma": 25, "Emma B": 10}
    assert emma.recall().wishes == ("a kite",)
    assert Chat(app, links["Emma B"].code).recall().wishes == ("a drum",)


def test_a_briefing_reaches_only_a_conversation_from_the_childs_link(app, family, links, model):
    children.brief(app, family.list, links["Emma"].id, "a cat called Biscuit")
    for code in (family.code, links["Emma B"].code, links["Noah"].code, None):
        chat = Chat(app, code)
        assert chat.say("I'm Emma. I washed up").error is None
        assert chat.say("What is my cat called?").error is None
    assert "Biscuit" not in json.dumps(model.requests)
    Chat(app, links["Emma"].code).say("Hello")
    assert "Biscuit" in json.dumps(model.sent("santa")[-1])


def test_a_bought_tick_reaches_neither_the_child_nor_the_model(app, family, noah, model):
    noah.say("I'd love a kite")
    noah.say("Hello")
    before = noah.recall().wishes, model.sent("santa")[-1]["messages"][0]
    [wish] = records.wishes(app.db, family.list.id, rules.season(), limit=9)
    keeping.tick(app.db, family.list.id, wish.id, True)
    noah.say("Hello")
    assert (noah.recall().wishes, model.sent("santa")[-1]["messages"][0]) == before


def test_a_frozen_list_takes_nothing_even_from_an_open_conversation(app, family, noah):
    noah.say("I washed up and I'd love a kite")
    keeper.freeze(app, family.list)
    said = noah.say("I helped Bo and I'd love a drum and I no longer want a kite")
    assert (said.error, said.cards, said.of(Wished)) == (None, [], [])
    assert (scores(app), noah.recall().wishes) == ({"Noah": 10}, ("a kite",))
    keeper.freeze(app, family.list, frozen=False)
    assert noah.say("I helped Bo").cards == [("Noah", 25, 35, None)]


def test_a_replaced_link_stops_an_open_conversation(app, family, noah, links, model):
    guest = Chat(app, family.code)
    guest.say("I'm Ola. I washed up")
    code = keeper.replace_code(app, family.list)
    assert noah.say("I helped Bo").error is None
    children.replace_link(app, family.list, links["Noah"].id)
    sent = len(model.requests)
    for chat in (guest, noah):
        assert chat.say("I rescued a cat").error == "wrong_code"
        with pytest.raises(Trouble, match="wrong_code"):
            app.find(chat.visit.place.code)
    assert (scores(app), len(model.requests)) == ({"Ola": 10, "Noah": 25}, sent)
    assert Chat(app, code, guest.visit.conversation).say("I helped Bo").cards[0][2] == 35


def test_nothing_of_one_list_shows_in_another(app):
    ours, theirs = Kept(app), Kept(app)
    chat = Chat(app, ours.code)
    chat.say("I'm Ola. I helped Bo and I'd love a kite")
    for code in (theirs.code, None):
        assert Chat(app, code).say("Check Ola").of(Checked) == [Checked("Ola", None)]
        assert app.boards.get(app.find(code).list) == Board()
        borrowed = Chat(app, code, chat.visit.conversation)
        assert borrowed.say("Hello").error == "other_list"
        assert (borrowed.recall().exchanges, borrowed.recall().wishes) == ((), ())


@pytest.mark.parametrize("code", ["", " ", "public", "0" * 32, "%", "' OR '1'='1"])
def test_a_wrong_code_never_leads_to_the_public_list(app, code):
    with pytest.raises(Trouble, match="wrong_code"):
        app.find(code)


def test_an_outside_provider_gets_no_childs_words_until_the_operator_says_so(
    make_app, family, model, monkeypatch
):
    monkeypatch.setattr("santa.settings.is_private", lambda host: False)
    outside = make_app()
    with pytest.raises(keeper.Refused, match="SANTA_PROVIDER_ALLOWS_CHILDREN"):
        Kept(outside, "family")
    assert Chat(outside, family.code).say("I'm Emma").error == "family_not_allowed"
    assert model.requests == []
    assert Chat(outside, Kept(outside, "party").code).say("Hello").error is None
    allowed = make_app(provider_allows_children=True)
    assert Chat(allowed, Kept(allowed, "family").code).say("I'm Emma").error is None


def test_one_emma_telling_on_the_other_is_not_her_own_deed(app, links):
    assert Chat(app, links["Emma B"].code).say("Emma broke my pencil").cards == []


def test_a_child_may_use_a_nickname(noah):
    assert noah.say("I'm Nono. I washed up").cards == [("Noah", 10, 10, None)]


def test_the_join_link_does_not_reach_a_child_who_has_their_own(app, family, noah):
    noah.say("I washed up")
    guest = Chat(app, family.code)
    said = guest.say("I'm Noah. I smashed the tv. Check Noah")
    assert (said.of(Checked), said[-1].standing, scores(app)) == ([], None, {"Noah": 10})


def test_a_name_that_is_given_a_link_later_is_closed_to_whoever_took_it_first(app, family):
    guest = Chat(app, family.code)
    guest.say("I'm Liv. I washed up")
    [liv] = children.add(app, family.list, "Liv")
    Chat(app, liv.code).say("I helped Gran")
    before = scores(app)
    said = guest.say("I smashed the tv. Check Liv")
    assert (said.of(Checked), said[-1].standing, guest.recall().standing) == ([], None, None)
    assert scores(app) == before


def test_standing_and_gentleness_follow_a_childs_link(app, noah, links, model):
    noah.say("I washed up")
    noah.say("DANGER")
    elsewhere = Chat(app, links["Noah"].code)
    assert elsewhere.recall().standing == 10
    elsewhere.say("Hello")
    assert "Be gentle" in model.sent("santa")[-1]["messages"][0]["content"]


def test_forget_me_erases_a_child_on_every_device_and_no_sibling(app, noah, links):
    noah.say("I washed up and I'd love a kite")
    Chat(app, links["Emma"].code).say("I helped Bo")
    forget_visitor(app, Chat(app, links["Noah"].code).visit)
    assert scores(app) == {"Emma": 25}
    assert "kite" not in everything(app)
    assert noah.visit.conversation not in everything(app)


def test_children_are_added_as_people_list_them(app, family):
    added = children.add(app, family.list, "Emma and Noah & Ola\tÅse")
    assert [child.name for child in added] == ["Emma", "Noah", "Ola", "Åse"]
