// Zoom and search for an exported flame graph or treemap. Names are only ever read from text nodes
// and written to them. The address keeps both, as #zoom=NAME&at=PANEL.FRAME&search=TEXT&rows=all.
(() => {
  'use strict';

  const SVG = 'http://www.w3.org/2000/svg';
  const HTML = 'http://www.w3.org/1999/xhtml';
  const LABEL_PADDING = 4;
  const MAX_NAME_LENGTH = 400;
  const COST_SPACING = 6;
  const MIN_GAPPED_WIDTH = 3;
  const BASELINE_BELOW_MIDDLE = 0.35;
  const MIN_ROW_SHARE = 0.005;
  const MAX_HAIRLINE_ROWS = 4;
  const ELLIPSIS = '\u2026';

  const root = document.documentElement;
  // A frame may have been given any id or class.
  const find = id => root.querySelector(`:scope > #${id}`);
  const controls = find('controls');
  const settings = controls.dataset;
  const fontSize = Number(root.getAttribute('font-size'));
  const rowHeight = Number(settings.rowHeight);
  const ruler = document.createElementNS(HTML, 'canvas').getContext('2d');
  ruler.font = `${fontSize}px ${getComputedStyle(root).fontFamily}`;

  const framesByElement = new Map();

  function readFrame(element, panel) {
    const [level, kind, nameLength, x, width, ...cost] = element.dataset.f.split(' ');
    const rect = element.querySelector('rect');
    const tooltip = element.querySelector('title')?.textContent ?? '';
    return {
      element, panel, rect, kind, tooltip,
      cost: cost.join(' '),
      label: element.querySelector('text'),
      name: element.dataset.name ?? Array.from(tooltip).slice(0, Number(nameLength)).join(''),
      level: Number(level),
      x: Number(x),
      y: Number(rect.getAttribute('y')),
      width: Number(width),
      height: Number(rect.getAttribute('height')),
    };
  }

  // A frame belongs to the last one before it that has a lower level.
  function readPanel(element) {
    const panel = {
      element,
      row: Number(element.dataset.row),
      isUpward: element.classList.contains('upward'),
      isFlame: element.classList.contains('flame'),
      width: Number(element.getAttribute('width')),
      height: Number(element.dataset.height),
    };
    let last = null;
    panel.frames = Array.from(element.children, child => {
      const frame = readFrame(child, panel);
      while (last && last.level >= frame.level) last = last.parent;
      frame.parent = last;
      framesByElement.set(child, frame);
      return last = frame;
    });
    return panel;
  }

  const panels = Array.from(root.querySelectorAll(':scope > .panel'), readPanel);
  const readNumber = (element, name) => Number(element.getAttribute(name));
  // Where things stand before a zoom makes the rows of panels taller.
  const firstHeight = readNumber(root, 'height');
  const firstRows = [0, 1].map(row => {
    const elements = panels.filter(panel => panel.row === row).map(panel => panel.element);
    return {
      top: Math.min(...elements.map(element => readNumber(element, 'y'))),
      height: Math.max(0, ...elements.map(element => readNumber(element, 'height'))),
    };
  });
  const texts = Array.from(root.querySelectorAll(':scope > [data-below]'),
    element => ({ element, y: readNumber(element, 'y') }));
  let zoomed = [];
  let showsAllRows = false;
  let hasGrown = false;

  function fit(text, room) {
    if (ruler.measureText(text).width <= room) return text;
    const characters = Array.from(text);
    const cut = length => characters.slice(0, length).join('').replace(/\u2026$/, '') + ELLIPSIS;
    let low = 0;
    for (let high = characters.length; low < high;) {
      const middle = Math.ceil((low + high) / 2);
      if (ruler.measureText(cut(middle)).width <= room) low = middle;
      else high = middle - 1;
    }
    return low >= 2 ? cut(low) : '';
  }

  // Keeps the part of a name that tells it apart, much as ember-abbreviations.c does.
  function fitName(name, room) {
    const width = text => ruler.measureText(text).width;
    const steps = [
      text => text.replace(/[\w.@~-]*\/(?=[A-Za-z_])/g, ''),
      text => text.replace(/^(?:[\w$]+(?:::|\.))+(?=[\w$]+(?:::|\.)[\w$~])/, ''),
      text => text.replace(/(?<=\w)<[^<>]*>|(?<=[\w>]) ?\([^()]*\)(?: const)?$/g, ''),
      text => text.replace(/^(?:[\w$]+(?:::|\.))+(?=[\w$~]{4})/, ELLIPSIS),
    ];
    for (const step of steps) {
      if (width(name) > room) name = step(name.slice(0, MAX_NAME_LENGTH));
    }
    if (width(name) <= room) return name;
    const ending = /(?<=.[_.:/ -])[A-Za-z0-9]+$|(?<=[a-z])[A-Z0-9][A-Z]*[a-z0-9]*$/.exec(name)?.[0] ?? '';
    const start = width(ending) <= room / 2 ? fit(name, room - width(ending)) : '';
    return start ? start + ending : fit(name, room);
  }

  function chooseInk(fill) {
    const [red, green, blue] = [1, 3, 5].map(at => (parseInt(fill.slice(at, at + 2), 16) / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.19 ? '#241a16' : '#ffffff';
  }

  function relabel(frame, box) {
    const room = box.width - 1.5 * LABEL_PADDING;
    const fits = room > fontSize && box.height >= rowHeight - 2 && frame.kind !== 'nest';
    const name = frame.element.dataset.label ?? frame.name;
    const text = fits ? fitName(name, room) : '';
    if (!frame.label && text) {
      frame.label = frame.element.appendChild(document.createElementNS(SVG, 'text'));
      frame.label.setAttribute('fill', chooseInk(frame.rect.getAttribute('fill')));
    }
    if (!frame.label) return;
    frame.label.textContent = text;
    if (text === name && frame.cost && ruler.measureText(name + frame.cost).width + COST_SPACING <= room) {
      const cost = frame.label.appendChild(document.createElementNS(SVG, 'tspan'));
      cost.setAttribute('dx', COST_SPACING);
      cost.textContent = frame.cost;
    }
    frame.label.setAttribute('x', box.x + LABEL_PADDING);
    frame.label.setAttribute('y', box.y + (rowHeight - 1) / 2 + BASELINE_BELOW_MIDDLE * fontSize);
  }

  function place(frame, box) {
    const gap = frame.panel.isFlame && box.width >= MIN_GAPPED_WIDTH ? 1 : 0;
    frame.rect.setAttribute('x', box.x);
    frame.rect.setAttribute('y', box.y);
    frame.rect.setAttribute('width', box.width - gap);
    frame.rect.setAttribute('height', box.height);
    frame.rect.setAttribute('rx', 2);
    relabel(frame, box);
  }

  function magnify(frame, target) {
    const { panel } = frame;
    const across = panel.width / target.width;
    const down = panel.isFlame ? 1 : panel.height / target.height;
    return {
      x: (frame.x - target.x) * across,
      y: panel.isFlame ? frame.y : (frame.y - target.y) * down,
      width: frame.width * across,
      height: frame.height * down,
    };
  }

  function listAncestors(frame) {
    const ancestors = [];
    for (let at = frame?.parent; at; at = at.parent) ancestors.push(at);
    return ancestors;
  }

  const canZoomTo = frame => frame.kind === 'frame' || frame.kind === 'nest';

  // Without a target, shows everything.
  function zoomPanel(panel, target) {
    const ancestors = new Set(panel.isFlame ? listAncestors(target) : []);
    const inside = new Set();
    panel.target = target;
    for (const frame of panel.frames) {
      if (!target || frame === target || inside.has(frame.parent)) inside.add(frame);
      frame.element.style.display = inside.has(frame) || ancestors.has(frame) ? '' : 'none';
      frame.rect.style.fillOpacity = ancestors.has(frame) ? 0.45 : '';
      if (ancestors.has(frame)) place(frame, { ...frame, x: 0, width: panel.width });
      else if (inside.has(frame)) place(frame, target ? magnify(frame, target) : frame);
    }
  }

  // The frame of another panel on the same path, or its nearest ancestor that is there.
  function findSame(panel, target) {
    const path = [target, ...listAncestors(target)];
    let found = null;
    for (const frame of panel.frames) {
      if (path.length && frame.parent === found && frame.name === path.at(-1).name) {
        found = frame;
        path.pop();
      }
    }
    return found;
  }

  // The height of the rows that hold more than hairlines, at the panel's zoom.
  function measureVisibleRows(panel) {
    if (showsAllRows) return panel.height;
    if (!panel.target) return 0;
    const filled = new Array(Math.round(panel.height / rowHeight)).fill(0);
    for (const frame of panel.frames) {
      const y = panel.isUpward ? panel.height - frame.y - rowHeight : frame.y;
      if (frame.kind === 'frame' && frame.element.style.display !== 'none')
        filled[Math.round(y / rowHeight)] += frame.width / panel.target.width;
    }
    const used = filled.findLastIndex(share => share > 0) + 1;
    const visible = filled.findLastIndex(share => share >= MIN_ROW_SHARE) + 1;
    return rowHeight * (visible + MAX_HAIRLINE_ROWS < used ? visible : used);
  }

  // Makes room for the rows that a zoom has made visible, and moves what stands below them.
  function fitHeight() {
    if (!settings.allRows) return;
    const shifts = [0];
    firstRows.forEach((first, row) => {
      const own = panels.filter(panel => panel.row === row);
      const height = Math.max(first.height, ...own.map(measureVisibleRows));
      for (const panel of own) {
        const shown = Math.min(height, panel.height);
        panel.element.setAttribute('y', first.top + shifts[row] + (panel.isUpward ? height - shown : 0));
        panel.element.setAttribute('height', shown);
        panel.element.setAttribute('viewBox', `0 ${panel.isUpward ? panel.height - shown : 0} ${panel.width} ${shown}`);
      }
      shifts.push(shifts[row] + height - first.height);
    });
    for (const { element, y } of texts) element.setAttribute('y', y + shifts[element.dataset.below]);
    root.setAttribute('height', firstHeight + shifts[2]);
    root.setAttribute('viewBox', `0 0 ${root.getAttribute('width')} ${firstHeight + shifts[2]}`);
    hasGrown = shifts[2] > 0;
    allRowsButton.ariaPressed = showsAllRows;
    allRowsButton.style.fontWeight = showsAllRows ? 'bold' : '';
    showFootnote();
  }

  function showFootnote() {
    find('footnote')?.setAttribute('visibility', hasGrown || find('details').textContent ? 'hidden' : 'visible');
  }

  function zoom(target) {
    for (const panel of panels) {
      if (!target || panel === target.panel) zoomPanel(panel, target);
      else if (panel.row === target.panel.row) zoomPanel(panel, findSame(panel, target));
    }
    zoomed = target ? [...zoomed.filter(frame => frame.panel.row !== target.panel.row), target] : [];
    resetButton.style.visibility = zoomed.length ? 'visible' : 'hidden';
    fitHeight();
  }

  function writeAddress() {
    const state = new URLSearchParams();
    for (const frame of zoomed) {
      state.append('zoom', frame.name);
      state.append('at', `${panels.indexOf(frame.panel)}.${frame.panel.frames.indexOf(frame)}`);
    }
    if (searchEntry.value) state.set('search', searchEntry.value);
    if (showsAllRows) state.set('rows', 'all');
    const address = new URL(location.href);
    address.searchParams.delete('s');
    address.hash = state.toString();
    history.replaceState(null, '', address);
  }

  // The frame at a position, if it still has that name. Else the largest one that has.
  function findFrame(name, position = '') {
    const [panelIndex, frameIndex] = position.split('.').map(text => parseInt(text, 10));
    const { frames } = panels[panelIndex] ?? panels.at(-1);
    const named = frames.filter(frame => frame.name === name && canZoomTo(frame));
    if (named.includes(frames[frameIndex])) return frames[frameIndex];
    return named.reduce((best, frame) => (frame.width * frame.height > best.width * best.height ? frame : best), named[0]);
  }

  // flamegraph.pl's links have their search in ?s=TEXT.
  function readAddress() {
    const state = new URLSearchParams(location.hash.slice(1));
    const positions = state.getAll('at');
    showsAllRows = state.get('rows') === 'all';
    if (zoomed.length) zoom(null);
    fitHeight();
    state.getAll('zoom').slice(0, panels.length).forEach((name, index) => {
      const frame = findFrame(name, positions[index]);
      if (frame) zoom(frame);
    });
    const text = state.get('search') ?? new URLSearchParams(location.search).get('s') ?? '';
    if (text !== searchEntry.value) search(searchEntry.value = text);
    zoomed.at(-1)?.rect.scrollIntoView({ block: 'nearest' });
  }

  function compile(text) {
    try {
      const expression = new RegExp(text, 'i');
      return name => expression.test(name) || name.includes(text);
    } catch {
      return name => name.toLowerCase().includes(text.toLowerCase());
    }
  }

  // Counts a stack once, however many of its frames match.
  function searchPanel(panel, matches) {
    const share = frame => Number(frame.element.dataset.share ?? frame.width / panel.width);
    const covered = new Set();
    let matched = 0;
    for (const frame of panel.frames) {
      const isMatch = Boolean(matches && frame.name && matches(frame.name));
      if (frame.kind !== 'absorbed') frame.element.classList.toggle('faded', Boolean(matches) && !isMatch);
      const counted = frame.kind === 'tab' ? frame.parent : frame;
      if (covered.has(frame.parent)) {
        covered.add(frame);
      } else if (isMatch) {
        covered.add(counted);
        matched += share(counted);
      }
    }
    return matched;
  }

  function search(text) {
    const shares = panels.map(panel => searchPanel(panel, text ? compile(text) : null));
    const share = `${(100 * shares.at(-1)).toFixed(1)}%`;
    find('matched').textContent = text ? settings.matched.replace('%s', share) : '';
  }

  function addControl(bar, tag, id, style) {
    const control = bar.appendChild(document.createElementNS(HTML, tag));
    control.id = id;
    control.style.cssText = `font: inherit; color: ${settings.text}; background: ${settings.background};
      border: 1px solid ${settings.rule}; border-radius: 6px; padding: 3px 8px; ${style}`;
    return control;
  }

  const bar = controls.appendChild(document.createElementNS(HTML, 'div'));
  bar.style.cssText = 'display: flex; gap: 6px; padding: 2px';
  const resetButton = addControl(bar, 'button', 'reset', 'visibility: hidden; white-space: nowrap; cursor: pointer');
  resetButton.textContent = settings.reset;
  resetButton.addEventListener('click', () => {
    zoom(null);
    writeAddress();
  });
  const allRowsButton = addControl(bar, 'button', 'all-rows', 'white-space: nowrap; cursor: pointer');
  allRowsButton.textContent = settings.allRows;
  allRowsButton.hidden = !settings.allRows;
  allRowsButton.addEventListener('click', () => {
    showsAllRows = !showsAllRows;
    fitHeight();
    writeAddress();
  });
  const searchEntry = addControl(bar, 'input', 'search', 'flex: 1; min-width: 0');
  searchEntry.placeholder = searchEntry.ariaLabel = settings.search;
  searchEntry.addEventListener('input', () => {
    search(searchEntry.value);
    writeAddress();
  });

  root.addEventListener('click', event => {
    const frame = framesByElement.get(event.target.parentNode);
    if (!frame) return;
    // A click follows a frame's link, and one with Ctrl zooms.
    if (frame.element.localName === 'a' && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const top = frame.rect.getBoundingClientRect().top;
    const target = canZoomTo(frame) ? frame : frame.parent;
    // In a treemap the way out is a click on the frame that fills it.
    const next = !frame.panel.isFlame && target === frame.panel.target ? target?.parent : target;
    zoom(next?.width < frame.panel.width || next?.parent ? next : null);
    // The frame stays under the pointer when rows are added above it.
    if (frame.panel.isFlame) scrollBy(0, frame.rect.getBoundingClientRect().top - top);
    writeAddress();
  });

  root.addEventListener('mouseover', event => {
    const frame = framesByElement.get(event.target.parentNode);
    const room = 0.8 * Number(root.getAttribute('width'));
    const name = frame?.element.dataset.name ? frame.tooltip : frame?.name;
    const costs = frame?.tooltip.slice(name.length).split('\n')[0];
    find('details').textContent = name
      ? fit(`${settings.nameType} ${name}`, room - ruler.measureText(costs).width) + costs
      : '';
    showFootnote();
  });

  window.addEventListener('keydown', event => {
    if (event.key === 'F3' || (event.key === 'f' && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      searchEntry.focus();
    } else if (event.key === 'Escape') {
      searchEntry.value = '';
      search('');
      zoom(null);
      writeAddress();
    }
  });
  window.addEventListener('hashchange', readAddress);

  root.appendChild(document.createElementNS(SVG, 'style')).textContent =
    '.panel > * { cursor: pointer } .panel > :hover rect { filter: brightness(1.08) }';
  readAddress();
})();
