from pathlib import Path

import exported_points


def test_a_released_model_of_points_still_gives_the_same():
    exported_points.check(Path(__file__).with_name("release_points.mindir"))
