"""The one search of a graph."""

from hypothesis import given
from hypothesis import strategies as st

from riskctl.dsl.support.graphs import breadth_first, reachable

NODES = st.integers(0, 6)


def test_the_nearest_come_first_and_a_circle_ends():
    graph = {"a": "bc", "b": "d", "c": "ae", "d": "e", "e": "", "f": "a"}
    assert list(breadth_first("a", graph.get)) == [("a", 0), ("b", 1), ("c", 1), ("d", 2), ("e", 2)]


def test_it_goes_no_further_than_it_is_asked_to():
    assert next(steps for node, steps in breadth_first([0], lambda node: [node + 1]) if node == 5) == 5


@given(st.lists(NODES, max_size=2), st.dictionaries(NODES, st.lists(NODES, max_size=3)))
def test_each_node_is_one_step_beyond_its_nearest_neighbour(starts, graph):
    steps = reachable(starts, lambda node: graph.get(node, ()))
    for node in range(7):
        ways = [steps[other] + 1 for other in steps if node in graph.get(other, ())]
        assert steps.get(node) == (0 if node in starts else min(ways, default=None))
