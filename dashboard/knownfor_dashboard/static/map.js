// Shows a map that the engine drew as a printable SVG, and adds zooming, tooltips, clicks and saving.

const MOST_ZOOM = 8;
const DRAG_PIXELS = 4;
const LEAST_HEIGHT_SHARE = 0.8;
const PNG_SCALE = 3;

export default function ({ data, parentElement, setTriggerValue }) {
  const part = (name) => parentElement.querySelector(`.${name}`);
  const frame = part("frame");
  if (frame.source === data.svg) return;
  frame.source = data.svg;

  const page = new DOMParser().parseFromString(data.svg, "image/svg+xml");
  const picture = document.importNode(page.querySelector(".picture"), true);
  const legends = data.legend ? [...page.querySelectorAll(".legend")] : [];
  part("stage").replaceChildren(picture);
  part("legends").replaceChildren(...legends.map((legend) => document.importNode(legend, true)));
  part("note").textContent = data.note;
  part("saving").hidden = !data.fileName;

  // The reader's zoom lasts for as long as the map shows the same part of the world.
  if (frame.view !== data.view) frame.camera = { zoom: 1, x: 0, y: 0 };
  frame.view = data.view;
  const camera = frame.camera;
  const { width, height } = picture.viewBox.baseVal;
  frame.style.aspectRatio = `${width} / ${height}`;
  frame.style.minHeight = `${LEAST_HEIGHT_SHARE * height}px`;
  const fit = () => Math.min(frame.clientWidth / width, frame.clientHeight / height) || 1;

  function aim(svg) {
    const limit = camera.zoom / 2;
    camera.x = Math.max(-limit * width, Math.min(limit * width, camera.x));
    camera.y = Math.max(-limit * height, Math.min(limit * height, camera.y));
    const middle = `translate(${width / 2 + camera.x} ${height / 2 + camera.y})`;
    const transform = `${middle} scale(${camera.zoom}) translate(${-width / 2} ${-height / 2})`;
    svg.querySelector(".world").setAttribute("transform", transform);
  }

  function sizePins(svg, scale) {
    for (const pin of svg.querySelectorAll(".pin")) {
      const [position] = pin.getAttribute("transform").split(" scale");
      pin.setAttribute("transform", `${position} scale(${scale})`);
    }
  }

  // Names keep their size, so on a narrow map some no longer have room.
  function hideCrowdedLabels() {
    const labels = [...picture.querySelectorAll("[data-label]")];
    const taken = [];
    for (const [label, box] of labels.map((label) => [label, label.getBoundingClientRect()])) {
      const crowded = taken.some((other) =>
        box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom);
      label.style.visibility = crowded ? "hidden" : "visible";
      if (!crowded) taken.push(box);
    }
  }

  function layOut() {
    aim(picture);
    sizePins(picture, 1 / (fit() * camera.zoom));
    hideCrowdedLabels();
  }

  function zoomBy(factor) {
    const zoom = Math.max(1, Math.min(MOST_ZOOM, camera.zoom * factor));
    const kept = zoom === 1 ? 0 : zoom / camera.zoom;
    Object.assign(camera, { zoom, x: camera.x * kept, y: camera.y * kept });
    layOut();
  }

  function showTip(event) {
    const mark = event.target.closest("[data-title]");
    const tip = part("tip");
    tip.hidden = !mark;
    if (!mark) return;
    tip.firstElementChild.textContent = mark.dataset.title;
    tip.lastElementChild.textContent = mark.dataset.tip ?? "";
    const box = frame.getBoundingClientRect();
    const below = event.clientY - box.top + 14;
    tip.style.left = `${Math.max(0, Math.min(event.clientX - box.left + 12, box.width - tip.offsetWidth))}px`;
    tip.style.top = `${below + tip.offsetHeight < box.height ? below : below - tip.offsetHeight - 28}px`;
  }

  // These listen to the stage and keep their state on it, since a new picture may come while the button is down.
  const stage = part("stage");
  stage.onpointerdown = (event) => {
    stage.drag = event.button ? null : { x: event.clientX, y: event.clientY, from: { ...camera }, moved: false };
  };
  stage.onpointermove = (event) => {
    const drag = stage.drag;
    if (!drag || !event.buttons) return showTip(event);
    const right = event.clientX - drag.x;
    const down = event.clientY - drag.y;
    drag.moved ||= Math.hypot(right, down) > DRAG_PIXELS;
    if (!drag.moved) return;
    Object.assign(camera, { x: drag.from.x + right / fit(), y: drag.from.y + down / fit() });
    aim(picture);
  };
  stage.onpointerup = (event) => {
    const pick = event.target.closest("[data-pick]")?.dataset.pick;
    if (pick !== undefined && stage.drag?.moved === false) setTriggerValue("pick", pick);
    stage.drag = null;
  };
  stage.onpointerleave = () => (part("tip").hidden = true);

  // Tooltips and ids are left out of a file, as they may name people whom the picture does not.
  function printed() {
    const copy = page.documentElement.cloneNode(true);
    aim(copy);
    sizePins(copy, 1 / camera.zoom);
    for (const mark of copy.querySelectorAll("[data-title], [data-tip], [data-pick]")) {
      for (const name of ["title", "tip", "pick"]) mark.removeAttribute(`data-${name}`);
    }
    if (camera.zoom > 1) copy.querySelectorAll(".framing").forEach((line) => line.remove());
    return new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
  }

  function save(file, ending) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(file);
    link.download = `${data.fileName}.${ending}`;
    link.click();
  }

  async function savePng() {
    const image = new Image();
    image.src = URL.createObjectURL(printed());
    await image.decode();
    const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    save(await canvas.convertToBlob(), "png");
  }

  part("closer").onclick = () => zoomBy(2);
  part("farther").onclick = () => zoomBy(0.5);
  part("save-svg").onclick = () => save(printed(), "svg");
  part("save-png").onclick = savePng;
  // The engine chose the colours, so a new theme needs a new drawing. Only this transition tells of one.
  frame.ontransitionend = (event) => event.target === frame && setTriggerValue("theme", true);
  frame.observer?.disconnect();
  frame.observer = new ResizeObserver(layOut);
  frame.observer.observe(frame);
}
