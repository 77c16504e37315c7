import pytest
from hypothesis import given
from hypothesis import strategies as st
from twins import law, weighted_orders

from exactcards import E, P, distribution, lottery


@given(
    st.lists(st.sampled_from([0, 1, 1, 2, 5, 1001]), min_size=2, max_size=5).filter(any), st.none() | st.integers(0, 2)
)
def test_lotteries_agree_with_listing_orders(weights, picks):
    m, names = lottery(weights, picks=picks), range(len(weights))
    drawn = [
        ([*o, *(x for x in names if x not in o)], p) for o, p in weighted_orders(weights, lambda o: len(o) == picks)
    ]
    for name in names:
        assert distribution(m.position(name)) == law((o.index(name) + 1, p) for o, p in drawn)
        assert E(m.position(name) ** 2 / 3) == sum((o.index(name) + 1) ** 2 * p for o, p in drawn) / 3
        assert distribution(m.pick(name + 1)) == law((o[name], p) for o, p in drawn)
        assert P(m.pick(2) == name) == sum(p for o, p in drawn if o[1] == name)
        assert P(m.position(name) == len(names)) == sum(p for o, p in drawn if o[-1] == name)
        assert P(m.position(name) == len(names) - 1) == sum(p for o, p in drawn if o[-2] == name)
    last = names[-1]
    assert distribution((m.position(1), m.position(last))) == law(
        ((o.index(1) + 1, o.index(last) + 1), p) for o, p in drawn
    )
    assert distribution(m.position(last) < m.position(0)) == law((o.index(last) < o.index(0), p) for o, p in drawn)


@pytest.mark.parametrize("stacks", [[1000 + 500 * i for i in range(20)], [1009 + 37 * i**3 for i in range(20)]])
def test_prize_equity_for_twenty_players_shares_out_the_pool(stacks):
    m = lottery(stacks)
    equities = [E(m.position(i).map(lambda place: {1: 50, 2: 30, 3: 20}.get(place, 0))) for i in range(20)]
    assert sum(equities) == 100
    assert equities == sorted(equities)
