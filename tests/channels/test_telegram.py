import json

import httpx
import pytest

from tests.channels.stand_in import ONLY_TEXT, Person
from tests.channels.telegram_stand_in import SECRET
from tests.running import until


def test_the_service_starts_though_setting_the_webhook_is_throttled_and_fails(service, telegram):
    assert telegram.failures["setWebhook"] >= 2
    assert telegram.webhook == (f"{service.url}/channels/telegram", SECRET)


def test_an_update_without_the_secret_is_refused(telegram):
    person = Person(telegram)
    update = telegram.message(person.address, "/start")
    statuses = [telegram.offer(update, "wrong").status_code, httpx.post(telegram.webhook[0], json=update).status_code]
    assert (statuses, person.replies()) == ([401, 401], [])


@pytest.mark.parametrize("body", [[], "text", {}, {"update_id": 1, "message": {"text": "why"}}])
def test_what_is_no_update_is_refused(telegram, body):
    assert telegram.offer(body).status_code == 422


def test_an_update_without_a_message_is_acknowledged_and_gets_no_reply(telegram):
    person = Person(telegram)
    updates = [
        {"update_id": next(telegram.ids)},
        {"update_id": next(telegram.ids), "something_new": {"id": 1}},
        telegram.message(person.address, message_auto_delete_timer_changed={"message_auto_delete_time": 60}),
        telegram.message(person.address, kind="edited_message", location={"latitude": 1, "longitude": 2}),
    ]
    assert ([telegram.offer(update).status_code for update in updates], person.replies()) == ([200] * 4, [])


def test_a_sticker_is_answered_with_a_request_for_text(telegram):
    person, size = Person(telegram), {"width": 9, "height": 9, "is_animated": False, "is_video": False}
    sticker = {"file_id": "a", "file_unique_id": "b", "type": "regular", **size}
    telegram.deliver(telegram.message(person.address, sticker=sticker))
    assert len(person.waits_for(ONLY_TEXT)) == 1


def test_every_callback_query_is_answered_even_when_throttled(office, telegram):
    person = office.admit(Person(telegram))
    presses = [
        telegram.press(person.address, "made up"),
        telegram.press(f"-{person.address}", person.buttons["Why this decision?"], chat_type="group"),
        telegram.press(person.address, person.buttons["Why this decision?"]),
    ]
    telegram.throttle(None, "answerCallbackQuery", 1)
    for press in presses:
        telegram.deliver(press)
        until(lambda: press["callback_query"]["id"] in telegram.answered)  # noqa: B023
    person.replies()
    assert (office.said_by(person), telegram.shown[f"-{person.address}"]) == (["Why this decision?"], [])


def test_talk_in_a_group_or_a_channel_is_left_alone(office, telegram):
    address, command = telegram.in_group("")
    telegram.deliver(telegram.message(address, f"look: {office.link()}", chat_type="supergroup"))
    telegram.deliver(telegram.message(address, "/start", kind="channel_post", chat_type="channel"))
    telegram.deliver(command)
    until(lambda: telegram.shown[address])
    Person(telegram).replies()
    assert len(telegram.shown[address]) == 1


def test_text_that_no_database_stores_is_still_answered(office, telegram):
    person = office.admit(Person(telegram))
    headers = {"X-Telegram-Bot-Api-Secret-Token": SECRET}
    body = json.dumps(telegram.message(person.address, "why was I\0rejected\ud83d"))
    httpx.post(telegram.webhook[0], content=body, headers=headers).raise_for_status()
    assert "counted most against" in person.replies().text
