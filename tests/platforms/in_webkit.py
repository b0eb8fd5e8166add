"""The page in WebKitGTK, which is Safari's engine. `.ci/webkit` runs this file."""

import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service

from serving import InProcess

# The middle of an element, if it stands still.
_MIDDLE = """
const [target, give] = arguments;
const middle = () => {
  const box = target.getBoundingClientRect();
  return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
};
const before = middle();
setTimeout(() => give(`${before}` === `${middle()}` && before), 300);
"""


class Page:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        return WebDriverWait(self.driver, 30, ignored_exceptions=[WebDriverException]).until(condition)

    def tap(self, selector, by=By.CSS_SELECTOR):
        """By its position, since this driver cannot click a part of a picture."""
        self.until(lambda driver: not driver.find_elements(By.CSS_SELECTOR, "[aria-busy=true]"))
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'nearest'})", self.find(selector, by))
        x, y = self.until(lambda driver: driver.execute_async_script(_MIDDLE, self.find(selector, by)))
        actions = ActionBuilder(self.driver)
        actions.pointer_action.move_to_location(x, y).click()
        actions.perform()

    def find(self, selector, by=By.CSS_SELECTOR):
        return self.until(lambda driver: driver.find_element(by, selector))

    def press(self, name):
        self.tap(f"//button[normalize-space()='{name}' or @aria-label='{name}']", By.XPATH)

    def shows(self, text):
        return self.until(lambda driver: text in driver.find_element(By.TAG_NAME, "body").text)


@pytest.fixture
def page(tmp_path):
    driver = webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), Service(shutil.which("WebKitWebDriver")))
    driver.set_window_size(500, 850)
    yield Page(driver)
    driver.save_screenshot(tmp_path / "last.png")
    driver.quit()


def test_an_attack_by_taps_and_the_others_move_as_it_comes(page, tmp_path):
    with InProcess(tmp_path / "ours.toml", players="Ana,Bo", packets="none") as table:
        table.host.send("given territory owner=bo armies=1\ngiven peru owner=ana armies=9\nstart attack ana")
        table.host.send("dice 6 6 6 1")
        page.driver.get(table["ana"].url)
        page.tap("[data-place=peru] .badge")
        page.tap("[data-place=brazil].target .badge")
        page.tap(".candidate [data-verb=attack]")
        page.press("Occupy")
        assert page.shows("captures Brazil")

        table.host.send("next turn\nplace siam 7")
        assert page.shows("Siam")
        page.press("Menu")
        page.press("Rules")
        assert page.shows("points")


def test_a_game_begins_from_the_lobby(page, tmp_path):
    with InProcess(tmp_path / "ours.toml") as table:
        page.driver.get(table.host.url)
        page.find("[aria-label='Name of player 1']").send_keys("Ana")
        page.press("Begin game 1")
        assert page.shows("2 to 5")
        page.press("Add a person")
        page.find("[aria-label='Name of player 2']").send_keys("Bo")
        page.press("Begin game 1")
        assert page.until(lambda _: table.watch.state["mover"] == "ana")
