import lidka
from lidka import Pattern


def test_a_population_series_is_indexed_by_generation(acorn):
    series = acorn.populations(5300)
    assert (series.max(), series.argmax()) == (1057, 4408)
    assert series[[0, 5205, 5206, 5300]].tolist() == [7, 635, 633, 633]
    assert acorn.populations(1050, step=100).tolist() == series[:1051:100].tolist()


def test_identify_fills_each_field():
    ship = Pattern("bo2bo$o$o3bo$4o!").identify()
    assert ship[:5] == ("spaceship", 4, -2, 0, "xq4_6frc")
    assert (ship.heat, ship.population_range, ship.generation) == (11, (9, 12), None)
    assert "c/2" in ship.speed
    assert str(ship).startswith(ship.name)
    assert lidka.load("pulsar").identify().period == 3
    diehard = Pattern("6bo$2o$bo3b3o!").identify()
    assert (diehard.kind, diehard.generation, diehard.period) == ("dies", 130, None)


def test_a_census_counts_and_places_the_ash():
    ash = Pattern("b2o$2o$bo!").census()
    assert (ash.settled, ash.generation, ash.population) == (True, 1103, 116)
    assert list(ash.census.values()) == [8, 6, 4, 4, 1, 1, 1]
    assert ash.names["xs4_33"] == "block"
    assert all(ash.pattern.to_numpy(box).all() for box in ash.places["xs4_33"])
    assert "8 x block" in repr(ash)


def test_objects_stay_in_their_places(glider):
    parts = {glider, Pattern("2o$2o!").shift(20, -9), lidka.load("pulsar").shift(-50, 3)}
    whole = Pattern()
    for part in parts:
        whole |= part
    assert set(whole.objects()) == parts


def test_find_respects_what_must_be_empty():
    block = Pattern("2o$2o!")
    board = block.shift(30, -4) | Pattern("3o$3o!").shift(0, 9)
    assert board.find(block).tolist() == [[30, -4]]
    assert board.find(block, margin=0).tolist() == [[30, -4], [0, 9], [1, 9]]
    assert board.find(block, dead=Pattern("2bo!")).tolist() == [[30, -4], [1, 9]]


def test_replace_can_turn_the_needle(glider):
    dot, turned = Pattern("o!"), glider.rotate().shift(40, 40)
    board = glider.shift(5, 5) | turned
    assert board.replace(glider, dot) == dot.shift(5, 5) | turned
    assert board.replace(glider, dot, any_orientation=True) == dot.shift(5, 5) | dot.shift(40, 40)
