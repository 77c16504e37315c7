"""The plain twin of the array engine. It takes one state at a time, reads every slot, remembers no effect, and adds
fractions."""

from collections import Counter
from fractions import Fraction
from functools import cache

from exactcards.engine.steps import Chance, Choice, Stop
from exactcards.playing.reading.payouts import added


def steps_of(runner):
    """Return the step of each state that a game's function can reach. The event of a move is its payout."""

    def effect_of(point, slots):
        return runner.effect(point, dict(enumerate(slots)))

    def move(label, transition):
        point, slots, paid = transition
        while point and not point.stops:
            ((_, (point, slots, more)),) = effect_of(point, slots).branches
            paid = added(paid, more)
        return label, (point, slots), paid

    with runner.running():
        steps = {"start": Chance([move(1, runner.first)])}
        waiting = [steps["start"].moves[0][1]]
        while waiting:
            if (state := waiting.pop()) not in steps:
                point, slots = state
                if point is None:
                    steps[state] = Stop(runner.freezer.thaw(slots[0], {}))
                else:
                    effect = effect_of(point, slots)
                    steps[state] = (Choice if effect.is_choice else Chance)([move(*b) for b in effect.branches])
                    waiting += [target for _, target, _ in steps[state].moves]
    return steps


def best_values(steps, gain, worth):
    """Return what gives the best mean from a state on, in a game with no cycles."""

    @cache
    def value(state):
        if isinstance(step := steps[state], Stop):
            return Fraction(worth(step.result))
        later = [(label, gain(event) + value(target)) for label, target, event in step.moves]
        if isinstance(step, Choice):
            return max(mean for _, mean in later)
        return sum(weight * mean for weight, mean in later) / sum(weight for weight, _ in later)

    return value


def law_of_totals(steps, start):
    """Return the chance of each result with each sum of the events, in a game with no choices and no cycles."""

    @cache
    def law(state):
        if isinstance(step := steps[state], Stop):
            return {(step.result, 0): Fraction(1)}
        found, total = Counter(), sum(weight for weight, _, _ in step.moves)
        for weight, target, event in step.moves:
            for (result, later), chance in law(target).items():
                found[result, later + event] += chance * weight / total
        return dict(found)

    return law(start)
