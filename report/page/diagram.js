// Draws a layout: a lane per rank, calls as bars, messages as arrows, collectives as bands, and
// below them who waits for whom. Each shape carries the number of the step that makes it.

const NARROWEST_LANE = 140, WIDEST_LANE = 260, ROW = 26, LEFT = 34, LETTER = 7;

const laneX = lane => LEFT + lane.index * lane.width;
const rowY = row => row * ROW - 8;

function shape(happening, kind, title, ...children) {
    return svg('g', {class: kind, 'data-step': happening.step.number},
               title && svg('title', {}, title), children.flat());
}

function label(lane, row, text, detail = '') {
    const room = Math.floor((lane.width - 16) / LETTER);
    return svg('text', {x: laneX(lane) + 12, y: rowY(row) + 4}, shorten(text, room),
               text.length + detail.length <= room + 1 && svg('tspan', {class: 'detail'}, detail));
}

// The head is a shape of its own, so that it takes the arrow's style.
function arrow(path, [x, y], [fromX, fromY]) {
    const angle = Math.atan2(y - fromY, x - fromX) * 180 / Math.PI;
    return [
        svg('path', {d: path, class: 'shaft'}),
        svg('path', {
            d: 'M0,0 L-9,-4 L-9,4 Z',
            class: 'head',
            transform: `translate(${x},${y}) rotate(${angle})`
        }),
    ];
}

function laneArrow(from, fromY, to, toY, gap = 6) {
    const side = Math.sign(to.index - from.index) || -1;
    const start = [laneX(from) + 5 * side, fromY];
    if (from === to) {
        const end = [start[0], Math.max(toY, fromY + 10)], bend = start[0] - 24;
        return arrow(`M${start} C${bend},${start[1]} ${bend},${end[1]} ${end}`, end,
                     [bend, end[1]]);
    }
    const end = [laneX(to) - gap * side, toY];
    return arrow(`M${start} L${end}`, end, start);
}

function drawCall(entry, layout, call) {
    const end = call.return?.row ?? layout.rows + 1;
    const isFault = call === call.lane.lastAtFault;
    const took = call.return?.time - call.time;
    const detail = took >= 1e5 ? ` ${durationText(took)}` : call.place ? ` :${call.place[1]}` : '';
    const kind = classes({call: true, blocked: !call.return, fault: isFault});
    return shape(call, kind, stepText(entry, call.step), svg('rect', {
                     x: laneX(call.lane) - 5,
                     y: rowY(call.row) - 9,
                     width: 10,
                     rx: 2,
                     height: (end - call.row) * ROW + 18
                 }),
                 label(call.lane, call.row, call.text, detail));
}

// A rank without a lane sends where the one that stands in for it does.
function departureRow(layout, send, arrival) {
    const isTwin = other => other.kind === 'send' && other.isOwn && other.lane === send.lane &&
                            other.row <= arrival && isSamePlace(other.place, send.place);
    return (send.isOwn ? send : layout.events.findLast(isTwin) ?? send).row;
}

function drawMessage(layout, send) {
    const arrival = Math.max(send.match?.cause?.complete?.row ?? 0, send.match?.row ?? 0);
    const to = layout.laneOf[send.peer], y = rowY(departureRow(layout, send, arrival)) + 8;
    const title = `rank ${send.rank} to rank ${send.peer}${bracketed(send.text)}`;
    if (!send.match)
        return shape(send, 'message unmatched', `${title}, not received`,
                     laneArrow(send.lane, y, to, y + ROW * 0.8, 24));
    return shape(send.match, 'message', title, laneArrow(send.lane, y, to, rowY(arrival) + 4));
}

function drawRound(round) {
    const first = round.joins[0], y = rowY(round.row);
    const missing = first.number - round.joins.length;
    const text = missing > 0 ? `${missing} missing` : callName(first);
    const lane = first.lane.width, x = LEFT + round.left * lane;
    const width = Math.max((round.right - round.left) * lane + 28, missing > 0 ? lane - 14 : 28);
    return shape(round.isComplete ? round : round.joins.at(-1),
                 classes({round: true, open: !round.isComplete}), text,
                 svg('rect', {x: x - 14, y: y - 9, width, height: 18, rx: 9}),
                 round.joins.map(join => svg('circle', {cx: laneX(join.lane), cy: y, r: 4})),
                 width > 28 && svg('text', {x: x + 12, y: y + 4}, text));
}

function drawRegion(layout, enter) {
    const x = laneX(enter.lane) - 11 - 5 * Math.min(enter.depth, 4);
    const end = rowY(enter.leave?.row ?? layout.rows + 1);
    const took = enter.leave ? ` ${durationText(enter.leave.time - enter.time)}` : '';
    return shape(enter, 'region', enter.text,
                 svg('path', {d: `M${x + 4},${rowY(enter.row)} H${x} V${end} h4`}),
                 label(enter.lane, enter.row, `▸ ${enter.text}`, took));
}

function drawRemark(entry, event, kind, text) {
    return shape(event, `remark ${kind}`, stepText(entry, event.step),
                 svg('circle', {cx: laneX(event.lane), cy: rowY(event.row), r: 3}),
                 label(event.lane, event.row, text));
}

