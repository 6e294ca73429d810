// The entries of the page, and stepping through their traces with source and marking in step.

function scrollWithin(pane, top, left = pane.scrollLeft + pane.clientWidth / 2) {
    const MARGIN = 60;
    if (top < pane.scrollTop + MARGIN || top > pane.scrollTop + pane.clientHeight - MARGIN)
        pane.scrollTop = top - pane.clientHeight / 2;
    if (left < pane.scrollLeft || left > pane.scrollLeft + pane.clientWidth - MARGIN)
        pane.scrollLeft = left - pane.clientWidth / 2;
}

function drawLine(entry, place, number, text, tokens) {
    const isAt = at => at?.[0] === place[0] && at[1] === number;
    const ranks = tokens.filter(({event}) => event?.kind === 'call' && isAt(event.place))
                      .flatMap(({lane}) => lane.ranks)
                      .sort((a, b) => a - b);
    return html('div',
                {class: classes({line: true, current: isAt(place), fault: isAt(entry.place)})},
                html('span', {class: 'number'}, number), html('code', {}, text),
                ranks.length > 0 && html('span', {class: 'token'}, ranksText([...new Set(ranks)])));
}

function showSource(viewer, place, tokens = []) {
    const {entry, source} = viewer;
    if (!place)
        return;
    const file = entry.files[place[0]], lines = [];
    let previous = 0;
    for (const [key, text] of Object.entries(file.lines)) {
        if (Number(key) > previous + 1)
            lines.push(html('div', {class: 'line gap'}, '⋮'));
        previous = Number(key);
        lines.push(drawLine(entry, place, previous, text, tokens));
    }
    viewer.fileName.textContent = placeText(entry, place);
    const top = source.scrollTop;
    source.replaceChildren(lines.length > 0 ? html('div', {}, lines)
                                            : 'The source is not available.');
    source.scrollTop = top;
    scrollWithin(source, source.querySelector('.current')?.offsetTop ?? 0);
}

// A step without a place borrows the latest of its rank. The page opens at the last step, so that
// one prefers source that the page holds.
function placeToShow(entry, layout, step) {
    const isQuoted = ({place}) => place && place[1] in entry.files[place[0]].lines;
    if (step.place && (!step.isLast || isQuoted(step)))
        return step.place;
    const rank = step.isLast ? entry.trace.faultRank : step.events[0]?.rank;
    const earlier = layout.steps.slice(0, step.number).filter(isQuoted).reverse();
    const own = earlier.find(other => other.events[0]?.rank === rank);
    return (own ?? earlier[0] ?? layout.steps.find(isQuoted) ?? step).place;
}

function goTo(viewer, wanted) {
    const {entry, layout, diagram} = viewer, last = layout.steps.length - 1;
    const number = viewer.number = Math.max(0, Math.min(wanted, last));
    const step = layout.steps[number], marking = markingAt(entry, layout, number);
    for (const node of diagram.querySelectorAll('[data-step]')) {
        node.classList.toggle('future', Number(node.dataset.step) > number);
        node.classList.toggle('current', Number(node.dataset.step) === number);
    }
    diagram.querySelector('.cursor').setAttribute('y', rowY(step.row) - ROW / 2);
    const lane = step.events[0]?.lane ?? (step.isLast && layout.laneOf[entry.trace.faultRank]);
    scrollWithin(diagram, step.isLast ? diagram.scrollHeight : rowY(step.row) + ROW,
                 lane ? laneX(lane) : undefined);
    viewer.slider.value = number;
    viewer.counter.textContent = `step ${number} of ${last}`;
    viewer.caption.textContent = stepText(entry, step);
    viewer.marking.replaceChildren(...drawMarking(marking));
    showSource(viewer, placeToShow(entry, layout, step), marking.tokens);
}

function showView(viewer, view) {
    viewer.layout = layOut(viewer.entry, view);
    viewer.diagram.replaceChildren(
        ...drawDiagram(viewer.entry, viewer.layout, viewer.diagram.clientWidth));
    viewer.slider.max = viewer.layout.steps.length - 1;
    goTo(viewer, Infinity);
}

const MOVES = [
    {key: 'Home', name: 'First', to: () => 0},
    {key: 'ArrowLeft', name: '← Back', to: number => number - 1},
    {key: 'ArrowRight', name: 'Next →', to: number => number + 1},
    {key: 'End', name: 'Last', to: () => Infinity},
];

function listen(node, event, act) {
    node.addEventListener(event, act);
    return node;
}

function drawControls(viewer) {
    const trace = viewer.entry.trace;
    viewer.slider = listen(html('input', {type: 'range', min: 0, 'aria-label': 'Step'}), 'input',
                           () => goTo(viewer, Number(viewer.slider.value)));
    viewer.counter = html('span', {class: 'counter'});
    const buttons =
        MOVES.map(move => listen(html('button', {'aria-keyshortcuts': move.key}, move.name),
                                 'click', () => goTo(viewer, move.to(viewer.number))));
    const fold = listen(html('input', {type: 'checkbox', checked: ''}), 'change',
                        () => showView(viewer, fold.checked ? trace.folded : trace.whole));
    return html('div', {class: 'controls'}, buttons, viewer.slider, viewer.counter,
                trace.whole && html('label', {}, fold, ' fold ranks and rounds'));
}

