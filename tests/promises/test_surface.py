"""Nothing that a release offered to programs has gone, and nothing new is demanded of them."""

import json

import pytest

import battlerange
from tests.promises.freeze import PARTS, RELEASES
from tests.promises.outputs import OUTPUTS
from tests.promises.standard import is_standard, played_under
from tests.promises.surface import broken_promises, json_keys
from tests.support.processes import brief

STAGES = "original facing flee range circles comms team jumps antiair"
PERSONAS = "berserker coward hothead knight miser sniper"
BOTS = [
    *"idle auto veteran commander walker hive easy normal hard".split(),  # noqa: SIM905
    *(f"auto:{stage}" for stage in STAGES.split()),
    *(f"persona:{name}" for name in PERSONAS.split()),
    *(f"fields:{name}" for name in ("attack", "balanced", "evasive")),
]
DESIGNS = "archer beamer condor gunner hawk lancer mortar raider sentry stalker"
MAPS = (
    "airfield arena atoll crater crossroads forest hills mesas river town "
    "assault domination gauntlet hill isles rocket statue random random:4711"
)


def broken(part, today):
    records = [json.loads(path.read_text()) for path in sorted(RELEASES.glob(f"*/{part}.json"))]
    assert records
    return [promise for released in records for promise in broken_promises(released, today)]


@pytest.mark.parametrize("part", PARTS)
def test_every_name_flag_and_message_is_still_there(part):
    assert broken(part, PARTS[part]()) == []


@pytest.mark.parametrize("command", OUTPUTS)
def test_every_json_key_is_still_printed_and_the_default_rules_are_standard(command, tmp_path):
    assert broken(f"json-{command}", json_keys(command, OUTPUTS[command](tmp_path))) == []
    if command == "evolve":
        assert is_standard(json.loads((tmp_path / "checkpoint.json").read_text())["plan"]["rules"])
    elif command in ("match", "tournament", "serve"):
        replays = list(tmp_path.rglob("*.brg"))
        assert replays and all(is_standard(played_under(replay)) for replay in replays)


def test_every_stock_name_still_plays(tmp_path):
    rules = brief(tmp_path, 1)[1]
    results = [battlerange.play_match(bot, "idle", map="arena", rules=rules) for bot in BOTS]
    results += [battlerange.play_match("idle", "idle", map=m, rules=rules) for m in MAPS.split()]
    assert {result.turns for result in results} == {1}
    fielded = battlerange.play_match("idle", "idle", designs=DESIGNS.split(), rules=rules)
    assert [fate.design.lower() for fate in fielded.fates] == DESIGNS.split() * 2


@pytest.mark.parametrize(
    ("today", "complaint"),
    [
        ({}, "Shot() is gone"),
        ({"Shot()": {"has": [], "needs": []}}, "Shot() has lost: mount"),
        ({"Shot()": {"has": ["mount"], "needs": ["aim"]}}, "Shot() now needs: aim"),
        ({"Shot()": {"has": ["mount", "aim"], "needs": []}}, None),
    ],
)
def test_a_loss_or_a_new_demand_is_noticed_and_an_addition_is_not(today, complaint):
    released = {"Shot()": {"has": ["mount"], "needs": ["mount"]}}
    assert next(broken_promises(released, today), None) == complaint
