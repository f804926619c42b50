"""Remake report.png, the README's picture, from the demo's model-written texts.

    fabula demo -o DIR && python docs/images/report.py DIR

It needs the `dev` extra, and Chromium on PATH.
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

WIDTH = 1280

with sync_playwright() as driver:
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": WIDTH, "height": 1400})
    page.goto(Path(sys.argv[1], "schemas", "report.html").resolve().as_uri())
    page.select_option("#category", label="courts")
    card = page.locator(".schema:visible").first
    card.locator(".flow").wait_for()
    bottom = card.evaluate("card => card.getBoundingClientRect().bottom") + 15
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": bottom}
    page.screenshot(path=Path(__file__).with_suffix(".png"), clip=clip)
