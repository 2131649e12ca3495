import asyncio

import pytest

from companiond import events
from companiond import motion_events as motion
from companiond.testing import ScriptedBody
from companiond_plugins.motion.library import Library
from companiond_plugins.motion.mood import COLOURS, Mood
from tests.plugins.motion.watching import EASED, angle, now, outcome, top_speed, travel

ARM = "right_shoulder_pitch"


def test_every_move_is_smooth_moves_something_and_ends_at_rest(run):
    async def script(rig, robot):
        for name, move in Library().moves.items():
            if move.steps and name != "arms_down":
                began = now()
                assert await outcome(rig, motion.Perform(name)) == ("done", ""), name
                await asyncio.sleep(0.1)
                assert travel(robot, began) > 0.2, name
                assert robot.joints.commanded == pytest.approx(robot.joints.rest, abs=0.01), name
        assert top_speed(robot) < EASED

    run(script)


def test_a_move_is_slowed_to_the_owners_limit_and_not_cut_short(run):
    async def script(rig, robot):
        assert await outcome(rig, motion.Perform("point")) == ("done", "")
        assert travel(robot, joint=ARM) == pytest.approx(1.48, abs=0.01)

    run(script, "limits.max_speed=0.3")


def test_an_idle_robot_is_sent_nothing(run):
    async def script(rig, robot):
        await asyncio.sleep(5)
        assert robot.joints.aims == 0
        await rig.ask("Nod")
        await asyncio.sleep(5)
        aims = robot.joints.aims
        await asyncio.sleep(30)
        assert robot.joints.aims == aims > 0

    run(script)


def test_a_move_is_added_to_the_gaze_which_drifts_back_afterwards(run):
    async def script(rig, robot):
        rig.publish(motion.LookAt(0.6, 0.2, hold_s=6))
        await asyncio.sleep(1)
        looking = now()
        await outcome(rig, motion.Perform("nod"))
        assert travel(robot, looking, "head_yaw") < 0.001 < 0.2 < travel(robot, looking)
        assert angle(robot, "head_yaw") == pytest.approx(0.6, abs=0.001)
        await asyncio.sleep(5)
        assert angle(robot, "head_yaw") == pytest.approx(0, abs=0.001)

    run(script)


def test_only_a_request_interrupts_a_move_and_it_does_so_smoothly(run):
    async def script(rig, robot):
        cheering = asyncio.create_task(outcome(rig, motion.Perform("cheer")))
        await asyncio.sleep(1)
        assert (await outcome(rig, motion.Perform("nod")))[0] == "refused"
        assert await outcome(rig, motion.Perform("nod", requested=True)) == ("done", "")
        assert (await cheering)[0] == "stopped"
        assert angle(robot, ARM) == pytest.approx(0, abs=0.01)
        assert top_speed(robot) < EASED

    run(script)


@pytest.mark.parametrize("lifelike", [True, False])
def test_lights_and_small_motions_follow_the_conversation(run, lifelike):
    async def script(rig, robot):
        await rig.say("What a lovely day")
        await asyncio.sleep(8)
        moods = [Mood.IDLE, Mood.LISTENING, Mood.THINKING, Mood.SPEAKING]
        assert list(dict.fromkeys(robot.lights.shown)) == [COLOURS[mood] for mood in moods]
        assert robot.lights.shown[-1] == COLOURS[Mood.IDLE]
        assert 0.02 < travel(robot) < 0.15 if lifelike else travel(robot) == 0
        assert robot.joints.commanded == pytest.approx(robot.joints.rest, abs=0.001)

    run(script, f"plugins.motion.lifelike={lifelike}")


def test_asleep_it_lowers_its_head_goes_dark_and_does_not_stir(run):
    async def script(rig, robot):
        rig.publish(motion.Perform("wave"))
        await asyncio.sleep(1)
        rig.publish(events.GoToSleep())
        await asyncio.sleep(5)
        assert (angle(robot, "head_pitch"), angle(robot, ARM)) == pytest.approx((-0.3, 0), abs=0.01)
        asleep = now()
        rig.publish(motion.LookAt(1, 0))
        rig.publish(motion.Touched("head"))
        await rig.say("Wave")
        for intent in (motion.Perform("stand", True), motion.Drive(0.1, requested=True)):
            assert await outcome(rig, intent) == ("refused", "I am asleep")
        await asyncio.sleep(5)
        assert (travel(robot, asleep), robot.lights.shown[-1]) == (0, (0, 0, 0))
        await rig.ask("Wake up")
        await asyncio.sleep(3)
        assert angle(robot, "head_pitch") == pytest.approx(0, abs=0.01)
        assert robot.lights.shown[-1] == COLOURS[Mood.IDLE]

    run(script)


@pytest.mark.parametrize("taken", [True, False])
def test_an_offered_hand_is_shaken_only_if_someone_takes_it(run, taken):
    async def script(rig, robot):
        offer = asyncio.create_task(outcome(rig, motion.Perform("offer_hand")))
        await asyncio.sleep(2.5)
        offered = now()
        for _ in range(2 * taken):
            rig.publish(motion.Touched("right_hand"))
        await asyncio.sleep(3)
        assert (travel(robot, offered, "right_elbow") > 0.1) == taken
        assert await offer == ("done", "")

    run(script)


