"""A series' own figures, by where they stand."""

from generator.figures.series import history, replay

# Above the advice.
LEAD = ()
NEXT = (replay.next_call,)
WHERE = (history.by_entity,)
WORKINGS = (replay.replay, history.history, history.period_link, history.definitions)
