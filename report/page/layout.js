// Gives each event of a trace a lane and a row, and groups the events into the reader's steps.
// An event lies below all that it depends on, so what may happen at once shares a row.

function makeLanes(standIns) {
    const byRank = new Map();
    standIns.forEach((standIn, rank) => {
        if (!byRank.has(standIn))
            byRank.set(
                standIn,
                {index: byRank.size, rank: standIn, ranks: [], row: 0, callRow: 0, depth: 0});
        byRank.get(standIn).ranks.push(rank);
    });
    return {lanes: [...byRank.values()], laneOf: standIns.map(standIn => byRank.get(standIn))};
}

// Positions become references, and each event learns what follows from it.
function linkEvents(view, laneOf) {
    const events = view.events.map(event => ({...event, lane: laneOf[event.rank], parts: []}));
    for (const event of events) {
        event.cause = events[event.cause];
        event.partner = events[event.partner];
        event.isOwn = event.rank === event.lane.rank;
        event.cause?.parts.push(event);
        if (event.kind === 'match' && event.partner)
            event.partner.match = event;
        if (event.cause)
            event.cause[event.kind] = event;
    }
    return events;
}

// Rounds of disjoint communicators would hide each other if their bands crossed in one row.
function placeBand(layout, round, row) {
    const indices = round.joins.map(join => join.lane.index);
    [round.left, round.right] = [Math.min(...indices), Math.max(...indices)];
    const crosses = other =>
        other.row === row && other.left <= round.right && round.left <= other.right;
    while (layout.rounds.some(crosses))
        row++;
    round.row = row;
}

function lastJoinRow(round) {
    return Math.max(...round.joins.map(join => join.row));
}

function join(layout, event) {
    event.round = event.partner?.round ?? {joins: []};
    if (event.round.joins.push(event) === 1)
        layout.rounds.push(event.round);
    if (event.round.joins.length < event.number)
        return;
    event.round.isComplete = true;
    placeBand(layout, event.round, lastJoinRow(event.round) + 1);
}

function finishRow(post) {
    if (post?.round)
        return post.round.row ?? lastJoinRow(post.round);
    return post?.buffer?.row ?? post?.match?.row ?? 0;
}

// Locks and epochs order ranks without a message, so such calls keep the trace's own order.
function keepsOrder(layout, call) {
    return layout.hasAccesses && !call.send && !call.receive && !call.join;
}

function rowOf(layout, event) {
    const lane = event.lane;
    switch (event.kind) {
    case 'send':
        return event.isOwn ? lane.row : layout.laneOf[event.peer].row;
    case 'receive':
    case 'access':
    case 'token':
    case 'join':
        return lane.row;
    case 'match':
        return Math.max(event.cause?.row ?? 0, event.partner?.row ?? 0) + 1;
    case 'probe':
        return Math.max(lane.row, event.partner?.row ?? 0) + 1;
    case 'complete':
        // An arrow that ends in the row of its call would run through the labels.
        return Math.max(lane.row, finishRow(event.cause),
                        event.cause.kind === 'receive' ? lane.callRow + 1 : 0);
    case 'call':
        return Math.max(lane.row, keepsOrder(layout, event) ? layout.orderedRow : 0) + 1;
    case 'buffer':
        // The row after a join is its band's.
        return Math.max(lane.row + 1, event.cause?.round ? event.cause.row + 2 : 0);
    case 'return':
        return Math.max(lane.row, keepsOrder(layout, event.cause) ? layout.orderedRow : 0);
    default:
        return lane.row + 1;
    }
}

function placeEvents(layout) {
    for (const event of layout.events) {
        event.row = rowOf(layout, event);
        if (event.isOwn && event.kind !== 'match')
            event.lane.row = event.row;
        if (event.kind === 'call')
            event.lane.callRow = event.row;
        if (event.kind === 'join')
            join(layout, event);
        if (event.kind === 'enter')
            event.depth = event.lane.depth++;
        if (event.kind === 'leave')
            event.lane.depth--;
        if (event.kind === 'return' && keepsOrder(layout, event.cause))
            layout.orderedRow = Math.max(layout.orderedRow, event.row);
    }
    for (const round of layout.rounds.filter(round => !round.isComplete))
        placeBand(layout, round, lastJoinRow(round) + 1);
    const lastRow = ({row, kind}) => kind === 'send' ? row + 1 : row;
    layout.rows =
        [...layout.events, ...layout.rounds].map(lastRow).reduce((a, b) => Math.max(a, b), 0);
}

// What one lane does in one row is a step, and so is a match and the end of a round. Those two
// depend only on rows above, so they come first in theirs.
function groupSteps(layout, entry) {
    const steps = [];
    for (const round of layout.rounds.filter(round => round.isComplete)) {
        round.step = {row: round.row, order: 0, round, events: [], place: round.joins[0].place};
        steps.push(round.step);
    }
    for (const event of layout.events) {
        const isAlone = event.kind === 'match' || !event.isOwn;
        event.step = !isAlone && event.lane.step?.row === event.row ? event.lane.step : undefined;
        if (!event.step) {
            event.step = {row: event.row, order: event.kind === 'match' ? 0 : 1, events: []};
            steps.push(event.step);
        }
        if (!isAlone)
            event.lane.step = event.step;
        event.step.events.push(event);
        if (event.kind === 'return' || !event.step.place)
            event.step.place = callOf(event)?.place ?? event.place;
    }
    steps.sort((a, b) => a.row - b.row || a.order - b.order);
    const last = {row: layout.rows + 1, isLast: true, events: [], place: entry.place};
    layout.steps = [{row: 0, events: []}, ...steps, last];
    layout.steps.forEach((step, number) => step.number = number);
}

function layOut(entry, view) {
    const layout = {...makeLanes(view.standIns), rounds: [], orderedRow: 0};
    layout.events = linkEvents(view, layout.laneOf);
    layout.hasAccesses = layout.events.some(event => event.kind === 'access');
    layout.waits = view.waits.map(wait => ({...wait, event: layout.events[wait.event]}));
    placeEvents(layout);
    groupSteps(layout, entry);
    layout.steps.at(-1).place ??= callOf(layout.waits.find(wait => wait.isCause)?.event)?.place;
    return layout;
}
