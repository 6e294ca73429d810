// The net's marking after a step: which tokens lie in which places.

// One token for each of the ranks.
function addTokens(places, name, ranks, text = '') {
    if (!places.has(name))
        places.set(name, []);
    places.get(name).push(...ranks.map(rank => ({rank, text})));
}

// For each lane, and each of its threads that is in a call: the event that put its token where it
// is.
function controlTokens(layout, has) {
    const latest = new Map(layout.lanes.map(lane => [lane, undefined]));
    const open = [];
    for (const event of layout.events) {
        if (!event.isOwn || !has(event) || !['call', 'end', 'fail'].includes(event.kind))
            continue;
        latest.set(event.lane, event);
        if (event.kind === 'call' && !has(event.return))
            open.push(event);
    }
    const tokens = [...latest].map(([lane, event]) => ({lane, event}));
    for (const event of open.filter(event => latest.get(event.lane) !== event))
        tokens.push({lane: event.lane, event});
    return tokens;
}

function controlPlaceName(entry, event, has) {
    if (event?.kind !== 'call')
        return !event ? 'start' : event.kind === 'end' ? 'done' : 'failed';
    const where = event.place ? ` at ${shortPlaceText(entry, event.place)}` : '';
    return `${has(event.return) ? 'after' : 'in'} ${event.text}${where}`;
}

function addResourceTokens(places, event, has) {
    const ranks = event.lane.ranks;
    const envelope = arrow => (ranks.length > 1 ? `, like ${event.rank}` : '') +
                              ` ${arrow} ${event.peer}${bracketed(event.text)}`;
    if (event.kind === 'send' && !has(event.match))
        addTokens(places, 'messages in flight', ranks, envelope('→'));
    if (event.kind === 'receive' && !has(event.match))
        addTokens(places, 'posted receives', ranks, envelope('←'));
    if (event.kind === 'join' && !has(event.round))
        addTokens(places, 'collective rounds', ranks, ` in ${callName(event)}`);
    const isFinished = ['send', 'receive', 'join'].includes(event.kind) &&
                       (has(event.match) || has(event.buffer) || has(event.round));
    if (isFinished && event.complete && !has(event.complete))
        addTokens(places, 'finished operations', ranks, `:  ${callName(event)}`);
}

// Each of the three kinds of places is a map from a place's name to its tokens.
function markingAt(entry, layout, number) {
    const has = happening => happening?.step?.number <= number;
    const marking = {
        control: new Map(),
        resources: new Map(
            [['messages in flight', []], ['posted receives', []], ['collective rounds', []]]),
        obligations: new Map(),
        tokens: controlTokens(layout, has),
    };
    for (const {lane, event} of marking.tokens)
        addTokens(marking.control, controlPlaceName(entry, event, has), lane.ranks,
                  event?.thread ? `, thread ${event.thread}` : '');
    for (const event of layout.events.filter(event => event.isOwn && has(event))) {
        addResourceTokens(marking.resources, event, has);
        if (event.kind === 'token' && event.text && !has(event.token))
            addTokens(marking.obligations, event.text, event.lane.ranks);
    }
    return marking;
}

function drawPlace(name, tokens) {
    const MOST_LISTED = 8;
    const byText = new Map(tokens.map(({text}) => [text, new Set()]));
    for (const {text, rank} of tokens)
        byText.get(text).add(rank);
    const listed =
        [...byText]
            .slice(0, MOST_LISTED)
            .map(([text, ranks]) => html('span', {class: 'token'},
                                         ranksText([...ranks].sort((a, b) => a - b)), text));
    return html('li', {class: classes({place: true, empty: tokens.length === 0})},
                html('span', {class: 'circle', 'aria-hidden': 'true'},
                     tokens.length > 2 ? tokens.length : '●'.repeat(tokens.length)),
                html('span', {}, html('span', {class: 'name'}, name), ' ', listed,
                     byText.size > MOST_LISTED && ' and more'));
}

function drawMarking(marking) {
    const kinds = [
        ['Control places', marking.control], ['Resource places', marking.resources],
        ['Obligation places', marking.obligations]
    ];
    return kinds.filter(([, places]) => places.size > 0)
        .flatMap(
            ([title, places]) => [html('h4', {}, title),
                                  html('ul', {}, [...places].map(place => drawPlace(...place)))]);
}
