"""A series' own figures, by where they stand."""

from generator.figures.series import calls, history, replay

# Above the advice.
LEAD = (calls.focus,)
NEXT = (calls.next_call, replay.decades_of_the_replay)
WHERE = (history.by_entity, replay.decades_after_a_cut)
WORKINGS = (replay.replay, replay.extras, history.history, history.period_link, history.definitions)
