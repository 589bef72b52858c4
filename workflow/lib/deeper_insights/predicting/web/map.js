// The map: every node as a dot, with zoom and tooltips.

const MAX_ZOOM = 40, ZOOM_STEP = 1.6;
const MARGIN = 12, REACH = 10, DRAG = 5; // pixels: around the dots, of a click, and of a shaky one
const canvas = $("map"), pen = canvas.getContext("2d");
const dots = document.createElement("canvas"); // redrawn only when the view changes
const [middleX, spanX, middleY, spanY] = [data.x, data.y].flatMap(values => {
  const low = values.reduce((a, b) => Math.min(a, b)), high = values.reduce((a, b) => Math.max(a, b));
  return [(low + high) / 2, high - low + data.gap];
});
// Grey dots lie lowest, and labelled ones on top. In the order of the ids, the last class would cover the others.
const colourOf = node => node.groups[0]?.colour ?? data.noColour;
const drawOrder = nodes.map(node => [node.given + (colourOf(node) !== data.noColour) + node.row * 0.618 % 1, node]).sort((a, b) => a[0] - b[0]).map(pair => pair[1]);
const camera = { zoom: 1, x: middleX, y: middleY, width: 0, height: 0 };
let pointedGroup; // the one under the pointer in the legend

const scale = () => camera.zoom * Math.min((camera.width - 2 * MARGIN) / spanX, (camera.height - 2 * MARGIN) / spanY);
const shownGroup = () => pointedGroup ?? filter;
const isShown = node => !shownGroup() || node.groups.includes(shownGroup());

function projection() {
  const factor = scale();
  return ({ x, y }) => [camera.width / 2 + factor * (x - camera.x), camera.height / 2 + factor * (y - camera.y)];
}

// Of a plain dot and of a given label. The latter lie `data.gap` apart, and so do not overlap.
function radii() {
  const given = clamp(scale() * data.gap / 2, 2.5, 8);
  const plain = clamp(0.3 * camera.width * Math.sqrt(camera.zoom / nodes.length), 1.5, 6);
  return [Math.min(plain, 0.85 * given), given];
}

