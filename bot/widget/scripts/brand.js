// Any brand colour is accepted, so the colours of text are derived from it to keep WCAG AA contrast.
// AA asks for 4.5 to 1. The rest is room for the tinted backgrounds that brand-coloured text sits on.
const INK_CONTRAST = 6;
const WHITE = [255, 255, 255];
const DARK_SURFACE = [23, 30, 39];

function applyBrand(node, colour) {
  if (!colour) return;
  if (!CSS.supports("color", colour)) {
    console.warn(`Askwhy: data-colour "${colour}" is not a CSS colour.`);
    return;
  }
  const brand = toRgb(colour);
  node.style.setProperty("--brand", `rgb(${brand})`);
  node.style.setProperty("--on-brand", contrast(brand, WHITE) >= 4.5 ? "#fff" : "#000");
  node.style.setProperty("--brand-on-light", `rgb(${readableOn(WHITE, brand, 0)})`);
  node.style.setProperty("--brand-on-dark", `rgb(${readableOn(DARK_SURFACE, brand, 255)})`);
}

/** Moves each channel of `rgb` toward `extreme`, until it can be read on `surface`. */
function readableOn(surface, rgb, extreme) {
  while (contrast(rgb, surface) < INK_CONTRAST) rgb = rgb.map((channel) => channel + 0.05 * (extreme - channel));
  return rgb.map(Math.round);
}

// Painting a pixel reads every CSS colour syntax, and settles transparency against white.
function toRgb(colour) {
  const canvas = el("canvas", { width: 1, height: 1 }).getContext("2d");
  for (const paint of ["#fff", colour]) {
    canvas.fillStyle = paint;
    canvas.fillRect(0, 0, 1, 1);
  }
  return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

function contrast(one, other) {
  const [darker, lighter] = [one, other].map(luminance).sort((a, b) => a - b);
  return (lighter + 0.05) / (darker + 0.05);
}

function luminance(rgb) {
  const [red, green, blue] = rgb
    .map((channel) => channel / 255)
    .map((share) => (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
