// What a reader would see of a page. The test runs this, as the body of a function, in the browser.
const luminance = colour => {
  const [red, green, blue] = colour.match(/[\d.]+/g).map(part => part / 255)
    .map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
};
const paperOf = element => {
  if (element.ownerSVGElement) return getComputedStyle(element.ownerSVGElement.querySelector('rect')).fill;
  const colour = getComputedStyle(element).backgroundColor;
  return colour === 'rgba(0, 0, 0, 0)' ? paperOf(element.parentElement) : colour;
};
const overlap = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;

const texts = [];
const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (walker.nextNode()) {
  const node = walker.currentNode, element = node.parentElement, chart = element.ownerSVGElement;
  const range = document.createRange();
  range.selectNode(node);
  const box = range.getBoundingClientRect();
  const style = getComputedStyle(element);
  if (!node.data.trim() || box.width === 0 || style.visibility === 'hidden') continue;
  const frame = (chart ?? document.documentElement).getBoundingClientRect();
  const shades = [luminance(chart ? style.fill : style.color), luminance(paperOf(element))];
  texts.push({
    text: node.data,
    box,
    pixels: parseFloat(style.fontSize) * (chart ? frame.width / chart.viewBox.baseVal.width : 1),
    contrast: (Math.max(...shades) + 0.05) / (Math.min(...shades) + 0.05),
    paper: shades[1],
    cut: box.left < frame.left - 1 || box.right > frame.right + 1,
  });
}
return texts.map(({box, ...text}, index) => ({
  ...text,
  bottom: box.bottom,
  covered: texts.slice(0, index).some(other => overlap(other.box, box)),
}));
