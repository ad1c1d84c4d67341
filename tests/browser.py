"""Use the chamber notebook as a person would, in JupyterLab and headless Chromium.

Run it with `make test-browser`. Screenshots are left in out/browser/.
"""

import contextlib
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Locator, Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
OUT = ROOT / "out" / "browser"
PATIENCE_S = 180

# A run that only Stop can end, and a cell that looks for its work.
ENDLESS = """%%
mode := toolkit.Mode{Of: toolkit.NaCl, Number: 1e10, Diameter: 100e-9, GSD: 1.6}
state := must.M1(toolkit.FromModes([]toolkit.Mode{mode}, toolkit.Slots(100_000)))
sim := must.M1(must.M1(toolkit.Open("cpu")).Upload(state, toolkit.Brownian{}, toolkit.TimeStep(2)))
must.M(sim.Run(context.Background(), 2e7))
must.M(sim.Save("stopped"))"""
AFTERWARDS = """%%
fmt.Printf("kept %.1f steps", must.M1(toolkit.Load("stopped")).Time()/2)"""


@contextlib.contextmanager
def jupyter_lab(scratch: Path) -> Iterator[str]:
    """Serve a copy of the notebook, without its stored outputs, on loopback; yield its address."""
    folder = scratch / "notebooks"
    shutil.copytree(ROOT / "notebooks" / "data", folder / "data")
    notebook = json.loads((ROOT / "notebooks" / "chamber.ipynb").read_text(encoding="utf-8"))
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    (folder / "chamber.ipynb").write_text(json.dumps(notebook), encoding="utf-8")

    for plugin, text in {
        "notebook-extension/tracker": '{"windowingMode": "none"}',  # Keeps cells that are off screen.
        "apputils-extension/notification": '{"fetchNews": "false"}',
    }.items():
        settings = scratch / f"config/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        settings.parent.mkdir(parents=True)
        settings.write_text(text)
    token = secrets.token_hex(16)
    env = {
        name: value for name, value in os.environ.items() if name not in ("SMPS_FILE", "MOTES_CHECKPOINTS")
    }
    env.update(
        JUPYTER_CONFIG_DIR=str(scratch / "config"),
        JUPYTER_RUNTIME_DIR=str(scratch / "runtime"),
        JUPYTER_TOKEN=token,
    )
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1", "--port=0"]
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--allow-root"] if os.geteuid() == 0 else []
    log = OUT / "jupyter.log"
    with log.open("w") as output, subprocess.Popen(command, cwd=folder, env=env, stderr=output) as server:
        try:
            deadline = time.monotonic() + PATIENCE_S
            while not (address := re.search(r"http://127\.0\.0\.1:[1-9]\d*", log.read_text())):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield f"{address[0]}/lab/tree/chamber.ipynb?token={token}"
        finally:
            server.terminate()


def wait_until_run(cell: Locator) -> None:
    expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))


def run_new_cell(page: Page, code: str) -> Locator:
    page.locator(".jp-Notebook-footer").click()
    cell = page.locator(".jp-CodeCell").nth(page.locator(".jp-CodeCell").count() - 1)
    cell.locator(".cm-content").fill(code)
    page.keyboard.press("Control+Enter")
    return cell


def run_chamber(page: Page) -> None:
    # JupyterLab can miss GoNB's first status, and then shows Unknown until a cell runs.
    expect(page.locator("#jp-main-statusbar")).to_contain_text(re.compile(r"Go \(Motes\) \| (Idle|Unknown)"))
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
    failures = page.locator('[data-mime-type$=".stderr"], [data-mime-type$=".error"]')
    finished = page.locator(".jp-CodeCell").last.locator(".jp-InputPrompt", has_text=re.compile(r"\[\d+\]"))
    expect(finished.or_(failures).first).to_be_visible()
    assert not failures.all_inner_texts(), failures.all_inner_texts()

    expect(page.locator(".motes-progress").first).to_contain_text("100%")
    figures = page.locator(".jp-OutputArea-output :is(img, svg)").all()
    assert len(figures) >= 3, f"{len(figures)} figures"
    for i, figure in enumerate(figures):
        box = figure.bounding_box()
        assert box and box["width"] > 200 and box["height"] > 100, f"figure {i} is {box}"
        assert figure.evaluate("e => e.naturalWidth !== 0"), f"figure {i} did not load"
    figures[-1].scroll_into_view_if_needed()
    page.screenshot(path=OUT / "figures.png")


def stop_a_run(page: Page) -> None:
    cell = run_new_cell(page, ENDLESS)
    bar = cell.locator(".motes-progress")
    expect(bar).to_contain_text("left")
    expect(bar.locator("progress")).to_be_visible()
    expect(bar).not_to_have_text(bar.inner_text())  # It moves.
    bar.scroll_into_view_if_needed()
    page.screenshot(path=OUT / "progress.png")

    page.locator('.jp-NotebookPanel-toolbar [data-command="notebook:interrupt-kernel"]').click()
    pressed = time.monotonic()
    wait_until_run(cell)
    print(f"Stop ended the cell in {time.monotonic() - pressed:.2f} s")
    expect(cell.locator(".motes-progress", has_text="stopped after")).to_be_visible()
    steps = re.search(r"stopped after ([\d,]+) of", cell.inner_text())
    assert steps and steps[1] != "0", cell.inner_text()

    cell = run_new_cell(page, AFTERWARDS)
    wait_until_run(cell)
    expect(cell.locator(".jp-OutputArea")).to_contain_text(f"kept {steps[1].replace(',', '')}.0 steps")


def main() -> None:
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not chromium:
        sys.exit("There is no chromium on the PATH; install it, or name a Chrome in CHROMIUM.")
    OUT.mkdir(parents=True, exist_ok=True)
    expect.set_options(timeout=1000 * PATIENCE_S)
    with (
        tempfile.TemporaryDirectory() as scratch,
        jupyter_lab(Path(scratch)) as address,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        try:
            page.goto(address)
            run_chamber(page)
            stop_a_run(page)
        finally:
            page.screenshot(path=OUT / "last.png")
    print("browser: 1 passed, 0 failed")


if __name__ == "__main__":
    main()
