import multiprocessing
import sys

import pytest

from pystats.base.threads import in_order, sum_over


def total(count):
    return sum_over(range(count), int)


def test_work_on_the_threads_may_itself_sum_over_blocks():
    assert list(in_order(total, [10] * 40)) == [45] * 40


def test_an_error_reaches_the_caller_and_leaves_the_threads_usable():
    with pytest.raises(ZeroDivisionError):
        sum_over(range(-20, 20), lambda number: 1 // number)
    assert total(100) == 4950


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
def test_a_forked_process_starts_threads_of_its_own():
    assert total(100) == 4950
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(total, [100]).get(30) == 4950
