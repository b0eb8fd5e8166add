"use strict";
// Users' words reach the page through textContent alone.
const byId = (id) => document.getElementById(id);
const steps = JSON.parse(byId("steps").textContent);
const scenes = [...document.querySelectorAll("template")];
const stage = byId("stage");
const last = steps.length - 1;
const MOVES_TOLD = 12;
const PAUSE_MS = 450;
let now = 0, scene = null, timer = null, painted = [], lands, labels;

function paint(index, [lines, land, badge, ink, figure, signs, tip]) {
  const part = (selector) => labels[index].querySelector(selector);
  lands[index].setAttribute("fill", land);
  lands[index].firstElementChild.textContent = tip;
  part("circle").setAttribute("r", badge ? 17 : 4);
  part("circle").setAttribute("fill", badge || "#7a6f58");
  part(".figure").textContent = figure;
  part(".figure").setAttribute("fill", ink);
  part(".figure").setAttribute("font-size", figure.length < 3 ? 16 : 12);
  part(".signs").textContent = signs;
  labels[index].querySelectorAll(".name").forEach((name, line) => (name.textContent = lines[line] || ""));
}

function showBoard() {
  const wanted = scenes.findLast((each) => Number(each.dataset.start) <= now);
  if (wanted !== scene) {
    [scene, painted] = [wanted, []];
    stage.replaceChildren(scene.content.cloneNode(true));
    stage.style.setProperty("--close", stage.querySelector("svg").viewBox.baseVal.width * 0.9 + "px");
    [lands, labels] = [stage.querySelectorAll(".land"), stage.querySelectorAll(".label")];
  }
  const start = Number(scene.dataset.start);
  const looks = Object.assign([], ...steps.slice(start, now + 1).map((step) => step.changes));
  looks.forEach((look, index) => {
    if (look !== painted[index]) paint(index, look);
    labels[index].classList.toggle("changed", now > start && index in steps[now].changes);
  });
  painted = looks;
}

function show(index) {
  now = Math.max(0, Math.min(last, Math.round(index) || 0));
  showBoard();
  byId("heading").textContent = steps[now].heading;
  document.querySelectorAll("#standings span").forEach((span, side) => (span.textContent = steps[now].standings[side]));
  const told = steps.slice(Math.max(0, now - MOVES_TOLD), now + 1).reverse();
  byId("story").replaceChildren(
    ...told.map((step) => Object.assign(document.createElement("li"), { textContent: step.sentences.join("\n") })),
  );
  byId("slider").value = now;
  byId("count").textContent = `${now} / ${last}`;
  for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, (100 * now) / (last || 1) + "%");
}

function pause() {
  timer = clearInterval(timer);
  byId("play").textContent = "Play";
}

function go(index) {
  pause();
  show(index);
  history.replaceState(null, "", "#" + now);
}

function playOrPause() {
  if (timer) return go(now);
  if (now === last) show(0);
  timer = setInterval(() => (now < last ? show(now + 1) : pause()), PAUSE_MS);
  byId("play").textContent = "Pause";
}

function nextRound() {
  const found = steps.findIndex((step) => step.round > steps[now].round);
  go(found < 0 ? last : found);
}

const roundBefore = () => go(steps.findIndex((step) => step.round === steps[Math.max(0, now - 1)].round));
const keys = {
  ArrowLeft: () => go(now - 1),
  ArrowRight: () => go(now + 1),
  PageUp: roundBefore,
  PageDown: nextRound,
  Home: () => go(0),
  End: () => go(last),
  " ": playOrPause,
};
const buttons = { back: "ArrowLeft", forward: "ArrowRight", "round-back": "PageUp", "round-forward": "PageDown", play: " " };
for (const [id, key] of Object.entries(buttons)) byId(id).onclick = keys[key];
byId("slider").oninput = (event) => go(Number(event.target.value));
byId("chart").onclick = (event) => {
  const box = byId("chart").getBoundingClientRect();
  go((last * (event.clientX - box.left)) / box.width);
};
stage.onclick = (event) => {
  const box = stage.getBoundingClientRect();
  stage.classList.toggle("close");
  stage.scrollLeft = ((event.clientX - box.left) / box.width) * stage.scrollWidth - box.width / 2;
  stage.scrollTop = ((event.clientY - box.top) / box.height) * stage.scrollHeight - box.height / 2;
};
document.onkeydown = (event) => {
  if (event.key in keys && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    keys[event.key]();
  }
};
window.onhashchange = () => show(Number(location.hash.slice(1)));
show(Number(location.hash.slice(1)));