function circle(context, [x, y], radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

function drawLinks(context, pairs, colour) {
  const at = projection();
  context.beginPath();
  for (const [a, b] of pairs) {
    context.moveTo(...at(nodes[a]));
    context.lineTo(...at(nodes[b]));
  }
  Object.assign(context, { strokeStyle: colour, lineWidth: 1 }).stroke();
}

function drawDots() {
  const context = dots.getContext("2d"), at = projection(), [plain, given] = radii();
  for (const each of [canvas, dots]) {
    [each.width, each.height] = [camera.width, camera.height].map(side => Math.max(1, side * devicePixelRatio));
    each.getContext("2d").scale(devicePixelRatio, devicePixelRatio);
  }
  drawLinks(context, data.edges, "#d4d4d4");
  context.strokeStyle = "#222";
  for (const shown of [false, true]) {
    for (const node of drawOrder) {
      const [x, y] = at(node), radius = node.given && shown ? given - 0.5 : plain;
      if (isShown(node) !== shown || x < -radius || y < -radius || x > camera.width + radius || y > camera.height + radius) continue;
      circle(context, [x, y], radius);
      context.fillStyle = shown ? shownGroup()?.colour ?? colourOf(node) : "#ececec";
      context.fill();
      if (node.given && shown) context.stroke();
    }
  }
  drawSelection();
}

function drawSelection() {
  pen.clearRect(0, 0, camera.width, camera.height);
  pen.drawImage(dots, 0, 0, camera.width, camera.height);
  if (!selected) return;
  drawLinks(pen, neighbours(selected.row).map(row => [selected.row, row]), "#444");
  circle(pen, projection()(selected), radii()[1] + 5);
  for (const [strokeStyle, lineWidth] of [["white", 6], ["black", 2.5]]) Object.assign(pen, { strokeStyle, lineWidth }).stroke();
}

let frame;
function moveCamera(changes) {
  Object.assign(camera, changes);
  const room = (1 - 1 / camera.zoom) / 2; // so the dots cannot be dragged out of sight
  camera.x = clamp(camera.x, middleX - room * spanX, middleX + room * spanX);
  camera.y = clamp(camera.y, middleY - room * spanY, middleY + room * spanY);
  canvas.classList.toggle("zoomed", camera.zoom > 1);
  $("zoom-in").disabled = camera.zoom === MAX_ZOOM;
  $("zoom-out").disabled = $("zoom-all").disabled = camera.zoom === 1;
  $("tooltip").hidden = true;
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(drawDots);
}

function highlightGroup(group) {
  pointedGroup = group;
  moveCamera();
}

const pan = (right, down) => moveCamera({ x: camera.x + right / scale(), y: camera.y + down / scale() });

// The point stays where it is.
function zoomBy(factor, [x, y] = selected ? projection()(selected) : [camera.width / 2, camera.height / 2]) {
  const before = camera.zoom;
  camera.zoom = clamp(before * factor, 1, MAX_ZOOM);
  const growth = camera.zoom / before - 1;
  pan(growth * (clamp(x, 0, camera.width) - camera.width / 2), growth * (clamp(y, 0, camera.height) - camera.height / 2));
}

function showOnMap() {
  const [x, y] = selected ? projection()(selected) : [0, 0];
  if (x < 0 || y < 0 || x > camera.width || y > camera.height) moveCamera({ x: selected.x, y: selected.y });
  else drawSelection();
}

// A given label lies on top, so it wins wherever it is drawn. Elsewhere the nearest dot does.
function nodeAt([x, y]) {
  const at = projection(), [, given] = radii();
  let best, least = REACH;
  for (const node of nodes) {
    const [nodeX, nodeY] = at(node), distance = Math.hypot(nodeX - x, nodeY - y);
    const rank = node.given && distance <= given + 0.5 ? distance - REACH : distance;
    if (rank < least && isShown(node)) [best, least] = [node, rank];
  }
  return best;
}

function showTooltip(point) {
  const node = nodeAt(point), tooltip = $("tooltip");
  tooltip.hidden = !node;
  canvas.style.cursor = node ? "pointer" : "";
  if (!node) return;
  tooltip.replaceChildren(nodeRow(node, {}));
  tooltip.style.left = `${clamp(point[0] - tooltip.offsetWidth / 2, 0, camera.width - tooltip.offsetWidth)}px`;
  tooltip.style.top = `${point[1] + 18}px`;
}

function setUpMap() {
  const fingers = new Map();
  let travelled = 0;
  const pointOf = event => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  canvas.onpointerdown = event => {
    if (event.button) return;
    travelled = fingers.size ? Infinity : 0;
    fingers.set(event.pointerId, pointOf(event));
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = event => {
    const from = fingers.get(event.pointerId), to = pointOf(event);
    if (!from) return showTooltip(to);
    const [, other] = [...fingers].find(([id]) => id !== event.pointerId) ?? [];
    fingers.set(event.pointerId, to);
    travelled += distance(from, to);
    if (other) zoomBy(distance(to, other) / (distance(from, other) || 1), other);
    else if (travelled > DRAG) pan(from[0] - to[0], from[1] - to[1]);
  };
  // Not on `pointerup`: a tap's click comes later, and would land on whatever had scrolled under the finger.
  canvas.onclick = event => {
    const node = travelled <= DRAG && nodeAt(pointOf(event));
    if (node) visit(node);
  };
  canvas.onpointerup = canvas.onpointercancel = event => fingers.delete(event.pointerId);
  canvas.onpointerleave = event => { if (event.pointerType === "mouse") $("tooltip").hidden = true; };
  canvas.onwheel = event => {
    if (!event.ctrlKey && !event.metaKey) return; // the plain wheel scrolls the page
    event.preventDefault();
    zoomBy(Math.exp(clamp(-event.deltaY / 100, -0.5, 0.5)), pointOf(event));
  };
  canvas.onkeydown = event => {
    const [right, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
    if (right === undefined || camera.zoom === 1) return;
    event.preventDefault();
    pan(right * camera.width / 8, down * camera.height / 8);
  };
  $("zoom-in").onclick = () => zoomBy(ZOOM_STEP);
  $("zoom-out").onclick = () => zoomBy(1 / ZOOM_STEP);
  $("zoom-all").onclick = () => zoomBy(0);

  const measure = () => moveCamera({ width: canvas.clientWidth, height: canvas.clientHeight });
  new ResizeObserver(measure).observe(canvas);
  measure();
}
