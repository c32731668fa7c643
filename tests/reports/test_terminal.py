from designkit.reports.terminal import aligned


def test_columns_line_up_beside_wide_letters_and_hold_no_control_characters():
    assert aligned([["猫猫", "1"], ["a\x1b[2", "2"], ["b", "3"]]) == ["  猫猫  1", "  a [2  2", "  b     3"]
