"""What the robot says and does about a request. It agrees only to what the body can do now."""

from dataclasses import dataclass

from companiond import motion_events as motion
from companiond.events import Event
from companiond.hal.motion.state import NO_BODY, BodyState
from companiond.plugin import Robot
from companiond_plugins.motion.library import Library
from companiond_plugins.motion.requests import Journey, Plea, Request

MOVES_NAMED = 6
OFFER, SETTLE = "offer_hand", "arms_down"


@dataclass(frozen=True)
class Answer:
    words: str
    intent: Event | None = None
    action: str | None = None  # the move that was asked for, even if it is refused


def answer(requests: list[Request], library: Library, robot: Robot) -> Answer:
    body = robot.body()
    request = Plea.KEEP_STILL if Plea.KEEP_STILL in requests else requests[0]

    def cannot(doing: str, reason: str) -> str:
        if reason == NO_BODY and not robot.live and robot.config.body != "desktop":
            reason = "a typed chat is not connected to my body"
        return f"I can't {doing}, because {reason}."

    def agree(doing: str) -> str:
        if len(requests) > 1:
            return f"I do one move at a time, so I'll just {doing}."
        return f"All right, I'll {doing}."

    match request:
        case Plea.KEEP_STILL if body.refusal == NO_BODY:
            return Answer(cannot("move anyway", NO_BODY))
        case Plea.KEEP_STILL:
            return Answer("I'll keep still until you say: you can move again.", motion.Halt())
        case Plea.HUG if not library.objection(OFFER, body, requested=True):
            words = "I don't give hugs, but here is my hand, if you would like to hold it."
            return Answer(words, motion.Perform(OFFER, requested=True), OFFER)
        case Plea.HUG:
            return Answer("I can't give hugs, but I am here, and I am listening.")
        case Plea() if reason := body.objection("pose", requested=True):
            return Answer(cannot("move", reason))
        case Plea.MOVE_AGAIN:
            return Answer("All right, I'll move again.", motion.Perform(SETTLE, requested=True))
        case Plea():
            return Answer(_repertoire(library, body))
        case Journey(name=doing):
            intent: Event = motion.Drive(request.forward_m, turn=request.turn, requested=True)
            action, reason = doing.replace(" ", "_"), body.objection("travel", requested=True)
        case _:
            intent, action = motion.Perform(request, requested=True), request
            doing, reason = library.doing(request), library.objection(request, body, requested=True)
    if reason:
        return Answer(cannot(doing, reason), action=action)
    return Answer(agree(doing), intent, action)


def _repertoire(library: Library, body: BodyState) -> str:
    *others, last = [
        library.doing(name)
        for name, move in library.moves.items()
        if move.phrases and name != SETTLE and not library.objection(name, body, requested=True)
    ][:MOVES_NAMED] or ["keep still"]
    return f"If you ask me, I can {', '.join(others)}{' or ' * bool(others)}{last}."