function drawLegend(trace) {
    const inputs = inputsText(trace.inputs);
    return html(
        'p', {class: 'legend'}, inputs && `Inputs: ${inputs}. `,
        trace.isPartial && 'A part of the run is left out. ',
        'Time runs down. A bar is a call, hollow if it has not returned. A solid arrow is a ',
        'message, a dashed one is not received, and a dotted one is a probe or a one-sided ',
        'access. A band is a collective. Step with ← and →, or click on the timeline.');
}

function drawStage(viewer) {
    const {entry} = viewer;
    viewer.fileName = html('h3');
    viewer.source = html('div', {class: 'source pane', tabindex: 0});
    if (!entry.trace)
        return html('div', {}, viewer.fileName, viewer.source,
                    html('p', {class: 'legend'},
                         'This follows from the code alone, so there is no run to show.'));
    viewer.caption = html('p', {class: 'caption', 'aria-live': 'polite'});
    viewer.marking = html('div', {class: 'marking pane', tabindex: 0});
    viewer.diagram = listen(html('div', {class: 'diagram pane', tabindex: 0}), 'click', event => {
        const chosen = event.target.closest('[data-step]');
        if (chosen)
            goTo(viewer, Number(chosen.dataset.step));
    });
    return html('div', {}, drawControls(viewer), viewer.caption,
                html('div',
                     {class: classes({stage: true, wide: entry.trace.folded.standIns.length > 3})},
                     html('div', {}, html('h3', {}, 'Timeline'), viewer.diagram),
                     html('div', {}, viewer.fileName, viewer.source,
                          html('h3', {}, 'Marking of the net'), viewer.marking)),
                drawLegend(entry.trace));
}

function placeButton(viewer, place) {
    const show = () => showSource(viewer, place);
    return place && listen(html('button', {class: 'link'}, shortPlaceText(viewer.entry, place)),
                           'click', show);
}

function drawExplanation(entry) {
    const body = html('div', {class: 'explanation'});
    body.innerHTML = entry.explanation;
    return html('details', {}, html('summary', {}, `What ${entry.group} means`), body);
}

function drawEntry(viewer, index) {
    const {entry} = viewer;
    const notes =
        entry.notes.map(note => html('li', {}, placeButton(viewer, note.place), ' ', note.text));
    return html('section', {class: 'entry', id: `entry-${index + 1}`},
                entry.group &&
                    html('p', {class: 'origin'}, html('span', {class: 'group'}, entry.group), ' ',
                         placeButton(viewer, entry.place)),
                html('h2', {}, entry.heading),
                entry.summary && html('p', {class: 'summary'}, entry.summary),
                notes.length > 0 && html('ul', {class: 'notes'}, notes), drawStage(viewer),
                entry.explanation && drawExplanation(entry));
}

function drawContents(entries) {
    const item = (entry, index) =>
        html('li', {},
             html('a', {href: `#entry-${index + 1}`},
                  entry.place && `${placeText(entry, entry.place)}: `, entry.heading));
    return html('nav', {'aria-label': 'Contents'}, html('ol', {}, entries.map(item)));
}

// The keys go to the entry that has the focus, or else to the one that fills most of the window.
function pressKey(viewers, event) {
    const move = MOVES.find(move => move.key === event.key);
    const inSight = ({node}) => {
        const {top, bottom} = node.getBoundingClientRect();
        return Math.min(bottom, innerHeight) - Math.max(top, 0);
    };
    const shown = viewers.filter(viewer => viewer.layout && inSight(viewer) > 0);
    const viewer = shown.find(({node}) => node.contains(document.activeElement)) ??
                   shown.sort((a, b) => inSight(b) - inSight(a))[0];
    if (!move || !viewer || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)
        return;
    event.preventDefault();
    goTo(viewer, move.to(viewer.number));
}

function start() {
    const {entries} = JSON.parse(document.getElementById('spmd-data').textContent);
    const main = document.querySelector('main');
    if (entries.length === 0 && main.children.length === 1)
        main.append(html('p', {}, 'No findings.'));
    if (entries.length > 1)
        main.append(drawContents(entries));
    const viewers = entries.map(entry => ({entry}));
    viewers.forEach((viewer, index) => main.append(viewer.node = drawEntry(viewer, index)));
    for (const viewer of viewers) {
        if (viewer.entry.trace)
            showView(viewer, viewer.entry.trace.folded);
        else
            showSource(viewer, viewer.entry.place);
    }
    document.addEventListener('keydown', event => pressKey(viewers, event));
}

start();
