"""The code on the docs pages that need R runs."""


def test_pages_that_need_r(run_page, page_with_r):
    assert run_page(page_with_r)
