/**
 * @param {string} styles
 * @param {string} markup
 */
export function startViewer(styles, markup) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  document.adoptedStyleSheets = [sheet];
  document.body.append(...new DOMParser().parseFromString(markup, 'text/html').body.childNodes);
}