function drawEvent(entry, layout, event) {
    switch (event.kind) {
    case 'call':
        return drawCall(entry, layout, event);
    case 'send':
        return drawMessage(layout, event);
    case 'probe':
        return event.partner && shape(event, 'message probe', deedText(event),
                                      laneArrow(event.partner.lane, rowY(event.partner.row) + 8,
                                                event.lane, rowY(event.row)));
    case 'access':
        return shape(event, 'message access', deedText(event),
                     laneArrow(event.lane, rowY(event.row) + 8, layout.laneOf[event.peer],
                               rowY(event.row) + 14));
    case 'buffer':
        return drawRemark(entry, event, 'note', event.cause.round ? 'leaves early' : 'buffered');
    case 'note':
        return drawRemark(entry, event, event.number ? 'fold' : 'note',
                          (event.number ? '⋮ ' : '') + event.text);
    case 'print':
        return drawRemark(entry, event, 'print', `» ${event.text}`);
    case 'value':
        return drawRemark(entry, event, 'value', event.text);
    case 'enter':
        return drawRegion(layout, event);
    case 'end':
        return drawRemark(entry, event, 'note', 'ends');
    case 'fail':
        return drawRemark(entry, event, 'fault', `✖ ${event.text ?? 'ends the job'}`);
    default:
        return undefined;
    }
}

// Arrows to the right bend less than those to the left, so that both ways of a pair show.
function drawWait(layout, wait) {
    const from = layout.laneOf[wait.rank], to = layout.laneOf[wait.peer], row = layout.rows + 1;
    const y = rowY(row) + 11, parts = [label(from, row, waitText(wait))];
    if (to) {
        const side = Math.sign(to.index - from.index);
        const depth = y + (side < 0 ? 52 : 26) + 5 * Math.min(Math.abs(to.index - from.index), 6);
        const loop = side === 0 ? 18 : 0;
        const start = [laneX(from), y], end = [laneX(to) + (side > 0 ? -13 : 13), y];
        const bends = [[start[0] - loop, depth], [end[0] - 30 * side + loop, depth]];
        parts.push(...arrow(`M${start} C${bends[0]} ${bends[1]} ${end}`, end, bends[1]));
    }
    return shape({step: layout.steps.at(-1)}, classes({wait: true, cause: wait.isCause}),
                 `rank ${wait.rank} ${waitText(wait)}`, parts);
}

// A fault that is no wait shows on one rank, or where the run ends.
function drawFault(entry, layout) {
    const lane = layout.laneOf[entry.trace.faultRank] ??
                 layout.events.findLast(event => isSamePlace(event.place, entry.place))?.lane ??
                 layout.lanes[0];
    return shape(
        {step: layout.steps.at(-1)}, 'remark fault', entry.heading,
        label(lane, layout.rows + 1, `✖ ${entry.group}`, entry.place ? ` :${entry.place[1]}` : ''));
}

function drawHeads(entry, layout, width) {
    const heads = layout.lanes.map(lane => {
        const times = entry.trace.times?.[lane.rank];
        const details = [
            lane.ranks.length > 1 && `${lane.ranks.length} alike`,
            times && `${durationText(times[0])} of ${durationText(times[1])} in MPI`,
        ];
        return html('div', {class: 'lane', style: `width: ${lane.width}px`},
                    html('strong', {}, ranksText(lane.ranks)),
                    html('small', {}, details.filter(Boolean).join('; ')));
    });
    return html('div', {class: 'heads', style: `width: ${width}px`}, heads);
}

function drawDiagram(entry, layout, room) {
    const share = Math.floor((room - LEFT) / layout.lanes.length);
    for (const lane of layout.lanes)
        lane.width = Math.max(NARROWEST_LANE, Math.min(share, WIDEST_LANE));
    for (const event of layout.events)
        if (event.kind === 'call' && isSamePlace(event.place, entry.place))
            event.lane.lastAtFault = event;
    const width = LEFT + layout.lanes.length * layout.lanes[0].width - 18;
    const bottom = rowY(layout.rows + 1), height = bottom + (layout.waits.length > 0 ? 86 : 20);
    const lifelines =
        layout.lanes.map(lane => svg('line', {
                             class: classes({lifeline: true, alike: lane.ranks.length > 1}),
                             x1: laneX(lane),
                             x2: laneX(lane),
                             y1: 0,
                             y2: bottom
                         }));
    const shapes = layout.events.map(event => drawEvent(entry, layout, event)).filter(Boolean);
    const isArrow = node => node.classList.contains('message');
    const ending = layout.waits.length > 0 ? layout.waits.map(wait => drawWait(layout, wait))
                                           : entry.group && drawFault(entry, layout);
    return [
        drawHeads(entry, layout, width),
        svg('svg', {width, height, role: 'img', 'aria-label': `Timeline: ${entry.heading}`},
            svg('rect', {class: 'cursor', x: 0, width: '100%', height: ROW}), lifelines,
            shapes.filter(isArrow), layout.rounds.map(drawRound),
            shapes.filter(node => !isArrow(node)), ending),
    ];
}
