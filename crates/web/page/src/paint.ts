/** Draws a frame: its background, its layers of cells magnified, and then its shapes. */

import type { FrameHeader, LayerHeader, Shape } from "./generated/protocol";

type Colour = FrameHeader["background"];
type Context = CanvasRenderingContext2D;

export const css = ([r, g, b, a]: Colour) => `rgb(${r} ${g} ${b} / ${a / 255})`;

/** Holds one layer, a pixel to a cell. */
const sheet = document.createElement("canvas");
let pixels = new ImageData(1, 1);

export function paint(canvas: HTMLCanvasElement, frame: FrameHeader, payload: Uint8Array) {
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) return;
  resize(canvas, frame.width, frame.height);
  // One canvas pixel to one device pixel, whatever the display's scale.
  canvas.style.width = `${frame.width / devicePixelRatio}px`;
  canvas.style.height = `${frame.height / devicePixelRatio}px`;
  context.fillStyle = css(frame.background);
  context.fillRect(0, 0, frame.width, frame.height);

  const { columns, rows, x, y, scale } = frame.placement;
  context.imageSmoothingEnabled = false;
  for (const layer of columns && rows ? frame.layers : []) {
    const length = Math.ceil((columns * rows * layer.bits) / 8);
    fillSheet(layer, payload.subarray(0, length), columns, rows);
    context.drawImage(sheet, x, y, columns * scale, rows * scale);
    payload = payload.subarray(length);
  }
  for (const shape of frame.shapes) drawShape(context, shape);
}

/** Setting a canvas's size reallocates it, even if the size is the same. */
function resize(canvas: HTMLCanvasElement, width: number, height: number) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

function fillSheet(layer: LayerHeader, values: Uint8Array, columns: number, rows: number) {
  if (pixels.width !== columns || pixels.height !== rows) pixels = new ImageData(columns, rows);
  const colours = new Uint32Array(256);
  new Uint8Array(colours.buffer).set(layer.palette.flat());
  expand(values, layer.bits, colours, new Uint32Array(pixels.data.buffer));
  resize(sheet, columns, rows);
  sheet.getContext("2d")?.putImageData(pixels, 0, 0);
}

function expand(values: Uint8Array, bits: number, colours: Uint32Array, out: Uint32Array) {
  const mask = (1 << bits) - 1;
  // A shift, unlike a division, keeps the indices below integers.
  const perByte = 8 >> Math.log2(bits);
  // Most of a board is dead.
  out.fill(colours[0] ?? 0);
  for (let index = 0; index < values.length; index++) {
    let byte = values[index] ?? 0;
    if (!byte) continue;
    for (let at = index * perByte, end = at + perByte; at < end; byte >>= bits) {
      out[at++] = colours[byte & mask] ?? 0;
    }
  }
}

function drawShape(context: Context, shape: Shape) {
  context.beginPath();
  switch (shape.type) {
    case "path":
      for (const [x, y] of shape.points) context.lineTo(x, y);
      if (shape.closed) context.closePath();
      context.fillStyle = css(shape.fill);
      context.fill();
      context.strokeStyle = css(shape.stroke);
      context.lineWidth = shape.width;
      if (shape.width) context.stroke();
      break;
    case "grid": {
      const [left, top, right, bottom] = shape.area;
      context.fillStyle = css(shape.colour);
      for (const x of shape.xs) context.fillRect(x, top, 1, bottom - top);
      for (const y of shape.ys) context.fillRect(left, y, right - left, 1);
      break;
    }
    case "digits":
      setType(context, shape.size, "center", shape.colour);
      for (const [x, y, n] of shape.points) context.fillText(String(n), x, y);
      break;
    case "label": {
      const [size, padding, height] = [12, 7, 20].map((px) => px * devicePixelRatio) as Triple;
      setType(context, size, "left", shape.background);
      const width = context.measureText(shape.text).width + 2 * padding;
      context.roundRect(shape.x, shape.y - height, width, height, height / 2);
      context.fill();
      context.fillStyle = css(shape.colour);
      context.fillText(shape.text, shape.x + padding, shape.y - height / 2);
    }
  }
}

type Triple = [number, number, number];

function setType(context: Context, size: number, align: CanvasTextAlign, colour: Colour) {
  context.font = `500 ${size}px Inter, sans-serif`;
  context.textAlign = align;
  context.textBaseline = "middle";
  context.fillStyle = css(colour);
}
