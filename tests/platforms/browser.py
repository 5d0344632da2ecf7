"""Serves a folder on loopback with a stock nginx, and drives Chromium, Firefox or WebKit on it."""

import base64
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from platforms.hosts import ROOT, need

HERE = Path(__file__).parent
FIREFOX = ROOT / "build/firefox/bin"
PATIENCE_S = 300
NGINX = """
    daemon off; master_process off; pid nginx.pid; events {}
    http { include /etc/nginx/mime.types; default_type application/octet-stream; access_log off; %s }"""


def need_browser():
    need("npm", "nginx", "chromium", "chromedriver")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def listening(port, *command, **options):
    """Runs a server, and gives its address once it answers."""
    with running(*command, **options) as server:
        while True:
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert server.poll() is None, f"{command[0]} stopped"
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}/"


@contextmanager
def serving(folder, directives=""):
    need("nginx")
    with tempfile.TemporaryDirectory() as prefix:
        port, kinds = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        server = f'server {{ listen 127.0.0.1:{port}; root "{folder}"; {directives} }}'
        Path(prefix, "nginx.conf").write_text(NGINX % ("".join(f"{kind}_temp_path {kind};" for kind in kinds) + server))
        with listening(port, "nginx", "-p", prefix, "-c", "nginx.conf", "-e", "errors.log") as address:
            yield address


@contextmanager
def chromium(*arguments):
    """Its driver turns off the browser's own traffic."""
    need_browser()
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for argument in "--headless", "--disable-gpu", "--disable-quic", "--disable-component-update", *arguments:
        options.add_argument(argument)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield Page(driver)


@contextmanager
def firefox(preferences=None):
    need(FIREFOX / "geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = str(FIREFOX / "FirefoxApp/firefox")
    options.add_argument("--headless")
    options.preferences.update(preferences or {})
    with webdriver.Firefox(options, webdriver.FirefoxService(str(FIREFOX / "geckodriver"))) as driver:
        yield Page(driver)


@contextmanager
def webkit():
    need("WebKitWebDriver", "Xvfb")
    screen = "Xvfb", "-displayfd", 1, "-nolisten", "tcp", "-screen", 0, "1280x900x24"
    with running(*screen, stdout=subprocess.PIPE, text=True) as xvfb:
        environment = os.environ | {"DISPLAY": f":{xvfb.stdout.readline().strip()}"}
        service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            yield Page(driver)


class Page:
    def __init__(self, driver):
        self.driver = driver
        driver.set_script_timeout(PATIENCE_S)
        driver.command_executor.client_config.timeout = PATIENCE_S

    def open(self, address):
        self.driver.get(address)

    def run(self, script, **values):
        """The body of an async function, which sees `values`. Its result comes as JSON does."""
        value, error = self.driver.execute_async_script(
            f"""const [{", ".join([*values, "answer"])}] = arguments;
            (async () => {{ {script} }})().then(
                (value) => answer([JSON.stringify(value ?? null), null]),
                (error) => answer([null, `${{error}}\\n${{error?.stack}}`]));""",
            *values.values(),
        )
        assert not error, error
        return json.loads(value)

    def load_module(self):
        """Gives the page the module's names, and a `pipeline`."""
        self.run("""
            for (const name of ["facepad.js", "facepad-lib/self-test.js"]) {
              Object.assign(window, await import(new URL(name, location.href)));
            }
            window.pipeline = await Pipeline.load();""")

    def wait(self, condition):
        """For a JavaScript expression to be true."""
        WebDriverWait(self.driver, PATIENCE_S, 0.2).until(lambda _: self.run(f"return Boolean({condition})"), condition)

    def element(self, selector):
        return self.driver.find_element("css selector", selector)

    def film(self, frames, step_ms=66):
        """The page's camera will loop these RGB frames. camera.js says how."""
        jpegs = (cv2.imencode(".jpg", rgb[..., ::-1])[1] for rgb in frames)
        pictures = [base64.b64encode(jpeg).decode() for jpeg in jpegs]
        self.run((HERE / "camera.js").read_text(), pictures=pictures, stepMs=step_ms)


def in_page(folder, *scripts, browser=chromium):
    """The result of each script, which has the folder's module and its loaded `pipeline`."""
    with serving(folder) as site, browser() as page:
        page.open(site + "NOTICE.txt")
        page.load_module()
        return [page.run(script) for script in scripts]