def test_it_does_not_dance_on_through_a_call_for_help(run):
    async def script(rig, robot):
        dancing = asyncio.create_task(outcome(rig, motion.Perform("dance")))
        await asyncio.sleep(1)
        rig.publish(events.ReplyBegan(events.new_turn(), "I fell", "safety", concern="emergency"))
        assert await dancing == ("stopped", "someone may need help")
        await asyncio.sleep(2)
        assert angle(robot, ARM) == pytest.approx(0, abs=0.01)

    run(script)


def test_a_pat_on_the_head_gets_a_nod(run):
    async def script(rig, robot):
        rig.publish(motion.Touched("head"))
        await asyncio.sleep(3)
        assert travel(robot, joint="head_pitch") > 0.2

    run(script)


def test_a_grasp_outlasts_moves_until_it_is_released(run):
    async def script(rig, robot):
        assert await outcome(rig, motion.Grasp("right")) == ("done", "")
        await outcome(rig, motion.Perform("wave"))
        assert travel(robot, joint="right_hand") == 0
        await outcome(rig, motion.Grasp("right", closed=False))
        await asyncio.sleep(0.1)
        assert angle(robot, "right_hand") == pytest.approx(1, abs=0.01)

    run(script)


def test_the_head_is_reported_to_whoever_listens(run):
    async def script(rig, robot):
        rig.publish(motion.LookAt(0.5, -0.2))
        await asyncio.sleep(2)
        with rig.daemon.bus.listening(motion.HeadMeasured) as heads:
            head = await anext(heads)
        assert (head.time, head.yaw, head.pitch) == pytest.approx((now(), 0.5, -0.2), abs=0.011)

    run(script)


def test_spoken_requests_are_carried_out_or_truthfully_refused(run):
    async def script(rig, robot):
        waved = await rig.ask("Robin, could you wave to me, please?")
        assert (waved.reply, waved.action) == ("All right, I'll wave.", "wave")
        await asyncio.sleep(8)
        assert travel(robot, joint=ARM) > 1
        await rig.ask("Step forward")
        assert "middle of another move" in (await rig.ask("Sit down")).reply
        await asyncio.sleep(3)
        assert robot.base.journeys == [(0.2, 0, 0)]
        assert "I'll just sit down" in (await rig.ask("Sit down and wave")).reply
        await asyncio.sleep(3)
        assert "I need to stand up first" in (await rig.ask("Turn left")).reply
        robot.joints.stances = frozenset({"stand"})
        refusal = "I can't sit down, because my body is not built for it."
        assert (await rig.ask("Sit down")).reply == refusal
        assert "sit" not in (await rig.ask("What moves can you do?")).reply
        del robot.joints.ranges["right_shoulder_roll"]
        assert "not built for it" in (await rig.ask("Wave")).reply

    run(script)


def test_a_draft_moves_nothing_and_a_button_voids_it(run):
    async def script(rig, robot):
        turn = events.new_turn()
        rig.publish(events.TurnDrafted(turn, "Wave"))
        await asyncio.sleep(2)
        rig.publish(motion.ButtonPressed("start"))
        await asyncio.sleep(0.1)
        rig.publish(events.TurnEnded(turn, "Wave"))
        await asyncio.sleep(8)
        assert travel(robot) == 0
        assert rig.spoken[-1].endswith("I'll keep still.")

    run(script)


@pytest.mark.parametrize("with_body", [True, False], ids=["desktop", "chat"])
def test_without_joints_it_says_so(run, with_body):
    async def script(rig, _):
        answer = await rig.ask("Can you wave?")
        assert answer.reply == "I can't wave, because I have no body that moves."
        for text in ("Stand up", "Turn left", "Keep still", "Can you move?", "Give me a hug"):
            assert (await rig.ask(text)).reply.startswith("I can't")
        rig.publish(motion.LookAt(1, 0))
        assert (await outcome(rig, motion.Perform("nod")))[0] == "refused"
        assert rig.daemon.status()["plugins"]["motion"]["state"] == "running"

    run(script, body=ScriptedBody, with_body=with_body)


def test_an_owners_file_is_reread_and_a_mistake_in_it_spares_the_other_moves(run, tmp_path):
    path = tmp_path / "moves.yaml"
    good = "postures:\n  up: {head_pitch: 20}\nmoves:\n  peek:\n    phrases: Look up!\n"
    path.write_text(good)

    async def script(rig, robot):
        assert "line 4" in rig.daemon.status()["plugins"]["motion"]["problem"]
        assert await outcome(rig, motion.Perform("wave")) == ("done", "")
        path.write_text(good + "    steps: [{posture: up}]\n")
        assert await outcome(rig, motion.Perform("peek")) == ("done", "")
        assert travel(robot, joint="head_pitch") == pytest.approx(0.35, abs=0.01)
        assert (await rig.ask("Look up")).action == "peek"
        assert rig.daemon.status()["healthy"]

    run(script, f"plugins.motion.moves={path}")
